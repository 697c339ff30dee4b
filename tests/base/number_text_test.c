#include "support/comma_locale.h"

#include "base/core/bits.h"
#include "base/core/text.h"
#include "tandem/random.h"

#include <float.h>
#include <math.h>

static double parsed(const char *text, bool single) {
    double wide = 0;
    float narrow = 0;
    assert_ok(single ? tdi_parse_f32(&text, &narrow) : tdi_parse_f64(&text, &wide));
    assert_string_equal(text, "");
    return single ? narrow : wide;
}

static void assert_same(double got, double expected, const char *text) {
    if (tdi_f64_bits(got) != tdi_f64_bits(expected))
        fail_msg("%s read as %a, not %a", text, got, expected);
}

static void check_known_texts(void) {
    static const struct {
        double value;
        const char *text;
    } doubles[] = {{0, "0"},
                   {-0.0, "-0"},
                   {1, "1"},
                   {-1.5, "-1.5"},
                   {100, "100"},
                   {0.1, "0.1"},
                   {0.1 + 0.2, "0.30000000000000004"},
                   {1e20, "100000000000000000000"},
                   {1e21, "1e21"},
                   {1e23, "1e23"},
                   {1e-6, "0.000001"},
                   {-1.2345678901234567e-6, "-0.0000012345678901234567"},
                   {1.5e-7, "1.5e-7"},
                   {0x1p53, "9007199254740992"},
                   {DBL_MAX, "1.7976931348623157e308"},
                   {DBL_MIN, "2.2250738585072014e-308"},
                   {0x1p-1074, "5e-324"},
                   {INFINITY, "inf"},
                   {-INFINITY, "-inf"},
                   {NAN, "nan"}},
      floats[] = {{0.1f, "0.1"},
                  {-0.0f, "-0"},
                  {16777216, "16777216"},
                  {1e10f, "10000000000"},
                  {FLT_MAX, "3.4028235e38"},
                  {0x1p-149, "1e-45"},
                  {-INFINITY, "-inf"},
                  {NAN, "nan"}};
    for (int i = 0; i < TD_COUNT(doubles); i++) {
        assert_string_equal(TDI_F64_TEXT(doubles[i].value), doubles[i].text);
        assert_same(parsed(doubles[i].text, false), doubles[i].value, doubles[i].text);
    }
    for (int i = 0; i < TD_COUNT(floats); i++) {
        assert_string_equal(TDI_F32_TEXT((float)floats[i].value), floats[i].text);
        assert_same(parsed(floats[i].text, true), floats[i].value, floats[i].text);
    }
    assert_string_equal(TDI_F64_TEXT(-NAN), "nan");
}

TEST(known_values_have_their_texts) {
    check_known_texts();
}

TEST(a_decimal_comma_changes_nothing) {
    enter_comma_locale();
    check_known_texts();
    const char *cursor = "1,5";
    double value = 0;
    assert_ok(tdi_parse_f64(&cursor, &value));
    assert_true(value == 1);
    assert_string_equal(cursor, ",5");
    leave_comma_locale();
}

static double library_parsed(const char *text, bool single) {
    return single ? strtof(text, NULL) : strtod(text, NULL);
}

// MinGW's strtod() misreads some numbers next to a power of two. There our own parser has to judge.
static double reread(const char *text, bool single) {
    bool library_is_right = strtod("3.839223843572815e-239", NULL) == 0x1.fffffffffffffp-793;
    return library_is_right ? library_parsed(text, single) : parsed(text, single);
}

static int significant_digits(const char *text) {
    int count = 0, seen = 0;
    for (; *text && *text != 'e'; text++) {
        seen += *text >= (seen ? '0' : '1');
        count = *text >= '1' ? seen : count;
    }
    return count;
}

static void check_shortest(double value, bool single) {
    char text[TDI_NUMBER_SIZE], rounded[40];
    if (single)
        tdi_format_f32((float)value, text);
    else
        tdi_format_f64(value, text);
    assert_same(parsed(text, single), value, text);
    assert_same(reread(text, single), value, text);
    int digits = significant_digits(text);
    if (digits > 1) {
        snprintf(rounded, sizeof rounded, "%.*e", digits - 2, value);
        if (reread(rounded, single) == value)
            fail_msg("%a was written as %s, but %s reads back too", value, text, rounded);
    }
}

TEST(every_text_reads_back_and_a_digit_fewer_would_not) {
    td_Random random = td_random_stream(1);
    for (int power = -1074; power < 1024; power++) {
        double value = ldexp(1, power);
        check_shortest(value, false);
        check_shortest(nextafter(value, 0), false);
        if (power >= -149 && power < 128)
            check_shortest(value, true);
    }
    for (int i = 0; i < 3000; i++) {
        double wide = tdi_f64_from_bits(td_random_u64(&random));
        float narrow = tdi_f32_from_bits(td_random_u32(&random));
        if (isfinite(wide) && isfinite(narrow)) {
            check_shortest(wide, false);
            check_shortest(narrow, true);
        }
        check_shortest(td_random_int(&random, -1000000, 1000000) / 1000.0, false);
    }
}

static void check_against_library(const char *text, bool single) {
    double expected = library_parsed(text, single), wide;
    float narrow;
    if (isfinite(expected))
        assert_same(parsed(text, single), expected, text);
    else
        assert_refused(single ? tdi_parse_f32(&text, &narrow) : tdi_parse_f64(&text, &wide), "out of range");
}

TEST(random_texts_round_as_the_c_library_does) {
    td_Random random = td_random_stream(2);
    for (int i = 0; i < 10000; i++) {
        char text[64];
        int length = td_random_int(&random, 2, 40);
        for (int j = 0; j < length; j++)
            text[j] = (char)td_random_int(&random, '0', '9');
        text[td_random_int(&random, 0, length - 1)] = '.';
        bool single = i % 2;
        int reach = single ? 70 : 350;
        snprintf(text + length, sizeof text - (size_t)length, "e%+d", td_random_int(&random, -reach, reach));
        check_against_library(text, single);
    }
}

// Adds to the number of 1100 decimal places in `text`, or halves it; both exactly.
static void add_decimal(char *text, const char *other) {
    int carry = 0;
    for (int i = (int)strlen(text) - 1; i >= 0; i--) {
        if (text[i] != '.') {
            int sum = text[i] - '0' + other[i] - '0' + carry;
            text[i] = (char)('0' + sum % 10);
            carry = sum / 10;
        }
    }
}

static void halve_decimal(char *text) {
    for (int rest = 0; *text; text++) {
        if (*text != '.') {
            rest = rest * 10 + *text - '0';
            *text = (char)('0' + rest / 2);
            rest %= 2;
        }
    }
}

TEST(halfway_goes_to_even_and_the_least_bit_more_goes_up) {
    td_Random random = td_random_stream(3);
    for (int i = 0; i < 400; i++) {
        bool single = i % 2;
        uint64_t bits =
            i < 20 ? (uint64_t)i / 2 : td_random_u64(&random) % (single ? 0x7f7fffff : 0x7fefffffffffffff);
        double low = single ? tdi_f32_from_bits((uint32_t)bits) : tdi_f64_from_bits(bits);
        double high = single ? tdi_f32_from_bits((uint32_t)bits + 1) : tdi_f64_from_bits(bits + 1);
        char text[1500], other[1500];
        int length = snprintf(text, sizeof text, "%01420.1100f", low);
        snprintf(other, sizeof other, "%01420.1100f", high);
        add_decimal(text, other);
        halve_decimal(text);
        assert_same(parsed(text, single), bits % 2 ? high : low, text);
        text[length - 1] = '1';
        assert_same(parsed(text, single), high, text);
    }
}

TEST(a_number_ends_where_its_grammar_does) {
    static const struct {
        const char *text, *rest;
        double value;
    } cases[] = {{"1.5, 2", ", 2", 1.5},
                 {"+.5>", ">", 0.5},
                 {"2.", "", 2},
                 {"1.2.3", ".3", 1.2},
                 {"3e", "e", 3},
                 {"3e+x", "e+x", 3},
                 {"1E2", "", 100},
                 {"0x10", "x10", 0},
                 {"1e-99999999999999999999999", "", 0},
                 {"0e99999999999999999999999", "", 0}};
    for (int i = 0; i < TD_COUNT(cases); i++) {
        const char *cursor = cases[i].text;
        double value = -1;
        assert_ok(tdi_parse_f64(&cursor, &value));
        assert_same(value, cases[i].value, cases[i].text);
        assert_string_equal(cursor, cases[i].rest);
    }
}

TEST(what_is_no_number_is_refused_and_changes_nothing) {
    static const char *const cases[][2] = {{"", "expected a number, found nothing"},
                                           {" 1", "found ' 1'"},
                                           {"-", "found '-'"},
                                           {".", "found '.'"},
                                           {"e5\nmore", "found 'e5'"},
                                           {"1e309,", "1e309 is out of range for a 64-bit float"},
                                           {"1.7976931348623159e308", "out of range"},
                                           {"-1e99999999999999999999999", "out of range"}};
    for (int i = 0; i < TD_COUNT(cases); i++) {
        const char *cursor = cases[i][0];
        double value = 7;
        assert_refused(tdi_parse_f64(&cursor, &value), cases[i][1]);
        assert_true(value == 7 && cursor == cases[i][0]);
    }
}

TEST(integers_reach_their_limits_and_no_further) {
    int64_t value = 0;
    uint64_t natural = 0;
    const char *cursor = "-9223372036854775808+9223372036854775807+18446744073709551615.5";
    assert_true(tdi_parse_i64(&cursor, &value) && value == INT64_MIN);
    assert_true(tdi_parse_i64(&cursor, &value) && value == INT64_MAX);
    assert_true(tdi_parse_u64(&cursor, &natural) && natural == UINT64_MAX);
    assert_refused(tdi_parse_i64(&cursor, &value), "expected a whole number, found '.5'");
    assert_refused(tdi_parse_i64(&(const char *){"9223372036854775808"}, &value), "out of range");
    assert_refused(tdi_parse_i64(&(const char *){"-9223372036854775809"}, &value), "out of range");
    assert_refused(tdi_parse_u64(&(const char *){"18446744073709551616"}, &natural), "out of range");
    assert_refused(tdi_parse_u64(&(const char *){"-1"}, &natural), "-1 is out of range for an unsigned");
    assert_true(value == INT64_MAX && natural == UINT64_MAX);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(known_values_have_their_texts),
        cmocka_unit_test(a_decimal_comma_changes_nothing),
        cmocka_unit_test(every_text_reads_back_and_a_digit_fewer_would_not),
        cmocka_unit_test(random_texts_round_as_the_c_library_does),
        cmocka_unit_test(halfway_goes_to_even_and_the_least_bit_more_goes_up),
        cmocka_unit_test(a_number_ends_where_its_grammar_does),
        cmocka_unit_test(what_is_no_number_is_refused_and_changes_nothing),
        cmocka_unit_test(integers_reach_their_limits_and_no_further),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
