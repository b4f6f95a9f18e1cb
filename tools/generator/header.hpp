// Writes the headers.
#pragma once

#include "schema.hpp"

namespace generator {

/// The declarations of one .proto file. The values of `open_enums`, given by their full names, are
/// also visible in the namespace.
std::string write_header(const file_info& file, const std::set<std::string>& open_enums);

/// Its services. They have a header of their own, so that a program that makes no calls neither
/// sees their names nor needs the headers of their messages.
std::string write_services(const file_info& file);

/// Only includes `header`.
std::string write_forwarding(const std::string& header);

/// Includes the headers of `files`, and lists their messages and enums in `cpp_namespace`.
std::string write_index(const std::vector<file_info*>& files, const std::string& cpp_namespace);

}  // namespace generator
