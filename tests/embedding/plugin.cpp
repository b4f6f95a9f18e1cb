// A shared library that uses every format, built with no special flags.
#include "sample.hpp"

namespace {
int calls = 0;
}

/// How often it has been called since it was loaded, or 0 if tfproto gave a wrong result.
extern "C" int plugin_run() { return sample::passes() ? ++calls : 0; }
