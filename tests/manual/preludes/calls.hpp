// What the samples of calls.md assume.
#pragma once

#include "common.hpp"

struct calls_page {
  struct Player {
    std::string name;
    std::int32_t score = 0;
    std::vector<float> position;
  };

  Player player{"Ada", 42, {1.5F, -2}};
};
