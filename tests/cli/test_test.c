// `tandem test`. What `t` can do is tested in Lua, by the game in tested/.
#include "command.h"

#include "base/scratch_folder.h"

#include <stdio.h>

#define TESTED (TANDEM_SOURCE_DIR "/tests/cli/tested")
#define ROLLS "local G = td.state { roll = 0 }\ntd.system('roll', function() G.roll = math.random(1e9) end)\n"

TEST(the_test_api_passes_its_own_tests) {
    assert_contains(tandem(0, "test", TESTED, "--threads", "3"), "\n13 passed, 0 failed\n");
}

TEST(a_changed_game_opens_its_old_save) {
    assert_contains(tandem(0, "test", (TANDEM_SOURCE_DIR "/tests/script/migration/after")),
                    "\n5 passed, 0 failed\n");
}

TEST(a_filter_is_plain_text_in_the_file_or_name) {
    assert_string_equal(tandem(0, "test", TESTED, "--no-jit", "checking.lua: near"),
                        "ok    tests/checking.lua: near allows each part to be off by the tolerance\n"
                        "1 passed, 0 failed\n");
    assert_contains(tandem(1, "test", TESTED, "n.ar"),
                    "no test has 'n.ar' in its file or name; there are 13");
    assert_contains(tandem(2, "test", TESTED, "a", "b"), "'b' follows 'a'; expected one FILTER");
    assert_contains(tandem(2, "test"), "expected: tandem test GAME [FILTER]");
}

TEST(failures_give_their_place_and_the_rest_still_run) {
    put_text("sim.lua", "td.system('talk', function() print('tick', td.tick()) end)");
    put_text("tests/a.lua", "td.test('plain', function()\n assert(false) end)\n"
                            "td.test('equal', function(t) t.step(12)\n t.equal(td.tick(), 3) end)\n"
                            "td.test('endless', function() while true do end end)\n"
                            "td.test('fine', function(t) t.step() print 'from the test' end)\n");
    put_text("tests/b.lua", "\nlocal = 1");
    put_text("tests/.#hidden.lua", "not Lua");
    put_text("tests/notes.txt", "not Lua");
    const char *output = tandem(1, "test", scratch);
    assert_contains(output, "FAIL  tests/a.lua: plain\n");
    assert_contains(output, "/tests/a.lua:2: assertion failed");
    assert_contains(output, "/tests/a.lua:4: got 12; expected 3\n");
    assert_contains(output, "printed: tick\t3\n");
    assert_null(strstr(output, "printed: tick\t2\n"));
    assert_contains(output, "/tests/a.lua:5: this has run too long");
    assert_contains(output, "from the test\nok    tests/a.lua: fine\nFAIL  tests/b.lua\n");
    assert_contains(output, "/tests/b.lua:2:");
    assert_contains(output, "\n1 passed, 4 failed\n");
}

TEST(a_bad_declaration_fails_its_file) {
    static const char *const cases[][2] = {
        {"td.test('a', print)\ntd.test('a', print)",
         "a.lua:2: td.test: this file already has a test named 'a'"},
        {"td.test('a', { sed = 1 }, print)", "a.lua:1: td.test: unknown option 'sed'; did you mean 'seed'?"},
        {"td.test('a')", "a.lua:1: td.test: 'run' must be a function, not nil"},
        {"td.test(print)", "a.lua:1: td.test: 'name' must be a string"},
        {"td.test('a\\nb', print)", "a.lua:1: td.test: the name must be one line"},
        {"td.test(('a'):rep(200), print)", "a.lua:1: td.test: the name has 200 bytes"},
    };
    put_text("sim.lua", "");
    for (int i = 0; i < TD_COUNT(cases); i++) {
        put_text("tests/a.lua", cases[i][0]);
        assert_contains(tandem(1, "test", scratch), cases[i][1]);
    }
}

TEST(a_case_plays_as_a_run_with_its_seed_does) {
    put_text("sim.lua", ROLLS);
    put_text("tests/a.lua", "local function show(t) t.step(9) print('tick 9 hash ' .. t.hash()) end\n"
                            "td.test('own', { seed = 5 }, show)\ntd.test('given', show)");
    char hash[100];
    snprintf(hash, sizeof hash, "%s",
             tandem(0, "run", scratch, "--headless", "--ticks", "9", "--hash", "--seed", "5"));
    assert_contains(tandem(0, "test", scratch, "own", "--seed", "6"), hash);
    assert_contains(tandem(0, "test", scratch, "given", "--seed", "5"), hash);
    assert_null(strstr(tandem(0, "test", scratch, "given"), hash));
}

TEST(a_game_in_c_is_tested_in_lua) {
    put_text("game.json", "{\"c\": {\"sim\": \"sim.c\"}}");
    put_text("sim.c", "#include <tandem/tandem.h>\n"
                      "typedef struct Lives { int32_t left; } Lives;\n"
                      "bool td_game_declare(td_World *world) {\n"
                      "    return td_singleton(world, &(td_TypeDef){\n"
                      "        TD_STRUCT(Lives, TD_FIELD(Lives, left, TD_I32, .initial = \"3\"))});\n"
                      "}\n");
    put_text("tests/a.lua",
             "td.test('lives', function(t) t.step() t.equal(td.type_find('Lives').left, 3) end)");
    assert_contains(tandem(0, "test", scratch), "1 passed, 0 failed");
}

TEST(no_tests_and_a_broken_game_are_failures) {
    put_text("sim.lua", ROLLS);
    const char *advice = tandem(1, "test", scratch);
    assert_contains(advice, "there are no tests; write one in a file such as ");
    put_text("tests/game.lua", strchr(advice, '\n'));
    assert_contains(tandem(0, "test", scratch), "1 passed, 0 failed");
    put_text("sim.lua", "\n\nerror('broken')");
    assert_contains(tandem(1, "test", scratch), "sim.lua:3: broken");
}

TEST(a_case_starts_and_reads_scripts) {
    put_text("sim.lua", "return td.script('Count', { n = 0 }, function(e, s)\n"
                        "    for i = 1, 3 do s.n = i td.wait(0.1) end\n"
                        "end)");
    put_text("tests/a.lua", "local Count = require 'sim'\n"
                            "td.test('counts', function(t)\n"
                            "    local e = td.run(Count)\n"
                            "    t.step(7) t.equal(td.get(e, Count), { n = 2 })\n"
                            "    t.equal(t.step_until(function() return not td.alive(e) end), 12)\n"
                            "end)");
    assert_contains(tandem(0, "test", scratch), "1 passed, 0 failed");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_test_api_passes_its_own_tests),
        cmocka_unit_test(a_changed_game_opens_its_old_save),
        cmocka_unit_test(a_filter_is_plain_text_in_the_file_or_name),
        SCRATCH_TEST(failures_give_their_place_and_the_rest_still_run),
        SCRATCH_TEST(a_bad_declaration_fails_its_file),
        SCRATCH_TEST(a_case_plays_as_a_run_with_its_seed_does),
        SCRATCH_TEST(a_game_in_c_is_tested_in_lua),
        SCRATCH_TEST(a_case_starts_and_reads_scripts),
        SCRATCH_TEST(no_tests_and_a_broken_game_are_failures),
    };
    return cmocka_run_group_tests(tests, isolate, end_isolation);
}
