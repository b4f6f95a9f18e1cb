// Half and bfloat16 tensors read as floats, against the loop that a user would write.
#include <tfproto/tf/tensor.hpp>

#include <random>

#include "harness/race.hpp"
#include "harness/session.hpp"

namespace bench {
namespace {

namespace tf = tfproto::tf;

float float_of_half(std::uint32_t bits) {
  const std::uint32_t magnitude = bits & 0x7fff;
  std::uint32_t wide = (magnitude << 13) + (112U << 23);
  if (magnitude >= 0x7c00) {
    wide |= 0x7f800000;
  } else if (magnitude < 0x400) {
    wide = std::bit_cast<std::uint32_t>(static_cast<float>(magnitude) * 0x1p-24F);
  }
  return std::bit_cast<float>(wide | (bits & 0x8000) << 16);
}

float float_of_bfloat16(std::uint32_t bits) { return std::bit_cast<float>(bits << 16); }

/// Built with the same flags as tfproto, so the compiler vectorises it if it would for a user.
template <float (*Convert)(std::uint32_t)>
[[gnu::noinline]] void plain_loop(const char* content, std::size_t count, float* out) {
  for (std::size_t i = 0; i < count; ++i) {
    std::uint16_t bits = 0;
    std::memcpy(&bits, content + 2 * i, sizeof bits);
    out[i] = Convert(bits);
  }
}

void time_widening(session& run, tf::DataType dtype,
                   void (*plain)(const char*, std::size_t, float*)) {
  row result{"extras", std::string(tf::dtype_name(dtype)), "to-float"};
  if (!run.wants_workload(result.workload) || !run.wants_operation(result.operation)) return;
  run.attempt(result, [&] {
    std::vector<float> ours(1'000'000);
    std::mt19937 random(1);
    std::normal_distribution<float> normal;
    for (float& value : ours) value = normal(random);
    const tf::TensorProto tensor = tf::make_tensor(ours, {std::ssize(ours)}, {dtype}).value();

    std::vector<float> theirs(ours.size());
    const std::vector<double> times =
        race({[&] { escape(tf::tensor_values_into(tensor, ours).value()); },
              [&] { plain(tensor.tensor_content.data(), theirs.size(), theirs.data()); }},
             run.rounds);
    require(ours == theirs, "tfproto and the plain loop disagree");
    result.tfproto = times[0];
    result.others = {{"baseline", times[1]}};
    result.goal = {target::times_better, 4, {"baseline"}};
    print(result);
  });
}

}  // namespace

void tensors_section(session& run) {
  time_widening(run, tf::DT_HALF, plain_loop<float_of_half>);
  time_widening(run, tf::DT_BFLOAT16, plain_loop<float_of_bfloat16>);
}

}  // namespace bench
