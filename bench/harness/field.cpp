// Lists the contenders, and checks their output against libprotobuf's.
#include "field.hpp"

#include "limits.hpp"
#include "ours/ours.hpp"
#include "peers/peers.hpp"

namespace bench {
namespace {

bool is_json(operation op) { return op == operation::json_write || op == operation::json_read; }

}  // namespace

std::vector<entrant> tfproto_entrants(operation op) {
  if (op == operation::json_write) return {{"json-write", tfproto_json_write, true}};
  if (op == operation::json_read) return {{"json-read", tfproto_json_read}};
  if (op == operation::decode) {
    return {{"decode-view", tfproto_decode<storage::view>},
            {"decode-owning", tfproto_decode<storage::owning>}};
  }
  return {{"encode-view", tfproto_encode<storage::view>},
          {"encode-owning", tfproto_encode<storage::owning>}};
}

std::vector<entrant> peer_entrants(operation op) {
  const bool json = op == operation::json_write;
  std::vector<entrant> peers{{"heap", std::bind_front(libprotobuf_on_heap, op), json},
                             {"Arena", std::bind_front(libprotobuf_in_arena, op), json}};
  if (has_upb()) peers.push_back({"upb", std::bind_front(upb, op), json});
  return peers;
}

std::vector<entrant> limit_entrants(operation op) {
  if (op == operation::json_write) return {};
  if (op == operation::json_read) return {{"simdjson", simdjson_limit, true}};
  return {{"memcpy", memcpy_limit}};
}

const workload& judge::prepare(operation op) {
  if (is_json(op) && load_.json.empty()) {
    messages json;
    for (const std::string& wire : load_.wire) json.push_back(oracle::to_json(load_.type, wire));
    load_.json = std::move(json);
  }
  return load_;
}

contender_ptr judge::admit(const entrant& who, operation op) try {
  prepare(op);
  const auto canonical = [this](const std::string& text, bool json) {
    return json ? oracle::canonical_from_json(load_.type, text)
                : oracle::canonical(load_.type, text);
  };
  const messages& source = is_json(op) ? load_.json : load_.wire;
  messages& expected = is_json(op) ? expected_through_json_ : expected_;
  while (expected.size() < source.size()) {
    expected.push_back(canonical(source[expected.size()], is_json(op)));
  }

  contender_ptr made = who.make(load_);
  made->warm_up();
  messages kept;
  made->run(&kept);
  require(kept.size() == expected.size(), "messages are missing from its output");
  for (std::size_t i = 0; i < kept.size(); ++i) {
    const bool same_bytes = kept[i] == (who.writes_json ? load_.json[i] : expected[i]);
    require(same_bytes || canonical(kept[i], who.writes_json) == expected[i],
            "its output is not the message");
  }
  return made;
} catch (const std::runtime_error& problem) {
  throw std::runtime_error(who.name + ": " + problem.what());
}

}  // namespace bench
