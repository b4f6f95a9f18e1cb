// A TFRecord file of Examples, read and decoded, against decoding the same Examples from memory.
#include <tfproto/io/record_reader.hpp>
#include <tfproto/io/record_writer.hpp>
#include <tfproto/tf/messages/example/example.hpp>

#include <unistd.h>

#include "harness/race.hpp"
#include "harness/session.hpp"

namespace bench {
namespace {

namespace io = tfproto::io;

/// The file is in the page cache, and is opened again in every pass.
template <class Example>
void time_records(session& run, const messages& wire, const std::filesystem::path& path,
                  const char* operation) {
  row result{"extras", "examples", operation};
  if (!run.wants_operation(result.operation)) return;
  run.attempt(result, [&] {
    tfproto::arena pool;
    const auto use = [&pool](const tfproto::result<Example>& example) {
      escape(example.value());
      pool.reset();
    };
    const auto from_file = [&] {
      io::record_reader reader = io::record_reader::open(path).value();
      std::size_t count = 0;
      for (; !reader.done(); ++count) use(reader.next<Example>(pool));
      require(count == wire.size(), "records were lost");
    };
    const auto from_memory = [&] {
      for (const std::string& one : wire) use(tfproto::decode<Example>(one, pool));
    };
    const std::vector<double> times = race({from_file, from_memory}, run.rounds);
    result.tfproto = times[0];
    result.others = {{"baseline", times[1]}};
    result.goal = {target::at_most, 1.3, {"baseline"}};
    print(result);
  });
}

}  // namespace

void records_section(session& run) {
  const std::optional<workload> load = run.standard("extras", "examples");
  if (!load) return;
  const std::filesystem::path path =
      std::filesystem::temp_directory_path() / ("tfproto-bench-" + std::to_string(getpid()));
  io::record_writer writer = io::record_writer::open(path, {.replace = false}).value();
  for (const std::string& one : load->wire) writer.write(one).value();
  writer.close().value();

  time_records<tfproto::tf::view::Example>(run, load->wire, path, "tfrecord-view");
  time_records<tfproto::tf::Example>(run, load->wire, path, "tfrecord-owning");
  std::filesystem::remove(path);
}

}  // namespace bench
