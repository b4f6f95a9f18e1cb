// The generator as a library, which the protoc plugin and `tfproto generate` both call.
#pragma once

#include <stdexcept>

#include "pool.hpp"

namespace generator {

/// Input that cannot be turned into C++. The text names the file and the field.
struct unsupported : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// An option that is unknown, has a bad value, or names nothing.
struct bad_option : unsupported {
  using unsupported::unsupported;
};

struct header_file {
  /// Relative to the output folder, in UTF-8 with forward slashes. It does not climb out.
  std::string path;
  std::string text;
};

struct generated {
  std::vector<header_file> files;
  /// For each of those that goes among the library's own, one in the usual place that includes it.
  /// A build system expects that one.
  std::vector<header_file> forwarding;
  /// Each is one line, without its end.
  std::vector<std::string> warnings;
};

/// The options, a line for each, as `--help` shows them.
extern const char* const options_help;

/// A header for each of `files`, which are in `pool`, and another for its services if it has any.
/// `options` has commas between its parts, as protoc hands them to a plugin. Throws `unsupported`.
generated generate(const compiled_pool& pool,
                   std::span<const tfproto::file_descriptor* const> files,
                   const std::string& options);

}  // namespace generator
