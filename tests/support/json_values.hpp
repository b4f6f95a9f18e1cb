// Compares two JSON texts as values.
#pragma once

#include <tfproto/reflect/descriptor.hpp>

#include <simdjson.h>

#include <string>

namespace support {

/// `field` is the field that the values belong to, or null where that is not known.
inline std::string json_difference(simdjson::dom::element a, simdjson::dom::element b,
                                   const tfproto::message_descriptor* type,
                                   const tfproto::field_descriptor* field, bool is_map) {
  if (a.is_number() && b.is_number()) {
    const double x = a.get_double().value();
    const double y = b.get_double().value();
    const bool single = field != nullptr && field->type == tfproto::field_type::float32;
    if (single ? static_cast<float>(x) == static_cast<float>(y) : x == y) return "";
  } else if (a.is_array() && b.is_array()) {
    const simdjson::dom::array theirs = b.get_array().value();
    const simdjson::dom::array ours = a.get_array().value();
    auto other = theirs.begin();
    for (const simdjson::dom::element element : ours) {
      if (other == theirs.end()) return ": the first array is longer";
      std::string found = json_difference(element, *other, type, field, false);
      if (!found.empty()) return found;
      ++other;
    }
    return other == theirs.end() ? "" : ": the second array is longer";
  } else if (a.is_object() && b.is_object()) {
    const simdjson::dom::object ours = a.get_object().value();
    if (ours.size() != b.get_object().value().size()) return ": the numbers of keys differ";
    for (const auto [key, value] : ours) {
      if (b[key].error() != simdjson::SUCCESS)
        return "." + std::string(key) + " is in the first only";
      const tfproto::field_descriptor* inner = is_map ? field : nullptr;
      for (std::size_t i = 0; !is_map && type != nullptr && i < type->fields.size(); ++i) {
        if (type->fields[i].json_name == key) inner = &type->fields[i];
      }
      const bool nested = inner != nullptr && inner->message_type != nullptr;
      const std::string found =
          json_difference(value, b[key].value(), nested ? &inner->message_type() : nullptr, inner,
                          !is_map && inner != nullptr && inner->label == tfproto::field_label::map);
      if (!found.empty()) return "." + std::string(key) + found;
    }
    return "";
  } else if (simdjson::minify(a) == simdjson::minify(b)) {
    return "";
  }
  return ": " + simdjson::minify(a).substr(0, 80) + " against " + simdjson::minify(b).substr(0, 80);
}

/// Where two JSON texts of a message differ, or "". Key order is free, and floats are compared as
/// float32.
inline std::string json_difference(const std::string& a, const std::string& b,
                                   const tfproto::message_descriptor& type) {
  simdjson::dom::parser first;
  simdjson::dom::parser second;
  return json_difference(first.parse(a).value(), second.parse(b).value(), &type, nullptr, false);
}

}  // namespace support
