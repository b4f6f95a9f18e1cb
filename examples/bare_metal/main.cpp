// A TensorProto through the wire format on a microcontroller: no heap, exceptions or system.
#include <tfproto/tf/messages/framework/tensor.hpp>
#include <tfproto/wire/decode.hpp>
#include <tfproto/wire/encode.hpp>
#ifdef WITH_JSON
#include <tfproto/json/write.hpp>
#endif

#include "board.hpp"

namespace {

namespace tf = tfproto::tf;
using namespace std::string_view_literals;

// What TensorFlow's make_tensor_proto([[1.5, -2]]) holds, with the values in float_val.
constexpr std::string_view received =
    "\x08\x01\x12\x08\x12\x02\x08\x01\x12\x02\x08\x02\x2a\x08\x00\x00\xc0\x3f\x00\x00\x00\xc0"sv;

char memory[512];
char reply[64];

int report(const tfproto::error& reason) {
  char text[tfproto::error::max_message_size];
  board::print(reason.format_to(text));
  return 1;
}

}  // namespace

int board::run() {
  tfproto::arena pool(memory, sizeof memory);
  const auto tensor = tfproto::decode<tf::view::TensorProto>(received, pool);
  if (!tensor) return report(tensor.error());
  if (tensor->dtype != tf::DT_FLOAT || tensor->float_val.size() != 2) return 2;

  const auto size = tfproto::encode_to(*tensor, reply);
  if (!size) return report(size.error());
#ifdef WITH_JSON
  const auto sent = tfproto::to_json(*tensor, print);
  if (!sent) return report(sent.error());
#endif
  return std::string_view(reply, *size) == received ? 0 : 3;
}
