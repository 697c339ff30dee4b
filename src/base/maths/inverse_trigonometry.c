// Every inverse function is the angle of a point. The point is mirrored into the first eighth of a turn and
// rotated back by the nearest tabled angle, which leaves a slope small enough for Taylor's series.
#include "base/maths/wide.h"
#include "tandem/maths.h"

enum {
    STEPS = 16
};

// atan(i / STEPS).
static const tdi_Wide step_angles[STEPS + 1] = {
    {0, 0},
    {0x1.ff55bb72cfdeap-5, -0x1.c934d86d23f1dp-60},
    {0x1.fd5ba9aac2f6ep-4, -0x1.cd37686760c17p-59},
    {0x1.7b97b4bce5b02p-3, 0x1.347b0b4f881cap-58},
    {0x1.f5b75f92c80ddp-3, 0x1.8ab6e3cf7afbdp-57},
    {0x1.362773707ebccp-2, -0x1.963a544b672d8p-57},
    {0x1.6f61941e4def1p-2, -0x1.c63aae6f6e918p-56},
    {0x1.a64eec3cc23fdp-2, -0x1.24dec1b50b7ffp-56},
    {0x1.dac670561bb4fp-2, 0x1.a2b7f222f65e2p-56},
    {0x1.0657e94db30d0p-1, -0x1.d5b495f6349e6p-56},
    {0x1.1e00babdefeb4p-1, -0x1.928df287a668fp-58},
    {0x1.345f01cce37bbp-1, 0x1.1021137c71102p-55},
    {0x1.4978fa3269ee1p-1, 0x1.2419a87f2a458p-56},
    {0x1.5d58987169b18p-1, 0x1.0028e4bc5e7cap-57},
    {0x1.700a7c5784634p-1, -0x1.8c34d25aadef6p-56},
    {0x1.819d0b7158a4dp-1, -0x1.bf76229d3b917p-56},
    {0x1.921fb54442d18p-1, 0x1.1a62633145c07p-55},
};

// The series in x^2 that follows the term x.
static const double arctangent_terms[] = {-1.0 / 3, 1.0 / 5, -1.0 / 7, 1.0 / 9, -1.0 / 11, 1.0 / 13};

// An angle a in the first eighth is mirrored back to quarters * pi / 2 + sign * a.
typedef struct Mirror {
    double quarters, sign;
} Mirror;

static Mirror mirror_of(bool steep, bool leftward) {
    static const Mirror mirrors[2][2] = {{{0, 1}, {2, -1}}, {{1, -1}, {1, 1}}};
    return mirrors[steep][leftward];
}

// Exact for a power of two or 0.
static tdi_Wide scaled(tdi_Wide a, double factor) {
    return (tdi_Wide){a.high * factor, a.low * factor};
}

// For 0 <= rise <= run, with run near enough to 1 that products neither overflow nor underflow.
static tdi_Wide shallow_angle(tdi_Wide rise, tdi_Wide run) {
    int step = (int)(rise.high / run.high * STEPS + 0.5);
    tdi_Wide tangent = tdi_wide((double)step / STEPS);
    tdi_Wide slope = tdi_wide_div(tdi_wide_add(rise, tdi_wide_negate(tdi_wide_mul(run, tangent))),
                                  tdi_wide_add(run, tdi_wide_mul(rise, tangent)));
    double square = slope.high * slope.high;
    slope.low += slope.high * square * tdi_polynomial(square, arctangent_terms, 6);
    return tdi_wide_add(step_angles[step], slope);
}

static double mirrored(tdi_Wide angle, Mirror mirror) {
    return tdi_wide_add(scaled(step_angles[STEPS], 2 * mirror.quarters), scaled(angle, mirror.sign)).high;
}

// The angle, 0 to pi, of the point that is `height` up and `width` to the left or right.
static double upper_angle(tdi_Wide height, tdi_Wide width, bool leftward) {
    bool steep = height.high > width.high;
    return mirrored(shallow_angle(steep ? width : height, steep ? height : width),
                    mirror_of(steep, leftward));
}

double td_atan2(double y, double x) {
    if (__builtin_isunordered(y, x))
        return TDI_NAN;
    double height = __builtin_fabs(y), width = __builtin_fabs(x);
    bool steep = height > width;
    double rise = steep ? width : height, run = steep ? height : width;
    tdi_Wide angle;
    if (rise == run) {
        angle = rise == 0 ? tdi_wide(0) : step_angles[STEPS];
    } else if (rise * 0x1p60 <= run && rise < 0x1p960) {
        angle = tdi_wide(rise / run);
    } else if (__builtin_isinf(run)) {
        angle = tdi_wide(0);
    } else {
        double scale = run > 0x1p400 ? 0x1p-600 : run < 0x1p-400 ? 0x1p600 : 1;
        angle = shallow_angle(tdi_wide(rise * scale), tdi_wide(run * scale));
    }
    return __builtin_copysign(mirrored(angle, mirror_of(steep, __builtin_signbit(x))), y);
}

double td_atan(double x) {
    return td_atan2(x, 1);
}

// The square root of 1 - x^2.
static tdi_Wide other_side(double x) {
    tdi_Wide square = tdi_wide_add(tdi_wide(1), tdi_wide_negate(tdi_exact_product(x, x)));
    if (square.high == 0)
        return square;
    double root = __builtin_sqrt(square.high);
    tdi_Wide back = tdi_exact_product(root, root);
    return (tdi_Wide){root, ((square.high - back.high) - back.low + square.low) / (2 * root)};
}

double td_asin(double x) {
    double size = __builtin_fabs(x);
    if (size < 0x1p-27)
        return x;
    return size <= 1 ? __builtin_copysign(upper_angle(tdi_wide(size), other_side(x), false), x) : TDI_NAN;
}

double td_acos(double x) {
    double size = __builtin_fabs(x);
    return size <= 1 ? upper_angle(other_side(x), tdi_wide(size), x < 0) : TDI_NAN;
}

// The same in plain doubles, for a finite point other than the origin.
static float float_angle(double y, double x) {
    double height = __builtin_fabs(y), width = __builtin_fabs(x);
    double rise = height < width ? height : width, run = height > width ? height : width;
    int step = (int)(rise / run * STEPS + 0.5);
    double tangent = (double)step / STEPS;
    double slope = (rise - run * tangent) / (run + rise * tangent), square = slope * slope;
    double angle =
        step_angles[step].high + (slope + slope * square * tdi_polynomial(square, arctangent_terms, 3));
    Mirror mirror = mirror_of(height > width, x < 0);
    return (float)__builtin_copysign(mirror.quarters * (TD_PI / 2) + mirror.sign * angle, y);
}

float td_atan2f(float y, float x) {
    double size = (double)td_absf(y) + td_absf(x);
    return size > 0 && size < TDI_INFINITY ? float_angle(y, x) : (float)td_atan2(y, x);
}

float td_atanf(float x) {
    return td_atan2f(x, 1);
}

float td_asinf(float x) {
    return td_absf(x) <= 1 ? float_angle(x, __builtin_sqrt(1 - (double)x * x)) : (float)TDI_NAN;
}

float td_acosf(float x) {
    return td_absf(x) <= 1 ? float_angle(__builtin_sqrt(1 - (double)x * x), x) : (float)TDI_NAN;
}
