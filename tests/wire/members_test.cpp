// Each kind of member in the wire format, and the rules that decide what users store.
#include <tfproto/wire/decode.hpp>
#include <tfproto/wire/encode.hpp>

#include <wire/containers.hpp>

#include <ostream>

using namespace sample;
using support::from_hex;
using support::to_hex;
using tfproto::decode;
using tfproto::errc;

TEST_CASE_TEMPLATE("standard containers and their views read and write protoc's bytes", T, Owned,
                   Borrowed) {
  const std::string bytes = owned_bytes();
  tfproto::arena pool;
  const T msg = decode<T>(bytes, pool).value();
  CHECK(msg.tiny == -128);
  CHECK(msg.port == 65535);
  CHECK(msg.octets[0] == 255);
  CHECK(msg.raw.size() == 3);
  CHECK(msg.optional->y == 1);
  CHECK(msg.pair[0] == 1);
  CHECK(msg.corners[0].x == 1);
  CHECK(msg.flags.size() == 2);
  CHECK(msg.shorts[0] == -1);
  CHECK(msg.colors[1] == static_cast<Color>(7));
  CHECK(msg.ordered.at("b").x == 2);
  CHECK(msg.hashed.at(-5));
  CHECK(msg.by_flag.at(false) == 0.5);
  CHECK(msg.boxed->empty());
  CHECK(to_hex(tfproto::encode(msg).value()) == to_hex(bytes));
}

TEST_CASE_TEMPLATE("decoding starts from zero, not from member initialisers", T, Owned, Borrowed) {
  const std::string bytes = from_hex("3200 4200 6a00");
  tfproto::arena pool;
  const T msg = decode<T>(bytes, pool).value();
  CHECK(msg.nested.x == 0);
  CHECK(msg.optional->x == 0);
  CHECK(msg.corners.back().x == 0);
  CHECK(msg.ordered.at("").x == 0);
}

TEST_CASE("a nested struct and an array are always written") {
  CHECK(to_hex(tfproto::encode(decode<Owned>("").value()).value()) ==
        "2a00"
        "3a080000000000000000"
        "42004200"
        "4a020000");
}

TEST_CASE_TEMPLATE("a value must fit a narrow member", T, Owned, Borrowed) {
  for (const std::string& bytes :
       {number_field(1, 128), number_field(1, ~std::uint64_t{128}), number_field(2, 65536),
        number_field(2, UINT64_MAX), bytes_field(11, varint(1) + varint(32768))}) {
    tfproto::arena pool;
    CHECK(code_of(decode<T>(bytes, pool)) == errc::out_of_range);
  }
}

TEST_CASE("an array takes too few values, but not too many") {
  const std::string one = from_hex("3d 0000803f");
  CHECK(decode<Owned>(one).value().pair == std::array<float, 2>{1, 0});
  CHECK(decode<Owned>(one + from_hex("0801 3a04 00000040")).value().pair[1] == 2);
  CHECK(decode<Owned>(from_hex("4a0107")).value().digest[1] == std::byte{0});
  CHECK(code_of(decode<Owned>(repeat(one, 3))) == errc::out_of_range);
  CHECK(code_of(decode<Owned>(from_hex("4200 4200 4200"))) == errc::out_of_range);
  CHECK(decode<Owned>(from_hex("4a03 010203")).error().path() == "digest");
}

TEST_CASE("a long run of bools may have padded values") {
  const Owned msg = decode<Owned>(bytes_field(10, repeat(from_hex("8000 02"), 300))).value();
  REQUIRE(msg.flags.size() == 600);
  for (std::size_t i = 0; i < 600; ++i) REQUIRE(msg.flags[i] == (i % 2 == 1));
  CHECK(code_of(decode<Owned>(bytes_field(10, repeat("\x80", 300)))) == errc::malformed);
}

TEST_CASE("a view without an arena is an error only if it needs one") {
  const std::string flat = from_hex("0801 2201 00");
  const std::string listed = from_hex("5001");
  CHECK(decode<Borrowed>(flat).has_value());
  CHECK(code_of(decode<Borrowed>(listed)) == errc::out_of_memory);
}

template <class T, class Input>
concept decodes = requires(tfproto::arena& pool) { decode<T>(std::declval<Input>(), pool); };
static_assert(decodes<Owned, std::string> && decodes<Owned, std::vector<std::byte>>);
static_assert(decodes<Borrowed, std::string&> && decodes<Borrowed, std::string_view> &&
              decodes<Borrowed, std::span<const std::uint8_t>>);
static_assert(!decodes<Borrowed, std::string> && !decodes<Borrowed, std::vector<char>>);

namespace counting {
struct Strict {
  explicit Strict(std::int32_t first = 0) : x(first) {}
  std::int32_t x;
  using proto = tfproto::all_fields<tfproto::field<&Strict::x>>;
};
/// With fewer than three initialisers, it cannot be made.
struct Large {
  std::int32_t id = 0;
  std::array<std::byte, 2000> blob{};
  Strict last;
};
struct Team {
  std::array<std::string, 2> names;
};
struct Pinned {
  Pinned(std::int32_t first, std::int32_t second) : x(first), y(second) {}
  std::int32_t x, y;
  using proto = tfproto::all_fields<tfproto::field<&Pinned::x>, tfproto::field<&Pinned::y>>;
};
struct Actor {
  Pinned place{5, 6};
};
}  // namespace counting

TEST_CASE("members are found whatever their constructors") {
  using namespace counting;
  Large large{.id = 0, .blob = {}, .last = Strict()};
  CHECK(tfproto::decode_into(large, from_hex("0807 1a020809")));
  CHECK(large.id == 7);
  CHECK(large.last.x == 9);
  CHECK(decode<Team>(from_hex("0a0161 0a0162")).value().names[1] == "b");
  const Actor actor = decode<Actor>(from_hex("0a021003")).value();
  CHECK(actor.place.x == 0);
  CHECK(actor.place.y == 3);
}
