// Reads the weights of a frozen graph. They stay in the mapped file where its bytes allow.
#include <tfproto/io/file.hpp>
#include <tfproto/tf/messages/framework/graph.hpp>
#include <tfproto/tf/tensor.hpp>
#include <tfproto/wire/decode.hpp>

#include <cmath>
#include <iostream>

namespace tf = tfproto::tf;

static int report(const tfproto::error& reason) {
  std::cerr << reason.message() << '\n';
  return 1;
}

template <class Floats>
static double norm(const Floats& weights) {
  double sum = 0;
  for (const double weight : weights) sum += weight * weight;
  return std::sqrt(sum);
}

int main(int argc, char** argv) {
  if (argc != 2) return report({tfproto::errc::invalid_argument, "usage: frozen_weights GRAPH.pb"});
  const auto file = tfproto::io::file::open(argv[1]);
  if (!file) return report(file.error());
  tfproto::arena arena;
  const auto graph = tfproto::decode<tf::view::GraphDef>(file->bytes(), arena);
  if (!graph) return report(graph.error());

  std::size_t total = 0;
  for (const tf::view::NodeDef& node : graph->node) {
    const tf::view::AttrValue* attr = node.op == "Const" ? node.attr.get("value") : nullptr;
    const tf::view::TensorProto* tensor = attr != nullptr ? get_if<"tensor">(attr->value) : nullptr;
    if (tensor == nullptr || !tf::is_floating(tensor->dtype)) continue;
    std::cout << node.name << ' ' << tf::dtype_name(tensor->dtype)
              << tf::to_string(tf::shape_of(*tensor));

    // Floats that are all stored can be read where they lie, at any alignment.
    if (const auto in_place = tf::tensor_packed_view<float>(*tensor)) {
      std::cout << ", in place, norm " << norm(*in_place) << '\n';
      total += in_place->size();
      continue;
    }
    // This also widens half and bfloat16, and expands one value that stands for many.
    const auto expanded = tf::tensor_values<double>(*tensor);
    if (!expanded) return report(expanded.error());
    std::cout << ", expanded, norm " << norm(*expanded) << '\n';
    total += expanded->size();
  }
  std::cout << total << " weights\n";
  return total != 0 ? 0 : report({tfproto::errc::not_found, "the graph has no weights"});
}
