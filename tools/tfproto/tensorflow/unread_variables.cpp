#include "unread_variables.hpp"

namespace tool {

std::set<std::string_view> unread_variables(const tfproto::io::saved_model& saved) {
  std::set<std::string_view> unread;
  std::set<std::string_view> read;
  for (const tfproto::tf::view::MetaGraphDef& graph : saved.message().meta_graphs) {
    const auto* const objects = graph.object_graph_def;
    if (objects == nullptr || objects->concrete_functions.empty()) return {};
    std::set<std::int32_t> captured;
    for (const auto& [name, function] : objects->concrete_functions)
      captured.insert(function.bound_inputs.begin(), function.bound_inputs.end());
    std::int32_t id = 0;
    for (const tfproto::tf::view::SavedObject& node : objects->nodes) {
      const auto* const variable = tfproto::get_if<"variable">(node.kind);
      if (variable != nullptr) (captured.contains(id) ? read : unread).insert(variable->name);
      ++id;
    }
  }
  // Keras stores a variable twice under one name, and computes with either.
  for (const std::string_view name : read) unread.erase(name);
  unread.erase("");
  return unread;
}

}  // namespace tool
