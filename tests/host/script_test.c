#include "rig.h"

#include "base/scratch_folder.h"
#include "host/game/script.h"
#include "support/comma_locale.h"

static const tdi_Manifest manifest = {.action_count = 2,
                                      .actions = {{"fire", TDI_ACTION_BUTTON}, {"move", TDI_ACTION_VECTOR}}};

static void play_to(tdi_Script *script, uint64_t tick) {
    while (td_tick(rig.world) < tick)
        assert_ok(tdi_script_play(script, rig.world, td_tick(rig.world) + 1) && td_world_step(rig.world));
}

TEST(each_line_lands_on_its_tick) {
    rig_open(60, NULL);
    tdi_Script *script = tdi_script_read(SCRATCH_FILE("input.txt", "\xef\xbb\xbf# a comment\r\n"
                                                                   "format 1\r\n"
                                                                   "\r\n"
                                                                   "2\tpress fire  # held\r\n"
                                                                   "5 release fire\n"
                                                                   "7 tap fire\n"
                                                                   "7 tap fire\n"
                                                                   "8 player 2 join\n"
                                                                   "8 player 2 set move -0.5 .25\n"
                                                                   "8 point 3.5 -2e1\n"
                                                                   "8 heading 1.5\n"
                                                                   "9 command Order\n"
                                                                   "9 player 2 command Order {amount: 30}\n"
                                                                   "10 player 2 leave"),
                                         &manifest, rig.world);
    assert_ok(script);
    play_to(script, 1);
    assert_int_equal(rig.presses, 0);
    play_to(script, 6);
    assert_true(rig.presses == 1 && rig.releases == 1 && rig.ticks_down == 3);
    play_to(script, 9);
    assert_true(rig.presses == 3 && rig.releases == 3 && rig.ticks_down == 3);
    assert_float_equal(td_input_axis(rig.world, 2, TD_ID("move")).x, -0.5, 1e-4);
    assert_float_equal(td_input_axis(rig.world, 2, TD_ID("move")).y, 0.25, 1e-4);
    assert_true(td_input_pointer(rig.world, 0).x == 3.5f && td_input_pointer(rig.world, 0).y == -20);
    assert_true(td_input_heading(rig.world, 0) == 1.5f);
    assert_true(rig.order_sum == 37 && rig.order_player == 2 && rig.order_tick == 9);
    assert_true(td_player_present(rig.world, 2));
    play_to(script, 12);
    assert_false(td_player_present(rig.world, 2));
    tdi_script_free(script);
    rig_close(NULL);
}

TEST(mistakes_give_line_and_cause) {
    static const char *const cases[][2] = {
        {"format 2", "input.txt:1: the format is 2; expected at most 1"},
        {"\n\npress fire", "input.txt:3: found 'press'; expected a tick"},
        {"0 press fire", "found '0'; expected a tick, counted from 1"},
        {"1.5 press fire", "found '1.5'"},
        {"5 press fire\n4 release fire", "input.txt:2: tick 4 follows tick 5"},
        {"1", "the line lacks its verb"},
        {"1 pres fire", "unknown verb 'pres'; did you mean 'press'?"},
        {"1 press jump", "Valid: fire, move"},
        {"1 press move", "'move' is a vector"},
        {"1 press fire now", "found 'now'; expected the end of the line"},
        {"1 player 8 join", "found '8'; expected a player slot from 0 to 7"},
        {"1 set move 1", "the line ends; expected y from -1 to 1"},
        {"1 set move 2 0", "found '2'; expected x from -1 to 1"},
        {"1 set move 0,5 0", "with a decimal point and no comma"},
        {"1 point nan 0", "found 'nan'"},
        {"1 command", "expected a command's name"},
        {"1 command Ordre", "did you mean 'Order'?"},
        {"1 command Transform", "expected a command"},
        {"1 command Order {amuont: 1}", "amuont"},
    };
    rig_open(60, NULL);
    for (int i = 0; i < TD_COUNT(cases); i++)
        assert_refused(tdi_script_read(SCRATCH_FILE("input.txt", cases[i][0]), &manifest, rig.world),
                       cases[i][1]);
    assert_refused(tdi_script_read(IN_SCRATCH("absent.txt"), &manifest, rig.world), "absent.txt");
    rig_close(NULL);
}

TEST(a_decimal_comma_changes_nothing) {
    enter_comma_locale();
    rig_open(60, NULL);
    tdi_Script *script = tdi_script_read(SCRATCH_FILE("input.txt", "1 point 1.5 0"), &manifest, rig.world);
    assert_ok(script);
    play_to(script, 1);
    assert_true(td_input_pointer(rig.world, 0).x == 1.5f);
    assert_refused(td_engine_set_speed(rig.engine, 64.5), "the speed is 64.5; expected 0.001 to 64");
    tdi_script_free(script);
    rig_close(NULL);
    leave_comma_locale();
}

TEST(random_play_presses_and_releases_in_turn) {
    rig_open(60, NULL);
    for (int tick = 0; tick < 1000; tick++) {
        assert_ok(tdi_random_play(&manifest, 5, rig.world, td_tick(rig.world) + 1) &&
                  td_world_step(rig.world));
        assert_int_equal(rig.presses - rig.releases, td_input_down(rig.world, 0, TD_ID("fire")));
        assert_true(td_vec2_length(td_input_axis(rig.world, 0, TD_ID("move"))) < 1.0001f);
    }
    assert_in_range(rig.ticks_down, 250, 750);
    rig_close(NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(each_line_lands_on_its_tick),
        SCRATCH_TEST(mistakes_give_line_and_cause),
        SCRATCH_TEST(a_decimal_comma_changes_nothing),
        SCRATCH_TEST(random_play_presses_and_releases_in_turn),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
