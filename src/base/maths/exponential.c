// exp, ln and pow: a table brings the argument close enough to 0 or 1 for Taylor's series.
#include "base/core/assert.h"
#include "base/maths/wide.h"
#include "tandem/maths.h"

enum {
    STEPS = 32,
    FIRST_LOG_STEP = 23
};

// ln 2, with a high part of 32 bits so that its products with a count of steps are exact.
static const tdi_Wide ln2 = {0x1.62e42fee00000p-1, 0x1.a39ef35793c76p-33};

// 2^(i / STEPS).
static const tdi_Wide step_powers[STEPS] = {
    {0x1.0000000000000p+0, 0},
    {0x1.059b0d3158574p+0, 0x1.d73e2a475b465p-55},
    {0x1.0b5586cf9890fp+0, 0x1.8a62e4adc610bp-54},
    {0x1.11301d0125b51p+0, -0x1.6c51039449b3ap-54},
    {0x1.172b83c7d517bp+0, -0x1.19041b9d78a76p-55},
    {0x1.1d4873168b9aap+0, 0x1.e016e00a2643cp-54},
    {0x1.2387a6e756238p+0, 0x1.9b07eb6c70573p-54},
    {0x1.29e9df51fdee1p+0, 0x1.612e8afad1255p-55},
    {0x1.306fe0a31b715p+0, 0x1.6f46ad23182e4p-55},
    {0x1.371a7373aa9cbp+0, -0x1.63aeabf42eae2p-54},
    {0x1.3dea64c123422p+0, 0x1.ada0911f09ebcp-55},
    {0x1.44e086061892dp+0, 0x1.89b7a04ef80d0p-59},
    {0x1.4bfdad5362a27p+0, 0x1.d4397afec42e2p-56},
    {0x1.5342b569d4f82p+0, -0x1.07abe1db13cadp-55},
    {0x1.5ab07dd485429p+0, 0x1.6324c054647adp-54},
    {0x1.6247eb03a5585p+0, -0x1.383c17e40b497p-54},
    {0x1.6a09e667f3bcdp+0, -0x1.bdd3413b26456p-54},
    {0x1.71f75e8ec5f74p+0, -0x1.16e4786887a99p-55},
    {0x1.7a11473eb0187p+0, -0x1.41577ee04992fp-55},
    {0x1.82589994cce13p+0, -0x1.d4c1dd41532d8p-54},
    {0x1.8ace5422aa0dbp+0, 0x1.6e9f156864b27p-54},
    {0x1.93737b0cdc5e5p+0, -0x1.75fc781b57ebcp-57},
    {0x1.9c49182a3f090p+0, 0x1.c7c46b071f2bep-56},
    {0x1.a5503b23e255dp+0, -0x1.d2f6edb8d41e1p-54},
    {0x1.ae89f995ad3adp+0, 0x1.7a1cd345dcc81p-54},
    {0x1.b7f76f2fb5e47p+0, -0x1.5584f7e54ac3bp-56},
    {0x1.c199bdd85529cp+0, 0x1.11065895048ddp-55},
    {0x1.cb720dcef9069p+0, 0x1.503cbd1e949dbp-56},
    {0x1.d5818dcfba487p+0, 0x1.2ed02d75b3707p-55},
    {0x1.dfc97337b9b5fp+0, -0x1.1a5cd4f184b5cp-54},
    {0x1.ea4afa2a490dap+0, -0x1.e9c23179c2893p-54},
    {0x1.f50765b6e4540p+0, 0x1.9d3e12dd8a18bp-54},
};

// ln((FIRST_LOG_STEP + i) / STEPS), which covers the square root of a half to that of two.
static const tdi_Wide step_logs[] = {
    {-0x1.522ae0738a3d8p-2, 0x1.8f7e9b38a6979p-57},  {-0x1.269621134db92p-2, -0x1.e0efadd9db02bp-56},
    {-0x1.f991c6cb3b379p-3, -0x1.f665066f980a2p-57}, {-0x1.a93ed3c8ad9e3p-3, -0x1.bcafa9de97203p-57},
    {-0x1.5bf406b543db2p-3, 0x1.1f5b44c0df7e7p-61},  {-0x1.1178e8227e47cp-3, 0x1.0e63a5f01c691p-58},
    {-0x1.9335e5d594989p-4, 0x1.478a85704ccb7p-58},  {-0x1.08598b59e3a07p-4, 0x1.dd7009902bf32p-58},
    {-0x1.0415d89e74444p-5, -0x1.c05cf1d753622p-59}, {0, 0},
    {0x1.f829b0e783300p-6, 0x1.33e3f04f1ef23p-60},   {0x1.f0a30c01162a6p-5, 0x1.85f325c5bbacdp-59},
    {0x1.6f0d28ae56b4cp-4, -0x1.906d99184b992p-58},  {0x1.e27076e2af2e6p-4, -0x1.61578001e0162p-60},
    {0x1.29552f81ff523p-3, 0x1.301771c407dbfp-57},   {0x1.5ff3070a793d4p-3, -0x1.bc60efafc6f6ep-58},
    {0x1.9525a9cf456b4p-3, 0x1.d904c1d4e2e26p-57},   {0x1.c8ff7c79a9a22p-3, -0x1.4f689f8434012p-57},
    {0x1.fb9186d5e3e2bp-3, -0x1.caaae64f21acbp-57},  {0x1.1675cababa60ep-2, 0x1.ce63eab883717p-61},
    {0x1.2e8e2bae11d31p-2, -0x1.8f4cdb95ebdf9p-56},  {0x1.4618bc21c5ec2p-2, 0x1.f42decdeccf1dp-56},
    {0x1.5d1bdbf5809cap-2, 0x1.4236383dc7fe1p-56},
};

// The series that follows 1 + x in exp x, and that in s^2 which follows 2s in ln((1 + s) / (1 - s)).
static const double exp_terms[] = {1.0 / 2, 1.0 / 6, 1.0 / 24, 1.0 / 120, 1.0 / 720, 1.0 / 5040};
static const double log_terms[] = {2.0 / 3, 2.0 / 5, 2.0 / 7, 2.0 / 9, 2.0 / 11};

// A power of e as 2^doublings * *step * e^rest.
typedef struct Power {
    int doublings;
    const tdi_Wide *step;
    double rest;
} Power;

static inline Power split_power(double x) {
    double steps = tdi_nearest_whole(x * (STEPS / tdi_wide_round(ln2)));
    int step = (int)steps & (STEPS - 1);
    return (Power){((int)steps - step) / STEPS, &step_powers[step],
                   x - steps * (ln2.high / STEPS) - steps * (ln2.low / STEPS)};
}

static inline double wide_exp(tdi_Wide x) {
    if (TD_UNLIKELY(__builtin_fabs(x.high) > 800))
        return x.high > 0 ? TDI_INFINITY : 0;
    Power power = split_power(x.high);
    double rest = power.rest + x.low;
    double growth = rest + rest * rest * tdi_polynomial(rest, exp_terms, 6);
    double value = power.step->high + (power.step->low + power.step->high * growth);
    // In two halves, since the whole factor may not be a double.
    int half = power.doublings / 2;
    return value * tdi_power_of_two(half) * tdi_power_of_two(power.doublings - half);
}

// A positive finite number as 2^doublings * mantissa, where the mantissa is near to `anchor`.
typedef struct Parts {
    double doublings, mantissa, anchor;
    const tdi_Wide *anchor_log;
} Parts;

static inline Parts split_number(double x) {
    int doublings = 0;
    if (TD_UNLIKELY(x < 0x1p-1022)) {
        x *= 0x1p54;
        doublings = -54;
    }
    const uint64_t root_of_a_half = 0x3fe6a09e667f3bcd;
    int64_t exponent = (int64_t)(tdi_f64_bits(x) - root_of_a_half) >> 52;
    double mantissa = tdi_f64_from_bits(tdi_f64_bits(x) - ((uint64_t)exponent << 52));
    double step = tdi_nearest_whole(mantissa * STEPS);
    return (Parts){(double)(doublings + exponent), mantissa, step / STEPS,
                   &step_logs[(int)step - FIRST_LOG_STEP]};
}

// To about 66 bits, since pow magnifies the error by up to 745.
static inline tdi_Wide wide_ln(double x) {
    Parts parts = split_number(x);
    tdi_Wide s =
        tdi_wide_div(tdi_wide(parts.mantissa - parts.anchor), tdi_exact_sum(parts.mantissa, parts.anchor));
    double square = s.high * s.high;
    double later = 2 * s.low * (1 + square) + s.high * square * tdi_polynomial(square, log_terms, 5);
    tdi_Wide coarse = tdi_ordered_sum(parts.doublings * ln2.high, parts.anchor_log->high);
    tdi_Wide fine = tdi_ordered_sum(coarse.high, 2 * s.high);
    return tdi_ordered_sum(fine.high, (coarse.low + parts.anchor_log->low + parts.doublings * ln2.low) +
                                          fine.low + later);
}

static bool is_ordinary(double x) {
    return x > 0 && x < TDI_INFINITY;
}

double td_exp(double x) {
    return __builtin_isnan(x) ? TDI_NAN : wide_exp(tdi_wide(x));
}

double td_ln(double x) {
    if (TD_LIKELY(is_ordinary(x)))
        return wide_ln(x).high;
    return x == 0 ? -TDI_INFINITY : x > 0 ? x : TDI_NAN;
}

// For a base that is not negative, and an exponent other than 0.
static double positive_power(double base, double exponent) {
    if (base == 1)
        return 1;
    // Even the bases next to 1 overflow or vanish with an exponent of 2^70.
    if (!is_ordinary(base) || __builtin_fabs(exponent) > 0x1p70)
        return (base > 1) == (exponent > 0) ? TDI_INFINITY : 0;
    return wide_exp(tdi_wide_mul(wide_ln(base), tdi_wide(exponent)));
}

double td_pow(double base, double exponent) {
    if (exponent == 0 || base == 1)
        return 1;
    if (__builtin_isunordered(base, exponent))
        return TDI_NAN;
    // The commonest cases have correctly rounded short cuts.
    if (exponent == 2)
        return base * base;
    if (exponent == 0.5 && base > 0)
        return __builtin_sqrt(base);
    double sign = 1;
    if (__builtin_signbit(base) && __builtin_fabs(exponent) < 0x1p53) { // larger ones are all even
        int64_t whole = (int64_t)exponent;
        if ((double)whole == exponent)
            sign = whole % 2 ? -1 : 1;
        else if (is_ordinary(-base))
            return TDI_NAN;
    }
    return sign * positive_power(__builtin_fabs(base), exponent);
}

// Floats are worked out in plain doubles.

static inline float float_exp(double x) {
    if (TD_UNLIKELY(__builtin_fabs(x) > 110))
        return x > 0 ? (float)TDI_INFINITY : 0;
    Power power = split_power(x);
    double growth = (1 + power.rest) + power.rest * power.rest * tdi_polynomial(power.rest, exp_terms, 3);
    return (float)(power.step->high * tdi_power_of_two(power.doublings) * growth);
}

static inline double float_ln(float x) {
    Parts parts = split_number(x);
    double s = (parts.mantissa - parts.anchor) / (parts.mantissa + parts.anchor), square = s * s;
    return (parts.doublings * tdi_wide_round(ln2) + parts.anchor_log->high + 2 * s) +
           s * square * tdi_polynomial(square, log_terms, 2);
}

float td_expf(float x) {
    return __builtin_isnan(x) ? (float)TDI_NAN : float_exp(x);
}

float td_lnf(float x) {
    return (float)(TD_LIKELY(is_ordinary(x)) ? float_ln(x) : td_ln(x));
}

float td_powf(float base, float exponent) {
    if (TD_LIKELY(is_ordinary(base) && __builtin_isfinite(exponent)))
        return float_exp(float_ln(base) * exponent);
    return (float)td_pow(base, exponent);
}
