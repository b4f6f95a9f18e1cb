// What the workloads' Any fields hold. The peers find it in their schema pools.
#pragma once

#include "messages.hpp"

#ifdef BENCH_WITH_SAVED_MODEL
#include <tfproto/json/types.hpp>
#else
#include <tfproto/reflect/type_set.hpp>
#endif

namespace bench {

#ifdef BENCH_WITH_SAVED_MODEL
inline constexpr tfproto::type_set any_types = tfproto::types<tfproto::tf::view::AssetFileDef>;
#else
inline constexpr tfproto::type_set any_types;
#endif

}  // namespace bench
