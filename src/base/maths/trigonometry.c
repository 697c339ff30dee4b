// Sine, cosine and tangent: take away a whole number of quarter turns, then sum Taylor's series.
#include "base/core/check.h"
#include "base/maths/wide.h"
#include "tandem/maths.h"

// Under this an angle holds under 2^20 quarter turns, so their products with 33 bits are exact.
#define MODEST_ANGLE 0x1p20

// Pi / 2: three parts of 33 bits, and the rest.
static const double quarter_turn_parts[] = {0x1.921fb54400000p+0, 0x1.0b4611a600000p-34,
                                            0x1.3198a2e000000p-69, 0x1.b839a252049c1p-104};
static const tdi_Wide quarter_turn = {0x1.921fb54442d18p+0, 0x1.1a62633145c07p-54};

// The bits of 2 / pi, with the binary point after the first word.
static const uint64_t turns_a_radian[] = {
    0x0000000000000000, 0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041, 0xfe5163abdebbc561,
    0xb7246e3a424dd2e0, 0x06492eea09d1921c, 0xfe1deb1cb129a73e, 0xe88235f52ebb4484, 0xe99c7026b45f7e41,
    0x3991d639835339f4, 0x9c845f8bbdf9283b, 0x1ff897ffde05980f, 0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7,
    0x4f463f669e5fea2d, 0x7527bac7ebe5f17b, 0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b6bab,
};

// The series in x^2 that follow the terms x and 1 - x^2 / 2.
static const double sine_terms[] = {
    -1.0 / 6,        1.0 / 120,        -1.0 / 5040,          1.0 / 362880,
    -1.0 / 39916800, 1.0 / 6227020800, -1.0 / 1307674368000, 1.0 / 355687428096000};
static const double cosine_terms[] = {
    1.0 / 24,        -1.0 / 720,         1.0 / 40320,          -1.0 / 3628800,
    1.0 / 479001600, -1.0 / 87178291200, 1.0 / 20922789888000, -1.0 / 6402373705728000};
static const tdi_Wide minus_a_sixth = {-0x1.5555555555555p-3, -0x1.5555555555555p-57};

// An angle as quarter turns and a rest of at most about pi / 4.
typedef struct Reduced {
    unsigned quarters;
    tdi_Wide rest;
} Reduced;

// 64 bits of the table, from the bit that is `offset` from its start.
static uint64_t table_bits(int offset) {
    const uint64_t *words = turns_a_radian + offset / 64;
    return (uint64_t)(((unsigned __int128)words[0] << 64 | words[1]) >> (64 - offset % 64));
}

// Payne and Hanek's method: multiply by only those bits of 2 / pi that neither make whole turns nor are too
// small to matter. No double is within 2^-62 of a multiple of pi / 2, so 128 bits of fraction are enough.
static Reduced reduce_huge(double angle) {
    uint64_t bits = tdi_f64_bits(__builtin_fabs(angle));
    unsigned __int128 mantissa = (bits & ((UINT64_C(1) << 52) - 1)) | UINT64_C(1) << 52;
    int offset = (int)(bits >> 52) - 1075 + 62;
    unsigned __int128 lowest = mantissa * table_bits(offset + 128);
    unsigned __int128 quarters =
        (mantissa * table_bits(offset) << 64) + mantissa * table_bits(offset + 64) + (lowest >> 64);
    unsigned __int128 fraction = quarters << 2 | (uint64_t)lowest >> 62;
    bool round_up = fraction >> 127;
    if (round_up)
        fraction = -fraction;
    int zeros = __builtin_clzll((uint64_t)(fraction >> 64));
    fraction <<= zeros;
    tdi_Wide part = {(double)(int64_t)(fraction >> 75) * tdi_power_of_two(-53 - zeros),
                     (double)(int64_t)(fraction << 53 >> 75) * tdi_power_of_two(-106 - zeros)};
    tdi_Wide rest = tdi_wide_mul(part, quarter_turn);
    rest = tdi_ordered_sum(rest.high, rest.low);
    unsigned whole = (unsigned)(quarters >> 126) + round_up;
    return (Reduced){angle < 0 ? -whole : whole, round_up != (angle < 0) ? tdi_wide_negate(rest) : rest};
}

static inline Reduced reduce(double angle) {
    if (TD_UNLIKELY(__builtin_fabs(angle) >= MODEST_ANGLE))
        return reduce_huge(angle);
    double quarters = tdi_nearest_whole(angle * (2 / TD_PI));
    const double *parts = quarter_turn_parts;
    tdi_Wide coarse = tdi_exact_sum(angle - quarters * parts[0], -quarters * parts[1]);
    tdi_Wide fine = tdi_exact_sum(coarse.high, -quarters * parts[2]);
    return (Reduced){(unsigned)(int)quarters, {fine.high, coarse.low + fine.low - quarters * parts[3]}};
}

static inline tdi_Wide small_sine(tdi_Wide x) {
    tdi_Wide square = tdi_exact_product(x.high, x.high);
    tdi_Wide second = tdi_wide_mul(square, tdi_wide_mul(tdi_wide(x.high), minus_a_sixth));
    double later = x.high * square.high * square.high * tdi_polynomial(square.high, sine_terms + 1, 7);
    tdi_Wide sum = tdi_ordered_sum(x.high, second.high);
    return tdi_ordered_sum(sum.high, sum.low + second.low + x.low * (1 - square.high / 2) + later);
}

static inline tdi_Wide small_cosine(tdi_Wide x) {
    tdi_Wide square = tdi_exact_product(x.high, x.high);
    double later = square.high * square.high * tdi_polynomial(square.high, cosine_terms, 8);
    tdi_Wide sum = tdi_ordered_sum(1, -square.high / 2);
    double slope = x.high * (1 + square.high * sine_terms[0]);
    return tdi_ordered_sum(sum.high, sum.low - square.low / 2 - x.low * slope + later);
}

static double sine_ahead(double angle, unsigned quarters_ahead) {
    if (!__builtin_isfinite(angle))
        return TDI_NAN;
    Reduced reduced = reduce(angle);
    unsigned quarters = reduced.quarters + quarters_ahead;
    double value = quarters & 1 ? small_cosine(reduced.rest).high : small_sine(reduced.rest).high;
    return tdi_f64_from_bits(tdi_f64_bits(value) ^ (uint64_t)(quarters & 2) << 62);
}

double td_sin(double angle) {
    return __builtin_fabs(angle) < 0x1p-27 ? angle : sine_ahead(angle, 0);
}

double td_cos(double angle) {
    return __builtin_fabs(angle) < 0x1p-27 ? 1 : sine_ahead(angle, 1);
}

double td_tan(double angle) {
    if (__builtin_fabs(angle) < 0x1p-27)
        return angle;
    if (!__builtin_isfinite(angle))
        return TDI_NAN;
    Reduced reduced = reduce(angle);
    tdi_Wide sine = small_sine(reduced.rest), cosine = small_cosine(reduced.rest);
    return reduced.quarters & 1 ? -tdi_wide_round(tdi_wide_div(cosine, sine))
                                : tdi_wide_round(tdi_wide_div(sine, cosine));
}

// Floats are worked out in plain doubles, to about 32 bits.

typedef struct Turn {
    double sine, cosine;
} Turn;

static inline Reduced reduce_float(float angle) {
    if (TD_UNLIKELY(td_absf(angle) >= (float)MODEST_ANGLE))
        return reduce_huge(angle);
    double quarters = tdi_nearest_whole(angle * (2 / TD_PI));
    const double *parts = quarter_turn_parts;
    return (Reduced){(unsigned)(int)quarters,
                     {angle - quarters * parts[0] - quarters * (parts[1] + parts[2])}};
}

static inline Turn float_turn(float angle) {
    if (TD_UNLIKELY(!__builtin_isfinite(angle)))
        return (Turn){TDI_NAN, TDI_NAN};
    Reduced reduced = reduce_float(angle);
    double x = reduced.rest.high, square = x * x;
    double sine = x * (1 + square * tdi_polynomial(square, sine_terms, 5));
    double cosine = (1 - square / 2) + square * square * tdi_polynomial(square, cosine_terms, 4);
    // A table rather than branches, which angles in no order would mispredict.
    const double by_quarter[] = {sine, cosine, -sine, -cosine};
    return (Turn){by_quarter[reduced.quarters % 4], by_quarter[(reduced.quarters + 1) % 4]};
}

void td_sincosf(float angle, float *sine, float *cosine) {
    if (!TDI_GIVEN(sine) || !TDI_GIVEN(cosine))
        return;
    Turn turn = float_turn(angle);
    *sine = (float)turn.sine;
    *cosine = (float)turn.cosine;
}

float td_sinf(float angle) {
    return (float)float_turn(angle).sine;
}

float td_cosf(float angle) {
    return (float)float_turn(angle).cosine;
}

float td_tanf(float angle) {
    if (!__builtin_isfinite(angle))
        return (float)TDI_NAN;
    Turn turn = float_turn(angle);
    return (float)(turn.sine / turn.cosine);
}

float td_wrap_angle(float angle) {
    if (td_absf(angle) <= TD_PIF)
        return angle;
    if (!__builtin_isfinite(angle))
        return (float)TDI_NAN;
    Reduced reduced = reduce_float(angle);
    double wrapped = reduced.rest.high + reduced.quarters % 4 * quarter_turn.high;
    return (float)(wrapped > TD_PI ? wrapped - 2 * TD_PI : wrapped);
}
