// Finding the value of a field, whichever way its member holds it.
#pragma once

#include <tfproto/core/bytes.hpp>
#include <tfproto/reflect/enums.hpp>

namespace tfproto::detail {

/// Whether a number or string is what an absent field reads as. Negative zero is not.
template <class T>
TFPROTO_INLINE bool is_zero(const T& value) noexcept {
  if constexpr (std::is_class_v<T>) {
    return value.empty();
  } else {
    unsigned_of<sizeof(T)> bits;
    std::memcpy(&bits, &value, sizeof bits);
    return bits == 0;
  }
}

/// The value of a singular field, or null if the message does not have it.
template <class Slot>
TFPROTO_INLINE const typename Slot::code::value* find_value(const void* msg) noexcept {
  const auto& held = Slot::member_of(msg);
  if constexpr (Slot::in_oneof) {
    const auto* stored = oneof_access::find<Slot::alternative>(held);
    return stored != nullptr ? unbox(*stored) : nullptr;
  } else if constexpr (Slot::implicit) {
    return is_zero(held) ? nullptr : &held;
  } else if constexpr (Slot::code::how == holder::plain) {
    return &held;
  } else {
    return held ? &*held : nullptr;
  }
}

/// The member for the `I`th field by number.
template <std::size_t I, class T>
TFPROTO_INLINE auto& member_at(T& msg) noexcept {
  using erased = std::conditional_t<std::is_const_v<T>, const void*, void*>;
  return type_at<I, slots_of<std::remove_const_t<T>>>::member_of(static_cast<erased>(&msg));
}

template <class T>
inline constexpr bool is_string_view = std::is_same_v<T, std::string_view>;
template <raw_byte Byte>
inline constexpr bool is_string_view<std::span<const Byte>> = true;

/// Stores bytes in a string or bytes member. A view borrows them, and an array must be long enough.
template <class Text>
TFPROTO_INLINE void assign_text(Text& to, std::string_view bytes) {
  const auto* data = reinterpret_cast<const typename Text::value_type*>(bytes.data());
  if constexpr (is_string_view<Text>) {
    to = {data, bytes.size()};
  } else if constexpr (is_std_array<Text>) {
    to = {};
    for (std::size_t i = 0; i < bytes.size(); ++i) to[i] = data[i];
  } else if constexpr (natural_type<Text> == field_type::string) {
    to.assign(data, bytes.size());
  } else {
    to.assign(data, data + bytes.size());
  }
}

/// A field's declared default, as a number or a `std::string_view`.
template <class T, class Slot>
constexpr auto default_of() noexcept {
  using value = typename Slot::code::value;
  constexpr field_options options = reflection<T>::plan.by_number[Slot::index].options;
  if constexpr (is_text(Slot::code::type)) {
    return options.default_text;
  } else if constexpr (is_closed_enum<value> && !Slot::has_default) {
    return static_cast<value>(enum_descriptor_of<value>.values[0].number);
  } else if constexpr (options.default_kind == constant_kind::real) {
    return static_cast<value>(std::bit_cast<double>(options.default_bits));
  } else if constexpr (options.default_kind == constant_kind::signed_integer) {
    return static_cast<value>(static_cast<std::int64_t>(options.default_bits));
  } else {
    return static_cast<value>(options.default_bits);
  }
}

}  // namespace tfproto::detail

namespace tfproto {

/// The value of a singular field, or its `default_value` or zero when it is absent:
/// `get_or_default<&Config::retries>(config)`. A string comes as a `std::string_view`.
template <auto Member, message T>
auto get_or_default(const T& msg) noexcept {
  constexpr std::size_t index = []<class... Slots>(detail::type_list<Slots...>) {
    std::size_t found = detail::nowhere;
    ((found = Slots::offset == detail::offset_of<T, Member> && !Slots::in_oneof &&
                      detail::is_singular(Slots::code::how) &&
                      !detail::is_message(Slots::code::type)
                  ? Slots::index
                  : found),
     ...);
    return found;
  }(detail::slots_of<T>{});
  static_assert(index != detail::nowhere,
                "tfproto: get_or_default takes a field of one number or string");
  using slot = detail::type_at<(index != detail::nowhere ? index : 0), detail::slots_of<T>>;
  const auto* value = detail::find_value<slot>(&msg);
  if (value == nullptr) return detail::default_of<T, slot>();
  if constexpr (detail::is_text(slot::code::type)) {
    return detail::as_chars(*value);
  } else {
    return *value;
  }
}

}  // namespace tfproto
