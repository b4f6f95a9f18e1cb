// Builds a PredictRequest for TensorFlow Serving from an engine's buffer, and sends it without
// copying the buffer.
#include <tfproto/tf/messages/serving/predict.hpp>
#include <tfproto/tf/tensor.hpp>
#include <tfproto/wire/decode.hpp>
#include <tfproto/wire/encode.hpp>

#include <iostream>
#include <numeric>

namespace tf = tfproto::tf;

static int report(const tfproto::error& reason) {
  std::cerr << reason.message() << '\n';
  return 1;
}

int main() {
  std::vector<float> frame(std::size_t{224} * 224 * 3);  // The engine's own.
  std::iota(frame.begin(), frame.end(), 0.0F);

  // The tensor points at the frame. Only its shape goes in the arena.
  std::byte room[512];
  tfproto::arena arena(room, sizeof room);
  const auto image = tf::make_tensor(frame, {1, 224, 224, 3}, arena);
  if (!image) return report(image.error());

  const tf::serving::view::ModelSpec model{.name = "detector", .signature_name = "serving_default"};
  tfproto::map_entry<std::string_view, tf::view::TensorProto> inputs[] = {{"image", *image}};
  tf::serving::view::PredictRequest request{.model_spec = &model};
  request.inputs = decltype(request.inputs)::over(inputs);

  // A sink is handed the message in pieces, of which one is the frame itself.
  std::string socket;
  bool sent_in_place = false;
  const auto sent = tfproto::encode_to(request, [&](std::string_view piece) {
    sent_in_place |= static_cast<const void*>(piece.data()) == frame.data();
    socket += piece;
  });
  if (!sent) return report(sent.error());
  std::cout << *sent << " bytes sent, the frame " << (sent_in_place ? "in place\n" : "copied\n");

  // What the server would see.
  tfproto::arena server;
  const auto received = tfproto::decode<tf::serving::view::PredictRequest>(socket, server);
  if (!received) return report(received.error());
  const auto values = tf::tensor_values<float>(received->inputs.at("image"));
  if (!values) return report(values.error());
  return *values == frame && sent_in_place ? 0 : 1;
}
