// `tandem replay --headless` and `--info`, on what `tandem run --record` wrote.
#include "command.h"

#include "base/platform/process.h"
#include "base/scratch_folder.h"

#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>

#define FILE_NAME IN_SCRATCH("out/run.tdr")
#define record(status, ...) \
    keep(tandem(status, "run", IN_SCRATCH("game"), "--headless", "--record", FILE_NAME, __VA_ARGS__))
#define replay(status, ...) tandem(status, "replay", FILE_NAME, "--headless", __VA_ARGS__)

static char recorded[4096];

static void keep(const char *output) {
    snprintf(recorded, sizeof recorded, "%s", output);
}

// `rule` runs in each tick, after G.n has counted it.
static void put_game(const char *rule) {
    char text[1000];
    snprintf(text, sizeof text,
             "local G = td.state { n = 0, sum = 0, extra = 0 }\n"
             "local Gift = td.command('Gift', { amount = 1 })\n"
             "td.on(Gift, function(gift) G.sum = G.sum + gift.amount end)\n"
             "td.on(td.PlayerJoined, function() G.sum = G.sum + 1000 end)\n"
             "td.system('count', function()\n"
             "    G.n, G.sum = G.n + 1, G.sum + math.random() + td.input.move.x\n"
             "    %s\n"
             "end)\n"
             "return Gift\n",
             rule);
    put_text("game/sim.lua", text);
    assert_ok(tdi_folder_make(IN_SCRATCH("out")));
}

static void assert_same_hash(const char *output) {
    const char *line = strstr(recorded, " hash ");
    assert_non_null(line);
    while (line > recorded && line[-1] != '\n')
        line--;
    assert_true(strlen(output) >= strlen(line));
    assert_string_equal(output + strlen(output) - strlen(line), line);
}

static void rewrite_file(void (*damage)(char *bytes, size_t *size)) {
    size_t size;
    char *bytes = tdi_file_read(FILE_NAME, &size);
    assert_ok(bytes);
    damage(bytes, &size);
    assert_ok(tdi_file_write(FILE_NAME, bytes, size));
    free(bytes);
}

// `ballast` is the number of entities, of some 30 bytes each.
static void put_heavy_game(int ballast, const char *rule) {
    char text[300];
    snprintf(text, sizeof text,
             "local G = td.state { n = 0 }\n"
             "td.start(function() for _ = 1, %d do td.spawn { Transform = {} } end end)\n"
             "td.system('count', function() %s end)\n",
             ballast, rule);
    put_text("game/sim.lua", text);
    assert_ok(tdi_folder_make(IN_SCRATCH("out")));
}

TEST(a_divergence_is_named_to_the_tick_unless_the_state_is_large) {
    static const struct {
        int ballast;
        const char *verdict;
    } cases[] = {{5000, "diverges at tick 2\n"}, {45000, "diverges between ticks 1 and 4\n"}};
    for (int i = 0; i < TD_COUNT(cases); i++) {
        put_heavy_game(cases[i].ballast, "");
        record(0, "--ticks", "4");
        put_heavy_game(cases[i].ballast, "if td.tick() == 2 then G.n = 1 end");
        assert_contains(replay(1, "--hash"), cases[i].verdict);
    }
}

TEST(a_replay_prints_and_ends_as_the_run_did) {
    put_game("if G.n % 40 == 0 then print('at ' .. G.n) end");
    const char *script = SCRATCH_FILE(
        "in.txt", "3 set move 1 0\n9 command Gift {amount: 7}\n20 player 1 join\n50 release move\n");
    record(0, "--ticks", "100", "--hash", "--seed", "5", "--input", script);
    const char *output = replay(0, "--hash", "--threads", "3", "--schedule", "fork-join", "--no-jit");
    assert_contains(output, "at 40\nat 80\nverified ");
    assert_contains(output, ": 100 ticks, ");
    assert_same_hash(output);

    output = replay(0, "--hash", "--from", "40", "--log", "Gift");
    assert_null(strstr(output, "at 40"));
    assert_null(strstr(output, "Gift"));
    assert_contains(output, "at 80\n");
    assert_same_hash(output);

    keep(tandem(0, "run", IN_SCRATCH("game"), "--headless", "--ticks", "33", "--hash", "--seed", "5",
                "--input", script));
    output = replay(0, "--hash", "--ticks", "33", "--log", "Gift");
    assert_contains(output, "Gift");
    assert_same_hash(output);
    assert_contains(replay(2, "--from", "101"), "--from is '101'; expected a whole number from 0 to 100");

    assert_ok(tdi_folder_remove(IN_SCRATCH("game")));
    output = tandem(0, "replay", FILE_NAME, "--info");
    assert_contains(output, "seed       5\npositions  0 to 100 (0:01.66 at 60 ticks a second)\n");
    assert_contains(output, "commands 3\nending     whole\n");
}

#if TANDEM_HAS_VIEW
TEST(the_picture_is_that_of_the_run_and_the_view_changes_nothing) {
    put_game("");
    put_text("game/game.json", "{\"window\": {\"width\": 160, \"height\": 90}}");
    put_text("game/view.lua", "local Gift, seconds = require 'sim', 0\n"
                              "td.draw(function(dt)\n"
                              "    seconds = seconds + dt\n"
                              "    td.send_command(Gift, { amount = 5 })\n"
                              "    td.circle(td.vec2(seconds * 20 - 4, 0), 1, 'red')\n"
                              "end)\n");
    record(0, "--ticks", "20", "--hash", "--input", "random", "--screenshot", IN_SCRATCH("run.png"));
    assert_same_hash(replay(0, "--hash", "--screenshot", IN_SCRATCH("replay.png")));
    size_t sizes[2];
    char *run = tdi_file_read(IN_SCRATCH("run.png"), &sizes[0]);
    char *replayed = tdi_file_read(IN_SCRATCH("replay.png"), &sizes[1]);
    assert_ok(run && replayed);
    assert_int_equal(sizes[0], sizes[1]);
    assert_memory_equal(run, replayed, sizes[0]);
    free(run);
    free(replayed);
}
#endif

TEST(the_game_is_found_where_it_was_or_beside_the_file_or_where_it_is_said_to_be) {
    put_game("");
    record(0, "--ticks", "5", "--hash");
    assert_ok(tdi_folder_make(IN_SCRATCH("moved")) &&
              tdi_file_rename(IN_SCRATCH("game"), IN_SCRATCH("moved/game")));
    assert_contains(replay(1, "--hash"), "give its folder with --game DIR");
    assert_ok(tdi_file_rename(IN_SCRATCH("out"), IN_SCRATCH("moved/out")));
    assert_same_hash(tandem(0, "replay", IN_SCRATCH("moved/out/run.tdr"), "--headless", "--hash"));
    assert_ok(tdi_file_rename(IN_SCRATCH("moved/out"), IN_SCRATCH("out")) &&
              tdi_file_rename(IN_SCRATCH("moved/game"), IN_SCRATCH("renamed")));
    assert_same_hash(replay(0, "--hash", "--game", IN_SCRATCH("renamed")));

    assert_contains(replay(1, "--game", (TANDEM_SOURCE_DIR "/examples/pong")), "is a foreign recording");
    put_text("other/sim.lua", "td.state { lives = 3 } td.system('other', function() end)");
    assert_contains(replay(1, "--game", IN_SCRATCH("other")), "is a foreign recording");
}

TEST(a_changed_game_is_told_what_changed_and_where_it_diverges) {
    put_game("");
    record(0, "--ticks", "200", "--hash", "--input", "random");
    put_game("-- a remark");
    const char *output = replay(0, "--hash");
    assert_contains(output, "It still matches, though these have changed since it was recorded:\n  ");
    assert_contains(output, "sim.lua");
    assert_same_hash(output);

    put_game("if G.n == 77 then G.extra = 42 end");
    output = replay(1, "--hash");
    assert_contains(output, "diverges at tick 77\nThese have changed since it was recorded:\n  ");
    assert_contains(output,
                    "of tick 200, these differ first (recorded against now):\n  sim__G.extra: 0 against 42");
    assert_null(strstr(output, " hash "));

    put_game("if G.n == 9 then error('new fault') end");
    output = replay(1, "--hash");
    assert_contains(output, "diverges by tick 9, which fails now and did not then");
    assert_contains(output, "new fault");
}

TEST(new_fields_do_not_hide_where_the_others_differ) {
    put_text("game/sim.lua", "local G = td.singleton('G', { n = 0, gone = 1 })\n"
                             "td.system('count', function() G.n = G.n + 1 end)");
    tandem(0, "run", IN_SCRATCH("game"), "--headless", "--ticks", "3700", "--record", IN_SCRATCH("a.tdr"));
    const char *form = "local G, H = td.singleton('G', { age = 0, n = 0 }), td.singleton('H', { x = 0 })\n"
                       "td.system('count', function() G.age, H.x, G.n = G.age + 2, 5, G.n + %s end)";
    char text[300];
    snprintf(text, sizeof text, form, "1");
    put_text("game/sim.lua", text);
    assert_contains(tandem(1, "replay", IN_SCRATCH("a.tdr"), "--headless"),
                    "agree at each keyframe up to tick 3700, the end.");
    snprintf(text, sizeof text, form, "(G.n == 3699 and 2 or 1)");
    put_text("game/sim.lua", text);
    const char *output = tandem(1, "replay", IN_SCRATCH("a.tdr"), "--headless");
    assert_contains(output, "agree at each keyframe up to tick ");
    assert_contains(output,
                    "of tick 3700, these differ first (recorded against now):\n  G.n: 3700 against 3701");
}

TEST(a_crash_in_c_is_met_again_until_it_is_mended) {
    const char *form = "#include <signal.h>\n#include <tandem/tandem.h>\n"
                       "static void fall(td_World *world, const td_Batch *batch) {\n"
                       "    td_Vec2 move = td_input_axis(world, 0, TD_ID(\"move\"));\n"
                       "    if (move.y > 0 && td_tick(world) == 10) td_restart(world);\n"
                       "    if (move.x > 0) %s;\n"
                       "}\n"
                       "bool td_game_declare(td_World *world) {\n"
                       "    return td_system(world, &(td_SystemDef){\"fall\", fall});\n"
                       "}\n";
    char text[600], path[TDI_MAX_PATH];
    snprintf(text, sizeof text, form, "raise(SIGABRT)");
    put_text("game/sim.c", text);
    assert_int_equal(setrlimit(RLIMIT_CORE, &(struct rlimit){0}), 0);
    put_text("game/game.json", "{\"c\": {\"sim\": [\"sim.c\"]}}");
    const char *output =
        tandem(128 + SIGABRT, "run", IN_SCRATCH("game"), "--headless", "--ticks", "99", "--input",
               SCRATCH_FILE("in.txt", "1 set move 0 1\n12 release move\n40 set move 1 0\n"));
    assert_contains(output,
                    "crashed (SIGABRT) in tick 30\nthis run was recorded; to see it again: tandem replay ");
    const char *named = strstr(output, "tandem replay ") + strlen("tandem replay ");
    int quote = named[0] == '\'';
    assert_ok(tdi_path_format(path, "%.*s", (int)(strstr(named, " --headless") - named) - 2 * quote,
                              named + quote));
    assert_contains(tandem(128 + SIGABRT, "replay", path, "--headless"), "crashed in tick 30, which is next");
    assert_contains(tandem(0, "replay", path, "--info"), "ending     the game crashed (SIGABRT)\nat 10 ");

    snprintf(text, sizeof text, form, "return");
    put_text("game/sim.c", text);
    assert_contains(tandem(0, "replay", path, "--headless"), "the recorded crash does not happen");
}

TEST(a_recorded_failure_is_met_again_until_it_is_mended) {
    put_game("if G.n == 30 then error('boom') end");
    // The replay will spell the folder, and so the message, in another way.
    tandem(1, "run", IN_SCRATCH("out/../game"), "--headless", "--record", FILE_NAME, "--ticks", "100",
           "--input", "random");
    const char *output = replay(1, "--hash");
    assert_contains(output, "the recorded failure still happens");
    assert_contains(output, "error: tick 30, system 'count'");
    assert_contains(tandem(0, "replay", FILE_NAME, "--info"), "ending     a failed tick: tick 30");
    assert_contains(replay(0, "--ticks", "29", "--hash"), "tick 29 hash ");

    put_game("if G.n == 30 then error('bang') end");
    assert_contains(replay(1, "--hash"), "still fails. Its recorded message was: tick 30");
    put_game("");
    assert_contains(replay(0, "--hash"), "the recorded failure no longer happens");
    put_game("G.extra = 1");
    output = replay(1, "--hash");
    assert_contains(output, "diverges ");
    assert_contains(output, "the tick that the recording ended on succeeds");
}

TEST(loads_restarts_and_quitting_come_from_the_file_and_touch_no_save) {
    put_game("if G.n == 5 then td.save('slot') end\n"
             "if td.input.pressed.confirm then td.load('slot') end\n"
             "if td.input.pressed.click then td.restart() end\n"
             "if G.n == 30 then td.quit() end");
    const char *script = SCRATCH_FILE("in.txt", "12 tap confirm\n20 tap click\n");
    record(0, "--ticks", "100", "--hash", "--input", script, "--data", IN_SCRATCH("data"));
    assert_ok(tdi_folder_remove(IN_SCRATCH("data")) &&
              tdi_environment_set("XDG_DATA_HOME", IN_SCRATCH("data")));
    const char *output = replay(0, "--hash");
    assert_ok(tdi_environment_set("XDG_DATA_HOME", getenv("XDG_CACHE_HOME")));
    assert_contains(output, ": 50 ticks, ");
    assert_contains(output, ", 2 jumps");
    assert_same_hash(output);
    assert_false(tdi_file_info(IN_SCRATCH("data"), NULL));
}

static void cut(char *bytes, size_t *size) {
    (void)bytes;
    *size -= *size / 4;
}

static void corrupt(char *bytes, size_t *size) {
    bytes[*size / 4] ^= 0x55;
}

static void replace(char *bytes, size_t *size) {
    memset(bytes, 'x', *size);
}

TEST(a_cut_file_plays_as_far_as_it_goes_and_a_damaged_one_fails) {
    put_game("");
    record(0, "--ticks", "12000", "--input", "random");
    rewrite_file(corrupt);
    const char *output = replay(1, "--hash");
    assert_contains(output, "verified ");
    assert_contains(output, "corrupt");
    rewrite_file(corrupt);

    rewrite_file(cut);
    output = replay(0, "--hash");
    assert_contains(output, "cut short");
    char ticks[24] = "";
    assert_int_equal(sscanf(strstr(output, "\ntick "), "\ntick %23s", ticks), 1);
    assert_in_range(strtol(ticks, NULL, 10), 1, 11999);
    keep(output);
    assert_same_hash(
        tandem(0, "run", IN_SCRATCH("game"), "--headless", "--ticks", ticks, "--input", "random", "--hash"));

    rewrite_file(replace);
    assert_contains(replay(1, "--hash"), "not a recording");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(a_replay_prints_and_ends_as_the_run_did),
        SCRATCH_TEST(a_divergence_is_named_to_the_tick_unless_the_state_is_large),
#if TANDEM_HAS_VIEW
        SCRATCH_TEST(the_picture_is_that_of_the_run_and_the_view_changes_nothing),
#endif
        SCRATCH_TEST(the_game_is_found_where_it_was_or_beside_the_file_or_where_it_is_said_to_be),
        SCRATCH_TEST(a_changed_game_is_told_what_changed_and_where_it_diverges),
        SCRATCH_TEST(new_fields_do_not_hide_where_the_others_differ),
        SCRATCH_TEST(a_crash_in_c_is_met_again_until_it_is_mended),
        SCRATCH_TEST(a_recorded_failure_is_met_again_until_it_is_mended),
        SCRATCH_TEST(loads_restarts_and_quitting_come_from_the_file_and_touch_no_save),
        SCRATCH_TEST(a_cut_file_plays_as_far_as_it_goes_and_a_damaged_one_fails),
    };
    return cmocka_run_group_tests(tests, isolate, end_isolation);
}
