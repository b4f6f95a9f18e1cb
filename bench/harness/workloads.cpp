// Writes the seeded workloads byte by byte, so that they owe nothing to any contender.
#include "workloads.hpp"

#include <bit>
#include <cmath>
#include <cstdint>
#include <fstream>
#include <iterator>
#include <numbers>
#include <random>

namespace bench {
namespace {

/// The standard fixes the engine's numbers but not those of its distributions, so these are ours.
class random_source {
 public:
  std::uint64_t bits() { return engine_(); }
  std::uint64_t between(std::uint64_t low, std::uint64_t high) {
    return low + bits() % (high - low + 1);
  }
  /// In (0, 1).
  double fraction() { return (static_cast<double>(bits() >> 12) + 0.5) * 0x1p-52; }
  float normal() {
    const double radius = std::sqrt(-2 * std::log(fraction()));
    return static_cast<float>(radius * std::cos(2 * std::numbers::pi * fraction()));
  }
  std::uint64_t token() { return static_cast<std::uint64_t>(std::pow(50002.0, fraction())) - 1; }
  std::uint64_t of_varint_length(std::uint64_t bytes) {
    if (bytes == 10) return bits() | std::uint64_t{1} << 63;
    const std::uint64_t limit = std::uint64_t{1} << (7 * bytes);
    return between(bytes == 1 ? 0 : limit >> 7, limit - 1);
  }
  std::string word() {
    std::string letters(between(3, 12), 'a');
    for (char& letter : letters) letter = static_cast<char>(between('a', 'z'));
    return letters;
  }

 private:
  std::mt19937_64 engine_{1};
};

std::string varint(std::uint64_t value) {
  std::string out;
  for (; value >= 0x80; value >>= 7) out += static_cast<char>(value | 0x80);
  return out += static_cast<char>(value);
}

std::string little_endian(float value) {
  const auto bits = std::bit_cast<std::uint32_t>(value);
  std::string out;
  for (int shift = 0; shift < 32; shift += 8) out += static_cast<char>(bits >> shift);
  return out;
}

std::string number_field(std::uint64_t number, std::uint64_t value) {
  return varint(number << 3) + varint(value);
}

std::string bytes_field(std::uint64_t number, const std::string& bytes) {
  return varint(number << 3 | 2) + varint(bytes.size()) + bytes;
}

template <class Function>
std::string repeat(std::size_t count, const Function& next) {
  std::string out;
  for (std::size_t i = 0; i < count; ++i) out += next();
  return out;
}

/// Rounds towards zero. `value` is within a half's range.
std::uint64_t half_bits(float value) {
  const auto bits = std::bit_cast<std::uint32_t>(value);
  const std::uint32_t sign = bits >> 16 & 0x8000;
  if (std::abs(value) < 0x1p-14F) {
    return sign | static_cast<std::uint32_t>(std::abs(value) * 0x1p24F);
  }
  return sign | (((bits & 0x7fffffff) >> 13) - ((127 - 15) << 10));
}

std::string dim(std::uint64_t size) { return bytes_field(2, number_field(1, size)); }

std::string tensor(std::string_view name, std::size_t elements, random_source& random) {
  const auto with = [&](std::uint64_t dtype, std::uint64_t field, const auto& next) {
    return number_field(1, dtype) + bytes_field(2, dim(elements)) +
           bytes_field(field, repeat(elements, next));
  };
  if (name == "float") return with(1, 5, [&] { return little_endian(random.normal()); });
  if (name == "content") return with(1, 4, [&] { return little_endian(random.normal()); });
  if (name == "u8") return with(4, 7, [&] { return varint(random.between(0, 255)); });
  if (name == "tokens") return with(9, 10, [&] { return varint(random.token()); });
  if (name == "half") return with(19, 13, [&] { return varint(half_bits(random.normal())); });
  return with(9, 10, [&] { return varint(random.of_varint_length(random.between(1, 10))); });
}

std::string shape(random_source& random) {
  constexpr std::array<std::uint64_t, 20> sizes{
      1, 3, 7, 14, 16, 28, 32, 56, 64, 96, 112, 128, 224, 256, 512, 768, 1000, 1024, 2048, 4096};
  const auto usual = [&] { return dim(sizes[random.bits() % sizes.size()]); };
  const std::string first = random.fraction() < 0.4 ? dim(~std::uint64_t{0}) : usual();
  return first + repeat(random.between(0, 4), usual);
}

std::string example(random_source& random) {
  std::string features;
  const auto add = [&](const char* key, std::uint64_t kind, const std::string& list) {
    features += bytes_field(1, bytes_field(1, key) + bytes_field(2, bytes_field(kind, list)));
  };
  const auto word = [&] { return bytes_field(1, random.word()); };
  add("country", 1, word());
  add("embedding", 2, bytes_field(1, repeat(16, [&] { return little_endian(random.normal()); })));
  add("item_id", 3, bytes_field(1, varint(random.between(0, 1'000'000))));
  add("tags", 1, repeat(random.between(1, 4), word));
  add("tokens", 3,
      bytes_field(1, repeat(random.between(8, 64), [&] { return varint(random.token()); })));
  add("user_id", 3, bytes_field(1, varint(random.between(0, 1'000'000'000))));
  add("weight", 2, bytes_field(1, little_endian(static_cast<float>(random.fraction()))));
  return bytes_field(1, features);
}

template <class Function>
workload generate(std::string_view name, schema type, std::size_t count, const Function& next) {
  random_source random;
  workload load{std::string(name), type, messages(count)};
  for (std::string& wire : load.wire) wire = next(random);
  return load;
}

}  // namespace

workload tensors(std::string_view name, std::size_t elements, std::size_t count) {
  return generate(name, schema::tensor, count,
                  [&](random_source& random) { return tensor(name, elements, random); });
}

std::optional<workload> file_workload(std::string_view name, schema type,
                                      const std::filesystem::path& path) {
  std::ifstream in(path, std::ios::binary);
  if (!in) return std::nullopt;
  return workload{std::string(name), type, {std::string(std::istreambuf_iterator<char>(in), {})}};
}

std::optional<workload> standard_workload(std::string_view name, std::size_t scale,
                                          const std::filesystem::path& corpus) {
  if (name == "shapes") return generate(name, schema::shape, 10'000 * scale, shape);
  if (name == "examples") return generate(name, schema::example, 10'000 * scale, example);
  if (name != "graph" && name != "oplist") return tensors(name, 1'000'000 * scale, 1);

  std::optional<workload> load =
      name == "graph"
          ? file_workload(name, schema::graph,
                          corpus / "written/graphs/efficientnet_b0_structure.pb")
          : file_workload(name, schema::op_list, corpus / "written/registry/op_list.pb");
  // Encodings that are joined merge, which repeats the nodes or the ops.
  if (load) load->wire[0] = repeat(scale, [&] { return load->wire[0]; });
  return load;
}

}  // namespace bench
