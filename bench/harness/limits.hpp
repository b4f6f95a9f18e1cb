// Two contenders that do less than the job, and so show how far it could go.
#pragma once

#include "contender.hpp"

namespace bench {

/// Copies each encoded message into a reused buffer.
contender_ptr memcpy_limit(const workload& load);

/// Parses each message's JSON into simdjson's DOM, with a reused parser and padded input.
contender_ptr simdjson_limit(const workload& load);

}  // namespace bench
