// memcpy and simdjson's DOM parse.
#include "limits.hpp"

#include <simdjson.h>

#include <cstring>

namespace bench {
namespace {

class copier final : public contender {
 public:
  explicit copier(const workload& load) : inputs_(load.wire), out_(largest(load.wire), '\0') {}

  void run(messages* kept) override {
    for (const std::string& wire : inputs_) {
      std::memcpy(out_.data(), wire.data(), wire.size());
      escape(out_);
      if (kept != nullptr) kept->push_back(out_.substr(0, wire.size()));
    }
  }

 private:
  const messages& inputs_;
  std::string out_;
};

class dom_parser final : public contender {
 public:
  explicit dom_parser(const workload& load) {
    for (const std::string& json : load.json) inputs_.emplace_back(json);
  }

  void run(messages* kept) override {
    for (const simdjson::padded_string& json : inputs_) {
      simdjson::dom::element root;
      require(parser_.parse(json).get(root) == simdjson::SUCCESS, "cannot parse");
      escape(root);
      if (kept != nullptr) kept->push_back(simdjson::to_string(root));
    }
  }

 private:
  std::vector<simdjson::padded_string> inputs_;
  simdjson::dom::parser parser_;
};

}  // namespace

contender_ptr memcpy_limit(const workload& load) { return std::make_unique<copier>(load); }

contender_ptr simdjson_limit(const workload& load) { return std::make_unique<dom_parser>(load); }

}  // namespace bench
