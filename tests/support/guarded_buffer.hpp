// Memory that faults on the first byte outside it.
#pragma once

#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#include <windows.h>
#else
#include <sys/mman.h>
#endif

#include <cstddef>
#include <cstdlib>
#include <cstring>
#include <string_view>

namespace support {

class guarded_buffer {
 public:
  explicit guarded_buffer(std::size_t capacity) : size_((capacity / guard + 1) * guard) {
#ifdef _WIN32
    void* pages = VirtualAlloc(nullptr, size_ + 2 * guard, MEM_RESERVE, PAGE_NOACCESS);
    if (pages == nullptr) std::abort();
    begin_ = static_cast<char*>(pages) + guard;
    if (VirtualAlloc(begin_, size_, MEM_COMMIT, PAGE_READWRITE) == nullptr) std::abort();
#else
    void* pages = mmap(nullptr, size_ + 2 * guard, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED) std::abort();
    begin_ = static_cast<char*>(pages) + guard;
    if (mprotect(begin_, size_, PROT_READ | PROT_WRITE) != 0) std::abort();
#endif
  }
  guarded_buffer(const guarded_buffer&) = delete;
  guarded_buffer& operator=(const guarded_buffer&) = delete;
  ~guarded_buffer() {
#ifdef _WIN32
    VirtualFree(begin_ - guard, 0, MEM_RELEASE);
#else
    munmap(begin_ - guard, size_ + 2 * guard);
#endif
  }

  bool make_read_only() {
#ifdef _WIN32
    DWORD before = 0;
    return VirtualProtect(begin_, size_, PAGE_READONLY, &before) != 0;
#else
    return mprotect(begin_, size_, PROT_READ) == 0;
#endif
  }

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

  /// A whole number of pages on every platform.
  static constexpr std::size_t guard = 65536;

  std::size_t size_;
  char* begin_ = nullptr;
};

}  // namespace support
