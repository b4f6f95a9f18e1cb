// Decodes repeated fields: packed runs, runs of tagged values, and a shape's dims.
#pragma once

#include <tfproto/simd/dims.hpp>
#include <tfproto/wire/read_values.hpp>

namespace tfproto::detail {

/// Lengthens a `packed_view`, which then lives in the arena, and returns the new bytes.
template <class T>
TFPROTO_INLINE char* extend_packed(packed_view<T>& list, std::size_t bytes, memory& from) {
  std::span<const char> all(list.bytes().data(), list.bytes().size());
  char* room = from.extend(all, bytes);
  list = packed_view<T>::from_bytes({all.data(), all.size()});
  return room;
}

/// Reads one number of a repeated field. `filled` counts the elements of a `std::array`.
template <class Code, class Unknown>
TFPROTO_LEAF const char* read_list_number(typename Code::stored& list, std::size_t* filled,
                                          Unknown* unknown, std::uint32_t number, const char* p,
                                          const char* end, decoder& d) {
  using value_type = typename Code::value;
  if constexpr (is_closed_enum<value_type>) {
    if (is_stranger<value_type>(p, end)) return keep_stranger(unknown, number, p, end, d);
  }
  value_type value{};
  const char* next = read_number<Code::type>(value, p, end, d);
  if (next == nullptr) return nullptr;

  if constexpr (Code::how == holder::array) {
    if (*filled == list.size()) return d.fail_full(p, list.size());
    if (*filled == 0) list = {};
    list[(*filled)++] = value;
  } else if constexpr (Code::how == holder::vector) {
    if (!d.charge(1, sizeof value)) return nullptr;
    list.push_back(value);
  } else if constexpr (Code::how == holder::packed_view) {
    char* room = extend_packed(list, sizeof value, d);
    if (room == nullptr) return nullptr;
    std::memcpy(room, p, sizeof value);
  } else {
    value_type* room = d.extend(list, 1);
    if (room == nullptr) return nullptr;
    std::memcpy(room, &value, sizeof value);
  }
  return next;
}

template <class T, class Allocator>
TFPROTO_PER_ISA bool append_fixed(std::vector<T, Allocator>& list, packed_view<T> values,
                                  memory& from) {
  if (!from.charge(values.size(), sizeof(T))) return false;
  // `resize` would fill the room with zeros first, and an iterator is copied value by value.
  if (may_copy_unaligned && values.size() > 1 && std::is_same_v<Allocator, std::allocator<T>>) {
    const auto* first = reinterpret_cast<const T*>(values.bytes().data());
    list.insert(list.end(), first, first + values.size());
    return true;
  }
  constexpr std::size_t cached = 4096;
  for (std::string_view left = values.bytes(); !left.empty();) {
    const auto part = packed_view<T>::from_bytes(left.substr(0, cached));
    if (list.empty()) list.reserve(values.size());
    list.resize(list.size() + part.size());
    part.copy_to({list.data() + (list.size() - part.size()), part.size()});
    left.remove_prefix(part.bytes().size());
  }
  return true;
}

template <class Element, class T>
TFPROTO_PER_ISA bool append_fixed(std::span<Element>& list, packed_view<T> values, memory& from) {
  T* room = from.extend(list, values.size());
  return room != nullptr && values.copy_to({room, values.size()}) != 0;
}

template <class T>
TFPROTO_PER_ISA bool append_fixed(packed_view<T>& list, packed_view<T> values, memory& from) {
  if (list.empty()) return list = values, true;
  char* room = extend_packed(list, values.bytes().size(), from);
  if (room != nullptr) std::memcpy(room, values.bytes().data(), values.bytes().size());
  return room != nullptr;
}

template <simd::varint_kind Kind, class List>
TFPROTO_PER_ISA const char* append_varints(List& list, const char* p, const char* end, decoder& d) {
  const std::size_t size = bytes_between(p, end);
  const std::size_t count = simd::count_varints(p, size);
  if (count == 0) return d.fail_packed_varints(p, end);
  auto* room = extend_list(list, count, d);
  if (room == nullptr) return nullptr;
  if (simd::decode_varints<Kind>(p, size, room, count)) return end;
  cut_list(list, list.size() - count);
  return d.fail_packed_varints(p, end);
}

/// `std::vector<bool>` holds bits, so the kernel's bytes pass through the stack.
template <simd::varint_kind Kind, class Allocator>
TFPROTO_PER_ISA const char* append_varints(std::vector<bool, Allocator>& list, const char* p,
                                           const char* end, decoder& d) {
  while (p != end) {
    bool values[256];
    std::size_t size = least(sizeof values, bytes_between(p, end));
    while (size != 0 && byte_at(p + size - 1) >= 0x80) --size;
    const std::size_t count = simd::count_varints(p, size);
    if (count == 0 || !simd::decode_varints<Kind>(p, size, values, count)) {
      return d.fail_packed_varints(p, end);
    }
    if (!d.charge(count, 1)) return nullptr;
    list.insert(list.end(), values, values + count);
    p += size;
  }
  return end;
}

template <class Code, class Unknown>
TFPROTO_LEAF const char* read_packed(typename Code::stored& list,
                                     [[maybe_unused]] std::size_t* filled,
                                     [[maybe_unused]] Unknown* unknown,
                                     [[maybe_unused]] std::uint32_t number, const char* p,
                                     const char* end, decoder& d) {
  using value_type = typename Code::value;
  const scanned size = d.length(p, end);
  if (size.next == nullptr || size.value == 0) return size.next;
  p = size.next;
  end = p + size.value;

  if constexpr (Code::how == holder::array || is_narrow<value_type> || is_closed_enum<value_type>) {
    while (p != nullptr && p != end) {
      p = read_list_number<Code>(list, filled, unknown, number, p, end, d);
    }
    return p;
  } else if constexpr (wire_type_of(Code::type) == wire_type::varint) {
    return append_varints<varint_kind_of(Code::type)>(list, p, end, d);
  } else {
    const std::string_view bytes(p, bytes_between(p, end));
    if (bytes.size() % sizeof(value_type) != 0) {
      return d.fail_packed_size(p, bytes.size(), sizeof(value_type));
    }
    return append_fixed(list, packed_view<value_type>::from_bytes(bytes), d) ? end : nullptr;
  }
}

/// Reads the strings or messages that follow one another with the tag in [start, p), into room
/// that is made for them all at once.
template <class Code>
TFPROTO_LEAF const char* read_run(typename Code::stored& list, const char* start, const char* p,
                                  const char* end, std::uint32_t tag, decoder& d) {
  const std::size_t tag_size = bytes_between(start, p);
  const std::size_t count =
      Code::type == field_type::group ? 1 : decoder::count_run(p, end, tag_size);
  auto* first = extend_list(list, count, d);
  if (first == nullptr) return nullptr;
  for (std::size_t i = 0;; p += tag_size) {
    auto& element = *start_value(start_element<typename Code::stored>(first + i));
    if constexpr (is_text(Code::type) && !TFPROTO_COMPACT) {
      p = read_text_inline<(Code::checks_utf8 && Code::type == field_type::string)>(element, p, end,
                                                                                    d);
    } else {
      p = read_value<Code::type, Code::checks_utf8>(element, p, end, tag, d);
    }
    if (p == nullptr) {
      const std::size_t index = list.size() - count + i;
      cut_list(list, index);
      return d.in_element(index);
    }
    if (++i == count) return p;
  }
}

/// Reads one string or message of a `std::array`.
template <class Code>
TFPROTO_PER_ISA const char* read_array_element(typename Code::stored& list, std::size_t& filled,
                                               const char* p, const char* end, std::uint32_t tag,
                                               decoder& d) {
  if (filled == list.size()) return d.fail_full(p, list.size());
  if (filled == 0) {
    for (auto& element : list) clear_value(element);
  }
  p = read_value<Code::type, Code::checks_utf8>(list[filled], p, end, tag, d);
  return p != nullptr ? (++filled, p) : d.in_element(filled);
}

/// Reads a shape's dims from the tag in [start, p): the usual ones by the kernel, others as any
/// run.
template <class Code>
TFPROTO_INLINE const char* read_dims(typename Code::stored& list, const char* start, const char* p,
                                     const char* end, std::uint32_t tag, decoder& d) {
  std::int64_t sizes[simd::dims_batch];
  const simd::dims_run run = simd::decode_dims(start, end, static_cast<std::uint8_t>(tag), sizes);
  if (run.count == 0 || d.levels == 0) [[unlikely]] {
    return read_run<Code>(list, start, p, end, tag, d);
  }
  auto* first = extend_list(list, run.count, d);
  if (first == nullptr) return nullptr;
  for (std::size_t i = 0; i < run.count; ++i) {
    dim_size(*start_value(start_element<typename Code::stored>(first + i))) = sizes[i];
  }
  return run.next;
}

}  // namespace tfproto::detail
