// Bit patterns of floats, rounding to powers of two, and an integer mixer.
#pragma once

#include "tandem/core.h"

#include <string.h>

static inline uint64_t tdi_f64_bits(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline double tdi_f64_from_bits(uint64_t bits) {
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline uint32_t tdi_f32_bits(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline float tdi_f32_from_bits(uint32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

// `multiple` is a power of two.
static inline size_t tdi_round_up(size_t value, size_t multiple) {
    return (value + multiple - 1) & ~(multiple - 1);
}

// Rounded down. `value` is not 0.
static inline int tdi_log2(uint64_t value) {
    return 63 - __builtin_clzll(value);
}

// 2^64 over the golden ratio: its multiples are spread as evenly as can be.
#define TDI_GOLDEN UINT64_C(0x9e3779b97f4a7c15)

// A bijection in which every bit of the result depends on every bit of `x` (Stafford's Mix13, as in
// SplitMix64). It leaves 0 as 0.
static inline uint64_t tdi_mix64(uint64_t x) {
    x = (x ^ x >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    x = (x ^ x >> 27) * UINT64_C(0x94d049bb133111eb);
    return x ^ x >> 31;
}
