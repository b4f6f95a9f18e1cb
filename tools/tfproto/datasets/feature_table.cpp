#include "feature_table.hpp"

#include <tfproto/tf/for_each_feature.hpp>

#include <cmath>

namespace tool {
namespace {

template <class T>
void widen(std::optional<value_range<T>>& range, const std::optional<value_range<T>>& more) {
  if (!more) return;
  range = !range ? *more
                 : value_range<T>{std::min(range->min, more->min), std::max(range->max, more->max)};
}

/// It passes over NaN.
template <class T, class Values, class Measure>
std::optional<value_range<T>> range_of(Values values, T lowest, T highest, Measure measure) {
  value_range<T> range{highest, lowest};
  for (const auto& each : values) {
    const T value = measure(each);
    range.min = value < range.min ? value : range.min;
    range.max = value > range.max ? value : range.max;
  }
  return range.min <= range.max ? std::optional(range) : std::nullopt;
}

void add_use(feature_summary& to, const feature_summary& more, std::uint64_t before) {
  if (more.records == 0) return;
  if (to.records == 0) to.first = before + more.first;
  to.records += more.records;
  if (more.steps) to.steps = to.steps.value_or(0) + *more.steps;
  to.values += more.values;
  widen(to.count, more.count);
  widen(to.int64_range, more.int64_range);
  widen(to.float_range, more.float_range);
  widen(to.size_range, more.size_range);
  to.nans += more.nans;
}

}  // namespace

bool feature_table::add(std::string_view record, std::uint64_t position,
                        std::optional<std::size_t> max_memory) {
  place_ = 0;
  const auto note = [&](const tfproto::tf::feature_values& each) { add(each, position); };
  return tfproto::tf::for_each_feature(
             record, note, {.sequence = true, .max_size = SIZE_MAX, .max_memory = max_memory})
      .has_value();
}

// A compressed file can hold any number of names, of any length.
feature_table::by_name::value_type* feature_table::find(bool of_list, std::string_view name) {
  by_name& all = names_[of_list ? 1 : 0];
  if (name.size() > 512) {
    std::size_t size = 512;
    while ((name[size] & 0xc0) == 0x80) --size;
    name = name.substr(0, size);
  }
  auto known = all.find(name);
  if (known == all.end() && all.size() < 10'000) known = all.emplace(name, uses{}).first;
  return known != all.end() ? &*known : nullptr;
}

void feature_table::add(const tfproto::tf::feature_values& feature, std::uint64_t position) {
  using tfproto::tf::DataType;
  by_name::value_type* entry = nullptr;
  if (feature.step) {
    entry = find(true, feature.name);
  } else {
    if (place_ == recent_.size()) recent_.push_back(nullptr);
    by_name::value_type*& likely = recent_[place_++];
    if (likely == nullptr || likely->first != feature.name) likely = find(false, feature.name);
    entry = likely;
  }
  if (feature.step.value_or(0) == 0) step_types_ = 0;
  if (entry == nullptr) return static_cast<void>(++others_);

  const unsigned type = feature.dtype == DataType::DT_INT64    ? 1
                        : feature.dtype == DataType::DT_FLOAT  ? 2
                        : feature.dtype == DataType::DT_STRING ? 3
                                                               : 0;
  feature_summary& use = entry->second[type];
  if (use.records == 0) use.first = position;
  use.records += (step_types_ >> type & 1) == 0 ? 1 : 0;
  step_types_ |= 1U << type;
  if (feature.step) use.steps = use.steps.value_or(0) + 1;
  const std::uint64_t count =
      feature.int64s.size() + feature.floats.size() + feature.strings.size();
  use.values += count;
  widen(use.count, {{count, count}});
  if (type == 1) {
    widen(use.int64_range,
          range_of<std::int64_t>(feature.int64s, INT64_MIN, INT64_MAX, std::identity()));
  } else if (type == 2) {
    widen(use.float_range, range_of<float>(feature.floats, -INFINITY, INFINITY, std::identity()));
    for (const float value : feature.floats) use.nans += std::isnan(value) ? 1U : 0U;
  } else {
    widen(use.size_range, range_of<std::uint64_t>(feature.strings, 0, UINT64_MAX,
                                                  [](std::string_view one) { return one.size(); }));
  }
}

void feature_table::merge(const feature_table& later, std::uint64_t before) {
  others_ += later.others_;
  for (const bool of_list : {false, true}) {
    for (const auto& [name, more] : later.names_[of_list ? 1 : 0]) {
      by_name::value_type* const entry = find(of_list, name);
      for (std::size_t type = 0; type < more.size(); ++type) {
        if (entry != nullptr) {
          add_use(entry->second[type], more[type], before);
        } else {
          others_ += more[type].steps.value_or(more[type].records);
        }
      }
    }
  }
}

std::vector<feature_summary> feature_table::rows() const {
  constexpr const char* types[] = {"none", "int64", "float", "bytes"};
  std::vector<feature_summary> all;
  for (const by_name& names : names_) {
    for (const auto& [name, by_type] : names) {
      for (std::size_t type = 0; type < by_type.size(); ++type) {
        if (by_type[type].records == 0) continue;
        all.push_back(by_type[type]);
        all.back().name = name;
        all.back().type = types[type];
      }
    }
  }
  return all;
}

std::size_t feature_table::memory() const {
  return (names_[0].size() + names_[1].size()) * (sizeof(uses) + 128);
}

}  // namespace tool
