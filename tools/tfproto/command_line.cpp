#include "command_line.hpp"

#include <tfproto/simd/backend.hpp>

#include "flags/add_commands.hpp"
#include "input_files.hpp"
#include "output.hpp"
#include "problems.hpp"
#include "self_description.hpp"

namespace tool {
namespace {

void add_self_descriptions(CLI::App& app, std::string& shell) {
  const auto print = [](const std::string& text) {
    output out("");
    out(text);
    out.commit();
  };
  app.add_subcommand("manual", "Print the manual page")
      ->footer("Example:\n  tfproto manual | man -l -")
      ->callback([&app, print] { print(manual_page(app, TFPROTO_VERSION)); });
  app.add_subcommand("completions", "Print a script that completes commands and flags")
      ->footer("Example:\n  source <(tfproto completions bash)")
      ->callback([&app, &shell, print] { print(completion_script(app, shell)); })
      ->add_option("SHELL", shell, "The shell that will read it")
      ->required()
      ->check(CLI::IsMember({"bash", "zsh", "fish"}));
}

int parse_and_run(int argc, char** argv) {
  CLI::App app(
      "Reads and writes Protocol Buffers and TensorFlow's files, without protoc or TensorFlow.",
      "tfproto");
  app.set_version_flag("--version", "tfproto " TFPROTO_VERSION " (SIMD: " +
                                        std::string(tfproto::simd_backend()) + ")");
  app.require_subcommand(1);
  app.failure_message([](const CLI::App* /*command*/, const CLI::Error& problem) {
    return harmless(problem.what()) + "\nRun with --help for more information.\n";
  });
  app.footer("Exit status: 0 success, 1 bad input, findings or differences, 2 usage.");

  convert_options converting;
  add_convert(app, converting);
  diff_options comparing;
  bool differ = false;
  add_diff(app, comparing, differ);
  inspect_options inspecting;
  add_inspect(app, inspecting);
  tensors_options extracting;
  add_tensors(app, extracting);
  records_options listing;
  add_records(app, listing);
  check_options checking;
  add_check(app, checking);
  schema_options exporting;
  add_schema(app, exporting);
  generate_options generating;
  add_generate(app, generating);
  std::string shell;
  add_self_descriptions(app, shell);

  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& problem) {
    return app.exit(problem) == 0 ? 0 : 2;
  } catch (const input_error&) {
    // Whatever else went wrong then followed from that.
    require_whole_inputs();
    throw;
  }
  return differ ? 1 : 0;
}

}  // namespace

int run_command_line(int argc, char** argv) {
  try {
    return parse_and_run(argc, argv);
  } catch (const std::bad_alloc&) {
    std::fputs("tfproto: out of memory\n", stderr);
    return 1;
  } catch (const std::exception& problem) {
    say(problem.what());
    return dynamic_cast<const usage_error*>(&problem) != nullptr ? 2 : 1;
  }
}

}  // namespace tool
