// Reads a message from a JSON object: one loop for all messages, over a table of each one's fields.
#pragma once

#include <tfproto/json/read_well_known.hpp>

namespace tfproto::detail {

struct field_parser {
  token (*parse)(void* msg, token t, json_reader& r) = nullptr;
  bool takes_null = false;
  bool required = false;
};

struct object_table {
  const field_parser* fields;
  name_table keys;  // as they are written
  name_table json_names;
  name_table names;
  std::string_view type_name;
  bool has_required;
};

template <class... Slots>
inline constexpr field_parser field_parsers[] = {
    {&parse_field<Slots>,
     is_singular(Slots::code::how) && takes_null<typename Slots::code::value>(),
     has_flag(Slots::code::flags, as::required)}...,
    {}};

template <class T, class... Slots>
constexpr object_table make_object_table(type_list<Slots...> /*list*/) noexcept {
  return {field_parsers<Slots...>,
          json_keys_of<T>,
          names_of<T, write_json_name>,
          names_of<T>,
          full_name_of<T>(),
          (has_flag(Slots::code::flags, as::required) || ...)};
}

/// Whether `size` bytes, at least 3, are the same.
TFPROTO_INLINE bool same_key(const char* a, const char* b, std::size_t size) noexcept {
  const auto differ = [a, b]<class Word>(Word, std::size_t at) {
    return load<Word>(a + at) ^ load<Word>(b + at);
  };
  if (size > 16) return std::memcmp(a, b, size) == 0;
  if (size >= 8) return (differ(std::uint64_t{}, 0) | differ(std::uint64_t{}, size - 8)) == 0;
  if (size >= 4) return (differ(std::uint32_t{}, 0) | differ(std::uint32_t{}, size - 4)) == 0;
  return (differ(std::uint16_t{}, 0) | differ(std::uint16_t{}, 1)) == 0;
}

/// The field whose key and colon stand at `t` just as we write them, or `nowhere`. Fields mostly
/// come in order, so the search begins at `hint`.
TFPROTO_INLINE std::size_t match_key(const name_table& keys, std::size_t hint, token t,
                                     const json_reader& r) noexcept {
  if (r.end - t < 2) return nowhere;
  const std::size_t size = t[1] + 1 - t[0];
  for (std::size_t tried = 0; tried < keys.size; ++tried, ++hint) {
    if (hint == keys.size) hint = 0;
    const std::string_view key = keys[hint];
    if (key.size() == size && same_key(std::data(key), r.text.data() + t[0], size)) return hint;
  }
  return nowhere;
}

/// Reads any other key. Sets `index` to its field, or else passes over its value too.
TFPROTO_NOINLINE inline token read_other_key(const object_table& table, std::size_t& index, token t,
                                             json_reader& r) {
  std::string_view key;
  const token value = r.key(t, key);
  if (value == nullptr) return nullptr;
  for (const name_table* names : {&table.json_names, &table.names}) {
    for (std::size_t i = 0; i < names->size; ++i) {
      if ((*names)[i] == key) return index = i, value;
    }
  }
  if (r.settings.ignore_unknown_fields || t == r.type_key) return r.skip(value);
  return r.fail(errc::unknown_name, *t, {table.type_name, " has no field ", quoted{key}});
}

/// `seen` has a cleared bit for each field.
TFPROTO_NOINLINE inline token parse_object(void* msg, const object_table& table,
                                           std::uint64_t* seen, token t, json_reader& r) {
  if (--r.levels < 0) return r.fail_too_deep(t);
  std::size_t hint = 0;
  const token after = r.each('{', t, [&](token at) -> token {
    std::size_t index = match_key(table.keys, hint, at, r);
    token value = at + 2;
    if (index == nowhere) [[unlikely]] {
      value = read_other_key(table, index, at, r);
      if (index == nowhere) return value;
    }
    hint = index + 1;
    const field_parser& parser = table.fields[index];
    if (r.is_null(value) && !parser.takes_null) return value + 1;

    const std::uint64_t bit = std::uint64_t{1} << index % 64;
    const token next = (seen[index / 64] & bit) == 0
                           ? parser.parse(msg, value, r)
                           : r.fail(errc::duplicate, *at, {"a field is given twice"});
    seen[index / 64] |= bit;
    return next != nullptr ? next : (r.place(value), r.in_field(table.names[index]));
  });
  ++r.levels;
  if (!table.has_required || after == nullptr || r.settings.allow_partial) return after;
  for (std::size_t i = 0; i < table.names.size; ++i) {
    if (!table.fields[i].required || (seen[i / 64] >> i % 64 & 1) != 0) continue;
    r.fail(errc::missing_required, after[-1], {"a required field is missing"});
    return r.in_field(table.names[i]);
  }
  return after;
}

template <class T>
token parse_message(T& msg, token t, json_reader& r) {
  if constexpr (json_form_of<T> == json_form::object) {
    static constexpr object_table table = make_object_table<T>(slots_of<T>{});
    std::uint64_t seen[reflection<T>::size / 64 + 1] = {};
    return parse_object(&msg, table, seen, t, r);
  } else {
    return parse_well_known(msg, t, r);
  }
}

}  // namespace tfproto::detail
