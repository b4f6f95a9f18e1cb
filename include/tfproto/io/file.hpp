// The bytes of a whole file.
#pragma once

#include <tfproto/core/failure.hpp>
#include <tfproto/core/result.hpp>

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <system_error>

#if __has_include(<sys/mman.h>)
#include <sys/mman.h>
#include <sys/stat.h>
#endif

namespace tfproto {
namespace detail {

/// An error from `errno`.
TFPROTO_COLD inline error system_error(std::string_view action, int number = errno) {
  const std::string reason = std::generic_category().message(number);
  return make_error(number == ENOENT ? errc::not_found : errc::io,
                    {action, ": ", std::string_view(reason)});
}

inline std::FILE* open_file(const std::filesystem::path& path, std::string_view mode) {
#ifdef _WIN32
  return _wfopen(path.c_str(), std::wstring(mode.begin(), mode.end()).c_str());
#else
  return std::fopen(path.c_str(), std::string(mode).c_str());
#endif
}

}  // namespace detail

namespace io {

/// A file that is mapped where the platform allows, and otherwise read into memory. Its bytes stay
/// where they are when it is moved. A mapped file must not be shortened while it is open.
class file {
 public:
  static result<file> open(const std::filesystem::path& path) {
    std::FILE* stream = detail::open_file(path, "rb");
    if (stream == nullptr) return detail::system_error("cannot open the file");
    result<file> opened = read(stream);
    std::fclose(stream);
    return opened;
  }

  /// The rest of an open stream, such as `stdin`.
  static result<file> read(std::FILE* stream) {
    file made;
    if (made.map(stream)) return made;
    for (std::size_t capacity = 65536;; capacity *= 2) {
      void* larger = capacity != 0 ? std::realloc(made.data_, capacity) : nullptr;
      if (larger == nullptr) return error(errc::out_of_memory, "the file does not fit in memory");
      made.data_ = static_cast<char*>(larger);
      made.size_ += std::fread(made.data_ + made.size_, 1, capacity - made.size_, stream);
      if (std::ferror(stream) != 0) return detail::system_error("cannot read the file");
      if (made.size_ < capacity) return made;
    }
  }

  file() = default;
  file(file&& other) noexcept { *this = std::move(other); }
  file& operator=(file&& other) noexcept {
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
    std::swap(mapped_, other.mapped_);
    return *this;
  }
  ~file() {
    if (!mapped_) std::free(data_);
#if __has_include(<sys/mman.h>)
    if (mapped_) ::munmap(data_, size_);
#endif
  }

  std::string_view bytes() const noexcept { return {data_, size_}; }

 private:
  bool map([[maybe_unused]] std::FILE* stream) noexcept {
#if __has_include(<sys/mman.h>)
    struct stat status{};
    if (::fstat(::fileno(stream), &status) != 0 || !S_ISREG(status.st_mode) ||
        status.st_size <= 0 || !std::in_range<std::size_t>(status.st_size) ||
        std::ftell(stream) != 0) {
      return false;
    }
    const auto size = static_cast<std::size_t>(status.st_size);
    void* pages = ::mmap(nullptr, size, PROT_READ, MAP_PRIVATE, ::fileno(stream), 0);
    if (pages == MAP_FAILED) return false;
    data_ = static_cast<char*>(pages);
    size_ = size;
    mapped_ = true;
#endif
    return mapped_;
  }

  char* data_ = nullptr;
  std::size_t size_ = 0;
  bool mapped_ = false;
};

}  // namespace io
}  // namespace tfproto
