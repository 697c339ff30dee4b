// Numbers of about 106 bits, held as the unrounded sum of two doubles (Dekker, 1971), and other pieces that
// the elementary functions share. All of it relies on rounding to nearest, with no fused operations.
#pragma once

#include "base/core/bits.h"

#define TDI_NAN __builtin_nan("")
#define TDI_INFINITY __builtin_inf()

typedef struct tdi_Wide {
    double high, low;
} tdi_Wide;

static inline tdi_Wide tdi_wide(double value) {
    return (tdi_Wide){value, 0};
}

static inline tdi_Wide tdi_wide_negate(tdi_Wide a) {
    return (tdi_Wide){-a.high, -a.low};
}

static inline double tdi_wide_round(tdi_Wide a) {
    return a.high + a.low;
}

// Exact if `larger` is 0 or at least as large in magnitude.
static inline tdi_Wide tdi_ordered_sum(double larger, double smaller) {
    double sum = larger + smaller;
    return (tdi_Wide){sum, smaller - (sum - larger)};
}

static inline tdi_Wide tdi_exact_sum(double a, double b) {
    double sum = a + b, from_b = sum - a;
    return (tdi_Wide){sum, (a - (sum - from_b)) + (b - from_b)};
}

// Two parts of 26 bits, whose products are exact.
static inline tdi_Wide tdi_halves(double a) {
    double scaled = a * (0x1p27 + 1), high = scaled - (scaled - a);
    return (tdi_Wide){high, a - high};
}

// Exact unless it comes near to overflow or underflow.
static inline tdi_Wide tdi_exact_product(double a, double b) {
    tdi_Wide x = tdi_halves(a), y = tdi_halves(b);
    double product = a * b;
    return (tdi_Wide){product, (x.high * y.high - product) + x.high * y.low + x.low * y.high + x.low * y.low};
}

static inline tdi_Wide tdi_wide_add(tdi_Wide a, tdi_Wide b) {
    tdi_Wide sum = tdi_exact_sum(a.high, b.high);
    return tdi_ordered_sum(sum.high, sum.low + (a.low + b.low));
}

static inline tdi_Wide tdi_wide_mul(tdi_Wide a, tdi_Wide b) {
    tdi_Wide product = tdi_exact_product(a.high, b.high);
    return (tdi_Wide){product.high, product.low + (a.high * b.low + a.low * b.high)};
}

static inline tdi_Wide tdi_wide_div(tdi_Wide a, tdi_Wide b) {
    double quotient = a.high / b.high;
    tdi_Wide back = tdi_exact_product(quotient, b.high);
    return (tdi_Wide){quotient, ((a.high - back.high) - back.low + a.low - quotient * b.low) / b.high};
}

// The nearest whole number, for magnitudes under 2^51.
static inline double tdi_nearest_whole(double x) {
    return (x + 0x1.8p52) - 0x1.8p52;
}

// For powers from -1022 to 1023.
static inline double tdi_power_of_two(int power) {
    return tdi_f64_from_bits((uint64_t)(power + 1023) << 52);
}

// terms[0] + terms[1] x + terms[2] x^2 ..., as two interleaved chains, which the processor overlaps.
static inline double tdi_polynomial(double x, const double *terms, int count) {
    double square = x * x, chains[2];
    chains[(count - 1) % 2] = terms[count - 1];
    chains[count % 2] = terms[count - 2];
#pragma GCC unroll 8
    for (int i = count - 3; i >= 0; i--)
        chains[i % 2] = chains[i % 2] * square + terms[i];
    return chains[0] + chains[1] * x;
}
