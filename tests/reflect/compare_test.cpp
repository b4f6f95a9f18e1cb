#include <tfproto/reflect/compare.hpp>

#include <wire/record.hpp>

#include <limits>
#include <unordered_map>

using sample::Record;

TEST_CASE("messages that encode differently are unequal, and hash differently") {
  std::vector<Record> all(16);
  all[1].i32 = 1;
  all[2].i64 = 1;
  all[3].real = std::bit_cast<float>(0x80000000U);
  all[4].real = std::numeric_limits<float>::quiet_NaN();
  all[5].maybe = 0;
  all[6].child.emplace();
  all[7].ints = {1, 2};
  all[8].ints = {2, 1};
  all[9].words = {"ab", ""};
  all[10].words = {"a", "b"};
  all[11].by_id = {{1, "a"}, {2, "b"}};
  all[12].by_id = {{1, "b"}, {2, "a"}};
  set<"number">(all[13].choice, 0);
  set<"word">(all[14].choice, "");
  all[15].unknown.append("\xf8\x01\x01");

  const std::vector<Record> copies = all;
  for (std::size_t i = 0; i < all.size(); ++i) {
    for (std::size_t j = 0; j < all.size(); ++j) {
      CAPTURE(i);
      CAPTURE(j);
      CHECK(tfproto::equal(all[i], copies[j]) == (i == j));
      CHECK((tfproto::hash(all[i]) == tfproto::hash(copies[j])) == (i == j));
    }
  }
}

TEST_CASE("a view hashes as the owning message does") {
  const sample::LeafView leaves[] = {{.label = "a label of some length"}};
  const sample::RecordView inner{.i32 = 4};
  CHECK(tfproto::hash(sample::RecordView{.leaves = leaves, .child = &inner}) ==
        tfproto::hash(
            Record{.leaves = {{.label = "a label of some length"}}, .child = Record{.i32 = 4}}));
}

TEST_CASE("the order inside an unordered map does not count") {
  struct Table {
    std::unordered_map<int, int> cells;
    std::vector<bool> flags;
  };
  Table rising;
  Table falling;
  for (int i = 0; i < 50; ++i) {
    rising.cells[i] = i;
    falling.cells[49 - i] = 49 - i;
  }
  CHECK(tfproto::equal(rising, falling));
  CHECK(tfproto::hash(rising) == tfproto::hash(falling));
  falling.cells[7] = 0;
  CHECK(!tfproto::equal(rising, falling));
}
