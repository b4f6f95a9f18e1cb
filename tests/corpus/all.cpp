// One translation unit, so that the owning messages' codecs are compiled once.
// NOLINTBEGIN(bugprone-suspicious-include)
#include "files_test.cpp"
#include "limits_test.cpp"
#include "property_test.cpp"
// NOLINTEND(bugprone-suspicious-include)
