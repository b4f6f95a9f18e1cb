// Runs the protoc that TFPROTO_PROTOC names, on files in a folder of its own.
#pragma once

#include <support/bytes.hpp>

#include <filesystem>
#include <random>

namespace support {

inline bool has_protoc() {
  const char* path = std::getenv("TFPROTO_PROTOC");
  return path != nullptr && *path != '\0';
}

class protoc_folder {
 public:
  protoc_folder()
      : root_(std::filesystem::temp_directory_path() /
              ("tfproto-text-" + std::to_string(std::random_device()()))) {
    REQUIRE(std::filesystem::create_directory(root_));
  }
  protoc_folder(const protoc_folder&) = delete;
  protoc_folder& operator=(const protoc_folder&) = delete;
  ~protoc_folder() {
    std::error_code ignored;
    std::filesystem::remove_all(root_, ignored);
  }

  void write(const std::string& path, std::string_view bytes) const {
    std::filesystem::create_directories((root_ / path).parent_path());
    std::FILE* file = std::fopen((root_ / path).string().c_str(), "wb");
    REQUIRE(file != nullptr);
    CHECK(std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size());
    std::fclose(file);
  }

  /// The standard output of a run that must succeed.
  std::string run(const std::string& arguments, std::string_view input = "") const {
    write("in", input);
    const char* protoc = std::getenv("TFPROTO_PROTOC");
    const std::string folder = "\"" + root_.string() + "\"";
    const std::string command = "\"" + std::string(protoc != nullptr ? protoc : "") + "\" -I" +
                                folder + " " + arguments + " <" + folder + "/in >" + folder +
                                "/out 2>" + folder + "/errors";
    const int status = std::system(command.c_str());
    REQUIRE_MESSAGE(status == 0, read_file((root_ / "errors").string()));
    return read_file((root_ / "out").string());
  }

 private:
  std::filesystem::path root_;
};

/// Whether there is a protoc that knows editions, which came with release 27.
inline bool has_editions() {
  return has_protoc() &&
         std::stoi(protoc_folder().run("--version").substr(std::size("libprotoc"))) >= 27;
}

}  // namespace support
