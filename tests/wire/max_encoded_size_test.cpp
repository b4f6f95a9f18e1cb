// max_encoded_size is never exceeded, and is reached.
#include <tfproto/core/static_string.hpp>
#include <tfproto/core/static_vector.hpp>
#include <tfproto/reflect/for_each_field.hpp>
#include <tfproto/wire/encode.hpp>
#include <tfproto/wire/max_encoded_size.hpp>

#include <doctest/doctest.h>

#include <bitset>
#include <chrono>
#include <memory>
#include <random>
#include <variant>

namespace bounded_sizes {

using tfproto::as;
using tfproto::field;
using tfproto::max_encoded_size;
using tfproto::static_string;
using tfproto::static_vector;

enum class Small : std::uint8_t {};
enum class Whole : std::uint32_t {};

// Each of these is one tag, and then what the encoding's specification gives.
template <class T, auto... Options>
struct One {
  T value{};
  using proto = tfproto::fields<field<&One::value, Options...>>;
};
struct Nothing {};
static_assert(max_encoded_size<Nothing> == 0 && max_encoded_size<One<Nothing>> == 2);
static_assert(max_encoded_size<One<bool>> == 2 && max_encoded_size<One<bool, 16>> == 3);
static_assert(max_encoded_size<One<std::int8_t>> == 11);
static_assert(max_encoded_size<One<std::int8_t, as::zigzag>> == 3);
static_assert(max_encoded_size<One<std::uint32_t>> == 6);
static_assert(max_encoded_size<One<std::int64_t, as::fixed>> == 9);
static_assert(max_encoded_size<One<Small>> == 3 && max_encoded_size<One<Whole>> == 11);
static_assert(max_encoded_size<One<static_string<127>>> == 129);
static_assert(max_encoded_size<One<static_string<128>>> == 131);
static_assert(max_encoded_size<One<char[8]>> == 9);
static_assert(max_encoded_size<One<char[8], as::bytes>> == 10);
static_assert(max_encoded_size<One<static_string<0>>> == 0);
static_assert(max_encoded_size<One<static_vector<std::string, 0>>> == 0);
static_assert(max_encoded_size<One<float[3]>> == 14);
static_assert(max_encoded_size<One<float[3], as::unpacked>> == 15);
static_assert(max_encoded_size<One<One<bool>, as::group>> == 4);

/// A map with room for two entries.
struct Duo {
  static_vector<std::pair<std::uint16_t, static_string<3>>, 2> entries;
};

}  // namespace bounded_sizes

template <>
struct tfproto::adapter<bounded_sizes::Duo> {
  using Duo = bounded_sizes::Duo;
  using key = std::uint16_t;
  using mapped = static_string<3>;
  static constexpr std::size_t capacity = 2;

  static const auto& entries(const Duo& map) { return map.entries; }
  static const mapped* find(const Duo& map, const key& wanted) {
    for (const auto& entry : map.entries) {
      if (entry.first == wanted) return &entry.second;
    }
    return nullptr;
  }
  static bool insert(Duo& map, key&& added, mapped&& value) {
    return map.entries.try_emplace_back(added, value) != nullptr;
  }
  static void clear(Duo& map) { map.entries.clear(); }
};

namespace bounded_sizes {

struct Part {
  std::int16_t delta = 0;
  char tag[6] = {};
  std::optional<std::uint64_t> count;
  using proto = tfproto::fields<field<&Part::delta, as::zigzag>, field<&Part::count, 2048>>;
};

struct Everything {
  static_string<200> title;
  static_vector<Part, 9> parts;
  static_vector<std::int32_t, 13> packed;
  static_vector<std::byte, 5> blob;
  std::uint8_t grid[2][3] = {};
  std::unique_ptr<Part> boxed;
  std::variant<std::monostate, bool, Part, double> choice;
  tfproto::oneof<tfproto::alt<"flag", 8, bool>, tfproto::alt<"kind", 20, Whole>> either;
  std::pair<Small, float> both{};
  std::bitset<12> bits;
  Duo scores;
  std::chrono::milliseconds pause{};
  std::chrono::duration<std::uint16_t> timeout{};
  std::chrono::sys_time<std::chrono::milliseconds> when{};
};

/// Gives each member its longest value, or with the chance `slack` in 16 some other.
struct filler {
  std::mt19937_64 random{1};
  unsigned slack = 0;

  bool longest() { return random() % 16 >= slack; }
  std::size_t up_to(std::size_t most) {
    return longest() ? most : static_cast<std::size_t>(random() % (most + 1));
  }

  template <class T>
  void operator()(T& value) {
    if constexpr (std::is_same_v<T, bool>) {
      value = longest();
    } else if constexpr (std::is_arithmetic_v<T>) {
      const T extreme = std::is_signed_v<T> ? std::numeric_limits<T>::min() : static_cast<T>(-1);
      value = longest() ? extreme : static_cast<T>(random() >> random() % 64);
    } else if constexpr (std::is_enum_v<T>) {
      value = static_cast<T>(longest() ? UINT64_MAX : random());
    } else if constexpr (std::is_same_v<std::remove_extent_t<T>, char>) {
      std::memset(value, 'a', up_to(sizeof value - 1));
    } else if constexpr (requires { value.c_str(); }) {
      value.resize(up_to(value.capacity()), 'a');
    } else if constexpr (requires { std::begin(value); }) {
      if constexpr (std::is_class_v<T>) value.resize(up_to(value.capacity()));
      for (auto& element : value) (*this)(element);
    } else if constexpr (requires { value.emplace(); }) {
      if (longest()) (*this)(value.emplace());
    } else if constexpr (requires { value.release(); }) {
      if (longest()) (*this)(*(value = std::make_unique<Part>()));
    } else if constexpr (requires { value.index(); }) {
      longest() ? (*this)(value.template emplace<Part>())
                : (*this)(value.template emplace<double>());
    } else if constexpr (requires { value.flip(); }) {
      value = random();
    } else if constexpr (requires { value.time_since_epoch(); }) {
      value = T(typename T::duration(longest() ? -1 : static_cast<std::int32_t>(random())));
    } else if constexpr (requires { value.count(); }) {
      value =
          T(static_cast<typename T::rep>(longest() ? -1001 : static_cast<std::int32_t>(random())));
    } else if constexpr (std::is_same_v<T, Duo>) {
      for (std::size_t i = up_to(2); i != 0; --i)
        (*this)(value.entries.emplace_back(static_cast<std::uint16_t>(60000 + i), "").second);
    } else {
      tfproto::for_each_field(value, [this](const auto&, auto& member) { (*this)(member); });
    }
  }
};

TEST_CASE("a buffer of max_encoded_size takes every value, and the longest fills it") {
  filler fill;
  char buffer[max_encoded_size<Everything>];
  for (unsigned round = 0; round < 800; ++round) {
    fill.slack = round % 16;
    Everything msg;
    fill.longest() ? void(set<"kind">(msg.either)) : void(set<"flag">(msg.either));
    fill(msg);
    const std::size_t size = tfproto::encode_to(msg, buffer).value();
    REQUIRE(std::string_view(buffer, size) == tfproto::encode(msg).value());
    if (fill.slack == 0) REQUIRE(size == sizeof buffer);
  }
}

}  // namespace bounded_sizes
