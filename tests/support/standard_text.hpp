// The standard library's spelling and reading of a number, as an oracle.
#pragma once

#include <cfenv>
#include <charconv>
#include <cstdlib>
#include <string>

namespace support {

/// std::to_chars takes subnormals for zero if the program is linked with -ffast-math.
template <class T, class... Format>
std::string standard_text(T value, Format... format) {
  std::fenv_t saved;
  std::fegetenv(&saved);
  std::fesetenv(FE_DFL_ENV);
  char buffer[1500];
  char* const end = std::to_chars(buffer, buffer + sizeof buffer, value, format...).ptr;
  std::fesetenv(&saved);
  return {buffer, end};
}

/// Zero or infinity if it is out of range. Not every library has std::from_chars for floats.
template <class T>
T standard_value(const std::string& text) {
  if constexpr (sizeof(T) == sizeof(float)) {
    return std::strtof(text.c_str(), nullptr);
  } else {
    return std::strtod(text.c_str(), nullptr);
  }
}

}  // namespace support
