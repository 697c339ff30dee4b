// Saves as `tandem run` and `tandem test` have them, with the game in saving/.
#include "command.h"

#include "base/platform/process.h"
#include "base/scratch_folder.h"

#define SAVING (TANDEM_SOURCE_DIR "/tests/cli/saving")
#define NOTICE "only in memory"

TEST(a_repeatable_run_keeps_nothing_and_says_so_once) {
    assert_ok(tdi_environment_set("XDG_DATA_HOME", IN_SCRATCH("home")));
    const char *output = tandem(0, "run", SAVING, "--headless", "--ticks", "100", "--hash");
    assert_contains(output, "saved\tMon été\t\n");
    assert_contains(output, "\ntick 5 hash ");
    assert_contains(output, NOTICE);
    assert_null(strstr(strstr(output, NOTICE) + 1, NOTICE));
    assert_false(tdi_file_info(IN_SCRATCH("home"), NULL));
}

TEST(a_later_run_goes_on_from_the_data_folder) {
    assert_string_equal(tandem(0, "run", SAVING, "--headless", "--data", IN_SCRATCH("data")),
                        "start\t1\nsaved\tMon été\t\n");
    assert_string_equal(tandem(0, "run", SAVING, "--headless", "--data", IN_SCRATCH("data")),
                        "start\t2\ncontinue\tMon été\tday 3\t3\nloaded\tMon été\t\n");
    assert_contains(tandem(1, "run", SAVING, "--headless", "--data", IN_SCRATCH("data/progress.tdsave")),
                    "is a file; expected a folder");
}

TEST(tests_can_save_load_and_restart) {
    assert_contains(tandem(0, "test", SAVING), "\n4 passed, 0 failed\n");
}

TEST(a_test_opens_the_files_of_a_player) {
    put_text("sim.lua",
             "local G = td.state { n = 0 }\n"
             "local P = td.singleton('P', { n = 0 }, { persistent = true })\n"
             "td.system('s', function() G.n, P.n = G.n + 1, P.n + 2 if G.n == 3 then td.save('a') end end)\n"
             "return { G = G, P = P }");
    tandem(0, "run", scratch, "--headless", "--ticks", "5", "--data", IN_SCRATCH("tests"));
    put_text("tests/t.lua",
             "local sim = require 'sim'\n"
             "td.test('both', function(t)\n"
             "    t.load_file 'tests/slot-a.tdsave' t.equal({ sim.G.n, sim.P.n }, { 3, 6 })\n"
             "    t.load_file 'tests/progress.tdsave' t.equal({ sim.G.n, sim.P.n }, { 3, 10 })\n"
             "end)");
    assert_contains(tandem(0, "test", scratch), "\n1 passed, 0 failed\n");
}

TEST(rules_cannot_read_settings) {
    put_text("sim.lua", "td.system('s', function()\n td.setting('volume', 1) end)");
    const char *output = tandem(1, "run", scratch, "--headless");
    assert_contains(output, "sim.lua:2: td.setting belongs to the view");
    assert_contains(output, "td.send_command()");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(a_repeatable_run_keeps_nothing_and_says_so_once),
        SCRATCH_TEST(a_later_run_goes_on_from_the_data_folder),
        SCRATCH_TEST(tests_can_save_load_and_restart),
        SCRATCH_TEST(a_test_opens_the_files_of_a_player),
        SCRATCH_TEST(rules_cannot_read_settings),
    };
    return cmocka_run_group_tests(tests, isolate, end_isolation);
}
