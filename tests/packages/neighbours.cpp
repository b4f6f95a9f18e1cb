// The single header in one file with a user's own Boost.PFR and libprotobuf, which come before it,
// or after it with -DTFPROTO_FIRST. In that order it is included twice.

// Names that PFR and tfproto also use, which -Wshadow must not mind.
extern int a, b;

#ifdef TFPROTO_FIRST
#include "tfproto.hpp"
#endif

#include <google/protobuf/duration.pb.h>
#include <boost/pfr.hpp>

#if __has_include("tfproto.hpp")
#include "tfproto.hpp"
#else
#include <tfproto/tfproto.hpp>
#endif

struct Span {
  std::int64_t seconds = 0;
  std::int32_t nanos = 0;
};

static_assert(boost::pfr::tuple_size_v<Span> == 2);

#ifdef TFPROTO_WITH_EXTRAS
static_assert(std::is_aggregate_v<tfproto::wkt::FileDescriptorSet>);
#endif

int main() {
  const Span span{90, 7};
  google::protobuf::Duration theirs;
  if (!theirs.ParseFromString(tfproto::encode(span).value())) return 1;
  if (theirs.seconds() != boost::pfr::get<0>(span) || theirs.nanos() != 7) return 2;

  const std::string wire = theirs.SerializeAsString();
  if (!boost::pfr::eq_fields(tfproto::decode<Span>(wire).value(), span)) return 3;

  const std::string json = R"({"seconds":"90","nanos":7})";
  if (!boost::pfr::eq_fields(tfproto::from_json<Span>(json).value(), span)) return 4;
  return tfproto::to_json(span).value() == json ? 0 : 5;
}
