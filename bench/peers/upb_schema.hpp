// Hands the schemas that protoc compiled to upb.
#pragma once

#include "contender.hpp"

namespace bench {

struct upb_schema {
  std::string full_name;
  /// Encoded FileDescriptorProtos, each after those that it imports.
  messages files;
};

upb_schema describe(schema type);

}  // namespace bench
