// A game's own rules, with shell scripts for exporters.
#include "cook/toy.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define RULE(more)                                                                                  \
    "{\"rules\": [\n{\"match\": \".src\", \"output\": \".toy\", \"run\": [\"sh\", \"tools/x.sh\", " \
    "\"{input}\", \"--to={output}\", \"{inputs}\"]" more "}]}"

static TestGame *game_with(const char *settings, const char *script) {
    TestGame *game = toy_game();
    char text[512];
    snprintf(text, sizeof text, "out=${2#--to=}\n%s\n", script);
    game_set_settings(game, settings);
    game_write(game, "tools/x.sh", text);
    game_write(game, "a.src", "source\n");
    return game;
}

TEST(its_result_goes_through_the_rule_for_its_type) {
    TestGame *game = game_with(RULE(""), "{ echo \"$1\"; cat \"$1\"; } >\"$out\"");
    const char *name = "art/b; $(x) {output}.SRC";
    game_write(game, name, "need c.txt\nsetting mood\n");
    game_write(game, "art/b; $(x) {output}.SRC.settings", "{\"mood\": \"calm\"}");
    game_write(game, "art/c.txt", "c");
    assert_cooks(game, name);
    assert_contains(toy_text(game, name), "art/b; $(x) {output}.SRC\nneed c.txt");
    assert_contains(toy_text(game, name), "=calm");
    assert_string_equal(toy_text(game, "art/c.txt"), "c");
    game_write(game, "a.src", "fail here");
    assert_cook_fails(game, "a.src", "error: a.src.toy:2: here (from sim.lua:1)");
    game_destroy(game);
}

static void assert_exports(TestGame *game, int count) {
    assert_cooks(game, "a.src");
    assert_int_equal(game->result->compiled_count, count);
}

TEST(it_runs_again_when_any_input_changes) {
    TestGame *game = game_with(RULE(", \"inputs\": [\"palettes/*.pal\"]"),
                               "cat \"$1\" found palettes/* >\"$out\"\n"
                               "printf '%s\\r\\n' \"$(pwd -P)/found\" absent /usr/lib/x >\"$3\"");
    const char *const inputs[] = {"found", "palettes/a.pal", "a.src", "palettes/b.pal", "absent"};
    game_write(game, inputs[0], "");
    game_write(game, inputs[1], "");
    assert_exports(game, 1);
    game_write(game, "unrelated", "");
    assert_exports(game, 0);
    for (int i = 0; i < TD_COUNT(inputs); i++) {
        game_write(game, inputs[i], inputs[i]);
        assert_exports(game, 1);
        assert_exports(game, 0);
    }
    assert_string_equal(toy_text(game, "a.src"), "a.srcfoundpalettes/a.palpalettes/b.pal");
    game_write(game, "tools/x.sh", "echo new >\"${2#--to=}\"");
    assert_exports(game, 1);
    assert_string_equal(toy_text(game, "a.src"), "new\n");
    game_set_settings(game, RULE(", \"inputs\": [\"palettes/*.pal\"], \"version\": 2"));
    assert_exports(game, 1);
    game_set_settings(game, RULE(", \"inputs\": [\"lost\"]"));
    assert_cook_fails(game, "a.src", "game.json:2: cannot find the input \"lost\"");
    game_destroy(game);
}

TEST(an_input_that_is_saved_during_the_run_is_not_missed) {
    TestGame *game =
        game_with(RULE(""), "cat found >\"$out\"; echo found >\"$3\"\n"
                            "until [ found -nt \"$out\" ] || grep -q new \"$out\"; do echo new >found; done");
    game_write(game, "found", "old\n");
    assert_exports(game, 1);
    assert_string_equal(toy_text(game, "a.src"), "old\n");
    assert_exports(game, 1);
    assert_string_equal(toy_text(game, "a.src"), "new\n");
    game_destroy(game);
}

TEST(a_source_may_be_its_own_program) {
    TestGame *game = game_with("{\"rules\": [{\"match\": \"gen/*.sh\", \"output\": \".txt\", \"run\": "
                               "[\"{input}\", \"{output}\"]}]}",
                               "");
    char path[TDI_MAX_PATH];
    game_write(game, "gen/a.sh", "#!/bin/sh\necho made >\"$1\"");
    assert_cook_fails(game, "gen/a.sh", "the exporter at game.json:1");
    assert_ok(tdi_path_format(path, "%s/gen/a.sh", game->folder) && chmod(path, 0700) == 0);
    assert_cooks(game, "gen/a.sh\ntools/x.sh");
    assert_string_equal(toy_text(game, "gen/a.sh"), "made\n");
    assert_contains(toy_text(game, "tools/x.sh"), "out=");
    game_destroy(game);
}

TEST(a_failure_shows_what_it_printed) {
    static const char *const cases[][2] = {
        {"echo one %s; echo two >&2; exit 3",
         "a.src: sh, the exporter at game.json:2, failed with exit status 3 (from sim.lua:1)\none %s\ntwo\n"},
        {"seq 20000; exit 1", "19999\n20000\n"},
        {"echo idle", "wrote no file of up to 1 GB at {output} (from sim.lua:1)\nidle"},
        {"mkfifo \"$out\"", "wrote no file"},
        {"kill -s KILL $$", "failed with Killed"},
    };
    for (int i = 0; i < TD_COUNT(cases); i++) {
        TestGame *game = game_with(RULE(""), cases[i][0]);
        assert_cook_fails(game, "a.src", cases[i][1]);
        game_destroy(game);
    }
    TestGame *game = game_with(RULE(", \"timeout\": 0.02"), "sleep 600");
    assert_cook_fails(game, "a.src", "was stopped after 0.02 s");
    game_destroy(game);
}

// The exporter and its child hold a pipe open, which ends only when both have.
TEST(it_does_not_outlive_a_killed_cook) {
    TestGame *game = game_with(RULE(""), "exec >../pipe; sleep 600 & echo; wait");
    char path[TDI_MAX_PATH], byte;
    assert_ok(tdi_path_format(path, "%s/pipe", game->top) && mkfifo(path, 0600) == 0);
    pid_t child = fork();
    assert_true(child >= 0);
    if (child == 0)
        _exit(game_cook(game, "a.src"));
    int file = open(path, O_RDONLY);
    assert_int_equal(read(file, &byte, 1), 1);
    kill(child, SIGKILL);
    waitpid(child, NULL, 0);
    assert_int_equal(read(file, &byte, 1), 0);
    close(file);
    game_destroy(game);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(its_result_goes_through_the_rule_for_its_type),
        cmocka_unit_test(it_runs_again_when_any_input_changes),
        cmocka_unit_test(an_input_that_is_saved_during_the_run_is_not_missed),
        cmocka_unit_test(a_source_may_be_its_own_program),
        cmocka_unit_test(a_failure_shows_what_it_printed),
        cmocka_unit_test(it_does_not_outlive_a_killed_cook),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
