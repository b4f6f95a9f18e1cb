// Replaces glibc's allocation functions with ones that count and pass on. For one thread.
#include "counting_heap.hpp"

#include <malloc.h>

#include <utility>

extern "C" {
void* __libc_malloc(std::size_t size);
void* __libc_calloc(std::size_t count, std::size_t size);
void* __libc_realloc(void* old, std::size_t size);
void* __libc_memalign(std::size_t alignment, std::size_t size);
void __libc_free(void* block);
}

namespace {

constinit bench::heap_use use;

std::ptrdiff_t size_of(void* block) {
  return static_cast<std::ptrdiff_t>(malloc_usable_size(block));
}

void* counted(void* block) {
  ++use.allocations;
  use.held += size_of(block);
  if (use.held > use.peak) use.peak = use.held;
  return block;
}

}  // namespace

bench::heap_use bench::take_heap_use() { return std::exchange(use, {}); }

extern "C" {

void* malloc(std::size_t size) noexcept { return counted(__libc_malloc(size)); }

void* calloc(std::size_t count, std::size_t size) noexcept {
  return counted(__libc_calloc(count, size));
}

void* aligned_alloc(std::size_t alignment, std::size_t size) noexcept {
  return counted(__libc_memalign(alignment, size));
}

void* realloc(void* old, std::size_t size) noexcept {
  use.held -= size_of(old);
  return counted(__libc_realloc(old, size));
}

void free(void* block) noexcept {
  use.held -= size_of(block);
  __libc_free(block);
}

}  // extern "C"
