// A plain struct, through the wire format and JSON.
#include <tfproto/json/read.hpp>
#include <tfproto/json/write.hpp>
#include <tfproto/reflect/compare.hpp>
#include <tfproto/wire/decode.hpp>
#include <tfproto/wire/encode.hpp>

#include <cstdio>

struct Player {  // fields 1, 2 and 3
  std::string name;
  std::int32_t score = 0;
  std::vector<float> position;
};

int main() {
  const Player player{"Ada", 42, {1.5F, -2}};
  const std::string wire = tfproto::encode(player).value();
  const tfproto::result<Player> back = tfproto::decode<Player>(wire);
  if (!back) {
    std::puts(back.error().message().c_str());
    return 1;
  }

  const std::string json = tfproto::to_json(*back).value();
  std::printf("%zu bytes: %s\n", wire.size(), json.c_str());
  return tfproto::equal(tfproto::from_json<Player>(json).value(), player) ? 0 : 1;
}
