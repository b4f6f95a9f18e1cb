// Default API definitions, and merging over them.
#include <tfproto/tf/api_defs.hpp>

#include "messages.hpp"

using namespace rules_test;

namespace {

const std::string op_text = R"(
    name: 'Op' summary: 'Runs `Op`.' description: 'Uses `a`, `ab` and `n`.'
    input_arg { name: 'a' description: 'Beside `b`.' } input_arg { name: 'b' }
    output_arg { name: 'c' }
    attr { name: 'n' description: 'A count.' default_value { i: 1 } })";

template <class S>
tf::basic::ApiDef<S> parse_api(const std::string& text) {
  return parse<tf::basic::ApiDefs<S>>("op {" + text + "}").op[0];
}

}  // namespace

TEST_CASE_TEMPLATE("an API definition is derived and overridden", S, owning, borrowing) {
  tf::ApiDef api = tf::make_api_def(parse_op<S>(op_text)).value();
  const std::string usual = text_of(parse_api<owning>(R"(
      graph_op_name: 'Op' visibility: VISIBLE endpoint { name: 'Op' }
      in_arg { name: 'a' rename_to: 'a' description: 'Beside `b`.' }
      in_arg { name: 'b' rename_to: 'b' } out_arg { name: 'c' rename_to: 'c' }
      attr { name: 'n' rename_to: 'n' description: 'A count.' default_value { i: 1 } }
      arg_order: ['a', 'b'] summary: 'Runs `Op`.' description: 'Uses `a`, `ab` and `n`.')"));
  CHECK(text_of(api) == usual);
  REQUIRE(tf::merge_api_def(api, parse_api<S>("")));
  CHECK(text_of(api) == usual);

  const std::pair<std::string, std::string> refused[] = {
      {"in_arg { name: 'c' }", "in_arg[0]"},
      {"out_arg { name: 'c' } out_arg { name: 'a' }", "out_arg[1]"},
      {"attr { name: 'm' }", "attr[0]"},
      {"arg_order: 'a'", "arg_order"},
      {"arg_order: ['a', 'c']", "arg_order[1]"},
      {"arg_order: ['a', 'b', 'a']", "arg_order[2]"},
  };
  for (const auto& row : refused) {
    const auto merged = tf::merge_api_def(api, parse_api<S>("visibility: SKIP " + row.first));
    REQUIRE_FALSE(merged);
    CHECK(std::string(merged.error().path()) == row.second);
    CHECK(text_of(api) == usual);
  }

  REQUIRE(tf::merge_api_def(api, parse_api<S>(R"(
      visibility: HIDDEN endpoint { name: 'gone' } arg_order: ['b', 'a']
      in_arg { name: 'a' rename_to: 'x' } attr { name: 'n' default_value { i: 2 } }
      description_prefix: 'First.' deprecation_message: 'Use New.' deprecation_version: 3)")));
  REQUIRE(tf::merge_api_def(api, parse_api<S>(R"(
      endpoint { name: 'm.op' } endpoint { name: 'old' deprecated: true deprecation_version: 2 }
      in_arg { name: 'b' rename_to: 'y' } out_arg { name: 'c' description: 'All.' }
      attr { name: 'n' rename_to: 'count' } description_suffix: 'Last.')")));
  tf::rename_in_docs(api);
  CHECK(text_of(api) == text_of(parse_api<owning>(R"(
      graph_op_name: 'Op' visibility: HIDDEN deprecation_message: 'Use New.' deprecation_version: 3
      endpoint { name: 'm.op' } endpoint { name: 'old' deprecated: true deprecation_version: 2 }
      in_arg { name: 'a' rename_to: 'x' description: 'Beside `y`.' }
      in_arg { name: 'b' rename_to: 'y' } out_arg { name: 'c' rename_to: 'c' description: 'All.' }
      attr { name: 'n' rename_to: 'count' description: 'A count.' default_value { i: 2 } }
      arg_order: ['b', 'a'] summary: 'Runs `m.op`.'
      description: 'First.\nUses `x`, `ab` and `count`.\nLast.')")));

  REQUIRE(tf::merge_api_def(api,
                            parse_api<S>("summary: 's' description: 'd' description_prefix: 'p'")));
  CHECK(api.summary == "s");
  CHECK(api.description == "p\nd");
}

TEST_CASE("a list of overrides skips unknown ops") {
  tf::ApiDefs apis = tf::make_api_defs(parse<tf::OpList>("op {" + op_text + "}")).value();
  const auto merged = tf::merge_api_defs(apis, parse<tf::ApiDefs>(R"(
      op { graph_op_name: 'Unknown' in_arg { name: 'z' } }
      op { graph_op_name: 'Op' summary: 'New.' }
      op { graph_op_name: 'Op' in_arg { name: 'z' } })"));
  CHECK(merged.error().path() == "op[2].in_arg[0]");
  REQUIRE(apis.op.size() == 1);
  CHECK(apis.op[0].summary == "New.");
}

TEST_CASE("the corpus's files merge over its ops" * doctest::skip(!support::has_shared())) {
  tf::ApiDefs apis =
      tf::make_api_defs(load<tf::view::OpList>("written/registry/op_list.pb")).value();
  for (const std::string name :
       {"base_Abs", "base_Conv2D", "base_Einsum", "base_StridedSlice", "base_Substr", "base_While",
        "java_Conv2D", "java_StringSplitV2"}) {
    const auto changes = load<tf::view::ApiDefs>("public/api_defs/" + name + ".pbtxt");
    REQUIRE(tf::merge_api_defs(apis, changes));
    const tf::ApiDef& merged = *tf::name_index(apis.op).get(name.substr(5));
    if (name.starts_with("base")) CHECK(merged.summary == std::string(changes.op[0].summary));
  }
  const tf::ApiDef& conv = *tf::name_index(apis.op).get("Conv2D");
  REQUIRE(conv.endpoint.size() == 1);
  CHECK(conv.endpoint[0].name == "nn.Conv2d");
  CHECK(conv.summary.starts_with("Computes a 2-D convolution"));
  CHECK(conv.arg_order == std::vector<std::string>{"input", "filter"});
}

TEST_CASE("new names with backticks, each of which would double the text, are not put in") {
  tf::ApiDef api = parse_api<owning>(R"(
      summary: '`a` `c`' in_arg { name: 'a' rename_to: 'b``b' }
      in_arg { name: 'b' rename_to: 'c``c' } in_arg { name: 'c' rename_to: 'd' })");
  tf::rename_in_docs(api);
  CHECK(api.summary == "`a` `d`");
}
