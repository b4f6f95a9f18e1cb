// The command that reads and writes datasets.
#include "../problems.hpp"
#include "add_commands.hpp"

namespace tool {
namespace {

void add_records_formats(CLI::App& command, records_options& options) {
  const auto add_choice = [&command](const char* flag, const std::vector<std::string>& names,
                                     const char* help, const std::function<void(int)>& set) {
    const auto choose = [names, set](const std::string& name) {
      set(static_cast<int>(std::ranges::find(names, name) - names.begin()));
    };
    command.add_option_function<std::string>(flag, choose, help)->check(CLI::IsMember(names));
  };
  add_choice("--from", {"tfrecord", "json"}, "The input's format (tfrecord); json writes records",
             [&options](int choice) { options.from_json = choice == 1; });
  add_choice("--to", {"json", "tfrecord"}, "The output's format (the other one)",
             [&options](int choice) { options.to_records = choice == 1; });
  add_choice("--compression", {"none", "gzip", "zlib", "snappy"},
             "Of the records that are written; by default as the output's name ends",
             [&options](int choice) {
               options.compression = static_cast<tfproto::io::compression>(choice);
             });
}

/// What depends on the values of flags, and not only on their being there.
void check_records_flags(const CLI::App& command, const records_options& options) {
  const bool packs = options.from_json || options.to_records;
  if (packs && (options.count || options.scalars))
    throw usage_error("--count and --scalars read records, and write none");
  if (options.json.readable && (options.raw || options.scalars))
    throw usage_error("--readable excludes --raw and --scalars");
  if (!packs && options.compression)
    throw usage_error("--compression is for writing records; give --from json or --to tfrecord");
  if (options.from_json && command.count("--to") != 0 && !options.to_records)
    throw usage_error("--from json writes records; see `tfproto convert --delimited`");
  if (options.from_json && options.input.type.empty() && !options.json.readable && !options.raw)
    throw usage_error("--from json needs --type, as in --type Example");
}

}  // namespace

void add_records(CLI::App& app, records_options& options) {
  CLI::App& command = *app.add_subcommand(
      "records", "Print TFRecord files or TensorBoard logs as JSON Lines, or write records");
  command
      .add_option("FILE", options.paths,
                  "Plain, GZIP, ZLIB or SNAPPY; a pattern, or NAME@SHARDS; - for standard input")
      ->required();
  add_type(command, options.input);
  add_records_formats(command, options);
  command.add_flag("--count", options.count,
                   "Check every CRC, and print how many records there are");
  command.add_flag("--raw", options.raw, "A line is a record's bytes, as a string of base64")
      ->excludes("--type", "--proto", "--descriptor-set");
  command
      .add_flag("--scalars", options.scalars, "Print the scalars of logs, or of a folder, as CSV")
      ->excludes("--count", "--raw", "--type");
  command
      .add_option_function<std::uint64_t>(
          "--limit", [&options](std::uint64_t most) { options.limit = most; },
          "Stop after this many records or scalars")
      ->check(unsigned_number());
  command.add_option("--threads", options.threads, "How many to use (one for each core)")
      ->check(unsigned_number())
      ->check(CLI::Range(1, 1024));
  add_json_input_flags(command, options.input);
  add_output(command, options.output);
  add_json_flags(command, options.json);
  add_limits(command, options.input.limits);
  command.footer(
      "The records before a corrupt or cut-off one are printed first.\n"
      "Examples:\n"
      "  tfproto records train.tfrecord.gz --readable --limit 5\n"
      "  tfproto records train@64 --count\n"
      "  tfproto records train.jsonl --from json --type Example -o train.tfrecord.gz\n"
      "  tfproto records 'train-*' --to tfrecord -o joined.tfrecord\n"
      "  tfproto records my_model/assets.extra/tf_serving_warmup_requests\n"
      "  tfproto records logs/ --scalars -o scalars.csv");
  command.callback([&options, &command] {
    check_records_flags(command, options);
    options.input.schemas = schema_set(options.input.schema_paths);
    records(options);
  });
}

}  // namespace tool
