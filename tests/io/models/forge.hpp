// Builds messages and tables byte by byte, so that they can be as wrong as a test needs.
#pragma once

#include <tfproto/core/result.hpp>

#include <vector>

#include "support/bytes.hpp"

namespace models {

using std::string;

inline string sample_path(std::string_view name) {
  return support::source_path("tests/data/models/").append(name);
}
inline string sample(std::string_view name) { return support::read_file(sample_path(name)); }

/// Checks for an error of this code whose message has `part`.
template <class T>
void fails(const tfproto::result<T>& outcome, tfproto::errc code, std::string_view part) {
  const string message = outcome ? "no error" : outcome.error().message();
  INFO("expected '", string(part), "' in: ", message);
  CHECK((!outcome && outcome.error().code() == code && message.find(part) != string::npos));
}

template <class T>
string fixed(T value) {
  string bytes;
  for (std::size_t i = 0; i < sizeof value; ++i) bytes += static_cast<char>(value >> 8 * i);
  return bytes;
}

inline string varint(std::uint64_t value) {
  string bytes;
  for (; value >= 0x80; value >>= 7) bytes += static_cast<char>(value | 0x80);
  return bytes + static_cast<char>(value);
}

inline string number(std::uint64_t field, std::int64_t value) {
  return varint(field << 3) + varint(static_cast<std::uint64_t>(value));
}
inline string nested(std::uint64_t field, const string& bytes) {
  return varint(field << 3 | 2) + varint(bytes.size()) + bytes;
}

/// A bit at a time, from the polynomial.
inline std::uint32_t masked_crc(std::string_view bytes) {
  std::uint32_t crc = ~0U;
  for (const char c : bytes) {
    crc ^= static_cast<unsigned char>(c);
    for (int i = 0; i < 8; ++i) crc = crc >> 1 ^ (0x82f63b78 & (0 - (crc & 1)));
  }
  return (~crc >> 15 | ~crc << 17) + 0xa282ead8;
}

inline string table_entry(std::size_t shared, const string& ending, const string& value) {
  return varint(shared) + varint(ending.size()) + varint(value.size()) + ending + value;
}

/// Entries, and then a list of one restart point.
inline string block_of(const string& entries) { return entries + fixed(0U) + fixed(1U); }

class table_forge {
 public:
  /// `bound` is the block's key in the index.
  table_forge& add(const string& bound, const string& block, char compression = 0) {
    return list(bound, append(block, compression));
  }
  table_forge& list(const string& bound, const string& place) {
    index_ += table_entry(0, bound, place);
    return *this;
  }
  string finish() {
    string footer = append(block_of(""), 0);
    footer += append(block_of(index_), 0);
    footer.resize(40);
    return bytes_ + footer + fixed(0xdb4775248b80fb57ULL);
  }

 private:
  string append(const string& block, char compression) {
    string place = varint(bytes_.size()) + varint(block.size());
    bytes_ += block + compression + fixed(masked_crc(block + compression));
    return place;
  }

  string bytes_;
  string index_;
};

}  // namespace models
