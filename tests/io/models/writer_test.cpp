// Writing checkpoints and SavedModels. The expected bytes are those of the files that TensorFlow
// wrote: see write_data.py.
#include <tfproto/io/saved_model_writer.hpp>

#include <random>

#include "readers.hpp"

namespace models {
namespace {

namespace fs = std::filesystem;
namespace io = tfproto::io;
namespace tf = tfproto::tf;
using io::checkpoint;
using io::checkpoint_writer;
using io::saved_model_writer;
using tfproto::errc;

const string one_shard = ".data-00000-of-00001";

checkpoint_writer writer_at(const fs::path& prefix, io::checkpoint_writer_options options = {}) {
  options.sync = false;
  return checkpoint_writer::open(prefix, options).value();
}

saved_model_writer model_writer_at(const fs::path& path) {
  return saved_model_writer::open(path, {.sync = false}).value();
}

string bytes_at(const fs::path& path) { return support::read_file(path.string()); }

/// Every file and empty folder, with a space after each.
string tree_of(const fs::path& root) {
  std::set<string> names;
  for (const fs::path& path : fs::recursive_directory_iterator(root)) {
    if (!fs::is_directory(path) || fs::is_empty(path))
      names.insert(path.lexically_relative(root).generic_string());
  }
  string joined;
  for (const string& name : names) (joined += name) += ' ';
  return joined;
}

tf::TensorProto floats_of(const std::vector<float>& values, tf::shape_ref shape) {
  return tf::make_tensor(values, shape).value();
}

std::vector<float> floats_in(const checkpoint& saved, std::string_view name) {
  return tf::tensor_values<float>(saved.read(name).value()).value();
}

TEST_CASE("a checkpoint that is copied or written anew has TensorFlow's bytes") {
  const folder run;
  const auto check_files = [&](const string& original) {
    CHECK(bytes_at(run / "new.index") == sample(original + ".index"));
    CHECK(bytes_at(run / ("new" + one_shard)) == sample(original + one_shard));
    CHECK(tree_of(run.path()) == "new" + one_shard + " new.index ");
#ifdef __EMSCRIPTEN__
    // With no hard links, a checkpoint that replaces another keeps an empty shard more.
    fs::remove(run / "new.index");
    fs::remove(run / ("new" + one_shard));
#endif
  };
  for (const string name : {"variant/ckpt", "bools/ckpt", "constant/variables/variables",
                            "keras/variables/variables"}) {
    INFO(name);
    for (const bool mapped : {true, false}) {
      checkpoint_writer out = checkpoint_writer::open(run / "new", {.sync = mapped}).value();
      REQUIRE(out.copy_rest(checkpoint::open(sample_path(name), {.map_files = mapped}).value()));
      REQUIRE(out.commit());
      check_files(name);
    }
  }
  for (const string name : {"variant/ckpt", "constant/variables/variables"}) {
    const checkpoint saved = checkpoint::open(sample_path(name)).value();
    const std::string_view key = saved.entries()[0].key;
    checkpoint_writer out = writer_at(run / "new");
    REQUIRE((out.write(key, saved.read(key).value()) && out.commit()));
    check_files(name);
  }
}

TEST_CASE("every dtype is written whole, in pieces and as a copy, in any order and any shards") {
  std::mt19937 random(18);
  for (const string name : {"bundle/ckpt", "older/ckpt"}) {
    const checkpoint saved = checkpoint::open(sample_path(name)).value();
    std::vector<io::checkpoint_entry> entries(saved.entries().begin(), saved.entries().end());
    for (unsigned round = 0; round < 3; ++round) {
      const folder run;
      checkpoint_writer out = writer_at(
          run / "ckpt", {.max_shard_size = 100U << 3 * round, .alignment = 1U << 3 * round});
      std::shuffle(entries.begin(), entries.end(), random);
      for (const io::checkpoint_entry& entry : entries) {
        const tf::TensorProto tensor = saved.read(entry.key).value();
        if (round == 0) REQUIRE(out.copy(saved, entry.key));
        if (round == 1) REQUIRE(out.write(entry.key, tensor));
        if (round != 2) continue;
        REQUIRE(out.begin(entry.key, entry.dtype, entry.shape));
        for (const string& text : tensor.string_val) REQUIRE(out.append(text));
        for (std::string_view rest = tensor.tensor_content; !rest.empty();) {
          const std::string_view piece = rest.substr(0, random() % 7 * (1 + rest.size() / 20));
          REQUIRE(out.append(piece));
          rest.remove_prefix(piece.size());
        }
      }
      REQUIRE(out.commit());
      const checkpoint written = checkpoint::open(run / "ckpt").value();
      check_against(written, sample_path(name + ".expected.tsv"));
      CHECK(!fs::exists(run / ("ckpt" + one_shard)));
      tfproto::arena pool;
      const char* const first = written.read("float64", pool).value().tensor_content.data();
      CHECK(reinterpret_cast<std::uintptr_t>(first) % (1U << 3 * round) == 0);
    }
  }
}

TEST_CASE("slices stay slices, also under another key") {
  const folder run;
  const checkpoint saved = checkpoint::open(sample_path("bundle")).value();
  checkpoint_writer out = writer_at(run / "ckpt");
  REQUIRE((out.copy(saved, "tiles", "moved") && out.commit()));
  const checkpoint written = checkpoint::open(run / "ckpt").value();
  CHECK(written.read("moved").value().tensor_content == saved.read("tiles").value().tensor_content);
  CHECK(bytes_at(run / "ckpt.index").find(string("\0moved\0\1", 8)) != string::npos);
}

TEST_CASE("a copy from a big-endian machine is little-endian") {
  const string shorts = number(1, 5) + nested(2, nested(2, number(1, 2))) + number(5, 4) + '\x35' +
                        fixed(masked_crc("abcd"));
  const string entries =
      table_entry(0, "", number(1, 1) + number(2, 1)) + table_entry(0, "t", shorts);
  const string index = table_forge().add("u", block_of(entries)).finish();
  const folder run;
  checkpoint_writer out = writer_at(run / "ckpt");
  REQUIRE((out.copy_rest(checkpoint::from_bytes(index, {"abcd"}).value()) && out.commit()));
  CHECK(bytes_at(run / ("ckpt" + one_shard)) == "badc");
}

TEST_CASE("typed and repeated values are spelled out, and an index has many blocks") {
  const folder run;
  checkpoint_writer out = writer_at(run / "ckpt");
  tf::TensorProto halves{.dtype = tf::DT_HALF, .tensor_shape = tf::make_shape({300'000})};
  REQUIRE(out.write("zeros", halves));
  halves.half_val.assign(140'000, 0x3c00);
  halves.half_val.back() = 0x4000;
  REQUIRE(out.write("halves", halves));
  tf::TensorProto words{.dtype = tf::DT_STRING, .tensor_shape = tf::make_shape({3})};
  words.string_val = {"a", "bc"};
  REQUIRE(out.write("words", words));
  const auto key = [](int i) { return std::to_string(i) + string(2000, '\xff'); };
  for (int i = 0; i < 400; ++i) REQUIRE(out.write(key(i), floats_of({float(i)}, {})));
  REQUIRE(out.commit());

  const checkpoint written = checkpoint::open(run / "ckpt").value();
  CHECK(written.read("zeros").value().tensor_content == string(600'000, '\0'));
  string expected;
  for (int i = 0; i < 300'000; ++i) expected += {'\0', i < 139'999 ? '\x3c' : '\x40'};
  CHECK(written.read("halves").value().tensor_content == expected);
  CHECK(written.read("words").value().string_val == std::vector<string>{"a", "bc", "bc"});
  for (int i = 0; i < 400; ++i) REQUIRE(floats_in(written, key(i))[0] == float(i));
}

TEST_CASE("a writer that fails or is dropped leaves the old checkpoint, and nothing else") {
  const folder run("bundle");
  const string before = tree_of(run.path());
  const checkpoint saved = checkpoint::open(run.path()).value();
  const tf::TensorProto one = floats_of({1}, {});
  const auto refuses = [&](errc code, std::string_view part,
                           const std::function<tfproto::result<void>(checkpoint_writer&)>& work) {
    for (const char* prefix : {"ckpt", "a/b/ckpt"}) {
      checkpoint_writer out = writer_at(run / prefix);
      REQUIRE(out.write("first", one));
      fails(work(out), code, part);
      CHECK(tree_of(run.path()) == before);
      fails(out.commit(), code, part);
    }
  };
  using writer = checkpoint_writer&;
  refuses(errc::duplicate, "first", [&](writer out) { return out.write("first", one); });
  refuses(errc::invalid_argument, "empty", [&](writer out) { return out.write("", one); });
  refuses(errc::invalid_argument, "no tensor lacks", [](writer out) { return out.append("x"); });
  refuses(errc::unsupported, "resource",
          [](writer out) { return out.begin("x", tf::DT_RESOURCE, {}); });
  refuses(errc::invalid_argument, "dim[0]",
          [](writer out) { return out.begin("x", tf::DT_FLOAT, {-1}); });
  refuses(errc::out_of_range, "2^63 bytes",
          [](writer out) { return out.begin("x", tf::DT_FLOAT, {INT64_MAX}); });
  refuses(errc::invalid_argument, "has room for 4",
          [](writer out) { return out.begin("x", tf::DT_FLOAT, {}).value(), out.append("12345"); });
  refuses(errc::truncated, "lacks 2 of its strings",
          [](writer out) { return out.begin("x", tf::DT_STRING, {2}).value(), out.commit(); });
  refuses(errc::not_found, "nobody", [&](writer out) { return out.replace(saved, "nobody", one); });
  refuses(errc::invalid_argument, "it is float[2,3], and the new value is float[]",
          [&](writer out) { return out.replace(saved, "float32", one); });
  refuses(errc::invalid_argument, "it is int32[2,3]", [&](writer out) {
    return out.replace(saved, "int32", floats_of({1, 2, 3, 4, 5, 6}, {2, 3}));
  });
  for (const char* key : {"float32", "string"}) {
    refuses(errc::malformed, "checksum does not match", [&](writer out) {
      const string index = sample("bundle/ckpt.index");
      string data = sample("bundle/ckpt.data-00000-of-00002");
      const tf::TensorProto values = saved.read(key).value();
      data[data.find(values.string_val.empty() ? values.tensor_content : values.string_val[1])] ^=
          1;
      return out.copy(checkpoint::from_bytes(index, {data}).value(), key);
    });
  }

  REQUIRE(writer_at(run / "ckpt").write("dropped", one));
  // Stopped at the shard, and then at the index.
  for (int allowed : {0, 1}) {
    checkpoint_writer out =
        writer_at(run / "ckpt", {.on_progress = [&](std::uint64_t) { return allowed-- > 0; }});
    REQUIRE(out.write("stopped", one));
    fails(out.commit(), errc::io, "stopped");
  }
  fails(checkpoint_writer::open(run.path()), errc::invalid_argument, "this is a folder");
  fails(checkpoint_writer::open(run / "ckpt.index/x"), errc::io, "cannot create");
  fails(checkpoint_writer::open(run / "x", {.alignment = 0}), errc::invalid_argument, "alignment");
  fs::permissions(run / "ckpt.index", fs::perms::owner_read);
  fails(checkpoint_writer::open(run / "ckpt"), errc::io, "read-only");
  CHECK(tree_of(run.path()) == before);
  check_against(checkpoint::open(run.path()).value(), sample_path("bundle/ckpt.expected.tsv"));
}

TEST_CASE("a checkpoint replaces the one that it is read from") {
  const folder run("bundle");
  fs::remove(run / "ckpt.expected.tsv");
  constexpr fs::perms secret = fs::perms::owner_read | fs::perms::owner_write;
  fs::permissions(run / "ckpt.index", secret);
  for (const float value : {2.0F, 3.0F}) {
    const checkpoint old = checkpoint::open(run / "ckpt").value();
    checkpoint_writer out = writer_at(run / "ckpt");
    REQUIRE((out.replace(old, "scalar", floats_of({value}, {})) && out.copy_rest(old)));
    CHECK(floats_in(checkpoint::open(run / "ckpt").value(), "scalar")[0] < value);
    REQUIRE((out.commit() && out.commit()));
    fails(out.append(""), errc::invalid_argument, "committed");
    CHECK(floats_in(old, "scalar")[0] < value);
    const checkpoint now = checkpoint::open(run / "ckpt").value();
    CHECK(floats_in(now, "scalar")[0] == value);
    CHECK(now.read("words").value().string_val == old.read("words").value().string_val);
#if !defined(_WIN32) && !defined(__EMSCRIPTEN__)
    CHECK(tree_of(run.path()) == "ckpt" + one_shard + " ckpt.index ");
    CHECK(fs::status(run / ("ckpt" + one_shard)).permissions() == secret);
#endif
  }
}

TEST_CASE("Keras's copy of a variable follows it") {
  const folder run;
  const checkpoint saved = checkpoint::open(sample_path("keras")).value();
  checkpoint_writer out = writer_at(run / "ckpt");
  REQUIRE((out.replace(saved, "dense/bias", floats_of({7, 8}, {2})) &&
           out.omit(saved, "out/kernel") && out.copy_rest(saved) && out.commit()));
  const checkpoint written = checkpoint::open(run / "ckpt").value();
  CHECK(written.entries().size() == saved.entries().size() - 2);
  string biases;
  for (const io::checkpoint_entry& entry : written.entries()) {
    if (entry.name.ends_with("bias") && floats_in(written, entry.key)[0] == 7) biases += entry.name;
  }
  CHECK(biases == "net/dense/biasnet/dense/bias");

  const checkpoint twins = checkpoint::open(sample_path("twins")).value();
  std::vector<std::string_view> keys;
  for (const io::checkpoint_entry& entry : twins.entries()) {
    if (entry.name.ends_with("bias")) keys.push_back(entry.key);
  }
  REQUIRE(keys.size() == 4);
  for (const bool with_copy : {false, true}) {
    out = writer_at(run / "twins");
    REQUIRE(out.write(keys[3], floats_of({1}, {1})));
    if (with_copy) REQUIRE((out.write(keys[0], floats_of({1}, {1})) && out.copy_rest(twins)));
    if (!with_copy) fails(out.copy_rest(twins), errc::duplicate, keys[0]);
  }
  out = writer_at(run / "twins");
  CHECK((out.write(keys[3], twins.read(keys[3]).value()) && out.copy_rest(twins)));
}

TEST_CASE("a SavedModel keeps all that is not given, and its fingerprint only while that is true") {
  const folder old("linear");
  for (const char* name : {"fingerprint.pb", "assets.extra/warmup", "debug/info.pb", ".git/HEAD"})
    old.write(name, name);
  const io::saved_model model = io::saved_model::open(old.path()).value();
  const checkpoint weights = model.variables().value();
  const string rest =
      "saved_model.pb variables/variables" + one_shard + " variables/variables.index ";
  const folder run;

  saved_model_writer out = saved_model_writer::open(run / "1/").value();
  REQUIRE((out.write_file("assets/./labels.txt", "ant\n") && out.omit_file("debug") &&
           out.copy_rest(model) && out.commit()));
  CHECK(tree_of(run / "1") == "assets.extra/warmup assets/labels.txt fingerprint.pb " + rest);
  CHECK(bytes_at(run / "1/assets/labels.txt") == "ant\n");
  CHECK(bytes_at(run / "1/saved_model.pb") == sample("linear/saved_model.pb"));

  out = model_writer_at(run / "2");
  REQUIRE(out.copy_rest(model));
  CHECK(out.omit_file("debug").error().code() == errc::duplicate);

  const string edited = "assets.extra/warmup assets/labels.txt debug/info.pb " + rest;
  out = model_writer_at(run / "1");
  tf::view::SavedModel message = model.message();
  message.saved_model_schema_version = 7;
  REQUIRE((out.write(message) && out.copy_rest(model) && out.commit()));
  CHECK(tree_of(run / "1") == edited);
  const io::saved_model reread = io::saved_model::open(run / "1").value();
  CHECK(reread.message().saved_model_schema_version == 7);

  // Elsewhere, inside the model itself, and in its place.
  for (const fs::path& target : {run / "2", old / "inner", old.path()}) {
    fs::remove_all(old / "inner");
    out = model_writer_at(target);
    REQUIRE((out.variables().replace(weights, "dense/bias", floats_of({3, 4}, {2})) &&
             out.copy_rest(model) && out.commit()));
    CHECK(tree_of(target) == (target == old.path() ? ".git/HEAD " : "") + edited);
    const checkpoint now = checkpoint::open(target).value();
    CHECK(floats_in(now, "dense/bias") == std::vector{3.0F, 4.0F});
    CHECK(floats_in(now, "dense/kernel") == floats_in(weights, "dense/kernel"));
  }

  const string parts[] = {sample("linear/saved_model.pb"),
                          sample("linear/variables/variables.index"),
                          sample("linear/variables/variables" + one_shard)};
  out = model_writer_at(run / "3");
  REQUIRE(out.copy_rest(io::saved_model::from_bytes(parts[0], parts[1], {parts[2]}).value()));
  REQUIRE(out.commit());
  CHECK(tree_of(run / "3") == rest);
  CHECK(bytes_at(run / "3/variables/variables.index") == parts[1]);
}

TEST_CASE("a SavedModel that cannot be written leaves the folder as it was") {
  const folder run;
  run.write("notes/todo.txt", "");
  fs::copy(sample_path("linear"), run / "model", fs::copy_options::recursive);
  const string before = tree_of(run.path());
  const io::saved_model model = io::saved_model::open(run / "model").value();
  fails(saved_model_writer::open(run / "notes"), errc::invalid_argument, "not a SavedModel");
  fails(saved_model_writer::open(run / "notes/todo.txt"), errc::invalid_argument, "not a Saved");
  fails(model_writer_at(run / "model").commit(), errc::missing_required, "saved_model.pb");
  fails(model_writer_at(run / "model").write(tf::view::SavedModel{}), errc::invalid_argument,
        "meta graph");
  for (const char* name : {"../out", "/out", "", "."})
    fails(model_writer_at(run / "model").write_file(name, ""), errc::invalid_argument, "inside");
  REQUIRE(model_writer_at(run / "a/b").copy_rest(model));

  saved_model_writer out = model_writer_at(run / "model");
  REQUIRE(out.copy_rest(model));
  REQUIRE(out.variables().write("late", floats_of({1}, {})));
  fails(out.commit(), errc::duplicate, "after the old ones");
  out = model_writer_at(run / "model");
  CHECK(!out.variables().append("x"));
  fails(out.copy_rest(model), errc::invalid_argument, "no tensor lacks");
  fails(out.commit(), errc::invalid_argument, "no tensor lacks");
  CHECK(tree_of(run.path()) == before);

#ifndef _WIN32
  fs::create_symlink("../../notes/todo.txt", run / "model/assets/linked");
  out = model_writer_at(run / "copy");
  REQUIRE((out.copy_rest(model) && out.commit()));
  CHECK(fs::is_regular_file(fs::symlink_status(run / "copy/assets/linked")));
  fs::create_symlink("../..", run / "model/assets/loop");
  fails(model_writer_at(run / "copy").copy_rest(model), errc::io, "assets/loop");
#endif
}

}  // namespace
}  // namespace models
