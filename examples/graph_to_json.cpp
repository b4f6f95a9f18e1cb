// Reads a GraphDef as a view, without copying its strings or weights, and streams it as JSON.
#include <tfproto/io/file.hpp>
#include <tfproto/json/write.hpp>
#include <tfproto/tf/messages/framework/graph.hpp>
#include <tfproto/wire/decode.hpp>

#include <iostream>

namespace tf = tfproto::tf;

static int report(const tfproto::error& reason) {
  std::cerr << reason.message() << '\n';
  return 1;
}

int main(int argc, char** argv) {
  if (argc != 2) return report({tfproto::errc::invalid_argument, "usage: graph_to_json GRAPH.pb"});
  const auto file = tfproto::io::file::open(argv[1]);
  if (!file) return report(file.error());

  tfproto::arena arena;
  const auto graph = tfproto::decode<tf::view::GraphDef>(file->bytes(), arena);
  if (!graph) return report(graph.error());

  std::size_t float_nodes = 0;
  for (const tf::view::NodeDef& node : graph->node) {
    const tf::view::AttrValue* attr = node.attr.get("T");
    const tf::DataType* type = attr != nullptr ? get_if<"type">(attr->value) : nullptr;
    if (type != nullptr && *type == tf::DT_FLOAT) ++float_nodes;
  }
  std::cerr << graph->node.size() << " nodes, " << float_nodes << " of them on floats\n";

  const tfproto::result<void> written = tfproto::to_json(*graph, std::cout);
  return written ? 0 : report(written.error());
}
