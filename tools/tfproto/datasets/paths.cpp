#include "paths.hpp"

#include <glob.h>

#include <algorithm>
#include <cstdio>
#include <filesystem>

#include "../input_files.hpp"
#include "../problems.hpp"

namespace tool {
namespace {

namespace fs = std::filesystem;

bool is_there(const std::string& path) {
  std::error_code unused;
  return fs::exists(fs::symlink_status(path, unused));
}

bool is_folder(const std::string& given) {
  std::error_code unused;
  return given != "-" && fs::is_directory(given, unused);
}

/// `train@8.gz` has the stem `train`, the count 8 and the ending `.gz`.
struct shard_name {
  std::string stem;
  unsigned count = 0;
  std::string ending;

  /// Its count is 0 if the name has another form.
  explicit shard_name(const std::string& given) {
    const std::size_t at = given.rfind('@');
    if (at == std::string::npos) return;
    const std::size_t end = std::min(given.find_first_not_of("0123456789", at + 1), given.size());
    stem = given.substr(0, at);
    ending = given.substr(end);
    if (end - at - 1 == 0 || end - at - 1 > 6 || ending.find('/') != std::string::npos) return;
    if (ending.empty() || ending[0] == '.')
      count = static_cast<unsigned>(std::stoul(given.substr(at + 1)));
  }

  std::string shard(unsigned index) const {
    char numbers[32];
    std::snprintf(numbers, sizeof numbers, "-%05u-of-%05u", index, count);
    return stem + numbers + ending;
  }
};

std::vector<std::string> matches_of(const std::string& pattern) {
  glob_t found{};
  const int status = glob(pattern.c_str(), GLOB_NOSORT, nullptr, &found);
  std::vector<std::string> paths(found.gl_pathv, found.gl_pathv + found.gl_pathc);
  globfree(&found);
  if (status != 0) throw input_error(harmless(pattern) + ": no file matches the pattern");
  std::ranges::sort(paths);
  return paths;
}

/// Whether a folder is also one of the `depth` + 1 that lead to it.
bool closes_cycle(const fs::path& folder, int depth) {
  std::error_code unused;
  fs::path above = folder;
  for (int left = depth; left >= 0; --left) {
    above = above.parent_path();
    if (fs::equivalent(above, folder, unused)) return true;
  }
  return false;
}

/// It follows symbolic links, as TensorBoard does.
std::vector<std::string> logs_below(const std::string& folder) {
  std::vector<std::string> paths;
  std::error_code failed;
  std::error_code unused;
  for (fs::recursive_directory_iterator at(folder, fs::directory_options::follow_directory_symlink,
                                           failed);
       !failed && at != fs::recursive_directory_iterator(); at.increment(failed)) {
    if (at->is_directory(unused) && closes_cycle(at->path(), at.depth()))
      at.disable_recursion_pending();
    if (at->path().filename().string().find("tfevents") != std::string::npos &&
        at->is_regular_file(unused)) {
      paths.push_back(at->path());
    }
  }
  if (failed) throw input_error(harmless(folder) + ": cannot list the folder: " + failed.message());
  // A run's files stay together, and their names begin with their times.
  std::ranges::sort(paths, {}, [](const fs::path& path) {
    return std::pair(path.parent_path(), path.filename());
  });
  return paths;
}

}  // namespace

bool names_shards(const std::string& given) {
  return shard_name(given).count != 0 && !is_there(given);
}

bool is_shard_pattern(const std::string& given) {
  return names_shards(given) ||
         (given.find_first_of("*?[") != std::string::npos && !is_there(given));
}

bool holds_logs(const std::string& given) { return is_folder(given) && !logs_below(given).empty(); }

std::vector<std::string> dataset_files(const std::string& given) {
  std::vector<std::string> paths;
  if (is_folder(given)) {
    paths = logs_below(given);
    if (!paths.empty()) return paths;
    throw input_error(harmless(given) +
                      ": this is a folder, and no file in it is named as a TensorBoard log is; "
                      "give the files, or a pattern");
  }
  if (!is_shard_pattern(given)) return {given};
  if (const shard_name sharded(given); sharded.count != 0) {
    for (unsigned i = 0; i < sharded.count; ++i) {
      if (is_there(paths.emplace_back(sharded.shard(i)))) continue;
      throw input_error(harmless(given) + ": the shard " + harmless(paths.back()) + " is missing");
    }
    return paths;
  }
  for (const std::string& match : matches_of(given)) {
    for (std::string& path : dataset_files(match)) paths.push_back(std::move(path));
  }
  return paths;
}

std::vector<std::string> watch_dataset(const std::vector<std::string>& arguments) {
  std::vector<std::string> paths;
  for (const std::string& given : arguments) {
    for (std::string& path : dataset_files(given)) paths.push_back(std::move(path));
  }
  if (std::ranges::count(paths, "-") > 1) throw usage_error("standard input is given twice");
  for (const std::string& path : paths) path == "-" ? watch_input(path) : watch_file(path);
  return paths;
}

}  // namespace tool
