// One broken rule, and where it is.
#pragma once

#include <tfproto/core/error.hpp>

namespace tfproto::tf {

struct finding {
  errc code{};
  /// The node, function or op that it is about, if any, as the message spells it: up to 256 bytes
  /// of any value.
  std::string name{};
  /// The field, such as `library.function[1].node_def[3].input[0]`.
  std::string path{};
  /// One line of printable ASCII, without its end:
  /// `node "sum": no node is named "x" (in node[3].input[0])`.
  std::string message{};
};

}  // namespace tfproto::tf
