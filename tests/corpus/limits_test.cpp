// Inputs that cost other libraries gigabytes, as owning messages. tool/limits_test.sh has the
// views.
#include <tfproto/tfproto.hpp>

#include <support/bytes.hpp>
#include <support/capped.hpp>

namespace limits_test {

namespace tf = tfproto::tf;
using tfproto::errc;

std::string times(std::size_t count, std::string_view piece) {
  std::string all;
  all.reserve(count * piece.size());
  while (count-- != 0) all += piece;
  return all;
}

template <class T>
void refused(const tfproto::result<T>& outcome, errc code, const char* words) {
  REQUIRE(!outcome);
  CHECK(outcome.error().code() == code);
  CHECK(doctest::String(outcome.error().message().c_str()) == doctest::Contains(words));
}

TEST_CASE("10 MB of empty nodes are refused before they are allocated") {
  const std::string nodes = times(5'000'000, {"\x0a\x00", 2});
  const support::capped cap;
  refused(tfproto::decode<tf::GraphDef>(nodes), errc::memory_limit,
          "limit of 467108864 bytes; see the option max_memory");
}

TEST_CASE("nodes that come one at a time stop at the limit, and the vector at three times that") {
  const std::string wire = times(1'000'000, {"\x0a\x00\x18\x01", 4});
  const std::string json = R"({"node":[)" + times(300'000, "{},") + "{}]}";
  const std::string text = times(300'000, "node{}");
  constexpr std::size_t limit = 16 << 20;
  const support::capped cap(64);
  refused(tfproto::decode<tf::GraphDef>(wire, {.max_memory = limit}), errc::memory_limit,
          "max_memory");
  refused(tfproto::from_json<tf::GraphDef>(json, {.max_memory = limit}), errc::memory_limit,
          "max_memory");
  refused(tfproto::from_text<tf::GraphDef>(text, {.max_memory = limit}), errc::memory_limit,
          "max_memory");
}

TEST_CASE("a length that claims 2 GB is not believed") {
  const support::capped cap;
  for (const char* tag : {"22", "2a", "3a", "12", "f207"}) {
    refused(tfproto::decode<tf::TensorProto>(support::from_hex(tag + std::string("f0ffffff07 00"))),
            errc::truncated, "claims 2147483632 bytes");
  }
}

TEST_CASE("nesting 100,000 deep is refused in each format") {
  constexpr std::size_t pairs = 50'000;
  std::string reversed;
  for (std::size_t level = 0; level < 2 * pairs; ++level) {
    char length[10];
    const std::string_view digits(length, tfproto::detail::write_varint(length, reversed.size()));
    reversed.append(digits.rbegin(), digits.rend()) += level % 2 == 0 ? '\x1a' : '\x7a';
  }
  const std::string wire(reversed.rbegin(), reversed.rend());
  const std::string json =
      times(pairs, R"({"variantVal":[{"tensors":[)") + "{}" + times(pairs, "]}]}");
  const std::string text = times(pairs, "variant_val{tensors{") + times(pairs, "}}");
  const char* const words = "depth limit of 100; see the option max_depth";

  const support::capped cap;
  refused(tfproto::decode<tf::TensorProto>(wire), errc::depth_limit, words);
  refused(tfproto::from_json<tf::TensorProto>(json), errc::depth_limit, words);
  refused(tfproto::from_text<tf::TensorProto>(text), errc::depth_limit, words);

  // In fields that the schema lacks, too.
  refused(tfproto::decode<tf::TensorProto>(times(2 * pairs, "\xf3\x07")), errc::depth_limit, words);
  refused(tfproto::from_json<tf::TensorProto>(
              R"({"x":)" + times(2 * pairs, "[") + times(2 * pairs, "]") + "}",
              {.ignore_unknown_fields = true}),
          errc::depth_limit, words);
  refused(tfproto::from_text<tf::TensorProto>(times(2 * pairs, "x{") + times(2 * pairs, "}"),
                                              {.ignore_unknown_fields = true}),
          errc::depth_limit, words);
}

TEST_CASE("a message that is nested too deep is not written") {
  tf::TensorProto outermost;
  tf::TensorProto* innermost = &outermost;
  for (int level = 0; level < 100; level += 2) {
    innermost = &innermost->variant_val.emplace_back().tensors.emplace_back();
  }
  CHECK((tfproto::encode(outermost) && tfproto::to_json(outermost) && tfproto::to_text(outermost)));
  innermost->variant_val.emplace_back();
  refused(tfproto::encode(outermost), errc::depth_limit, "max_depth");
  refused(tfproto::encoded_size(outermost), errc::depth_limit, "max_depth");
  refused(tfproto::to_json(outermost), errc::depth_limit, "max_depth");
  refused(tfproto::to_text(outermost), errc::depth_limit, "max_depth");
}

TEST_CASE("a tensor of 2^40 repeats is not expanded") {
  const tf::TensorProto tensor{.dtype = tf::DT_FLOAT,
                               .tensor_shape = tf::make_shape({std::int64_t{1} << 40}),
                               .float_val = {1}};
  const support::capped cap;
  refused(tf::tensor_values<float>(tensor), errc::memory_limit,
          "limit of 2147483648 bytes; see the option max_memory");
}

}  // namespace limits_test
