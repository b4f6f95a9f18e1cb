// A folder that a test may fill.
#pragma once

#include <doctest/doctest.h>

#include <filesystem>
#include <fstream>
#include <string>

namespace support {

class scratch_folder {
 public:
  scratch_folder() {
    for (int serial = 0;; ++serial) {
      path_ = std::filesystem::temp_directory_path() / ("tfproto-test-" + std::to_string(serial));
      if (std::filesystem::create_directory(path_)) return;
    }
  }
  scratch_folder(const scratch_folder&) = delete;
  scratch_folder& operator=(const scratch_folder&) = delete;
  ~scratch_folder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  std::string operator/(std::string_view name) const { return (path_ / name).string(); }

 private:
  std::filesystem::path path_;
};

inline void append_to_file(const std::string& path, std::string_view bytes) {
  std::ofstream file(path, std::ios::binary | std::ios::app);
  REQUIRE((file << bytes).flush().good());
}

}  // namespace support
