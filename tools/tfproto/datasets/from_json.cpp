#include "from_json.hpp"

#include <tfproto/tf/example_json.hpp>
#include <tfproto/wkt/wrappers.hpp>

#include "../problems.hpp"
#include "../report.hpp"
#include "../stream_printer.hpp"
#include "dataset.hpp"
#include "feature_table.hpp"

namespace tool {
namespace {

/// Turns a line into a record.
class line_reader {
 public:
  enum class form : std::uint8_t { proto_json, readable, base64 };

  line_reader(const message_type& type, form written, const tfproto::transcode_options& settings)
      : type_(type), form_(written), settings_(settings) {
    as_example_.sequence = is_sequence_example(type);
    as_example_.max_size = settings.max_size;
    as_example_.max_memory = settings.max_memory;
  }

  /// The record is valid until the next call.
  tfproto::result<std::string_view> read(std::string_view line) {
    record_.clear();
    const tfproto::result<void> done =
        form_ == form::readable
            ? tfproto::tf::example_from_json(line, keep_, as_example_)
            : transcode_into(keep_, type_, line, format::json, format::binary, settings_);
    if (!done) return done.error();
    return form_ == form::base64 ? first_field(record_, 1) : record_;
  }

 private:
  const message_type& type_;
  form form_;
  tfproto::transcode_options settings_;
  tfproto::tf::example_options as_example_;
  std::string record_;
  const byte_sink keep_ = [this](std::string_view piece) { record_ += piece; };
};

/// Goes by the first line that only one of the two forms reads. If neither does, it is ProtoJSON if
/// it has known fields among those that the user skips, and else of the form that reads further.
line_reader::form form_of_examples(const message_type& type, const batch& sample,
                                   const tfproto::transcode_options& settings) {
  using enum line_reader::form;
  tfproto::transcode_options strict = settings;
  strict.ignore_unknown_fields = false;
  line_reader as_proto(type, proto_json, strict);
  line_reader as_readable(type, readable, strict);
  for (const std::string_view line : items_of(sample)) {
    const auto first = as_proto.read(line);
    const auto second = as_readable.read(line);
    if (first && second) continue;
    if (first || second) return first ? proto_json : readable;
    if (!line_reader(type, proto_json, settings).read(line).value_or("").empty()) break;
    return second.error().offset() > first.error().offset() ? readable : proto_json;
  }
  return proto_json;
}

/// For a line that was refused as an Example or a SequenceExample: what else it would be.
std::string other_reading(std::string_view line, const message_type& type, line_reader::form tried,
                          const source_options& in) {
  using enum line_reader::form;
  const auto reads = [&](const message_type& as, line_reader::form written) {
    return !line_reader(as, written, in.reading()).read(line).value_or("").empty();
  };
  if (tried == readable && reads(type, proto_json))
    return "; this line is ProtoJSON, but the input is read in the readable form";
  if (tried == proto_json && reads(type, readable))
    return "; this line is in the readable form, but the input is read as ProtoJSON";
  const bool of_sequence = reads(tensorflow_type("SequenceExample"), tried);
  return of_sequence ? "; for a SequenceExample, give --type SequenceExample" : "";
}

std::string explain_line(const tfproto::error& reason, std::string_view name, std::uint64_t line) {
  const bool of_syntax = reason.code() == tfproto::errc::truncated ||
                         (reason.code() == tfproto::errc::malformed && reason.path().empty());
  return std::string(name) + ": " +
         explain(reason, "at " + std::to_string(line) + ':' +
                             std::to_string(std::max(reason.column(), 1U))) +
         (of_syntax ? "; each line must hold one whole record" : "");
}

/// What there is to say about some lines.
struct line_notes {
  losses lost{};
  feature_table features{};
  std::uint64_t last_line = 0;
};

/// Gathers the notes of all the lines, in order, and prints them.
class line_report {
 public:
  explicit line_report(const message_type& type) : type_(type) {}

  void begin_file(std::string_view name) {
    report_losses();
    lines_before_ += std::exchange(last_line_, 0);
    files_[lines_before_] = name;
  }

  void add(const line_notes& notes) {
    lost_.merge(notes.lost);
    features_.merge(notes.features, lines_before_);
    last_line_ = std::max(last_line_, notes.last_line);
  }

  void end() {
    report_losses();
    warn_of_mixed_types();
  }

 private:
  void report_losses() {
    if (files_.empty()) return;
    std::exchange(lost_, {}).report(
        std::string(files_.rbegin()->second), type_,
        [](std::uint64_t line) { return "in line " + std::to_string(line); });
  }

  std::string place_of(std::uint64_t position) const {
    const auto& [before, name] = *std::prev(files_.lower_bound(position));
    return " in line " + std::to_string(position - before) + " of " + std::string(name);
  }

  /// `tf.io.parse_example` refuses such a file, and a program that writes 1.0 as 1 makes one
  /// unasked.
  void warn_of_mixed_types() const {
    std::vector<feature_summary> rows = features_.rows();
    std::erase_if(rows, [](const feature_summary& row) { return row.type == "none"; });
    int warnings = 0;
    for (std::size_t i = 1; i < rows.size() && warnings < 10; ++i) {
      const feature_summary& a = rows[i - 1];
      const feature_summary& b = rows[i];
      if (a.name != b.name || a.steps.has_value() != b.steps.has_value()) continue;
      ++warnings;
      say(std::string("warning: the feature ") + (a.steps ? "list " : "") + in_quotes(a.name) +
          " is " + a.type + place_of(a.first) + " and " + b.type + place_of(b.first) +
          ", and TensorFlow parses it as only one of them" +
          (b.type == "float" ? "; write every float with a point" : ""));
    }
  }

  const message_type& type_;
  /// Of the current file.
  losses lost_;
  std::uint64_t last_line_ = 0;
  /// A position in `features_` counts the lines of the earlier files too, and is the key here.
  std::uint64_t lines_before_ = 0;
  std::map<std::uint64_t, std::string_view> files_;
  feature_table features_;
};

}  // namespace

void pack_lines(const std::vector<std::string>& paths, const records_options& options,
                packed_file& out) {
  using enum line_reader::form;
  const source_options& in = options.input;
  const message_type* const named = in.named_type();
  const message_type& type = options.raw ? tfproto::descriptor<tfproto::wkt::view::BytesValue>()
                             : named != nullptr ? *named
                                                : tensorflow_type("Example");
  if (options.json.readable && !is_example(type))
    throw usage_error("only an Example or a SequenceExample is read with --readable");
  dataset lines(paths, {.items = dataset_options::reading::lines,
                        .limits = in.limits,
                        .limit = options.limit,
                        .threads = options.threads});
  line_reader::form form = options.raw ? base64 : options.json.readable ? readable : proto_json;
  if (const auto sample = form == proto_json && is_example(type) ? lines.sample() : nullptr)
    form = form_of_examples(type, *sample, in.reading());

  line_report report(type);
  lines.run([&](const dataset::shared_batch& part) {
    const auto notes = std::make_shared<line_notes>();
    line_reader reader(type, form, notes->lost.heard_by(in.reading()));
    std::string fault;
    packed_part packed = out.pack(part->storage.size(), [&](const packed_file::record_sink& write) {
      for (const batch::item& line : part->items) {
        notes->lost.enter_record(line.position);
        const tfproto::result<std::string_view> record = reader.read(part->bytes(line));
        if (!record) {
          fault = explain_line(record.error(), part->name, line.position);
          if (is_example(type)) fault += other_reading(part->bytes(line), type, form, in);
          return;
        }
        if (form == readable) notes->features.add(*record, line.position, in.limits.max_memory);
        notes->last_line = line.position;
        write(*record);
      }
    });
    const std::size_t held = packed.bytes.capacity() + notes->features.memory();
    return turn{[&, packed = std::move(packed), notes, fault, name = part->name,
                 first = part->before == 0] {
                  out.write(packed);
                  if (!fault.empty()) throw input_error(fault);
                  if (first) report.begin_file(name);
                  report.add(*notes);
                },
                held};
  });
  report.end();
}

}  // namespace tool
