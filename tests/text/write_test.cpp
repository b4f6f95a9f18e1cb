// Writing the text format. proto_test.cpp holds the same texts against libprotobuf.
#include <tfproto/text/read.hpp>
#include <tfproto/text/write.hpp>

#include <support/bytes.hpp>
#include <text/messages.hpp>

#include <random>
#include <sstream>

namespace text_write {

using tfproto::errc;
using tfproto::to_text;
using zoo::Old;
using zoo::Pen;

template <class T = Pen>
std::string line(std::string_view hex, tfproto::to_text_options options = {}) {
  options.single_line = true;
  return to_text(tfproto::decode<T>(support::from_hex(hex)).value(), options).value();
}

TEST_CASE("text: every kind of field is printed as it was read") {
  CHECK(to_text(Pen{}).value().empty());
  CHECK(to_text(tfproto::from_text<Pen>(zoo::full_pen).value()).value() == zoo::full_pen);
  CHECK(to_text(tfproto::from_text<Old>(zoo::full_old).value()).value() == zoo::full_old);
  CHECK(line("0801 6200 62020802") == "i32: 1 leaf { } leaf { id: 2 }");
}

TEST_CASE("text: unknown fields") {
  const char* all =
      "0801 a00607 a50601000000 a1060200000000000000 a20601ff a206020801 a3060802a406";
  CHECK(line(all) ==
        R"(i32: 1 100: 7 100: 0x00000001 100: 0x0000000000000002 100: "\377" 100 { 1: 1 } )"
        "100 { 1: 2 }");
  CHECK(line(all, {.print_unknown_fields = false}) == "i32: 1");
  CHECK(tfproto::from_text<Pen>(line(all), {.ignore_unknown_fields = true}).value().i32 == 1);

  // Known numbers: another wire type, and values that a closed enum lacks.
  CHECK(line("0a00") == R"(1: "")");
  CHECK(line<Old>("0801 1809 320408011009") == "key: 1 3: 9 6 { 1: 1 2: 9 }");
  CHECK(line<Old>("0801 2208 0b10071a0208030c") == "key: 1 bag { 7 { 1: 3 } }");

  // The printer and the decoder must choose the same of two values: in an item of a MessageSet the
  // first, and in a map entry the last, even after a group.
  CHECK(line<Old>("0801 2209 0b 1007 1064 1a01ff 0c") == R"(key: 1 bag { 7: "\377" })");
  CHECK(line<Old>("0801 3206 1001 1b1c 1009") == "key: 1 6 { 2: 1 3 { } 2: 9 }");
}

TEST_CASE("text: an Any is expanded where it can be") {
  const auto print = [](const std::string& url, const std::string& hex, std::uint32_t depth = 9) {
    Pen pen;
    pen.any.emplace() = {.type_url = url, .value = support::from_hex(hex)};
    return to_text(pen, {.single_line = true, .types = zoo::any_types, .max_depth = depth}).value();
  };
  CHECK(print("x/zoo.Leaf", "120174 0801 0802") == R"(any { [x/zoo.Leaf] { id: 2 tag: "t" } })");
  CHECK(print("x/zoo.Leaf", "") == "any { [x/zoo.Leaf] { } }");
  CHECK(print("x/zoo.Leaf", "08") == R"(any { type_url: "x/zoo.Leaf" value: "\010" })");
  CHECK(print("x/zoo.Leaf", "", 1) == R"(any { type_url: "x/zoo.Leaf" })");
  CHECK(print("x/zoo.Tree", "") == R"(any { type_url: "x/zoo.Tree" })");
  CHECK(print("x y/zoo.Leaf", "") == R"(any { type_url: "x y/zoo.Leaf" })");
}

TEST_CASE("text: sinks and failures") {
  Pen pen{.data = std::string(10000, '\xff')};
  std::ostringstream stream;
  REQUIRE(to_text(pen, stream));
  CHECK(stream.str().size() == std::string_view("data: \"\"\n").size() + 40000);

  int calls = 0;
  CHECK(to_text(pen, [&](std::string_view /*piece*/) { return ++calls < 2; }).error().code() ==
        errc::io);
  CHECK(calls == 2);

  std::string out = "kept";
  CHECK(to_text(Old{}, out).error().code() == errc::missing_required);
  CHECK(to_text(Old{.extra = 1}, out, {.allow_partial = true}));
  CHECK(out == "kept[zoo.extra]: 1\n");

  pen.next.emplace().next.emplace();
  CHECK(to_text(pen, {.max_depth = 1}).error().code() == errc::depth_limit);
}

template <class T>
void print_damaged(std::string_view text) {
  const std::string whole = tfproto::encode(tfproto::from_text<T>(text).value()).value();
  std::mt19937 random(1);
  for (int round = 0; round < 2000; ++round) {
    std::vector<char> bytes(whole.begin(), whole.end());
    bytes[random() % bytes.size()] = static_cast<char>(random());
    const auto ignore = [](std::string_view /*piece*/) {};
    const auto printed =
        tfproto::detail::print_text(tfproto::descriptor<T>(), {bytes.data(), bytes.size()},
                                    tfproto::detail::sink_ref(ignore), {});
    REQUIRE((printed || !tfproto::decode<T>(bytes)));
  }
}

TEST_CASE("text: the printer refuses only bytes that cannot be decoded") {
  print_damaged<Pen>(zoo::full_pen);
  print_damaged<Old>(zoo::full_old);
}

}  // namespace text_write
