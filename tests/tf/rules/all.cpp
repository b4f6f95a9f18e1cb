// The tests of this folder as one unit, which halves the time to compile them: they all need the
// same messages' codecs.
// NOLINTBEGIN(bugprone-suspicious-include)
#include "api_defs_test.cpp"
#include "attrs_test.cpp"
#include "diagnose_test.cpp"
#include "graph_test.cpp"
#include "kernels_test.cpp"
#include "names_test.cpp"
// NOLINTEND(bugprone-suspicious-include)
