// Messages of numbers, which are written without branches, against the specification's bytes. The
// compact build holds the plain steps to the same.
#include <tfproto/wire/delimited.hpp>

#include <support/guarded_buffer.hpp>
#include <wire/record.hpp>

#include <random>

namespace flat_test {

using namespace sample;
using tfproto::as;
using tfproto::field;

enum class Mood : std::int32_t { CALM };

struct Spot {
  float x = 0;
  std::int16_t y = 0;
  std::array<float, 2> size{};
};

struct Flat {
  std::int32_t i32 = 0;                // 1
  std::uint32_t u32 = 0;               // 2
  Spot spot;                           // 3
  std::int64_t i64 = 0;                // 15
  std::uint64_t u64 = 0;               // 16
  std::int32_t s32 = 0;                // 17
  std::int64_t s64 = 0;                // 18
  double wide = 0;                     // 19
  std::optional<std::uint32_t> maybe;  // 20
  Mood mood{};                         // 2047
  bool flag = false;                   // 2048
  std::uint32_t f32 = 0;               // 262143
  tfproto::unknown_fields unknown{};

  using proto = tfproto::fields<field<&Flat::i64, 15>, field<&Flat::s32, as::zigzag>,
                                field<&Flat::s64, as::zigzag>, field<&Flat::mood, 2047>,
                                field<&Flat::f32, 262143, as::fixed>>;
};

struct Flats {
  std::vector<Flat> flats;
  std::vector<Spot> spots;
  std::vector<std::int64_t> numbers;
  std::uint64_t last = 0;

  using proto = tfproto::fields<field<&Flats::last, 262144>>;
};

/// Makes values whose lengths are all as likely, and keeps the bytes that they should have.
struct flat_maker {
  std::mt19937_64 random{17};
  std::string bytes;

  std::uint64_t bits() {
    const std::uint64_t kind = random() % 8;
    const std::uint64_t value = (kind < 2 ? ~std::uint64_t{0} : random()) >> random() % 64;
    return kind == 7 ? 0 : kind == 6 ? ~value : value + kind % 2;
  }
  template <class T>
  T integer(std::uint64_t number) {
    const auto value = static_cast<T>(bits());
    if (value != T{}) bytes += number_field(number, static_cast<std::uint64_t>(value));
    return value;
  }
  template <class T>
  T zigzag(std::uint64_t number) {
    const auto coded = integer<std::make_unsigned_t<T>>(number);
    return static_cast<T>(coded % 2 == 0 ? coded / 2 : ~(coded / 2));
  }
  template <class T, class Bits>
  T fixed(std::uint64_t number) {
    // A signalling NaN would not survive an x87 register.
    const auto value = static_cast<Bits>(bits() & ~(Bits{1} << (8 * sizeof(T) - 2)));
    if (value != 0) bytes += varint(8 * number + (sizeof(T) == 4 ? 5 : 1));
    for (std::size_t i = 0; value != 0 && i < sizeof(T); ++i)
      bytes += static_cast<char>(value >> 8 * i);
    return std::bit_cast<T>(value);
  }
  /// Makes the bytes from `start` on into a field.
  void close(std::uint64_t number, std::size_t start) {
    bytes = bytes.substr(0, start) + bytes_field(number, bytes.substr(start));
  }

  Spot spot(std::uint64_t number) {
    const std::size_t start = bytes.size();
    const Spot made{fixed<float, std::uint32_t>(1), integer<std::int16_t>(2), {0, -2}};
    bytes += bytes_field(3, support::from_hex("00000000 000000c0"));
    return close(number, start), made;
  }
  std::optional<std::uint32_t> maybe() {
    if (random() % 2 == 0) return {};
    const auto value = static_cast<std::uint32_t>(bits());
    return bytes += number_field(20, value), value;
  }
  Flat flat() {
    return {integer<std::int32_t>(1),
            integer<std::uint32_t>(2),
            spot(3),
            integer<std::int64_t>(15),
            integer<std::uint64_t>(16),
            zigzag<std::int32_t>(17),
            zigzag<std::int64_t>(18),
            fixed<double, std::uint64_t>(19),
            maybe(),
            Mood{integer<std::int32_t>(2047)},
            integer<bool>(2048),
            fixed<std::uint32_t, std::uint32_t>(262143)};
  }
  Flats flats() {
    Flats made;
    for (std::uint64_t left = random() % 30; left != 0; --left) {
      const std::size_t start = bytes.size();
      made.flats.push_back(flat());
      close(1, start);
    }
    for (std::uint64_t left = random() % 30; left != 0; --left) made.spots.push_back(spot(2));
    const std::size_t start = bytes.size();
    made.numbers.resize(1 + static_cast<std::size_t>(random() % 20));
    for (std::int64_t& number : made.numbers)
      bytes += varint(static_cast<std::uint64_t>(number = static_cast<std::int64_t>(bits())));
    close(3, start);
    made.last = integer<std::uint64_t>(262144);
    return made;
  }
};

template <class T>
void expect_everywhere(const T& msg, const std::string& bytes, std::size_t spare) {
  static support::guarded_buffer buffer(1 << 14);
  REQUIRE(tfproto::encode(msg).value() == bytes);
  REQUIRE(tfproto::encode_delimited(msg).value() == varint(bytes.size()) + bytes);
  const std::size_t room = bytes.size() + spare;
  for (char* start : {buffer.head(), buffer.tail(room)}) {
    const std::size_t size = tfproto::encode_to(msg, std::span(start, room)).value();
    REQUIRE(std::string_view(start, size) == bytes);
  }
  REQUIRE(code_of(tfproto::encode_to(msg, std::span(buffer.head(), bytes.size() - 1))) ==
          tfproto::errc::buffer_too_small);
}

TEST_CASE("numbers of every length are written as the specification says") {
  static_assert((tfproto::detail::flat_bound<Flat> != 0) == !TFPROTO_COMPACT);
  flat_maker make;
  for (std::size_t round = 0; round < 2000; ++round) {
    CAPTURE(round);
    make.bytes.clear();
    Flat flat = make.flat();
    if (round % 7 == 0) flat.unknown.append(number_field(99, round));
    make.bytes += flat.unknown.bytes();
    expect_everywhere(flat, make.bytes, round % 150);
    make.bytes.clear();
    const Spot spot = make.spot(1);
    expect_everywhere(spot, make.bytes.substr(2), round % 50);
    if (round % 10 != 0) continue;
    make.bytes.clear();
    const Flats flats = make.flats();
    expect_everywhere(flats, make.bytes, round % 400);
  }
}

TEST_CASE("a flat message keeps the limits") {
  using tfproto::errc;
  CHECK(tfproto::encode(Flat{}, {.max_depth = 1, .max_size = 12}).value() ==
        bytes_field(3, bytes_field(3, std::string(8, '\0'))));
  CHECK(code_of(tfproto::encode(Flat{}, {.max_size = 11})) == errc::size_limit);
  CHECK(code_of(tfproto::encode(Flat{}, {.max_depth = 0})) == errc::depth_limit);
  Flats nested;
  nested.spots.resize(2);
  CHECK(tfproto::encode(nested, {.max_depth = 0}).error().path() == "spots[1]");
  nested.flats.resize(1);
  CHECK(tfproto::encode(nested, {.max_depth = 1}).error().path() == "flats[0].spot");
  CHECK(tfproto::encode(nested, {.max_depth = 2}).has_value());
  CHECK(code_of(tfproto::encode_to(Flat{}, [](std::string_view) { return false; })) == errc::io);
}

}  // namespace flat_test
