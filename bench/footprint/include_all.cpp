// Includes all of tfproto, and uses nothing.
#include <tfproto/tfproto.hpp>

int main() {}
