// Reading tensors: what the corpus's small files do not reach.
#include <array>
#include <complex>

#include <tfproto/tf/tensor.hpp>

#include "common.hpp"

namespace {

using support::from_hex;
using strings = std::vector<std::string>;

tf::TensorProto tensor_of(tf::DataType dtype, tf::shape_ref shape, std::string content = {}) {
  return {
      .dtype = dtype, .tensor_shape = tf::make_shape(shape), .tensor_content = std::move(content)};
}

template <class Tensor>
concept lends = requires(Tensor&& tensor) { tf::tensor_span<float>(std::forward<Tensor>(tensor)); };
template <class Tensor>
concept lends_strings = requires(Tensor&& tensor) {
  tf::tensor_values<std::string_view>(std::forward<Tensor>(tensor));
};
static_assert(lends<tf::TensorProto&> && lends<tf::view::TensorProto> && !lends<tf::TensorProto>);
static_assert(lends_strings<const tf::TensorProto&> && !lends_strings<tf::TensorProto>);

/// The dtypes that `T` reads.
template <class T>
std::string readable_as() {
  std::string names;
  for (std::int32_t number = 1; number <= 30; ++number) {
    if (!tf::tensor_values<T>(tensor_of(tf::DataType{number}, {2}))) continue;
    (names += names.empty() ? "" : " ") += tf::dtype_name(tf::DataType{number});
  }
  return names;
}

}  // namespace

TEST_CASE("a type reads the dtypes of its kind that it holds exactly") {
  CHECK(readable_as<bool>() == "bool");
  CHECK(readable_as<std::int8_t>() == "int8 bool qint8 int4 uint4");
  CHECK(readable_as<std::uint16_t>() == "uint8 bool quint8 quint16 uint16 uint4");
  CHECK(readable_as<std::int64_t>() ==
        "int32 uint8 int16 int8 int64 bool qint8 quint8 qint32 qint16 quint16 uint16 uint32 int4 "
        "uint4");
  CHECK(readable_as<float>() ==
        "float bfloat16 half float8_e5m2 float8_e4m3fn float8_e4m3fnuz float8_e4m3b11fnuz "
        "float8_e5m2fnuz");
  CHECK(readable_as<std::complex<double>>() == "complex64 complex128");
  CHECK(readable_as<std::string>() == "string");
  CHECK(refused(tf::tensor_values<float>(tensor_of(tf::DT_DOUBLE, {0})), errc::invalid_argument,
                "double cannot be read as float"));
  CHECK(
      refused(tf::tensor_values<std::byte>(tensor_of(tf::DT_STRING, {})), errc::invalid_argument));
}

TEST_CASE("long integer fields are cut to their dtype, widened, and end in repeats") {
  struct kind {
    tf::DataType dtype;
    int bits;
    bool is_signed;
  };
  constexpr std::size_t stored = 9001;
  constexpr std::int64_t count = 20011;
  for (const kind k : {kind{tf::DT_INT4, 4, true},
                       {tf::DT_UINT4, 4, false},
                       {tf::DT_INT8, 8, true},
                       {tf::DT_QUINT8, 8, false},
                       {tf::DT_QINT16, 16, true},
                       {tf::DT_UINT16, 16, false},
                       {tf::DT_INT32, 32, true}}) {
    CAPTURE(tf::dtype_name(k.dtype));
    tf::TensorProto tensor = tensor_of(k.dtype, {count});
    std::vector<std::int64_t> expected;
    const std::int64_t range = std::int64_t{1} << k.bits;
    for (std::uint32_t i = 1; i <= stored; ++i) {
      const std::uint32_t bits = i * 2654435761U;
      tensor.int_val.push_back(static_cast<std::int32_t>(bits));
      const std::int64_t low = bits % range;
      expected.push_back(k.is_signed && low >= range / 2 ? low - range : low);
    }
    expected.resize(count, std::int64_t{expected.back()});
    CHECK((tf::tensor_values<std::int64_t>(tensor).value() == expected));

    tensor.tensor_content = bytes_of(tf::tensor_values<std::byte>(tensor).value());
    std::vector<std::int64_t> buffer(count + 1, 77);
    CHECK(tf::tensor_values_into(tensor, buffer).value() == count);
    expected.push_back(77);
    CHECK((buffer == expected));
  }
}

TEST_CASE("long half and bool fields") {
  tf::TensorProto tensor = tensor_of(tf::DT_HALF, {9000});
  std::vector<float> expected(9000, 2047);
  for (std::size_t i = 0; i < 8192; ++i) {
    tensor.half_val.push_back(static_cast<std::int32_t>(0x6400 + i % 1024));
    expected[i] = static_cast<float>(1024 + i % 1024);
  }
  CHECK((tf::tensor_values<float>(tensor).value() == expected));
  std::vector<double> doubles(9000);
  CHECK(tf::tensor_values_into(tensor, doubles).value() == 9000);
  CHECK((doubles == std::vector<double>(expected.begin(), expected.end())));

  tensor = tensor_of(tf::DT_BOOL, {40000});
  for (std::size_t i = 0; i < 40000; ++i) tensor.bool_val.push_back(i % 7 < 3);
  CHECK((tf::tensor_values<bool>(tensor).value() == tensor.bool_val));
}

TEST_CASE("floats widen exactly, subnormal ones too") {
  const auto doubles = [](tf::DataType dtype, const char* hex) {
    return tf::tensor_values<double>(tensor_of(dtype, {2}, from_hex(hex))).value();
  };
  CHECK(doubles(tf::DT_FLOAT, "01000000 ffff7f80") == std::vector{0x1p-149, -0x1.fffffcp-127});
  CHECK(doubles(tf::DT_BFLOAT16, "0100 7fff") == std::vector{0x1p-133, -0x1.fep127});
  // The least and greatest values, as ml_dtypes.finfo gives them.
  CHECK(doubles(tf::DT_FLOAT8_E5M2, "01 fb") == std::vector{0x1p-16, -57344.0});
  CHECK(doubles(tf::DT_FLOAT8_E4M3FN, "01 fe") == std::vector{0x1p-9, -448.0});
  CHECK(doubles(tf::DT_FLOAT8_E4M3FNUZ, "01 ff") == std::vector{0x1p-10, -240.0});
  CHECK(doubles(tf::DT_FLOAT8_E4M3B11FNUZ, "01 ff") == std::vector{0x1p-13, -30.0});
  CHECK(doubles(tf::DT_FLOAT8_E5M2FNUZ, "01 ff") == std::vector{0x1p-17, -57344.0});

  const auto pair = tensor_of(tf::DT_COMPLEX64, {}, from_hex("0000803f 000000c0"));
  CHECK(tf::tensor_values<std::complex<double>>(pair).value()[0] == std::complex<double>(1, -2));
}

TEST_CASE("a caller's buffer is filled from the front, or not at all") {
  tf::TensorProto tensor = tensor_of(tf::DT_FLOAT, {3});
  std::array<float, 4> four{9, 9, 9, 9};
  CHECK(tf::tensor_values_into(tensor, four).value() == 3);
  CHECK(four == std::array<float, 4>{0, 0, 0, 9});
  tensor.float_val = {1, 2};
  CHECK(refused(tf::tensor_values_into(tensor, std::span(four).first(2)), errc::buffer_too_small));
  CHECK(four[0] == 0);

  std::byte raw[12];
  CHECK(tf::tensor_values_into(tensor, raw).value() == 12);
  CHECK(bytes_of(raw) == from_hex("0000803f 00000040 00000040"));
  CHECK(refused(tf::tensor_values_into(tensor, std::span(raw, 11)), errc::buffer_too_small));
  CHECK(tf::tensor_values_into(tensor_of(tf::DT_FLOAT, {0}), std::span<float>()).value() == 0);
}

TEST_CASE("values are lent where they lie, when the bytes allow") {
  tf::TensorProto tensor = tensor_of(tf::DT_FLOAT, {2});
  tensor.float_val = {1, 2, 3};
  CHECK(tf::tensor_span<float>(tensor).value().data() == tensor.float_val.data());
  CHECK(tf::tensor_span<float>(tensor).value().size() == 2);
  CHECK(refused(tf::tensor_span<double>(tensor), errc::unsupported, "another type"));
  tensor.float_val = {1};
  CHECK(refused(tf::tensor_span<float>(tensor), errc::unsupported, "fewer"));
  CHECK(refused(tf::tensor_packed_view<float>(tensor), errc::unsupported, "fewer"));
  tensor = tensor_of(tf::DT_INT8, {1});
  tensor.int_val = {1};
  CHECK(refused(tf::tensor_span<std::int8_t>(tensor), errc::unsupported, "another form"));

  tfproto::arena pool;
  const tf::view::TensorShapeProto shape = tf::make_shape({2}, pool).value();
  alignas(float) char input[12];
  for (std::size_t offset = 0; offset < 4; ++offset) {
    from_hex("0000803f 00000040").copy(input + offset, 8);
    const tf::view::TensorProto view{
        .dtype = tf::DT_FLOAT, .tensor_shape = &shape, .tensor_content = {input + offset, 8}};
    const bool in_place = offset == 0 && std::endian::native == std::endian::little;
    CHECK(tf::tensor_span<float>(view).has_value() == in_place);
    const std::span<const float> spanned = tf::tensor_span<float>(view, pool).value();
    CHECK((static_cast<const void*>(spanned.data()) == input + offset) == in_place);
    CHECK(spanned[1] == 2);

    const tfproto::packed_view<float> packed = tf::tensor_packed_view<float>(view).value();
    CHECK((packed.bytes().data() == input + offset && packed.size() == 2 && packed[1] == 2));
    CHECK(static_cast<const void*>(tf::tensor_span<std::byte>(view)->data()) == input + offset);
  }
}

TEST_CASE("strings in tensor_content are their lengths and then their bytes") {
  const auto read = [](std::int64_t count, const char* hex) {
    return tf::tensor_values<std::string>(tensor_of(tf::DT_STRING, {count}, from_hex(hex)));
  };
  CHECK(read(3, "02 00 01 6162 ff").value() == strings{"ab", "", "\xff"});
  CHECK(read(2, "8100 8180808010 61 62").value() == strings{"a", "b"});
  for (const char* hex : {"01", "01 81", "01 01 61", "01 01 616263", "00 818080808000 61"}) {
    CHECK(refused(read(2, hex), errc::invalid_argument, "tensor_content"));
  }
  CHECK(refused(read(INT64_MAX, "00 00"), errc::invalid_argument));

  tf::TensorProto tensor = tensor_of(tf::DT_STRING, {3});
  tensor.string_val = {"a", "b"};
  CHECK(tf::tensor_values<std::string_view>(tensor).value()[2].data() ==
        tensor.string_val[1].data());
  std::string three[3];
  CHECK(tf::tensor_values_into(tensor, three).value() == 3);
  CHECK(three[0] + three[1] + three[2] == "abb");
  tfproto::arena pool;
  CHECK(tf::tensor_span<std::string_view>(tensor, pool).value().back() == "b");
}

TEST_CASE("a small message that would expand past the limit is refused") {
  tfproto::arena pool;
  for (const std::int64_t count : {(std::int64_t{1} << 29) + 1, std::int64_t{1} << 62, INT64_MAX}) {
    const tf::TensorProto tensor = tensor_of(tf::DT_FLOAT, {count});
    CHECK(tf::validate_tensor(tensor));
    CHECK(refused(tf::tensor_values<float>(tensor), errc::memory_limit, "max_memory"));
    CHECK(refused(tf::tensor_span<std::byte>(tensor, pool), errc::memory_limit));
  }
  CHECK(pool.capacity() == 0);
  CHECK(refused(tf::tensor_values<float>(tensor_of(tf::DT_FLOAT, {INT64_MAX / 2}), {SIZE_MAX}),
                errc::memory_limit));

  const tf::TensorProto halves = tensor_of(tf::DT_HALF, {10});
  CHECK(tf::tensor_values<float>(halves, {.max_memory = 40}));
  CHECK(refused(tf::tensor_values<float>(halves, {.max_memory = 39}), errc::memory_limit));
  char little[16];
  tfproto::arena cramped(little, sizeof little);
  CHECK(refused(tf::tensor_span<float>(halves, cramped), errc::out_of_memory));

  tf::TensorProto texts = tensor_of(tf::DT_STRING, {4096});
  texts.string_val = {std::string(1 << 20, 'x')};
  CHECK(refused(tf::tensor_values<std::string>(texts), errc::memory_limit));
  strings buffer(4096);
  CHECK(refused(tf::tensor_values_into(texts, buffer), errc::memory_limit));
  CHECK(tf::tensor_values<std::string_view>(texts).value().size() == 4096);
}

TEST_CASE("a broken tensor's error names the field") {
  const auto fault = [](const tf::TensorProto& tensor) {
    const tfproto::result<void> valid = tf::validate_tensor(tensor);
    return std::string(valid ? "none" : valid.error().path());
  };
  CHECK(fault(tensor_of(tf::DT_INVALID, {0})) == "dtype");
  CHECK(fault(tensor_of(tf::DT_FLOAT_REF, {})) == "dtype");
  CHECK(fault(tensor_of(tf::DataType{31}, {})) == "dtype");
  CHECK(fault(tensor_of(tf::DT_FLOAT, {2, -1})) == "tensor_shape.dim[1]");
  CHECK(fault(tensor_of(tf::DT_FLOAT, {INT64_MAX, 2})) == "tensor_shape.dim[1]");
  // 4 times this count is 4 in 64 bits.
  CHECK(fault(tensor_of(tf::DT_FLOAT, {(std::int64_t{1} << 62) + 1}, "abcd")) == "tensor_content");
  for (std::size_t at = 0; at < 19; ++at) {
    tf::TensorProto flags = tensor_of(tf::DT_BOOL, {19}, std::string(19, 1));
    flags.tensor_content[at] = 2;
    CHECK(refused(tf::validate_tensor(flags), errc::out_of_range, std::to_string(at) + " is 2"));
  }

  tf::TensorProto ranked = tensor_of(tf::DT_FLOAT, {2});
  ranked.tensor_shape->unknown_rank = true;
  CHECK(tf::tensor_values<float>(ranked).value().size() == 2);

  tf::TensorProto handle = tensor_of(tf::DT_RESOURCE, {});
  auto& held = handle.resource_handle_val.emplace_back().dtypes_and_shapes.emplace_back();
  held.shape = tf::make_shape({-1, -2});
  CHECK(fault(handle) == "none");
  held.shape = tf::make_shape({-1, INT64_MAX, 2});
  CHECK(fault(handle) == "resource_handle_val[0].dtypes_and_shapes[0].shape.dim[2]");
}

TEST_CASE("resource and variant tensors are valid, and say where their data is") {
  const auto read = [](tf::DataType dtype, const char* hex) {
    const tf::TensorProto tensor = tensor_of(dtype, {}, from_hex(hex));
    CHECK(tf::validate_tensor(tensor));
    return tf::tensor_values<std::byte>(tensor);
  };
  CHECK(refused(read(tf::DT_RESOURCE, ""), errc::unsupported, "resource_handle_val"));
  CHECK(refused(read(tf::DT_VARIANT, ""), errc::unsupported, "variant_val"));
  CHECK(refused(read(tf::DT_RESOURCE, "00"), errc::unsupported, "tensor_content"));
  CHECK(refused(read(tf::DT_VARIANT, "00"), errc::unsupported, "tensor_content"));
}
