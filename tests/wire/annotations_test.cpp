// Annotations and proto2's features in the wire format.
#include <tfproto/wire/extension.hpp>

#include <wire/record.hpp>

#include <ostream>

using namespace sample;
using support::from_hex;
using support::to_hex;
using tfproto::as;
using tfproto::decode;
using tfproto::errc;
using tfproto::field;
using tfproto::fields;

namespace {

struct Foreign {
  int a;
  int b;
};

class Vec2 {
 public:
  Vec2() = default;
  Vec2(float x, float y) : x_(x), y_(y) {}
  float x() const { return x_; }

 private:
  float x_ = 9;
  float y_ = 9;

 public:
  using proto = tfproto::all_fields<field<&Vec2::y_>, field<&Vec2::x_>>;
};

#define TEN(F, n) F(n##0) F(n##1) F(n##2) F(n##3) F(n##4) F(n##5) F(n##6) F(n##7) F(n##8) F(n##9)
#define ALL(F) \
  TEN(F, a)    \
  TEN(F, b) TEN(F, c) TEN(F, d) TEN(F, e) TEN(F, f) TEN(F, g) TEN(F, h) TEN(F, i) TEN(F, k)
#define MEMBER(name) bool name;
#define FIELD(name) field<&Wide::name>,
struct Wide {
  ALL(MEMBER)
  bool last;
  using proto = tfproto::all_fields<ALL(FIELD) field<&Wide::last>>;
};

enum class Shut { a = 0, b = 1 };

struct Needy {
  std::optional<int> must;
  int may = 0;
  using proto = fields<field<&Needy::must, as::required>>;
};

struct Tree {
  int value = 0;
  tfproto::box<Tree> group{};
  std::vector<Tree> groups{};
  tfproto::box<Tree> message{};
  using proto = fields<field<&Tree::group, as::group>, field<&Tree::groups, as::group>>;
};

struct Options {
  std::vector<int> loose;
  tfproto::map<int, std::int64_t> coded;
  tfproto::packed_view<std::uint32_t> fixed;
  std::string latin;
  int preset;
  bool highest;
  using proto = fields<
      field<&Options::loose, as::unpacked, as::zigzag>,
      field<&Options::coded, as::fixed_key, as::zigzag>, field<&Options::latin, as::unchecked>,
      field<&Options::preset, tfproto::default_value<7>>, field<&Options::highest, 536870911>>;
};

struct Set {
  std::optional<Foreign> known;
  tfproto::unknown_fields unknown;
  using proto = fields<tfproto::message_set,
                       field<&Set::known, 100, as::extension, tfproto::name<"pkg.known">>>;
};

template <class T>
std::string hex_of(const T& msg) {
  return to_hex(tfproto::encode(msg).value());
}

}  // namespace

template <>
struct tfproto::schema<Foreign> : fields<field<&Foreign::a, 16, as::zigzag>> {};
template <>
struct tfproto::schema<Shut> {
  static constexpr bool closed = true;
};

TEST_CASE("a schema annotates a type from outside") {
  CHECK(hex_of(Foreign{-1, 2}) == "800101880102");
}

TEST_CASE("all_fields serves a class with constructors, and a struct too wide for PFR") {
  CHECK(hex_of(Vec2(1, 2)) == "0d00000040150000803f");
  CHECK(decode<Vec2>("").value().x() == 0);
  const Wide wide = decode<Wide>(from_hex("a80601 a00601 0801")).value();
  CHECK((wide.a0 && wide.k9 && wide.last && !wide.k8));
  CHECK(hex_of(wide) == "0801a00601a80601");
}

TEST_CASE("a local struct is a message") {
  struct Local {
    std::string name;
    int score;
  };
  CHECK(hex_of(Local{"a", 150}) == "0a0161109601");
}

TEST_CASE("options choose a field's coding") {
  const std::string bytes =
      from_hex("0801 0804  1207 0d feffffff 1005  1a04 01000000  2201ff  2800  f8ffffff0f01");
  const Options msg = decode<Options>(bytes).value();
  CHECK(msg.loose == std::vector{-1, 2});
  CHECK(msg.coded.at(-2) == -3);
  CHECK(msg.fixed[0] == 1);
  CHECK(msg.latin == "\xff");
  CHECK(msg.preset == 0);
  CHECK(msg.highest);
  CHECK(hex_of(msg) == to_hex(bytes));
  CHECK(decode<Options>("").value().preset == 7);
}

TEST_CASE("a required field may come in any piece of its message") {
  struct Outer {
    std::optional<Needy> one;
    std::vector<Needy> many;
    tfproto::map<int, Needy> keyed;
  };
  CHECK(decode<Outer>(from_hex("0a021001 0a020800")).has_value());
  const std::string lacking = from_hex("12020801 1200");
  const auto refused = decode<Outer>(lacking);
  REQUIRE(code_of(refused) == errc::missing_required);
  CHECK(refused.error().path() == "many[1].must");
  CHECK(decode<Outer>(from_hex("1a020805")).error().path() == "keyed[5].must");

  const Outer partial = decode<Outer>(lacking, {.allow_partial = true}).value();
  CHECK(tfproto::encode(partial).error().path() == "many[1].must");
  CHECK(tfproto::encode(partial, {.allow_partial = true}).value() == lacking);
}

TEST_CASE("groups nest, repeat, and end only at their own tag") {
  const std::string bytes = from_hex("13 0801 13 0802 14 2202 1314 14  1b1c 1b08031c");
  const Tree tree = decode<Tree>(bytes).value();
  CHECK(tree.group->group->value == 2);
  CHECK(tree.group->message->group.has_value());
  CHECK(tree.groups.at(1).value == 3);
  CHECK(hex_of(tree) == to_hex(bytes));
  CHECK(code_of(decode<Tree>(from_hex("13 0801"))) == errc::truncated);
  for (const char* bad : {"14", "13 1c", "13 14 14", "13 2201 14", "2201 13 14"}) {
    CAPTURE(bad);
    CHECK(code_of(decode<Tree>(from_hex(bad))) == errc::malformed);
  }
  CHECK(decode<Tree>(repeat("\x13", 100) + repeat("\x14", 100)).has_value());
  CHECK(code_of(decode<Tree>(repeat("\x13", 101) + repeat("\x14", 101))) == errc::depth_limit);
}

namespace {
template <class S>
struct Shuts {
  std::optional<Shut> one;
  tfproto::repeated_t<S, Shut> many;
  tfproto::map_t<S, int, Shut> keyed;
  tfproto::unknown_t<S> unknown;
};
}  // namespace

TEST_CASE_TEMPLATE("a closed enum's strange numbers go to the unknown fields", T,
                   Shuts<tfproto::owning>, Shuts<tfproto::borrowing>) {
  tfproto::arena pool;
  const std::string bytes = from_hex("0801 0805 1203 000601 1a0408011007 1a0408021001");
  const T msg = decode<T>(bytes, pool).value();
  CHECK(msg.one == Shut::b);
  CHECK(msg.many.size() == 2);
  CHECK(msg.keyed.size() == 1);
  CHECK(to_hex(msg.unknown.bytes()) == "080510061a0408011007");

  // libprotobuf 35 keeps such a number as an int32.
  const std::string wide = from_hex("08feffffff1f 1205feffffff1f");
  CHECK(to_hex(decode<T>(wide, pool).value().unknown.bytes()) ==
        "08feffffffffffffffff0110feffffffffffffffff01");

  // Each run takes room for an entry that it does not keep.
  const std::string runs = repeat(from_hex("1a0408011007 1a0408021001 0801"), 2000);
  CHECK(decode<T>(runs, pool, {.max_memory = 40 * runs.size()}).has_value());
}

TEST_CASE("an extension lives among the unknown fields") {
  using counts = tfproto::extension<Leaf, 100, std::vector<int>, as::zigzag>;
  Leaf leaf = decode<Leaf>(from_hex("1801 a00601")).value();
  CHECK(tfproto::get_extension<counts>(leaf).value() == std::vector{-1});
  REQUIRE(tfproto::set_extension<counts>(leaf, {1, 2}));
  CHECK(tfproto::get_extension<counts>(leaf).value() == std::vector{1, 2});
  REQUIRE(tfproto::set_extension<counts>(leaf, {}));
  CHECK(hex_of(leaf) == "1801");
}

TEST_CASE("a MessageSet's items have their number and bytes in either order") {
  const Set set = decode<Set>(from_hex("0b 1a03880102 1064 0c  0b 1065 1a021003 0c")).value();
  CHECK(set.known->b == 2);
  CHECK(hex_of(set) == "0b10641a038801020c0b10651a0210030c");
  using other = tfproto::extension<Set, 101, std::optional<Leaf>>;
  CHECK(tfproto::get_extension<other>(set).value()->weight == 3);
  CHECK(code_of(decode<Set>(from_hex("0b 1064"))) == errc::truncated);
}

namespace at_the_limit {
struct Value {
  std::optional<std::int32_t> needed;
  using proto = fields<field<&Value::needed, as::required>>;
};
struct Table {
  tfproto::map<std::int32_t, Value> values;
};
}  // namespace at_the_limit

TEST_CASE("a map's absent value lacks its required field, also at the depth limit") {
  const auto read = decode<at_the_limit::Table>(from_hex("0a00"), {.max_depth = 1});
  REQUIRE(!read);
  CHECK(read.error().code() == errc::missing_required);
}
