// tfproto's JSON writer, appending to a cleared string.
#include <tfproto/json/write.hpp>

#include "any_types.hpp"
#include "messages.hpp"

namespace bench {
namespace {

template <class T>
class json_writer final : public contender {
 public:
  explicit json_writer(const workload& load) : all_(decode_all<T>(load.wire, pool_)) {}

  void run(messages* kept) override {
    const tfproto::to_json_options options{.types = any_types};
    for (const T& msg : all_) {
      out_.clear();
      require_value(tfproto::to_json(msg, out_, options));
      escape(out_);
      if (kept != nullptr) kept->push_back(out_);
    }
  }

 private:
  tfproto::arena pool_;
  std::vector<T> all_;
  std::string out_;
};

}  // namespace

contender_ptr tfproto_json_write(const workload& load) { return make_for<json_writer>(load); }

}  // namespace bench
