// A program whose locale writes 1,5 reads and writes the same text as any other.
#include <tfproto/json/read.hpp>
#include <tfproto/json/write.hpp>
#include <tfproto/text/read.hpp>
#include <tfproto/text/write.hpp>

#include <doctest/doctest.h>

#include <clocale>
#include <sstream>

namespace {
struct Measure {
  double wide = 0;
  std::vector<float> narrow;
  std::int32_t count = 0;
};
}  // namespace

TEST_CASE("a decimal comma in the locale changes nothing") {
  const std::locale before = std::locale::global(std::locale("de_DE.UTF-8"));
  REQUIRE(std::to_string(1.5) == "1,500000");

  const std::string json = R"({"wide":1234.5,"narrow":[0.25,1e-07],"count":1000000})";
  const std::string text = "wide: 1234.5\nnarrow: 0.25\nnarrow: 1e-07\ncount: 1000000\n";
  std::ostringstream stream;
  REQUIRE(tfproto::to_text(tfproto::from_json<Measure>(json).value(), stream));
  CHECK(stream.str() == text);
  CHECK(tfproto::to_json(tfproto::from_text<Measure>(text).value()).value() == json);
  CHECK(tfproto::from_text<Measure>("wide: 1,5").error().column() == 9);
  std::locale::global(before);
}
