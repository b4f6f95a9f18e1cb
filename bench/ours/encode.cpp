// tfproto's encode, into a reused buffer.
#include <tfproto/wire/encode.hpp>

#include "messages.hpp"

namespace bench {
namespace {

template <class T>
class encoder final : public contender {
 public:
  explicit encoder(const workload& load)
      : all_(decode_all<T>(load.wire, pool_)), out_(room_for(load.wire), '\0') {}

  void run(messages* kept) override {
    for (const T& msg : all_) {
      const tfproto::result<std::size_t> size = tfproto::encode_to(msg, std::span<char>(out_));
      require_value(size);
      escape(out_);
      if (kept != nullptr) kept->push_back(out_.substr(0, *size));
    }
  }

 private:
  tfproto::arena pool_;
  std::vector<T> all_;
  std::string out_;
};

}  // namespace

template <>
contender_ptr tfproto_encode<family>(const workload& load) {
  return make_for<encoder>(load);
}

template <class T>
void keep(const T& msg, messages& kept) {
  const tfproto::result<std::string> wire = tfproto::encode(msg);
  require_value(wire);
  kept.push_back(*wire);
}

#define BENCH_INSTANTIATE(id, name) template void keep(const BENCH_MESSAGE(name)&, messages&);
BENCH_EACH_MESSAGE(BENCH_INSTANTIATE)

}  // namespace bench
