// The pass after an unusual decode. A map may come in several runs, and a required field in a
// later piece of its message, so only at the end can the one be ordered and the other missed.
#pragma once

#include <tfproto/wire/read_message.hpp>

namespace tfproto::detail {

struct settling {
  memory& from;
  bool wants_required;
  /// Bounds the walk, since a caller's own view may point at itself.
  std::int64_t levels;
  /// The walk goes on after a failure, so that every map ends up in order.
  bool failed = false;
};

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

/// A map that is out of order is one that this decode made, and so may be changed.
template <class Map>
bool settle_order(const Map& held, settling& s) {
  for (std::size_t i = 1; i < held.size(); ++i) {
    if (key_below(held.begin()[i - 1].first, held.begin()[i].first)) continue;
    return !order_map(const_cast<Map&>(held), s.from) && !std::exchange(s.failed, true);
  }
  return false;
}

template <class Slot>
TFPROTO_INLINE bool settle_field([[maybe_unused]] const void* msg, [[maybe_unused]] settling& s) {
  using code = typename Slot::code;
  bool here = false;
  if (lacks_required<Slot>(msg) && s.wants_required && !std::exchange(s.failed, true)) {
    s.from.fail(errc::missing_required, error::no_offset, {"a required field is missing"});
    here = true;
  }
  if constexpr (code::how == holder::flat_map || code::how == holder::map_view) {
    here = settle_order(Slot::member_of(msg), s);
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

template <class T>
TFPROTO_COLD bool settle(const T& msg, settling& s) {
  if (s.levels == 0) return false;
  --s.levels;
  std::uint32_t blamed = 0;
  [&]<class... Slots>(type_list<Slots...>) {
    ((blamed = settle_field<Slots>(&msg, s) ? Slots::number : blamed), ...);
  }(slots_of<T>{});
  ++s.levels;
  if (blamed != 0) names_of<T>.blame(blamed, s.from);
  return blamed != 0;
}

}  // namespace tfproto::detail
