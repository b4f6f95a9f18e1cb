// Ends a program at its first allocation. The linker sends the program's calls of malloc here.
#include <cstdlib>

extern "C" void* __wrap_malloc(std::size_t /*size*/) { std::abort(); }
void* operator new(std::size_t /*size*/) { std::abort(); }
void operator delete(void* /*memory*/) noexcept {}
void operator delete(void* /*memory*/, std::size_t /*size*/) noexcept {}
