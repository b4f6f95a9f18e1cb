// The pass after an unusual decode. A map may come in several runs, and a required field in a
// later piece of its message, so only at the end can the one be ordered and the other missed.
#pragma once

#include <tfproto/wire/read_message.hpp>

namespace tfproto::detail {

/// Returns whether the first failure was in this message, whose callers then extend its path.
template <class T>
TFPROTO_COLD bool settle(const T& msg, settling& s);

template <class Slot>
inline constexpr bool needs_settling =
    is_message(Slot::code::type) || Slot::code::how == holder::flat_map ||
    Slot::code::how == holder::map_view || has_flag(Slot::code::flags, as::required);

template <class Slots>
inline constexpr bool any_needs_settling = false;
template <class... Slots>
inline constexpr bool any_needs_settling<type_list<Slots...>> = (needs_settling<Slots> || ...);

template <class Code>
constexpr bool has_unsettled_values() noexcept {
  if constexpr (is_message(Code::type)) {
    return any_needs_settling<slots_of<typename Code::value>>;
  } else {
    return false;
  }
}

template <class Slot>
TFPROTO_INLINE bool settle_field([[maybe_unused]] const void* msg, [[maybe_unused]] settling& s) {
  using code = typename Slot::code;
  bool here = false;
  if (lacks_required<Slot>(msg) && s.wants_required && !std::exchange(s.failed, true)) {
    fail_required(s.from);
    here = true;
  }
  if constexpr (code::how == holder::flat_map || code::how == holder::map_view) {
    // A map that is out of order is one that this decode made, and so may be changed.
    auto& held = Slot::member_of(const_cast<void*>(msg));
    here = !is_ordered(held) && !order_map(held, s.from) && !std::exchange(s.failed, true);
  }
  if constexpr (!has_unsettled_values<code>()) {
    return here;
  } else if constexpr (is_singular(code::how)) {
    const auto* value = find_value<Slot>(msg);
    return here || (value != nullptr && settle(*value, s));
  } else {
    std::size_t index = 0;
    for (const auto& element : Slot::member_of(msg)) {
      if constexpr (is_map(code::how)) {
        if (settle(element.second, s)) here = (s.from.in_element(key_phrase(element.first)), true);
      } else {
        if (settle(element, s)) here = (s.from.in_element(index), true);
      }
      ++index;
    }
    return here;
  }
}

template <class... Slots>
TFPROTO_INLINE bool settle_slots([[maybe_unused]] const void* msg, const name_table& names,
                                 settling& s, type_list<Slots...> /*list*/) {
  if (s.levels == 0) return false;
  --s.levels;
  std::uint32_t blamed = 0;
  ((blamed = settle_field<Slots>(msg, s) ? Slots::number : blamed), ...);
  ++s.levels;
  if (blamed != 0) names.blame(blamed, s.from);
  return blamed != 0;
}

}  // namespace tfproto::detail
