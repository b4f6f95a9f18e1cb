// The speed that tfproto is held to.
#pragma once

#include <string_view>

#include "row.hpp"

namespace bench {

/// For one of the ten workloads, and an operation such as `decode-view`.
target standard_target(std::string_view workload, std::string_view operation);

/// A ratio with no bound: to the fastest peer, or for an owning decode to the peer that also owns.
target no_target(std::string_view operation);

}  // namespace bench
