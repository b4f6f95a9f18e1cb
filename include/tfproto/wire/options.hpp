// The options of the wire format's calls.
#pragma once

#include <tfproto/core/limits.hpp>

namespace tfproto {

struct decode_options {
  std::uint32_t max_depth = default_max_depth;
  std::size_t max_size = default_max_size;
  /// Bytes that the call may allocate; by default `default_max_memory` of the input's size.
  std::optional<std::size_t> max_memory{};
  /// Accepts a message that lacks a proto2 required field.
  bool allow_partial = false;
};

struct encode_options {
  std::uint32_t max_depth = default_max_depth;
  std::size_t max_size = default_max_size;
  /// Writes a message that lacks a proto2 required field.
  bool allow_partial = false;
};

}  // namespace tfproto
