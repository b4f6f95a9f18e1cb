// to_json_schema, judged by a validator. TFPROTO_VALIDATOR names a Python that has jsonschema.
#include <tfproto/json/write.hpp>
#include <tfproto/schema/json_schema.hpp>

#include "support.hpp"

namespace json_schema_test {

using namespace dynamic_support;
using tfproto::format;
using texts = std::vector<std::string>;

std::string suite(const std::string& schema, const texts& good, const texts& bad) {
  const auto list = [](const texts& all) {
    std::string out;
    for (const std::string& one : all) out.append(out.empty() ? "" : ",").append(one);
    return '[' + out + ']';
  };
  return R"({"schema":)" + schema + R"(,"good":)" + list(good) + R"(,"bad":)" + list(bad) + '}';
}

constexpr const char* samples[] = {
    "",
    R"(node { name: "é" input: "x" inner { inner { attr { key: "" value {} } } }
              attr { key: "a" value { type: KIND_LOW } } attr { key: "b" value { type: 77 } }
              attr { key: "c" value { i: -9223372036854775808 } } attr { key: "d" value { s: "\377\376" } }
              attr { key: "e" value { tensor { values: [nan, inf, -inf, -0.0, 3.4028235e38, 1e-45]
                                               dims: 9223372036854775807 } } } }
       small_count: -2147483648 big: 18446744073709551615 fix: 2147483647 real: 1e308 flag: true
       by_number { key: -2147483648 } by_flag { key: false } by_big { key: 18446744073709551615 }
       old { zig: 0 gate: OPEN gates: [SHUT] Part { part_id: 1 } [shapes.extra]: 4294967295
             bag { [shapes.Item] { count: 1 } } }
       any { [type.googleapis.com/shapes.Node] { name: "n" } }
       known { time { seconds: -62135596800 nanos: 1000 } span { seconds: -315576000000 nanos: -1 }
               mask { paths: ["a_b.c", "d"] } wrapped { value: -1 } nothing: NULL_VALUE
               object { fields { key: "k" value { list_value { values { bool_value: true } } } } }
               value { null_value: NULL_VALUE } })",
    R"(any {} old {}
       known { time {} span {} mask {} object {} wrapped {} value { number_value: 1 } })",
    "any { [type.googleapis.com/google.protobuf.Duration] { seconds: 1 } }",
};

TEST_CASE("a validator takes all that is printed, and refuses what the reader does" *
          doctest::skip(std::getenv("TFPROTO_VALIDATOR") == nullptr)) {
  texts good = {R"({"node":null,"fix":"-12","real":"1.5e3","by_flag":{"true":1}})",
                R"({"node":[{"attr":{"a":{"type":null,"i":1}}}]})",
                R"({"known":{"time":"2020-02-29T23:59:59.5+01:00"}})"};
  for (const char* text : samples) {
    const std::string bytes = graph_bytes(text);
    for (unsigned set = 0; set < 32; ++set) {
      good.push_back(tfproto::transcode(graph_type(), bytes, format::binary, format::json,
                                        {.pretty = (set & 1) != 0,
                                         .original_names = (set & 2) != 0,
                                         .enums_as_numbers = (set & 4) != 0,
                                         .int64_as_numbers = (set & 8) != 0,
                                         .print_defaults = (set & 16) != 0})
                         .value());
    }
  }
  good.push_back(tfproto::transcode(graph_type(), "any { type_url: 'a/b' value: 'c' }",
                                    format::text, format::json, {.unknown_any_as_bytes = true})
                     .value());
  const std::string partial = R"({"old":{"part":{}}})";
  const texts bad = {"[]",
                     partial,
                     R"({"nodes":[]})",
                     R"({"node":{}})",
                     R"({"node":[null]})",
                     R"({"node":[{"inner":{"inner":{"name":1}}}]})",
                     R"({"smallCount":1,"small_count":1})",
                     R"({"fix":1.5})",
                     R"({"fix":2147483648})",
                     R"({"fix":"2147483648"})",
                     R"({"fix":"x"})",
                     R"({"fix":true})",
                     R"({"big":-1})",
                     R"({"big":"18446744073709551616"})",
                     R"({"real":"nan"})",
                     R"({"flag":"true"})",
                     R"({"byNumber":{"a":""}})",
                     R"({"byNumber":{"-2147483649":""}})",
                     R"({"byFlag":{"1":0}})",
                     R"({"byFlag":{"true":"KIND_HIGH"}})",
                     R"({"old":{"gate":4}})",
                     R"({"old":{"ratio":3.5e38}})",
                     R"({"old":{"part":{"partId":null}}})",
                     R"({"old":{"extra":1}})",
                     R"({"node":[{"attr":{"a":{"type":1,"i":1}}}]})",
                     R"({"node":[{"attr":{"a":{"s":"a b"}}}]})",
                     R"({"any":{"name":"n"}})",
                     R"({"known":{"time":"2020-13-01T00:00:00Z"}})",
                     R"({"known":{"time":{}}})",
                     R"({"known":{"span":"1"}})",
                     R"({"known":{"span":"315576000001s"}})",
                     R"({"known":{"mask":"a_b"}})",
                     R"({"known":{"wrapped":{"value":1}}})",
                     R"({"known":{"object":[]}})"};
  const auto is_read = [](const std::string& json) {
    return tfproto::transcode(graph_type(), json, format::json, format::binary,
                              {.unknown_any_as_bytes = true})
        .has_value();
  };
  for (const std::string& json : good) CHECK_MESSAGE(is_read(json), json);
  for (const std::string& json : bad) CHECK_MESSAGE(!is_read(json), json);

  const std::string suites =
      '[' + suite(tfproto::to_json_schema(graph_type()), good, bad) + ',' +
      suite(tfproto::to_json_schema(graph_type(), {.allow_partial = true}), {partial}, {"1"}) +
      ',' +
      suite(tfproto::to_json_schema(tfproto::descriptor<Player>()),
            {tfproto::to_json(Player{"Ann", -128, 1, {2, 3}, {4, 5}}).value()},
            {R"({"level":128})", R"({"slots":[1,2,3]})"}) +
      ']';
  const std::string command = '"' + std::string(std::getenv("TFPROTO_VALIDATOR")) + "\" -B \"" +
                              support::source_path("tests/dynamic/validate.py") + '"';
  std::FILE* validator = popen(command.c_str(), "w");
  REQUIRE(validator != nullptr);
  std::fwrite(suites.data(), 1, suites.size(), validator);
  CHECK(pclose(validator) == 0);
}

}  // namespace json_schema_test
