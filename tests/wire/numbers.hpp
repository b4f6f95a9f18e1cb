// Messages of the kinds that the decoder has shortcuts for.
#pragma once

#include <tfproto/core/storage.hpp>
#include <tfproto/reflect/annotations.hpp>

#include <array>

namespace sample {

enum class Stance : std::uint8_t { STANDING, PRONE };

struct FlatNumbers {
  std::uint32_t sequence = 0;
  std::int64_t time = 0;
  float x = 0;
  bool fire = false;
  Stance stance{};
  std::int16_t turn = 0;
  std::int32_t step = 0;
  double y = 0;
  std::int32_t lives = 0;

  using proto = tfproto::fields<tfproto::field<&FlatNumbers::step, 15, tfproto::as::zigzag>,
                                tfproto::field<&FlatNumbers::lives, tfproto::default_value<3>>>;
};

struct FixedNumbers {
  float x = 0;
  double y = 0;
  std::int32_t z = 0;

  using proto = tfproto::fields<tfproto::field<&FixedNumbers::z, tfproto::as::fixed>>;
};

template <class S>
struct NumberLists {
  FlatNumbers flat;
  FixedNumbers point;
  tfproto::repeated_t<S, FixedNumbers> path;
  tfproto::repeated_t<S, std::uint32_t> counts;
  tfproto::repeated_t<S, std::int64_t> steps;
  tfproto::repeated_t<S, std::int16_t> levels;
  std::uint64_t last = 0;

  using proto = tfproto::fields<tfproto::field<&NumberLists::steps, tfproto::as::zigzag>,
                                tfproto::field<&NumberLists::last, 5000>>;
};

}  // namespace sample
