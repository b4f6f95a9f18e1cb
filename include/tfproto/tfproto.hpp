// Everything that needs nothing linked. Define TFPROTO_WITH_SIMDJSON to read JSON as well.
#pragma once

#include <tfproto/io/checkpoint.hpp>
#include <tfproto/io/event_writer.hpp>
#include <tfproto/io/file.hpp>
#include <tfproto/io/kind.hpp>
#include <tfproto/io/load.hpp>
#include <tfproto/io/meta_graph.hpp>
#include <tfproto/io/record_reader.hpp>
#include <tfproto/io/record_writer.hpp>
#include <tfproto/io/saved_model.hpp>
#include <tfproto/io/scalar_reader.hpp>
#include <tfproto/json/types.hpp>
#include <tfproto/json/write.hpp>
#include <tfproto/reflect/compare.hpp>
#include <tfproto/reflect/descriptor.hpp>
#include <tfproto/simd/backend.hpp>
#include <tfproto/text/proto.hpp>
#include <tfproto/text/read.hpp>
#include <tfproto/text/write.hpp>
#include <tfproto/tf/api_defs.hpp>
#include <tfproto/tf/attrs.hpp>
#include <tfproto/tf/default_attrs.hpp>
#include <tfproto/tf/device.hpp>
#include <tfproto/tf/diagnose.hpp>
#include <tfproto/tf/example.hpp>
#include <tfproto/tf/graph.hpp>
#include <tfproto/tf/inputs.hpp>
#include <tfproto/tf/kernels.hpp>
#include <tfproto/tf/messages.hpp>
#include <tfproto/tf/name_index.hpp>
#include <tfproto/tf/ops.hpp>
#include <tfproto/tf/slice.hpp>
#include <tfproto/tf/tensor.hpp>
#include <tfproto/wire/any.hpp>
#include <tfproto/wire/decode.hpp>
#include <tfproto/wire/delimited.hpp>
#include <tfproto/wire/encode.hpp>
#include <tfproto/wire/extension.hpp>
#include <tfproto/wire/merge.hpp>
#include <tfproto/wkt/any.hpp>
#include <tfproto/wkt/duration.hpp>
#include <tfproto/wkt/empty.hpp>
#include <tfproto/wkt/field_mask.hpp>
#include <tfproto/wkt/struct.hpp>
#include <tfproto/wkt/timestamp.hpp>
#include <tfproto/wkt/wrappers.hpp>

#ifdef TFPROTO_WITH_SIMDJSON
#include <tfproto/json/read.hpp>
#else
namespace tfproto {
/// Loses to the real one, if json/read.hpp is included as well.
template <class T, class define_TFPROTO_WITH_SIMDJSON = void>
auto from_json(...) = delete;
}  // namespace tfproto
#endif
