// One line of the results, printed as JSON for report.py to judge and lay out.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace bench {

struct target {
  enum kind {
    /// The lowest of `against`, divided by tfproto's figure, is at least the bound.
    times_better,
    /// tfproto's figure, divided by the lowest of `against`, is at most the bound. Against
    /// nothing, the figure itself is.
    at_most,
  };

  kind compare = times_better;
  /// Without one, the ratio is only reported.
  std::optional<double> bound{};
  /// Keys of `row::others`; those that are missing are passed over.
  std::vector<std::string> against{};
};

struct row {
  std::string section;
  std::string workload;
  std::string operation{};
  std::string unit = "ms";
  double tfproto = 0;
  std::map<std::string, double> others{};
  target goal{};
};

void print(const row& result);
void print_skipped(const row& which, const std::string& reason);
void print_failed(const row& which, const std::string& reason);

/// A fact about the run, such as the peers' versions.
void print_context(const std::string& key, const std::string& value);

}  // namespace bench
