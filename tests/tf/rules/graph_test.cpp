// Order, subgraphs, versions and the function library.
#include <tfproto/tf/graph.hpp>

#include <random>

#include "messages.hpp"

using namespace rules_test;
using positions = std::vector<std::size_t>;

TEST_CASE_TEMPLATE("topological order", S, owning, borrowing) {
  const auto order = [](const std::string& text) {
    return tf::topological_order(parse<tf::basic::GraphDef<S>>(text));
  };
  CHECK(order("").value().empty());
  CHECK(order(node("a", "A") + node("b", "B") + node("c", "C", "'b', 'a'")).value() ==
        positions{0, 1, 2});
  CHECK(order(node("c", "C", "'b:1', 'b'") + node("b", "B", "'^a'") + node("a", "A")).value() ==
        positions{2, 1, 0});

  const auto loop = [&](const std::string& op, const std::string& inputs) {
    return order(node("next", "NextIteration", "'body'") + node("body", "Identity", "'merge'") +
                 node("merge", op, inputs) + node("enter", "Enter"));
  };
  CHECK(loop("Merge", "'enter', 'next'").value() == positions{3, 2, 1, 0});
  CHECK(loop("RefMerge", "'next', 'enter'").value() == positions{3, 2, 1, 0});
  // TensorFlow 2.19.1 calls each of these a cycle.
  CHECK(code_of(loop("AddN", "'enter', 'next'")) == errc::invalid_argument);
  CHECK(code_of(loop("Merge", "'next'")) == errc::invalid_argument);
  CHECK(code_of(loop("Merge", "'enter', '^next'")) == errc::invalid_argument);
  CHECK(code_of(loop("Merge", "'enter', 'body'")) == errc::invalid_argument);

  CHECK(code_of(order(node("a", "A") + node("a", "A"))) == errc::duplicate);
  CHECK(code_of(order(node("a", "A", "'b:'"))) == errc::malformed);
  CHECK(order(node("a", "A") + node("b", "B", "'a', 'x'")).error().path() == "node[1].input[1]");
}

TEST_CASE("random graphs are ordered") {
  std::mt19937 random(3);
  for (int round = 0; round < 50; ++round) {
    tf::GraphDef graph;
    const std::size_t count = 1 + random() % 40;
    for (std::size_t i = 0; i < count; ++i) {
      tf::NodeDef made{.name = std::to_string(i)};
      while (i != 0 && random() % 3 != 0) made.input.push_back(std::to_string(random() % i));
      graph.node.push_back(made);
      std::swap(graph.node[i], graph.node[random() % (i + 1)]);
    }
    std::vector<bool> seen(count);
    for (const std::size_t i : tf::topological_order(graph).value()) {
      for (const std::string& input : graph.node[i].input) REQUIRE(seen[std::stoul(input)]);
      REQUIRE_FALSE(seen[std::stoul(graph.node[i].name)]);
      seen[std::stoul(graph.node[i].name)] = true;
    }
    CHECK(seen == std::vector<bool>(count, true));
  }
}

TEST_CASE_TEMPLATE("the function library", S, owning, borrowing) {
  const auto graph = parse<tf::basic::GraphDef<S>>(R"(library {
      function {}
      function {
        signature { name: 'f' input_arg { name: 'x' } }
        node_def { name: 'b' input: ['a:y:0', 'x', '^x'] }
        node_def { name: 'a' input: 'x:0' } }
      function { signature { name: 'df' } node_def { name: 'a' input: 'x' } }
      gradient { function_name: 'f' gradient_func: 'df' } })");
  const auto& functions = graph.library->function;
  CHECK(tf::find_function(graph, "f") == &functions[1]);
  CHECK(tf::name_index(functions).get("df") == &functions[2]);
  CHECK(tf::find_gradient(graph, "f") == &functions[2]);
  CHECK(tf::find_function(graph, "g") == nullptr);
  CHECK(tf::find_gradient(graph, "df") == nullptr);
  CHECK(tf::find_function(tf::basic::GraphDef<S>(), "f") == nullptr);
  CHECK(tf::topological_order(functions[1]).value() == positions{1, 0});
  CHECK(tf::topological_order(functions[2]).error().path() == "node_def[0].input[0]");
}

TEST_CASE("the subgraph that outputs need") {
  const std::string rest =
      "versions { producer: 7 } library { function { signature { name: 'f' } } }";
  const std::string needed =
      node("out", "O", "'merge:1', '^ready'", attr("_class", "list { s: 'loc:@home' }")) +
      node("merge", "Merge", "'next'") + node("next", "NextIteration", "'merge'") +
      node("ready", "NoOp") + node("home", "Variable");
  const std::string whole =
      node("after", "A", "'out', 'lost'") + needed + node("apart", "A") + rest;
  const auto owner = parse<tf::GraphDef>(whole);
  const auto view = parse<tf::view::GraphDef>(whole);
  const std::string expected = text_of(parse<tf::GraphDef>(needed + rest));
  tfproto::arena pool;
  CHECK(text_of(tf::subgraph(owner, {"out:3", "ready"}).value()) == expected);
  CHECK(text_of(tf::subgraph(view, {"out"}, pool).value()) == expected);
  CHECK(tf::subgraph(owner, std::vector<std::string>{"apart"}).value().node.size() == 1);
  CHECK(tf::subgraph(owner, {}).value().node.empty());
  CHECK(code_of(tf::subgraph(owner, {"absent"})) == errc::not_found);
  CHECK(tf::subgraph(owner, {"after"}).error().path() == "node[0].input[1]");
  char room[16];
  tfproto::arena tiny(room, sizeof room);
  CHECK(code_of(tf::subgraph(view, {"out"}, tiny)) == errc::out_of_memory);
}

TEST_CASE("versions") {
  const tf::VersionDef versions{.producer = 20, .min_consumer = 12, .bad_consumers = {15}};
  CHECK(tf::validate_versions(versions));
  CHECK(tf::validate_versions(versions, {.consumer = 12, .min_producer = 20}));
  CHECK(tf::validate_versions(versions, {.consumer = 11}).error().path() == "min_consumer");
  CHECK(tf::validate_versions(versions, {.consumer = 15}).error().path() == "bad_consumers");
  CHECK(tf::validate_versions(versions, {.min_producer = 21}).error().path() == "producer");
  CHECK(tf::validate_versions(tf::view::GraphDef()));
  CHECK(tf::validate_versions(tf::GraphDef(), {.min_producer = 1}).error().path() ==
        "versions.producer");
}
