#include <tfproto/io/kind.hpp>
#include <tfproto/io/load.hpp>
#include <tfproto/simd/utf8.hpp>

#include "forge.hpp"
#include "support/guarded_buffer.hpp"

namespace models::kinds {
namespace {

using support::from_hex;
using tfproto::io::detect_bytes;
using enum tfproto::io::file_kind;

string record(const string& data) {
  const string size = fixed<std::uint64_t>(data.size());
  return size + fixed(masked_crc(size)) + data + fixed(masked_crc(data));
}

TEST_CASE("kinds of file that have a mark") {
  CHECK(detect_bytes("") == empty);
  char with_zeros[] = {0x1c, 0, 0, 0, 'T', 'F', 'L', '3', 0x14, 0};
  CHECK(detect_bytes(with_zeros) == tflite);
  CHECK(detect_bytes("\x1c\0\0\0TFL3\x14\0") == tflite);
  CHECK(detect_bytes(from_hex("1f8b 0800 00000000 0003")) == gzip);
  CHECK(detect_bytes(from_hex("789c 0300 00000001")) == zlib);
  CHECK(detect_bytes(from_hex("1c000000") + "TFL3" + from_hex("1400")) == tflite);
  CHECK(detect_bytes("\x89HDF\r\n\x1a\n") == hdf5);
  CHECK(detect_bytes("\x93NUMPY\x01") == npy);
  // A header of 376 bytes begins as zlib does.
  CHECK(detect_bytes(std::string_view("\x78\x01\0\0\0\0\0\0{\"a\"", 12)) == safetensors);
  CHECK(detect_bytes("PK\x03\x04 metadata.json{\"keras_version\": \"3.9.0\"}") == keras);
  CHECK(detect_bytes("PK\x03\x04 model/saved_model.pb") == zip);
  CHECK(detect_bytes("version https://git-lfs.github.com/spec/v1\r\noid sha256:00\r\n") ==
        git_lfs_pointer);
  CHECK(detect_bytes("\n\n<!DOCTYPE html>\n<html lang=\"en\">") == html);
  CHECK(detect_bytes("\xef\xbb\xbf<HTML><BODY>Not found") == html);
  CHECK(detect_bytes(sample("bundle/ckpt.index")) == checkpoint);
  CHECK(detect_bytes(sample("bundle/ckpt.index").substr(0, 100)) == checkpoint);
  CHECK(detect_bytes(sample("older/ckpt-00001-of-00002")) == checkpoint);
  CHECK(detect_bytes(string(100, '\0')) == unknown);
}

TEST_CASE("a mark in the wrong place is none") {
  CHECK(detect_bytes(record(string(0x8b1f, 'x'))) == tfrecord);
  CHECK(detect_bytes(record('\x09' + string(8, '\1') + nested(3, "brain.Event:2"))) == events);
  CHECK(detect_bytes(nested(1, nested(1, "TFL3") + nested(2, "NoOp"))) == graph_def);
  CHECK(detect_bytes(nested(1, nested(1, "<html>") + nested(2, "NoOp"))) == graph_def);
}

TEST_CASE("the three models, in binary and in text") {
  const string graph = nested(1, nested(1, "x") + nested(2, "NoOp"));
  CHECK(detect_bytes(graph) == graph_def);
  CHECK(detect_bytes(nested(2, graph)) == meta_graph_def);
  CHECK(detect_bytes(number(1, 1) + nested(2, nested(2, graph))) == saved_model);
  CHECK(detect_bytes(nested(2, nested(2, graph))) == saved_model);
  CHECK(detect_bytes(number(1, 1) + nested(2, nested(1, nested(4, "serve")))) == saved_model);
  // A float tensor of shape [3].
  CHECK(detect_bytes(number(1, 1) + nested(2, nested(2, number(1, 3)))) == unknown);

  CHECK(detect_bytes("# frozen\nnode {\n  name: 'x'\n  op: 'NoOp'\n}") == graph_def);
  CHECK(detect_bytes("meta_info_def { tags: 'serve' }") == meta_graph_def);
  CHECK(detect_bytes(sample("tagged/saved_model.pbtxt")) == saved_model);
  CHECK(detect_bytes("\xef\xbb\xbfmodel_checkpoint_path : \"a\"\r\n") == checkpoint_state);
  CHECK(detect_bytes("node is a word") == unknown);
}

TEST_CASE("a list of three strings is a graph only if its names are a graph's") {
  const auto node = [](const string& name, const string& op, const string& input = {}) {
    return nested(1, nested(1, name) + nested(2, op) + (input.empty() ? "" : nested(3, input)));
  };
  CHECK(detect_bytes(node("intro", "welcome")) == unknown);
  CHECK(detect_bytes(node("First steps", "Welcome")) == unknown);
  CHECK(detect_bytes(node("Intro", "Welcome", "news")) == unknown);
  CHECK(detect_bytes(nested(2, node("Intro", "Welcome", "news"))) == unknown);

  string graph = node("a", "NoOp", "^last");
  for (int i = 0; i < 100; ++i) graph += node(std::to_string(i), "NoOp");
  CHECK(detect_bytes(graph) == unknown);
  CHECK(detect_bytes(graph + node("last", "NoOp")) == graph_def);
  CHECK(detect_bytes(node("a", "Split") + node("b", "my_function", "a:1")) == graph_def);
}

struct entry {
  string name;
  string value;
};
struct entries {
  std::vector<entry> list;
};

TEST_CASE("loading judges a type by the whole file, and words a guess as one") {
  string graph;
  for (int i = 0; i < 20'000; ++i) graph += nested(1, nested(1, "n") + nested(2, "NoOp"));
  CHECK(tfproto::io::load_bytes<entries>(graph).value().list.size() == 20'000);
  graph += nested(1, nested(1, "\xff"));
  fails(tfproto::io::load_bytes<entries>(graph), tfproto::errc::invalid_argument,
        "by the look of its fields, this is a GraphDef");
}

TEST_CASE("a format is told by a name that is clear, and else by the first bytes") {
  using tfproto::format;
  using tfproto::io::detect_format;
  CHECK(detect_format(nested(1, "a")) == format::binary);
  CHECK(detect_format("\xef\xbb\xbf {\"a\": 1}") == format::json);
  CHECK(detect_format("# A comment\na: 1") == format::text);
  CHECK(detect_format("a: 1", "b.json") == format::json);
  CHECK(detect_format("", "b.pbtxt") == format::text);
  CHECK((tfproto::is_utf8("caf\xc3\xa9") && !tfproto::is_utf8("\xed\xa0\x80")));
}

TEST_CASE("a fit counts the fields that a type explains, and those that it does not") {
  const auto fit_of = [](const string& bytes) {
    return tfproto::io::measure_fit(tfproto::descriptor<entries>(), bytes);
  };
  const string sound = nested(1, nested(1, "a") + nested(2, "b"));
  const tfproto::io::message_fit whole = fit_of(sound + sound);
  CHECK((whole.perfect() && whole.known == 6 && whole.variety == 3 && whole.depth == 1));
  // A number that the type lacks, another wire type, and a singular field given again.
  CHECK(fit_of(number(9, 1) + number(1, 1) + nested(1, nested(1, "a") + nested(1, "b"))).unknown ==
        3);
  CHECK(fit_of(nested(1, nested(1, "\xff"))).broken == 1);
  CHECK(fit_of(sound.substr(0, sound.size() - 1)).cut);
  CHECK(fit_of(sound + number(9, 1)).score() < fit_of(sound).score());
}

TEST_CASE("compressed records, whose marks are weak") {
  CHECK(detect_bytes(support::read_file(support::source_path("tests/data/ids.tfrecord.snappy"))) ==
        snappy);
  // zlib's stream of 20 zeros with a window of 512 bytes, and a message with a header's bytes.
  CHECK(detect_bytes(from_hex("1895 6360 c004 00 00140001")) == zlib);
  CHECK(detect_bytes(from_hex("081d 1204 12020803")) == unknown);
  CHECK(detect_bytes("HK is not compressed") == unknown);
}

TEST_CASE("a model that is cut off keeps its kind, and nothing past its end is read") {
  const string model = sample("linear/saved_model.pb");
  const string graph = support::read_file(support::source_path("tests/data/small_graph.pb"));
  support::guarded_buffer buffer(4096);
  for (std::size_t size = 1; size < 2000; ++size) {
    const auto of_model = detect_bytes(buffer.copy_to_tail(model.substr(0, size)));
    const auto of_graph = detect_bytes(buffer.copy_to_tail(graph.substr(0, size)));
    CHECK((of_model == saved_model || (size < 64 && of_model == unknown)));
    CHECK((of_graph == graph_def || (size < 64 && of_graph == unknown)));
  }
}

}  // namespace
}  // namespace models::kinds
