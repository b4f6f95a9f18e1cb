// The default limits, and the errors that every format shares.
#pragma once

#include <tfproto/core/failure.hpp>

#include <optional>

namespace tfproto {

/// Levels of messages below the outermost. A map entry and a group each count as one.
inline constexpr std::uint32_t default_max_depth = 100;
/// Bytes in one message: just under 2 GiB, as in Google's implementations.
inline constexpr std::size_t default_max_size = 0x7fffffff;

/// Bytes that reading one message may allocate: 64 MiB plus 40 times the input.
constexpr std::size_t default_max_memory(std::size_t input_size) noexcept {
  constexpr std::size_t base = std::size_t{64} << 20;
  return input_size > (SIZE_MAX - base) / 40 ? SIZE_MAX : base + 40 * input_size;
}

namespace detail {

TFPROTO_COLD inline std::nullptr_t fail_depth(failure& to, std::uint64_t offset,
                                              std::uint32_t limit) noexcept {
  return to.fail(errc::depth_limit, offset,
                 {"nesting passes the depth limit of ", limit, "; see the option max_depth"});
}

TFPROTO_COLD inline std::nullptr_t fail_required(failure& to,
                                                 std::uint64_t offset = error::no_offset) noexcept {
  return to.fail(errc::missing_required, offset, {"a required field is missing"});
}

TFPROTO_COLD inline std::nullptr_t fail_unknown_any(failure& to, std::uint64_t offset,
                                                    std::string_view url,
                                                    const char* options) noexcept {
  return to.fail(errc::unknown_type, offset,
                 {"an Any holds the unknown type ", quoted{url}, "; see the ", options});
}

/// For writing, where `bad` counts from the start of the string.
TFPROTO_COLD inline std::nullptr_t fail_string(failure& to, std::size_t bad) noexcept {
  return to.fail(errc::invalid_utf8, error::no_offset,
                 {"invalid UTF-8 at byte ", bad, " of a string field"});
}

TFPROTO_COLD inline error arena_error() noexcept {
  return {errc::out_of_memory, "the arena is exhausted"};
}

TFPROTO_COLD inline error sink_error() noexcept {
  return {errc::io, "the sink did not take the output"};
}

TFPROTO_COLD inline error heap_error() noexcept {
  return {errc::out_of_memory, "the heap is exhausted"};
}

TFPROTO_COLD inline error size_error(std::uint64_t size, std::size_t limit,
                                     std::uint64_t offset = error::no_offset) noexcept {
  return make_error(errc::size_limit,
                    {"a message of ", size, " bytes passes the size limit of ", limit,
                     "; see the option max_size"},
                    offset);
}

}  // namespace detail
}  // namespace tfproto
