// The loops that time JSON and the text format. A `Format` makes the call for one message.
#pragma once

#include "messages.hpp"

namespace bench {

/// Writes views into a cleared string.
template <class Format>
struct writing {
  template <class T>
  class of final : public contender {
   public:
    explicit of(const workload& load) : all_(decode_all<T>(load.wire, pool_)) {}

    void run(messages* kept) override {
      for (const T& msg : all_) {
        out_.clear();
        require_value(format_.write(msg, out_));
        escape(out_);
        if (kept != nullptr) kept->push_back(out_);
      }
    }

   private:
    Format format_;
    tfproto::arena pool_;
    std::vector<T> all_;
    std::string out_;
  };
};

/// Reads into views in a reused arena.
template <class Format, messages workload::* Inputs>
struct reading {
  template <class T>
  class of final : public contender {
   public:
    explicit of(const workload& load) : inputs_(load.*Inputs) {}

    void run(messages* kept) override {
      for (const std::string& input : inputs_) {
        pool_.reset();
        const tfproto::result<T> msg = format_.template read<T>(input, pool_);
        require_value(msg);
        escape(msg);
        if (kept != nullptr) keep(*msg, *kept);
      }
    }

   private:
    Format format_;
    const messages& inputs_;
    tfproto::arena pool_;
  };
};

}  // namespace bench
