#include "tensor_change.hpp"

#include <tfproto/tf/tensor.hpp>
#include <tfproto/wire/decode.hpp>
#include <tfproto/wire/encode.hpp>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "../report.hpp"
#include "tensor_view_change.hpp"

namespace tool {
namespace {

namespace tf = tfproto::tf;

template <class Number, class... Style>
std::string number_text(Number number, Style... style) {
  char text[32];
  return {text, std::to_chars(text, text + sizeof text, number, style...).ptr};
}

/// What is known of the changes between two valid tensors of one dtype and shape.
class tensor_changes {
 public:
  /// False if their values cannot be had.
  bool add(const tf::view::TensorProto& before, const tf::view::TensorProto& after,
           const tf::tensor_options& options) {
    tfproto::arena pool;
    if (before.dtype == tf::DT_VARIANT || before.dtype == tf::DT_RESOURCE) {
      const auto bytes = [](const auto& tensor) {
        return tfproto::encode(tensor, {.max_size = SIZE_MAX});
      };
      const auto a = bytes(before);
      const auto b = bytes(after);
      return a && b && *a == *b;
    }
    if (before.dtype == tf::DT_STRING) {
      const auto a = tf::tensor_span<std::string_view>(before, pool, options);
      const auto b = tf::tensor_span<std::string_view>(after, pool, options);
      for (std::size_t i = 0; a && b && i < a->size(); ++i)
        changed_ += (*a)[i] != (*b)[i] ? 1U : 0U;
      return a && b;
    }
    const auto a = tf::tensor_span<std::byte>(before, pool, options);
    const auto b = tf::tensor_span<std::byte>(after, pool, options);
    if (!a || !b) return false;
    // Numbers are converted a block at a time, so that a large tensor takes little memory.
    const std::size_t step = tf::dtype_size(before.dtype) << 14;
    const std::string_view x(reinterpret_cast<const char*>(a->data()), a->size());
    const std::string_view y(reinterpret_cast<const char*>(b->data()), b->size());
    for (std::size_t at = 0; at < x.size(); at += step) {
      if (x.substr(at, step) != y.substr(at, step))
        add_block(before.dtype, x.substr(at, step), y.substr(at, step));
    }
    return true;
  }

  bool any() const { return changed_ != 0; }

  std::string describe(std::uint64_t count) const {
    if (count == 1 && !first_.empty()) return first_;
    std::string text = counted(changed_, "") + " of " + counted(count, "value") +
                       (changed_ == 1 ? " differs" : " differ");
    if (nan_) text += ", some to or from NaN";
    if (!largest_ || (nan_ && *largest_ == 0)) return text;
    return text + (nan_ ? ", the others by at most " : ", by at most ") +
           number_text(*largest_, std::chars_format::general, 6);
  }

 private:
  void add_block(tf::DataType dtype, std::string_view before, std::string_view after) {
    const std::size_t width = tf::dtype_size(dtype);
    for (std::size_t at = 0; at < before.size(); at += width)
      changed_ += before.substr(at, width) != after.substr(at, width) ? 1U : 0U;
    if (dtype == tf::DT_COMPLEX128) return measure<double>(tf::DT_DOUBLE, 2, before, after);
    if (dtype == tf::DT_COMPLEX64) return measure<float>(tf::DT_FLOAT, 2, before, after);
    if (dtype == tf::DT_DOUBLE) return measure<double>(dtype, 1, before, after);
    if (dtype == tf::DT_UINT64) return measure<std::uint64_t>(dtype, 1, before, after);
    if (tf::is_floating(dtype)) return measure<float>(dtype, 1, before, after);
    if (dtype != tf::DT_BOOL) measure<std::int64_t>(dtype, 1, before, after);
  }

  /// A value is `parts` numbers of `dtype`, and its change is their distance.
  template <class T>
  void measure(tf::DataType dtype, std::size_t parts, std::string_view before,
               std::string_view after) {
    tfproto::arena pool;
    const std::int64_t dims[] = {static_cast<std::int64_t>(before.size() / tf::dtype_size(dtype))};
    const tf::view::TensorShapeProto shape = tf::make_shape(dims, pool).value();
    const auto numbers = [&](std::string_view bytes) {
      const tf::view::TensorProto block{
          .dtype = dtype, .tensor_shape = &shape, .tensor_content = bytes};
      return tf::tensor_span<T>(block, pool);
    };
    const auto a = numbers(before);
    const auto b = numbers(after);
    if (!a || !b) return;
    if (a->size() == 1) first_ = number_text(a->front()) + " -> " + number_text(b->front());
    double largest = largest_.value_or(0);
    for (std::size_t at = 0; at < a->size(); at += parts) {
      const double real = distance((*a)[at], (*b)[at]);
      largest = std::max(
          largest, parts == 1 ? real : std::hypot(real, distance((*a)[at + 1], (*b)[at + 1])));
    }
    largest_ = largest;
  }

  template <class T>
  double distance(T x, T y) {
    nan_ |= std::isnan(x) != std::isnan(y);
    if (x == y || std::isnan(x) || std::isnan(y)) return 0;
    return static_cast<double>(std::abs(static_cast<long double>(x) - static_cast<long double>(y)));
  }

  std::uint64_t changed_ = 0;
  /// Of numbers only.
  std::optional<double> largest_;
  bool nan_ = false;
  /// "1 -> 2", for a tensor of one number.
  std::string first_;
};

}  // namespace

std::string outline_of(tf::DataType dtype, tf::shape_ref shape) {
  return std::string(tf::dtype_name(dtype)) + ' ' + tf::to_string(shape);
}

std::optional<std::string> change_of_tensor(const tf::view::TensorProto& before,
                                            const tf::view::TensorProto& after,
                                            const tf::tensor_options& options) {
  const std::string outline = outline_of(before.dtype, tf::shape_of(before));
  if (const std::string now = outline_of(after.dtype, tf::shape_of(after));
      before.dtype != after.dtype || now != outline)
    return outline + " -> " + now;
  tensor_changes found;
  if (!found.add(before, after, options)) return outline + ", the tensor differs";
  if (!found.any()) return std::nullopt;
  const std::int64_t count = tf::element_count(tf::shape_of(before)).value();
  return outline + ", " + found.describe(static_cast<std::uint64_t>(count));
}

std::optional<std::string> tensor_outline(std::string_view tensor,
                                          const tfproto::decode_options& limits) {
  tfproto::arena pool;
  const auto read = tfproto::decode<tf::view::TensorProto>(tensor, pool, limits);
  if (!read || !tf::validate_tensor(*read)) return std::nullopt;
  return outline_of(read->dtype, tf::shape_of(*read));
}

std::optional<std::string> tensor_change(std::string_view before, std::string_view after,
                                         const tfproto::decode_options& limits) {
  tfproto::arena pool;
  const auto a = tfproto::decode<tf::view::TensorProto>(before, pool, limits);
  const auto b = tfproto::decode<tf::view::TensorProto>(after, pool, limits);
  if (!a || !b || !tf::validate_tensor(*a) || !tf::validate_tensor(*b)) return std::nullopt;
  return change_of_tensor(*a, *b, {.max_memory = limits.max_memory})
      .value_or(outline_of(a->dtype, tf::shape_of(*a)) +
                ", the same values, stored in another way");
}

}  // namespace tool
