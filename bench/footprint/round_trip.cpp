// Decodes a GraphDef from standard input and encodes it to standard output.
#include <tfproto/tf/messages/framework/graph.hpp>
#include <tfproto/wire/decode.hpp>
#include <tfproto/wire/encode.hpp>

#include "streams.hpp"

int main() {
#ifdef BENCH_OWNING
  const auto graph = tfproto::decode<tfproto::tf::GraphDef>(bench::read_input());
#else
  tfproto::arena pool;
  const auto graph = tfproto::decode<tfproto::tf::view::GraphDef>(bench::read_input(), pool);
#endif
  if (!graph) return 1;
  const auto size = tfproto::encode_to(*graph, std::span<char>(bench::output_buffer));
  return size ? bench::write_output(bench::output_buffer, *size) : 1;
}
