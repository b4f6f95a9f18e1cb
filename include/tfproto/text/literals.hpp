// Spells numbers and strings as the text format and .proto files do.
#pragma once

#include <tfproto/core/decimal/print_float.hpp>

#include <initializer_list>
#include <string_view>

namespace tfproto::detail {

/// Room for a number, as `print_decimal` asks.
using number_room = char[48];

template <class T>
std::string_view spell_integer(number_room& room, T value) noexcept {
  return {room, bytes_between(room, print_decimal(room, value))};
}

/// Takes the bits of a `T`, since -ffast-math does not keep infinities and NaN apart.
template <class T>
std::string_view spell_real(number_room& room, unsigned_of<sizeof(T)> bits) noexcept {
  using format = float_format<T>;
  const auto magnitude = bits & (format::sign_bit - 1);
  if (magnitude > format::infinity) return "nan";
  if (magnitude == format::infinity) return magnitude == bits ? "inf" : "-inf";
  if (bits == format::sign_bit) return "-0";
  return {room, bytes_between(room, print_float_bits<T>(room, bits))};
}

/// Writes one byte of a string, as at most four printable ASCII characters. Returns their end.
inline char* escape_byte(char* out, char c) noexcept {
  const std::uint8_t byte = byte_at(&c);
  const bool printable = byte >= 0x20 && byte < 0x7f;
  if (!printable || c == '"' || c == '\'' || c == '\\') *out++ = '\\';
  if (printable) {
    *out++ = c;
  } else if (c == '\n' || c == '\r' || c == '\t') {
    *out++ = c == '\n' ? 'n' : c == '\r' ? 'r' : 't';
  } else {
    for (const int shift : {6, 3, 0}) *out++ = static_cast<char>('0' + (byte >> shift & 7));
  }
  return out;
}

}  // namespace tfproto::detail
