// The commands that read schemas.
#include "../input_files.hpp"
#include "add_commands.hpp"

namespace tool {

void add_schema(CLI::App& app, schema_options& options) {
  CLI::App& command =
      *app.add_subcommand("schema", "Print a schema, or what it breaks of an older one");
  CLI::Option* name = command.add_option("NAME", options.type, "The message, such as GraphDef");
  CLI::Option* to = command.add_option("--to", options.to, "The output's form (proto)")
                        ->check(CLI::IsMember({"proto", "descriptor-set", "json-schema"}));
  CLI::Option* against =
      command
          .add_option("--against", options.against,
                      "Print what breaks data of this .proto file or descriptor set")
          ->type_name("OLD")
          ->excludes(to);
  command.add_flag("--list", options.list, "List the messages instead")
      ->excludes(name, to, against);
  add_schemas(command, options.files);
  add_output(command, options.output);
  command.footer(
      "With --against, the exit status is 1 if a change breaks anything.\n"
      "Examples:\n"
      "  tfproto schema GraphDef -o graph.proto\n"
      "  tfproto schema --proto save.proto --to descriptor-set -o save.binpb\n"
      "  tfproto schema Settings --proto save.proto --to json-schema\n"
      "  tfproto schema --proto save.proto --against released/save.proto");
  command.callback([&options] {
    protect_inputs(options.output);
    schema(options);
  });
}

void add_generate(CLI::App& app, generate_options& options) {
  CLI::App& command =
      *app.add_subcommand("generate", "Write C++ structs for .proto files, with no protoc");
  command.add_option("PROTO", options.files.protos, "Each gets a header; its imports do not");
  command.add_option("-o,--output", options.folder, "Made if it is missing")
      ->type_name("FOLDER")
      ->required();
  add_imports_and_sets(command, options.files);
  const auto add_setting = [&](const std::string& key, const char* value_name, const char* help) {
    std::string flag = "--" + key;
    std::ranges::replace(flag, '_', '-');
    const auto keep = [&options, key](const std::vector<std::string>& values) {
      for (const std::string& value : values)
        options.options.emplace_back(key).append("=").append(value);
    };
    command.add_option_function<std::vector<std::string>>(flag, keep, help)
        ->type_name(value_name)
        ->allow_extra_args(false);
  };
  add_setting("namespace", "A::B", "Encloses the packages");
  add_setting("using_enum", "NAME", "Opens this top-level enum with `using enum`");
  add_setting("index", "PATH", "Also a header that includes the others and lists their types");
  add_setting("max_string", "[NAME:]N",
              "Strings, or those of a package, message or field, hold N bytes with no heap");
  add_setting("max_bytes", "[NAME:]N", "The same for bytes");
  add_setting("max_count", "[NAME:]N", "The same for the values of lists");
  add_setting("unbounded", "NAME", "Leaves a package, a message or a field on the heap");
  command.footer("Example:\n  tfproto generate game/save.proto -I . -o gen");
  command.callback([&options] { generate(options); });
}

}  // namespace tool
