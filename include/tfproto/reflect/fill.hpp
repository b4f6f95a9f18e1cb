// Filling a field from input, whichever way its member holds it.
#pragma once

#include <tfproto/core/memory.hpp>
#include <tfproto/reflect/clear.hpp>

namespace tfproto::detail {

TFPROTO_COLD inline std::nullptr_t fail_array_bytes(failure& to, std::size_t size,
                                                    std::size_t capacity) noexcept {
  return to.fail(errc::out_of_range, error::no_offset,
                 {size, " bytes do not fit an array of ", capacity});
}

/// Does `assign_text` for input, whose size is counted against the budget and checked against an
/// array's.
template <class Text>
TFPROTO_INLINE bool store_text(Text& to, std::string_view bytes, memory& from) {
  if constexpr (is_std_array<Text>) {
    if (bytes.size() > to.size()) return fail_array_bytes(from, bytes.size(), to.size()), false;
  } else if constexpr (!is_string_view<Text>) {
    if (!from.charge(bytes.size(), 1)) return false;
  }
  assign_text(to, bytes);
  return true;
}

/// Stores an integer or an enum's number. False if it does not fit an 8- or 16-bit member.
template <class T, class Number>
TFPROTO_INLINE bool store_integer(T& to, Number number) noexcept {
  if constexpr (std::is_enum_v<T>) {
    std::underlying_type_t<T> underlying;
    if (!store_integer(underlying, number)) return false;
    std::memcpy(&to, &underlying, sizeof to);
    return true;
  } else {
    to = static_cast<T>(number);
    return !is_narrow<T> || convert<Number>(+to) == number;
  }
}

/// Constructs a value in the arena, to go through `start_value`. `T()` would first zero a whole
/// message, which GCC does by `rep stos`, at a cost above that of decoding a small one.
template <class T>
TFPROTO_INLINE T* construct_value(T* room) {
  if constexpr (std::is_class_v<T> && !is_std_array<T>) {
    return ::new (static_cast<void*>(room)) T;
  } else {
    return ::new (static_cast<void*>(room)) T();
  }
}

/// The value that a member holds, made present if it was not. Null if there was no memory.
template <class Stored>
TFPROTO_INLINE typename classify<Stored>::value* open_stored(Stored& stored, memory& from) {
  using value = typename classify<Stored>::value;
  constexpr holder how = classify<Stored>::how;
  if constexpr (how == holder::plain) {
    return &stored;
  } else if constexpr (how == holder::pointer) {
    if (stored != nullptr) [[unlikely]] {
      return from.own(stored);
    }
    value* room = from.allocate<value>(1);
    if (room == nullptr || !from.adopt(room, sizeof(value))) return nullptr;
    stored = room;
    return start_value(construct_value(room));
  } else {
    if (stored) return &*stored;
    if (how == holder::box && !from.charge(1, sizeof(value))) return nullptr;
    if constexpr (requires { stored.emplace(); }) {
      return start_value(&stored.emplace());
    } else {
      // To Clang, a nested struct with member initialisers stays without a default constructor once
      // an optional member of the enclosing struct has asked for one.
      return start_value(&stored.emplace(value()));
    }
  }
}

/// The member, or the oneof's alternative, that holds a singular field. A oneof is switched to it.
template <class Slot>
TFPROTO_INLINE typename Slot::code::stored& select_stored(void* msg) {
  auto& held = Slot::member_of(msg);
  if constexpr (Slot::in_oneof) {
    auto* stored = oneof_access::find<Slot::alternative>(held);
    return stored != nullptr ? *stored
                             : *start_value(&oneof_access::emplace<Slot::alternative>(held));
  } else {
    return held;
  }
}

/// Lengthens a vector or span by `count` elements, above 0, and returns the first. Each must go
/// through `start_element`, or be overwritten if it is a number, or be cut off again.
template <class T, class Allocator>
TFPROTO_INLINE T* extend_list(std::vector<T, Allocator>& list, std::size_t count, memory& from) {
  if (!from.charge(count, sizeof(T))) return nullptr;
  const std::size_t size = list.size();
  if (!TFPROTO_COMPACT && std::is_class_v<T> && list.capacity() == 0) {
    std::vector<T, Allocator>(count, list.get_allocator()).swap(list);
  } else {
    list.resize(size + count);
  }
  return list.data() + size;
}
template <class T>
TFPROTO_INLINE auto* extend_list(std::span<T>& list, std::size_t count, memory& from) {
  return from.extend(list, count);
}

template <class List, class T>
TFPROTO_INLINE T* start_element(T* element) {
  if constexpr (classify<List>::how == holder::span) construct_value(element);
  return element;
}

template <class T, class Allocator>
void cut_list(std::vector<T, Allocator>& list, std::size_t size) {
  while (list.size() > size) list.pop_back();
}
template <class T>
void cut_list(std::span<T>& list, std::size_t size) noexcept {
  list = {list.data(), size};
}

}  // namespace tfproto::detail
