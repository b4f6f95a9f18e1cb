// Writes the .proto files that the peers are generated from, into the folder given.
#include <tfproto/text/proto.hpp>
#include <tfproto/tf/messages/example/example.hpp>
#include <tfproto/tf/messages/protobuf/saved_model.hpp>

#include <array>
#include <filesystem>
#include <fstream>
#include <iostream>

int main(int argc, char** argv) {
  if (argc != 2) {
    std::cerr << "usage: export_schemas FOLDER\n";
    return 2;
  }
  // A SavedModel reaches the messages of every other workload but Example.
  const std::array roots{&tfproto::descriptor<tfproto::tf::SavedModel>(),
                         &tfproto::descriptor<tfproto::tf::Example>()};
  const auto files = tfproto::to_proto_files(roots);
  if (!files) {
    std::cerr << files.error().message() << '\n';
    return 1;
  }
  for (const tfproto::proto_file& file : *files) {
    const std::filesystem::path path = std::filesystem::path(argv[1]) / file.path;
    std::filesystem::create_directories(path.parent_path());
    if (!(std::ofstream(path) << file.text << std::flush)) {
      std::cerr << "cannot write " << path << '\n';
      return 1;
    }
  }
}
