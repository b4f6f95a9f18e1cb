// Reads a TensorProto's values: into a vector, into a buffer, or where they lie.
#pragma once

#include <tfproto/core/bytes.hpp>
#include <tfproto/tf/tensor_convert.hpp>

namespace tfproto::tf {

/// Bytes that one tensor's values may be expanded into: 2 GiB.
TFPROTO_LOCAL inline constexpr std::size_t default_max_tensor_memory = std::size_t{1} << 31;

struct tensor_options {
  /// Bytes that the call may allocate. A caller's own buffer does not count.
  /// By default, `default_max_tensor_memory`.
  std::optional<std::size_t> max_memory{};
};

/// What values can be read as: a type that has a `dtype_of`, or `std::byte` for the little-endian
/// bytes of any dtype of a fixed size.
template <class T>
concept tensor_element = dtype_of<T> != DT_INVALID || std::is_same_v<T, std::byte>;

}  // namespace tfproto::tf

namespace tfproto::detail {

template <class T>
concept string_element = tf::dtype_of<T> == tf::DT_STRING;

/// `wanted` is DT_INVALID for bytes.
TFPROTO_COLD inline error unreadable_error(const tensor_source& source,
                                           tf::DataType wanted) noexcept {
  const bool serialized = source.layout == tensor_layout::string_list;
  if (source.dtype == tf::DT_RESOURCE) {
    return make_error(errc::unsupported,
                      {"a resource tensor has no values to read: its handles are ",
                       serialized ? "serialized in tensor_content" : "in resource_handle_val",
                       ", and a variable's data is in the checkpoint"});
  }
  if (source.dtype == tf::DT_VARIANT) {
    return make_error(errc::unsupported,
                      {"a variant tensor has no values to read: its data is in ",
                       serialized ? "the VariantTensorDataProtos serialized in tensor_content"
                                  : "the metadata and tensors of each variant_val"});
  }
  return make_error(errc::invalid_argument,
                    {"a tensor of ", tf::dtype_name(source.dtype), " cannot be read as ",
                     wanted == tf::DT_INVALID ? "bytes" : tf::dtype_name(wanted)});
}

template <class T, class Storage>
TFPROTO_PER_ISA result<tensor_source> locate_as(
    const tf::basic::TensorProto<Storage>& tensor) noexcept {
  result<tensor_source> source = locate_values(tensor);
  const bool readable = std::is_same_v<T, std::byte> ? tf::dtype_size(tensor.dtype) != 0
                                                     : holds_exactly(tf::dtype_of<T>, tensor.dtype);
  if (source && !readable) source = unreadable_error(*source, tf::dtype_of<T>);
  return source;
}

/// Gives the elements of a string tensor in order, the repeated ones too.
class string_cursor {
 public:
  explicit string_cursor(const tensor_source& source) noexcept : source_(source) {
    if (source.layout != tensor_layout::string_list) return;
    length_ = text_ = source.bytes();
    for (std::size_t left = source.stored; left != 0; ++text_)
      left -= byte_at(text_) < 0x80 ? 1U : 0U;
  }

  std::string_view next() noexcept {
    if (taken_ == source_.stored) return last_;
    if (source_.layout == tensor_layout::strings) {
      last_ = static_cast<const std::string*>(source_.data)[taken_];
    } else if (source_.layout == tensor_layout::string_views) {
      last_ = static_cast<const std::string_view*>(source_.data)[taken_];
    } else {
      std::uint32_t size = 0;
      length_ = read_list_length(length_, text_, size);
      last_ = {text_, size};
      text_ += size;
    }
    ++taken_;
    return last_;
  }

 private:
  tensor_source source_;
  std::size_t taken_ = 0;
  std::string_view last_;
  const char* length_ = nullptr;
  const char* text_ = nullptr;
};

/// Whether `width` bytes for each element, and each string's text if it is `copied`, fit the limit.
TFPROTO_NOINLINE inline result<void> afford(const tensor_source& source, std::size_t width,
                                            bool copied, std::size_t limit) noexcept {
  // Past this bound a vector throws: at the default limit on 32 bits, vector<bool> first.
  std::size_t left = least<std::size_t>(limit, PTRDIFF_MAX - 64);
  const auto spend = [&left](std::uint64_t count, std::size_t each) {
    if (each != 0 && count > left / each) return false;
    left -= convert<std::size_t>(count * each);
    return true;
  };
  bool fits = spend(source.count, width);
  if (copied) {
    string_cursor strings(source);
    for (std::size_t i = 0; fits && i < source.stored; ++i) fits = spend(1, strings.next().size());
    fits = fits && spend(source.count - source.stored, strings.next().size());
  }
  if (fits) return {};
  return make_error(
      errc::memory_limit,
      {"a tensor of ", source.count, " ", tf::dtype_name(source.dtype),
       " values passes the memory limit of ", limit, " bytes; see the option max_memory"});
}

TFPROTO_COLD inline error not_in_place_error(const tensor_source& source, bool same) noexcept {
  const char* why = "they are not aligned";
  if (!same) {
    why = "they have another type";
  } else if (source.stored != source.count) {
    why = "fewer are stored than the shape has";
  } else if (!little_endian || !lies_as(source, tensor_layout::native)) {
    why = "they are stored in another form";
  }
  return make_error(errc::unsupported, {"the ", tf::dtype_name(source.dtype),
                                        " values cannot be read without a copy: ", why});
}

template <class T>
concept spannable = tf::tensor_element<T> && !std::is_same_v<T, std::string>;

/// The values where they lie if they can be, or else in the arena if there is one.
template <class T>
TFPROTO_PER_ISA result<std::span<const T>> span_values(const tensor_source& source, arena* pool,
                                                       std::size_t limit) {
  if (source.count == 0) return {};
  const std::size_t units = units_of<T>(source.dtype);
  const T* whole = nullptr;
  if constexpr (!string_element<T>) {
    whole = values_in_place<T>(source);
  } else if (source.layout == tensor_layout::string_views && source.stored == source.count) {
    whole = static_cast<const T*>(source.data);
  }
  if (whole != nullptr) return std::span<const T>(whole, source.stored * units);
  if (pool == nullptr) {
    return not_in_place_error(
        source, std::is_same_v<T, std::byte> || same_bits(tf::dtype_of<T>, source.dtype));
  }

  if (const auto fits = afford(source, units * sizeof(T), false, limit); !fits) return fits.error();
  const std::size_t size = convert<std::size_t>(source.count) * units;
  T* const out = allocate_array<T>(*pool, size);
  if (out == nullptr) return arena_error();
  if constexpr (string_element<T>) {
    string_cursor strings(source);
    for (std::size_t i = 0; i < size; ++i) ::new (out + i) T(strings.next());
  } else {
    expand_numbers(source, out);
  }
  return std::span<const T>(out, size);
}

}  // namespace tfproto::detail

namespace tfproto::tf {

/// Every element in row-major order, by the rules of Tensor::FromProto. `T` may be wider than the
/// dtype, if it is the same kind of number and holds every value exactly: `float` reads half,
/// bfloat16 and float8, and `std::int32_t` reads int4, uint8 or qint32. A `std::string_view` points
/// into the tensor.
template <tensor_element T, class Storage>
TFPROTO_PER_ISA result<std::vector<T>> tensor_values(const basic::TensorProto<Storage>& tensor,
                                                     const tensor_options& options = {}) {
  const result<detail::tensor_source> source = detail::locate_as<T>(tensor);
  if (!source) return source.error();
  const auto fits = detail::afford(*source, detail::units_of<T>(source->dtype) * sizeof(T),
                                   std::is_same_v<T, std::string>,
                                   options.max_memory.value_or(default_max_tensor_memory));
  if (!fits) return fits.error();
  if constexpr (detail::string_element<T>) {
    std::vector<T> values;
    values.reserve(detail::convert<std::size_t>(source->count));
    detail::string_cursor strings(*source);
    for (std::uint64_t i = 0; i < source->count; ++i) values.emplace_back(strings.next());
    return values;
  } else {
    return detail::collect_numbers<T>(*source);
  }
}

/// The same into the front of a caller's array, vector or span, which is not resized. Returns how
/// many of its elements were written. On an error, none were.
template <class Storage, class Buffer, class T = detail::element_of<Buffer>>
  requires(tensor_element<T> && !std::is_const_v<T>)
TFPROTO_PER_ISA result<std::size_t> tensor_values_into(const basic::TensorProto<Storage>& tensor,
                                                       Buffer&& out,
                                                       const tensor_options& options = {}) {
  const result<detail::tensor_source> source = detail::locate_as<T>(tensor);
  if (!source) return source.error();
  const std::size_t units = detail::units_of<T>(source->dtype);
  if (source->count > std::size(out) / units) {
    return detail::make_error(errc::buffer_too_small,
                              {"the tensor has ", source->count, " values, and the buffer holds ",
                               std::size(out) / units});
  }
  const std::size_t size = detail::convert<std::size_t>(source->count) * units;
  if constexpr (detail::string_element<T>) {
    const auto fits = detail::afford(*source, 0, std::is_same_v<T, std::string>,
                                     options.max_memory.value_or(default_max_tensor_memory));
    if (!fits) return fits.error();
    detail::string_cursor strings(*source);
    for (std::size_t i = 0; i < size; ++i) std::data(out)[i] = strings.next();
  } else {
    detail::expand_numbers(*source, std::data(out));
  }
  return size;
}

/// The values where they lie, with no copy. The error is `errc::unsupported` unless all are stored,
/// as exactly `T`, and aligned for it; in a view, that is a matter of their place in the input.
template <detail::spannable T, class Storage>
TFPROTO_PER_ISA result<std::span<const T>> tensor_span(const basic::TensorProto<Storage>& tensor) {
  const result<detail::tensor_source> source = detail::locate_as<T>(tensor);
  if (!source) return source.error();
  return detail::span_values<T>(*source, nullptr, 0);
}

/// The same, but values that cannot be read in place are expanded into the arena.
template <detail::spannable T, class Storage>
TFPROTO_PER_ISA result<std::span<const T>> tensor_span(const basic::TensorProto<Storage>& tensor,
                                                       arena& pool,
                                                       const tensor_options& options = {}) {
  const result<detail::tensor_source> source = detail::locate_as<T>(tensor);
  if (!source) return source.error();
  return detail::span_values<T>(*source, &pool,
                                options.max_memory.value_or(default_max_tensor_memory));
}

/// Values of 32 or 64 bits where they lie, at any alignment. Otherwise like `tensor_span`.
template <tensor_element T, class Storage>
result<packed_view<T>> tensor_packed_view(const basic::TensorProto<Storage>& tensor) noexcept {
  const result<detail::tensor_source> source = detail::locate_as<T>(tensor);
  if (!source) return source.error();
  if (source->count == 0) return {};
  const bool same = detail::same_bits(dtype_of<T>, source->dtype);
  if (!same || source->stored != source->count ||
      !detail::lies_as(*source, detail::tensor_layout::little)) {
    return detail::not_in_place_error(*source, same);
  }
  return packed_view<T>::from_bytes({source->bytes(), source->stored * sizeof(T)});
}

// These would point into an owning tensor that is about to end.
template <class T>
  requires std::is_same_v<T, std::string_view>
void tensor_values(const TensorProto&&, const tensor_options& = {}) = delete;
template <class Buffer>
  requires std::is_same_v<detail::element_of<Buffer>, std::string_view>
void tensor_values_into(const TensorProto&&, Buffer&&, const tensor_options& = {}) = delete;
template <class T>
void tensor_span(const TensorProto&&) = delete;
template <class T>
void tensor_span(const TensorProto&&, arena&, const tensor_options& = {}) = delete;
template <class T>
void tensor_packed_view(const TensorProto&&) = delete;

}  // namespace tfproto::tf
