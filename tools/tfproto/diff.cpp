// tfproto diff
#include <tfproto/dynamic/differences.hpp>
#include <tfproto/io/load.hpp>
#include <tfproto/wire/field_mask.hpp>

#include "commands.hpp"
#include "output.hpp"
#include "problems.hpp"
#include "report.hpp"
#include "tensorflow/model_diff.hpp"
#include "tensorflow/tensor_change.hpp"

namespace tool {
namespace {

constexpr std::string_view tensor_type = "tensorflow.TensorProto";

const std::vector<tfproto::list_key>& pairing_keys() {
  static const std::vector<tfproto::list_key> keys = {{"tensorflow.NodeDef", "name"},
                                                      {"tensorflow.FunctionDef", "signature.name"},
                                                      {"tensorflow.OpDef", "name"}};
  return keys;
}

/// Takes a step off a path as a mask spells it: `name`, `.name`, `.*`, `[key]` or `[extension]`.
std::string_view take_step(std::string_view& path) {
  std::size_t end = path.find_first_of(".[", 1);
  if (path.starts_with("[\"")) {
    for (end = 2; path[end] != '"';) end += path[end] == '\\' ? 2U : 1U;
    end += 2;
  } else if (path.starts_with('[')) {
    end = path.find(']') + 1;
  }
  const std::string_view step = path.substr(0, end);
  path.remove_prefix(step.size());
  return step;
}

/// Also selects the keys of the lists that a path passes through, or their elements could not pair.
field_choice with_pairing_keys(field_choice choice, const message_type& root) {
  if (choice.select.empty()) return choice;
  for (const std::string& path : choice.mask_for(root)->paths()) {
    const tfproto::field_descriptor* holder = nullptr;
    for (std::string_view rest = path; !rest.empty();) {
      if (holder != nullptr && !holder->message_type) break;
      const message_type& type = holder != nullptr ? holder->message_type() : root;
      const std::string before = path.substr(0, path.size() - rest.size());
      std::string_view step = take_step(rest);
      const bool bracketed = step.starts_with('[');
      if (bracketed || step.starts_with('.')) step.remove_prefix(1);
      if (bracketed) step.remove_suffix(1);
      const tfproto::field_descriptor* const field = type.find(step);
      if (field == nullptr || field->extension != bracketed) continue;
      for (const tfproto::list_key& key : pairing_keys()) {
        if (key.type == type.full_name && holder != nullptr &&
            holder->label == tfproto::field_label::repeated)
          choice.select.push_back(before + '.' + std::string(key.path));
      }
      holder = field;
    }
  }
  return choice;
}

/// The chosen fields, in `room` unless that is all of them.
std::string_view chosen_bytes(const source& in, const diff_options& options, std::string& room) {
  const std::shared_ptr<const tfproto::field_mask> mask =
      with_pairing_keys(options.fields, in.type()).mask_for(in.type());
  if (mask == nullptr) return in.bytes();
  tfproto::transcode_options settings = options.input.reading();
  settings.mask = mask.get();
  return room = expect(transcoded(in.type(), in.bytes(), format::binary, format::binary, settings),
                       in.name());
}

std::string line_for(const tfproto::difference& found, const tfproto::decode_options& limits) {
  using kind = tfproto::difference::kind;
  if (found.type == nullptr || found.type->full_name != tensor_type) return found.message();
  const bool added = found.what == kind::added;
  const std::optional<std::string> summary =
      found.what == kind::changed
          ? tensor_change(found.old_bytes, found.new_bytes, limits)
          : tensor_outline(added ? found.new_bytes : found.old_bytes, limits);
  if (!summary) return found.message();
  return (found.path.empty() ? "" : found.path + ": ") +
         (found.what == kind::changed ? ""
          : added                     ? "added "
                                      : "removed ") +
         *summary;
}

std::vector<tfproto::difference> differences_of(const source& before, const source& after,
                                                const diff_options& options) {
  if (&after.type() != &before.type()) {
    throw input_error(after.name() + ": " + after.identity() + ", and " + before.name() + " a " +
                      std::string(before.type().full_name));
  }
  const tfproto::decode_options& limits = options.input.limits;
  const tfproto::transcode_options reading = options.input.reading();
  std::string rooms[2];
  auto found = tfproto::differences(before.type(), chosen_bytes(before, options, rooms[0]),
                                    chosen_bytes(after, options, rooms[1]),
                                    {.keys = pairing_keys(),
                                     .leaves = {tensor_type},
                                     .find_type = reading.find_type,
                                     .max_depth = limits.max_depth,
                                     .max_size = limits.max_size,
                                     .max_memory = limits.max_memory});
  if (found) return std::move(*found);
  // Where one file is to blame, the error names it.
  for (const source* in : {&before, &after})
    expect(read_through(in->type(), in->bytes(), format::binary, reading), in->name());
  throw input_error(before.name() + " and " + after.name() + ": " + explain(found.error()));
}

void diff_messages(const diff_options& options, source_options other,
                   const difference_printer& print) {
  const source before = open_message(options.input);
  other.expected = &before.type();
  const source after = open_message(other);
  for (const tfproto::difference& each : differences_of(before, after, options))
    print(line_for(each, options.input.limits));
}

/// Whether both paths stand for more than a message. Beside a checkpoint, so does a saved_model.pb.
bool are_whole_models(const std::string& a, const std::string& b) {
  using enum tfproto::io::file_kind;
  using tfproto::io::file_kind;
  const file_kind first = tfproto::io::detect_file(a).value_or(unknown);
  const file_kind second = tfproto::io::detect_file(b).value_or(unknown);
  const auto is_whole = [](const std::string& path, file_kind own, file_kind other) {
    if (own != saved_model && own != chunked_message) return own == checkpoint;
    return std::filesystem::is_directory(path) || other == checkpoint;
  };
  return is_whole(a, first, second) && is_whole(b, second, first);
}

void diff_models(const diff_options& options, const source_options& other,
                 const difference_printer& print) {
  compared_model before{options.input};
  compared_model after{other};
  for (compared_model* side : {&before, &after}) {
    input opened(side->options);
    if (opened.kind != tfproto::io::file_kind::checkpoint)
      side->message.emplace(std::move(opened), side->options);
  }
  const bool signatures_differ = compare_models(before, after, print);
  if (!before.message || !after.message || before.message->bytes() == after.message->bytes())
    return;

  // Each export numbers its functions anew, so two graphs of one model can differ in thousands.
  constexpr std::size_t most = 10;
  std::size_t count = 0;
  for (const tfproto::difference& each : differences_of(*before.message, *after.message, options)) {
    if (signatures_differ && each.path.find("].signature_def[") != std::string::npos) continue;
    if (++count <= most) print(line_for(each, options.input.limits));
  }
  if (count > most) {
    print("and " + counted(count - most, "more difference") +
          " in the graphs; compare the two saved_model.pb files to see all");
  }
}

}  // namespace

bool diff(const diff_options& options) {
  if (options.input.path == "-" && options.other_path == "-")
    throw usage_error("only one file can be standard input");
  source_options other = options.input;
  other.path = options.other_path;

  output out(options.output);
  bool differ = false;
  const difference_printer print = [&](const std::string& line) {
    out(harmless(line) + '\n');
    differ = true;
  };
  const bool plain = options.fields.empty() && options.input.type.empty() &&
                     options.input.schemas.pool() == nullptr;
  if (plain && are_whole_models(options.input.path, other.path)) {
    diff_models(options, other, print);
  } else {
    diff_messages(options, other, print);
  }
  out.commit();
  return differ;
}

}  // namespace tool
