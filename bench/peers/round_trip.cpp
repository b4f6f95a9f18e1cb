// footprint/round_trip.cpp with libprotobuf.
#include "footprint/streams.hpp"
#include "graph_def.pb.h"

int main() {
  const std::string_view in = bench::read_input();
  tensorflow::GraphDef graph;
  if (!graph.ParseFromArray(in.data(), static_cast<int>(in.size()))) return 1;
  if (!graph.SerializeToArray(bench::output_buffer, bench::buffer_size)) return 1;
  return bench::write_output(bench::output_buffer, graph.ByteSizeLong());
}
