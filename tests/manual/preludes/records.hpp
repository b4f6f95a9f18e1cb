// What the samples of records.md assume.
#pragma once

#include "common.hpp"

struct records_page {
  std::int64_t step = 7;
  double loss = 0.25;
  std::vector<float> weights{-1, 0, 0.5F};
  // The start of a PNG file of one pixel: only its size is read.
  std::string png_bytes{"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\1\0\0\0\1\x08\0\0\0\0\x3a\x7e\x9b\x55",
                        33};
};
