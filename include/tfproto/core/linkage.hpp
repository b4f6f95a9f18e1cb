// How inline functions and variables are shared between a program's files and libraries.
#pragma once

// The instruction sets that this file is compiled for.
#if defined(__AVX512VL__)
#define TFPROTO_SIMD_VECTORS avx512vl
#elif defined(__AVX512F__)
#define TFPROTO_SIMD_VECTORS avx512f
#elif defined(__AVX2__)
#define TFPROTO_SIMD_VECTORS avx2
#elif defined(__AVX__)
#define TFPROTO_SIMD_VECTORS avx
#elif defined(__SSE4_2__)
#define TFPROTO_SIMD_VECTORS sse42
#elif defined(__SSE4_1__)
#define TFPROTO_SIMD_VECTORS sse41
#elif defined(__SSSE3__)
#define TFPROTO_SIMD_VECTORS ssse3
#elif defined(__ARM_FEATURE_SVE2)
#define TFPROTO_SIMD_VECTORS sve2
#elif defined(__ARM_FEATURE_SVE)
#define TFPROTO_SIMD_VECTORS sve
#else
#define TFPROTO_SIMD_VECTORS base
#endif
#if defined(__BMI2__)
#define TFPROTO_SIMD_SCALARS _bmi2
#elif defined(__BMI__) || defined(__LZCNT__)
#define TFPROTO_SIMD_SCALARS _bmi
#elif defined(__POPCNT__)
#define TFPROTO_SIMD_SCALARS _popcnt
#else
#define TFPROTO_SIMD_SCALARS _plain
#endif

// The linker keeps one copy of an inline function, which may be that of a file built with -mavx2.
// In such a file, a function with this mark takes another name. It belongs on each function between
// a public call and a kernel, and on no type that outlives a call.
#define TFPROTO_QUOTE(word) #word
#define TFPROTO_QUOTE_VALUE(word) TFPROTO_QUOTE(word)
#if defined(__GNUC__) && !defined(_MSC_VER) && (defined(__SSSE3__) || defined(__ARM_FEATURE_SVE))
#define TFPROTO_PER_ISA                                     \
  [[gnu::abi_tag(TFPROTO_QUOTE_VALUE(TFPROTO_SIMD_VECTORS), \
                 TFPROTO_QUOTE_VALUE(TFPROTO_SIMD_SCALARS))]]
#else
#define TFPROTO_PER_ISA
#endif

// For an inline variable whose address is taken. GCC would make it unique in the process, and a
// shared library that has such a symbol is never unloaded.
#if defined(__GNUC__) && defined(__ELF__)
#define TFPROTO_LOCAL [[gnu::visibility("hidden")]]
#else
#define TFPROTO_LOCAL
#endif
