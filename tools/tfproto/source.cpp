#include "source.hpp"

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

source::source(const source_options& options)
    : name_(options.path == "-" ? "standard input" : options.path),
      type_(options.type.empty() ? nullptr : &find_type(options.type)) {
  using tfproto::io::file;
  file_ = expect(options.path == "-" ? file::read(stdin) : file::open(options.path), name_);
  if (file_.bytes().empty() && type_ == nullptr) throw input_error(name_ + ": the file is empty");
  const format from = options.from ? *options.from : detect_format(options.path, file_.bytes());
  if (from == format::binary) {
    read_binary();
  } else {
    read_written(from, options);
  }
}

void source::read_binary() {
  if (type_ == nullptr) {
    type_ = &choose_type(detect_binary_type(file_.bytes()), name_);
  } else if (const tfproto::message_type* actual = contradict(*type_, file_.bytes())) {
    throw input_error(name_ + ": this is a " + std::string(actual->full_name()) + ", not a " +
                      std::string(type_->full_name()));
  }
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
