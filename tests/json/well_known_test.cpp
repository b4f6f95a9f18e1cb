// The JSON forms of the well-known types. The texts are those of the ProtoJSON specification.
#include <tfproto/json/read.hpp>
#include <tfproto/json/types.hpp>
#include <tfproto/wkt/any.hpp>
#include <tfproto/wkt/duration.hpp>
#include <tfproto/wkt/field_mask.hpp>
#include <tfproto/wkt/struct.hpp>
#include <tfproto/wkt/timestamp.hpp>
#include <tfproto/wkt/wrappers.hpp>

#include <support/bytes.hpp>

namespace wkt = tfproto::wkt;
using support::from_hex;
using support::to_hex;
using tfproto::errc;

namespace pets {
struct Cat {
  std::string name;
};
}  // namespace pets

namespace {

constexpr tfproto::type_set known = tfproto::types<pets::Cat, wkt::Duration, wkt::Any>;

template <class T>
void check_both_ways(const std::string& json, const std::string& wire) {
  INFO(json);
  tfproto::arena arena;
  CHECK(to_hex(tfproto::encode(tfproto::from_json<T>(json, arena, {.types = known}).value())
                   .value()) == to_hex(wire));
  CHECK(tfproto::to_json(tfproto::decode<T>(wire, arena).value(), {.types = known}).value() ==
        json);
}

}  // namespace

TEST_CASE("Timestamp") {
  CHECK(*tfproto::to_json(wkt::Timestamp{63108020, 21'000'000}) == R"("1972-01-01T10:00:20.021Z")");
  CHECK(*tfproto::to_json(wkt::Timestamp{-62135596800, 0}) == R"("0001-01-01T00:00:00Z")");
  CHECK(*tfproto::to_json(wkt::Timestamp{951782400, 1}) == R"("2000-02-29T00:00:00.000000001Z")");
  CHECK(tfproto::from_json<wkt::Timestamp>(R"("1970-01-01T01:30:01+01:30")")->seconds == 1);
  for (const char* bad :
       {R"("1900-02-29T00:00:00Z")", R"("1970-01-01T00:00:00")", R"("0000-12-31T23:59:59Z")"}) {
    CHECK(!tfproto::from_json<wkt::Timestamp>(bad));
  }
  CHECK(tfproto::to_json(wkt::Timestamp{253402300800, 0}).error().code() == errc::out_of_range);
}

TEST_CASE("Duration, FieldMask and the wrappers") {
  check_both_ways<wkt::Duration>(R"("1.000340012s")", from_hex("0801 10ace014"));
  CHECK(*tfproto::to_json(wkt::Duration{0, -500'000'000}) == R"("-0.500s")");
  CHECK(!tfproto::to_json(wkt::Duration{1, -1}));
  check_both_ways<wkt::view::FieldMask>(R"("f.fooBar,h")",
                                        "\x0a\x09"
                                        "f.foo_bar\x0a\x01h");
  CHECK(!tfproto::to_json(wkt::FieldMask{{"fooBar"}}));
  check_both_ways<wkt::Int64Value>(R"("0")", "");
  check_both_ways<wkt::BoolValue>("true", from_hex("0801"));
}

TEST_CASE("Struct holds any JSON") {
  check_both_ways<wkt::Struct>(R"({"a":[null,true]})",
                               from_hex("0a0f 0a0161 120a 3208 0a020800 0a022001"));
  check_both_ways<wkt::view::Value>("1.5", from_hex("11 000000000000f83f"));
  const std::string deep = std::string(100'000, '[') + std::string(100'000, ']');
  CHECK(tfproto::from_json<wkt::Value>(deep).error().code() == errc::depth_limit);
}

TEST_CASE("Any is opened against the caller's types") {
  check_both_ways<wkt::Any>(R"({"@type":"x/pets.Cat","name":"Tom"})",
                            "\x0a\x0ax/pets.Cat\x12\x05\x0a\x03Tom");
  check_both_ways<wkt::view::Any>(R"({"@type":"x/google.protobuf.Duration","value":"2s"})",
                                  "\x0a\x1ax/google.protobuf.Duration\x12\x02\x08\x02");
  const auto last =
      tfproto::from_json<wkt::Any>(R"({"name":"Tom","@type":"x/pets.Cat"})", {.types = known});
  CHECK(last.value().value == "\x0a\x03Tom");
  CHECK(tfproto::to_json(*last, {.pretty = true, .types = known}).value() ==
        "{\n  \"@type\": \"x/pets.Cat\",\n  \"name\": \"Tom\"\n}");
}

TEST_CASE("an Any of an unknown type is an error that names it, or travels as bytes") {
  CHECK(tfproto::to_json(wkt::Any{"/pets.Cat", ""}, {.types = known}).error().code() ==
        tfproto::errc::unknown_type);
  const wkt::Any dog{"x/pets.Dog", from_hex("fbff")};
  const auto refused = tfproto::to_json(dog, {.types = known});
  CHECK(refused.error().code() == errc::unknown_type);
  CHECK(refused.error().message().find("x/pets.Dog") != std::string::npos);

  const std::string json = tfproto::to_json(dog, {.unknown_any_as_bytes = true}).value();
  CHECK(json == R"({"@type":"x/pets.Dog","value":"+/8="})");
  CHECK(tfproto::from_json<wkt::Any>(json).error().code() == errc::unknown_type);
  CHECK(tfproto::from_json<wkt::Any>(json, {.unknown_any_as_bytes = true})->value == dog.value);
}
