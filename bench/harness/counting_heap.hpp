// Counts what the whole program takes from the heap.
#pragma once

#include <cstddef>

namespace bench {

struct heap_use {
  std::size_t allocations = 0;
  /// Bytes held now and at most, beyond those held at the start, as the allocator rounds them.
  std::ptrdiff_t held = 0;
  std::ptrdiff_t peak = 0;
};

/// The use since the last call.
heap_use take_heap_use();

}  // namespace bench
