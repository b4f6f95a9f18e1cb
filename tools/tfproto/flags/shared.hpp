// The flags that several commands have.
#pragma once

#include <CLI/CLI.hpp>

#include "../commands.hpp"

namespace tool {

/// Calls `set` with the format that the flag names.
void add_format(CLI::App& command, const std::string& flag, const std::string& help,
                const std::function<void(format)>& set);

/// CLI11 would wrap a negative number round, and take an empty one for zero.
CLI::Validator unsigned_number();

/// Each use of the flag takes one value, so that a file's name may follow it.
CLI::Option* add_repeatable(CLI::App& command, const char* flag, std::vector<std::string>& values,
                            const char* value_name, const char* help);

void add_limits(CLI::App& command, tfproto::decode_options& limits);
void add_imports_and_sets(CLI::App& command, schema_files& files);
void add_schemas(CLI::App& command, schema_files& files);
void add_type(CLI::App& command, source_options& options);
void add_json_input_flags(CLI::App& command, source_options& options);
void add_output(CLI::App& command, std::string& path);
void add_json_flags(CLI::App& command, tfproto::transcode_options& json);

}  // namespace tool
