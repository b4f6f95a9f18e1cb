// Fits a line by gradient descent, logs the run for TensorBoard, and reads the loss back.
// See it with: tensorboard --logdir FOLDER
#include <tfproto/io/event_writer.hpp>
#include <tfproto/io/scalar_reader.hpp>

#include <iostream>
#include <vector>

static int report(const tfproto::error& reason) {
  std::cerr << reason.message() << '\n';
  return 1;
}

int main(int argc, char** argv) {
  auto log = tfproto::io::event_writer::open(argc > 1 ? argv[1] : "runs/line");
  if (!log) return report(log.error());

  // A failed write is reported again by close(), so training need not stop for it.
  (void)log->text("about", 0, "Fits **y = 3x** by gradient descent.");
  double slope = 0;
  for (int step = 0; step < 100; ++step) {
    std::vector<double> errors;
    double loss = 0;
    double gradient = 0;
    for (int i = -50; i < 50; ++i) {
      const double x = i / 50.0;
      errors.push_back(slope * x - 3 * x);
      loss += errors.back() * errors.back() / 100;
      gradient += 2 * errors.back() * x / 100;
    }
    slope -= 0.1 * gradient;
    (void)log->scalar("loss", step, loss);
    if (step % 10 == 0) (void)log->histogram("errors", step, errors);
  }
  if (const auto closed = log->close(); !closed) return report(closed.error());

  auto scalars = tfproto::io::scalar_reader::open(log->path());
  if (!scalars) return report(scalars.error());
  double last_loss = 1;
  while (!scalars->done()) {
    const auto scalar = scalars->next();
    if (!scalar) return report(scalar.error());
    if (scalar->tag == "loss") last_loss = scalar->value;
  }
  std::cout << "the loss fell to " << last_loss << ", as logged in " << log->path() << '\n';
  return last_loss < 1e-4 ? 0 : 1;
}
