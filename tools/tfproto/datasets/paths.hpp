// The files that the command line names as a dataset.
#pragma once

#include <string>
#include <vector>

namespace tool {

/// The files that `given` stands for, in order. A file of that very name is itself. Otherwise
/// `name@N` is TensorFlow's N shards, which must all exist, and a pattern is its matches, sorted. A
/// folder is the TensorBoard logs in and below it.
std::vector<std::string> dataset_files(const std::string& given);

/// The files of all the arguments, in order, which are watched as inputs from then on.
std::vector<std::string> watch_dataset(const std::vector<std::string>& arguments);

/// Whether it is a folder with a TensorBoard log in it or below it.
bool holds_logs(const std::string& given);

/// Whether it has the form `name@N`, and no file has that very name.
bool names_shards(const std::string& given);

/// Whether it stands for other files as `name@N` or as a pattern.
bool is_shard_pattern(const std::string& given);

}  // namespace tool
