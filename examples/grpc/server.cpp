// Serves TensorFlow Serving's Predict for a model that doubles its input `x`. It listens on the
// address that it is given, prints its port, and stops when its standard input ends.
#include <tfproto/adapters/grpc.hpp>
#include <tfproto/tf/prediction_service.hpp>
#include <tfproto/tf/tensor.hpp>

#include <iostream>

namespace tf = tfproto::tf;

// The request is a view of the bytes that came, and the response's tensor is sent from its place.
constexpr tfproto::rpc_method<std::shared_ptr<const tf::serving::view::PredictRequest>,
                              std::shared_ptr<const tf::serving::PredictResponse>>
    predict{tf::PredictionService::Predict.path};

static grpc::Status double_input(grpc::ServerContext* /*context*/,
                                 const decltype(predict)::request_type* request,
                                 decltype(predict)::response_type* response) {
  const tf::view::TensorProto* const x = (*request)->inputs.get("x");
  if (x == nullptr) return {grpc::INVALID_ARGUMENT, "the input x is missing"};
  auto values = tf::tensor_values<float>(*x);
  if (!values) return {grpc::INVALID_ARGUMENT, values.error().message()};
  for (float& value : *values) value *= 2;

  const auto answer = std::make_shared<tf::serving::PredictResponse>();
  answer->outputs["y"] = tf::make_tensor(*values, tf::shape_of(*x)).value();
  *response = answer;
  return grpc::Status::OK;
}

int main(int argc, char** argv) {
  tfproto::grpc_service service;
  service.add(predict, double_input);

  int port = 0;
  const std::unique_ptr<grpc::Server> server =
      grpc::ServerBuilder()
          .AddListeningPort(argc > 1 ? argv[1] : "127.0.0.1:0", grpc::InsecureServerCredentials(),
                            &port)
          .SetMaxReceiveMessageSize(64 << 20)
          .RegisterService(&service)
          .BuildAndStart();
  if (server == nullptr) return 1;
  std::cout << port << '\n' << std::flush;
  std::cin.ignore(std::numeric_limits<std::streamsize>::max());
  server->Shutdown();
}
