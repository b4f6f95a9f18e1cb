// Sums up the features of many Examples: each one's type, count and range.
#pragma once

#include <tfproto/tf/example_options.hpp>

#include <array>
#include <map>

#include "../summary.hpp"

namespace tfproto::tf {

struct feature_values;

}  // namespace tfproto::tf

namespace tool {

class feature_table {
 public:
  /// Takes an Example or a SequenceExample, and is false for anything else. `position` is above
  /// that of the record before.
  bool add(std::string_view record, std::uint64_t position, std::optional<std::size_t> max_memory);
  /// Adds a table of later records, and `before` to each of its positions.
  void merge(const feature_table& later, std::uint64_t before = 0);

  /// A row for each name and type, in the order of the names, and features before feature lists.
  std::vector<feature_summary> rows() const;
  /// How often a feature was left out, for there being too many names.
  std::uint64_t others() const { return others_; }
  std::size_t memory() const;

 private:
  /// Of no kind, int64, float and bytes.
  using uses = std::array<feature_summary, 4>;
  using by_name = std::map<std::string, uses, std::less<>>;

  void add(const tfproto::tf::feature_values& feature, std::uint64_t position);
  /// Null if there are too many names.
  by_name::value_type* find(bool of_list, std::string_view name);

  /// The features, and the feature lists.
  std::array<by_name, 2> names_;
  std::uint64_t others_ = 0;
  /// What the last record had at each place, which the next is likely to have there too.
  std::vector<by_name::value_type*> recent_;
  std::size_t place_ = 0;
  /// The types that the steps of the current feature list have had, as bits.
  unsigned step_types_ = 0;
};

}  // namespace tool
