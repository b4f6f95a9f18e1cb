// tfproto's decode: views into a reused arena, and owning messages on the heap.
#include <tfproto/wire/decode.hpp>

#include "messages.hpp"

namespace bench {
namespace {

template <class T>
tfproto::result<T> decode_one(std::string_view wire, tfproto::arena& pool) {
  if constexpr (family == storage::view) {
    return tfproto::decode<T>(wire, pool);
  } else {
    return tfproto::decode<T>(wire);
  }
}

template <class T>
class decoder final : public contender {
 public:
  explicit decoder(const workload& load) : inputs_(load.wire) {}

  void run(messages* kept) override {
    for (const std::string& wire : inputs_) {
      if constexpr (family == storage::view) pool_.reset();
      const tfproto::result<T> msg = decode_one<T>(wire, pool_);
      require_value(msg);
      escape(msg);
      if (kept != nullptr) keep(*msg, *kept);
    }
  }

  std::size_t arena_used() const override { return pool_.used(); }

 private:
  const messages& inputs_;
  tfproto::arena pool_;
};

}  // namespace

template <>
contender_ptr tfproto_decode<family>(const workload& load) {
  return make_for<decoder>(load);
}

template <class T>
std::vector<T> decode_all(const messages& wire, tfproto::arena& pool) {
  std::vector<T> all(wire.size());
  for (std::size_t i = 0; i < wire.size(); ++i) {
    tfproto::result<T> msg = decode_one<T>(wire[i], pool);
    require_value(msg);
    all[i] = std::move(*msg);
  }
  return all;
}

#define BENCH_INSTANTIATE(id, name) \
  template std::vector<BENCH_MESSAGE(name)> decode_all(const messages&, tfproto::arena&);
BENCH_EACH_MESSAGE(BENCH_INSTANTIATE)

}  // namespace bench
