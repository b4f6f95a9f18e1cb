// The program that sizes on a microcontroller are measured over.
#include <bare_metal/board.hpp>

int board::run() { return 0; }
