#include <doctest/doctest.h>

#include <tfproto/tf/example.hpp>
#include <tfproto/wire/decode.hpp>
#include <tfproto/wire/encode.hpp>

#include <ostream>

#include <support/bytes.hpp>

namespace {

namespace tf = tfproto::tf;
using tfproto::errc;
using integers = std::vector<std::int64_t>;

// As TensorFlow serializes e: no floats, f: [0.5, 2], i: [-1, 300], none: no kind, n: [7],
// s: ["a", "\xff"].
constexpr std::string_view example_hex =
    "0a580a070a0165120212000a110a0166120c120a0a080000003f000000400a150a016912101a0e0a0cffffffffff"
    "ffffffff01ac020a080a046e6f6e6512000a0a0a016e12051a030a01070a0d0a017312080a060a01610a01ff";
// The context n: [7], and the list s: [[1], [2, 3]].
constexpr std::string_view sequence_hex =
    "0a0c0a0a0a016e12051a030a010712160a140a0173120f0a051a030a01010a061a040a020203";

template <class T, class Example>
concept readable_from = requires { tf::get_feature<T>(std::declval<Example>(), "a"); };
static_assert(readable_from<std::string, tf::Example>);
static_assert(readable_from<std::string_view, tf::view::Example>);
static_assert(!readable_from<std::string_view, tf::Example>);
static_assert(!readable_from<std::span<const float>, tf::Example>);

}  // namespace

TEST_CASE_TEMPLATE("features are read as C++ values", Example, tf::Example, tf::view::Example) {
  const std::string bytes = support::from_hex(example_hex);
  tfproto::arena pool;
  const Example example = tfproto::decode<Example>(bytes, pool).value();

  CHECK(tf::get_feature<std::int64_t>(example, "n").value() == 7);
  CHECK(tf::get_feature<std::uint8_t>(example, "n").value() == 7);
  CHECK(tf::get_feature<std::vector<int>>(example, "i").value() == std::vector{-1, 300});
  CHECK(tf::get_feature<std::span<const std::int64_t>>(example, "i").value()[1] == 300);
  CHECK(tf::get_feature<std::vector<double>>(example, "f").value() == std::vector{0.5, 2.0});
  if constexpr (tfproto::detail::little_endian || !std::is_same_v<Example, tf::Example>) {
    CHECK(tf::get_feature<tfproto::packed_view<float>>(example, "f").value()[1] == 2);
  }
  CHECK(tf::get_feature<std::vector<std::string>>(example, "s").value()[1] == "\xff");
  CHECK(tf::get_feature<std::vector<std::string_view>>(example, "s").value()[0] == "a");
  CHECK(tf::get_feature<integers>(example, "none").value().empty());

  CHECK(tf::get_feature<int>(example, "none").error().code() == errc::not_found);
  CHECK(tf::get_feature<int>(example, "x").error().message() == "the feature \"x\" is missing");
  CHECK(tf::get_feature<int>(Example{}, "n").error().code() == errc::not_found);
  CHECK(tf::get_feature<integers>(example, "e").error().message() ==
        "the feature \"e\" has the kind float_list, not int64_list");
  CHECK(tf::get_feature<float>(example, "e").error().code() == errc::invalid_argument);
  CHECK(tf::get_feature<std::string>(example, "s").error().message() ==
        "the feature \"s\" has 2 values, not 1");
  CHECK(tf::get_feature<bool>(example, "n").error().code() == errc::out_of_range);
  CHECK(tf::get_feature<std::vector<std::int8_t>>(example, "i").error().code() ==
        errc::out_of_range);
  CHECK(tf::get_feature<std::vector<std::uint64_t>>(example, "i").error().code() ==
        errc::out_of_range);
}

TEST_CASE("a SequenceExample has a context and lists") {
  const std::string bytes = support::from_hex(sequence_hex);
  tfproto::arena pool;
  const auto sequence = tfproto::decode<tf::view::SequenceExample>(bytes, pool).value();
  CHECK(tf::get_feature<int>(sequence, "n").value() == 7);
  CHECK(tf::get_feature_list<integers>(sequence, "s").value() ==
        std::vector<integers>{{1}, {2, 3}});
  CHECK(tf::get_feature_list<int>(sequence, "s").error().message() ==
        "step 1 of the feature list \"s\" has 2 values, not 1");
  CHECK(tf::get_feature_list<int>(sequence, "n").error().code() == errc::not_found);
  CHECK(tf::get_feature_list<int>(tf::SequenceExample{}, "s").error().code() == errc::not_found);
}

TEST_CASE("features are set from C++ values") {
  tf::SequenceExample sequence;
  tf::set_feature(sequence, "n", "replaced");
  tf::set_feature(sequence, "n", 7U);
  tf::add_feature_step(sequence, "s", std::vector{true});
  tf::add_feature_step(sequence, "s", {2, 3});
  CHECK(support::to_hex(tfproto::encode(sequence).value()) == sequence_hex);

  tf::Example example;
  const short numbers[] = {-1, 300};
  tf::set_feature(example, "i", numbers);
  tf::set_feature(example, "e", std::vector<float>());
  tf::set_feature(example, "f", {0.5, 2.0});
  tf::set_feature(example, "s", {"a", "\xff"});
  tf::set_feature(example, "one", std::string("a\0b", 3));
  // A value may come from the feature that it replaces.
  tf::set_feature(example, "f", tf::get_feature<std::span<const float>>(example, "f").value());
  const auto expected = tfproto::decode<tf::Example>(support::from_hex(example_hex)).value();
  for (const char* name : {"i", "e", "f", "s"}) {
    CHECK(tfproto::encode(example.features->feature.at(name)).value() ==
          tfproto::encode(expected.features->feature.at(name)).value());
  }
  CHECK(tf::get_feature<std::string_view>(example, "one").value().size() == 3);
}
