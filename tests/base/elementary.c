#include "elementary.h"

#include "base/core/bits.h"

#include <float.h>
#include <math.h>

const char *const elementary_names[] = {"sin",  "cos",   "tan", "asin", "acos",
                                        "atan", "atan2", "exp", "ln",   "pow"};

double elementary_call(Elementary function, bool single, Arguments arguments) {
    static double (*const doubles[])(double) = {td_sin,  td_cos, td_tan, td_asin, td_acos,
                                                td_atan, NULL,   td_exp, td_ln};
    static float (*const floats[])(float) = {td_sinf,  td_cosf, td_tanf, td_asinf, td_acosf,
                                             td_atanf, NULL,    td_expf, td_lnf};
    double a = arguments.a, b = arguments.b;
    if (function == ATAN2)
        return single ? td_atan2f((float)a, (float)b) : td_atan2(a, b);
    if (function == POW)
        return single ? td_powf((float)a, (float)b) : td_pow(a, b);
    return single ? floats[function]((float)a) : doubles[function](a);
}

// Each is also tried negated. Among them are the double and the float that come nearest to a multiple of
// pi / 2, and the edges of overflow and underflow.
static const double specials[] = {0,
                                  0.5,
                                  1,
                                  2,
                                  3,
                                  10,
                                  1 - 0x1p-53,
                                  1 + 0x1p-52,
                                  1 - 0x1p-24,
                                  1 + 0x1p-23,
                                  TD_PI / 4,
                                  TD_PI / 2,
                                  TD_PI,
                                  0x1p20,
                                  0x1p53 - 1,
                                  0x1p53,
                                  0x1p70,
                                  1e22,
                                  0x1.6ac5b262ca1ffp849,
                                  0x1.f37c8ap95,
                                  709.782712893384,
                                  745.1332191019411,
                                  88.72283935546875,
                                  103.97208,
                                  1024,
                                  1074,
                                  0x1p-1074,
                                  0x1p-149,
                                  DBL_MIN,
                                  DBL_MAX,
                                  FLT_MIN,
                                  FLT_MAX,
                                  INFINITY,
                                  NAN};

static double special(int index) {
    return index % 2 ? -specials[index / 2] : specials[index / 2];
}

static double any_bits(bool single, td_Random *random) {
    return single ? tdi_f32_from_bits(td_random_u32(random)) : tdi_f64_from_bits(td_random_u64(random));
}

static double within(double size, td_Random *random) {
    return (2 * td_random_double(random) - 1) * size;
}

static double any_scale(int least, int most, td_Random *random) {
    int power = td_random_int(random, least, most);
    return ldexp(within(1, random), power);
}

static double first_argument(Elementary function, bool single, td_Random *random) {
    switch (td_random_int(random, 0, 5)) {
    case 0:
        return any_bits(single, random);
    case 1:
        return any_scale(-30, 30, random);
    case 2:
        return 1 + any_scale(-52, 0, random);
    case 3:
        if (function <= TAN)
            return (double)(int64_t)any_scale(1, 24, random) * (TD_PI / 2);
        return within(single ? 105 : 750, random);
    case 4:
        return within(function <= TAN ? 7 : 2, random);
    default:
        return within(1, random);
    }
}

static double second_argument(Elementary function, bool single, double a, td_Random *random) {
    int kind = td_random_int(random, 0, 3);
    if (kind == 0)
        return any_bits(single, random);
    if (kind == 1)
        return td_random_int(random, -40, 40);
    if (function == ATAN2)
        return a * any_scale(kind == 2 ? 0 : -70, kind == 2 ? 3 : 70, random);
    return within(single ? 105 : 750, random) / td_ln(fabs(a)); // results of every size
}

Arguments elementary_case(Elementary function, bool single, int index, td_Random *random) {
    const int count = 2 * TD_COUNT(specials);
    bool binary = function == ATAN2 || function == POW;
    double a, b;
    if (index < (binary ? count * count : count)) {
        a = special(index % count);
        b = special(index / count);
    } else {
        a = first_argument(function, single, random);
        b = binary ? second_argument(function, single, a, random) : 0;
    }
    return single ? (Arguments){(float)a, (float)b} : (Arguments){a, b};
}
