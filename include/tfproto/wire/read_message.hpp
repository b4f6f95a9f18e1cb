// The one function per message that decodes it.
#pragma once

#include <tfproto/wire/read_lists.hpp>
#include <tfproto/wire/read_maps.hpp>

namespace tfproto::detail {

/// Only a closed enum ever moves a known field to the unknown ones. Other fields are not told of
/// them, and so share their code between more messages.
template <class Slot, class Unknown>
TFPROTO_INLINE auto* unknown_for(Unknown* unknown) noexcept {
  using type = std::conditional_t<is_closed_enum<typename Slot::code::value>, Unknown, void>;
  return static_cast<type*>(is_closed_enum<typename Slot::code::value> ? unknown : nullptr);
}

/// If `tag`, which lies in [start, p), is this field's, reads its value and moves `p`.
template <class Slot, class Unknown>
TFPROTO_INLINE bool read_field(void* msg, [[maybe_unused]] Unknown* all_unknown,
                               [[maybe_unused]] std::size_t* filled, std::uint32_t tag,
                               [[maybe_unused]] const char* start, const char*& p, const char* end,
                               decoder& d) {
  using code = typename Slot::code;
  [[maybe_unused]] auto& held = Slot::member_of(msg);
  [[maybe_unused]] auto* unknown = unknown_for<Slot>(all_unknown);

  if constexpr (is_repeated(code::how) && is_number(code::type)) {
    if (tag == make_tag(Slot::number, wire_type::length)) {
      p = read_packed<code>(held, filled, unknown, Slot::number, p, end, d);
      return true;
    }
  }
  if (tag != tag_of<Slot>) return false;

  if constexpr (code::how == holder::node_map) {
    p = read_node_entry<code>(held, unknown, start, p, end, d);
  } else if constexpr (is_map(code::how)) {
    p = read_entry_run<code>(held, unknown, start, p, end, d);
  } else if constexpr (is_repeated(code::how) && is_number(code::type)) {
    p = read_list_number<code>(held, filled, unknown, Slot::number, p, end, d);
  } else if constexpr (code::how == holder::array) {
    p = read_array_element<code>(held, *filled, p, end, tag, d);
  } else if constexpr (is_dim_list<Slot>()) {
    p = read_dims<code>(held, start, p, end, tag, d);
  } else if constexpr (is_repeated(code::how)) {
    p = read_run<code>(held, start, p, end, tag, d);
  } else {
    if constexpr (is_closed_enum<typename code::value>) {
      if (is_stranger<typename code::value>(p, end)) {
        p = keep_stranger(unknown, Slot::number, p, end, d);
        return true;
      }
    }
    if constexpr (code::how == holder::plain || is_number(code::type)) {
      p = read_stored<code>(select_stored<Slot>(msg), p, end, tag, d);
    } else {
      p = read_indirect<code>(select_stored<Slot>(msg), p, end, tag, d);
    }
  }
  return true;
}

/// Reads a MessageSet item whose start tag lies in [start, p), as the extension that it names.
template <class T, class... Slots>
TFPROTO_PER_ISA const char* read_set_item(T& msg, const char* start, const char* p, const char* end,
                                          decoder& d, type_list<Slots...> /*list*/) {
  const message_set_item item = read_item(p, end, d);
  if (item.next == nullptr) return nullptr;
  [[maybe_unused]] const char* value = item.bytes;
  if (value != nullptr &&
      ((item.number == Slots::number &&
        read_field<Slots>(&msg, unknown_of(msg), nullptr, tag_of<Slots>, value, value, end, d)) ||
       ...)) {
    return value != nullptr ? item.next : nullptr;
  }
  const std::string_view whole(start, bytes_between(start, item.next));
  return keep_unknown(unknown_of(msg), whole, true, d) ? item.next : nullptr;
}

template <class Slot>
TFPROTO_INLINE bool lacks_required([[maybe_unused]] const void* msg) noexcept {
  if constexpr (has_flag(Slot::code::flags, as::required)) {
    return find_value<Slot>(msg) == nullptr;
  } else {
    return false;
  }
}

template <class T, class... Slots>
TFPROTO_INLINE const char* read_slots(T& msg, const char* p, const char* end, decoder& d,
                                      [[maybe_unused]] type_list<Slots...> list) {
  if (--d.levels < 0) [[unlikely]] {
    return d.fail_too_deep(p);
  }
  // How many elements each std::array has received.
  constexpr bool has_arrays = ((Slots::code::how == holder::array) || ...);
  [[maybe_unused]] std::size_t filled[has_arrays ? sizeof...(Slots) : 1] = {};

  while (p != end) {
    const char* const start = p;
    const scanned scanned_tag = d.tag(p, end);
    const auto tag = static_cast<std::uint32_t>(scanned_tag.value);
    p = scanned_tag.next;
    const bool known =
        (read_field<Slots>(&msg, unknown_of(msg),
                           Slots::code::how == holder::array ? filled + Slots::index : nullptr, tag,
                           start, p, end, d) ||
         ...);
    if (!known && p != nullptr) {
      if constexpr (summary_of<T>::is_message_set) {
        p = tag == item_start_tag ? read_set_item(msg, start, p, end, d, list)
                                  : read_unknown(unknown_of(msg), start, p, end, tag, d);
      } else {
        p = read_unknown(unknown_of(msg), start, p, end, tag, d);
      }
    }
    if (p == nullptr) [[unlikely]] {
      return d.unwind(names_of<T>, tag, start);
    }
  }
  if ((lacks_required<Slots>(&msg) || ...)) d.unsettled = true;
  ++d.levels;
  return p;
}

}  // namespace tfproto::detail
