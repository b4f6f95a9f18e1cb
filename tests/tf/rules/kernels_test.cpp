// Choosing kernels, and host memory.
#include <tfproto/tf/kernels.hpp>

#include "messages.hpp"

using namespace rules_test;

namespace {

std::string kernel(const std::string& device, const std::string& rest = "") {
  return " kernel { op: 'Op' device_type: '" + device + "' " + rest + " }";
}
std::string constraint(const std::string& name, const std::string& values) {
  return " constraint { name: '" + name + "' allowed_values { list { " + values + " } } }";
}

/// "hd>h" for two inputs and one output.
std::string spelled(const tfproto::result<tf::host_tensors>& places) {
  std::string text;
  for (const bool on_host : places.value().input) text += on_host ? 'h' : 'd';
  text += '>';
  for (const bool on_host : places.value().output) text += on_host ? 'h' : 'd';
  return text;
}

}  // namespace

TEST_CASE_TEMPLATE("kernels match by device, label and constraints", S, owning, borrowing) {
  const auto list = parse<tf::basic::KernelList<S>>(
      kernel("GPU", constraint("T", "type: [DT_FLOAT, DT_HALF]") + "priority: -1") +
      kernel("GPU", constraint("T", "type: DT_HALF") + "priority: 2") +
      kernel("GPU", "label: 'fast'") + kernel("DEFAULT", constraint("T", "type: DT_INT32")) +
      kernel("CPU",
             constraint("s", "s: 'a'") + constraint("i", "i: 1") + constraint("b", "b: true")) +
      "kernel { op: 'Other' device_type: 'GPU' }");
  const tf::name_index index(list.kernel);
  const auto matches = [&](const char* device, const std::string& attrs) -> std::string {
    const auto n = parse_node<S>("op: 'Op'" + attrs);
    const auto found = tf::matching_kernels(list, n, device);
    if (!found) return "error";
    CHECK(tf::matching_kernels(index, n, device).value() == *found);
    std::string numbers;
    for (const auto* match : *found) numbers += std::to_string(match - list.kernel.data());
    return numbers;
  };
  CHECK(matches("GPU", attr("T", "type: DT_FLOAT")) == "0");
  CHECK(matches("GPU", attr("T", "type: DT_HALF")) == "10");
  CHECK(matches("GPU", attr("T", "type: DT_BOOL")).empty());
  CHECK(matches("GPU", attr("T", "list { type: [DT_HALF, DT_FLOAT] }")) == "0");
  CHECK(matches("GPU", attr("T", "list {}")) == "10");
  CHECK(matches("GPU", attr("_kernel", "s: 'fast'")) == "2");
  CHECK(matches("GPU", attr("_kernel", "s: 'slow'")).empty());
  CHECK(matches("GPU", attr("T", "type: DT_INT32")) == "3");
  CHECK(matches("XLA_CPU_JIT", attr("T", "type: DT_INT32")).empty());
  CHECK(matches("GPU", "") == "error");
  CHECK(matches("GPU", attr("T", "i: 1")) == "error");
  const std::string rest = attr("T", "type: DT_BOOL") + attr("s", "s: 'a'") + attr("i", "i: 1");
  CHECK(matches("CPU", rest + attr("b", "b: true")) == "4");
  CHECK(matches("CPU", rest + attr("b", "b: false")).empty());
  CHECK(matches("CPU", rest + attr("b", "list { b: true }")) == "error");

  const auto op = parse_op<owning>("attr { name: 'T' default_value { type: DT_HALF } }");
  CHECK(tf::choose_kernel(list, parse_node<S>("op: 'Op'"), "GPU", op).value() == &list.kernel[1]);
}

TEST_CASE("the choice of a kernel must be clear") {
  const auto verdict = [](const std::string& kernels) {
    return code_of(tf::choose_kernel(parse<tf::view::KernelList>(kernels),
                                     parse_node<borrowing>("op: 'Op'" + attr("f", "f: 1")), "GPU"));
  };
  CHECK(verdict(kernel("CPU")) == errc::not_found);
  CHECK(verdict(kernel("GPU") + kernel("GPU")) == errc::duplicate);
  CHECK(verdict(kernel("GPU") + kernel("GPU", "priority: 1")) == errc{});
  CHECK(verdict(kernel("GPU") + kernel("DEFAULT", "priority: 1")) == errc{});
  CHECK(verdict(kernel("DEFAULT") + kernel("DEFAULT", "priority: 1")) == errc::duplicate);
  CHECK(verdict(kernel("GPU", constraint("f", "f: 1"))) == errc::invalid_argument);
}

TEST_CASE("host memory") {
  const auto op = parse_op<borrowing>(R"(
      input_arg { name: 'values' type: DT_INT32 }
      input_arg { name: 'axes' type: DT_INT64 number_attr: 'N' }
      output_arg { name: 'text' type: DT_STRING }
      output_arg { name: 'sum' type: DT_FLOAT })");
  const auto places = [&](const std::string& kernels, const std::string& attrs = "") {
    return tf::host_memory(parse<tf::view::KernelList>(kernels),
                           parse_node<borrowing>("op: 'Op'" + attr("N", "i: 2") + attrs), "GPU",
                           op);
  };
  CHECK(spelled(places(kernel("GPU"))) == "ddd>hd");
  CHECK(spelled(places(kernel("GPU", "host_memory_arg: ['axes', 'sum']"))) == "dhh>hh");
  CHECK(spelled(places(kernel("GPU"), attr("_input_hostmem", "list { i: [2, 3, -1] }"))) ==
        "ddh>hd");
  CHECK(spelled(places("")) == "hdd>hd");
  CHECK(spelled(places("", attr("_XlaMustCompile", "b: true"))) == "ddd>hd");
  CHECK(code_of(places(kernel("GPU", "host_memory_arg: 'other'"))) == errc::not_found);
}

// The expectations are those of FindKernelDef and MemoryTypesForNode in TensorFlow 2.19.1.
TEST_CASE("TensorFlow's own kernels" * doctest::skip(!support::has_shared())) {
  const auto kernels = load<tf::view::KernelList>("written/registry/kernel_list.pb");
  const auto list = load<tf::view::OpList>("written/registry/op_list.pb");
  const tf::view::OpDef& op = *tf::name_index(list.op).get("While");
  const auto loop =
      parse_node<borrowing>("op: 'While'" + attr("T", "list { type: [DT_INT32, DT_FLOAT] }"));
  CHECK(tf::choose_kernel(kernels, loop, "CPU").value()->device_type == "CPU");
  CHECK(tf::choose_kernel(kernels, loop, "GPU").value()->device_type == "DEFAULT");
  CHECK(spelled(tf::host_memory(kernels, loop, "GPU", op)) == "hd>hd");
  CHECK(spelled(tf::host_memory(kernels, loop, "TPU", op)) == "dd>dd");
}
