// What the fuzzers of JSON and of the text format share: messages, and the checks of a reader.
#pragma once

#include <tfproto/json/types.hpp>
#include <tfproto/wkt/any.hpp>
#include <tfproto/wkt/duration.hpp>
#include <tfproto/wkt/field_mask.hpp>
#include <tfproto/wkt/struct.hpp>
#include <tfproto/wkt/timestamp.hpp>
#include <tfproto/wkt/wrappers.hpp>

#include "fuzz.hpp"
#include "messages.hpp"

namespace fuzz {

/// The types that JSON or text spells in a way of their own, and `Odd`.
struct Known {
  struct Bag {
    std::optional<Odd::Point> item{};
    unknown_fields unknown{};

    using proto = fields<full_name<"fuzz.Bag">, message_set,
                         field<&Bag::item, 100, as::extension, name<"fuzz.item">>>;
  };

  std::vector<wkt::Any> any{};
  box<wkt::Value> value{};
  std::vector<wkt::Timestamp> time{};
  std::vector<wkt::Duration> duration{};
  box<wkt::FieldMask> mask{};
  box<wkt::FloatValue> wrapped{};
  std::optional<wkt::NullValue> nothing{};
  box<Odd> odd{};
  box<Bag> bag{};
  std::optional<std::int32_t> extra{};

  using proto =
      fields<full_name<"fuzz.Known">, field<&Known::extra, 100, as::extension, name<"fuzz.extra">>>;
};

inline constexpr type_set any_types = types<Known, Part<borrowing>, wkt::Any, wkt::Duration>;

/// A plain nested struct, and the message of a map entry, are written even if they were absent.
inline constexpr std::uint32_t added_depth = 1;

template <class T>
std::string bytes_of(const T& msg) {
  return must(encode(msg, {.max_depth = default_max_depth + added_depth, .allow_partial = true}));
}

/// The line is that of the offset, and the column is in it.
inline void require_located(const error& reason, std::string_view text) {
  require_placed(reason, text.size());
  const std::string_view before = text.substr(0, reason.offset());
  const std::size_t column = before.size() - (before.rfind('\n') + 1) + 1;
  const auto line = std::ranges::count(before, '\n') + 1;
  // A CR on its own ends a line too.
  if (reason.line() < line || reason.line() > line + std::ranges::count(before, '\r') ||
      reason.column() == 0 || reason.column() > column) {
    report("an error has a wrong line or column: " + reason.message());
  }
}

/// Takes what it needs of `dice`.
template <class Options>
Options choose_options(std::size_t& dice) {
  Options options;
  options.types = any_types;
  options.ignore_unknown_fields = dice % 4 == 0;
  options.allow_partial = dice / 4 % 2 == 0;
  if (dice / 8 % 8 == 0) options.max_depth = static_cast<std::uint32_t>(dice / 64 % 8);
  dice /= 512;
  return options;
}

/// `read(options)` reads a text of this size. Beyond the limit, it may use memory in proportion to
/// the text, and a vector that doubles holds three times its size for a moment.
template <class Options, class Read>
void check_memory_limit(Options options, std::size_t limit, std::size_t size, bool valid,
                        Read read) {
  options.max_memory = limit;
  const heap_gauge gauge;
  const auto msg = read(options);
  gauge.require_within(4 * limit + 16 * size + 65536);
  if (msg) return;
  require_readable(msg.error());
  require(!valid || msg.error().code() == errc::memory_limit, "a limit gives another error");
}

}  // namespace fuzz
