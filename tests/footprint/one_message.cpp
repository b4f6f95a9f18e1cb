// Includes everything, links nothing, and uses one message.
#include <tfproto/tfproto.hpp>

int main() {
  const auto versions = tfproto::decode<tfproto::tf::VersionDef>("\x08\x07");
  return tfproto::to_json(versions.value()).value() == R"({"producer":7})" ? 0 : 1;
}
