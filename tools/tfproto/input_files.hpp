// Looks after the files that a command reads: its output must not replace them, and they may be
// cut short while they are mapped.
#pragma once

#include <string>

namespace tool {

/// Takes note of the file at `path`, or of standard input for `-`, and of the other files of the
/// same model or checkpoint. From then on, touching bytes that one of them has lost ends the
/// program with an error that names it.
void watch_input(const std::string& path);

/// The same for one file that an input has turned out to name, such as an import.
void watch_file(const std::string& path);

/// Throws a `usage_error` if `output`, as -o gives it, is a watched file by any name, and so does
/// watching it later. With `may_convert`, it may be the one file that holds the whole message; then
/// this returns true.
bool protect_inputs(const std::string& output, bool may_convert = false);

/// The same for a SavedModel's folder that is about to be replaced, with all the model's files.
void protect_inputs_from_model(const std::string& output);

/// Throws an `input_error` if a watched file has become shorter.
void require_whole_inputs();

}  // namespace tool
