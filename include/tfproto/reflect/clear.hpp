// Giving a message protobuf's zeros, which need not be what its member initialisers say.
#pragma once

#include <tfproto/reflect/access.hpp>

namespace tfproto {
namespace detail {

template <class T>
TFPROTO_INLINE void clear_value(T& value);

template <class T, class Slot>
TFPROTO_INLINE void clear_field(T& msg) {
  using code = typename Slot::code;
  auto& held = Slot::member_of(static_cast<void*>(&msg));
  if constexpr (Slot::in_oneof) {
    if constexpr (Slot::alternative == 0) held.reset();
  } else if constexpr (code::how == holder::plain && Slot::has_default) {
    if constexpr (is_text(code::type)) {
      assign_text(held, default_of<T, Slot>());
    } else {
      held = default_of<T, Slot>();
    }
  } else if constexpr (code::how == holder::array) {
    for (auto& element : held) clear_value(element);
  } else if constexpr (code::how == holder::optional || code::how == holder::box) {
    held.reset();
  } else {
    clear_value(held);
  }
}

template <class T, class... Slots>
TFPROTO_PER_ISA inline void clear_message(T& msg, type_list<Slots...> /*list*/) {
  (clear_field<T, Slots>(msg), ...);
  if constexpr (keeps_unknown<T>) unknown_of(msg)->clear();
}

/// Gives a value protobuf's zero, whatever its member initialisers say. Containers keep their room.
template <class T>
TFPROTO_INLINE void clear_value(T& value) {
  if constexpr (message<T>) {
    clear_message(value, slots_of<T>{});
  } else if constexpr (requires { value.clear(); }) {
    value.clear();
  } else {
    value = T();
  }
}

/// Clears a value that was just constructed, where its member initialisers may not be zero.
template <class T>
TFPROTO_INLINE T* start_value(T* value) {
  if constexpr (message<T>) clear_value(*value);
  return value;
}

template <class T>
constexpr bool clears_to_zero_bytes() noexcept;

template <class Slot, class Code = typename Slot::code>
constexpr bool field_clears_to_zero_bytes() noexcept {
  if constexpr (Code::how == holder::plain && !Slot::in_oneof) {
    return !Slot::has_default && clears_to_zero_bytes<typename Code::value>();
  } else {
    return Code::how != holder::optional && Code::how != holder::array;
  }
}

/// Whether a cleared `T`, which owns nothing, is all zero bytes. A type that lists its own fields
/// may have other members, and so is not known to be.
template <class T>
constexpr bool clears_to_zero_bytes() noexcept {
  if constexpr (message<T>) {
    return []<class... Slots>(type_list<Slots...>) {
      return !annotations_of<T>::complete && (field_clears_to_zero_bytes<Slots>() && ...);
    }(slots_of<T>{});
  } else {
    return true;
  }
}

}  // namespace detail

/// Gives every field protobuf's zero value, whatever the member initialisers say.
template <message T>
void clear(T& msg) {
  detail::clear_value(msg);
}

}  // namespace tfproto
