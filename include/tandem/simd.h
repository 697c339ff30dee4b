// The instruction sets that vector kernels are compiled for. All of them give the same bits.
#pragma once

#include "tandem/core.h"

typedef enum td_Simd {
    TD_SIMD_SCALAR,
    TD_SIMD_SSE2,
    TD_SIMD_AVX2,
    TD_SIMD_AVX512,
    TD_SIMD_NEON,
} td_Simd;

/// Whether this build and this machine can run it.
TD_API bool td_simd_supported(td_Simd simd);
/// The widest that is supported.
TD_API td_Simd td_simd_best(void);
/// "scalar", "sse2", "avx2", "avx512" or "neon"; null for another value.
TD_API const char *td_simd_name(td_Simd simd);
