// Floats to their shortest decimal text, by the exact free-format method of Steele and White.
#include "base/core/big_number.h"
#include "base/core/bits.h"
#include "base/core/text.h"

#include <stdio.h>

// The value is 0.digits times 10 to the power `point`.
typedef struct Decimal {
    char digits[20];
    int count, point;
} Decimal;

// The value is rest / scale. All that lies within below / scale and above / scale of it reads back as it.
typedef struct Interval {
    tdi_Big rest, scale, below, above;
    bool closed; // the ends too, since ties round to even
} Interval;

static void scale_up(Interval *interval, int power) {
    tdi_big_scale10(&interval->rest, power);
    tdi_big_scale10(&interval->below, power);
    tdi_big_scale10(&interval->above, power);
}

static bool may_round_up(const Interval *interval) {
    tdi_Big top;
    tdi_big_add(&top, &interval->rest, &interval->above);
    return tdi_big_compare(&top, &interval->scale) + interval->closed > 0;
}

static bool may_round_down(const Interval *interval) {
    return tdi_big_compare(&interval->below, &interval->rest) + interval->closed > 0;
}

static bool is_nearer_up(const Interval *interval, int digit) {
    tdi_Big twice;
    tdi_big_add(&twice, &interval->rest, &interval->rest);
    return tdi_big_compare(&twice, &interval->scale) + (digit & 1) > 0;
}

// The value is mantissa times 2 to the power `exponent`. At a power of two the float below is half as far
// away as the one above: that is `lopsided`.
static Decimal shortest_decimal(uint64_t mantissa, int exponent, bool lopsided) {
    Interval interval;
    interval.closed = mantissa % 2 == 0;
    tdi_big_set(&interval.rest, mantissa * 4);
    tdi_big_set(&interval.scale, 4);
    tdi_big_set(&interval.below, lopsided ? 1 : 2);
    tdi_big_set(&interval.above, 2);
    tdi_big_scale2(&interval.rest, exponent);
    tdi_big_scale2(&interval.below, exponent);
    tdi_big_scale2(&interval.above, exponent);
    tdi_big_scale2(&interval.scale, -exponent);

    // Start from an estimate that is never too high: 1233 / 4096 is close to log10(2).
    Decimal decimal = {.point = (exponent + tdi_log2(mantissa)) * 1233 / 4096 - 1};
    tdi_big_scale10(&interval.scale, decimal.point);
    scale_up(&interval, -decimal.point);
    for (; may_round_up(&interval); decimal.point++)
        tdi_big_scale10(&interval.scale, 1);

    for (bool down = false, up = false; !down && !up;) {
        scale_up(&interval, 1);
        int digit = 0;
        while (tdi_big_take(&interval.rest, &interval.scale))
            digit++;
        down = may_round_down(&interval);
        up = may_round_up(&interval);
        digit += up && (!down || is_nearer_up(&interval, digit));
        decimal.digits[decimal.count++] = (char)('0' + digit);
    }
    return decimal;
}

static void write_decimal(const Decimal *decimal, char *out) {
    bool plain = decimal->point > -6 && decimal->point <= 21;
    int point = plain ? decimal->point : 1;
    int end = decimal->count > point ? decimal->count : point;
    for (int i = point > 0 ? 0 : point - 1; i < end; i++) {
        if (i == point)
            *out++ = '.';
        *out++ = i >= 0 && i < decimal->count ? decimal->digits[i] : '0';
    }
    *out = '\0';
    if (!plain)
        snprintf(out, sizeof "e-324", "e%d", (decimal->point - 1) % 1000);
}

static char *format_float(uint64_t bits, int fraction_bits, int exponent_bits, char *out) {
    uint64_t fraction = bits & ((UINT64_C(1) << fraction_bits) - 1);
    int all_ones = (1 << exponent_bits) - 1;
    int biased = (int)(bits >> fraction_bits) & all_ones;
    if (biased == all_ones && fraction)
        return memcpy(out, "nan", sizeof "nan");
    char *magnitude = out;
    if (bits >> (fraction_bits + exponent_bits))
        *magnitude++ = '-';
    if (biased == all_ones) {
        memcpy(magnitude, "inf", sizeof "inf");
    } else if (biased == 0 && fraction == 0) {
        memcpy(magnitude, "0", sizeof "0");
    } else {
        uint64_t mantissa = fraction | (uint64_t)(biased > 0) << fraction_bits;
        int exponent = (biased > 0 ? biased : 1) - all_ones / 2 - fraction_bits;
        Decimal decimal = shortest_decimal(mantissa, exponent, fraction == 0 && biased > 1);
        write_decimal(&decimal, magnitude);
    }
    return out;
}

char *tdi_format_f64(double value, char out[TDI_NUMBER_SIZE]) {
    return format_float(tdi_f64_bits(value), 52, 11, out);
}

char *tdi_format_f32(float value, char out[TDI_NUMBER_SIZE]) {
    return format_float(tdi_f32_bits(value), 23, 8, out);
}
