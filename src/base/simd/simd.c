#include "tandem/simd.h"

#include "base/platform/cpu.h"

bool td_simd_supported(td_Simd simd) {
    switch (simd) {
    case TD_SIMD_SCALAR:
        return true;
    case TD_SIMD_SSE2:
        return tdi_cpu_has(TDI_CPU_SSE2);
    case TD_SIMD_AVX2:
        return tdi_cpu_has(TDI_CPU_AVX2);
    case TD_SIMD_AVX512:
        return tdi_cpu_has(TDI_CPU_AVX512);
    case TD_SIMD_NEON:
        return tdi_cpu_has(TDI_CPU_NEON);
    }
    return false;
}

td_Simd td_simd_best(void) {
    static const td_Simd widest_first[] = {TD_SIMD_AVX512, TD_SIMD_AVX2, TD_SIMD_SSE2, TD_SIMD_NEON};
    for (int i = 0; i < TD_COUNT(widest_first); i++)
        if (td_simd_supported(widest_first[i]))
            return widest_first[i];
    return TD_SIMD_SCALAR;
}

const char *td_simd_name(td_Simd simd) {
    static const char *const names[] = {"scalar", "sse2", "avx2", "avx512", "neon"};
    return (unsigned)simd < (unsigned)TD_COUNT(names) ? names[simd] : NULL;
}
