// From a field to the type of its member, and the options that tfproto's defaults do not cover.
#pragma once

#include "schema.hpp"

namespace generator {

struct member {
  std::string type;
  /// Without its number and name.
  std::vector<std::string> options;
};

/// Describes members, and notes the headers that they need.
class member_maker {
 public:
  explicit member_maker(const schema& all) : schema_(all) {}

  /// `storage` is the C++ name of the family.
  member make(const field_info& field, const std::string& storage);
  /// The C++ name of a type that `user` refers to.
  std::string refer(const std::string& reference, const field_info& user,
                    const std::string& storage);

  const std::set<std::string>& headers() const { return headers_; }

 private:
  std::string value_type(const field_info& field, const std::string& storage);
  std::string default_option(const field_info& field) const;

  const schema& schema_;
  std::set<std::string> headers_;
};

bool is_in_oneof(const field_info& field);

}  // namespace generator
