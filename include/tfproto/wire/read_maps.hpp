// Decodes map fields.
#pragma once

#include <tfproto/wire/read_values.hpp>

namespace tfproto::detail {

/// Reads an entry from its length. Either field may be missing or repeated, and others are dropped.
/// `stranger` is set if the value is a number that a closed enum does not name.
template <class Code>
TFPROTO_INLINE const char* read_entry(typename Code::key& key, typename Code::value& value,
                                      [[maybe_unused]] bool& stranger, const char* p,
                                      const char* end, decoder& d) {
  constexpr std::uint32_t key_tag = make_tag(1, wire_type_of(Code::key_type));
  constexpr std::uint32_t value_tag = make_tag(2, wire_type_of(Code::type));
  const scanned size = d.length(p, end);
  if (size.next == nullptr) return nullptr;
  p = size.next;
  if (--d.levels < 0) return d.fail_too_deep(p);
  end = p + size.value;

  // Nearly every entry is a key and then a value, which spares the loop one round.
  if (p != end && byte_at(p) == key_tag) [[likely]] {
    if constexpr (Code::key_type == field_type::string) {
      p = read_text_inline<Code::checks_utf8>(key, p + 1, end, d);
    } else {
      p = read_number<Code::key_type>(key, p + 1, end, d);
    }
    if (p == nullptr) return nullptr;
  }
  [[maybe_unused]] bool has_value = false;
  while (p != end) {
    const scanned tag = d.tag(p, end);
    if (tag.value == key_tag) {
      p = read_value<Code::key_type, Code::checks_utf8>(key, tag.next, end, key_tag, d);
    } else if (tag.value == value_tag) {
      has_value = true;
      if constexpr (is_closed_enum<typename Code::value>) {
        stranger = is_stranger<typename Code::value>(tag.next, end);
      }
      p = read_value<Code::type, Code::checks_utf8>(value, tag.next, end, value_tag, d);
      if (p == nullptr) return d.in_element(key_phrase(key));
    } else {
      if (tag.next == nullptr) return nullptr;
      p = d.skip(p, tag.next, end, static_cast<std::uint32_t>(tag.value));
    }
    if (p == nullptr) return nullptr;
  }
  // An absent message lacks its required fields too.
  if (is_message(Code::type) && !has_value) d.unsettled = true;
  ++d.levels;
  return p;
}

/// Reads the entry whose tag lies in [start, p), into a map that keeps its own order.
template <class Code, class Unknown>
TFPROTO_NOINLINE const char* read_node_entry(typename Code::stored& held, Unknown* unknown,
                                             const char* start, const char* p, const char* end,
                                             decoder& d) {
  typename Code::key key{};
  typename Code::value value{};
  bool stranger = false;
  p = read_entry<Code>(key, *start_value(&value), stranger, p, end, d);
  if (p == nullptr) return nullptr;
  if (stranger)
    return keep_unknown(unknown, {start, bytes_between(start, p)}, true, d) ? p : nullptr;
  constexpr std::size_t node_size = sizeof key + sizeof value + 4 * sizeof(void*);
  if (!d.charge(1, node_size)) return nullptr;
  held.insert_or_assign(std::move(key), std::move(value));
  return p;
}

/// Reads the entries that follow one another with the tag in [start, p), into a flat map.
template <class Code, class Unknown>
TFPROTO_NOINLINE const char* read_entry_run(typename Code::stored& held, Unknown* unknown,
                                            const char* start, const char* p, const char* end,
                                            decoder& d) {
  auto& entries = map_access::entries(held);
  const std::size_t size_before = entries.size();
  const std::size_t tag_size = bytes_between(start, p);
  std::size_t left = decoder::count_run(p, end, tag_size);
  auto* const first = extend_list(entries, left, d);
  if (first == nullptr) return nullptr;

  std::size_t count = 0;
  bool rising = true;
  for (;; start = p, p += tag_size) {
    auto& entry = *start_element<std::remove_reference_t<decltype(entries)>>(first + count);
    bool stranger = false;
    p = read_entry<Code>(entry.first, *start_value(&entry.second), stranger, p, end, d);
    if (p != nullptr && stranger) {
      entry = {};
      if (!keep_unknown(unknown, {start, bytes_between(start, p)}, true, d)) p = nullptr;
    } else if (p != nullptr) {
      rising = rising && (count == 0 || key_below(first[count - 1].first, entry.first));
      ++count;
    }
    if (p == nullptr || --left == 0) break;
  }
  cut_list(entries, size_before + count);

  // Ordering a map after each of many runs would take quadratic time.
  if (size_before != 0 || p == nullptr) return d.unsettled = true, p;
  return rising || order_map(held, d) ? p : nullptr;
}

}  // namespace tfproto::detail
