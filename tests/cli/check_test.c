// tandem check, on the faults that are planted in tests/cli/faults.
#include "command.h"

#include "base/platform/process.h"
#include "base/scratch_folder.h"
#include "host/compile/tool.h"
#include "tandem/simd.h"

#include <stdio.h>

#define FAULTS (TANDEM_SOURCE_DIR "/tests/cli/faults")

#define check(status, fault, only, ...) \
    (plant(fault), tandem(status, "check", FAULTS, "--only", only, "--ticks", "10", ##__VA_ARGS__))

static void plant(const char *fault) {
    assert_ok(tdi_environment_set("FAULT", fault));
}

static void skip_because(const char *reason) {
    print_message("%s\n", reason);
    skip();
}

typedef struct Case {
    const char *fault, *only, *variant;
    const char *tick, *system, *entity, *field;
    const char *values[2]; // null where they cannot be known
    const char *cause;
} Case;

static void assert_found(const char *output, const Case *expected) {
    char text[512];
    snprintf(
        text, sizeof text,
        "Not deterministic: '%s' first differs from the reference here.\n"
        "  tick         %s\n  system       %s\n  entity       %s\n  field        %s\n  reference    %s%s",
        expected->variant, expected->tick, expected->system, expected->entity, expected->field,
        expected->values[0] ? expected->values[0] : "", expected->values[0] ? "\n" : "");
    assert_contains(output, text);
    snprintf(text, sizeof text, "\n  %-12s %s\n", expected->variant,
             expected->values[1] ? expected->values[1] : "");
    if (expected->values[1])
        assert_contains(output, text);
    if (expected->cause)
        assert_contains(strstr(output, "Likely cause"), expected->cause);
}

static void assert_case(Case expected) {
    assert_found(check(1, expected.fault, expected.only), &expected);
}

#define VICTIM "5", "culprit", "#2.1", "Cell.value"
#define BOARD "none: Board is a singleton"

TEST(a_sound_game_passes_and_its_prints_are_left_out) {
    const char *output = check(0, "none", "memory,mispredict,load,order,splits");
    assert_contains(output, "\n  load         same ");
    assert_contains(output, "agree with the reference over 10 ticks of random input, seed 0.\n");
    assert_contains(output, "Not covered, since they never ran: on_note.\n");
    assert_null(strstr(output, "a line from the game"));
}

TEST(a_static_counter) {
    const char *output = check(1, "counter", "repeat,rollback,threads-2");
    assert_found(output, &(Case){.variant = "rollback", VICTIM, {"1", "2"}, "static variable"});
    assert_contains(output, "\n  repeat       same ");
    assert_contains(output, "\n  threads-2    same ");
    assert_contains(output, "faults --ticks 5 --seed 0 --input random --only rollback\n");
}

TEST(what_shows_only_in_a_shared_process_is_still_reported) {
    const char *output = check(1, "threads_and_rollback", "rollback,threads-2");
    assert_found(output, &(Case){.variant = "threads-2", VICTIM, {"0", "1"}});
    assert_contains(output, "--only rollback,threads-2\n");
}

TEST(a_static_that_only_a_load_or_a_misprediction_reveals) {
    // It is first written in tick 5, so a new process loads that tick's state.
    assert_case((Case){"set_once", "load,order", "load", "6", "culprit", "#2.1", "Cell.value", {"77", "0"}});
    const char *output =
        check(1, "remembers_input", "rollback,mispredict", "--input", SCRATCH_FILE("idle", "1 release fire"));
    assert_contains(output, "\n  rollback     same ");
    assert_contains(output, "  system       culprit\n  entity       #2.1\n  field        Cell.value\n"
                            "  reference    0\n  mispredict   1\n");
}

#define FILLING "6510615555426900570" // 0x5a in every byte

TEST(an_uninitialised_field) {
    assert_case((Case){"stack", "addresses,memory", "memory", "5", "culprit", "#2.1",
                       "Pair.second, given to add", .cause = "read before it is written"});
    assert_case((Case){"scratch", "memory", "memory", VICTIM, {"0", FILLING}});
    if (TANDEM_SANITIZE[0])
        skip_because("a sanitizer has its own malloc(), whose blocks are not filled");
    assert_case((Case){"heap", "memory,mispredict", "memory", VICTIM, {"0", FILLING}});
}

TEST(a_clock_read) {
    assert_case((Case){"cycles", "repeat", "repeat", VICTIM, .cause = "a clock"});
    put_text("timed/game.json", "{\"c\": {\"sim\": [\"sim.c\"]}}");
    put_text("timed/sim.c", "long time(long *);\n_Bool td_game_declare(void *world) { return time(0); }\n");
    assert_contains(tandem(1, "check", IN_SCRATCH("timed"), "--only", "repeat"),
                    "time(), which reads a real clock");
}

TEST(an_address_as_a_key) {
    assert_case((Case){"address", "addresses", "addresses", "5", "culprit", BOARD, "Board.seen[key 0]",
                       .cause = "an address used as a key"});
    if (!IS_SLOW)
        assert_case((Case){"heap_order", "addresses", "addresses", VICTIM, {"1", "0"}});
}

TEST(addresses_move_where_the_system_does_not_move_them) {
    tdi_ProcessResult result;
    bool can_fix = !IS_SLOW && tdi_process_run((const char *[]){"setarch", "-R", "true", NULL}, &result);
    if (can_fix)
        free(result.output);
    if (!can_fix || result.status != 0)
        skip_because("random addresses cannot be turned off here, or this build is slow");
    assert_ok(tdi_environment_set("TANDEM_EMULATOR", "setarch -R"));
    static const char *const faults[] = {"stack_address", "heap_address", "code_address", "world_address"};
    for (int i = 0; i < TD_COUNT(faults); i++)
        assert_case((Case){faults[i], "addresses", "addresses", "5", "culprit", BOARD, "Board.total"});
    assert_ok(tdi_environment_set("TANDEM_EMULATOR", TANDEM_EMULATOR));
}

TEST(the_order_of_arguments) {
    tdi_ProcessResult gcc, clang;
    bool has_both = tdi_process_run((const char *[]){"gcc", "--version", NULL}, &gcc);
    has_both &= tdi_process_run((const char *[]){"clang", "--version", NULL}, &clang);
    free(gcc.output);
    free(clang.output);
    if (!has_both || IS_SLOW || !td_simd_supported(TD_SIMD_SSE2))
        skip_because("it takes gcc and clang, without sanitizers, on x86, where they disagree");
    assert_case((Case){"arguments", "compiler", "compiler", VICTIM, .cause = "order of the calls"});
}

TEST(a_global_that_systems_or_batches_share) {
    assert_case(
        (Case){"global", "order", "order", "5", "read_global", "#2.1", "Cell.value", {"4", "5"}, "global"});
    assert_case((Case){"batches", "order", "order", "5", "number", "#0.1", "Cell.value", {"1", "4"}});
    assert_case((Case){"race", "splits-1", "splits-1", "5", "race_first", "#2.1", "Cell.value", {"1", "2"}});
}

TEST(the_first_writer_is_named_whatever_it_wrote) {
    static const Case cases[] = {
        {"spawn", "rollback", "rollback", "5", "culprit", "#5.1", "Pair.second, given to add", {"1", "2"}},
        {"task", "repeat", "repeat", "7", "none: the background task Sum", "none",
         "Note.mail.letters[0].value.second"},
        {"start", "repeat", "repeat", "0", "none: the game's start", "#2.1", "Cell.value"},
        {"despawn",
         "rollback",
         "rollback",
         "5",
         "culprit",
         "#2.1",
         "(what it queued next)",
         {"nothing more", "despawn #2.1"}},
        {"send", "rollback", "rollback", "5", "culprit", "#2.1", "Note.second, given to send", {"1", "2"}},
        {"emit",
         "rollback",
         "rollback",
         "5",
         "culprit",
         "none: Flash is an event",
         "Flash.second, given to emit",
         {"1", "2"}},
        {"slot",
         "rollback",
         "rollback",
         "5",
         "culprit",
         "none",
         "the slot, given to save",
         {"\"a\"", "\"b\""}},
        {"restart", "repeat", "repeat", "5 (the world's tick 0, after a load or a restart)",
         "none: the game's start, on a restart", "#2.1", "Cell.value"},
        {"restart", "rollback", "rollback", "0", "none: the game's start", "#2.1", "Cell.value"},
        {"fold", "rollback", "rollback", "5", "fold", BOARD, "Board.total", {"1", "2"}},
        {"list", "pinned", "pinned", "6", "culprit", BOARD, "Board.trail[1]"},
        {"simd", "simd-scalar,pinned", "simd-scalar", VICTIM, {"0", "1"}, "vector kernel"},
    };
    for (int i = 0; i < (IS_SLOW ? 3 : TD_COUNT(cases)); i++)
        assert_case(cases[i]);
    assert_ok(tdi_environment_set("ALONE", "1"));
    assert_case((Case){"spawn", "rollback", "rollback", "5", "culprit", "#5.1", "Pair.second", {"1", "2"}});
    assert_ok(tdi_environment_set("ALONE", NULL));
}

// The slot is written before a new process loads, at tick 8, and read after it.
TEST(a_game_may_save_load_restart_and_quit) {
    const char *game = SCRATCH_FILE(
        "asking/sim.lua",
        "local G = td.state { loads = 0, slots = 0 }\n"
        "local P = td.singleton('P', { played = 0 }, { persistent = true })\n"
        "td.start(function() td.list_saves() end)\n"
        "td.on(td.SavesListed, function(listed) G.slots = #listed.slots end)\n"
        "td.on(td.Loaded, function(answer) assert(answer.failure == ''); G.loads = G.loads + 1 end)\n"
        "td.system('ask', function()\n"
        "    P.played = P.played + 1\n"
        "    if P.played == 3 then td.save('a') end\n"
        "    if P.played == 10 then td.load('a') end\n"
        "    if P.played == 13 then assert(G.loads == 1); td.restart() end\n"
        "    if P.played == 17 then assert(G.slots == 1 and G.loads == 0); td.quit() end\n"
        "end)\n");
    assert_ok(tdi_environment_set("XDG_DATA_HOME", IN_SCRATCH("data")));
    assert_contains(
        tandem(0, "check", game, "--only", "mispredict,load,pinned"),
        "3 variants agree with the reference over 17 ticks of random input, seed 0.\nThe game quit there");
    assert_contains(tandem(1, "check",
                           SCRATCH_FILE("failing/sim.lua", "td.system('s', function() error('no') end)"),
                           "--only", "repeat"),
                    "The game fails at tick 1");
    assert_false(tdi_file_info(IN_SCRATCH("data"), NULL));
}

TEST(failures_crashes_and_hangs_are_reported) {
    const char *output = check(1, "fail", "pinned");
    assert_contains(output, "\n  pinned       same ");
    assert_contains(output, "The game fails at tick 5, so the check ended there:\n"
                            "tick 5, system 'culprit': the bridge is out\nTo see it again: tandem run ");
    output = check(1, "crash_again", "repeat,rollback");
    assert_contains(output, "\n  repeat       same ");
    assert_contains(output, "'rollback' crashes at tick 5: Aborted, in system 'culprit'\n");
    if (IS_SLOW)
        return;
    assert_contains(check(1, "crash", "repeat"),
                    "The game crashes at tick 5: Aborted, in system 'culprit'\n");
    assert_contains(check(1, "fail_again", "rollback"),
                    "'rollback' fails at tick 5:\ntick 5, system 'culprit': the");
    assert_contains(check(1, "fail_at_first", "rollback"),
                    "gets through tick 5, in which the reference fails");
    assert_contains(check(1, "declares", "simd-scalar"), "declares other types, prefabs or systems");
    assert_contains(check(1, "hang_again", "rollback", "--timeout", "2"),
                    "'rollback' hangs at tick 5: no progress for 2 s, in system 'culprit'\n");
}

// The output ends only when every process that holds descriptor 9 has.
TEST(no_process_outlives_the_checker) {
    plant("orphan");
    tdi_Tool tool = {"sh", {.allocator = td_system_allocator()}};
    tdi_tool_add_words(&tool, "sh -c 'exec \"$@\" 9>&1' sh " TANDEM_EMULATOR);
    tdi_ProcessResult result;
    assert_ok(tdi_tool_run(&tool, (const char *[]){TANDEM_PROGRAM, "check", FAULTS, "--only", "repeat", NULL},
                           &result));
    assert_int_equal(result.status, 128 + 9);
    assert_null(strstr(result.output, "outlived"));
    free(result.output);
    tdi_text_free(&tool.words);
}

TEST(bad_usage_and_bad_games_are_refused) {
    assert_contains(check(2, "none", "load,rolback"), "unknown variant 'rolback'; did you mean 'rollback'?");
    assert_contains(tandem(2, "check", FAULTS, "--ticks", "0"), "expected a whole number from 1");
    assert_contains(check(1, "none", "no-jit"), "the rules have no Lua\n\nNothing was checked");
    assert_contains(check(1, "none", "repeat", "--input", SCRATCH_FILE("bad", "1 press fier")),
                    "unknown action 'fier'");
    assert_contains(tandem(1, "check", SCRATCH_FILE("broken/sim.lua", "local = 1")), "sim.lua:1:");
}

static int set_up(void **state) {
    return isolate(state) || !tdi_environment_set("TANDEM_EMULATOR", TANDEM_EMULATOR) ||
           !tdi_environment_set("OTHER_CC", NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sound_game_passes_and_its_prints_are_left_out),
        cmocka_unit_test(a_static_counter),
        cmocka_unit_test(what_shows_only_in_a_shared_process_is_still_reported),
        SCRATCH_TEST(a_static_that_only_a_load_or_a_misprediction_reveals),
        cmocka_unit_test(an_uninitialised_field),
        SCRATCH_TEST(a_clock_read),
        cmocka_unit_test(an_address_as_a_key),
        cmocka_unit_test(addresses_move_where_the_system_does_not_move_them),
        cmocka_unit_test(the_order_of_arguments),
        cmocka_unit_test(a_global_that_systems_or_batches_share),
        cmocka_unit_test(the_first_writer_is_named_whatever_it_wrote),
        SCRATCH_TEST(a_game_may_save_load_restart_and_quit),
        cmocka_unit_test(failures_crashes_and_hangs_are_reported),
        cmocka_unit_test(no_process_outlives_the_checker),
        SCRATCH_TEST(bad_usage_and_bad_games_are_refused),
    };
    return cmocka_run_group_tests(tests, set_up, end_isolation);
}
