// What lua/library needs from C.
#include "host/script/vm/natives.h"
#include "host/script/library/files.h"
#include "host/script/library/pattern.h"
#include "host/script/vm/game.h"
#include "tandem/maths.h"

#include <math.h>

#define LN_2 0.6931471805599453
#define LN_10 2.302585092994046

// IEEE 754 fixes the results of fmod, ldexp and frexp, so every libm agrees on them.

static double tdi_lua_fmod(double x, double y) {
    return fmod(x, y);
}

static double tdi_lua_ldexp(double x, int exponent) {
    return ldexp(x, exponent < -4000 ? -4000 : exponent > 4000 ? 4000 : exponent);
}

static int tdi_lua_exponent(double x) {
    int exponent = 0;
    if (isfinite(x))
        (void)frexp(x, &exponent);
    return exponent;
}

// Exact for powers of two.
static double tdi_lua_log2(double x) {
    if (x <= 0 || !isfinite(x))
        return td_ln(x);
    int exponent;
    double mantissa = frexp(x, &exponent);
    return mantissa < 0.75 ? td_ln(2 * mantissa) / LN_2 + (exponent - 1) : td_ln(mantissa) / LN_2 + exponent;
}

// Exact for the powers of ten from 1e-22 to 1e22, so that it can count digits.
static double tdi_lua_log10(double x) {
    double result = td_ln(x) / LN_10;
    if (!(fabs(result) < 22.5))
        return result;
    int nearest = (int)(fabs(result) + 0.5);
    double power = 1;
    for (int i = 0; i < nearest; i++)
        power *= 10;
    return x == power ? nearest : x == 1 / power ? -nearest : result;
}

// exp(x) - 1 for x from 0 to 50. Dividing by the logarithm cancels the rounding of exp().
static double exp_less_one(double x) {
    double rounded = td_exp(x);
    return rounded == 1 ? x : (rounded - 1) * (x / td_ln(rounded));
}

// Without overflowing before the result does.
static double half_exp(double x) {
    if (x < 700)
        return td_exp(x) / 2;
    double root = td_exp(x / 2);
    return root / 2 * root;
}

static double tdi_lua_sinh(double x) {
    if (!(fabs(x) < 22))
        return copysign(half_exp(fabs(x)), x);
    double grown = exp_less_one(fabs(x));
    return copysign((grown + grown / (grown + 1)) / 2, x);
}

static double tdi_lua_cosh(double x) {
    double half = half_exp(fabs(x));
    return half + 0.25 / half;
}

static double tdi_lua_tanh(double x) {
    if (fabs(x) >= 22)
        return copysign(1, x);
    double grown = exp_less_one(2 * fabs(x));
    return copysign(grown / (grown + 2), x);
}

static void tdi_lua_list_files(tdi_Vm *vm, char *out, int room) {
    tdi_game_list_scripts(vm->game->options.folder, out, (size_t)room);
}

TDI_NATIVES(library) = {
    TDI_NATIVE(double, tdi_lua_fmod, double, double),
    TDI_NATIVE(double, tdi_lua_ldexp, double, int),
    TDI_NATIVE(int, tdi_lua_exponent, double),
    TDI_NATIVE(double, tdi_lua_log2, double),
    TDI_NATIVE(double, tdi_lua_log10, double),
    TDI_NATIVE(double, tdi_lua_sinh, double),
    TDI_NATIVE(double, tdi_lua_cosh, double),
    TDI_NATIVE(double, tdi_lua_tanh, double),
    TDI_NATIVE(int, tdi_pattern_find, tdi_PatternMatch *, const char *, int32_t, int32_t, const char *,
               int32_t, int),
    TDI_NATIVE(void, tdi_lua_list_files, tdi_Vm *, char *, int),
    TDI_NATIVE(const char *, tdi_lua_source_line, tdi_Vm *, const char *, int, size_t *),
    {0},
};
