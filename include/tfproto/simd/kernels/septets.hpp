// split_septets, which the varint and dims kernels share, for each instruction set.
#pragma once

#define TFPROTO_SIMD_KERNELS "tfproto/simd/kernels/septets.inl"
#include <tfproto/simd/isa/each.inl>
