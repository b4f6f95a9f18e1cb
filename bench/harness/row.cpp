// Prints rows as JSON Lines.
#include "row.hpp"

#include <iomanip>
#include <iostream>
#include <sstream>
#include <utility>

namespace bench {
namespace {

std::string json(std::string text) {
  std::erase_if(text, [](unsigned char c) { return c < ' '; });
  std::ostringstream out;
  out << std::quoted(text);
  return out.str();
}

std::ostream& start(const row& which) {
  return std::cout << R"({"section":)" << json(which.section) << R"(,"workload":)"
                   << json(which.workload) << R"(,"operation":)" << json(which.operation);
}

void finish() { std::cout << "}\n" << std::flush; }

}  // namespace

void print(const row& result) {
  start(result) << std::setprecision(10) << R"(,"unit":)" << json(result.unit) << R"(,"tfproto":)"
                << result.tfproto << R"(,"others":{)";
  const char* comma = "";
  for (const auto& [name, figure] : result.others) {
    std::cout << std::exchange(comma, ",") << json(name) << ':' << figure;
  }
  std::cout << R"(},"against":[)";
  comma = "";
  for (const std::string& name : result.goal.against) {
    std::cout << std::exchange(comma, ",") << json(name);
  }
  std::cout << R"(],"compare":)"
            << json(result.goal.compare == target::at_most ? "at most" : "times better");
  if (result.goal.bound) std::cout << R"(,"target":)" << *result.goal.bound;
  finish();
}

void print_skipped(const row& which, const std::string& reason) {
  start(which) << R"(,"skipped":)" << json(reason);
  finish();
}

void print_failed(const row& which, const std::string& reason) {
  start(which) << R"(,"failed":)" << json(reason);
  finish();
}

void print_context(const std::string& key, const std::string& value) {
  std::cout << R"({"context":{)" << json(key) << ':' << json(value) << '}';
  finish();
}

}  // namespace bench
