// Functions that are compiled once for each instruction set and chosen at run time.
//
//   sum.h          typedef float tdi_SumKernel(const float *values, int count);
//                  TDI_KERNEL_DECLARE(tdi_SumKernel, tdi_sum);
//   sum_kernel.c   float TDI_KERNEL(tdi_sum)(const float *values, int count) { ...see lanes.h... }
//   the caller     TDI_KERNEL_FOR(tdi_sum, td_world_simd(world))(values, count);
//
// The target needs tandem_kernels() in its CMakeLists.txt. Everything else in a *_kernel.c is static.
#pragma once

#include "tandem/simd.h"

#ifndef TDI_KERNEL_SET
#define TDI_KERNEL_SET scalar
#endif

#define TDI_KERNEL_JOIN(name, set) name##_##set
#define TDI_KERNEL_EXPAND(name, set) TDI_KERNEL_JOIN(name, set)
#define TDI_KERNEL(name) TDI_KERNEL_EXPAND(name, TDI_KERNEL_SET)

#define TDI_KERNEL_DECLARE(Type, name) \
    Type name##_scalar, name##_sse2, name##_avx2, name##_avx512, name##_neon

// `simd` must be supported.
#if defined(__x86_64__)
#define TDI_KERNEL_FOR(name, simd)            \
    ((simd) == TD_SIMD_AVX512 ? name##_avx512 \
     : (simd) == TD_SIMD_AVX2 ? name##_avx2   \
     : (simd) == TD_SIMD_SSE2 ? name##_sse2   \
                              : name##_scalar)
#elif defined(__aarch64__)
#define TDI_KERNEL_FOR(name, simd) ((simd) == TD_SIMD_NEON ? name##_neon : name##_scalar)
#else
#define TDI_KERNEL_FOR(name, simd) ((void)(simd), name##_scalar)
#endif

// Arrays that a kernel reads or writes a whole vector at a time have this many elements to spare.
#define TDI_MAX_LANES 16
