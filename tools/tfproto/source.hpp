// The message that a command is given, in whichever format.
#pragma once

#include <tfproto/io/file.hpp>
#include <tfproto/wire/options.hpp>

#include <optional>

#include "detect.hpp"

namespace tool {

struct source_options {
  /// `-` is standard input.
  std::string path;
  /// Detected if not given.
  std::string type;
  std::optional<format> from;
  bool ignore_unknown_fields = false;
  bool unknown_any_as_bytes = false;
  tfproto::decode_options limits;
};

/// Opens the file, finds its type, and turns JSON or text into the wire format.
class source {
 public:
  explicit source(const source_options& options);

  /// For messages: the path, or "standard input".
  const std::string& name() const { return name_; }
  const tfproto::message_type& type() const { return *type_; }
  /// The wire format. A binary file has not been checked yet.
  std::string_view bytes() const { return converted_ ? *converted_ : file_.bytes(); }

 private:
  void read_binary();
  void read_written(format from, const source_options& options);

  std::string name_;
  tfproto::io::file file_;
  const tfproto::message_type* type_ = nullptr;
  std::optional<std::string> converted_;
};

}  // namespace tool
