// The speed that tfproto is held to.
#pragma once

#include <string_view>

#include "row.hpp"

namespace bench {

/// For one of the ten workloads, and an operation such as `decode-view`.
target standard_target(std::string_view workload, std::string_view operation);

/// A ratio to the fastest peer, with no bound.
target no_target();

}  // namespace bench
