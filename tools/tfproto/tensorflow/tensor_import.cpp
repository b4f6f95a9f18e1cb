#include "tensor_import.hpp"

#include <tfproto/io/saved_model_writer.hpp>

#include <cmath>
#include <csignal>
#include <list>

#include "../input_files.hpp"
#include "../problems.hpp"
#include "../report.hpp"
#include "array_file.hpp"
#include "tensor_types.hpp"
#include "unread_variables.hpp"

namespace tool {
namespace {

namespace fs = std::filesystem;
namespace io = tfproto::io;

volatile std::sig_atomic_t deferred_signal = 0;

extern "C" void defer_signal(int signal) { deferred_signal = signal; }

/// Shows a writer's progress, and turns a signal into the writer's failure, so that its files are
/// removed. The signal takes effect when this ends, so it has to outlast the writer.
class writing_watch {
 public:
  writing_watch(std::uint64_t total, const tensors_options& options)
      : name_(harmless(options.output)), shown_("writing", total), limit_(options.max_shard_size) {
    for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGXCPU, SIGXFSZ}) {
      const auto old = std::signal(signal, defer_signal);
      if (old == SIG_IGN) std::signal(signal, SIG_IGN);
      handlers_.emplace_back(signal, old);
    }
  }
  writing_watch(const writing_watch&) = delete;
  writing_watch& operator=(const writing_watch&) = delete;
  ~writing_watch() {
    shown_.erase();
    for (const auto& [signal, handler] : handlers_) std::signal(signal, handler);
    if (deferred_signal != 0) std::raise(deferred_signal);
  }

  template <class Writer>
  Writer open(const std::string& path) {
    const auto go_on = [this](std::uint64_t bytes) {
      shown_.update(done_ += bytes);
      return deferred_signal == 0;
    };
    return expect(Writer::open(path, {.max_shard_size = limit_, .on_progress = go_on}), name_);
  }

  void require(const tfproto::result<void>& outcome) const {
    if (!outcome) throw input_error(name_ + " was not written: " + explain(outcome.error()));
  }

  template <class Writer>
  void commit(Writer& out) const {
    // The rest of a mapped file's last page reads as zeros, with no signal.
    require_whole_inputs();
    require(out.commit());
  }

 private:
  std::string name_;
  progress shown_;
  std::uint64_t limit_;
  std::uint64_t done_ = 0;
  std::vector<std::pair<int, void (*)(int)>> handlers_;
};

void give_pieces(const named_tensor& tensor, const piece_user& use) {
  if (tensor.pieces) return tensor.pieces(use);
  tfproto::arena pool;
  if (tensor.dtype == tf::DT_STRING) {
    for (const std::string_view text : tensor.strings(pool)) use(text);
    return;
  }
  const std::span<const std::byte> bytes = tensor.bytes(pool);
  use({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
}

std::uint64_t size_of_entries(const io::checkpoint& saved) {
  std::uint64_t total = 0;
  for (const io::checkpoint_entry& entry : saved.entries())
    total = saturating_sum(total, size_in_bytes(entry.dtype, entry.shape));
  return total;
}

void refuse_same(const fs::path& written, const fs::path& read, const tensors_options& options) {
  std::error_code unused;
  if (!fs::equivalent(written, read, unused)) return;
  throw usage_error("-o " + harmless(options.output) + " would overwrite " +
                    harmless(read.string()) +
                    ", which is input to this command; write to another place");
}

io::checkpoint_writer open_copy_of(const io::checkpoint& saved, writing_watch& watch,
                                   const tensors_options& options) {
  if (!saved.prefix().empty())
    refuse_same(options.output + ".index", saved.prefix().string() + ".index", options);
  return watch.open<io::checkpoint_writer>(options.output);
}

/// The values of a piece as `dtype`, if that holds each of them exactly. `T` is the piece's type.
template <class T>
std::optional<std::string_view> narrowed(std::string_view piece, tf::DataType dtype,
                                         tfproto::arena& pool) {
  const std::int64_t shape[] = {std::ssize(piece) / std::int64_t{sizeof(T)}};
  const auto given =
      tf::make_tensor(std::as_bytes(std::span(piece)), shape, pool, {.dtype = tf::dtype_of<T>});
  const std::span<const T> values = tf::tensor_span<T>(given.value(), pool).value();
  const auto made = tf::make_tensor(values, shape, pool, {.dtype = dtype});
  if (!made) return std::nullopt;
  const std::span<const T> kept = tf::tensor_span<T>(*made, pool).value();
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (kept[i] != values[i] && !(std::isnan(kept[i]) && std::isnan(values[i])))
      return std::nullopt;
  }
  return made->tensor_content;
}

/// The values of `--replace`, each checked against its variable before anything is written.
class replacements {
 public:
  replacements(const io::checkpoint& saved, std::string name, const tensors_options& options)
      : saved_(saved), name_(std::move(name)) {
    for (const std::string& argument : options.replacements) add_file(argument, options);
  }

  void write(io::checkpoint_writer& out, const writing_watch& watch) const {
    for (const auto& [key, change] : changes_) {
      const tf::DataType dtype = change.entry.dtype;
      const tf::DataType given = change.values->dtype;
      watch.require(out.begin(key, dtype, change.entry.shape));
      give_pieces(*change.values, [&](std::string_view piece) {
        if (given == dtype || tf::is_quantized(dtype)) return watch.require(out.append(piece));
        tfproto::arena pool;
        const auto exact = given == tf::DT_FLOAT ? narrowed<float>(piece, dtype, pool)
                                                 : narrowed<std::int8_t>(piece, dtype, pool);
        if (!exact)
          refuse(change, ", which cannot hold the new values exactly; convert them first");
        watch.require(out.append(*exact));
      });
    }
  }

  /// Says which of them the model's predictions do not depend on.
  void warn_of_unread(const std::set<std::string_view>& unread) const {
    std::vector<std::string_view> labels;
    for (const auto& [key, change] : changes_) {
      if (unread.contains(change.entry.name)) labels.push_back(change.label);
    }
    if (labels.empty()) return;
    say("warning: " + name_ + ": no function of the model reads " + printable_key(labels[0]) +
        (labels.size() > 1 ? " or " + counted(labels.size() - 1, "other variable") : "") +
        ", so the new values change no prediction; the graph may hold the old ones as constants");
  }

 private:
  struct replacement {
    /// As it was given.
    std::string label;
    io::checkpoint_entry entry;
    const array_file* file;
    const named_tensor* values;
  };

  [[noreturn]] void refuse(const replacement& change, const std::string& why) const {
    throw input_error(name_ + ": " + printable_key(change.label) + " is " +
                      std::string(tf::dtype_name(change.entry.dtype)) +
                      tf::to_string(change.entry.shape) + why + " (" + change.file->name() +
                      " has " + std::string(tf::dtype_name(change.values->dtype)) +
                      tf::to_string(change.values->dims) + ")");
  }

  /// A name and a path may both have an equals sign, so the path is the longest end that exists.
  static std::size_t start_of_path(const std::string& argument) {
    std::error_code unused;
    std::size_t start = 0;
    while (!fs::exists(argument.substr(start), unused)) {
      start = argument.find('=', start) + 1;
      if (start == 0) return argument.rfind('=') + 1;
    }
    return start;
  }

  void add_file(const std::string& argument, const tensors_options& options) {
    const std::size_t start = start_of_path(argument);
    source_options source;
    source.path = argument.substr(start);
    source.limits = options.input.limits;
    watch_input(source.path);
    const array_file& file = files_.emplace_back(input(source), source, std::nullopt);
    const std::vector<named_tensor>& tensors = file.tensors();
    if (tensors.empty()) throw input_error(file.name() + ": there are no tensors");
    if (start == 0) {
      for (const named_tensor& tensor : tensors) add(tensor.key, file, tensor);
      return;
    }
    const std::string label = argument.substr(0, start - 1);
    for (const named_tensor& tensor : tensors) {
      if (tensors.size() == 1 || tensor.key == label) return add(label, file, tensor);
    }
    throw input_error(file.name() + ": no tensor has the key \"" + printable_key(label) + '"');
  }

  /// A name that `--names` prints may also be the path to another variable.
  tfproto::result<io::checkpoint_entry> find(const std::string& label) const {
    tfproto::result<io::checkpoint_entry> found = saved_.find(label);
    if (found || found.error().code() != tfproto::errc::duplicate) return found;
    for (const labelled_entry& listed : distinct_variables(saved_)) {
      if (listed.label == label) return listed.entry;
    }
    return found;
  }

  void add(const std::string& label, const array_file& file, const named_tensor& values) {
    if (!values.problem.empty()) throw input_error(values.problem);
    const tfproto::result<io::checkpoint_entry> found = find(label);
    if (!found) {
      throw input_error(name_ + ": " + explain(found.error()) + ", for the values in " +
                        file.name() + "; `tfproto tensors --names` lists the variables");
    }
    const replacement change{label, *found, &file, &values};
    // An export widens some dtypes, and those may come back as they went.
    const auto format = file.is_npy() ? &spelling::npy : &spelling::safetensors;
    const char* const exported = type_in(format, found->dtype).name;
    const bool as_exported = exported != nullptr && values.dtype == dtype_spelled(format, exported);
    if (values.dtype != found->dtype && !as_exported) refuse(change, ", so the dtype is wrong");
    if (!std::ranges::equal(values.dims, found->shape)) refuse(change, ", so the shape is wrong");
    if (const auto [other, added] = changes_.emplace(found->key, change); !added) {
      throw input_error(name_ + ": " + printable_key(label) + " gets new values twice, from " +
                        other->second.file->name() + " and from " + file.name());
    }
  }

  const io::checkpoint& saved_;
  std::string name_;
  std::list<array_file> files_;
  /// By key.
  std::map<std::string_view, replacement> changes_;
};

void replace_in_checkpoint(const io::checkpoint& saved, const std::string& name,
                           const tensors_options& options) {
  const replacements values(saved, name, options);
  writing_watch watch(size_of_entries(saved), options);
  io::checkpoint_writer out = open_copy_of(saved, watch, options);
  values.write(out, watch);
  watch.require(out.copy_rest(saved));
  watch.commit(out);
}

void replace_in_model(const tensors_options& options) {
  const std::string name = harmless(options.input.path);
  const tfproto::decode_options& limits = options.input.limits;
  const io::saved_model model =
      expect(io::saved_model::open(options.input.path, {.max_depth = limits.max_depth,
                                                        .max_size = limits.max_size,
                                                        .max_memory = limits.max_memory}),
             name);
  const io::checkpoint saved = expect(model.variables({.max_memory = limits.max_memory}), name);
  if (options.to == "checkpoint") return replace_in_checkpoint(saved, name, options);
  const replacements values(saved, name, options);
  const fs::path folder = saved.prefix().parent_path().parent_path();
  refuse_same(options.output, folder, options);
  protect_inputs_from_model(options.output);
  {
    writing_watch watch(size_of_entries(saved), options);
    auto out = watch.open<io::saved_model_writer>(options.output);
    values.write(out.variables(), watch);
    watch.require(out.copy_rest(model));
    watch.commit(out);
  }
  values.warn_of_unread(unread_variables(model));
  std::error_code unused;
  if (fs::exists(folder / "fingerprint.pb", unused))
    say(name + ": left out fingerprint.pb, which identifies the old model; TensorFlow needs none");
}

}  // namespace

void write_checkpoint(const std::vector<const named_tensor*>& tensors,
                      const tensors_options& options) {
  std::uint64_t total = 0;
  for (const named_tensor* tensor : tensors)
    total = saturating_sum(total, size_in_bytes(tensor->dtype, tensor->dims));
  writing_watch watch(total, options);
  auto out = watch.open<io::checkpoint_writer>(options.output);
  for (const named_tensor* tensor : tensors) {
    watch.require(out.begin(tensor->key, tensor->dtype, tensor->dims));
    give_pieces(*tensor, [&](std::string_view piece) { watch.require(out.append(piece)); });
  }
  watch.commit(out);
}

void copy_checkpoint(const io::checkpoint& saved, const std::vector<labelled_entry>* entries,
                     const tensors_options& options) {
  writing_watch watch(entries == nullptr ? size_of_entries(saved) : 0, options);
  io::checkpoint_writer out = open_copy_of(saved, watch, options);
  if (entries == nullptr) {
    watch.require(out.copy_rest(saved));
  } else {
    for (const auto& [label, entry] : *entries) watch.require(out.copy(saved, entry.key, label));
  }
  watch.commit(out);
}

void replace_tensors(const input& in, const tensors_options& options) {
  if (const auto saved = open_variables(in, options.input))
    return replace_in_checkpoint(*saved, in.name, options);
  if (in.kind == io::file_kind::saved_model && in.on_disk) return replace_in_model(options);
  throw input_error(in.name + ": --replace needs a checkpoint, or a SavedModel's folder");
}

}  // namespace tool
