#include "array_file.hpp"

#include <tfproto/tf/tensor_options.hpp>

#include <algorithm>

#include "../problems.hpp"

namespace tool {
namespace {

using tfproto::io::file_kind;

template <class T>
T* room_for(std::size_t count, tfproto::arena& pool) {
  void* const room = pool.allocate(std::max<std::size_t>(count * sizeof(T), 1));
  if (room == nullptr) throw std::bad_alloc();
  return static_cast<T*>(room);
}

/// It points into `array` and `name`.
named_tensor as_named_tensor(const stored_array& array, const std::string& name,
                             std::size_t max_memory) {
  named_tensor tensor{array.key, array.dtype, array.dims, array.problem};
  tensor.pieces = [&](const piece_user& use) { for_each_piece(array, name, use); };
  const auto require_room = [&array, &name, max_memory](std::size_t more_for_each) {
    if (array.bytes.size() / array.width <= max_memory / (array.width + more_for_each)) return;
    throw input_error(name + ": " + printable_key(array.key) + ": the values need more than " +
                      std::to_string(max_memory) + " bytes of memory; see --max-memory");
  };
  tensor.bytes = [&array, &name, require_room](tfproto::arena& pool) {
    if (!array.big_endian && !array.fortran_order) return std::as_bytes(std::span(array.bytes));
    require_room(0);
    char* const first = room_for<char>(array.bytes.size(), pool);
    char* next = first;
    for_each_piece(array, name,
                   [&](std::string_view piece) { next += piece.copy(next, piece.size()); });
    return std::as_bytes(std::span(first, next));
  };
  tensor.strings = [&array, &name, require_room](tfproto::arena& pool) {
    require_room(sizeof(std::string_view));
    auto* const first = room_for<std::string_view>(array.bytes.size() / array.width, pool);
    std::string_view* next = first;
    char* text = room_for<char>(array.bytes.size(), pool);
    for_each_piece(array, name, [&](std::string_view piece) {
      ::new (next++) std::string_view(text, piece.size());
      text += piece.copy(text, piece.size());
    });
    return std::span<const std::string_view>(first, next);
  };
  return tensor;
}

}  // namespace

bool holds_arrays(const input& in) {
  return in.kind == file_kind::npy || in.kind == file_kind::safetensors ||
         in.name.ends_with(".safetensors");
}

array_file::array_file(input opened, const source_options& options,
                       const std::optional<std::string>& key)
    : in_(std::move(opened)) {
  const std::string_view bytes = in_.file.bytes();
  if (is_npy()) {
    const std::string stem = std::filesystem::path(options.path).stem().string();
    arrays_.push_back(read_npy(bytes, name()));
    arrays_[0].key = key.value_or(in_.on_disk ? stem : "tensor");
  } else if (in_.kind == file_kind::safetensors ||
             (in_.kind == file_kind::unknown && holds_arrays(in_))) {
    arrays_ = read_safetensors(bytes, name(), options.limits);
  } else {
    throw input_error(name() + ": " +
                      (in_.kind == file_kind::unknown
                           ? "this is not a .npy or .safetensors file"
                           : explain(wrong_kind_error(in_.kind, ".npy or .safetensors file"))));
  }
  const std::size_t max_memory =
      options.limits.max_memory.value_or(tfproto::tf::default_max_tensor_memory);
  for (const stored_array& array : arrays_)
    tensors_.push_back(as_named_tensor(array, name(), max_memory));
}

}  // namespace tool
