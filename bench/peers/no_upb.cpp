// Stands in for upb.cpp beside the system's libprotobuf.
#include "peers.hpp"

bench::contender_ptr bench::upb(operation /*op*/, const workload& /*load*/) { return nullptr; }

bool bench::has_upb() { return false; }
