// Damaged copies of an input.
#pragma once

#include <random>
#include <string>
#include <string_view>

namespace sample {

/// Makes up to three edits. New bytes are random, or else taken from `likely`.
inline std::string mutate(std::string bytes, std::string_view likely, std::mt19937& random) {
  for (auto edits = 1 + random() % 3; edits != 0; --edits) {
    const std::size_t at = random() % bytes.size();
    const char byte =
        random() % 4 == 0 ? static_cast<char>(random()) : likely[random() % likely.size()];
    const auto kind = random() % 4;
    const std::size_t size = 1 + random() % 12;
    if (kind == 0) bytes[at] = byte;
    if (kind == 1) bytes.insert(at, 1, byte);
    if (kind == 2) bytes.erase(at, size);
    if (kind == 3) bytes.insert(at, bytes.substr(random() % bytes.size(), size));
  }
  return bytes;
}

}  // namespace sample
