// Decimal text to numbers. Floats are rounded once, by exact long division.
#include "base/core/big_number.h"
#include "base/core/bits.h"
#include "base/core/text.h"

// A value halfway between two doubles has at most 768 digits, so later ones only say "a little more".
enum {
    MAX_DIGITS = 800,
    MAX_QUOTED = 40
};

typedef struct Format {
    const char *name;
    int fraction_bits, exponent_bits;
} Format;

// The value is digits times 10 to the power `exponent`, and a little more if `cut`.
typedef struct Decimal {
    tdi_Big digits;
    int count;
    int64_t exponent;
    bool cut;
} Decimal;

static bool is_digit(char character) {
    return character >= '0' && character <= '9';
}

static bool read_sign(const char **cursor) {
    char sign = **cursor;
    *cursor += sign == '-' || sign == '+';
    return sign == '-';
}

// How much of the text a message shows: its first line, cut between characters.
static int quoted_length(const char *text, const char *end) {
    size_t length = 0;
    while (length < MAX_QUOTED && text + length != end && text[length] && text[length] != '\n')
        length++;
    return (int)tdi_utf8_valid_length(text, length);
}

static bool refuse_text(const char *text, const char *expected) {
    if (!*text)
        return td_error_set("expected %s, found nothing", expected);
    return td_error_set("expected %s, found '%.*s'", expected, quoted_length(text, NULL), text);
}

static bool refuse_size(const char *text, const char *end, const char *type) {
    return td_error_set("%.*s%s is out of range for %s", quoted_length(text, end), text,
                        end - text > MAX_QUOTED ? "..." : "", type);
}

// An `e` that no digits follow is not part of the number.
static const char *read_exponent(const char *text, int64_t *exponent) {
    if (*text != 'e' && *text != 'E')
        return text;
    const char *next = text + 1;
    bool negative = read_sign(&next);
    if (!is_digit(*next))
        return text;
    int64_t value = 0;
    for (; is_digit(*next); next++)
        if (value < INT64_MAX / 100)
            value = value * 10 + (*next - '0');
    *exponent += negative ? -value : value;
    return next;
}

static const char *read_decimal(const char *text, Decimal *decimal) {
    tdi_big_set(&decimal->digits, 0);
    decimal->count = 0;
    decimal->exponent = 0;
    decimal->cut = false;
    for (bool fraction = false; is_digit(*text) || (*text == '.' && !fraction); text++) {
        if (*text == '.') {
            fraction = true;
        } else if (decimal->count < MAX_DIGITS) {
            tdi_big_multiply_add(&decimal->digits, 10, (uint32_t)(*text - '0'));
            decimal->count += decimal->digits.count > 0;
            decimal->exponent -= fraction;
        } else {
            decimal->cut |= *text != '0';
            decimal->exponent += !fraction;
        }
    }
    return read_exponent(text, &decimal->exponent);
}

// The bits of the nearest float. A value that is too large gives those of infinity, or more.
static uint64_t nearest_float(Decimal *decimal, Format format) {
    if (decimal->count == 0 || decimal->count + decimal->exponent < -330)
        return 0;
    if (decimal->count + decimal->exponent > 310)
        return UINT64_MAX;
    tdi_Big *rest = &decimal->digits, divisor;
    tdi_big_set(&divisor, 1);
    tdi_big_scale10(rest, (int)decimal->exponent);
    tdi_big_scale10(&divisor, (int)-decimal->exponent);

    // Bring the quotient between 1 and 2.
    int exponent = tdi_big_bits(rest) - tdi_big_bits(&divisor);
    tdi_big_scale2(&divisor, exponent);
    tdi_big_scale2(rest, -exponent);
    if (tdi_big_compare(rest, &divisor) < 0) {
        tdi_big_scale2(rest, 1);
        exponent--;
    }

    int above_least = exponent + (1 << (format.exponent_bits - 1)) - 2; // negative for a subnormal
    int precision = format.fraction_bits + 1 + (above_least < 0 ? above_least : 0);
    uint64_t quotient = 0; // with one bit more than is kept
    for (int i = 0; i <= precision; i++) {
        quotient = quotient * 2 + tdi_big_take(rest, &divisor);
        tdi_big_scale2(rest, 1);
    }
    bool up = (quotient & 1) && (rest->count > 0 || decimal->cut || (quotient & 2));
    // The mantissa's leading bit, and a carry out of it, add to the exponent field.
    return ((uint64_t)(above_least > 0 ? above_least : 0) << format.fraction_bits) + quotient / 2 + up;
}

static bool parse_float(const char **cursor, Format format, uint64_t *bits) {
    const char *next = *cursor;
    uint64_t sign = (uint64_t)read_sign(&next) << (format.fraction_bits + format.exponent_bits);
    uint64_t infinity = ((UINT64_C(1) << format.exponent_bits) - 1) << format.fraction_bits;
    if (strncmp(next, "inf", 3) == 0 || strncmp(next, "nan", 3) == 0) {
        *bits = infinity | (*next == 'i' ? sign : UINT64_C(1) << (format.fraction_bits - 1));
        *cursor = next + 3;
        return true;
    }
    if (!is_digit(next[*next == '.']))
        return refuse_text(*cursor, "a number");
    Decimal decimal;
    next = read_decimal(next, &decimal);
    uint64_t magnitude = nearest_float(&decimal, format);
    if (magnitude >= infinity)
        return refuse_size(*cursor, next, format.name);
    *bits = sign | magnitude;
    *cursor = next;
    return true;
}

bool tdi_parse_f64(const char **cursor, double *out) {
    uint64_t bits = 0;
    if (!parse_float(cursor, (Format){"a 64-bit float", 52, 11}, &bits))
        return false;
    *out = tdi_f64_from_bits(bits);
    return true;
}

bool tdi_parse_f32(const char **cursor, float *out) {
    uint64_t bits = 0;
    if (!parse_float(cursor, (Format){"a 32-bit float", 23, 8}, &bits))
        return false;
    *out = tdi_f32_from_bits((uint32_t)bits);
    return true;
}

static bool parse_integer(const char **cursor, uint64_t most_negative, uint64_t most_positive,
                          const char *type, uint64_t *out) {
    const char *next = *cursor;
    bool negative = read_sign(&next);
    if (!is_digit(*next))
        return refuse_text(*cursor, "a whole number");
    uint64_t value = 0;
    bool overflowed = false;
    for (; is_digit(*next); next++) {
        overflowed |= __builtin_mul_overflow(value, 10, &value);
        overflowed |= __builtin_add_overflow(value, *next - '0', &value);
    }
    if (overflowed || value > (negative ? most_negative : most_positive))
        return refuse_size(*cursor, next, type);
    *out = negative ? 0 - value : value;
    *cursor = next;
    return true;
}

bool tdi_parse_i64(const char **cursor, int64_t *out) {
    return parse_integer(cursor, (uint64_t)INT64_MAX + 1, INT64_MAX, "a 64-bit integer", (uint64_t *)out);
}

bool tdi_parse_u64(const char **cursor, uint64_t *out) {
    return parse_integer(cursor, 0, UINT64_MAX, "an unsigned 64-bit integer", out);
}
