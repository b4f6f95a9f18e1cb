// A ceiling on memory and time, for inputs that must be refused before they cost either.
#pragma once

#if defined(__linux__) && !defined(__SANITIZE_ADDRESS__)
#include <sys/resource.h>
#include <unistd.h>

#include <doctest/doctest.h>

#include <ctime>
#include <fstream>

namespace support {

/// While it lives, the process may map `megabytes` more and compute for `seconds` more. Past that,
/// allocation fails or the process is killed.
class capped {
 public:
  explicit capped(rlim_t megabytes = 64, rlim_t seconds = 30) {
    rlim_t pages = 0;
    std::ifstream("/proc/self/statm") >> pages;
    memory_ = lower(RLIMIT_AS, pages * static_cast<rlim_t>(getpagesize()) + (megabytes << 20));
    time_ = lower(RLIMIT_CPU, static_cast<rlim_t>(std::clock() / CLOCKS_PER_SEC) + seconds);
  }
  capped(const capped&) = delete;
  capped& operator=(const capped&) = delete;
  ~capped() {
    setrlimit(RLIMIT_AS, &memory_);
    setrlimit(RLIMIT_CPU, &time_);
  }

 private:
  static rlimit lower(decltype(RLIMIT_AS) resource, rlim_t limit) {
    rlimit before{};
    getrlimit(resource, &before);
    const rlimit after{limit < before.rlim_cur ? limit : before.rlim_cur, before.rlim_max};
    CHECK(setrlimit(resource, &after) == 0);
    return before;
  }

  rlimit memory_;
  rlimit time_;
};

}  // namespace support
#else
namespace support {
/// Elsewhere there is no cap. AddressSanitizer's own mappings would pass any.
struct capped {
  explicit capped(int /*megabytes*/ = 0, int /*seconds*/ = 0) {}
};
}  // namespace support
#endif
