// The console on pipes and files.
#include "console/child.h"
#include "host/console/console.h"

static void start(const char *words, int input) {
    int output[2];
    assert_int_equal(pipe2(output, O_CLOEXEC), 0);
    memset(&child, 0, sizeof child);
    child.id = fork();
    if (child.id == 0) {
        dup2(input, STDIN_FILENO);
        dup2(output[1], STDOUT_FILENO);
        dup2(output[1], STDERR_FILENO);
        become_tandem(words);
    }
    close(input);
    close(output[1]);
    child.output = output[0];
}

static const char *finish(int status) {
    while (read_child()) {
    }
    close(child.output);
    int actual = status_of(child.id);
    if (actual != status)
        fail_msg("the status is %d; expected %d:\n%s", actual, status, child.seen);
    return child.seen;
}

// Returns the end to write to.
static int start_on_pipe(const char *words, const char *waiting) {
    int input[2];
    assert_int_equal(pipe2(input, O_CLOEXEC), 0);
    send_text(input[1], waiting);
    start(words, input[0]);
    return input[1];
}

static const char *run_script(int status, const char *words, const char *script) {
    start(words, open(SCRATCH_FILE("script", script), O_RDONLY | O_CLOEXEC));
    return finish(status);
}

TEST(piped_lines_need_no_flag) {
    close(start_on_pipe("run GAME --headless --ticks 100 --hash",
                        "Game.count\nstep 40\nGame.count\nrewind 10 ticks\nGame.count"));
    assert_contains(
        finish(0),
        "started\nGame.count = 0\ntick 40\nGame.count = 40\ntick 30\nGame.count = 30\ntick 100 hash ");
}

TEST(a_rewind_onto_a_load_is_answered_again) {
    assert_contains(run_script(0, "run GAME --headless --console",
                               "step 2\nsave\nload\nstep 2\nlog Loaded\nrewind 2 ticks\nstep\n"),
                    "td.Loaded {slot: \"console\"");
}

TEST(input_that_is_not_for_the_run_is_left_alone) {
    int silent = start_on_pipe("run GAME --headless --ticks 100 --hash", "");
    assert_contains(finish(0), "started\ntick 100 hash ");
    close(silent);

    int list = open(SCRATCH_FILE("list", "first\nsecond\n"), O_RDONLY | O_CLOEXEC);
    lseek(list, 6, SEEK_SET);
    start("run GAME --headless --ticks 1", dup(list));
    assert_string_equal(finish(0), "started\n");
    assert_int_equal(lseek(list, 0, SEEK_CUR), 6);
    close(list);
}

TEST(a_pipe_of_other_lines_stays_unread) {
    int list[2];
    assert_int_equal(pipe2(list, O_CLOEXEC), 0);
    send_text(list[1], "# games\ngames/pong\ngames/swarm\n");
    close(list[1]);
    start("run GAME --headless --ticks 1", dup(list[0]));
    assert_contains(finish(0), "left unread");
    char left[64] = "";
    assert_true(read(list[0], left, sizeof left - 1) > 0);
    assert_string_equal(left, "# games\ngames/pong\ngames/swarm\n");
    close(list[0]);

    close(start_on_pipe("run GAME --headless --ticks 1", "stpe 3\nGame.gold"));
    assert_contains(finish(1), "Game.gold = 0\n");
}

TEST(a_line_that_comes_late_is_pointed_out) {
    int input = start_on_pipe("run GAME --headless --ticks 9000000000", "step\nresume\nGive\n");
    await("sent Give");
    bool warned_early = strstr(child.seen, "warning"); // checked at the end, or the run would be left going
    while (!strstr(child.seen, "late\n")) {
        send_text(input, "lua if td.tick() > 1 then print 'late' end\n= 'asked'\n");
        read_child();
    }
    send_text(input, "quit\n");
    assert_contains(finish(0), "another run may differ");
    close(input);
    assert_false(warned_early);
}

TEST(a_run_that_is_told_to_quit_needs_no_last_tick) {
    assert_contains(run_script(1, "run GAME --headless", "profile write none.json\nquit\n"),
                    "has not recorded anything");
    const char *output = run_script(0, "run GAME --headless --hash --profile trace.json", "step 7\nquit\n");
    assert_contains(output, "Profile of 7 ticks");
    assert_contains(output, "tick 7 hash ");
}

TEST(a_state_goes_by_its_variable) {
    char ending[64];
    const char *output = run_script(0, "run GAME --headless --console --record run.tdr --hash",
                                    "G.lives = 4\nget sim.G\n= G.lives + 1\nstep\n");
    assert_contains(output, "G.lives = 4\nG = {lives: 4}\n5\n");
    assert_contains(output, "tick 1 hash ");
    snprintf(ending, sizeof ending, "%s", strstr(output, "tick 1 hash "));
    assert_contains(run_script(0, "replay run.tdr --headless --hash", ""), ending);
}

TEST(a_running_game_hears_a_pipe) {
    int input = start_on_pipe("run GAME --headless", "lua print('ready')\n");
    await("ready\n");
    send_text(input, "quit\n");
    finish(0);
    close(input);
}

TEST(a_program_can_converse_and_ticks_wait_for_it) {
    int input = start_on_pipe("run GAME --headless --console --ticks 50", "");
    send_text(input, "step 3\nGive {gold: 2}\nsend Drop {worth: 9}\nstep\n");
    await("tick 4\n");
    send_text(input, "= sim.double(Game.gold)\nCoin.worth\nresume\n");
    await("4\n#0.1.Coin.worth = 9\n");
    send_text(input, "Game.count\nstep\n");
    close(input);
    assert_contains(finish(1), "Game.count = 50\nerror: console, line 9: the run has ended, at tick 50\n");
}

TEST(a_script_may_be_saved_in_any_way_and_its_faults_have_lines) {
    static char script[3 * TDI_CONSOLE_MAX_LINE];
    snprintf(
        script, sizeof script,
        "\xef\xbb\xbf# comment\r\n\r\n\tset Game.gold 1\r\nset Game.glod 2\nset Game.gold 3%*s\nset \x01\n"
        "Game.gold\nlua if true then\n",
        2 * TDI_CONSOLE_MAX_LINE, "4");
    const char *output = run_script(1, "run GAME --headless --console", script);
    assert_contains(output,
                    "Game.gold = 1\nerror: console, line 4: Game has no field 'glod'; did you mean 'gold'?");
    assert_contains(
        output, "line 5: the line is too long; expected at most 16384 bytes\n"
                "error: console, line 6: byte 5 of the line is 0x01; expected text in UTF-8\nGame.gold = 1\n"
                "error: console, line 8: the input ends within this Lua\n"
                "error: 4 lines of the console failed, the first being line 4\n");
}

TEST(a_failed_tick_ends_a_script) {
    const char *output =
        run_script(1, "run GAME --headless --console", "step 2\nset Game.broken true\nstep 5\nGame.gold\n");
    assert_contains(output, "it was broken");
    assert_null(strstr(output, "Game.gold"));
}

TEST(the_other_tools_are_at_hand) {
    const char *output = run_script(1, "run GAME --headless --console",
                                    "profile start\nstep 5\nsave my slot\nstep 5\nload \"my "
                                    "slot\"\nGame.count\nslots\nrestart\nGame.count\n"
                                    "unsave my slot\nload my slot\nsetting volume 0.5\nsetting\nprofile "
                                    "write my trace.json\nlog Drop\nsend Drop\n");
    assert_contains(
        output, "saved my slot, at tick 5\ntick 10\nloaded my slot, at tick 5\nGame.count = 5\nmy slot  ");
    assert_contains(output, "started\nrestarted\nGame.count = 0\nemptied my slot\nerror: console, line 11: ");
    assert_contains(output, "volume = 0.5\nvolume = 0.5\nwrote my trace.json\n");
    assert_contains(output, "message Drop {worth: 1}");
    char *trace = tdi_file_read(IN_SCRATCH("my trace.json"), NULL);
    assert_ok(trace);
    assert_contains(trace, "\"count\"");
    free(trace);
}

TEST(a_recording_run_that_waits_for_a_line_can_be_interrupted) {
    int input = start_on_pipe("run GAME --headless --console --record run.tdr", "step 3\n");
    await("tick 3\n");
    kill(child.id, SIGTERM);
    finish(0);
    close(input);
}

TEST(an_interrupted_run_leaves_its_profile) {
    int input = start_on_pipe("run GAME --headless --profile trace.json", "step 3\n");
    await("tick 3\n");
    kill(child.id, SIGTERM);
    assert_contains(finish(0), "Profile of 3 ticks");
    close(input);
}

#define CHANGES                                                                                              \
    "step 5\nspawn coin\nset Coin.worth 7\nGive {gold: 2}\nsend Drop\nstep 5\nlua Game.title = 'from Lua'\n" \
    "step 10\nrewind 3 ticks\ndespawn Coin[1]\nstep 8\n"

static void *read_recording(const char *name, size_t *size) {
    void *bytes = tdi_file_read(IN_SCRATCH(name), size);
    assert_ok(bytes);
    return bytes;
}

TEST(what_the_console_changes_is_replayed) {
    char ending[64];
    const char *output = run_script(0, "run GAME --headless --console --record run.tdr --hash", CHANGES);
    assert_contains(output, "tick 25 hash ");
    snprintf(ending, sizeof ending, "%s", strstr(output, "tick 25 hash "));
    assert_contains(run_script(0, "replay run.tdr --headless --hash", ""), ending);

    output = run_script(1, "replay run.tdr --headless --console",
                        "step 12\nGame\nset Game.gold 0\nlua Game.gold = 0\nGive\nseek 6\nCoin[0].worth\n"
                        "= Game.title\nresume\nhash\n");
    assert_contains(output, "position 12, tick 12\n");
    assert_contains(output, "gold: 2");
    for (int line = 3; line <= 5; line++) {
        char refusal[80];
        snprintf(refusal, sizeof refusal, "line %d: a replay can be inspected, but not changed\n", line);
        assert_contains(output, refusal);
    }
    assert_contains(output, "position 6, tick 6\n#0.1.Coin.worth = 7\n\"\"\n");
    assert_contains(output, ending);
    assert_contains(output, "3 lines of the console failed");

    size_t size, looked_size;
    run_script(0, "run GAME --headless --console --record see.tdr",
               CHANGES "Game\nCoin\n= td.get(entity 'Coin', Coin)\n");
    free(read_recording("run.tdr", &size));
    free(read_recording("see.tdr", &looked_size));
    assert_int_equal(looked_size, size);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(piped_lines_need_no_flag),
        SCRATCH_TEST(a_rewind_onto_a_load_is_answered_again),
        SCRATCH_TEST(input_that_is_not_for_the_run_is_left_alone),
        SCRATCH_TEST(a_pipe_of_other_lines_stays_unread),
        SCRATCH_TEST(a_line_that_comes_late_is_pointed_out),
        SCRATCH_TEST(a_run_that_is_told_to_quit_needs_no_last_tick),
        SCRATCH_TEST(a_state_goes_by_its_variable),
        SCRATCH_TEST(a_running_game_hears_a_pipe),
        SCRATCH_TEST(a_program_can_converse_and_ticks_wait_for_it),
        SCRATCH_TEST(a_script_may_be_saved_in_any_way_and_its_faults_have_lines),
        SCRATCH_TEST(a_failed_tick_ends_a_script),
        SCRATCH_TEST(the_other_tools_are_at_hand),
        SCRATCH_TEST(an_interrupted_run_leaves_its_profile),
        SCRATCH_TEST(what_the_console_changes_is_replayed),
        SCRATCH_TEST(a_recording_run_that_waits_for_a_line_can_be_interrupted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
