// Building tensors. corpus_test.cpp compares whole messages with TensorFlow's.
#include <complex>

#include <tfproto/tf/tensor.hpp>

#include "common.hpp"

namespace {

using support::to_hex;
constexpr bool little = std::endian::native == std::endian::little;
constexpr tf::tensor_encoding typed = tf::tensor_encoding::typed;

template <class Values>
concept borrowable = requires(Values&& values, tfproto::arena& pool) {
  tf::make_tensor(std::forward<Values>(values), {}, pool);
};
static_assert(borrowable<std::vector<float>&> && borrowable<std::span<const float>>);
static_assert(!borrowable<std::vector<float>> && !borrowable<std::string&>);

template <class T>
std::string content(std::initializer_list<T> values, tf::DataType dtype = {}) {
  const auto made = tf::make_tensor(values, {std::ssize(values)}, {.dtype = dtype});
  return made ? to_hex(made->tensor_content) : made.error().message();
}

}  // namespace

TEST_CASE("a tensor has the values' dtype, the shape, and little-endian content") {
  const tf::TensorProto tensor = tf::make_tensor({1.0F, -2.0F}, {1, 2}).value();
  CHECK(tensor.dtype == tf::DT_FLOAT);
  CHECK(tf::to_string(tensor.tensor_shape) == "[1,2]");
  CHECK(to_hex(tensor.tensor_content) == "0000803f000000c0");
  CHECK(tensor.float_val.empty());
  CHECK(tf::make_tensor({1.0F}, {}).value().tensor_shape.has_value());
  CHECK(tf::make_tensor(std::vector<float>(), {2, 0}).value().tensor_content.empty());
  CHECK(content<std::complex<float>>({{1, -2}}) == "0000803f000000c0");

  const std::vector<bool> flags{true, false, true};
  CHECK(to_hex(tf::make_tensor(flags, {3}).value().tensor_content) == "010001");
  CHECK(tf::make_tensor(flags, {3}, {.encoding = typed}).value().bool_val == flags);
}

TEST_CASE("a view borrows the caller's values, and converts into the arena") {
  tfproto::arena pool;
  const std::int32_t ids[] = {1, -2, 3};
  const tf::view::TensorProto plain = tf::make_tensor(ids, {3}, pool).value();
  CHECK((static_cast<const void*>(plain.tensor_content.data()) == ids) == little);
  CHECK(to_hex(plain.tensor_content) == "01000000feffffff03000000");
  CHECK(plain.tensor_shape->dim[0].size == 3);

  const auto listed = tf::make_tensor(ids, {3}, pool, {tf::DT_QINT32, typed}).value();
  CHECK((listed.int_val.data() == ids) == little);
  CHECK(listed.tensor_content.empty());
  CHECK(tf::make_tensor(ids, {3}, pool, {tf::DT_INT64, typed}).value().int64_val[1] == -2);

  // Whichever allocation is the first that fails, the call fails cleanly.
  alignas(16) char room[256];
  bool made = false;
  for (std::size_t size = 0; !made; ++size) {
    REQUIRE(size < sizeof room);
    tfproto::arena cramped(room, size);
    const auto tensor = tf::make_tensor(ids, {3}, cramped, {tf::DT_INT8, typed});
    made = tensor.has_value();
    CHECK((made ? tensor->int_val[1] == -2 : refused(tensor, errc::out_of_memory)));
  }
}

TEST_CASE("strings go in string_val") {
  CHECK(tf::make_tensor({"a", "bc"}, {2}).value().string_val ==
        std::vector<std::string>{"a", "bc"});
  tfproto::arena pool;
  const std::string owned[] = {"a", "bc"};
  CHECK(tf::make_tensor(owned, {2}, pool).value().string_val[1].data() == owned[1].data());
  const std::string_view views[] = {"a", "bc"};
  const tf::view::TensorProto tensor = tf::make_tensor(views, {2}, pool).value();
  CHECK(tensor.dtype == tf::DT_STRING);
  CHECK(tf::tensor_span<std::string_view>(tensor).value().data() == views);
}

TEST_CASE("integers take any dtype that has room for them") {
  CHECK(content<std::int32_t>({-8, 7}, tf::DT_INT4) == "0807");
  CHECK(content<std::int32_t>({0, 15}, tf::DT_UINT4) == "000f");
  CHECK(content<std::int32_t>({0, 1}, tf::DT_BOOL) == "0001");
  CHECK(content<std::int32_t>({-32768, 32767}, tf::DT_QINT16) == "0080ff7f");
  CHECK(content<std::int32_t>({-2}, tf::DT_INT64) == "feffffffffffffff");
  CHECK(content<std::uint64_t>({UINT32_MAX}, tf::DT_UINT32) == "ffffffff");
  CHECK(content<std::int32_t>({0, 8}, tf::DT_INT4) == "element 1 is 8, which does not fit int4");
  CHECK(content<std::int32_t>({-9}, tf::DT_INT4).ends_with("fit int4"));
  CHECK(content<std::int32_t>({2}, tf::DT_BOOL).ends_with("fit bool"));
  CHECK(content<std::int32_t>({-1}, tf::DT_UINT64).ends_with("fit uint64"));
  CHECK(content<std::uint64_t>({UINT64_MAX}, tf::DT_INT64).ends_with("fit int64"));
}

TEST_CASE("floats round as ml_dtypes rounds them") {
  const auto infinity = std::bit_cast<float>(0x7f800000U);
  const auto nan = std::bit_cast<float>(0xffc00000U);
  const std::initializer_list<float> values{1.0625F, 1.1875F, -1.375F, 0x1.8p-10F, -0x1p-18F,
                                            464.0F,  465.0F,  6e4F,    infinity,   nan};
  CHECK(content(values, tf::DT_HALF) == "403cc03c80bd00164080405f445f537b007c00fe");
  CHECK(content(values, tf::DT_BFLOAT16) == "883f983fb0bfc03a80b6e843e8436a47807fc0ff");
  CHECK(content(values, tf::DT_FLOAT8_E5M2) == "3c3dbe16805f5f7b7cfe");
  CHECK(content(values, tf::DT_FLOAT8_E4M3FN) == "383abb01807e7f7f7fff");
  CHECK(content(values, tf::DT_FLOAT8_E4M3FNUZ) == "4042c302008080808080");
  CHECK(content(values, tf::DT_FLOAT8_E4M3B11FNUZ) == "585adb0c008080808080");
  CHECK(content(values, tf::DT_FLOAT8_E5M2FNUZ) == "4041c21a0063637f8080");
}

TEST_CASE("every float8 survives a trip through float, but for e5m2's several NaNs") {
  std::vector<std::byte> all(512);
  for (std::size_t i = 0; i < all.size(); ++i) all[i] = static_cast<std::byte>(i);
  for (std::int32_t number = 24; number <= 28; ++number) {
    const tf::make_tensor_options as{.dtype = tf::DataType{number}};
    const auto floats = tf::tensor_values<float>(tf::make_tensor(all, {512}, as).value()).value();
    std::string expected = bytes_of(all);
    for (char& c : expected) {
      if (as.dtype == tf::DT_FLOAT8_E5M2 && (c & 0x7f) > 0x7c)
        c = static_cast<char>((c & 0x80) | 0x7e);
    }
    CHECK(to_hex(tf::make_tensor(floats, {512}, as).value().tensor_content) == to_hex(expected));
  }
}

TEST_CASE("values, shape and dtype must agree") {
  const auto floats = [](tf::shape_ref shape, tf::DataType dtype) {
    return tf::make_tensor({1.0F, 2.0F}, shape, {.dtype = dtype});
  };
  CHECK(refused(floats({3}, {}), errc::invalid_argument, "2 values are given"));
  CHECK(refused(floats({1}, {}), errc::invalid_argument));
  CHECK(refused(floats({-1, 2}, {}), errc::invalid_argument, "dim[0]"));
  CHECK(refused(floats(tf::TensorShapeProto{.unknown_rank = true}, {}), errc::invalid_argument));
  for (const auto dtype : {tf::DT_INT32, tf::DT_DOUBLE, tf::DT_STRING, tf::DT_FLOAT_REF}) {
    CHECK(refused(floats({2}, dtype), errc::invalid_argument));
  }
  CHECK(content<std::int32_t>({1}, tf::DT_HALF) ==
        "a tensor of half cannot be made of int32 values");

  const std::vector<std::byte> raw(3, std::byte{2});
  CHECK(refused(tf::make_tensor(raw, {3}), errc::invalid_argument, "dtype"));
  CHECK(refused(tf::make_tensor(raw, {1}, {tf::DT_HALF}), errc::invalid_argument, "3 bytes"));
  CHECK(refused(tf::make_tensor(raw, {3}, {tf::DT_VARIANT}), errc::invalid_argument));
  CHECK(refused(tf::make_tensor(raw, {3}, {tf::DT_BOOL}), errc::out_of_range));
}
