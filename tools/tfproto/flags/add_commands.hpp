// Each call adds a command with its flags. Parsing fills the options, and then runs the command.
#pragma once

#include "shared.hpp"

namespace tool {

void add_convert(CLI::App& app, convert_options& options);
/// `differ` becomes whether there are differences.
void add_diff(CLI::App& app, diff_options& options, bool& differ);
void add_inspect(CLI::App& app, inspect_options& options);
void add_tensors(CLI::App& app, tensors_options& options);
void add_records(CLI::App& app, records_options& options);
void add_check(CLI::App& app, check_options& options);
void add_schema(CLI::App& app, schema_options& options);
void add_generate(CLI::App& app, generate_options& options);

}  // namespace tool
