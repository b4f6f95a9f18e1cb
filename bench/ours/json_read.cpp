// tfproto's JSON reader, with a reused parser.
#include <tfproto/json/read.hpp>

#include "any_types.hpp"
#include "written.hpp"

namespace bench {
namespace {

struct json_reader {
  tfproto::json_parser parser;
  tfproto::from_json_options options{.types = any_types, .parser = &parser};

  template <class T>
  tfproto::result<T> read(const std::string& json, tfproto::arena& pool) {
    return tfproto::from_json<T>(json, pool, options);
  }
};

}  // namespace

contender_ptr tfproto_json_read(const workload& load) {
  return make_for<reading<json_reader, &workload::json>::of>(load);
}

}  // namespace bench
