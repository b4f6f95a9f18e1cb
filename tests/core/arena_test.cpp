#include <tfproto/core/arena.hpp>

#include <doctest/doctest.h>

#include <memory_resource>
#include <string_view>
#include <vector>

namespace {

struct counting_resource : std::pmr::memory_resource {
  std::size_t calls = 0;
  std::size_t held = 0;

  void* do_allocate(std::size_t size, std::size_t alignment) override {
    ++calls;
    held += size;
    return std::pmr::new_delete_resource()->allocate(size, alignment);
  }
  void do_deallocate(void* old, std::size_t size, std::size_t alignment) override {
    held -= size;
    std::pmr::new_delete_resource()->deallocate(old, size, alignment);
  }
  bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }
};

/// Takes blocks of many sizes and alignments, and checks that none overlaps another.
void exercise(tfproto::arena& pool) {
  std::vector<std::string_view> blocks;
  for (std::size_t i = 0; i < 200; ++i) {
    const std::size_t size = i % 50 == 49 ? 100'000 : 1 + i * 37 % 900;
    const std::size_t alignment = std::size_t{1} << i % 9;
    void* room = pool.allocate(size, alignment);
    REQUIRE(room != nullptr);
    CHECK(reinterpret_cast<std::uintptr_t>(room) % alignment == 0);
    blocks.emplace_back(static_cast<char*>(std::memset(room, static_cast<int>(i), size)), size);
  }
  for (std::size_t i = 0; i < blocks.size(); ++i) {
    CHECK(blocks[i].find_first_not_of(static_cast<char>(i)) == std::string_view::npos);
  }
}

}  // namespace

TEST_CASE("an arena grows from the heap") {
  tfproto::arena pool;
  CHECK(pool.capacity() == 0);
  exercise(pool);
  CHECK(pool.used() > 400'000);
  CHECK(pool.capacity() >= pool.used());
  CHECK(pool.allocate(SIZE_MAX - 8) == nullptr);
}

TEST_CASE("a reset arena reuses its blocks, and gives them back at its end") {
  counting_resource resource;
  {
    tfproto::arena pool(&resource);
    exercise(pool);
    const std::size_t calls = resource.calls;
    CHECK(pool.capacity() == resource.held);
    pool.reset();
    CHECK(pool.used() == 0);
    exercise(pool);
    CHECK(resource.calls == calls);
  }
  CHECK(resource.held == 0);
}

TEST_CASE("ever larger requests after resets do not pile up blocks") {
  tfproto::arena pool;
  for (std::size_t size = 10'000; size <= 1'000'000; size += 10'000) {
    pool.reset();
    REQUIRE(pool.allocate(size) != nullptr);
  }
  CHECK(pool.capacity() < 2'000'000);
}

TEST_CASE("a resource that refuses exhausts the arena") {
  tfproto::arena pool(std::pmr::null_memory_resource());
  CHECK(pool.allocate(1) == nullptr);
}

TEST_CASE("a fixed arena hands out its buffer and no more") {
  alignas(8) std::byte buffer[32];
  tfproto::arena pool(buffer);
  CHECK(pool.capacity() == 32);
  CHECK(pool.allocate(1, 1) == buffer);
  CHECK(pool.allocate(25, 8) == nullptr);
  CHECK(pool.allocate(24, 8) == buffer + 8);
  CHECK(pool.allocate(1, 1) == nullptr);
  pool.reset();
  CHECK(pool.allocate(32, 1) == buffer);
  CHECK(tfproto::arena(nullptr, 0).allocate(1) == nullptr);
}

TEST_CASE("moving an arena keeps what it handed out") {
  tfproto::arena second;
  const int* number = nullptr;
  {
    tfproto::arena first;
    number = ::new (first.allocate(sizeof(int))) int(7);
    exercise(second);
    second = std::move(first);
  }
  exercise(second);
  CHECK(*number == 7);
}
