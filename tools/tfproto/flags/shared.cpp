#include "shared.hpp"

namespace tool {

void add_format(CLI::App& command, const std::string& flag, const std::string& help,
                const std::function<void(format)>& set) {
  command
      .add_option_function<std::string>(
          flag,
          [set](const std::string& name) {
            set(name == "binary" ? format::binary : name == "json" ? format::json : format::text);
          },
          help)
      ->check(CLI::IsMember({"binary", "json", "text"}));
}

CLI::Validator unsigned_number() {
  return {[](const std::string& text) -> std::string {
            const std::size_t first = text.find_first_not_of(" +");
            const bool good = first < text.size() && text[first] >= '0' && text[first] <= '9';
            return good ? "" : "expected a number that is not negative, found \"" + text + '"';
          },
          ""};
}

void add_limits(CLI::App& command, tfproto::decode_options& limits) {
  const CLI::AsSizeValue size(false);
  // The codecs recurse, and this many levels fit any usual stack.
  command.add_option("--max-depth", limits.max_depth, "Levels of nesting (100)")
      ->check(unsigned_number())
      ->check(CLI::Range(0, 2000))
      ->group("Limits");
  command.add_option("--max-size", limits.max_size, "Of the message (2 GiB)")
      ->transform(size)
      ->transform(unsigned_number())
      ->group("Limits");
  command
      .add_option_function<std::size_t>(
          "--max-memory", [&limits](std::size_t bytes) { limits.max_memory = bytes; },
          "For reading it (64 MiB and 40 times its size)")
      ->transform(size)
      ->transform(unsigned_number())
      ->group("Limits");
}

CLI::Option* add_repeatable(CLI::App& command, const char* flag, std::vector<std::string>& values,
                            const char* value_name, const char* help) {
  return command.add_option(flag, values, help)->type_name(value_name)->allow_extra_args(false);
}

void add_imports_and_sets(CLI::App& command, schema_files& files) {
  add_repeatable(command, "-I", files.import_paths, "DIR",
                 "Where imports are (beside the .proto file, and above it)")
      ->group("Schemas, each repeatable");
  add_repeatable(command, "--descriptor-set", files.descriptor_sets, "FILE",
                 "A FileDescriptorSet, as protoc writes it")
      ->group("Schemas, each repeatable");
}

void add_schemas(CLI::App& command, schema_files& files) {
  add_repeatable(command, "--proto", files.protos, "FILE", "A .proto file, whose messages are used")
      ->group("Schemas, each repeatable");
  add_imports_and_sets(command, files);
}

void add_type(CLI::App& command, source_options& options) {
  command.add_option("--type", options.type, "The message, such as GraphDef; detected if left out")
      ->type_name("NAME");
  add_schemas(command, options.schema_paths);
}

void add_json_input_flags(CLI::App& command, source_options& options) {
  command.add_flag("--ignore-unknown-fields", options.ignore_unknown_fields,
                   "Skip names in JSON or text that the schema lacks");
  command.add_flag("--unknown-any-as-bytes", options.unknown_any_as_bytes,
                   "In JSON, an Any of an unknown type holds its bytes in base64");
}

void add_output(CLI::App& command, std::string& path) {
  command.add_option("-o,--output", path, "Replaced only once the output is whole")
      ->type_name("OUT");
}

void add_json_flags(CLI::App& command, tfproto::transcode_options& json) {
  const auto json_flag = [&](const char* flag, bool& value, const char* help) {
    command.add_flag(flag, value, help)->group("JSON output");
  };
  json_flag("--original-names", json.original_names, "tensor_shape, not tensorShape");
  json_flag("--enums-as-numbers", json.enums_as_numbers, "1, not \"DT_FLOAT\"");
  json_flag("--int64-as-numbers", json.int64_as_numbers, "64-bit integers without quotes");
  json_flag("--print-defaults", json.print_defaults, "Also fields that are zero or empty");
  CLI::Option* const readable =
      command
          .add_flag_callback(
              "--readable", [&json] { json.readable = readable_up_to({}); },
              "Tensors as nested values, and bytes as text; not ProtoJSON")
          ->group("JSON output");
  command
      .add_option_function<std::uint64_t>(
          "--max-values", [&json](std::uint64_t count) { json.readable = readable_up_to(count); },
          "Of each readable tensor (100), or all")
      ->transform(unsigned_number())
      ->transform(
          [](const std::string& text) { return text == "all" ? std::to_string(UINT64_MAX) : text; })
      ->needs(readable)
      ->group("JSON output");
}

}  // namespace tool
