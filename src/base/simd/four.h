// Four floats at once, for code that is not compiled for each instruction set.
#pragma once

#include <stdint.h>

typedef float tdi_Four __attribute__((vector_size(16), aligned(4), may_alias));
typedef int32_t tdi_FourMasks __attribute__((vector_size(16)));

static inline tdi_Four tdi_four(const void *floats) {
    return *(const tdi_Four *)floats;
}

static inline tdi_Four tdi_four_min(tdi_Four a, tdi_Four b) {
#ifdef __SSE2__
    return __builtin_ia32_minps(a, b);
#else
    return (tdi_Four)(((a < b) & (tdi_FourMasks)a) | (~(a < b) & (tdi_FourMasks)b));
#endif
}

static inline tdi_Four tdi_four_max(tdi_Four a, tdi_Four b) {
#ifdef __SSE2__
    return __builtin_ia32_maxps(a, b);
#else
    return (tdi_Four)(((a > b) & (tdi_FourMasks)a) | (~(a > b) & (tdi_FourMasks)b));
#endif
}

static inline uint32_t tdi_four_bits(tdi_FourMasks masks) {
#ifdef __SSE2__
    return (uint32_t)__builtin_ia32_movmskps((tdi_Four)masks);
#else
    masks &= (tdi_FourMasks){1, 2, 4, 8};
    return (uint32_t)(masks[0] | masks[1] | masks[2] | masks[3]);
#endif
}

static inline tdi_Four tdi_four_of(float value) {
    return (tdi_Four){value, value, value, value};
}
