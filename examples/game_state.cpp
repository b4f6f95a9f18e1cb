// Sends a game's state every frame, and reads it back, without allocating.
#include <tfproto/wire/decode.hpp>
#include <tfproto/wire/encode.hpp>

#include <cstdio>

// As an engine has it: with constructors, and not ours to edit.
class FVector {
 public:
  FVector() = default;
  FVector(double x, double y, double z) : X(x), Y(y), Z(z) {}

  double X, Y, Z;
};

template <>
struct tfproto::schema<FVector>
    : tfproto::all_fields<tfproto::field<&FVector::X>, tfproto::field<&FVector::Y>,
                          tfproto::field<&FVector::Z>> {};

enum class Stance : std::uint8_t { standing, crouching, prone };

struct Actor {
  std::uint32_t id = 0;
  std::string_view name;
  FVector position{};
  Stance stance{};
  std::array<std::uint16_t, 4> ammo{};
};

// A view serves both ends: the sender points it at the game's own arrays.
struct Snapshot {
  std::uint64_t frame = 0;
  std::span<const Actor> actors;
};

int main() {
  Actor world[] = {{1, "scout", {0, 0, 90}, Stance::standing, {30, 2}},
                   {2, "sniper", {500, -20, 300}, Stance::prone, {5}}};
  char packet[1200];
  char memory[4096];
  tfproto::arena frame_arena(memory, sizeof memory);  // never touches the heap

  std::size_t bytes = 0;
  for (std::uint64_t frame = 1; frame <= 600; ++frame) {
    world[0].position.X += 2.5;
    const auto size = tfproto::encode_to(Snapshot{frame, world}, packet);
    if (!size) return 1;
    bytes += *size;

    frame_arena.reset();
    const auto seen = tfproto::decode<Snapshot>(std::string_view(packet, *size), frame_arena);
    if (!seen || seen->frame != frame || seen->actors[1].name != "sniper" ||
        seen->actors[0].position.X != world[0].position.X) {
      return 1;
    }
  }
  std::printf("600 frames, %zu bytes\n", bytes);
}
