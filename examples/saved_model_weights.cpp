// Reads a dense layer's weights from a SavedModel, and runs the layer without TensorFlow.
#include <tfproto/io/saved_model.hpp>
#include <tfproto/tf/tensor.hpp>

#include <iostream>

namespace io = tfproto::io;
namespace tf = tfproto::tf;

// value() throws on an error. Without exceptions, test each result instead.
int main(int argc, char** argv) try {
  if (argc != 2) throw std::invalid_argument("usage: saved_model_weights FOLDER");
  const io::saved_model model = io::saved_model::open(argv[1]).value();
  const io::signature serving = model.find_meta_graph({"serve"}).value().find_signature().value();
  for (const io::signature_tensor& input : serving.inputs) {
    std::cout << input.key << ": " << tf::dtype_name(input.dtype) << tf::to_string(input.shape)
              << '\n';
  }

  const io::checkpoint variables = model.variables().value();
  const tf::TensorProto kernel = variables.read("dense/kernel").value();
  const std::vector<float> weights = tf::tensor_values<float>(kernel).value();
  std::vector<float> y = tf::tensor_values<float>(variables.read("dense/bias").value()).value();

  const std::vector<float> x = {1, 0, 2};
  if (!tf::is_compatible(kernel.tensor_shape, {std::ssize(x), std::ssize(y)})) {
    throw std::invalid_argument("the kernel's shape is " + tf::to_string(kernel.tensor_shape));
  }
  for (std::size_t i = 0; i < weights.size(); ++i) y[i % y.size()] += x[i / y.size()] * weights[i];
  for (const float value : y) std::cout << value << '\n';
  return y == std::vector{11.5F, 13.5F} ? 0 : 1;
} catch (const std::exception& problem) {
  std::cerr << problem.what() << '\n';
  return 1;
}
