#include "source.hpp"

#include <tfproto/io/load.hpp>
#include <tfproto/json/read.hpp>
#include <tfproto/text/read.hpp>

#include "built_in.hpp"
#include "problems.hpp"

namespace tool {
namespace {

tfproto::result<std::string> json_to_wire(const tfproto::message_type& type, std::string_view json,
                                          const source_options& options) {
  struct job {
    const tfproto::message_type* type;
    std::string bytes;
  } work{&type, {}};
  const tfproto::result<void> read = tfproto::detail::parse_json(
      json, nullptr,
      {.ignore_unknown_fields = options.ignore_unknown_fields,
       .unknown_any_as_bytes = options.unknown_any_as_bytes,
       .types = built_in_types(),
       .max_depth = options.limits.max_depth,
       .max_size = options.limits.max_size,
       .max_memory = options.limits.max_memory},
      &work, [](void* target, tfproto::detail::token t, tfproto::detail::json_reader& reader) {
        job& own = *static_cast<job*>(target);
        const tfproto::detail::string_sink<std::string> append{&own.bytes};
        return calls_of(*own.type).read_json(tfproto::detail::sink_ref(append), t, reader);
      });
  if (!read) return read.error();
  return std::move(work.bytes);
}

tfproto::result<std::string> to_wire(const tfproto::message_type& type, format from,
                                     std::string_view text, const source_options& options) {
  if (from == format::json) return json_to_wire(type, text, options);
  return tfproto::detail::text_to_wire(type.descriptor(), text,
                                       {.ignore_unknown_fields = options.ignore_unknown_fields,
                                        .types = built_in_types(),
                                        .max_depth = options.limits.max_depth,
                                        .max_size = options.limits.max_size,
                                        .max_memory = options.limits.max_memory});
}

}  // namespace

input::input(const source_options& options)
    : name(options.path == "-" ? "standard input" : options.path) {
  using tfproto::io::file_kind;
  const std::string& path = options.path;
  const tfproto::io::file_options limit{options.limits.max_size};
  if (path == "-") {
    file = expect(tfproto::io::file::read(stdin, limit), name);
  } else {
    on_disk = true;
    kind = expect(tfproto::io::detect_file(path), name);
    if (kind == file_kind::checkpoint) return;
    const std::filesystem::path found =
        expect(tfproto::detail::message_file(path, "tensorflow.SavedModel"), name);
    file = expect(tfproto::io::file::open(found, limit), name);
    on_disk = tfproto::detail::is_file(found);
    if (found != path) {
      name = found.string();
      // The folder is a SavedModel's even if the file in it is something else.
      const file_kind inside = tfproto::io::detect_bytes(file.bytes());
      if (inside != file_kind::unknown) kind = inside;
    }
  }
  if (!on_disk) kind = tfproto::io::detect_bytes(file.bytes());
}

source::source(input opened, const source_options& options)
    : name_(std::move(opened.name)),
      file_(std::move(opened.file)),
      type_(options.type.empty() ? nullptr : &find_type(options.type)) {
  const format from = options.from.value_or(tfproto::detail::guess_format(name_, file_.bytes()));
  require_message(opened.kind, from);
  const std::string_view known = tfproto::detail::message_of_kind(opened.kind);
  // Other messages can have a GraphDef's outline, so that is left to the closer look below.
  if (type_ == nullptr && opened.kind != tfproto::io::file_kind::graph_def)
    type_ = built_in_types().find(known);
  if (from == format::binary) {
    read_binary(options);
  } else {
    read_written(from, options);
  }
}

void source::require_message(tfproto::io::file_kind kind, format from) const {
  using enum tfproto::io::file_kind;
  const std::string_view bytes = file_.bytes();
  std::optional<tfproto::error> wrong;
  const std::string_view wanted =
      type_ != nullptr ? type_->full_name() : "message that tfproto reads";
  if (kind == checkpoint && bytes.empty()) {
    wrong = tfproto::detail::wrong_kind_error(kind, wanted);
  } else if (type_ != nullptr) {
    const tfproto::result<void> fits =
        tfproto::detail::require_kind(type_->descriptor(), bytes, from);
    if (!fits) wrong = fits.error();
  } else if (kind != unknown &&
             built_in_types().find(tfproto::detail::message_of_kind(kind)) == nullptr) {
    const type_list types = detect_binary_type(bytes);
    if (types.empty() ||
        !tfproto::detail::fitter::measure(types[0]->descriptor(), bytes).perfect()) {
      wrong = tfproto::detail::wrong_kind_error(kind, wanted);
    }
  }
  if (!wrong) return;
  const bool records = kind == tfrecord || kind == events || kind == gzip || kind == zlib;
  throw input_error(name_ + ": " + explain(*wrong) +
                    (records              ? "; see `tfproto records`"
                     : kind == checkpoint ? "; see `tfproto tensors`"
                                          : ""));
}

void source::read_binary(const source_options& options) {
  const bool unfinished =
      tfproto::detail::ends_early(file_.bytes()) || tfproto::detail::ends_in_zeros(file_.bytes());
  if (type_ == nullptr && unfinished &&
      file_.bytes().find_first_not_of('\0') == std::string_view::npos) {
    throw input_error(name_ + ": the file is all zeros, as after an unfinished download");
  }
  if (const char* damage = tfproto::detail::text_damage(file_.bytes())) {
    const type_list types = type_ != nullptr ? type_list{type_} : detect_binary_type(file_.bytes());
    const auto is_broken = [&](const tfproto::message_type* type) {
      const tfproto::detail::fit own =
          tfproto::detail::fitter::measure(type->descriptor(), file_.bytes());
      return own.broken != 0 || own.cut;
    };
    if (std::all_of(types.begin(), types.end(), is_broken))
      throw input_error(name_ + ": " + damage);
  }
  if (type_ == nullptr) {
    type_ = &choose_type(detect_binary_type(file_.bytes()), name_);
  } else if (const tfproto::message_type* actual = contradict(*type_, file_.bytes())) {
    throw input_error(name_ + ": this is a " + std::string(actual->full_name()) + ", not a " +
                      std::string(type_->full_name()));
  }
  if (!unfinished) return;
  const auto discard = [](std::string_view /*bytes*/) {};
  const tfproto::result<void> read =
      calls_of(*type_).normalize(file_.bytes(), tfproto::detail::sink_ref(discard), options.limits);
  if (read) return;
  throw input_error(
      name_ + ": " +
      explain(tfproto::detail::diagnose(type_->descriptor(), file_.bytes(), read.error())));
}

void source::read_written(format from, const source_options& options) {
  expect(tfproto::detail::text_start(file_.bytes()), name_);
  type_list fitting;
  std::optional<tfproto::error> furthest;
  for (const auto* type :
       type_ != nullptr ? type_list{type_} : detect_written_type(file_.bytes())) {
    tfproto::result<std::string> bytes = to_wire(*type, from, file_.bytes(), options);
    if (bytes) {
      if (fitting.empty()) converted_ = std::move(*bytes);
      fitting.push_back(type);
    } else if (!furthest || bytes.error().offset() > furthest->offset()) {
      furthest = bytes.error();
    }
  }
  if (fitting.empty() && furthest) throw input_error(name_ + ": " + explain(*furthest));
  type_ = &choose_type(fitting, name_);
}

}  // namespace tool
