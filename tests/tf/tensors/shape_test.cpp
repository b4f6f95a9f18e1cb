// Dtypes, shapes and slices. The expected values are TensorFlow 2.19.1's.
#include <array>
#include <complex>

#include <tfproto/tf/dtype.hpp>
#include <tfproto/tf/slice.hpp>

#include "common.hpp"

namespace {

using dims = std::vector<std::int64_t>;
using extents = std::vector<tf::extent>;
constexpr std::int64_t huge = std::int64_t{1} << 62;

static_assert(tf::dtype_of<const float> == tf::DT_FLOAT && tf::dtype_of<bool> == tf::DT_BOOL);
static_assert(tf::dtype_of<long long> == tf::DT_INT64 && tf::dtype_of<char> == tf::DT_INVALID);
static_assert(tf::dtype_of<std::uint16_t> == tf::DT_UINT16);
static_assert(tf::dtype_of<std::complex<double>> == tf::DT_COMPLEX128);
static_assert(tf::dtype_of<std::string_view> == tf::DT_STRING);
static_assert(tf::dtype_name(tf::DT_HALF_REF) == "half_ref");

}  // namespace

TEST_CASE("every DataType of the schema has its name, its twin and one kind") {
  for (const auto& [spelled, number] : tfproto::schema<tf::DataType>::values) {
    if (number == 0) continue;
    const tf::DataType type{number};
    std::string name(std::string_view(spelled).substr(3));
    for (char& c : name) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c + 32) : c;
    CAPTURE(name);
    CHECK(tf::is_valid(type));
    CHECK(tf::dtype_name(type) == name);
    CHECK(tf::parse_dtype(name).value() == type);
    const bool ref = name.ends_with("_ref");
    CHECK(tf::is_ref(type) == ref);
    CHECK(tf::base_type(type) == tf::DataType{number % 100});
    CHECK(tf::ref_type(type) == tf::DataType{number % 100 + 100});
    const bool floating =
        name.find("float") != std::string::npos || name == "half" || name == "double";
    CHECK(tf::is_floating(type) == (!ref && floating));
    CHECK(tf::is_complex(type) == (!ref && name.starts_with("complex")));
    CHECK(tf::is_quantized(type) == (!ref && name.starts_with("q")));
    CHECK(tf::is_integer(type) == (!ref && (name.starts_with("int") || name.starts_with("uint"))));
  }
}

TEST_CASE("dtype sizes are DataTypeSize's") {
  constexpr std::size_t sizes[] = {0, 4, 8,  4, 1, 2, 1, 0, 8, 8, 1, 1, 1, 4, 2, 2,
                                   2, 2, 16, 2, 0, 0, 4, 8, 1, 1, 1, 1, 1, 1, 1, 0};
  for (std::int32_t number = 0; number < 32; ++number) {
    CHECK(tf::dtype_size(tf::DataType{number}) == sizes[number]);
    CHECK(tf::dtype_size(tf::DataType{number + 100}) == 0);
  }
}

TEST_CASE("numbers and names that are no dtype") {
  for (const std::int32_t number : {0, -1, 31, 100, 131, 201, INT32_MAX, INT32_MIN}) {
    const tf::DataType type{number};
    CHECK_FALSE(tf::is_valid(type));
    CHECK(tf::dtype_name(type) == "INVALID");
    CHECK(tf::ref_type(type) == type);
  }
  CHECK(tf::parse_dtype("float16").value() == tf::DT_HALF);
  CHECK(tf::parse_dtype("float32_ref").value() == tf::DT_FLOAT_REF);
  CHECK(tf::parse_dtype("float64").value() == tf::DT_DOUBLE);
  for (const char* name : {"", "_ref", "INVALID", "DT_FLOAT", "float_ref_ref", "int"}) {
    CHECK(refused(tf::parse_dtype(name), errc::unknown_name));
  }
}

TEST_CASE("a shape goes to and from its dims, in both families") {
  tfproto::arena pool;
  for (const dims& given : {dims{}, dims{0}, dims{2, -1, 3}, dims(tf::max_rank, 1)}) {
    const tf::TensorShapeProto owned = tf::make_shape(given);
    const tf::view::TensorShapeProto viewed = tf::make_shape(owned, pool).value();
    REQUIRE(viewed.dim.size() == given.size());
    for (std::size_t i = 0; i < given.size(); ++i) CHECK(viewed.dim[i].size == given[i]);
    CHECK(tf::shape_dims(owned).value() == given);
    CHECK(tf::shape_dims(&viewed).value() == given);
    CHECK(tf::validate_shape(viewed));
  }
  CHECK(tf::make_shape({0}).dim.size() == 1);
  CHECK(tf::shape_dims(tfproto::box<tf::TensorShapeProto>()).value().empty());

  std::array<std::int64_t, 2> room{};
  CHECK(tf::shape_dims_into({7}, room).value() == 1);
  CHECK(room[0] == 7);
  CHECK(refused(tf::shape_dims_into({1, 2, 3}, room), errc::buffer_too_small));
  char little[8];
  tfproto::arena cramped(little, sizeof little);
  CHECK(refused(tf::make_shape({1, 2}, cramped), errc::out_of_memory));
}

TEST_CASE("element counts, and the shapes that have none") {
  CHECK(tf::element_count({}).value() == 1);
  CHECK(tf::element_count({2, 3, 4}).value() == 24);
  CHECK(tf::element_count({0, huge, 4}).value() == 0);
  CHECK(tf::element_count({7, INT64_MAX / 7}).value() == INT64_MAX);
  CHECK(refused(tf::element_count({huge, 2}), errc::out_of_range, "dim[1]"));
  CHECK(refused(tf::element_count({huge, 4, 0}), errc::out_of_range));
  CHECK(refused(tf::element_count({2, -1}), errc::invalid_argument, "dim[1]"));
  CHECK(refused(tf::element_count(dims(255, 1)), errc::invalid_argument, "254"));

  CHECK(tf::validate_shape({-1, huge, huge}));
  CHECK(refused(tf::validate_shape({huge, huge, -1}), errc::out_of_range));
  CHECK(refused(tf::validate_shape({-1, -2}), errc::invalid_argument, "-2"));
}

TEST_CASE("unknown ranks and dims") {
  tf::TensorShapeProto unknown{.unknown_rank = true};
  CHECK(tf::validate_shape(unknown));
  CHECK(tf::make_shape(unknown).unknown_rank);
  CHECK(refused(tf::element_count(unknown), errc::invalid_argument, "rank"));
  CHECK(refused(tf::shape_dims(unknown), errc::invalid_argument, "rank"));

  CHECK(tf::is_fully_defined({}));
  CHECK(tf::is_fully_defined({0, 2}));
  CHECK_FALSE(tf::is_fully_defined({2, -1}));
  CHECK_FALSE(tf::is_fully_defined(unknown));

  CHECK(tf::is_compatible({-1, 3}, {2, -1}));
  CHECK(tf::is_compatible(unknown, {2}));
  CHECK(tf::is_compatible({}, unknown));
  CHECK_FALSE(tf::is_compatible({-1, 3}, {2, 4}));
  CHECK_FALSE(tf::is_compatible({-1}, {}));
  CHECK_FALSE(tf::is_compatible({0}, {1}));

  CHECK(tf::to_string(unknown) == "<unknown>");
  CHECK(tf::to_string(dims{}) == "[]");
  CHECK(tf::to_string({2, -1, INT64_MIN}) == "[2,?,-9223372036854775808]");

  unknown.dim.emplace_back();
  CHECK(refused(tf::validate_shape(unknown), errc::invalid_argument, "no dims"));
}

TEST_CASE("a slice goes to and from its extents and its text") {
  const extents parts{{0, 10}, {}, {14, 1}};
  tfproto::arena pool;
  const tf::TensorSliceProto owned = tf::make_slice(parts);
  const tf::view::TensorSliceProto viewed = tf::make_slice(parts, pool).value();
  CHECK(*get_if<"length">(owned.extent[0].has_length) == 10);
  CHECK(get_if<"length">(viewed.extent[1].has_length) == nullptr);
  CHECK(tf::to_string(viewed) == "0,10:-:14,1");
  CHECK(tf::slice_extents(viewed) == parts);
  CHECK(tf::slice_extents(tf::parse_slice("0,10:-:14,1").value()) == parts);
  CHECK(tf::slice_extents(tf::parse_slice(":-0,, +10 ::-:14,1,:").value()) == parts);
  CHECK(tf::parse_slice("").value().extent.empty());
  for (const char* text :
       {"1", "1,2,3", "-1,2", "0,-1", "a,1", " -", "1, ", "9223372036854775808,1"}) {
    CHECK(refused(tf::parse_slice(text), errc::malformed));
  }
  CHECK(tf::parse_slice("-:1,2:x:-").error().offset() == 6);
  CHECK(refused(tf::parse_slice("-:3,0"), errc::invalid_argument, "extent[1]"));
}

TEST_CASE("a slice must be valid, and lie inside its tensor") {
  const tf::TensorSliceProto slice = tf::make_slice({{1, 2}, {}, {0, 2}});
  CHECK(tf::validate_slice(slice));
  CHECK(tf::slice_extents(slice, {3, 4, 5}).value() == extents{{1, 2}, {0, 4}, {0, 2}});
  CHECK(refused(tf::slice_extents(slice, {2, 4, 5}), errc::out_of_range, "extent[0]"));
  CHECK(refused(tf::slice_extents(slice, {3, 4}), errc::invalid_argument));
  CHECK(refused(tf::slice_extents(slice, {3, -1, 5}), errc::invalid_argument));
  for (const tf::extent bad : {tf::extent{-1, 1}, {0, 0}, {0, -2}, {1, tf::full_extent}}) {
    CHECK(refused(tf::validate_slice(tf::make_slice({&bad, 1})), errc::invalid_argument));
  }
  CHECK(tf::validate_slice(tf::make_slice(extents{{huge, huge - 1}})));
  CHECK(refused(tf::slice_extents(tf::make_slice(extents{{huge, huge}}), {1}), errc::out_of_range));
}
