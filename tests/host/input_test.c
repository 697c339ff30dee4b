#include "rig.h"

#include <math.h>

static void open_with_keys(void) {
    rig_open(60, NULL);
    assert_ok(td_engine_bind(rig.engine, 0, "fire", TD_KEY_SPACE, (td_Vec2){1, 0}));
    assert_ok(td_engine_bind(rig.engine, 0, "fire", TD_KEY_MOUSE_LEFT, (td_Vec2){1, 0}));
    assert_ok(td_engine_bind(rig.engine, 0, "move", TD_KEY_A, (td_Vec2){-1, 0}));
    assert_ok(td_engine_bind(rig.engine, 0, "move", TD_KEY_D, (td_Vec2){1, 0}));
    assert_ok(td_engine_bind(rig.engine, 0, "move", TD_KEY_RIGHT, (td_Vec2){1, 0}));
    assert_ok(td_engine_bind(rig.engine, 0, "move", TD_KEY_W, (td_Vec2){0, 1}));
}

static void key(td_Key which, bool down) {
    assert_ok(td_engine_feed_key(rig.engine, which, down));
}

static void expect_move(int player, float x, float y) {
    assert_ok(td_engine_advance(rig.engine, 1));
    td_Vec2 move = td_input_axis(rig.world, player, TD_ID("move"));
    assert_float_equal(move.x, x, 1e-4);
    assert_float_equal(move.y, y, 1e-4);
}

TEST(one_press_reaches_exactly_one_tick_at_any_frame_rate) {
    static const int rates[] = {10, 30, 60, 144, 240};
    for (int i = 0; i < TD_COUNT(rates); i++) {
        open_with_keys();
        for (int press = 1; press <= 12; press++) {
            key(TD_KEY_SPACE, true);
            rig_frames(1, SECOND / rates[i]);
            key(TD_KEY_SPACE, false);
            rig_frames(5 + press % 4, SECOND / rates[i]);
            assert_int_equal(rig.presses, press);
            assert_int_equal(rig.ticks_with_presses, press);
            assert_int_equal(rig.releases, press);
        }
        rig_close(NULL);
    }
}

TEST(a_press_and_release_within_one_frame_both_arrive) {
    open_with_keys();
    for (int i = 0; i < 2; i++) {
        key(TD_KEY_SPACE, true);
        key(TD_KEY_SPACE, false);
    }
    assert_ok(td_engine_advance(rig.engine, 3));
    assert_int_equal(rig.presses, 2);
    assert_int_equal(rig.releases, 2);
    assert_int_equal(rig.ticks_with_presses, 1);
    assert_int_equal(rig.ticks_down, 0);
}

TEST(losing_focus_releases_every_key_and_presses_none) {
    open_with_keys();
    key(TD_KEY_SPACE, true);
    key(TD_KEY_A, true);
    key(TD_KEY_D, true);
    expect_move(0, 0, 0);
    assert_ok(td_engine_feed_focus_lost(rig.engine));
    expect_move(0, 0, 0);
    assert_int_equal(td_input_presses(rig.world, 0, TD_ID("move")), 0);
    assert_false(td_engine_key_down(rig.engine, TD_KEY_SPACE));
    key(TD_KEY_SPACE, false); // the window may send it as well
    expect_move(0, 0, 0);
    assert_int_equal(rig.releases, 1);
    assert_int_equal(rig.ticks_down, 1);
}

TEST(repeats_and_second_keys_are_no_new_presses) {
    open_with_keys();
    key(TD_KEY_SPACE, true);
    key(TD_KEY_SPACE, true);
    key(TD_KEY_MOUSE_LEFT, true);
    key(TD_KEY_SPACE, false);
    assert_ok(td_engine_advance(rig.engine, 2));
    assert_int_equal(rig.presses, 1);
    assert_int_equal(rig.releases, 0);
    assert_int_equal(rig.ticks_down, 2);
}

TEST(keys_add_up_to_a_direction_of_length_one) {
    open_with_keys();
    key(TD_KEY_D, true);
    expect_move(0, 1, 0);
    key(TD_KEY_RIGHT, true);
    key(TD_KEY_W, true);
    expect_move(0, sqrtf(0.5f), sqrtf(0.5f));
    key(TD_KEY_RIGHT, false);
    key(TD_KEY_A, true);
    expect_move(0, 0, 1);
    assert_ok(td_engine_unbind(rig.engine, 0, "move"));
    expect_move(0, 0, 0);
}

TEST(a_second_player_has_its_own_keys_and_joins_by_command) {
    open_with_keys();
    assert_ok(td_engine_bind(rig.engine, 1, "move", TD_KEY_UP, (td_Vec2){0, 0.5f}));
    key(TD_KEY_UP, true);
    expect_move(0, 0, 0);
    assert_true(td_player_present(rig.world, 0));
    assert_false(td_player_present(rig.world, 1));
    assert_ok(td_engine_command(rig.engine, 1, TD_PLAYER_JOINED, NULL));
    expect_move(1, 0, 0.5f);
    assert_true(td_player_present(rig.world, 1));
}

TEST(the_pointer_goes_through_the_camera) {
    open_with_keys();
    assert_ok(td_engine_feed_pointer(rig.engine, (td_Vec2){100, 50}));
    assert_ok(td_engine_set_camera(rig.engine, (td_Affine){{0.125f, 0}, {0, -0.125f}, {-8, 4.5f}}));
    assert_ok(td_engine_set_heading(rig.engine, 0, 2 * TD_PIF + 1));
    assert_ok(td_engine_advance(rig.engine, 1));
    assert_true(td_input_pointer(rig.world, 0).x == 4.5f && td_input_pointer(rig.world, 0).y == -1.75f);
    assert_float_equal(td_input_heading(rig.world, 0), 1, 1e-4);
    assert_true(td_engine_pointer(rig.engine).x == 100);

    assert_ok(td_engine_feed_pointer(rig.engine, (td_Vec2){1e30f, 1e30f}));
    assert_ok(td_engine_advance(rig.engine, 1));
    assert_true(td_input_pointer(rig.world, 0).x == 2e6f && td_input_pointer(rig.world, 0).y == -2e6f);
}

TEST(fractions_of_the_wheel_add_up_to_presses) {
    open_with_keys();
    assert_ok(td_engine_bind(rig.engine, 0, "fire", TD_KEY_WHEEL_DOWN, (td_Vec2){1, 0}));
    for (int i = 0; i < 5; i++)
        assert_ok(td_engine_feed_wheel(rig.engine, -0.5f));
    assert_true(td_engine_wheel(rig.engine) == -2.5f);
    assert_int_equal(td_engine_key_presses(rig.engine, TD_KEY_WHEEL_DOWN), 2);
    assert_ok(td_engine_advance(rig.engine, 1));
    assert_int_equal(rig.presses, 2);
    assert_true(td_engine_wheel(rig.engine) == 0);
    assert_int_equal(td_engine_key_presses(rig.engine, TD_KEY_WHEEL_DOWN), 0);
}

// The numbers are those of the keyboard page of the USB HID Usage Tables.
TEST(keys_have_their_usage_numbers_and_one_name_each) {
    static const struct {
        const char *name;
        int usage;
    } known[] = {{"a", 0x04},  {"z", 0x1d},   {"1", 0x1e},  {"0", 0x27},        {"space", 0x2c},
                 {"f1", 0x3a}, {"f12", 0x45}, {"up", 0x52}, {"keypad_0", 0x62}, {"right_super", 0xe7}};
    for (int i = 0; i < TD_COUNT(known); i++)
        assert_int_equal(td_key_find(known[i].name), known[i].usage);
    for (int number = -1; number < 1000; number++)
        if (td_key_name((td_Key)number))
            assert_int_equal(td_key_find(td_key_name((td_Key)number)), number);
    assert_refused(td_key_find("spcae"), "did you mean 'space'");
    assert_refused(td_key_find(NULL), "null");
}

TEST(bad_input_is_refused) {
    rig_open(60, NULL);
    td_Vec2 one = {1, 0};
    assert_refused(td_engine_feed_key(rig.engine, (td_Key)999, true), "the key is 999");
    assert_refused(td_engine_key_down(rig.engine, TD_KEY_NONE), "the key is 0");
    assert_refused(td_engine_feed_pointer(rig.engine, (td_Vec2){0, NAN}), "the position holds nan");
    assert_refused(td_engine_feed_wheel(rig.engine, INFINITY), "notches holds inf");
    assert_refused(td_engine_set_camera(rig.engine, (td_Affine){.origin = {NAN, 0}}), "the origin holds nan");
    assert_refused(td_engine_set_heading(rig.engine, -1, 0), "the player is -1; expected 0 to 7");
    assert_refused(td_engine_bind(rig.engine, 8, "fire", TD_KEY_A, one), "the player is 8");
    assert_refused(td_engine_bind(rig.engine, 0, NULL, TD_KEY_A, one), "the action has no name");
    assert_refused(td_engine_bind(rig.engine, 0, "fire", TD_KEY_A, (td_Vec2){2, 0}), "the push is <2, 0>");
    for (int i = 0; i < TD_MAX_BINDINGS; i++)
        assert_ok(td_engine_bind(rig.engine, 0, "fire", TD_KEY_A, one));
    assert_refused(td_engine_bind(rig.engine, 0, "fire", TD_KEY_A, one), "the most is 1024");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(one_press_reaches_exactly_one_tick_at_any_frame_rate),
        RIG_TEST(a_press_and_release_within_one_frame_both_arrive),
        RIG_TEST(losing_focus_releases_every_key_and_presses_none),
        RIG_TEST(repeats_and_second_keys_are_no_new_presses),
        RIG_TEST(keys_add_up_to_a_direction_of_length_one),
        RIG_TEST(a_second_player_has_its_own_keys_and_joins_by_command),
        RIG_TEST(the_pointer_goes_through_the_camera),
        RIG_TEST(fractions_of_the_wheel_add_up_to_presses),
        RIG_TEST(keys_have_their_usage_numbers_and_one_name_each),
        RIG_TEST(bad_input_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
