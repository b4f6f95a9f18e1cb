// Inputs, devices and the index by name. The devices' expectations are those of TensorFlow 2.19.1's
// DeviceNameUtils.
#include <tfproto/tf/device.hpp>
#include <tfproto/tf/name_index.hpp>

#include <map>
#include <random>

#include "messages.hpp"

using namespace rules_test;

TEST_CASE("inputs in a graph") {
  CHECK(*tf::parse_input("a/b") == tf::input_name{.node = "a/b", .index = 0});
  CHECK(*tf::parse_input("a:2") == tf::input_name{.node = "a", .index = 2});
  CHECK(*tf::parse_input("a:007") == tf::input_name{.node = "a", .index = 7});
  CHECK(*tf::parse_input("^a") == tf::input_name{.node = "a", .control = true});
  CHECK(tf::parse_input("a:2147483647")->index == INT32_MAX);
  CHECK(to_string(*tf::parse_input("a")) == "a:0");
  for (const std::string_view bad : {"", "^", ":0", "a:", "a:-1", "a:+1", "a:1x", "a:out:0", "^a:0",
                                     "a:2147483648", "a:99999999999999999999999"}) {
    CHECK_MESSAGE(code_of(tf::parse_input(bad)) == errc::malformed, std::string(bad));
  }
}

TEST_CASE("inputs in a function") {
  CHECK(*tf::parse_function_input("x") == tf::input_name{.node = "x"});
  CHECK(*tf::parse_function_input("x:1") == tf::input_name{.node = "x", .index = 1});
  CHECK(*tf::parse_function_input("n:z") == tf::input_name{.node = "n", .output = "z"});
  CHECK(*tf::parse_function_input("n:z:10") == tf::input_name{"n", "z", 10});
  for (const std::string_view text : {"x", "x:1", "n:z", "n:z:0", "^n"}) {
    CHECK(to_string(*tf::parse_function_input(text)) == std::string(text));
  }
  for (const std::string_view bad :
       {"", "n:", "n::0", "n:z:", "n:z:y", "n:z:0:0", "n:z:01", "^n:z"}) {
    CHECK_MESSAGE(code_of(tf::parse_function_input(bad)) == errc::malformed, std::string(bad));
  }
}

TEST_CASE("devices are parsed and printed") {
  CHECK(*tf::parse_device("/job:w/replica:0/task:1/device:GPU:3") ==
        tf::device_spec{"w", 0, 1, "GPU", 3});
  const std::pair<std::string, std::string> canonical[] = {
      {"", ""},
      {"/", ""},
      {"/job:*/replica:*/task:*/device:*:*", ""},
      {"/device:*:3", ""},
      {"/cpu:0", "/device:CPU:0"},
      {"/GPU:*", "/device:GPU:*"},
      {"/device:TPU_SYSTEM", "/device:TPU_SYSTEM:*"},
      {"/device:gpu:01", "/device:gpu:1"},
      {"/gpu:1/task:2/job:Worker_1", "/job:Worker_1/task:2/device:GPU:1"},
      {"/job:a/job:b", "/job:b"},
      {"/task:1/task:*", ""},
      {"/cpu:1/device:GPU", "/device:GPU:*"},
  };
  for (const auto& pair : canonical) {
    CHECK(to_string(tf::parse_device(pair.first).value()) == pair.second);
  }
  for (const std::string_view bad : {"CPU:0",      "job:a",        "//",
                                     "/job:a/",    "/job:",        "/job:1a",
                                     "/job:a-b",   "/job:*a",      "/task:",
                                     "/task:-1",   "/task:1x",     "/task:2147483648",
                                     "/device:",   "/device:GPU:", "/device:GPU:0:0",
                                     "/device::0", "/cpu",         "/Cpu:0",
                                     "/tpu:0",     "/worker:0",    " /cpu:0"}) {
    CHECK_MESSAGE(code_of(tf::parse_device(bad)) == errc::malformed, std::string(bad));
  }
  CHECK(tf::parse_device("/job:a/task:x").error().offset() == 6);
}

TEST_CASE("devices are merged") {
  using enum tf::device_conflict;
  const auto merged = [](const char* a, const char* b, tf::device_conflict on_conflict) {
    const auto both = tf::merge_devices(*tf::parse_device(a), *tf::parse_device(b), {on_conflict});
    return both ? to_string(*both) : "refused";
  };
  CHECK(merged("/job:a/device:GPU", "/task:1/device:*:2", refuse) == "/job:a/task:1/device:GPU:2");
  CHECK(merged("/job:a/cpu:0", "/job:a/cpu:0", refuse) == "/job:a/device:CPU:0");
  CHECK(merged("/cpu:0", "/gpu:0", refuse) == "refused");
  CHECK(merged("/gpu:0", "/gpu:1", refuse) == "refused");
  CHECK(merged("/job:a/cpu:0", "/gpu:0", soften) == "/job:a");
  CHECK(merged("/gpu:0", "/gpu:1", soften) == "/device:GPU:*");
  CHECK(merged("/job:a/task:1/cpu:2", "/job:b/device:GPU", replace) ==
        "/job:b/task:1/device:GPU:2");
  for (const tf::device_conflict strict : {refuse, soften}) {
    CHECK(merged("/job:a", "/job:b", strict) == "refused");
    CHECK(merged("/replica:0", "/replica:1", strict) == "refused");
    CHECK(merged("/task:0", "/task:1", strict) == "refused");
  }
}

TEST_CASE("an index finds what a std::map does") {
  std::mt19937 random(5);
  const auto name = [&random] {
    return std::string(random() % 12, 'n') += std::to_string(random() % 40);
  };
  for (const std::size_t count : {0U, 1U, 2U, 7U, 300U, 5000U}) {
    std::vector<tf::NodeDef> nodes(count);
    std::map<std::string, std::vector<const tf::NodeDef*>> oracle;
    for (tf::NodeDef& each : nodes) oracle[each.name = name()].push_back(&each);
    const tf::name_index index(nodes);
    for (int i = 0; i < 300; ++i) {
      const std::string wanted = name();
      std::vector<const tf::NodeDef*> found;
      index.for_each(wanted, [&found](const tf::NodeDef& each) { found.push_back(&each); });
      REQUIRE(found == oracle[wanted]);
      REQUIRE(index.get(wanted) == (found.empty() ? nullptr : found[0]));
      REQUIRE(index.contains(wanted) == index.position(wanted).has_value());
      if (!found.empty()) REQUIRE(&nodes[*index.position(wanted)] == found[0]);
    }
  }
  CHECK_FALSE(tf::name_index<tf::view::OpDef>().contains(""));
}
