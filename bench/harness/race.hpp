// Times several functions against each other.
#pragma once

#include <functional>
#include <vector>

namespace bench {

/// Call once, before any race.
void prepare_races();

/// The best time of one call of each function, in milliseconds of this thread's CPU time. The
/// rounds of all are shuffled together; a slow function gets fewer, but at least a third of them.
std::vector<double> race(const std::vector<std::function<void()>>& runners, int rounds);

}  // namespace bench
