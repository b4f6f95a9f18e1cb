// The messages of the text format's tests.
#pragma once

#include <tfproto/json/types.hpp>
#include <tfproto/wkt/any.hpp>

namespace zoo {

using tfproto::as;
using tfproto::field;
using tfproto::name;

enum class Mood : std::int8_t { low = -1, calm = 0, glad = 1 };
enum class Gate : std::uint8_t { open = 1, shut = 2 };

}  // namespace zoo

template <>
struct tfproto::schema<zoo::Gate> {
  static constexpr enum_value values[] = {{"OPEN", 1}, {"SHUT", 2}};
  static constexpr bool closed = true;
};

namespace zoo {

struct Leaf {
  std::int32_t id = 0;
  std::string tag{};
};

struct Pen {
  std::int32_t i32 = 0;                                                            // 1
  std::uint64_t u64 = 0;                                                           // 2
  std::int64_t s64 = 0;                                                            // 3
  std::int32_t f32 = 0;                                                            // 4
  float real = 0;                                                                  // 5
  double wide = 0;                                                                 // 6
  bool flag = false;                                                               // 7
  std::string text{};                                                              // 8
  std::string data{};                                                              // 9
  Mood mood{};                                                                     // 10
  std::vector<std::int32_t> list{};                                                // 11
  std::vector<Leaf> leaf{};                                                        // 12
  tfproto::map<std::string, Leaf> by_name{};                                       // 13
  tfproto::map<std::int32_t, Mood> by_id{};                                        // 14
  tfproto::oneof<tfproto::alt<"a", 15, bool>, tfproto::alt<"b", 16, Leaf>> one{};  // 15, 16
  tfproto::box<Pen> next{};                                                        // 17
  tfproto::box<tfproto::wkt::Any> any{};                                           // 18
  tfproto::unknown_fields unknown{};

  using proto = tfproto::fields<field<&Pen::s64, as::zigzag>, field<&Pen::f32, as::fixed>,
                                field<&Pen::data, as::bytes>, tfproto::reserved_name<"gone">>;
};

/// Needs proto2.
struct Old {
  struct Part {
    std::optional<std::int32_t> size{};
  };
  struct Bag {
    std::optional<Part> item{};
    tfproto::unknown_fields unknown{};

    using proto = tfproto::fields<field<&Bag::item, 100, as::extension, name<"zoo.Old.Part.item">>,
                                  tfproto::message_set>;
  };

  std::optional<std::int32_t> key{};    // 1
  std::optional<Part> part{};           // 2
  std::optional<Gate> gate{};           // 3
  std::optional<Bag> bag{};             // 4
  std::optional<std::string> loose{};   // 5
  tfproto::map<bool, Gate> gates{};     // 6
  std::optional<std::int32_t> extra{};  // 100
  tfproto::unknown_fields unknown{};

  using proto = tfproto::fields<field<&Old::key, as::required>, field<&Old::part, as::group>,
                                field<&Old::loose, as::unchecked>,
                                field<&Old::extra, 100, as::extension, name<"zoo.extra">>>;
};

inline constexpr tfproto::type_set any_types = tfproto::types<Leaf>;

/// Text that sets every field of a `Pen`, as libprotobuf prints it.
inline constexpr std::string_view full_pen = R"(i32: -1
u64: 18446744073709551615
s64: -9223372036854775808
f32: -2
real: 0.1
wide: -inf
flag: true
text: "\303\251\n\r\t\"\'\\?"
data: "\000\177\377"
mood: low
list: 1
list: -2
leaf {
}
leaf {
  id: 1
}
by_name {
  key: ""
  value {
  }
}
by_name {
  key: "k"
  value {
    tag: "t"
  }
}
by_id {
  key: -1
  value: calm
}
by_id {
  key: 0
  value: 7
}
a: false
next {
  real: -0
  wide: nan
  any {
    type_url: "x/y"
    value: "z"
  }
}
)";

inline constexpr std::string_view full_old = R"(key: 0
Part {
  size: 2
}
gate: SHUT
bag {
  [zoo.Old.Part] {
    size: 3
  }
}
loose: "l"
gates {
  key: true
  value: OPEN
}
[zoo.extra]: 4
)";

}  // namespace zoo
