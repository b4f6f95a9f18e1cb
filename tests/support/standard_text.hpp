// The standard library's spelling of a number, as an oracle.
#pragma once

#include <cfenv>
#include <charconv>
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

}  // namespace support
