// The commands, apart from their command lines. Each throws what problems.hpp declares.
#pragma once

#include <tfproto/io/record_options.hpp>

#include "field_choice.hpp"
#include "source.hpp"

namespace tool {

struct convert_options {
  source_options input;
  format to = format::json;
  /// Of these, only how JSON is written.
  tfproto::transcode_options json;
  field_choice fields;
  bool delimited = false;
  bool raw = false;
  std::string output;
};
void convert(const convert_options& options);

struct diff_options {
  /// Its path is the first file's.
  source_options input;
  std::string other_path;
  field_choice fields;
  std::string output;
};
/// Whether there are differences.
bool diff(const diff_options& options);

struct inspect_options {
  source_options input;
  /// The rest of a dataset's files.
  std::vector<std::string> more_paths;
  bool dot = false;
  bool json = false;
  std::string output;
};
void inspect(const inspect_options& options);

struct tensors_options {
  source_options input;
  /// Every tensor, if not given.
  std::optional<std::string> key;
  /// A .npy or .safetensors file, a prefix or a model's folder; or empty for a listing.
  std::string output;
  /// Variables go by their names, and not by their keys.
  bool names = false;
  /// "npy", "safetensors" or "checkpoint". If it is empty, the output's name tells.
  std::string to;
  /// Each is FILE or NAME=FILE.
  std::vector<std::string> replacements;
  std::uint64_t max_shard_size = UINT64_MAX;
};
void tensors(const tensors_options& options);

struct records_options {
  /// Files, patterns and folders, in place of the path of `input`.
  std::vector<std::string> paths;
  source_options input;
  bool from_json = false;
  bool to_records = false;
  /// By the output's name, if not given.
  std::optional<tfproto::io::compression> compression;
  std::optional<std::uint64_t> limit;
  /// 0 is one for each core.
  unsigned threads = 0;
  bool scalars = false;
  bool count = false;
  bool raw = false;
  /// Of these, only how JSON is written.
  tfproto::transcode_options json;
  std::string output;
};
void records(const records_options& options);

struct check_options {
  source_options input;
  /// Files of OpLists, which count as one.
  std::vector<std::string> ops;
  bool internal_names = false;
  std::optional<std::size_t> max_findings;
  std::optional<std::uint64_t> max_steps;
};
void check(const check_options& options);

struct schema_options {
  std::string type;
  schema_files files;
  bool list = false;
  /// "proto", "descriptor-set" or "json-schema".
  std::string to = "proto";
  /// A .proto file or a descriptor set.
  std::string against;
  std::string output;
};
void schema(const schema_options& options);

struct generate_options {
  schema_files files;
  /// As `--tfproto_opt` takes them.
  std::vector<std::string> options;
  std::string folder;
};
void generate(const generate_options& options);

}  // namespace tool
