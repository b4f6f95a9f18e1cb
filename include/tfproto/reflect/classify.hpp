// The one trait that says what a member's type means. Every format asks it.
#pragma once

#include <tfproto/core/oneof.hpp>
#include <tfproto/core/storage.hpp>
#include <tfproto/reflect/annotations.hpp>

#include <array>

namespace tfproto {

/// A field's type, numbered as in descriptor.proto.
enum class field_type : std::uint8_t {
  float64 = 1,
  float32,
  int64,
  uint64,
  int32,
  fixed64,
  fixed32,
  boolean,
  string,
  group,
  message,
  bytes,
  uint32,
  enumeration,
  sfixed32,
  sfixed64,
  sint32,
  sint64,
};

namespace detail {

inline constexpr field_type no_type{};

template <class T>
constexpr auto find_annotations() noexcept {
  if constexpr (requires { typename schema<T>::entries; }) {
    return std::type_identity<schema<T>>{};
  } else if constexpr (requires { typename T::proto::entries; }) {
    return std::type_identity<typename T::proto>{};
  } else {
    return std::type_identity<fields<>>{};
  }
}
template <class T>
using annotations_of = typename decltype(find_annotations<T>())::type;

template <class T>
concept raw_byte = std::is_same_v<T, std::byte> || std::is_same_v<T, std::uint8_t>;

// Plain char and wchar_t are signed on some platforms and not on others.
template <class T>
concept character = std::is_same_v<T, char> || std::is_same_v<T, wchar_t>;

/// The type of a single value before options apply, or `no_type`.
template <class T>
inline constexpr field_type natural_type = [] {
  // NOLINTNEXTLINE(bugprone-branch-clone): it takes discarded branches for copies
  if constexpr (std::is_const_v<T> || std::is_volatile_v<T> || character<T>) {
    return no_type;
  } else if constexpr (std::is_same_v<T, bool>) {
    return field_type::boolean;
  } else if constexpr (std::is_enum_v<T>) {
    return sizeof(T) <= 4 ? field_type::enumeration : no_type;
  } else if constexpr (std::is_integral_v<T>) {
    if (sizeof(T) <= 4) return std::is_signed_v<T> ? field_type::int32 : field_type::uint32;
    if (sizeof(T) == 8) return std::is_signed_v<T> ? field_type::int64 : field_type::uint64;
    return no_type;
  } else if constexpr (std::is_same_v<T, float>) {
    return field_type::float32;
  } else if constexpr (std::is_same_v<T, double>) {
    return field_type::float64;
  } else if constexpr (std::is_class_v<T>) {
    return std::is_aggregate_v<T> || annotations_of<T>::complete ? field_type::message : no_type;
  } else {
    return no_type;
  }
}();
template <class Traits, class Allocator>
inline constexpr field_type natural_type<std::basic_string<char, Traits, Allocator>> =
    field_type::string;
template <>
inline constexpr field_type natural_type<std::string_view> = field_type::string;
template <raw_byte Byte, class Allocator>
inline constexpr field_type natural_type<std::vector<Byte, Allocator>> = field_type::bytes;
template <raw_byte Byte>
inline constexpr field_type natural_type<std::span<const Byte>> = field_type::bytes;
template <class T, std::size_t Size>
inline constexpr field_type natural_type<std::array<T, Size>> =
    std::is_same_v<T, std::byte> ? field_type::bytes : no_type;

/// How a member holds its values.
enum class holder : std::uint8_t {
  plain,
  optional,
  box,
  pointer,
  vector,
  span,
  array,
  packed_view,
  flat_map,
  map_view,
  node_map,
  oneof,
  unknown,
};

constexpr bool is_singular(holder h) noexcept { return h <= holder::pointer; }
constexpr bool is_repeated(holder h) noexcept {
  return h >= holder::vector && h <= holder::packed_view;
}
constexpr bool is_map(holder h) noexcept { return h >= holder::flat_map && h <= holder::node_map; }

template <holder Holder, class Value, class Key = void>
struct held_as {
  static constexpr holder how = Holder;
  using value = Value;
  using key = Key;
};

/// Gives `how`, the `value` type, and for a map the `key` type.
template <class Member>
struct classify : held_as<holder::plain, Member> {};
template <class T>
struct classify<std::optional<T>> : held_as<holder::optional, T> {};
template <class T>
struct classify<box<T>> : held_as<holder::box, T> {};
template <class T>
  requires std::is_class_v<T>
struct classify<T*> : held_as<holder::pointer, std::remove_const_t<T>> {};
template <class T, class Allocator>
  requires(!raw_byte<T>)
struct classify<std::vector<T, Allocator>> : held_as<holder::vector, T> {};
template <class T>
  requires(!raw_byte<std::remove_const_t<T>>)
struct classify<std::span<T>> : held_as<holder::span, std::remove_const_t<T>> {};
template <class T, std::size_t Size>
  requires(!std::is_same_v<T, std::byte>)
struct classify<std::array<T, Size>> : held_as<holder::array, T> {};
template <class T>
struct classify<packed_view<T>> : held_as<holder::packed_view, T> {};
template <class Key, class Value>
struct classify<map<Key, Value>> : held_as<holder::flat_map, Value, Key> {};
template <class Key, class Value>
struct classify<map_view<Key, Value>> : held_as<holder::map_view, Value, Key> {};
// std::map and std::unordered_map, without the cost of their headers.
template <class Map>
  requires requires(Map& m, typename Map::key_type& key) {
    typename Map::node_type;
    m.try_emplace(key);
  }
struct classify<Map>
    : held_as<holder::node_map, typename Map::mapped_type, typename Map::key_type> {};
template <class... Alts>
struct classify<oneof<Alts...>> : held_as<holder::oneof, void> {};
template <>
struct classify<unknown_fields> : held_as<holder::unknown, void> {};
template <>
struct classify<unknown_fields_view> : held_as<holder::unknown, void> {};

/// `natural` with the options applied, or `no_type` where they do not suit it.
constexpr field_type apply_options(field_type natural, bool zigzag, bool fixed, bool binary,
                                   bool delimited) noexcept {
  using enum field_type;
  if (int{zigzag} + int{fixed} + int{binary} + int{delimited} > 1) return no_type;
  if (zigzag) return natural == int32 ? sint32 : natural == int64 ? sint64 : no_type;
  if (binary) return natural == string || natural == bytes ? bytes : no_type;
  if (delimited) return natural == message ? group : no_type;
  if (!fixed) return natural;
  if (natural == int32 || natural == int64) return natural == int32 ? sfixed32 : sfixed64;
  return natural == uint32 ? fixed32 : natural == uint64 ? fixed64 : no_type;
}

constexpr bool is_message(field_type type) noexcept {
  return type == field_type::message || type == field_type::group;
}
constexpr bool is_text(field_type type) noexcept {
  return type == field_type::string || type == field_type::bytes;
}
/// Integers, floats, bool and enums: what can be packed.
constexpr bool is_number(field_type type) noexcept { return !is_message(type) && !is_text(type); }

}  // namespace detail

/// A type that tfproto can reflect: an aggregate struct, or a class with `all_fields`.
template <class T>
concept message = (detail::natural_type<T> == field_type::message);

}  // namespace tfproto
