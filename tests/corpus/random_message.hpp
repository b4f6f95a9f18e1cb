// Random messages of any type, in the wire format, made from its descriptor.
#pragma once

#include <tfproto/reflect/descriptor.hpp>

#include <random>
#include <string>

namespace support {

/// Fields come in any order and more than once, lists packed or not, and maps with repeated keys.
/// Every value has a form in JSON and in text.
class random_messages {
 public:
  explicit random_messages(std::uint64_t seed) : random_(seed) {}

  std::string next(const tfproto::message_descriptor& type, int levels = 4) {
    const std::string_view name = type.full_name;
    if (name == "google.protobuf.Any") {
      return delimited(1, "type.googleapis.com/tensorflow.VersionDef") +
             delimited(2, number(1, 1 + below(999)));
    }
    if (name == "google.protobuf.Timestamp" || name == "google.protobuf.Duration") {
      return number(1, below(253402300799)) + number(2, below(1'000'000'000));
    }
    if (name == "google.protobuf.FieldMask") return delimited(1, "a_b.c") + delimited(1, "d");
    if (name == "google.protobuf.Value") {
      const std::size_t kind = below(levels > 0 ? 6 : 4);
      return kind == 0   ? number(1, 0)
             : kind == 1 ? fixed(2, 0x3ff0000000000000 + below(1ULL << 56), 8)
                         : one(type.fields[kind], type.fields[kind].number, levels);
    }
    std::string bytes;
    for (std::size_t n = type.fields.empty() ? 0 : below(2 + 2 * type.fields.size()); n != 0; --n) {
      const tfproto::field_descriptor& field = type.fields[below(type.fields.size())];
      if (field.message_type == nullptr || below(4) < std::size_t(levels))
        bytes += some(field, levels);
    }
    return bytes;
  }

 private:
  std::uint64_t below(std::uint64_t limit) { return random_() % limit; }
  std::uint64_t of_any_length() { return random_() >> below(64) ^ (below(4) == 0 ? ~0ULL : 0); }

  static std::string varint(std::uint64_t value) {
    std::string bytes;
    for (; value >= 0x80; value >>= 7) bytes += static_cast<char>(value | 0x80);
    return bytes + static_cast<char>(value);
  }
  static std::string tag(std::uint32_t field, std::uint32_t wire_type) {
    return field != 0 ? varint(field << 3 | wire_type) : "";
  }
  static std::string number(std::uint32_t field, std::uint64_t value) {
    return tag(field, 0) + varint(value);
  }
  static std::string delimited(std::uint32_t field, const std::string& bytes) {
    return tag(field, 2) + varint(bytes.size()) + bytes;
  }
  static std::string fixed(std::uint32_t field, std::uint64_t bits, int size) {
    std::string bytes = tag(field, size == 4 ? 5 : 1);
    for (int i = 0; i < size; ++i) bytes += static_cast<char>(bits >> 8 * i);
    return bytes;
  }

  /// Any bits, but one NaN only, since text keeps no payload.
  std::uint64_t real(std::uint64_t sign, std::uint64_t infinity) {
    const std::uint64_t usual[] = {0, sign, infinity, sign | infinity, infinity | infinity >> 1, 1};
    const std::uint64_t bits = random_() & (sign | (sign - 1));
    return below(3) == 0 || (bits & infinity) == infinity ? usual[below(6)] : bits;
  }

  std::string text(bool binary) {
    constexpr std::string_view pieces[] = {"a",
                                           "b",
                                           "name/",
                                           "\"",
                                           "\\",
                                           "\n",
                                           {"\0", 1},
                                           "\x7f",
                                           "'",
                                           " ",
                                           "\xc3\xa9",
                                           "\xe2\x80\xa8",
                                           "\xf0\x9f\x98\x80"};
    std::string all;
    for (std::size_t n = below(below(5) == 0 ? 90 : 4); n != 0; --n) {
      all += binary ? std::string(1, static_cast<char>(random_()))
                    : std::string(pieces[below(std::size(pieces))]);
    }
    return all;
  }

  /// One value; without a tag if `at` is 0.
  std::string one(const tfproto::field_descriptor& field, std::uint32_t at, int levels) {
    using enum tfproto::field_type;
    switch (field.type) {
      case message:
        return delimited(at, next(field.message_type(), levels - 1));
      case string:
      case bytes:
        return delimited(at, text(field.type == bytes));
      case float32:
        return fixed(at, real(1U << 31, 0x7f800000), 4);
      case float64:
        return fixed(at, real(1ULL << 63, 0x7ffULL << 52), 8);
      case fixed32:
      case sfixed32:
        return fixed(at, of_any_length(), 4);
      case fixed64:
      case sfixed64:
        return fixed(at, of_any_length(), 8);
      case boolean:
        return number(at, below(2));
      case enumeration:
        return number(at, below(2) == 0 ? below(field.enum_type->values.size()) : of_any_length());
      default:
        return number(at, of_any_length());
    }
  }

  std::string some(const tfproto::field_descriptor& field, int levels) {
    if (field.label == tfproto::field_label::map) {
      tfproto::field_descriptor key;
      key.type = field.key_type;
      const std::string first = below(8) != 0 ? one(key, 1, 0) : "";
      return delimited(field.number, first + one(field, 2, levels));
    }
    if (!field.packed || below(3) == 0) return one(field, field.number, levels);
    std::string values;
    for (std::size_t n = below(40); n != 0; --n) values += one(field, 0, 0);
    return delimited(field.number, values);
  }

  std::mt19937_64 random_;
};

}  // namespace support
