#include "base/platform/cpu.h"

bool tdi_cpu_has(tdi_CpuFeature feature) {
#if defined(__x86_64__)
    // The compiler's checks include whether the system saves the wide registers.
    __builtin_cpu_init();
    bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
                __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("popcnt");
    bool avx512 = avx2 && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
                  __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw");
    return feature == TDI_CPU_SSE2 || (feature == TDI_CPU_AVX2 && avx2) ||
           (feature == TDI_CPU_AVX512 && avx512);
#elif defined(__aarch64__)
    return feature == TDI_CPU_NEON;
#else
#error "Tandem runs on x86-64 and arm64"
#endif
}
