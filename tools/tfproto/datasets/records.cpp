// tfproto records
#include <tfproto/json/write.hpp>
#include <tfproto/wkt/wrappers.hpp>

#include <algorithm>

#include "../commands.hpp"
#include "../input_files.hpp"
#include "../output_name.hpp"
#include "../problems.hpp"
#include "../stream_printer.hpp"
#include "../tensorflow/scalars.hpp"
#include "dataset.hpp"
#include "from_json.hpp"
#include "paths.hpp"

namespace tool {
namespace {

dataset_options reading_of(const records_options& options) {
  return {.limits = options.input.limits, .limit = options.limit, .threads = options.threads};
}

void count_records(const std::vector<std::string>& paths, const records_options& options,
                   output& out) {
  dataset_options reading = reading_of(options);
  reading.items = dataset_options::reading::record_sizes;
  std::uint64_t count = 0;
  dataset(paths, reading).run([&count](const dataset::shared_batch& part) {
    return turn{[&count, more = part->items.size()] { count += more; }};
  });
  out(std::to_string(count) + "\n");
}

void copy_records(const std::vector<std::string>& paths, const records_options& options,
                  packed_file& out) {
  dataset(paths, reading_of(options)).run([&out](const dataset::shared_batch& part) {
    packed_part packed = out.pack(part->memory(), [&](const packed_file::record_sink& write) {
      for (const batch::item& record : part->items) write(part->bytes(record));
    });
    const std::size_t held = packed.bytes.capacity();
    return turn{[&out, packed = std::move(packed)] { out.write(packed); }, held};
  });
}

/// Prints batches of records as JSON Lines.
class line_printer {
 public:
  /// `type` is null for base64.
  line_printer(const records_options& options, const message_type* type, output& out)
      : type_(type), out_(out) {
    style_.input = options.input;
    style_.json = options.json;
  }

  turn work(const dataset::shared_batch& part) {
    // What is too long to hold is printed in its turn, as it comes.
    constexpr std::size_t longest_held = 16 << 20;
    struct too_long {};
    try {
      if (!part->borrowed.empty()) throw too_long{};
      std::string text;
      text.reserve(3 * part->storage.size());
      outcome rest = print(*part, [&text](std::string_view piece) {
        text += piece;
        if (text.size() > longest_held) throw too_long{};
      });
      const std::size_t held = text.capacity();
      return {[this, text = std::move(text), rest = std::move(rest)] { out_(text), note(rest); },
              held};
    } catch (const too_long&) {
      return {[this, part] { note(print(*part, std::ref(out_))); },
              part->memory() + part->borrowed.size()};
    }
  }

  /// Says what the lines of the last file have left out.
  void report() const {
    if (type_ != nullptr) report_stream_losses(lost_, std::string(file_), *type_, "record");
  }

 private:
  struct outcome {
    std::string_view file;
    bool begins_file;
    losses lost{};
    /// Of the record after the last one that was printed.
    std::string fault{};
  };

  outcome print(const batch& part, const byte_sink& sink) const {
    outcome done{part.name, part.before == 0};
    if (type_ == nullptr) {
      for (const batch::item& record : part.items) {
        tfproto::to_json(tfproto::wkt::view::BytesValue{part.bytes(record)}, sink).value();
        sink("\n");
      }
      return done;
    }
    message_printer lines(style_, *type_, sink,
                          {.name = std::string(part.name),
                           .noun = "record",
                           .guessed = style_.input.type.empty(),
                           .readable = static_cast<bool>(style_.json.readable),
                           .printed = part.before,
                           .has_data = part.after_data});
    try {
      for (const batch::item& record : part.items)
        lines.print(part.bytes(record), record.position, record.max_memory());
    } catch (const input_error& problem) {
      done.fault = problem.what();
    }
    if (lines.printed() != 0) done.lost = lines.lost();
    return done;
  }

  void note(const outcome& done) {
    if (done.begins_file) {
      report();
      lost_ = {};
      file_ = done.file;
    }
    lost_.merge(done.lost);
    if (!done.fault.empty()) throw input_error(done.fault);
  }

  convert_options style_;
  const message_type* type_;
  output& out_;
  std::string_view file_;
  losses lost_;
};

void print_records(const std::vector<std::string>& paths, const records_options& options,
                   output& out) {
  dataset_options reading = reading_of(options);
  reading.shows_progress = !out.is_terminal();
  // No more than standard output itself holds back.
  if (names_descriptor(options.output)) reading.patience = out.is_terminal() ? 1 : 4096;
  const message_type* type = options.input.named_type();
  dataset files(paths, reading);
  const dataset::shared_batch first = type == nullptr && !options.raw ? files.sample() : nullptr;
  if (first != nullptr && !first->items.empty()) {
    type = &type_of_stream(items_of(*first), std::string(first->name), "record",
                           options.input.schemas);
  }
  line_printer lines(options, type, out);
  try {
    files.run([&lines](const dataset::shared_batch& part) { return lines.work(part); });
  } catch (const input_error&) {
    lines.report();
    throw;
  }
  lines.report();
}

}  // namespace

void records(const records_options& options) {
  const bool packs = options.from_json || options.to_records;
  if (packs && names_shards(options.output)) {
    throw usage_error("-o " + harmless(options.output) +
                      " stands for shards, and `records` writes one file; give that file's name");
  }
  const std::vector<std::string> paths = watch_dataset(options.paths);
  protect_inputs(options.output);
  static_cast<void>(options.input.named_type());

  output out(options.output);
  if (packs) {
    packed_file file(out, options.compression.value_or(compression_of_name(options.output)));
    options.from_json ? pack_lines(paths, options, file) : copy_records(paths, options, file);
    file.close();
  } else if (options.scalars) {
    print_scalars(paths, options, out);
  } else if (options.count) {
    count_records(paths, options, out);
  } else {
    print_records(paths, options, out);
  }
  out.commit();
  if (packs) return warn_of_packed_name(options.output);
  if (!options.count && !options.scalars) warn_of_records_name(options.output);
}

}  // namespace tool
