// tfproto's text format.
#include <tfproto/text/read.hpp>
#include <tfproto/text/write.hpp>

#include "written.hpp"

namespace bench {
namespace {

struct text_format {
  template <class T>
  static auto write(const T& msg, std::string& out) {
    return tfproto::to_text(msg, out);
  }

  template <class T>
  static tfproto::result<T> read(const std::string& text, tfproto::arena& pool) {
    return tfproto::from_text<T>(text, pool);
  }
};

}  // namespace

contender_ptr tfproto_text_write(const workload& load) {
  return make_for<writing<text_format>::of>(load);
}

contender_ptr tfproto_text_read(const workload& load) {
  return make_for<reading<text_format, &workload::text>::of>(load);
}

}  // namespace bench
