// Strict UTF-8 validation: no overlong forms, surrogates or code points past U+10FFFF.
#pragma once

#include <cstddef>
#include <cstdint>

#include <tfproto/core/port.hpp>
#include <tfproto/simd/backend.hpp>
#include <tfproto/simd/portable/utf8.hpp>

namespace tfproto::detail::simd {
inline namespace TFPROTO_SIMD_NAMESPACE {

TFPROTO_NOINLINE inline bool is_utf8(const char* p, std::size_t size) noexcept {
  return portable::is_utf8(p, size);
}

/// The start of the first ill-formed sequence, or `size`.
inline std::size_t utf8_error_offset(const char* p, std::size_t size) noexcept {
  return portable::utf8_error_offset(p, size);
}

}  // namespace TFPROTO_SIMD_NAMESPACE
}  // namespace tfproto::detail::simd
