// Races run on Google Benchmark: its random interleaving, and a reporter that keeps the best round.
#include "race.hpp"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdlib>
#include <limits>
#include <string>

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace bench {
namespace {

constexpr double shortest_round_ms = 1;
/// A call that takes longer than this has no use for caches that an earlier call warmed.
constexpr double long_call_ms = 10;
/// What a slow function may take for each round asked of it.
constexpr double budget_ms = 20;

class best_of final : public benchmark::BenchmarkReporter {
 public:
  explicit best_of(std::size_t count) : best(count, std::numeric_limits<double>::infinity()) {}

  bool ReportContext(const Context& /*context*/) override { return true; }

  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs) {
      if (run.run_type != Run::RT_Iteration) continue;
      double& time = best[std::stoul(run.run_name.function_name)];
      time = std::min(time, run.GetAdjustedCPUTime());
    }
  }

  std::vector<double> best;
};

double estimate_ms(const std::function<void()>& runner) {
  const auto start = std::chrono::steady_clock::now();
  runner();
  const std::chrono::duration<double, std::milli> taken = std::chrono::steady_clock::now() - start;
  return std::max(taken.count(), 1e-4);
}

}  // namespace

void prepare_races() {
#ifdef __GLIBC__
  // Freed memory stays with the allocator, so that nobody is timed on the kernel's page faults.
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, -1);
#endif
  static std::string program = "bench";
  static std::string flag = "--benchmark_enable_random_interleaving=true";
  std::array arguments{program.data(), flag.data()};
  int count = arguments.size();
  benchmark::Initialize(&count, arguments.data());
}

std::vector<double> race(const std::vector<std::function<void()>>& runners, int rounds) {
  for (std::size_t i = 0; i < runners.size(); ++i) {
    const std::function<void()>& runner = runners[i];
    double ms = estimate_ms(runner);
    if (ms < long_call_ms) ms = std::min(ms, estimate_ms(runner));
    const auto round = [&runner, ms](benchmark::State& state) {
      if (ms < long_call_ms) runner();
      for ([[maybe_unused]] const auto iteration : state) runner();
    };
    const int affordable = static_cast<int>(rounds * std::min(1.0, budget_ms / ms));
    benchmark::RegisterBenchmark(std::to_string(i).c_str(), round)
        ->Unit(benchmark::kMillisecond)
        ->Iterations(1 + static_cast<benchmark::IterationCount>(shortest_round_ms / ms))
        ->Repetitions(std::max(affordable, (rounds + 2) / 3));
  }
  best_of reporter(runners.size());
  benchmark::RunSpecifiedBenchmarks(&reporter);
  benchmark::ClearRegisteredBenchmarks();
  return reporter.best;
}

}  // namespace bench
