// Tells what kind of file some bytes are.
#pragma once

#include <tfproto/core/format.hpp>
#include <tfproto/detail/base/bytes.hpp>
#include <tfproto/detail/io/kind/outline.hpp>
#include <tfproto/detail/io/kind/text.hpp>
#include <tfproto/detail/io/record_format.hpp>

namespace tfproto::io {

/// New kinds may be added at the end.
enum class file_kind : std::uint8_t {
  unknown,  ///< Anything else, which includes most other messages.
  empty,
  graph_def,  ///< This and the next two are binary or in the text format.
  meta_graph_def,
  saved_model,
  checkpoint,
  checkpoint_state,  ///< The text file named `checkpoint`.
  tfrecord,          ///< Not compressed. A compressed one is `gzip`, `zlib` or `snappy`.
  events,
  gzip,
  zlib,
  tflite,
  hdf5,
  keras,
  zip,
  onnx,
  npy,
  git_lfs_pointer,
  html,
  snappy,           ///< A TFRecord file, compressed with Snappy.
  chunked_message,  ///< Such as saved_model.cpb.
  safetensors,
};

}  // namespace tfproto::io

namespace tfproto::io::inline TFPROTO_ABI {

/// With its article, for a message: "a SavedModel", "an HTML page".
constexpr std::string_view describe(file_kind kind) noexcept {
  constexpr std::string_view names[] = {
      "a file of unknown kind",
      "an empty file",
      "a GraphDef",
      "a MetaGraphDef",
      "a SavedModel",
      "a checkpoint",
      "a checkpoint state file",
      "a TFRecord file",
      "a TFRecord file of TensorBoard events",
      "a gzip file",
      "a zlib stream",
      "a TFLite model",
      "an HDF5 file",
      "a .keras zip archive",
      "a zip archive",
      "an ONNX model",
      "a NumPy .npy file",
      "a Git LFS pointer",
      "an HTML page",
      "a Snappy TFRecord file",
      "a message in chunks",
      "a .safetensors file",
  };
  const auto index = static_cast<std::size_t>(kind);
  return names[index < std::size(names) ? index : 0];
}

}  // namespace tfproto::io::inline TFPROTO_ABI

namespace tfproto::detail::inline TFPROTO_ABI {

inline constexpr std::size_t table_footer_size = 48;
TFPROTO_LOCAL inline constexpr std::string_view table_magic = "\x57\xfb\x80\x8b\x24\x75\x47\xdb";

inline bool has_table_footer(std::string_view bytes) noexcept {
  return bytes.size() >= table_footer_size && bytes.ends_with(table_magic);
}

constexpr bool contains(std::string_view text, std::string_view part) noexcept {
  return text.find(part) != std::string_view::npos;
}

/// A log begins with an Event that has a time and the format's version.
inline bool is_first_event(std::string_view record) noexcept {
  return record.starts_with('\x09') && contains(record.substr(0, 40), "brain.Event:");
}

inline io::file_kind kind_by_magic(std::string_view bytes) noexcept {
  using enum io::file_kind;
  using namespace std::string_view_literals;
  // A table's first entry is its header, so one that is cut off is still known.
  if (has_table_footer(bytes) || (contains(bytes.substr(0, 8), "\0\0\x06\x08"sv) &&
                                  contains(bytes.substr(0, 16), "\x1a\x02\x08\x01"))) {
    return checkpoint;
  }
  // JSON follows the header's length, which is below 2^32 and can look like a magic number.
  if (bytes.size() > 9 && bytes.substr(4, 6) == "\0\0\0\0{\""sv) return safetensors;
  if (bytes.starts_with("\x1f\x8b")) return gzip;
  if (bytes.starts_with("\x89HDF\r\n\x1a\n")) return hdf5;
  if (bytes.starts_with("\x83\xaf\x70\xd1\x0d\x88\x4a\x3f")) return chunked_message;
  if (bytes.starts_with("\x93NUMPY")) return npy;
  if (bytes.size() >= 8 && bytes.substr(4, 4) == "TFL3") return tflite;
  if (bytes.starts_with("PK\x03\x04") || bytes.starts_with("PK\x05\x06")) {
    const std::string_view head = bytes.substr(0, 4096);
    const std::string_view directory = bytes.substr(most<std::size_t>(bytes.size(), 4096) - 4096);
    const bool marked = contains(head, "keras_version") || contains(directory, "model.weights.");
    return marked ? keras : zip;
  }
  if (bytes.size() < 8 || !starts_with_zlib_header(bytes)) return unknown;
  if (bytes[0] == 'x') return zlib;
  // The header of a smaller window can begin a message or some text too.
  outline field(bytes);
  while (field.next()) continue;
  return field.failed() && has_control_bytes(bytes.substr(0, sniffed_size)) ? zlib : unknown;
}

inline io::file_kind kind_by_words(std::string_view bytes) noexcept {
  using enum io::file_kind;
  const std::string_view head = bytes.substr(0, sniffed_size);
  const std::string_view words = first_words(head);
  if (words.starts_with("version https://git-lfs.github.com/spec/") ||
      words.starts_with("version https://hawser.github.com/spec/")) {
    return git_lfs_pointer;
  }
  if (has_control_bytes(head)) return unknown;
  if (is_html(words)) return html;
  const std::string_view field = first_field_name(words);
  if (field == "saved_model_schema_version" || field == "meta_graphs") return saved_model;
  if (field == "meta_info_def" || field == "graph_def") return meta_graph_def;
  if (field == "library" || field == "versions") return graph_def;
  if (field == "node" && (contains(words, "op:") || contains(words, "op :"))) return graph_def;
  if (field == "model_checkpoint_path" || field == "all_model_checkpoint_paths") {
    return checkpoint_state;
  }
  return unknown;
}

}  // namespace tfproto::detail::inline TFPROTO_ABI

namespace tfproto::io::inline TFPROTO_ABI {

/// Goes by a few fields and the two ends, so a file that is cut off or corrupt further on keeps its
/// kind. A message has no mark, so its kind is a guess. A checkpoint's data shard is `unknown`.
inline file_kind detect_bytes(detail::input_bytes in) noexcept {
  const std::string_view bytes = in.bytes;
  if (bytes.empty()) return file_kind::empty;
  // First, since a record's length can be any other kind's magic number.
  if (detail::starts_with_record_header(bytes)) {
    return detail::is_first_event(bytes.substr(12)) ? file_kind::events : file_kind::tfrecord;
  }
  if (detail::starts_with_snappy_records(bytes).value_or(false)) return file_kind::snappy;
  if (detail::outlines_graph(bytes)) return file_kind::graph_def;
  if (detail::outlines_saved_model(bytes)) return file_kind::saved_model;
  if (detail::outlines_meta_graph(bytes, false)) return file_kind::meta_graph_def;
  if (detail::outlines_onnx(bytes)) return file_kind::onnx;
  const file_kind marked = detail::kind_by_magic(bytes);
  return marked != file_kind::unknown ? marked : detail::kind_by_words(bytes);
}

/// How a message is written, from the file's name where that is clear, and otherwise from its first
/// bytes.
inline format detect_format(detail::input_bytes in, std::string_view name = {}) noexcept {
  const std::string_view bytes = in.bytes;
  using enum format;
  const std::string_view head = bytes.substr(0, detail::sniffed_size);
  const std::string_view words = detail::first_words(head);
  const format written = words.starts_with('{') ? json : text;
  if (name.ends_with(".json")) return json;
  for (const std::string_view ending : {".pbtxt", ".txtpb", ".textproto", ".prototxt"}) {
    if (name.ends_with(ending)) return written;
  }
  if (bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff")) return text;
  if (detail::has_control_bytes(head)) return binary;
  if (words.empty()) return head.starts_with('#') ? text : binary;
  // A short binary message can be all printable. Text has a colon or a brace in its first field.
  return words.find_first_of(":{<") != std::string_view::npos ? written : binary;
}

/// "this is an HTML page, not a checkpoint", and what to do where that is known. A message has no
/// mark, so its kind is a guess, unless it is `certain` from the files around it.
TFPROTO_COLD inline error wrong_kind_error(file_kind kind, std::string_view wanted,
                                           bool certain = false) noexcept {
  using enum file_kind;
  if (kind == empty) {
    return detail::make_error(errc::truncated, {"the file is empty, as after a failed download"});
  }
  const char* advice = "";
  if (kind == git_lfs_pointer) advice = "; fetch the real file with `git lfs pull`";
  if (kind == html) advice = "; a download may have saved a web page in place of the file";
  if (kind == gzip || kind == zlib)
    advice = "; unpack it, or read it as a compressed TFRecord file";
  if (kind == chunked_message) advice = "; io::saved_model::open or io::join_chunks joins them";
  if (kind == zip) advice = "; unpack it";
  if (kind == keras || kind == hdf5) advice = "; Keras can export a model as a SavedModel";
  const bool guessed = !certain && (kind == graph_def || kind == meta_graph_def ||
                                    kind == saved_model || kind == onnx);
  return detail::make_error(errc::invalid_argument,
                            {guessed ? "by the look of its fields, this is " : "this is ",
                             describe(kind), ", not a ", wanted, advice});
}

}  // namespace tfproto::io::inline TFPROTO_ABI
