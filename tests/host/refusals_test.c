#include "host/compile/refusals.h"
#include "support/test.h"

TEST(every_spelling_is_known) {
    static const char *const cases[][2] = {
        {"sin", "sin(), whose last bits differ between C libraries; use td_sin() or td_sinf()"},
        {"cosf", "td_cosf()"},
        {"tanl", "td_tan()"},
        {"sincosf", "td_sincosf()"},
        {"__powf_finite", "powf(), "},
        {"_ZGVdN8v_expf", "expf(), "},
        {"logf128", "td_ln()"},
        {"erf", "maths.h"},
        {"erff", "maths.h"},
        {"__lgammaf_r_finite", "maths.h"},
        {"hypotf", "td_vec2_length()"},
        {"rand_r", "td_random_for()"},
        {"drand48", "td_random_for()"},
        {"qsort_r", "td_sort()"},
        {"__clock_gettime64", "td_tick()"},
        {"_time64", "td_tick()"},
    };
    for (int i = 0; i < TD_COUNT(cases); i++) {
        tdi_TextBuilder text = {.allocator = td_system_allocator()};
        assert_true(tdi_refusal_describe(cases[i][0], &text));
        assert_contains(tdi_text_string(&text), cases[i][1]);
        tdi_text_free(&text);
    }
}

TEST(exact_functions_and_near_names_pass) {
    static const char *const names[] = {"sqrtf",   "floorf", "fmod",   "ldexp",  "frexpf", "logb",
                                        "td_sinf", "memcpy", "printf", "timer",  "sine",   "in",
                                        "f",       "_",      "",       "bsearch"};
    tdi_TextBuilder text = {.allocator = td_system_allocator()};
    for (int i = 0; i < TD_COUNT(names); i++)
        assert_false(tdi_refusal_describe(names[i], &text));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_spelling_is_known),
        cmocka_unit_test(exact_functions_and_near_names_pass),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
