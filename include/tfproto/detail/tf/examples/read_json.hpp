// Turns the readable form of an Example or a SequenceExample into wire bytes.
#pragma once

#include <tfproto/detail/dynamic/json_input/scalars.hpp>
#include <tfproto/detail/tf/examples/walk.hpp>
#include <tfproto/tf/example_options.hpp>

namespace tfproto::detail::examples::inline TFPROTO_ABI {

/// Its steps are as those of `json_reader`. The form nests to a fixed depth.
class readable_reader : transcoding::json_scalars {
 public:
  readable_reader(std::string_view text, const tf::example_options& options) noexcept
      : json_scalars(text, {.max_size = options.max_size, .max_memory = options.max_memory}),
        sequence_(options.sequence) {}

  /// Reads the text. It is called once.
  TFPROTO_NOINLINE result<void> read() {
    const token first = start_json(r_, text_);
    return finish_json(r_, first != nullptr ? message(first) : nullptr, text_);
  }

  std::string_view bytes() const noexcept { return out_.view().substr(start_); }

 private:
  static constexpr field_descriptor list_of(field_type type) noexcept {
    field_descriptor values{};
    values.number = 1;
    values.type = type;
    values.packed = true;
    return values;
  }

  /// Writes what `step` does as a field of this number.
  template <class Step>
  TFPROTO_INLINE token in_field(std::uint32_t number, Step&& step) {
    char* const c = out_.room(0, r_);
    if (c == nullptr) return nullptr;
    const std::size_t opened = out_.open(c, make_tag(number, wire_type::length));
    const token after = step();
    return after != nullptr && out_.close(opened, r_) ? after : nullptr;
  }

  token message(token t) {
    if (r_.peek(t) == '"') return whole_bytes(t);
    if (!sequence_) return r_.is_null(t) ? r_.after_null(t) : map(1, t);
    bool given[3] = {};
    return r_.each('{', t, [&](token at) -> token {
      std::string_view key;
      const token value = r_.key(at, key);
      if (value == nullptr) return nullptr;
      const std::uint32_t number = key == "context" ? 1 : key == "feature_lists" ? 2 : 0;
      if (number == 0) {
        return r_.fail_at(errc::unknown_name, at,
                          {"expected \"context\" or \"feature_lists\", found ", quoted{key}});
      }
      if (std::exchange(given[number], true)) return fail_twice(r_.offset(at), key);
      const token after = r_.is_null(value) ? r_.after_null(value) : map(number, value);
      return after != nullptr ? after : r_.in_field(number == 1 ? "context" : "feature_lists");
    });
  }

  /// A message with unknown fields is the base64 of its bytes.
  TFPROTO_COLD token whole_bytes(token t) {
    const token after = base64(list_of(field_type::bytes), 1, true, t);
    if (after == nullptr) return nullptr;
    std::string_view written = out_.view();
    std::string_view held;
    take_field(written, 1, held);
    start_ = out_.bytes.size() - held.size();
    const survey whole(held, sequence_);
    if (whole.sound()) return after;
    return r_.fail_at(errc::malformed, t,
                      {"a string stands for the message's bytes in base64, but in these ",
                       whole.fault().cause()});
  }

  TFPROTO_COLD std::nullptr_t fail_twice(std::size_t offset, std::string_view key) noexcept {
    return r_.fail(errc::duplicate, offset, {"the key ", quoted{key}, " is given twice"});
  }

  /// The features, whose number is 1, or the feature lists.
  TFPROTO_NOINLINE token map(std::uint32_t number, token t) {
    return in_field(number, [&]() -> token {
      out_.pieces.cut(0);
      name_filter names;
      t = r_.each('{', t, [&](token at) { return entry(number == 2, at, names); });
      if (t == nullptr || !names.may_repeat()) return t;
      const transcoding::written_piece* const twice = out_.sort(0);
      if (twice == nullptr) return t;
      return fail_twice(most(twice[-1].start, twice->start), out_.key_of(*twice));
    });
  }

  TFPROTO_INLINE token entry(bool of_steps, token at, name_filter& names) {
    json_text key;
    const token value = r_.key(at, key);
    if (value == nullptr) return nullptr;
    // Its `start` is the key's place in the text, for an error.
    transcoding::written_piece piece{0, r_.offset(at), 0, 0, 0};
    piece.key_size = key.size;
    const token after = in_field(1, [&]() -> token {
      if (!put_string(1, key)) return nullptr;
      const std::size_t key_start = out_.bytes.size() - piece.key_size;
      const token t = in_field(2, [&] { return of_steps ? steps(value) : feature(value); });
      const std::string_view name(out_.bytes.data() + key_start, piece.key_size);
      if (t == nullptr) return r_.in_element(quoted{name});
      piece.rank = hash_of_name(name);
      piece.key_back = out_.bytes.size() - key_start;
      return t;
    });
    piece.end = out_.bytes.size();
    names.add(piece.rank);
    return after != nullptr && out_.add(piece, r_) ? after : nullptr;
  }

  /// Calls `step` for each element of an array, or once for any other value.
  template <class Step>
  TFPROTO_INLINE token elements(token t, Step&& step) {
    if (r_.peek(t) != '[') return step(t);
    std::size_t index = 0;
    return r_.each('[', t, [&](token at) -> token {
      const token after = step(at);
      return after != nullptr ? (++index, after) : r_.in_element(index);
    });
  }

  token steps(token t) {
    if (r_.peek(t) != '[') return r_.expected(t, "an array of steps");
    return elements(t, [&](token at) { return in_field(1, [&] { return feature(at); }); });
  }

  TFPROTO_NOINLINE token feature(token t) {
    const bool is_array = r_.peek(t) == '[';
    const token first = is_array ? r_.space(t + 1) : t;
    const char lead = r_.peek(first);
    if (is_array && lead == ']') return first + 1;
    if (r_.is_null(t)) return r_.after_null(t);
    if (lead == '{' && !is_array) return tagged(t);
    if (lead == '"' || lead == '{') return list(list_kind::bytes, t, false);
    if (lead == 't' || lead == 'f') return truths(t);
    if (lead != '-' && lead != 'N' && lead != 'I' && (lead < '0' || lead > '9')) {
      return r_.expected(first, lead == '[' ? "a number or a string, since a feature's list is flat"
                                            : "a number or a string");
    }

    // The spelling of every number has a say in the kind.
    std::string_view spelled(first, bytes_between(first, r_.end));
    spelled = spelled.substr(0, is_array ? spelled.find(']') : word_size(t));
    const marks found = marks_in(spelled);
    if (found.quote) {
      return r_.fail_at(
          errc::malformed, first + spelled.find('"'),
          {"a list of numbers holds a string; one that is a number needs a tag, as in "
           "{\"float\":[\"NaN\"]}"});
    }
    const bool has_word =
        found.letter && (spelled.find('N') != nowhere || spelled.find('I') != nowhere);
    return list(found.point || found.letter ? list_kind::floats : list_kind::int64s, t, has_word);
  }

  /// With no tag, a list that begins with `true` or `false` holds nothing else.
  TFPROTO_NOINLINE token truths(token t) {
    const auto truth = [&](token at) -> token {
      if (r_.peek(at) != 't' && r_.peek(at) != 'f') return r_.expected(at, "true or false");
      return number(list_kind::int64s, at);
    };
    return in_field(static_cast<std::uint32_t>(list_kind::int64s),
                    [&] { return in_field(1, [&] { return elements(t, truth); }); });
  }

  std::size_t word_size(token t) const noexcept {
    token stop = t;
    while (stop != r_.end && !r_.ends_word(*stop)) ++stop;
    return bytes_between(t, stop);
  }

  struct marks {
    bool quote;
    bool point;
    /// Of an exponent, NaN or Infinity.
    bool letter;
  };

  static marks marks_in(std::string_view text) noexcept {
    constexpr std::uint64_t ones = 0x0101010101010101;
    const auto zeros_in = [](std::uint64_t word) { return (word - ones) & ~word & ones * 0x80; };
    std::uint64_t quotes = 0;
    std::uint64_t points = 0;
    std::uint64_t all = 0;
    const auto take = [&](std::uint64_t word) {
      quotes |= zeros_in(word ^ ones * '"');
      points |= zeros_in(word ^ ones * '.');
      all |= word;
    };
    std::size_t at = 0;
    for (; at + 8 <= text.size(); at += 8) take(load<std::uint64_t>(&text[at]));
    std::uint64_t tail = 0;
    for (; at < text.size(); ++at) tail = tail << 8 | byte_at(&text[at]);
    take(tail);
    return {quotes != 0, points != 0, (all & ones * 0x40) != 0};
  }

  /// `{"float": VALUES}` and the like, or one value in base64.
  TFPROTO_NOINLINE token tagged(token t) {
    std::string_view tag;
    const token key = r_.space(t + 1);
    const token value = r_.peek(key) == '"' ? r_.key(key, tag) : key;
    if (value == nullptr) return nullptr;
    if (tag == "base64") return list(list_kind::bytes, t, false);
    for (const list_kind kind : {list_kind::int64s, list_kind::floats, list_kind::bytes}) {
      if (tag == name_of(kind)) return close_tag(list(kind, value, true));
    }
    return r_.expected(key,
                       R"(the tag "int64", "float", "bytes" or "base64", since features are flat)");
  }

  token close_tag(token t) {
    if (t == nullptr) return nullptr;
    t = r_.space(t);
    return r_.peek(t) == '}' ? t + 1 : r_.expected(t, "'}' after a tag's value");
  }

  /// Numbers are read `singly` if they may be spelled in a way that ProtoJSON lacks.
  TFPROTO_NOINLINE token list(list_kind kind, token t, bool singly) {
    return in_field(static_cast<std::uint32_t>(kind), [&]() -> token {
      if (kind == list_kind::bytes) return elements(t, [&](token at) { return bytes_value(at); });
      const bool is_array = r_.peek(t) == '[';
      const token first = is_array ? r_.space(t + 1) : t;
      if (is_array && r_.peek(first) == ']') return first + 1;
      return in_field(1, [&] {
        static constexpr field_descriptor floats = list_of(field_type::float32);
        static constexpr field_descriptor int64s = list_of(field_type::int64);
        if (!singly && is_array)
          return kind == list_kind::floats ? numbers(floats, t) : numbers(int64s, t);
        return elements(t, [&](token at) { return number(kind, at); });
      });
    });
  }

  TFPROTO_NOINLINE token number(list_kind kind, token t) {
    const bool is_float = kind == list_kind::floats;
    const char lead = r_.peek(t);
    std::uint64_t bits = 0;
    token after = nullptr;
    if (is_float && not_finite(t, bits)) {
      after = t + r_.spelling(t).size();
    } else {
      const field_type type = is_float                     ? field_type::float32
                              : lead == 't' || lead == 'f' ? field_type::boolean
                                                           : field_type::int64;
      after = plain_number(type, 0, t, bits);
      if (after == nullptr) return nullptr;
    }
    char* const c = out_.room(0, r_);
    if (c == nullptr) return nullptr;
    out_.bytes.end_at(put_number(c, is_float ? field_type::float32 : field_type::int64, bits));
    return after;
  }

  /// Reads "NaN(ffc00000)", and the bare words that Python's `json` writes.
  bool not_finite(token t, std::uint64_t& bits) const noexcept {
    constexpr std::uint32_t infinity = float_format<float>::infinity;
    const char* const at = r_.window(t);
    if (digit_value(at[at[0] == '-' ? 1 : 0]) <= 9) return false;
    const std::string_view word = r_.spelling(t);
    if (word == "NaN") return bits = infinity | infinity >> 1, true;
    if (word == "Infinity") return bits = infinity, true;
    if (word == "-Infinity") return bits = infinity | infinity << 1, true;
    if (word.size() != 15 || !begins_with(word, "\"NaN(") || word.substr(13) != ")\"") return false;
    for (const char c : word.substr(5, 8)) {
      const std::size_t digit = std::string_view("0123456789abcdef").find(c);
      if (digit == nowhere) return false;
      bits = bits << 4 | digit;
    }
    return (bits & 0x7fffffff) > infinity;
  }

  TFPROTO_NOINLINE token bytes_value(token t) {
    static constexpr field_descriptor values = list_of(field_type::bytes);
    if (r_.peek(t) != '{') return string(values, 1, true, t);
    std::string_view tag;
    const token key = r_.space(t + 1);
    const token value = r_.peek(key) == '"' ? r_.key(key, tag) : key;
    if (value == nullptr) return nullptr;
    if (tag != "base64") return r_.expected(key, "the tag \"base64\"");
    return close_tag(base64(values, 1, true, value));
  }

  const bool sequence_;
  /// Where the message begins in the output.
  std::size_t start_ = 0;
};

}  // namespace tfproto::detail::examples::inline TFPROTO_ABI
