// What the fuzzers share: libFuzzer's entry point, their assertion, and a gauge of the heap.
#pragma once

#include <tfproto/core/result.hpp>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <source_location>
#include <string>
#include <string_view>
#include <vector>

extern "C" {
int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size);
std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t max_size);
std::size_t __sanitizer_get_allocated_size(const volatile void* block);
int __sanitizer_install_malloc_and_free_hooks(void (*)(const volatile void*, std::size_t),
                                              void (*)(const volatile void*));
}

namespace fuzz {

using place = std::source_location;

inline std::string_view chars(const std::uint8_t* data, std::size_t size) {
  return {reinterpret_cast<const char*>(data), size};
}

inline std::string hex(std::string_view bytes) {
  std::string text;
  for (const char c : bytes) {
    text += "0123456789abcdef"[c >> 4 & 15];
    text += "0123456789abcdef"[c & 15];
  }
  return text;
}

[[noreturn]] inline void report(const std::string& what, place at = place::current()) {
  std::fprintf(stderr, "FINDING at %s:%u: %s\n", at.file_name(), at.line(), what.c_str());
  std::abort();
}

inline void require(bool holds, const char* what, place at = place::current()) {
  if (!holds) report(what, at);
}

inline void require_same(std::string_view a, std::string_view b, const char* what,
                         place at = place::current()) {
  if (a != b) report(what + ("\n  " + hex(a)) + "\n  " + hex(b), at);
}

/// The value of a call that has no reason to fail.
template <class T>
T must(tfproto::result<T> outcome, place at = place::current()) {
  if (!outcome) report(outcome.error().message(), at);
  if constexpr (!std::is_void_v<T>) return std::move(*outcome);
}

/// An error has a cause, and cannot steer a terminal with what it quotes from the input.
inline void require_readable(const tfproto::error& reason, place at = place::current()) {
  char buffer[tfproto::error::max_message_size];
  const std::string_view text = reason.format_to(buffer);
  const bool plain = std::ranges::none_of(text, [](char c) { return (c & 0xe0) == 0 || c == 127; });
  if (reason.cause().empty() || !plain) report("an unreadable error: " + hex(text), at);
}

/// It also names a byte of an input of this size, or the end.
inline void require_placed(const tfproto::error& reason, std::size_t size,
                           place at = place::current()) {
  require_readable(reason, at);
  if (reason.offset() > size) report("an error outside the input: " + reason.message(), at);
}

/// Both calls succeed, or both fail in the same way. True if they succeed.
template <class A, class B>
bool agree(const tfproto::result<A>& a, const tfproto::result<B>& b, place at = place::current()) {
  if (a && b) return true;
  const std::string first = a ? "success" : a.error().message();
  const std::string second = b ? "success" : b.error().message();
  if (first != second) report("two outcomes:\n  " + first + "\n  " + second, at);
  return false;
}

/// A number that depends on all of the input, to choose options by. Real files can then be seeds.
inline std::size_t dice(std::string_view in) { return std::hash<std::string_view>{}(in); }

/// A copy that ends where its allocation does, so that ASan sees a read beyond it.
class exact_copy {
 public:
  explicit exact_copy(std::string_view bytes) : bytes_(bytes.begin(), bytes.end()) {}
  std::string_view view() const { return {bytes_.data(), bytes_.size()}; }

 private:
  std::vector<char> bytes_;
};

/// The most that the heap has grown by since this was made. There is one at a time.
class heap_gauge {
 public:
  heap_gauge() {
    [[maybe_unused]] static const int installed = __sanitizer_install_malloc_and_free_hooks(
        [](const volatile void*, std::size_t size) {
          held_ += static_cast<std::ptrdiff_t>(size);
          peak_ = std::max(peak_, held_);
        },
        [](const volatile void* block) {
          held_ -= static_cast<std::ptrdiff_t>(__sanitizer_get_allocated_size(block));
        });
    held_ = peak_ = 0;
  }

  void require_within(std::size_t limit, place at = place::current()) const {
    const auto peak = static_cast<std::size_t>(peak_);
    if (peak > limit)
      report(std::to_string(peak) + " bytes of heap pass " + std::to_string(limit), at);
  }

 private:
  // libFuzzer has a thread of its own.
  static inline thread_local std::ptrdiff_t held_ = 0;
  static inline thread_local std::ptrdiff_t peak_ = 0;
};

/// libFuzzer's own mutation of a part of an input.
inline void mutate(std::string& bytes) {
  const std::size_t size = bytes.size();
  bytes.resize(size + 32);
  bytes.resize(LLVMFuzzerMutate(reinterpret_cast<std::uint8_t*>(bytes.data()), size, bytes.size()));
}

/// Ends a custom mutator: `made` replaces the input if it fits.
inline std::size_t offer(std::string_view made, std::uint8_t* data, std::size_t size,
                         std::size_t max_size) {
  if (made.size() > max_size) return LLVMFuzzerMutate(data, size, max_size);
  return made.copy(reinterpret_cast<char*>(data), max_size);
}

}  // namespace fuzz
