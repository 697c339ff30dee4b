#include "command.h"

#include "tandem/simd.h"

TEST(help_and_version_succeed) {
    assert_contains(tandem(0, "--help"), "run GAME");
    assert_contains(tandem(0, "run", "--help"), "--input FILE|random");
    assert_contains(tandem(0, "--version"), "tandem 0.");
    assert_contains(tandem(2, NULL), "Usage: tandem COMMAND");
}

TEST(bad_usage_gives_status_2_and_the_valid_choices) {
    static const struct {
        const char *arguments[7], *message;
    } cases[] = {
        {{"rnu"}, "unknown command 'rnu'; did you mean 'run'? Valid: new, run, replay, test"},
        {{"run"}, "GAME is missing"},
        {{"run", "a", "b"}, "'b' follows 'a'; expected one GAME"},
        {{"run", "a", "--tick", "1"},
         "unknown flag '--tick'; did you mean '--ticks'? Valid: --headless, --ticks"},
        {{"run", "a", "--ticks"}, "--ticks needs a value"},
        {{"run", "a", "--input", "--hash"}, "--input needs a value"},
        {{"run", "a", "--hash=1"}, "--hash takes no value"},
        {{"run", "a", "--seed", "1", "--seed=2"}, "--seed is given twice"},
        {{"run", "a", "--ticks", "-1"}, "--ticks is '-1'; expected a whole number from 0"},
        {{"run", "a", "--ticks", "1,000"}, "--ticks is '1,000'"},
        {{"run", "a", "--seed", "18446744073709551616"}, "--seed is '18446744073709551616'"},
        {{"run", "a", "--threads", "0"}, "--threads is '0'; expected a whole number from 1 to 64"},
        {{"run", "a", "--schedule", "forkjoin"},
         "did you mean 'fork-join'? Valid: graph, single, fork-join, pinned"},
        {{"run", "a", "--simd", "mmx"}, "Valid: scalar, sse2, avx2, avx512, neon"},
        {{"run", "a", "--worker-map", "m", "--schedule", "graph"}, "--worker-map is for --schedule pinned"},
    };
    for (int i = 0; i < TD_COUNT(cases); i++) {
        const char *output = run_tandem(2, cases[i].arguments);
        assert_contains(output, cases[i].message);
    }
}

TEST(an_instruction_set_that_the_cpu_lacks_is_refused) {
    assert_contains(tandem(2, "run", "a", "--simd", td_simd_supported(TD_SIMD_NEON) ? "sse2" : "neon"),
                    "It can run: scalar, ");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(help_and_version_succeed),
        cmocka_unit_test(bad_usage_gives_status_2_and_the_valid_choices),
        cmocka_unit_test(an_instruction_set_that_the_cpu_lacks_is_refused),
    };
    return cmocka_run_group_tests(tests, isolate, end_isolation);
}
