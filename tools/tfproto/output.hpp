// Where a command's output goes.
#pragma once

#include <cstdio>
#include <string>
#include <string_view>

namespace tool {

/// Standard output, for an empty path or `-`, or a file that is replaced only by `commit`. Until
/// then the bytes go to a temporary file beside it, which an error or an interrupt removes.
class output {
 public:
  explicit output(const std::string& path);
  output(const output&) = delete;
  output& operator=(const output&) = delete;
  ~output();

  /// Throws an `input_error` if the bytes cannot be written.
  void operator()(std::string_view bytes);
  void commit();

  bool is_terminal() const;

 private:
  [[noreturn]] void fail(const char* action) const;

  std::string name_ = "standard output";
  std::string target_;
  std::string temporary_;
  std::FILE* stream_ = stdout;
};

}  // namespace tool
