// The input and output that the measured programs share.
#pragma once

#include <cstdio>
#include <string_view>

namespace bench {

inline constexpr std::size_t buffer_size = std::size_t{16} << 20;
inline char input_buffer[buffer_size];
inline char output_buffer[buffer_size];

inline std::string_view read_input() {
  return {input_buffer, std::fread(input_buffer, 1, buffer_size, stdin)};
}

/// Returns the exit status.
inline int write_output(const char* bytes, std::size_t size) {
  return std::fwrite(bytes, 1, size, stdout) == size ? 0 : 1;
}

}  // namespace bench
