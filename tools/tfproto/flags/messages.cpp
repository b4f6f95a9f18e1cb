// The commands that read a message or a model.
#include "../chunks.hpp"
#include "../input_files.hpp"
#include "add_commands.hpp"

namespace tool {
namespace {

void take_input(source_options& options) {
  watch_input(options.path);
  allow_size_of_chunks(options.limits, options.path);
  options.schemas = schema_set(options.schema_paths);
}

/// For a command whose output is a report on its input.
void guard(source_options& input, const std::string& output) {
  take_input(input);
  protect_inputs(output);
}

void add_field_choice(CLI::App& command, field_choice& fields) {
  const CLI::Validator given(
      [](const std::string& paths) { return paths.empty() ? "no path is given" : ""; }, "");
  add_repeatable(command, "--select", fields.select, "PATHS",
                 "Only these fields, as in node.name,node.op")
      ->check(given);
  add_repeatable(command, "--omit", fields.omit, "PATHS",
                 "Without these fields; * is any key of a map")
      ->check(given);
}

void add_source(CLI::App& command, source_options& options, const char* name = "FILE") {
  command.add_option(name, options.path, "The input, or - for standard input")->required();
  add_type(command, options);
  add_format(command, "--from", "The input's format; detected if left out",
             [&options](format from) { options.from = from; });
  add_json_input_flags(command, options);
  add_limits(command, options.limits);
}

}  // namespace

void add_convert(CLI::App& app, convert_options& options) {
  CLI::App& command =
      *app.add_subcommand("convert", "Convert a message between binary, JSON and text");
  add_source(command, options.input);
  add_format(command, "--to", "The output's format (json)",
             [&options](format to) { options.to = to; });
  add_output(command, options.output);
  command.add_flag("--pretty", options.json.pretty, "One value a line")->group("JSON output");
  add_json_flags(command, options.json);
  add_field_choice(command, options.fields);
  command.add_flag("--delimited", options.delimited,
                   "Many messages: each after its length in binary, or a line of JSON");
  command
      .add_flag("--raw", options.raw, "With no schema: the numbers and values of a binary message")
      ->excludes("--type", "--proto", "--descriptor-set", "--select", "--omit", "--readable");
  command.footer(
      "FILE may also be a SavedModel's folder, or a checkpoint, whose tensors become the map\n"
      "`outputs` of a PredictResponse.\n"
      "Examples:\n"
      "  tfproto convert model.pb --pretty\n"
      "  tfproto convert model.pb --pretty --readable --max-values 10\n"
      "  tfproto convert my_model/ --to text -o saved_model.pbtxt\n"
      "  tfproto convert model.json --to binary -o model.pb\n"
      "  tfproto convert - --type NodeDef --to text < node.pb\n"
      "  tfproto convert model.onnx --proto onnx.proto\n"
      "  tfproto convert model.pb --omit 'node.attr.*.tensor.tensor_content'\n"
      "  tfproto convert replay.bin --proto game.proto --type Frame --delimited\n"
      "  tfproto convert unknown.bin --raw --to text");
  command.callback([&options] {
    take_input(options.input);
    convert(options);
  });
}

void add_diff(CLI::App& app, diff_options& options, bool& differ) {
  CLI::App& command =
      *app.add_subcommand("diff", "Print how two messages, checkpoints or models differ");
  add_source(command, options.input, "A");
  command.add_option("B", options.other_path, "Another of the same type, in any format")
      ->required();
  add_field_choice(command, options.fields);
  add_output(command, options.output);
  command.footer(
      "Nodes, functions and ops are paired by name, and a changed tensor is one line.\n"
      "The exit status is 1 if there is a difference.\n"
      "Examples:\n"
      "  tfproto diff before.pb after.pbtxt\n"
      "  tfproto diff run/ckpt-1000 run/ckpt-2000\n"
      "  tfproto diff slot1.sav slot2.sav --proto save.proto --omit saved_at");
  command.callback([&options, &differ] {
    watch_input(options.other_path);
    allow_size_of_chunks(options.input.limits, options.other_path);
    guard(options.input, options.output);
    differ = diff(options);
  });
}

void add_inspect(CLI::App& app, inspect_options& options) {
  CLI::App& command =
      *app.add_subcommand("inspect", "Show what a model, a checkpoint or another file holds");
  add_source(command, options.input);
  CLI::Option* const more =
      command.add_option("MORE", options.more_paths, "More files of the same records");
  command.add_flag("--dot", options.dot, "Draw the graph for Graphviz instead")->excludes(more);
  command.add_flag("--json", options.json, "Print the summary as JSON")->excludes("--dot");
  add_output(command, options.output);
  command.footer(
      "FILE may also be a SavedModel's folder, or a checkpoint's folder or prefix.\n"
      "Examples:\n"
      "  tfproto inspect my_model/\n"
      "  tfproto inspect run/model.ckpt-1000\n"
      "  tfproto inspect train.tfrecord.gz\n"
      "  tfproto inspect train@64 --json\n"
      "  tfproto inspect frozen.pb --dot | dot -Tsvg > frozen.svg");
  command.callback([&options] {
    guard(options.input, options.output);
    inspect(options);
  });
}

void add_tensors(CLI::App& app, tensors_options& options) {
  CLI::App& command = *app.add_subcommand("tensors", "List, export, import or replace tensors");
  add_source(command, options.input);
  CLI::Option* only = command.add_option_function<std::string>(
      "KEY", [&options](const std::string& key) { options.key = key; }, "Only this tensor");
  command.add_flag("--names", options.names, "List and export variables by name, each once");
  command.add_option("--to", options.to, "The output's format; by its name if left out")
      ->check(CLI::IsMember({"npy", "safetensors", "checkpoint"}));
  add_repeatable(command, "--replace", options.replacements, "[NAME=]VALUES",
                 "New values, from a .npy or .safetensors file; may be repeated")
      ->excludes(only);
  command.add_option("--max-shard-size", options.max_shard_size, "Of a checkpoint that is written")
      ->transform(CLI::AsSizeValue(false))
      ->transform(unsigned_number());
  add_output(command, options.output);
  command.footer(
      "Without -o, prints each tensor's key, dtype and shape, with tabs between them.\n"
      "One tensor's values may take 2 GiB of memory, or what --max-memory gives.\n"
      "FILE may also be a checkpoint or a SavedModel, and KEY then a variable's name. With\n"
      "--type SavedModel, the tensors are the graph's constants and not its variables.\n"
      "With --replace, OUT is a checkpoint's prefix or a SavedModel's folder, as FILE is.\n"
      "Examples:\n"
      "  tfproto tensors my_model/\n"
      "  tfproto tensors my_model/ --names -o weights.safetensors\n"
      "  tfproto tensors run/model.ckpt-1000 -o weights.safetensors\n"
      "  tfproto tensors frozen.pb\n"
      "  tfproto tensors frozen.pb dense/kernel -o kernel.npy\n"
      "  tfproto tensors frozen.pb -o weights.safetensors\n"
      "  tfproto tensors weights.safetensors --to checkpoint -o run/imported\n"
      "  tfproto tensors my_model/ --replace dense/kernel=kernel.npy -o new_model/");
  command.callback([&options] {
    guard(options.input, options.output);
    tensors(options);
  });
}

void add_check(CLI::App& app, check_options& options) {
  CLI::App& command = *app.add_subcommand(
      "check", "Report the rules that a graph, model, op list, kernel list or API file breaks");
  add_source(command, options.input);
  add_repeatable(command, "--ops", options.ops, "OPLIST",
                 "Also check against this OpList; may be repeated");
  command.add_flag("--internal-names", options.internal_names,
                   "Allow node names that begin with _, as in a partitioned graph");
  command.add_option("--max-findings", options.max_findings, "Stop at this many (100000)")
      ->check(unsigned_number())
      ->check(CLI::PositiveNumber)
      ->group("Limits");
  command.add_option("--max-steps", options.max_steps, "Spent on very wide signatures (2^27)")
      ->check(unsigned_number())
      ->group("Limits");
  command.footer("Example:\n  tfproto check model.pb --ops ops.pbtxt");
  command.callback([&options] {
    for (const std::string& path : options.ops) watch_input(path);
    guard(options.input, {});
    check(options);
  });
}

}  // namespace tool
