// tfproto inspect
#include <tfproto/tf/inputs.hpp>
#include <tfproto/wire/field_reader.hpp>

#include <map>
#include <set>

#include "../commands.hpp"
#include "../datasets/inspect_records.hpp"
#include "../datasets/paths.hpp"
#include "../input_files.hpp"
#include "../problems.hpp"
#include "../stream_printer.hpp"
#include "../summary.hpp"
#include "dot.hpp"
#include "models.hpp"

namespace tool {
namespace {

namespace io = tfproto::io;
namespace tf = tfproto::tf;
using std::string;

tensor_summary describe_tensor(std::string_view name, tf::DataType dtype, tf::shape_ref shape) {
  tensor_summary tensor{{string(name)}, string(tf::dtype_name(dtype)), {}, shape.unknown_rank()};
  for (std::size_t i = 0; i < shape.rank(); ++i) tensor.shape.push_back(shape[i]);
  return tensor;
}

/// Sums up tensors, and keeps the largest.
class weights {
 public:
  explicit weights(bool lists_scalars = true) : lists_scalars_(lists_scalars) {}

  void add(std::string_view name, tf::DataType dtype, tf::shape_ref shape) {
    const auto count = tf::dtype_size(dtype) != 0 ? tf::element_count(shape).value_or(0) : 0;
    parameters_ = saturating_sum(parameters_, static_cast<std::uint64_t>(count));
    const std::uint64_t size = size_in_bytes(dtype, shape);
    size_ = saturating_sum(size_, size);
    ++count_;
    if (count <= (lists_scalars_ ? 0 : 1)) return;
    largest_.emplace(size, describe_tensor(name, dtype, shape))->second.size = size;
    if (largest_.size() > 10) largest_.erase(std::prev(largest_.end()));
  }

  weights_summary total() const {
    weights_summary all{count_, parameters_, size_};
    for (const auto& [size, tensor] : largest_) all.largest.push_back(tensor);
    return all;
  }
  std::optional<weights_summary> total_if_any() const {
    return count_ != 0 ? std::optional(total()) : std::nullopt;
  }

 private:
  bool lists_scalars_;
  std::uint64_t count_ = 0;
  std::uint64_t parameters_ = 0;
  std::uint64_t size_ = 0;
  std::multimap<std::uint64_t, tensor_summary, std::greater<>> largest_;
};

const tf::view::AttrValue& attr_of(const tf::view::NodeDef& node, std::string_view name) {
  static const tf::view::AttrValue unset;
  const tf::view::AttrValue* attr = node.attr.get(name);
  return attr != nullptr ? *attr : unset;
}

tf::DataType declared_dtype(const tf::view::NodeDef& node) {
  const tf::DataType* dtype = get_if<"type">(attr_of(node, "dtype").value);
  return dtype != nullptr ? *dtype : tf::DT_INVALID;
}

tf::shape_ref declared_shape(const tf::view::NodeDef& node) {
  static constexpr tf::view::TensorShapeProto unknown{.unknown_rank = true};
  const tf::view::TensorShapeProto* shape = get_if<"shape">(attr_of(node, "shape").value);
  return shape != nullptr ? *shape : unknown;
}

/// A graph does not name its outputs. They are taken to be what nothing uses, but for upkeep.
ends_summary describe_ends(const tf::view::GraphDef& graph) {
  std::set<std::string_view> used;
  for (const tf::view::NodeDef& node : graph.node) {
    for (const std::string_view input : node.input)
      used.insert(tf::parse_input(input).value_or(tf::input_name{}).node);
  }
  ends_summary ends;
  for (const tf::view::NodeDef& node : graph.node) {
    const bool upkeep = node.op == "Const" || node.op == "NoOp" ||
                        node.op == "VarIsInitializedOp" || node.op.starts_with("Assign") ||
                        node.name.ends_with("/Read/ReadVariableOp");
    if (node.op.starts_with("Placeholder")) {
      ends.inputs.push_back(describe_tensor(node.name, declared_dtype(node), declared_shape(node)));
    } else if (!upkeep && !used.contains(node.name)) {
      ends.outputs.push_back({string(node.name), string(node.op)});
    }
  }
  return ends;
}

/// Its ops, and the tensors that it holds or declares. Functions' nodes count too.
graph_summary describe_graph(const tf::view::GraphDef& graph, bool with_ends) {
  graph_summary found{.nodes = graph.node.size()};
  if (with_ends) found.ends = describe_ends(graph);
  std::map<std::string_view, std::uint64_t> ops;
  weights constants(false);
  weights variables;
  const auto add = [&](std::span<const tf::view::NodeDef> list, std::string_view function) {
    const string prefix = function.empty() ? "" : string(function.substr(0, 200)) + ':';
    for (const tf::view::NodeDef& node : list) {
      ++ops[node.op];
      const tf::view::TensorProto* value =
          node.op == "Const" ? get_if<"tensor">(attr_of(node, "value").value) : nullptr;
      if (value != nullptr)
        constants.add(prefix + string(node.name), value->dtype, tf::shape_of(*value));
      if (node.op == "VarHandleOp" || node.op == "VariableV2" || node.op == "Variable") {
        variables.add(prefix + string(node.name), declared_dtype(node), declared_shape(node));
      }
    }
  };
  add(graph.node, {});
  if (graph.library != nullptr) {
    for (const tf::view::FunctionDef& function : graph.library->function) {
      add(function.node_def, function.signature != nullptr ? function.signature->name : "?");
      ++found.functions;
      found.function_nodes += function.node_def.size();
    }
  }

  std::multimap<std::uint64_t, std::string_view, std::greater<>> by_count;
  for (const auto& [op, count] : ops) by_count.emplace(count, op);
  for (const auto& [count, op] : by_count) found.ops.push_back({string(op), count});
  found.constants = constants.total_if_any();
  found.variables = variables.total_if_any();
  return found;
}

/// The names of a tensor's parts, if it is sparse or composite.
string tensor_names(const tf::view::TensorInfo& info) {
  if (const auto* sparse = get_if<"coo_sparse">(info.encoding)) {
    return "sparse(" + string(sparse->indices_tensor_name) + ", " +
           string(sparse->values_tensor_name) + ", " + string(sparse->dense_shape_tensor_name) +
           ")";
  }
  if (const auto* name = get_if<"name">(info.encoding)) return string(*name);
  const auto* composite = get_if<"composite_tensor">(info.encoding);
  if (composite == nullptr) return {};
  string text;
  for (const tf::view::TensorInfo& part : composite->components)
    text.append(text.empty() ? "" : ", ").append(tensor_names(part));
  return "composite(" + text + ")";
}

std::vector<tensor_summary> describe_side(std::span<const io::signature_tensor> tensors) {
  std::vector<tensor_summary> side;
  for (const io::signature_tensor& tensor : tensors) {
    side.push_back(describe_tensor(tensor.key, tensor.dtype, tensor.shape));
    side.back().tensor = tensor_names(*tensor.message);
    if (get_if<"composite_tensor">(tensor.message->encoding) != nullptr) side.back().dtype.clear();
  }
  return side;
}

std::vector<signature_summary> describe_signatures(const io::meta_graph& graph) {
  std::vector<signature_summary> all;
  for (const io::signature& each : graph.signatures) {
    all.push_back({string(each.key), string(each.message->method_name), describe_side(each.inputs),
                   describe_side(each.outputs)});
  }
  return all;
}

/// The variables that a TensorFlow 2 model declares, for when its checkpoint is not at hand. With
/// no values to compare, one that only `_all_variables` lists is a copy if another is declared
/// alike.
weights declared_variables(const tf::view::SavedObjectGraph& objects) {
  const auto position = [](const auto& child) { return static_cast<std::size_t>(child.node_id); };
  std::set<std::size_t> lists;
  for (const tf::view::SavedObject& object : objects.nodes) {
    for (const auto& child : object.children) {
      if (child.local_name == "_all_variables") lists.insert(position(child));
    }
  }
  std::set<std::size_t> listed;
  for (std::size_t id = 0; id < objects.nodes.size(); ++id) {
    if (lists.contains(id)) continue;
    for (const auto& child : objects.nodes[id].children) listed.insert(position(child));
  }
  weights variables;
  std::map<std::pair<std::string_view, string>, int> unpaired;
  for (const bool captured : {false, true}) {
    for (std::size_t id = 0; id < objects.nodes.size(); ++id) {
      const auto* variable = get_if<"variable">(objects.nodes[id].kind);
      if (variable == nullptr || listed.contains(id) == captured) continue;
      int& alike = unpaired[{variable->name, string(tf::dtype_name(variable->dtype)) +
                                                 tf::to_string(variable->shape)}];
      alike += captured ? -1 : 1;
      if (!captured || alike < 0) variables.add(variable->name, variable->dtype, variable->shape);
    }
  }
  return variables;
}

meta_graph_summary describe_meta_graph(const io::meta_graph& graph,
                                       const io::saved_model* on_disk) {
  meta_graph_summary found{.signatures = describe_signatures(graph)};
  for (const std::string_view tag : graph.tags) found.tags.emplace_back(tag);
  if (const auto* info = graph.message->meta_info_def)
    found.tensorflow_version = info->tensorflow_version;

  std::set<std::string_view> assets;
  for (const io::asset& asset : graph.assets) assets.insert(asset.name);
  for (const std::string_view name : assets) {
    found.assets.push_back({string(name)});
    std::error_code unused;
    if (!io::path_inside({}, name)) {
      found.assets.back().problem = "not a path inside the assets folder";
    } else if (on_disk != nullptr &&
               !std::filesystem::is_regular_file(on_disk->asset_path(name).value(), unused)) {
      found.assets.back().problem = "missing";
    }
  }

  if (graph.message->graph_def == nullptr) return found;
  found.graph = describe_graph(*graph.message->graph_def, graph.signatures.empty());
  if (on_disk != nullptr) {
    found.graph->variables.reset();
  } else if (const tf::view::SavedObjectGraph* objects = graph.message->object_graph_def) {
    found.graph->variables = declared_variables(*objects).total_if_any();
  }
  return found;
}

weights_summary describe_variables(const io::checkpoint& saved) {
  weights variables;
  for (const auto& [label, entry] : distinct_variables(saved))
    variables.add(label, entry.dtype, entry.shape);
  return variables.total();
}

/// Any other message: how often each field is given.
void describe_fields(const source& in, const source_options& options, summary& into) {
  expect(read_through(in.type(), in.bytes(), format::binary, options.reading()), in.name());
  std::map<std::uint32_t, std::pair<std::uint64_t, std::uint64_t>> fields;
  for (tfproto::field_reader field(in.bytes(), options.limits.max_depth); field.next();) {
    auto& [count, size] = fields[field.number()];
    ++count;
    size += field.bytes().size();
  }
  for (const auto& [number, seen] : fields) {
    const tfproto::field_descriptor* field = in.type().find(number);
    into.fields.push_back(
        {field != nullptr ? string(field->name) : "unknown field " + std::to_string(number),
         seen.first, seen.second});
  }
  into.kind = "message";
  into.size = in.bytes().size();
}

void describe_message(const source& in, const source_options& options, summary& into) {
  into.type = in.type().full_name;
  if (!model::is_model(in.type())) return describe_fields(in, options, into);
  const model loaded(in, options);
  if (in.tfjs_model() != nullptr) {
    into.kind = "tfjs_model";
    meta_graph_summary& only = into.meta_graphs.emplace_back();
    only.signatures = describe_signatures(loaded.meta_graphs()[0]);
    only.graph = describe_graph(loaded.graph(), only.signatures.empty());
    return;
  }
  into.kind = loaded.saved() != nullptr      ? "saved_model"
              : loaded.meta_graphs().empty() ? "graph"
                                             : "meta_graph";
  const io::saved_model* const on_disk = in.model_folder().empty() ? nullptr : loaded.saved();
  for (const io::meta_graph& graph : loaded.meta_graphs())
    into.meta_graphs.push_back(describe_meta_graph(graph, on_disk));
  if (loaded.meta_graphs().empty()) into.graph = describe_graph(loaded.graph(), true);
  if (on_disk != nullptr)
    into.variables = describe_variables(expect(loaded.variables(options), options.path));
}

bool holds_records(io::file_kind kind) {
  using enum io::file_kind;
  return kind == tfrecord || kind == events || kind == gzip || kind == zlib || kind == snappy;
}

/// Records are not one message, unless `--type` says so. It may also name the Examples in them.
bool wants_records(const input& in, const source_options& options) {
  const bool named = in.kind == io::file_kind::empty && in.name.find(".tfrecord") != string::npos;
  return (holds_records(in.kind) || named) &&
         (options.type.empty() || is_example(*options.named_type()));
}

bool wants_checkpoint(const input& in, const source_options& options) {
  using enum io::file_kind;
  return options.type.empty() &&
         (in.kind == checkpoint || (in.kind == checkpoint_state && in.on_disk));
}

bool names_dataset(const source_options& options) {
  const string& path = options.path;
  if (is_shard_pattern(path)) return true;
  if (path == "-" || options.schemas.pool() != nullptr) return false;
  const io::file_kind kind = io::detect_file(path).value_or(io::file_kind::unknown);
  std::error_code unused;
  if (std::filesystem::is_regular_file(path, unused)) return holds_records(kind);
  // A folder that has a model as well as logs stands for the model.
  return kind == io::file_kind::unknown && tfjs::model_file(path) == path && holds_logs(path);
}

void describe_input(const source_options& options, const std::vector<string>& more, summary& into) {
  const bool may_be_records = options.type.empty() || is_example(*options.named_type());
  if (!more.empty() && !may_be_records)
    throw usage_error("several files are inspected only as records; leave out --type");
  // These are not mapped, so the limit on a message's size holds for each record.
  if (may_be_records && (!more.empty() || names_dataset(options))) {
    std::vector<string> arguments = more;
    arguments.insert(arguments.begin(), options.path);
    return inspect_records(watch_dataset(arguments), std::nullopt, options, into);
  }

  input in(options);
  if (wants_records(in, options))
    return inspect_records({options.path}, in.file.bytes(), options, into);
  if (!wants_checkpoint(in, options))
    return describe_message(source(std::move(in), options), options, into);
  const io::checkpoint opened = open_checkpoint(in, options);
  into.kind = "checkpoint";
  if (!opened.prefix().empty()) into.prefix = {opened.prefix().string()};
  into.variables = describe_variables(opened);
}

void draw_input(const source_options& options, output& out) {
  input opened(options);
  const bool saved = wants_checkpoint(opened, options);
  if (saved || wants_records(opened, options)) {
    throw input_error(opened.name + ": this is " + string(io::describe(opened.kind)) +
                      ", which has no graph to draw" +
                      (saved ? "; a .meta file beside it would" : ""));
  }
  const source in(std::move(opened), options);
  if (!model::is_model(in.type()))
    throw input_error(in.name() + ": " + in.identity() + ", which has no graph to draw");
  write_dot(model(in, options).graph(), out);
}

}  // namespace

void inspect(const inspect_options& options) {
  output out(options.output);
  if (options.dot) {
    draw_input(options.input, out);
    return out.commit();
  }
  const auto print = options.json ? print_summary_json : print_summary;
  summary found;
  try {
    describe_input(options.input, options.more_paths, found);
  } catch (const input_error& problem) {
    found.error = {problem.what()};
    if (!found.kind.empty()) print(found, out);
    throw;
  }
  print(found, out);
  out.commit();
}

}  // namespace tool
