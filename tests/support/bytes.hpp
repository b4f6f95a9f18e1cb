// Bytes for tests: from hex, to hex, and from files.
#pragma once

#include <doctest/doctest.h>

#include <cstdio>
#include <cstdlib>
#include <string>
#include <string_view>

namespace support {

/// Spaces may stand between the bytes.
inline std::string from_hex(std::string_view hex) {
  std::string bytes;
  for (std::size_t i = 0; i < hex.size(); ++i) {
    if (hex[i] == ' ') continue;
    bytes += static_cast<char>(std::stoi(std::string(hex.substr(i++, 2)), nullptr, 16));
  }
  return bytes;
}

inline std::string to_hex(std::string_view bytes) {
  std::string hex;
  for (const char c : bytes) {
    const auto byte = static_cast<unsigned char>(c);
    hex += "0123456789abcdef"[byte >> 4];
    hex += "0123456789abcdef"[byte & 15];
  }
  return hex;
}

inline std::string read_file(const std::string& path) {
  std::FILE* file = std::fopen(path.c_str(), "rb");
  REQUIRE_MESSAGE(file != nullptr, "cannot open ", path);
  std::string bytes;
  char block[65536];
  while (const std::size_t size = std::fread(block, 1, sizeof block, file))
    bytes.append(block, size);
  std::fclose(file);
  return bytes;
}

/// A path below the folder that an environment variable names, or else below `fallback`.
inline std::string path_below(const char* variable, const char* fallback, std::string_view rest) {
  const char* folder = std::getenv(variable);
  return std::string(folder != nullptr ? folder : fallback) + "/" + std::string(rest);
}

/// A file of the repository.
inline std::string source_path(std::string_view rest) {
  return path_below("TFPROTO_SOURCE", ".", rest);
}

/// A file of the shared material, which a user's clone does not have.
inline std::string shared_path(std::string_view rest) {
  return path_below("TFPROTO_SHARED", "../shared", rest);
}

/// For `TEST_CASE("..." * doctest::skip(!support::has_shared()))`.
inline bool has_shared() {
  std::FILE* file = std::fopen(shared_path("corpus/manifest.tsv").c_str(), "rb");
  return file != nullptr && std::fclose(file) == 0;
}

}  // namespace support
