#include "self_description.hpp"

#include <algorithm>
#include <array>
#include <sstream>

namespace tool {
namespace {

struct described_option {
  /// With their dashes. An argument that goes by its position has none.
  std::vector<std::string> flags;
  /// Such as "FILE" or "SIZE"; empty for a flag that takes no value.
  std::string value;
  std::vector<std::string> choices;
  std::string help;
  std::string group;
  bool required = false;
  bool repeats = false;

  bool takes_path() const {
    const auto is = [this](const char* kind) { return value.ends_with(kind); };
    return std::ranges::any_of(
        std::array{"FILE", "DIR", "FOLDER", "OUT", "OLD", "OPLIST", "VALUES"}, is);
  }
};

std::string spaced_with(const std::vector<std::string>& words, const char* between = " ") {
  std::string text;
  for (const std::string& word : words) text.append(text.empty() ? "" : between).append(word);
  return text;
}

/// Puts `escape` before each of `special`.
std::string escaping(std::string_view text, std::string_view special,
                     std::string_view escape = "\\") {
  std::string out;
  for (const char c : text)
    out.append(special.find(c) != std::string_view::npos ? escape : "") += c;
  return out;
}

described_option describe_option(const CLI::Option& option) {
  described_option made{.flags = {},
                        .value = {},
                        .choices = {},
                        .help = option.get_description(),
                        .group = option.get_group(),
                        .required = option.get_required(),
                        .repeats = option.get_expected_max() > 1};
  for (const std::string& name : option.get_snames()) made.flags.push_back('-' + name);
  for (const std::string& name : option.get_lnames()) made.flags.push_back("--" + name);
  if (option.get_items_expected_max() == 0) return made;

  // CLI11 names the type and then its checks, as in "TEXT:{json,text}" or "UINT:SIZE [b, ...]".
  const std::string type = option.get_type_name();
  made.value = made.flags.empty()                        ? option.get_name()
               : type.find(":SIZE") != std::string::npos ? "SIZE"
               : type.starts_with("UINT")                ? "N"
                                                         : type;
  if (const std::size_t open = type.find(":{"); open != std::string::npos) {
    std::istringstream list(type.substr(open + 2, type.find('}') - open - 2));
    for (std::string choice; std::getline(list, choice, ',');) made.choices.push_back(choice);
    made.value = spaced_with(made.choices, "|");
  }
  return made;
}

std::vector<described_option> options_of(const CLI::App& command) {
  std::vector<described_option> all;
  for (const CLI::Option* option : command.get_options()) all.push_back(describe_option(*option));
  return all;
}

std::vector<const CLI::App*> commands_of(const CLI::App& app) {
  return app.get_subcommands([](const CLI::App* /*command*/) { return true; });
}

std::string roff(std::string_view text) {
  std::string out = text.starts_with('.') || text.starts_with('\'') ? "\\&" : "";
  for (const char c : text) {
    out += c == '\\'   ? "\\e"
           : c == '-'  ? "\\-"
           : c == '\'' ? "\\(aq"
           : c == '`'  ? "\\(ga"
                       : std::string(1, c);
  }
  return out;
}

/// A footer is prose, and then perhaps a heading and indented examples.
std::string roff_footer(const std::string& footer) {
  std::string out;
  std::istringstream lines(footer);
  bool examples = false;
  for (std::string line; std::getline(lines, line);) {
    const bool heading = line.starts_with("Example");
    out += (out.empty() || heading ? ".PP\n" : "") + roff(line) + (heading ? "\n.EX\n" : "\n");
    examples |= heading;
  }
  return examples ? out + ".EE\n" : out;
}

/// The arguments come first, then the flags of no group, and then each group under its name.
std::string roff_options(std::vector<described_option> options) {
  const std::string usual = CLI::App().option_defaults()->get_group();
  std::ranges::stable_sort(options, {}, [&usual](const described_option& option) {
    return std::pair(!option.flags.empty(), option.group == usual ? "" : option.group);
  });
  std::string out;
  std::string group = usual;
  for (const described_option& option : options) {
    if (spaced_with(option.flags) == "-h --help") continue;
    if (std::exchange(group, option.group) != option.group) out += ".PP\n" + roff(group) + ":\n";
    out += ".TP\n";
    if (!option.flags.empty()) out += "\\fB" + roff(spaced_with(option.flags, ", ")) + "\\fR";
    if (!option.value.empty())
      out += (option.flags.empty() ? "\\fI" : " \\fI") + roff(option.value) + "\\fR";
    out += '\n' + roff(option.help) + '\n';
  }
  return out;
}

std::string bash_script(const CLI::App& app) {
  std::string out =
      "_tfproto() {\n"
      "  local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]} offered=\n"
      "  # Bash makes three words of --to=json.\n"
      "  [[ $before != = ]] || before=${COMP_WORDS[COMP_CWORD - 2]}\n"
      "  [[ $word != = ]] || word=\n"
      "  case $COMP_CWORD:${COMP_WORDS[1]}:$before:$word in\n";
  const auto offer = [&out](const std::string& pattern, const std::vector<std::string>& words) {
    out += "    " + pattern + ") offered='" + spaced_with(words) + "' ;;\n";
  };
  std::vector<std::string> first{"--help", "--version"};
  for (const CLI::App* command : commands_of(app)) first.push_back(command->get_name());
  offer("1:*", first);
  for (const CLI::App* command : commands_of(app)) {
    const std::string start = "*:" + command->get_name() + ':';
    std::vector<std::string> flags;
    std::vector<std::string> arguments;
    for (const described_option& option : options_of(*command)) {
      flags.insert(flags.end(), option.flags.begin(), option.flags.end());
      if (option.choices.empty()) continue;
      if (option.flags.empty()) arguments = option.choices;
      for (const std::string& flag : option.flags) offer(start + flag + ":*", option.choices);
    }
    offer(start + "*:-*", flags);
    if (!arguments.empty()) offer(start + '*', arguments);
  }
  // With nothing offered, the names of files are.
  return out +
         "  esac\n"
         "  # shellcheck disable=SC2207  # The words have no spaces.\n"
         "  COMPREPLY=($(compgen -W \"$offered\" -- \"$word\"))\n"
         "}\n"
         "complete -o default -F _tfproto tfproto\n";
}

std::string zsh_script(const CLI::App& app) {
  const auto quoted = [](const std::string& text) {
    return '\'' + escaping(text, "'", "'\\'") + '\'';
  };
  std::string names;
  std::string cases;
  for (const CLI::App* command : commands_of(app)) {
    names += "\n    " + quoted(command->get_name() + ':' + command->get_description());
    cases += "  " + command->get_name() + ")\n    _arguments";
    for (const described_option& option : options_of(*command)) {
      const std::string action = !option.choices.empty() ? '(' + spaced_with(option.choices) + ')'
                                 : option.flags.empty() || option.takes_path() ? "_files"
                                                                               : "";
      const std::string value =
          option.value.empty() ? "" : ':' + escaping(option.value, ":") + ':' + action;
      const std::string repeats = option.repeats ? "*" : "";
      if (option.flags.empty()) cases += " \\\n      " + quoted(repeats + value);
      for (const std::string& flag : option.flags) {
        std::string spec = repeats + flag + (flag.starts_with("--") && !value.empty() ? "=" : "");
        spec.append(1, '[').append(escaping(option.help, "[]\\")).append(1, ']').append(value);
        cases += " \\\n      " + quoted(spec);
      }
    }
    cases += "\n    ;;\n";
  }
  return "#compdef tfproto\n\nif ((CURRENT == 2)); then\n  local -a names=(" + names +
         "\n  )\n  _describe command names\n  return\nfi\n\nshift words\n((CURRENT--))\n"
         "case $words[1] in\n" +
         cases + "esac\n";
}

std::string fish_script(const CLI::App& app) {
  const auto quoted = [](const std::string& text) { return '\'' + escaping(text, "'\\") + '\''; };
  std::string out;
  for (const CLI::App* command : commands_of(app)) {
    out += "complete -c tfproto -n __fish_use_subcommand -f -a " + command->get_name() + " -d " +
           quoted(command->get_description()) + '\n';
    for (const described_option& option : options_of(*command)) {
      if (option.flags.empty() && option.choices.empty()) continue;
      out += "complete -c tfproto -n '__fish_seen_subcommand_from " + command->get_name() + '\'';
      for (const std::string& flag : option.flags)
        out += flag.starts_with("--") ? " -l " + flag.substr(2) : " -s " + flag.substr(1);
      if (!option.value.empty()) out += option.takes_path() ? " -r" : " -x";
      if (!option.choices.empty()) out += " -a " + quoted(spaced_with(option.choices));
      out += " -d " + quoted(option.help) + '\n';
    }
  }
  return out;
}

}  // namespace

std::string manual_page(const CLI::App& app, const std::string& version) {
  std::string synopsis;
  std::string sections;
  for (const CLI::App* command : commands_of(app)) {
    const std::vector<described_option> options = options_of(*command);
    synopsis += (synopsis.empty() ? "" : ".br\n") + ("\\fBtfproto " + command->get_name()) + "\\fR";
    if (options.size() > 2) synopsis += " [\\fIOPTION\\fR...]";
    for (const described_option& option : options) {
      if (!option.flags.empty()) continue;
      const std::string name = "\\fI" + roff(option.value) + "\\fR" + (option.repeats ? "..." : "");
      synopsis += option.required ? ' ' + name : " [" + name + ']';
    }
    synopsis += '\n';
    sections += ".SS " + command->get_name() + '\n' + roff(command->get_description()) + ".\n" +
                roff_options(options) + roff_footer(command->get_footer());
  }
  return ".TH TFPROTO 1 \"\" \"tfproto " + version +
         "\"\n.SH NAME\ntfproto \\- convert, compare and inspect Protocol Buffers\n.SH SYNOPSIS\n" +
         synopsis + ".SH DESCRIPTION\n" + roff(app.get_description()) +
         "\nEach command also takes \\fB\\-\\-help\\fR.\n" + roff_options(options_of(app)) +
         roff_footer(app.get_footer()) + ".SH COMMANDS\n" + sections;
}

std::string completion_script(const CLI::App& app, const std::string& shell) {
  return shell == "bash" ? bash_script(app) : shell == "zsh" ? zsh_script(app) : fish_script(app);
}

}  // namespace tool
