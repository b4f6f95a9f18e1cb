// tfproto's JSON writer.
#include <tfproto/json/write.hpp>

#include "any_types.hpp"
#include "written.hpp"

namespace bench {
namespace {

struct json_writer {
  tfproto::to_json_options options{.types = any_types};

  template <class T>
  auto write(const T& msg, std::string& out) const {
    return tfproto::to_json(msg, out, options);
  }
};

}  // namespace

contender_ptr tfproto_json_write(const workload& load) {
  return make_for<writing<json_writer>::of>(load);
}

}  // namespace bench
