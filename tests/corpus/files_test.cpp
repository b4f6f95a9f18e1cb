// Real TensorFlow files, against what TensorFlow and libprotobuf make of them.
#include <tfproto/tfproto.hpp>

#include <built_in.hpp>
#include <filesystem>
#include <sstream>
#include <support/bytes.hpp>
#include <support/json_values.hpp>

#include "oracle.hpp"

namespace {

namespace tf = tfproto::tf;
using support::read_file;

struct item {
  std::string path;
  std::string type;
  bool is_text = false;
};

template <class T>
T must(tfproto::result<T> outcome) {
  REQUIRE_MESSAGE(outcome.has_value(), outcome.error().message());
  return std::move(outcome).value();
}

template <class T>
void check_json(const T& msg, const item& file, const std::string& wire) {
  const tfproto::type_set types = tool::built_in_types();
  const bool unknown_any = std::filesystem::exists(file.path + ".expected.json_error.txt");
  if (unknown_any) {
    // The expected file ends with the type's URL.
    std::string url = read_file(file.path + ".expected.json_error.txt");
    url = url.substr(url.rfind(' ') + 1);
    const auto refused = tfproto::to_json(msg, {.types = types});
    REQUIRE(!refused);
    CHECK(refused.error().cause().find(url.substr(0, url.find('\n'))) != std::string_view::npos);
  }
  const std::string json =
      must(tfproto::to_json(msg, {.unknown_any_as_bytes = unknown_any, .types = types}));
  if (std::filesystem::exists(file.path + ".expected.json")) {
    CHECK(support::json_difference(json, read_file(file.path + ".expected.json"),
                                   tfproto::descriptor<T>()) == "");
  }
  tfproto::arena arena;
  const T back = must(
      tfproto::from_json<T>(json, arena, {.unknown_any_as_bytes = unknown_any, .types = types}));
  CHECK(tfproto::equal(back, msg));
  CHECK(bool(must(tfproto::encode(back)) == wire));
}

template <class T>
void check_as(const item& file) {
  const std::string bytes = read_file(file.path);
  const std::string wire = file.is_text ? read_file(file.path + ".expected.binpb")
                                        : oracle::deterministic(file.type, bytes);
  tfproto::arena arena;
  const T msg =
      must(file.is_text ? tfproto::from_text<T>(bytes, arena) : tfproto::decode<T>(bytes, arena));
  CHECK(bool(must(tfproto::encode(msg)) == wire));
  CHECK(must(tfproto::encoded_size(msg)) == wire.size());
  check_json(msg, file, wire);
  CHECK(tfproto::equal(must(tfproto::from_text<T>(must(tfproto::to_text(msg)), arena)), msg));
}

template <template <class> class... Messages>
bool check_as_one_of(const item& file) {
  return ((tfproto::descriptor<Messages<tfproto::owning>>().full_name == file.type &&
           (check_as<Messages<tfproto::owning>>(file), check_as<Messages<tfproto::borrowing>>(file),
            true)) ||
          ...);
}

bool check_item(const item& file) {
  INFO(file.path);
  namespace m = tf::basic;
  return check_as_one_of<m::ApiDefs, m::CheckpointState, m::ConfigProto, m::CostGraphDef,
                         m::Example, m::FingerprintDef, m::GraphDebugInfo, m::GraphDef,
                         m::KernelList, m::MetaGraphDef, m::OpList, m::RunMetadata, m::SavedModel,
                         m::SequenceExample, m::StepStats, m::Summary, m::TensorProto,
                         tf::serving::basic::PredictRequest, tf::serving::basic::PredictResponse>(
      file);
}

}  // namespace

TEST_CASE("the repository's graph") {
  CHECK(check_item({support::source_path("tests/data/small_graph.pb"), "tensorflow.GraphDef"}));
}

TEST_CASE("every message of the corpus" * doctest::skip(!support::has_shared())) {
  std::istringstream manifest(read_file(support::shared_path("corpus/manifest.tsv")));
  int checked = 0;
  for (std::string path, kind, type, rest;
       manifest >> path >> kind >> type && getline(manifest, rest);) {
    if (kind == "saved_model") path += "/saved_model.pb";
    const bool is_message =
        kind == "binary" || kind == "text" || kind == "tensor" || kind == "saved_model";
    if (!is_message || type.starts_with("onnx.")) continue;
    CHECK_MESSAGE(check_item({support::shared_path("corpus/" + path), type, kind == "text"}), type);
    ++checked;
  }
  CHECK(checked > 250);
}
