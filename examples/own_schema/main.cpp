// Structs that protoc-gen-tfproto made from save_game.proto.
#include <tfproto/json/write.hpp>
#include <tfproto/wire/decode.hpp>
#include <tfproto/wire/encode.hpp>

#include <cstdio>

#include "save_game.tfproto.hpp"

int main() {
  const game::SaveGame save{
      .saved_at = tfproto::wkt::Timestamp{.seconds = 86400},
      .difficulty = game::SaveGame::Difficulty::HARD,
      .inventory = {{.name = "sword", .effect = tfproto::choose<"damage">(7)}},
      .reputation = {{"guild", -3}},
  };
  const std::string wire = tfproto::encode(save).value();

  tfproto::arena arena;
  const auto loaded = tfproto::decode<game::view::SaveGame>(wire, arena).value();
  const std::string json = tfproto::to_json(loaded).value();
  std::puts(json.c_str());
  const bool right = json ==
                     R"({"savedAt":"1970-01-02T00:00:00Z","difficulty":"HARD",)"
                     R"("inventory":[{"name":"sword","damage":7}],"reputation":{"guild":-3}})";
  return right ? 0 : 1;
}
