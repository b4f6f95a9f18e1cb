#include "source.hpp"

#include <tfproto/io/load.hpp>

#include "chunks.hpp"
#include "gzip.hpp"
#include "output_name.hpp"
#include "problems.hpp"

namespace tool {
namespace {

using tfproto::io::file_kind;

/// Null unless a file of this kind is one built-in message.
const message_type* type_of_kind(file_kind kind) {
  if (kind == file_kind::graph_def) return &tensorflow_type("GraphDef");
  if (kind == file_kind::meta_graph_def) return &tensorflow_type("MetaGraphDef");
  if (kind == file_kind::saved_model) return &tensorflow_type("SavedModel");
  return kind == file_kind::checkpoint_state ? &tensorflow_type("CheckpointState") : nullptr;
}

const char* advice_for(file_kind kind, const schema_set& schemas) {
  using enum file_kind;
  if (kind == tfrecord || kind == events || kind == gzip || kind == zlib)
    return "; see `tfproto records`";
  if (kind == checkpoint || kind == npy || kind == safetensors) return "; see `tfproto tensors`";
  if (kind != onnx) return "";
  return schemas.find("onnx.ModelProto") != nullptr ? "; its type is onnx.ModelProto"
                                                    : "; give its schema with --proto onnx.proto";
}

}  // namespace

tfproto::transcode_options source_options::reading(tfproto::transcode_options style) const {
  style.ignore_unknown_fields = ignore_unknown_fields;
  style.unknown_any_as_bytes = unknown_any_as_bytes;
  style.find_type = [this](std::string_view full_name) { return schemas.find(full_name); };
  style.max_depth = limits.max_depth;
  style.max_size = limits.max_size;
  style.max_memory = limits.max_memory;
  return style;
}

input::input(const source_options& options)
    : name(options.path == "-" ? "standard input" : harmless(options.path)) {
  const std::string& path = options.path;
  const tfproto::io::file_options limit{options.limits.max_size};
  std::error_code unused;
  if (path == "-") {
    file = expect(tfproto::io::file::read(stdin, limit), name);
  } else if (options.schemas.pool() != nullptr && std::filesystem::is_regular_file(path, unused)) {
    // The name of somebody's own file, such as `level.index`, does not mean what TensorFlow's do.
    on_disk = true;
    file = expect(tfproto::io::file::open(path, limit), name);
    kind = tfproto::io::detect_bytes(file.bytes());
  } else {
    on_disk = true;
    kind = expect(tfproto::io::detect_file(path), name);
    if (kind == file_kind::checkpoint) return;
    const std::filesystem::path found =
        expect(tfproto::io::find_message_file(tfjs::model_file(path)), name);
    file = expect(tfproto::io::file::open(found, limit), name);
    on_disk = std::filesystem::is_regular_file(found, unused);
    if (found != path) {
      name = harmless(found.string());
      // The folder is a SavedModel's even if the file in it is something else.
      const file_kind inside = tfproto::io::detect_bytes(file.bytes());
      if (inside != file_kind::unknown) kind = inside;
    }
  }
  if (!on_disk) kind = tfproto::io::detect_bytes(file.bytes());
  if (options.schemas.pool() != nullptr) unpack_gzip(*this, options.limits);
  if (kind == file_kind::snappy) kind = file_kind::tfrecord;
}

written_message::written_message(std::string_view text, format from, const message_type* type,
                                 const source_options& options) {
  const tfproto::result<type_list> possible =
      type != nullptr ? type_list{type}
                      : types_with_most_names(text, from, options.reading(), options.schemas);
  if (!possible) {
    failure = possible.error();
    return;
  }
  for (const message_type* tried : *possible) {
    losses own;
    tfproto::result<std::string> wire =
        transcoded(*tried, text, from, format::binary, own.heard_by(options.reading()));
    if (!wire) {
      const tfproto::error& reason = wire.error();
      if (failure && reason.offset() <= failure->offset()) continue;
      failure = reason;
      const bool by_type = reason.code() == tfproto::errc::unknown_name || !reason.path().empty();
      caveat = type == nullptr && by_type ? if_guessed_right(*tried) : "";
    } else if (made.best.empty() || own.count() < lost.count()) {
      made.best = {tried};
      bytes = std::move(*wire);
      lost = std::move(own);
    } else if (own.count() == lost.count()) {
      made.best.push_back(tried);
    }
  }
  if (made.best.empty()) return;
  failure.reset();
  made.doubtful = lost.count() != 0;
  const message_type* const first = made.best.front();
  made.break_tie(options.schemas);
  if (made.best.front() == first) return;
  bytes = transcoded(*made.best.front(), text, from, format::binary, options.reading()).value();
}

source::source(input opened, const source_options& options)
    : name_(std::move(opened.name)), file_(std::move(opened.file)), type_(options.named_type()) {
  const format from = options.from.value_or(tfproto::io::detect_format(file_.bytes(), name_));
  if (from == format::json && read_tfjs(opened.on_disk, options)) return;
  const bool chunked = opened.kind == file_kind::chunked_message;
  if (!chunked) require_message(opened.kind, from, options.schemas);
  if (chunked || opened.kind == file_kind::saved_model) {
    if (opened.on_disk) {
      const std::filesystem::path path = options.path;
      model_folder_ = std::filesystem::is_directory(path) ? path : path.parent_path();
      if (model_folder_.empty()) model_folder_ = ".";
    }
    if (type_ == nullptr && std::filesystem::path(name_).stem() == "saved_model")
      type_ = options.schemas.find("tensorflow.SavedModel");
  }
  guessed_ = type_ == nullptr;
  if (chunked) {
    if (guessed_) type_ = &tensorflow_type("SavedModel");
    converted_ = expect(joined_chunks(*type_, file_.bytes(), options.limits), name_);
    file_ = {};
    return;
  }
  if (from == format::binary || !read_written(from, options)) read_binary(opened.kind, options);
}

bool source::read_tfjs(bool on_disk, const source_options& options) {
  const message_type& graph = tensorflow_type("GraphDef");
  const bool meta_graph = type_ == &tensorflow_type("MetaGraphDef");
  if (type_ == nullptr ? options.schemas.pool() != nullptr : type_ != &graph && !meta_graph)
    return false;
  tfjs::read_options settings{name_, {}, meta_graph, options.limits, options.reading()};
  if (on_disk) settings.path = tfjs::model_file(options.path);
  tfjs_ = tfjs::read_model(file_.bytes(), settings);
  if (!tfjs_) return false;
  if (!meta_graph) type_ = &graph;
  converted_ = std::move(tfjs_->message);
  return true;
}

void source::require_message(file_kind kind, format from, const schema_set& schemas) const {
  const std::string_view bytes = file_.bytes();
  const bool own = schemas.pool() != nullptr;
  const std::string_view wanted = type_ != nullptr ? type_->full_name
                                  : own            ? "message of the schema"
                                                   : "message that tfproto reads";
  tfproto::result<void> fits;
  if (kind == file_kind::checkpoint && bytes.empty()) {
    fits = tfproto::io::wrong_kind_error(kind, wanted);
  } else if (type_ != nullptr) {
    const std::string file_name = std::filesystem::path(name_).filename();
    fits = tfproto::io::check_kind(*type_, bytes, from, file_name);
  } else if (kind != file_kind::unknown && type_of_kind(kind) == nullptr) {
    const guess made = guess_binary_type(bytes, schemas);
    // A model may be of a newer schema, or cut off.
    const bool passes = made.fit.perfect() || (own && kind == file_kind::onnx);
    if (made.best.empty() || !passes || bytes.empty())
      fits = tfproto::io::wrong_kind_error(kind, wanted);
  }
  if (fits) return;
  std::string text = name_ + ": " + explain(fits.error());
  if (const message_type* held = type_of_first_record(bytes, schemas)) {
    text.append("; its first record looks like a ").append(held->full_name);
  }
  throw input_error(text + advice_for(kind, schemas));
}

void source::read_binary(file_kind kind, const source_options& options) {
  const std::string_view bytes = file_.bytes();
  if (guessed_ && bytes.size() >= 64 && bytes.find_first_not_of('\0') == std::string_view::npos) {
    throw input_error(name_ + ": the file is all zeros, as after an unfinished download");
  }
  guess made = guessed_ ? guess_binary_type(bytes, options.schemas)
                        : guess{{type_}, tfproto::io::measure_fit(*type_, bytes)};
  const bool sound = !made.best.empty() && made.fit.broken == 0 && !made.fit.cut;
  if (!guessed_) {
    const std::string other = contradict(*type_, made.fit, bytes, options.schemas);
    if (!other.empty()) throw input_error(name_ + ": " + other);
  } else if (made.best.empty() && options.schemas.pool() == nullptr) {
    // A model that is corrupt soon after its start fits nothing, but its outline remains.
    if (const message_type* outlined = type_of_kind(kind)) made = {{outlined}};
  }
  if (!sound) {
    const message_type& likely = made.best.empty() ? no_fields : *made.best.front();
    if (const auto read = read_through(likely, bytes, format::binary, options.reading()); !read) {
      const tfproto::error damage = tfproto::io::explain_damage(likely, bytes, read.error());
      if (damage.cause() != read.error().cause()) throw input_error(name_ + ": " + explain(damage));
    }
  }
  if (guessed_) type_ = &made.choose(name_, options.schemas);
}

/// False if the file is binary after all: a message of a few strings can be all printable.
bool source::read_written(format from, const source_options& options) {
  const std::string_view text = file_.bytes();
  written_message read(text, from, type_, options);
  if (read.made.best.empty() && !options.from &&
      format_of_name(name_).value_or(format::binary) == format::binary) {
    const tfproto::io::message_fit fit = guessed_ ? guess_binary_type(text, options.schemas).fit
                                                  : tfproto::io::measure_fit(*type_, text);
    if (fit.perfect() && fit.known != 0) return false;
  }
  if (read.failure) throw input_error(name_ + ": " + explain(*read.failure) + read.caveat);
  if (guessed_) type_ = &read.made.choose(name_, options.schemas);
  read.lost.report(name_, *type_, losses::at_line_in(text));
  converted_ = std::move(read.bytes);
  return true;
}

}  // namespace tool
