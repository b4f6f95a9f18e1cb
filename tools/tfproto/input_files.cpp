#include "input_files.hpp"

#include <tfproto/io/load.hpp>

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <optional>
#include <vector>

#include "output.hpp"
#include "problems.hpp"
#include "tensorflow/checkpoint_prefix.hpp"

namespace tool {
namespace {

namespace fs = std::filesystem;
using tfproto::io::file_kind;

constexpr std::string_view cut_short = ": the file was cut short while it was being read";

struct watched_file {
  /// Empty for standard input.
  std::string path;
  std::string name;
  struct stat status;
  /// It holds a message, and converting that loses nothing of the input.
  bool convertible;
};

/// Does not change while a mapped file is touched, so the handler of SIGBUS may read it.
std::vector<watched_file> watched;
/// The output, if it is a file that exists.
std::optional<watched_file> overwritten;

bool regular_status(const std::string& path, int descriptor, struct stat& status) {
  const int failed = path.empty() ? fstat(descriptor, &status) : stat(path.c_str(), &status);
  return failed == 0 && S_ISREG(status.st_mode);
}

bool same_file(const struct stat& a, const struct stat& b) {
  return a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

const watched_file* shortened_file() {
  for (const watched_file& file : watched) {
    struct stat now{};
    if (regular_status(file.path, STDIN_FILENO, now) && same_file(now, file.status) &&
        now.st_size < file.status.st_size) {
      return &file;
    }
  }
  return nullptr;
}

extern "C" void blame_input(int /*signal*/) {
  remove_unfinished_output();
  // It may have grown again since, or its disk may have failed.
  const watched_file* file = shortened_file();
  const std::string_view parts[] = {"tfproto: ", (file != nullptr ? *file : watched[0]).name,
                                    cut_short, file != nullptr ? "\n" : ", or its disk failed\n"};
  for (const std::string_view part : parts) {
    if (write(STDERR_FILENO, part.data(), part.size()) < 0) break;
  }
  _exit(1);
}

[[noreturn]] void refuse_output(const std::string& output, const watched_file& input) {
  throw usage_error(output + " would overwrite " + input.name +
                    ", which is input to this command; write to another file");
}

void watch(const fs::path& path, bool convertible = false) {
  watched_file file{
      path, path.empty() ? "standard input" : harmless(path.string()), {}, convertible};
  if (!regular_status(file.path, STDIN_FILENO, file.status)) return;
  if (overwritten && same_file(file.status, overwritten->status))
    refuse_output(overwritten->name, file);
  watched.push_back(std::move(file));
  std::signal(SIGBUS, blame_input);
}

/// The files of a SavedModel's folder, apart from its message. Some may not exist.
std::vector<fs::path> files_of_model(const fs::path& folder) {
  std::vector<fs::path> files{folder / "fingerprint.pb", folder / "keras_metadata.pb"};
  for (const char* name : {"variables", "assets", "assets.extra"}) {
    std::error_code failed;
    for (fs::recursive_directory_iterator at(folder / name, failed);
         !failed && at != fs::recursive_directory_iterator(); at.increment(failed)) {
      files.push_back(at->path());
    }
  }
  return files;
}

/// Of any checkpoint there, since which of them is meant is not known yet.
void watch_checkpoints(const fs::path& folder) {
  std::error_code failed;
  std::error_code unused;
  for (fs::directory_iterator at(folder.empty() ? "." : folder, failed);
       !failed && at != fs::directory_iterator(); at.increment(failed)) {
    const fs::path path = folder / at->path().filename();
    if (!at->is_regular_file(unused)) continue;
    if (path.filename() == "checkpoint" || path.extension() == ".meta" ||
        tfproto::io::detect_file(path).value_or(file_kind::unknown) == file_kind::checkpoint) {
      watch(path);
    }
  }
}

}  // namespace

void watch_input(const std::string& path) {
  if (path == "-") return watch({}, true);
  if (path.empty()) return;
  const fs::path given = path;
  std::error_code unused;
  const bool is_folder = fs::is_directory(given, unused);
  const fs::path folder = is_folder ? given : given.parent_path();
  const file_kind kind = tfproto::io::detect_file(given).value_or(file_kind::unknown);

  watch(is_folder ? given / "model.json" : given, !is_folder && kind != file_kind::checkpoint);
  if (kind == file_kind::saved_model || kind == file_kind::chunked_message) {
    if (const auto model = tfproto::io::find_message_file(folder.empty() ? "." : folder))
      watch(*model, is_folder);
    for (const fs::path& file : files_of_model(folder)) watch(file);
  } else if (kind == file_kind::checkpoint || kind == file_kind::checkpoint_state ||
             given.extension() == ".meta") {
    watch_checkpoints(folder);
    // A state file may name a checkpoint in a folder below its own.
    if (is_folder || kind == file_kind::checkpoint_state) {
      const fs::path named = checkpoint_prefix(given).parent_path();
      if (!named.empty() && !fs::equivalent(named, folder, unused)) watch_checkpoints(named);
    }
  }
}

void watch_file(const std::string& path) {
  if (!path.empty()) watch(path);
}

bool protect_inputs(const std::string& output, bool may_convert) {
  const std::string path = output == "-" ? "" : output;
  watched_file target{path, path.empty() ? "standard output" : "-o " + harmless(path), {}, false};
  overwritten.reset();
  if (!regular_status(path, STDOUT_FILENO, target.status)) return false;
  overwritten = target;
  const auto input = std::ranges::find_if(
      watched, [&](const watched_file& file) { return same_file(file.status, target.status); });
  if (input == watched.end()) return false;
  if (may_convert && input->convertible && !names_descriptor(output)) return true;
  refuse_output(target.name, *input);
}

void protect_inputs_from_model(const std::string& output) {
  std::vector<fs::path> replaced = files_of_model(output);
  if (const auto model = tfproto::io::find_message_file(output)) replaced.push_back(*model);
  for (const fs::path& path : replaced) {
    struct stat status{};
    if (!regular_status(path, -1, status)) continue;
    for (const watched_file& input : watched) {
      if (same_file(input.status, status)) refuse_output("-o " + harmless(output), input);
    }
  }
}

void require_whole_inputs() {
  if (const watched_file* file = shortened_file()) {
    throw input_error(file->name + std::string(cut_short));
  }
}

}  // namespace tool
