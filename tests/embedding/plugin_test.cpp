// Loads the plugin, which a program that does not use tfproto itself must be able to unload.
#include <dlfcn.h>
#include <doctest/doctest.h>

#include <cstdlib>

TEST_CASE("a plugin loads, unloads and loads again") {
  const char* const path = std::getenv("TFPROTO_PLUGIN");
  REQUIRE(path != nullptr);
  for (int round = 0; round < 3; ++round) {
    void* const plugin = dlopen(path, RTLD_NOW);
    REQUIRE_MESSAGE(plugin != nullptr, doctest::String(dlerror()));
    const auto run = reinterpret_cast<int (*)()>(dlsym(plugin, "plugin_run"));
    CHECK(run() == 1);
    CHECK(run() == 2);
    CHECK(dlclose(plugin) == 0);
    CHECK(dlopen(path, RTLD_NOW | RTLD_NOLOAD) == nullptr);
  }
}
