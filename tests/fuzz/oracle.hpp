// libprotobuf's generated code, behind an interface that has none of its headers.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace oracle {

struct reading {
  /// What the deterministic mode writes.
  std::string bytes;
  /// Whether no required field is missing.
  bool complete = false;
};

/// Nothing if libprotobuf refuses the input as a message of this full name.
std::optional<reading> read(const char* type, std::string_view in, int max_depth);

}  // namespace oracle
