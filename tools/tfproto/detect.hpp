// Guesses a file's format and message type.
#pragma once

#include <tfproto/reflect/type_set.hpp>

#include <vector>

namespace tool {

enum class format { binary, json, text };

using type_list = std::vector<const tfproto::message_type*>;

/// From the file's name where that is clear, and otherwise from its first bytes.
format detect_format(std::string_view name, std::string_view bytes);

/// The types, among those that people keep in files, that explain the wire format `bytes` best.
/// Empty if none explains them.
type_list detect_binary_type(std::string_view bytes);

/// The types, among the same, that have the first field named in JSON or text.
type_list detect_written_type(std::string_view text);

/// Another type that `bytes` plainly are, where they do not fit `claimed`; or null.
const tfproto::message_type* contradict(const tfproto::message_type& claimed,
                                        std::string_view bytes);

/// Throws an `input_error` that asks for `--type`, unless one of `types` is the clear choice.
const tfproto::message_type& choose_type(type_list types, const std::string& name);

}  // namespace tool
