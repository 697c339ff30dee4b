// The vector instructions that both the processor and the system support.
#pragma once

#include <stdbool.h>

typedef enum tdi_CpuFeature {
    TDI_CPU_SSE2,
    TDI_CPU_AVX2,   // with BMI1, BMI2 and POPCNT
    TDI_CPU_AVX512, // F, VL, DQ and BW, with all of the above
    TDI_CPU_NEON,
} tdi_CpuFeature;

bool tdi_cpu_has(tdi_CpuFeature feature);
