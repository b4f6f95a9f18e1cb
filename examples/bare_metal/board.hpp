// What a program and its board give each other.
#pragma once

#include <string_view>

namespace board {

/// The program. Its result is the exit status.
int run();

void print(std::string_view text);

}  // namespace board
