// Inputs that are made to be slow, at a size and at ten times that. The program that counts the
// heap reports their memory, and the other their time.
#include <tfproto/json/read.hpp>
#include <tfproto/json/write.hpp>
#include <tfproto/text/read.hpp>
#include <tfproto/text/write.hpp>

#include <algorithm>
#include <numeric>
#include <random>

#include "harness/counting_heap.hpp"
#include "harness/race.hpp"
#include "harness/session.hpp"

namespace bench {
namespace {

template <class S>
struct basic_tree {
  tfproto::map_t<S, tfproto::string_t<S>, std::int32_t> attr{};  // 1
  tfproto::repeated_t<S, std::int64_t> sizes{};                  // 2
  bool flag = false;                                             // 3
  tfproto::pointer_t<S, basic_tree> child{};                     // 4
  tfproto::packed_t<S, float> tensor{};                          // 5
};
using tree = basic_tree<tfproto::owning>;
using tree_view = basic_tree<tfproto::borrowing>;

/// One message in each format. JSON allows no field or key twice, and text no singular field.
struct documents {
  std::string wire{};
  std::string json{};
  std::string text{};
};

std::string delimited(int number, const std::string& bytes) {
  char head[16] = {static_cast<char>(number << 3 | 2)};
  return std::string(head, tfproto::detail::write_varint(head + 1, bytes.size())) + bytes;
}

std::string key_name(std::size_t key) { return "layer/" + std::to_string(10'000'000 + key); }
std::string entry(std::size_t key) {
  return delimited(1, delimited(1, key_name(key)) + "\x10\x01");
}

documents keys(const std::string& order, std::size_t count) {
  std::vector<std::size_t> all(count);
  std::iota(all.rbegin(), all.rend(), 0);
  if (order != "descending") std::shuffle(all.begin(), all.end(), std::mt19937(1));
  documents made{.json = R"({"attr":{)"};
  for (std::size_t key : all) {
    if (order == "repeated") key %= 10;
    made.wire += entry(key) + (order == "split" ? "\x18\x01" : "");
    made.json += '"' + key_name(key) + "\":1,";
    made.text += "attr{key:'" + key_name(key) + "' value:1}\n";
  }
  made.json.back() = '}';
  made.json += '}';
  if (order == "repeated" || order == "split") made.json.clear();
  if (order == "split") made.text.clear();
  return made;
}

documents runs(std::size_t count) {
  documents made;
  for (std::size_t i = 0; i < count; ++i) {
    made.wire += "\x12\x02\x07\x08\x18\x01";
    made.text += "sizes:[7,8] attr{}\n";
  }
  return made;
}

documents merges(std::size_t count) {
  documents made;
  for (std::size_t i = 0; i < count; ++i) {
    made.wire += delimited(4, entry(count - i) + "\x10\x07" + delimited(5, "abcd"));
  }
  return made;
}

/// The depth grows with the size, so that a copy at each level would show.
documents nest(std::size_t count) {
  tree msg{.tensor = std::vector<float>(count, 1.5F)};
  for (std::size_t level = 0; level < count / 10'000; ++level) msg = tree{.child = std::move(msg)};
  return {tfproto::encode(msg).value(), tfproto::to_json(msg).value(),
          tfproto::to_text(msg, {.single_line = true}).value()};
}

documents make(const std::string& name, std::size_t count) {
  if (name.starts_with("keys-")) return keys(name.substr(5), count);
  return name == "runs" ? runs(count) : name == "merges" ? merges(count) : nest(count);
}

/// Empty where the format has no such input, or writing would add nothing new.
std::function<void()> job(const std::string& operation, const documents& in, const tree& msg) {
  const auto discard = [](std::string_view piece) { escape(piece); };
  if (operation == "decode-owning") return [&] { escape(tfproto::decode<tree>(in.wire).value()); };
  if (operation == "decode-view") {
    return [&] {
      tfproto::arena pool;
      escape(tfproto::decode<tree_view>(in.wire, pool).value());
    };
  }
  if (operation == "json-read" && !in.json.empty())
    return [&] { escape(tfproto::from_json<tree>(in.json).value()); };
  if (operation == "text-read" && !in.text.empty())
    return [&] { escape(tfproto::from_text<tree>(in.text).value()); };
  if (operation.ends_with("-read") || !msg.child || !msg.child->child) return {};
  if (operation == "encode") return [&] { escape(tfproto::encode(msg).value()); };
  if (operation == "json-write") return [&, discard] { tfproto::to_json(msg, discard).value(); };
  return [&, discard] { tfproto::to_text(msg, discard, {.single_line = true}).value(); };
}

#ifdef BENCH_COUNTS_HEAP
const row blank{"memory-linear", "", "", "kB"};

std::vector<double> measure(const std::vector<std::function<void()>>& jobs, int /*rounds*/) {
  std::vector<double> peaks;
  for (const std::function<void()>& one : jobs) {
    take_heap_use();
    one();
    peaks.push_back(static_cast<double>(take_heap_use().peak) / 1000);
  }
  return peaks;
}
#else
const row blank{"linear", ""};
constexpr auto measure = race;
#endif

}  // namespace

void linear_section(session& run) {
  for (const std::string name : {"keys-descending", "keys-random", "keys-repeated", "keys-split",
                                 "runs", "merges", "nest"}) {
    if (!run.wants_workload(name)) continue;
    const documents in[] = {make(name, 100'000), make(name, 1'000'000)};
    const tree msg[] = {tfproto::decode<tree>(in[0].wire).value(),
                        tfproto::decode<tree>(in[1].wire).value()};
    for (const char* operation : {"decode-view", "decode-owning", "json-read", "text-read",
                                  "encode", "json-write", "text-write"}) {
      const std::vector jobs{job(operation, in[0], msg[0]), job(operation, in[1], msg[1])};
      if (!jobs[0] || !run.wants_operation(operation)) continue;
      row result = blank;
      result.workload = name;
      result.operation = operation;
      run.attempt(result, [&] {
        const std::vector<double> figures = measure(jobs, run.rounds);
        result.tfproto = figures[1] / 10;
        result.others = {{"at 1x", figures[0]}};
        // Quadratic growth gives 10. Sorting and leaving the cache give about 2.
        result.goal = {target::at_most, 3, {"at 1x"}};
        print(result);
      });
    }
  }
}

}  // namespace bench
