// The messages of the fuzzers of the three formats. every.proto declares `Every` for libprotobuf.
#pragma once

#include <tfproto/tf/messages/example/feature.hpp>
#include <tfproto/tf/messages/framework/node_def.hpp>

#include <map>
#include <unordered_map>

namespace fuzz {

enum class Mood : std::int32_t { CALM = 0, GLAD = 1, LOW = -1 };
enum class Gate : std::int32_t { OPEN = 0, SHUT = 2 };

}  // namespace fuzz

template <>
struct tfproto::schema<fuzz::Gate> {
  static constexpr enum_value values[] = {{"OPEN", 0}, {"SHUT", 2}};
  static constexpr bool closed = true;
};

namespace fuzz {

using namespace tfproto;

/// `Map` in an owning message, and a `map_view` in a view.
template <class S, template <class...> class Map, class Key, class Value>
using node_map_t =
    std::conditional_t<std::is_same_v<S, owning>, Map<Key, Value>, map_view<Key, Value>>;

template <class S>
struct Part {
  std::optional<std::int32_t> id{};
  repeated_t<S, std::int32_t> list{};
  pointer_t<S, Part> inner{};
  unknown_t<S> unknown{};

  using proto = fields<full_name<"fuzz.Part">, field<&Part::id, as::required>,
                       field<&Part::inner, as::group>>;
};

/// A member of every kind that libprotobuf has too. A GraphDef reads as its first.
template <class S>
struct Every {
  using text_type = string_t<S>;

  repeated_t<S, tf::basic::NodeDef<S>> node{};      // 1
  pointer_t<S, tf::basic::Features<S>> features{};  // 5
  pointer_t<S, Every> next{};
  std::int32_t i32 = 0;
  std::uint64_t u64 = 0;
  std::int32_t s32 = 0;
  std::int64_t f64 = 0;  // 10
  float real = 0;
  bool flag = false;
  text_type text{};
  text_type data{};
  Mood mood{};  // 15
  std::optional<Gate> gate{};
  std::optional<text_type> loose{};
  std::optional<double> wide{};
  pointer_t<S, Part<S>> part{};
  repeated_t<S, Part<S>> groups{};  // 20
  repeated_t<S, std::int32_t> s32s{};
  repeated_t<S, std::int64_t> s64s{};
  packed_t<S, std::uint32_t> f32s{};
  repeated_t<S, std::uint32_t> unpacked{};
  repeated_t<S, Gate> gates{};  // 25
  repeated_t<S, Mood> moods{};
  map_t<S, std::int64_t, Part<S>> by_s64{};
  map_t<S, bool, Gate> by_flag{};
  node_map_t<S, std::map, std::uint32_t, text_type> by_f32{};
  node_map_t<S, std::unordered_map, std::int32_t, Gate> by_i32{};  // 30
  oneof<alt<"a", 31, std::int64_t, as::zigzag>, alt<"b", 32, Gate>, alt<"c", 33, text_type>,
        alt<"d", 34, pointer_t<S, Part<S>>>>
      one{};
  repeated_t<S, text_type> last{};
  unknown_t<S> unknown{};

  using proto = fields<full_name<"fuzz.Every">, reserved_name<"gone">, field<&Every::features, 5>,
                       field<&Every::s32, as::zigzag>, field<&Every::f64, as::fixed>,
                       field<&Every::data, as::bytes>, field<&Every::loose, as::unchecked>,
                       field<&Every::groups, as::group>, field<&Every::s32s, as::zigzag>,
                       field<&Every::s64s, as::zigzag>, field<&Every::f32s, as::fixed>,
                       field<&Every::unpacked, as::unpacked>, field<&Every::by_s64, as::zigzag_key>,
                       field<&Every::by_f32, as::fixed_key>, field<&Every::last, 536870911>>;
};

/// The members that libprotobuf has no match for.
struct Odd {
  struct Point {
    std::int8_t x = 0;
    std::uint16_t y = 0;
  };

  Point point{};
  std::array<std::int16_t, 2> pair{};
  std::array<Point, 2> corners{};
  std::array<std::byte, 2> digest{};
  std::vector<std::uint8_t> octets{};
  std::vector<std::int8_t> tiny{};
  std::int32_t level = 0;

  using proto = fields<full_name<"fuzz.Odd">, field<&Odd::level, default_value<7>>>;
};

}  // namespace fuzz
