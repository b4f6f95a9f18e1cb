// tfproto tensors
#include <tfproto/tf/shape.hpp>

#include <cstdio>

#include "commands.hpp"
#include "message_tensors.hpp"
#include "problems.hpp"
#include "tensor_files.hpp"

namespace tool {
namespace {

namespace tf = tfproto::tf;
using selection = std::vector<const named_tensor*>;

std::string enum_name(tf::DataType dtype) {
  for (const auto& [name, number] : tfproto::schema<tf::DataType>::values) {
    if (tf::DataType{number} == dtype) return std::string(name);
  }
  return std::to_string(static_cast<std::int32_t>(dtype));
}

/// A key may be given as it is, or as the listing shows it.
selection choose(const std::vector<named_tensor>& all, const std::optional<std::string>& key,
                 const std::string& name) {
  selection chosen;
  for (const named_tensor& tensor : all) {
    if (!key || tensor.key == *key) chosen.push_back(&tensor);
  }
  if (!key || !chosen.empty()) return chosen;
  for (const named_tensor& tensor : all) {
    if (printable_key(tensor.key) == *key) return {&tensor};
  }
  throw input_error(name + ": no tensor has the key \"" + printable_key(*key) +
                    "\"; without KEY and -o, the keys are listed");
}

void refuse_broken(const selection& tensors) {
  std::string problems;
  for (const named_tensor* tensor : tensors) {
    if (!tensor->problem.empty())
      problems += (problems.empty() ? "" : "\ntfproto: ") + tensor->problem;
  }
  if (!problems.empty()) throw input_error(problems);
}

void list(const selection& tensors) {
  output out("");
  for (const named_tensor* tensor : tensors) {
    if (!tensor->problem.empty()) continue;
    out(printable_key(tensor->key) + '\t' + enum_name(tensor->dtype) + '\t' +
        tf::to_string(tensor->dims) + '\n');
  }
  out.commit();
  refuse_broken(tensors);
}

void export_npy(const selection& tensors, const tensors_options& options, const std::string& name) {
  if (tensors.empty()) throw input_error(name + ": there are no tensors");
  if (tensors.size() != 1) {
    const std::string count = std::to_string(tensors.size());
    if (options.key) throw input_error(name + ": " + count + " tensors have that key");
    throw usage_error("a .npy file holds one tensor, and " + name + " has " + count +
                      "; give a KEY, or write a .safetensors file");
  }
  refuse_broken(tensors);
  output out(options.output);
  write_npy(*tensors.front(), out);
  out.commit();
}

/// What the format cannot hold is left out with a warning, unless nothing else is left.
void export_safetensors(const selection& tensors, const tensors_options& options,
                        const std::string& name) {
  refuse_broken(tensors);
  selection fitting;
  for (const named_tensor* tensor : tensors) {
    if (fits_safetensors(tensor->dtype)) {
      fitting.push_back(tensor);
      continue;
    }
    const std::string reason = name + ": " + printable_key(tensor->key) +
                               ": .safetensors has no type for " + enum_name(tensor->dtype);
    if (tensors.size() == 1) throw input_error(reason);
    std::fprintf(stderr, "tfproto: %s; left out\n", reason.c_str());
  }
  if (fitting.empty()) throw input_error(name + ": there are no tensors to write");
  output out(options.output);
  write_safetensors(std::move(fitting), out);
  out.commit();
}

/// Lists or exports the tensors of the file `name`.
void present(const std::vector<named_tensor>& all, const tensors_options& options,
             const std::string& name) {
  const selection chosen = choose(all, options.key, name);
  if (options.output.empty()) return list(chosen);
  if (options.output.ends_with(".npy")) return export_npy(chosen, options, name);
  export_safetensors(chosen, options, name);
}

}  // namespace

std::string printable_key(std::string_view key) {
  std::string text;
  for (const char c : key) {
    if (c == '\\' || c == '\t' || c == '\n') {
      text += {'\\', c == '\t' ? 't' : c == '\n' ? 'n' : c};
    } else if (static_cast<unsigned char>(c) < 0x20 || c == 0x7f) {
      text += {'\\', 'x', "01234567"[c >> 4], "0123456789abcdef"[c & 15]};
    } else {
      text += c;
    }
  }
  return text;
}

void tensors(const tensors_options& options) {
  const std::string& target = options.output;
  if (!target.empty() && !target.ends_with(".npy") && !target.ends_with(".safetensors")) {
    throw usage_error("-o must name a .npy or .safetensors file; without it, tensors are listed");
  }
  const source in(options.input);
  tfproto::arena pool;
  present(message_tensors(in, options.input.limits, pool), options, in.name());
}

}  // namespace tool
