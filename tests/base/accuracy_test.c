// The elementary functions against MPFR. An argument gives the number of cases for each, for a longer run.
#include "support/test.h"

#include "base/core/bits.h"
#include "elementary.h"

#include <float.h>
#include <math.h>
#include <mpfr.h>

// The bounds that docs/maths.md states, in ULP. A subnormal double is rounded twice.
static const double double_bounds[] = {0.6, 0.6, 0.65, 0.51, 0.51, 0.51, 0.51, 0.55, 0.51, 0.7};
#define SUBNORMAL_BOUND 0.85
#define FLOAT_BOUND 0.51

static long cases = 20000;

static void reference(mpfr_t exact, Elementary function, Arguments arguments) {
    static int (*const unary[])(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t) = {
        mpfr_sin, mpfr_cos, mpfr_tan, mpfr_asin, mpfr_acos, mpfr_atan, NULL, mpfr_exp, mpfr_log};
    MPFR_DECL_INIT(a, 53);
    MPFR_DECL_INIT(b, 53);
    mpfr_set_d(a, arguments.a, MPFR_RNDN);
    mpfr_set_d(b, arguments.b, MPFR_RNDN);
    if (function == ATAN2)
        mpfr_atan2(exact, a, b, MPFR_RNDN);
    else if (function == POW)
        mpfr_pow(exact, a, b, MPFR_RNDN);
    else
        unary[function](exact, a, MPFR_RNDN);
}

// Infinite if a NaN, an infinity, a true zero or a sign is not exactly right.
static double error_in_ulp(double got, mpfr_t exact, bool single) {
    if (mpfr_nan_p(exact))
        return tdi_f64_bits(got) == 0x7ff8000000000000 ? 0 : INFINITY;
    double nearest = single ? mpfr_get_flt(exact, MPFR_RNDN) : mpfr_get_d(exact, MPFR_RNDN);
    if (isinf(nearest) || mpfr_zero_p(exact) || !isfinite(got) || !signbit(got) != !signbit(nearest))
        return tdi_f64_bits(got) == tdi_f64_bits(nearest) ? 0 : INFINITY;
    long least = single ? FLT_MIN_EXP : DBL_MIN_EXP, exponent = mpfr_get_exp(exact);
    long unit = (exponent > least ? exponent : least) - (single ? FLT_MANT_DIG : DBL_MANT_DIG);
    mpfr_sub_d(exact, exact, got, MPFR_RNDN);
    mpfr_div_2si(exact, exact, unit, MPFR_RNDN);
    return fabs(mpfr_get_d(exact, MPFR_RNDN));
}

static void check_all(bool single) {
    MPFR_DECL_INIT(exact, 80);
    for (Elementary function = 0; function < ELEMENTARY_COUNT; function++) {
        td_Random random = td_random_stream(function);
        double worst[2] = {0};
        for (int index = 0; index < cases; index++) {
            Arguments arguments = elementary_case(function, single, index, &random);
            double got = elementary_call(function, single, arguments);
            reference(exact, function, arguments);
            double error = error_in_ulp(got, exact, single);
            bool subnormal = fabs(got) <= DBL_MIN && !single;
            if (error > (single ? FLOAT_BOUND : subnormal ? SUBNORMAL_BOUND : double_bounds[function]))
                fail_msg("%s(%a, %a) gave %a: %.3f ULP out", elementary_names[function], arguments.a,
                         arguments.b, got, error);
            worst[subnormal] = fmax(worst[subnormal], error);
        }
        print_message("%-5s worst %.4f ULP; of subnormal doubles %.4f\n", elementary_names[function],
                      worst[0], worst[1]);
    }
    mpfr_free_cache();
}

TEST(doubles_keep_their_bounds) {
    check_all(false);
}

TEST(floats_keep_their_bounds) {
    check_all(true);
}

int main(int count, char **arguments) {
    if (count > 1)
        cases = strtol(arguments[1], NULL, 10);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(doubles_keep_their_bounds),
        cmocka_unit_test(floats_keep_their_bounds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
