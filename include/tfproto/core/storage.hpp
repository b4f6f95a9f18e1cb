// The two families of a generated message: one template, given one of these.
#pragma once

#include <tfproto/core/box.hpp>
#include <tfproto/core/map.hpp>
#include <tfproto/core/packed_view.hpp>
#include <tfproto/core/unknown_fields.hpp>

namespace tfproto {

/// Members own their data.
struct owning {
  using string = std::string;
  using unknown = unknown_fields;
  template <class T>
  using repeated = std::vector<T>;
  template <class T>
  using packed = std::vector<T>;
  template <class T>
  using pointer = box<T>;
  template <class Key, class Value>
  using map = tfproto::map<Key, Value>;
};

/// Members point into the input and an arena.
struct borrowing {
  using string = std::string_view;
  using unknown = unknown_fields_view;
  template <class T>
  using repeated = std::span<const T>;
  template <class T>
  using packed = packed_view<T>;
  template <class T>
  using pointer = const T*;
  template <class Key, class Value>
  using map = map_view<Key, Value>;
};

/// A member's type in the family `S`.
template <class S>
using string_t = typename S::string;
template <class S>
using unknown_t = typename S::unknown;
template <class S, class T>
using repeated_t = typename S::template repeated<T>;
/// A repeated field of fixed-width numbers.
template <class S, class T>
using packed_t = typename S::template packed<T>;
template <class S, class T>
using pointer_t = typename S::template pointer<T>;
template <class S, class Key, class Value>
using map_t = typename S::template map<Key, Value>;

}  // namespace tfproto
