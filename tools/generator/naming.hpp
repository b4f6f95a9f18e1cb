// From a schema's names to C++ identifiers, namespaces, header paths and literals.
#pragma once

#include <set>
#include <string>
#include <string_view>

namespace generator {

/// A byte of a C++ identifier, in UTF-8.
bool is_identifier_part(char c);

/// Whether `name` is a keyword or a common macro, which never stands in a header as it is.
bool is_reserved(const std::string& name);

/// Whether a C program has a function or variable of this name, by this machine's C library.
bool is_c_library_name(const std::string& name);

/// The identifiers of one C++ scope.
class scope_names {
 public:
  /// Keeps `name` from being given to anything.
  void forbid(std::string name) { taken_.insert(std::move(name)); }
  /// Announces a name from the schema, so that one which has to change does not become it.
  void expect(std::string name) { expected_.insert(std::move(name)); }
  /// `name`, with underscores after it if it is reserved or taken.
  std::string claim(const std::string& name);

 private:
  std::set<std::string> taken_;
  std::set<std::string> expected_;
};

/// Without a leading `::`. `outer` encloses every package that is not built in.
std::string namespace_of(std::string_view package, const std::string& outer);

/// `a/b.tfproto.hpp` for `a/b.proto`.
std::string usual_header_path_of(const std::string& proto_path);

/// Where the header of a .proto file goes: in the usual place, or among the library's own.
std::string header_path_of(const std::string& proto_path);

/// Where the services go, of a file whose messages are in `header`.
std::string services_path_of(const std::string& header);

/// A C++ string literal, all in printable ASCII.
std::string string_literal(std::string_view bytes);

}  // namespace generator
