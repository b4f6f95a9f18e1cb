// tfproto's JSON reader, with a reused parser and arena.
#include <tfproto/json/read.hpp>

#include "any_types.hpp"
#include "messages.hpp"

namespace bench {
namespace {

template <class T>
class json_reader final : public contender {
 public:
  explicit json_reader(const workload& load) : inputs_(load.json) {}

  void run(messages* kept) override {
    const tfproto::from_json_options options{.types = any_types, .parser = &parser_};
    for (const std::string& json : inputs_) {
      pool_.reset();
      const tfproto::result<T> msg = tfproto::from_json<T>(json, pool_, options);
      require_value(msg);
      escape(msg);
      if (kept != nullptr) keep(*msg, *kept);
    }
  }

 private:
  const messages& inputs_;
  tfproto::json_parser parser_;
  tfproto::arena pool_;
};

}  // namespace

contender_ptr tfproto_json_read(const workload& load) { return make_for<json_reader>(load); }

}  // namespace bench
