// The programs that sizes are measured over: an empty one, and one that uses the C++ runtime's
// heap.
#include <string>

#include "streams.hpp"

int main() {
#ifdef BENCH_USES_RUNTIME
  const std::string copy(bench::read_input());
  return bench::write_output(copy.data(), copy.size());
#endif
}
