// libprotobuf, working from a FileDescriptorSet.
#pragma once

#include <string>
#include <vector>

namespace oracle {

/// What libprotobuf's deterministic mode writes for these bytes, as a type of TensorFlow's schema
/// or a well-known one.
std::string deterministic(const std::string& type, const std::string& bytes);

bool accepts(const std::string& type, const std::string& bytes);

/// One line for each message, field, enum and value in the set at `path`, with all that decides
/// how it is read and written; sorted.
std::vector<std::string> describe(const std::string& path);

}  // namespace oracle
