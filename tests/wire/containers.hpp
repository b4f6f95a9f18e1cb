// The member types that record.hpp leaves out, and the bytes and JSON of one value of them.
#pragma once

#include <wire/record.hpp>

#include <map>
#include <unordered_map>

namespace sample {

struct Point {
  std::int32_t x = 100;
  std::int32_t y = 0;
};

struct Owned {
  std::int8_t tiny = 0;                          // 1
  std::uint16_t port = 0;                        // 2
  std::vector<std::uint8_t> octets{};            // 3
  std::vector<std::byte> raw{};                  // 4
  Point nested{};                                // 5
  std::optional<Point> optional{};               // 6
  std::array<float, 2> pair{};                   // 7
  std::array<Point, 2> corners{};                // 8
  std::array<std::byte, 2> digest{};             // 9
  std::vector<bool> flags{};                     // 10
  std::vector<std::int16_t> shorts{};            // 11
  std::vector<Color> colors{};                   // 12
  std::map<std::string, Point> ordered{};        // 13
  std::unordered_map<long long, bool> hashed{};  // 14
  tfproto::map<bool, double> by_flag{};          // 15
  tfproto::box<std::string> boxed{};             // 16
};

/// The same fields as `Owned`.
struct Borrowed {
  std::int8_t tiny = 0;
  std::uint16_t port = 0;
  std::span<const std::uint8_t> octets{};
  std::span<const std::byte> raw{};
  Point nested{};
  const Point* optional = nullptr;
  std::span<const float> pair{};
  std::span<Point> corners{};
  std::span<const std::byte> digest{};
  std::span<const bool> flags{};
  std::span<const std::int16_t> shorts{};
  std::span<const Color> colors{};
  tfproto::map_view<std::string_view, Point> ordered{};
  tfproto::map_view<std::int64_t, bool> hashed{};
  tfproto::map_view<bool, double> by_flag{};
  std::optional<std::string_view> boxed{};
};

/// `protoc --encode` of the values that `owned_json` shows.
inline std::string owned_bytes() {
  return support::from_hex(
      "0880ffffffffffffffff0110ffff031a01ff22030001022a00320210013a080000803f000000004202080142"
      "004a020100520201005a0bffffffffffffffffff0102620201076a050a016112006a070a016212020802720d"
      "08fbffffffffffffffff0110017204080310007204080910017a0b080011000000000000e03f7a0b08011100"
      "00000000000000820100");
}

inline constexpr std::string_view owned_json =
    R"({"tiny":-128,"port":65535,"octets":"/w==","raw":"AAEC","nested":{},"optional":{"y":1},)"
    R"("pair":[1,0],"corners":[{"x":1},{}],"digest":"AQA=","flags":[true,false],"shorts":[-1,2],)"
    R"("colors":["RED",7],"ordered":{"a":{},"b":{"x":2}},"hashed":{"-5":true,"3":false,"9":true},)"
    R"("byFlag":{"false":0.5,"true":0},"boxed":""})";

}  // namespace sample
