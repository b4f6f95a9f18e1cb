// Whole arrays of numbers from JSON text.
#pragma once

#include <cstddef>
#include <cstdint>

#include <tfproto/core/port.hpp>
#include <tfproto/simd/backend.hpp>
#include <tfproto/simd/decimal/portable_parse.hpp>

namespace tfproto::detail::simd {
inline namespace TFPROTO_SIMD_NAMESPACE {

/// Parses elements, bare or quoted, as parse_json_number does, up to the first that is anything
/// else or out of range. Returns how many it took, in time proportional to their length.
///
/// Element `i` starts at `text[index[2 * i]]`, and `text[index[2 * i + 1]]` is the comma or bracket
/// after it. `text` needs no padding. `out` holds `count` elements the size of `T`.
template <class T>
std::size_t parse_numbers(const char* text, std::size_t text_size, const std::uint32_t* index,
                          std::size_t count, void* out) noexcept {
  return portable::parse_numbers<T>(text, text_size, index, count, static_cast<char*>(out));
}

}  // namespace TFPROTO_SIMD_NAMESPACE
}  // namespace tfproto::detail::simd
