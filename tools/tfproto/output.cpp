#include "output.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <filesystem>
#include <utility>

#include "problems.hpp"

namespace tool {
namespace {

std::atomic<const char*> unfinished{nullptr};

extern "C" void remove_unfinished(int signal) {
  if (const char* path = unfinished.load()) unlink(path);
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

mode_t mode_for_new_files() {
  const mode_t mask = umask(0);
  umask(mask);
  return 0666 & ~mask;
}

}  // namespace

output::output(const std::string& path) {
  if (path.empty() || path == "-") return;
  name_ = path;
  struct stat status{};
  const bool exists = stat(path.c_str(), &status) == 0;
  // A device or a pipe cannot be replaced.
  if (exists && !S_ISREG(status.st_mode)) {
    stream_ = std::fopen(path.c_str(), "wb");
    if (stream_ == nullptr) fail("cannot open");
    return;
  }

  target_ = exists ? std::filesystem::canonical(path).string() : path;
  temporary_ = (std::filesystem::path(target_).parent_path() / ".tfproto-XXXXXX").string();
  const int descriptor = mkstemp(temporary_.data());
  if (descriptor < 0) fail("cannot create");
  unfinished = temporary_.c_str();
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGXFSZ}) {
    if (std::signal(signal, remove_unfinished) == SIG_IGN) std::signal(signal, SIG_IGN);
  }
  fchmod(descriptor, exists ? status.st_mode & 0777 : mode_for_new_files());
  stream_ = fdopen(descriptor, "wb");
  if (stream_ == nullptr) {
    unlink(unfinished.exchange(nullptr));
    fail("cannot create");
  }
}

output::~output() {
  if (stream_ != nullptr && stream_ != stdout) std::fclose(stream_);
  if (!temporary_.empty()) {
    unlink(temporary_.c_str());
    unfinished = nullptr;
  }
}

void output::operator()(std::string_view bytes) {
  if (!bytes.empty() && std::fwrite(bytes.data(), 1, bytes.size(), stream_) != bytes.size()) {
    fail("cannot write");
  }
}

void output::commit() {
  if (std::fflush(stream_) != 0) fail("cannot write");
  if (temporary_.empty()) return;
  if (fsync(fileno(stream_)) != 0 || std::fclose(std::exchange(stream_, nullptr)) != 0) {
    fail("cannot write");
  }
  if (std::rename(temporary_.c_str(), target_.c_str()) != 0) fail("cannot replace");
  unfinished = nullptr;
  temporary_.clear();
}

bool output::is_terminal() const { return isatty(fileno(stream_)) != 0; }

void output::fail(const char* action) const {
  const int number = errno;
  throw input_error(std::string(action) + " " + name_ + ": " +
                    std::generic_category().message(number));
}

}  // namespace tool
