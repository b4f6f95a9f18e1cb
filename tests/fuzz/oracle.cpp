// Finds the generated types by name, so that it compiles without their headers.
#include "oracle.hpp"

#include <google/protobuf/descriptor.h>
#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>
#include <google/protobuf/message.h>

#include <memory>

#if GOOGLE_PROTOBUF_VERSION >= 4022000
#include <absl/log/globals.h>
#endif

namespace oracle {

namespace pb = google::protobuf;

std::optional<reading> read(const char* type, std::string_view in, int max_depth) {
#if GOOGLE_PROTOBUF_VERSION >= 4022000
  // It logs every string that is not UTF-8.
  absl::SetMinLogLevel(absl::LogSeverityAtLeast::kFatal);
#endif
  const pb::Descriptor* descriptor =
      pb::DescriptorPool::generated_pool()->FindMessageTypeByName(type);
  const std::unique_ptr<pb::Message> msg(
      pb::MessageFactory::generated_factory()->GetPrototype(descriptor)->New());
  const auto size = static_cast<int>(in.size());
  if (!msg->ParsePartialFromArray(in.data(), size)) return std::nullopt;
  // Only a stream has a depth option. It comes second, since it allocates what a length claims.
  pb::io::CodedInputStream from(reinterpret_cast<const std::uint8_t*>(in.data()), size);
  from.SetRecursionLimit(max_depth);
  if (!msg->ParsePartialFromCodedStream(&from)) return std::nullopt;

  reading made{{}, msg->IsInitialized()};
  {
    pb::io::StringOutputStream stream(&made.bytes);
    pb::io::CodedOutputStream to(&stream);
    to.SetSerializationDeterministic(true);
    msg->SerializePartialToCodedStream(&to);
  }
  return made;
}

}  // namespace oracle
