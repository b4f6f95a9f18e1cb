// As a game engine builds it: optimised with -ffast-math, without exceptions or RTTI, and with all
// of tfproto coming after the engine's macros.
#include <doctest/doctest.h>

#include "dependencies.hpp"
#include "engine_macros.hpp"
// Sorted apart, so that it comes after them.
#include <tfproto/tfproto.hpp>
#include <tfproto/wkt/api.hpp>
#include <tfproto/wkt/descriptor.hpp>

#if defined(__GNUC__) && \
    (defined(__cpp_exceptions) || defined(__cpp_rtti) || !defined(__FAST_MATH__))
#error "this test needs an engine's flags"
#endif

namespace {

namespace tf = tfproto::tf;

struct Reals {
  float narrow = 0;
  double wide = 0;
  std::vector<float> narrows;
  std::vector<double> wides;
};

/// Values travel as bits, of which -ffast-math assumes nothing.
struct special {
  std::uint32_t narrow;
  std::uint64_t wide;
  std::uint16_t half;
  std::string json;
  std::string text;
};

const special specials[] = {
    {0x7fc00000, 0x7ff8000000000000, 0x7e00, "\"NaN\"", "nan"},
    {0x7f800000, 0x7ff0000000000000, 0x7c00, "\"Infinity\"", "inf"},
    {0xff800000, 0xfff0000000000000, 0xfc00, "\"-Infinity\"", "-inf"},
    {0x80000000, 0x8000000000000000, 0x8000, "-0.0", "-0"},
    {0x3fc00000, 0x3ff8000000000000, 0x3e00, "1.5", "1.5"},
};

/// Enough for the bulk kernels.
constexpr std::size_t count = 40;

std::string times(std::size_t n, const std::string& piece) {
  std::string all;
  while (n-- != 0) all += piece;
  return all;
}

std::string little_endian(std::uint64_t bits, int size) {
  std::string bytes;
  for (int i = 0; i < size; ++i) bytes += static_cast<char>(bits >> 8 * i);
  return bytes;
}

std::string wire_of(std::uint32_t narrow_bits, std::uint64_t wide_bits) {
  const std::string narrow = little_endian(narrow_bits, 4);
  const std::string wide = little_endian(wide_bits, 8);
  return "\x0d" + narrow + "\x11" + wide + "\x1a\xa0\x01" + times(count, narrow) + "\x22\xc0\x02" +
         times(count, wide);
}

std::string json_of(const std::string& narrow, const std::string& wide) {
  return "{\"narrow\":" + narrow + ",\"wide\":" + wide + ",\"narrows\":[" +
         times(count - 1, narrow + ",") + narrow + "],\"wides\":[" + times(count - 1, wide + ",") +
         wide + "]}";
}

std::string text_of(const std::string& narrow, const std::string& wide) {
  return "narrow: " + narrow + "\nwide: " + wide + "\n" +
         times(count, "narrows: " + narrow + "\n") + times(count, "wides: " + wide + "\n");
}

void expect_all_formats(const std::string& wire, const std::string& json, const std::string& text) {
  const Reals reals = tfproto::decode<Reals>(wire).value();
  CHECK(tfproto::encode(reals).value() == wire);
  CHECK(tfproto::to_json(reals).value() == json);
  CHECK(tfproto::to_text(reals).value() == text);
  CHECK(tfproto::encode(tfproto::from_json<Reals>(json).value()).value() == wire);
  CHECK(tfproto::encode(tfproto::from_text<Reals>(text).value()).value() == wire);
  CHECK(tfproto::equal(reals, reals));
  CHECK(!tfproto::equal(reals, Reals{0, 0, reals.narrows, reals.wides}));
}

}  // namespace

TEST_CASE("NaN, the infinities and negative zero pass through every format") {
  for (const special& value : specials) {
    CAPTURE(value.text);
    expect_all_formats(wire_of(value.narrow, value.wide), json_of(value.json, value.json),
                       text_of(value.text, value.text));
  }
}

TEST_CASE("subnormal numbers do too, although the CPU is told to flush them") {
  const std::string narrow = "1e-40";
  const std::string wide = "1e-310";
  const std::string wire = wire_of(0x000116c2, 0x000012688b70e62b);
  CHECK(tfproto::encode(tfproto::from_json<Reals>(json_of(narrow, wide)).value()).value() == wire);
  CHECK(tfproto::encode(tfproto::from_text<Reals>(text_of(narrow, wide)).value()).value() == wire);
  const Reals reals = tfproto::decode<Reals>(wire).value();
  CHECK(tfproto::to_json(reals).value() == json_of(narrow, wide));
  const std::string text = tfproto::to_text(reals).value();
  CHECK(tfproto::encode(tfproto::from_text<Reals>(text).value()).value() == wire);
}

TEST_CASE("a number too large for a float is still refused") {
  CHECK(tfproto::from_json<Reals>(R"({"narrow":1e39})").error().code() ==
        tfproto::errc::out_of_range);
  CHECK(tfproto::from_json<Reals>(R"({"wides":[1,1e309]})").error().code() ==
        tfproto::errc::out_of_range);
}

TEST_CASE("a tensor's halves widen to the same special values") {
  for (const special& value : specials) {
    CAPTURE(value.text);
    const std::string content = times(count, little_endian(value.half, 2));
    const tf::view::TensorShapeProto::Dim dims[] = {{.size = count}};
    const tf::view::TensorShapeProto shape{.dim = dims};
    const tf::view::TensorProto tensor{
        .dtype = tf::DT_HALF, .tensor_shape = &shape, .tensor_content = content};
    for (const float& x : tf::tensor_values<float>(tensor).value()) {
      CHECK(std::bit_cast<std::uint32_t>(x) == value.narrow);
    }
    for (const double& x : tf::tensor_values<double>(tensor).value()) {
      CHECK(std::bit_cast<std::uint64_t>(x) == value.wide);
    }
  }
}
