// Memory that faults on the first byte outside it.
#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include <cstddef>
#include <cstdlib>
#include <cstring>
#include <string_view>

namespace support {

class guarded_buffer {
 public:
  explicit guarded_buffer(std::size_t capacity)
      : page_(static_cast<std::size_t>(sysconf(_SC_PAGESIZE))),
        size_((capacity / page_ + 1) * page_) {
    void* pages = mmap(nullptr, size_ + 2 * page_, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED) std::abort();
    begin_ = static_cast<char*>(pages) + page_;
    if (mprotect(begin_, size_, PROT_READ | PROT_WRITE) != 0) std::abort();
  }
  guarded_buffer(const guarded_buffer&) = delete;
  guarded_buffer& operator=(const guarded_buffer&) = delete;
  ~guarded_buffer() { munmap(begin_ - page_, size_ + 2 * page_); }

  /// The first byte after the leading guard page.
  char* head() { return begin_; }
  /// The last `size` bytes before the trailing guard page.
  char* tail(std::size_t size) { return begin_ + size_ - size; }

  std::string_view copy_to_head(std::string_view bytes) { return copy(head(), bytes); }
  std::string_view copy_to_tail(std::string_view bytes) { return copy(tail(bytes.size()), bytes); }

 private:
  static std::string_view copy(char* to, std::string_view bytes) {
    if (!bytes.empty()) std::memcpy(to, bytes.data(), bytes.size());
    return {to, bytes.size()};
  }

  std::size_t page_;
  std::size_t size_;
  char* begin_ = nullptr;
};

}  // namespace support
