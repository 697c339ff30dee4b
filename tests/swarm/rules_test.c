// Plays the example by its actions, and checks what its README promises.
#include "support/test.h"
#include "swarm.h"

enum {
    GATHER,
    SCATTER,
    SWIRL,
    BLAST,
    NOTHING
};

static td_World *world;

static void thin_out(td_World *in, const td_Batch *batch) {
    int *seen = batch->user;
    if (++*seen % 16 != 0)
        td_despawn(in, batch->entities[0]);
}

// With a sixteenth of the motes, to be quick.
static int start(void **state) {
    (void)state;
    assert_ok(world = td_world_create(NULL));
    const char *const actions[] = {"gather", "scatter", "swirl", "blast"};
    for (int i = 0; i < TD_COUNT(actions); i++)
        assert_int_equal(td_action(world, actions[i]), i);
    assert_ok(td_game_declare(world) && td_game_start(world));
    int seen = 0;
    assert_ok(
        td_query_each(world, &(td_Query){{td_with(types.rider), td_without(types.shard)}}, thin_out, &seen));
    return 0;
}

static int stop(void **state) {
    (void)state;
    td_world_destroy(world);
    return 0;
}

// Holds an action for some ticks while the pointer glides.
static void play(int action, td_Vec2 from, td_Vec2 to, int ticks) {
    for (int tick = 0; tick < ticks; tick++) {
        td_Vec2 at = td_vec2_scale(td_vec2_lerp(from, to, (float)tick / (float)ticks), TD_POINTER_UNIT);
        td_PlayerInput input = {.pointer_x = (int32_t)at.x, .pointer_y = (int32_t)at.y};
        if (action != NOTHING)
            input.actions[action] = (td_ActionInput){.x = TD_AXIS_ONE, .presses = tick == 0};
        assert_ok(td_world_input(world, 0, &input) && td_world_step(world));
    }
}

static void hold(int action, int ticks) {
    play(action, td_vec2(0, 0), td_vec2(0, 0), ticks);
}

static Round *the_round(void) {
    return td_singleton_mut(world, types.round);
}

static td_Entity first_well(void) {
    td_Batch batch;
    assert_true(td_query_next(world, &(td_Query){{td_read(types.well)}}, &batch));
    return batch.entities[0];
}

static const Well *well_state(void) {
    return td_get(world, first_well(), types.well);
}

static void feed(int flock, int count) {
    for (int i = 0; i < count; i++)
        assert_ok(td_send(world, first_well(), types.swallowed, &(Swallowed){flock}));
    hold(NOTHING, 1);
}

TEST(a_carried_catch_fills_its_well) {
    td_Vec2 river = river_shape(0).x;
    play(GATHER, river, river, 120);
    assert_int_equal(((const Lure *)td_singleton_get(world, types.lure))->flock, 0);
    play(GATHER, river, td_vec2(60, -34), 40);
    play(GATHER, td_vec2(60, -34), well_place(0), 70);
    play(GATHER, well_place(0), well_place(0), 50);
    assert_true(well_state()->fill > 40);
    assert_true(the_round()->score >= well_state()->fill);
}

TEST(combos_bursts_and_spoiling) {
    hold(GATHER, 1);
    feed(0, WELL_CAPACITY + 10);
    // 500 motes at each of the first two combos, then 200 and the bonus of 500 at the third.
    assert_int_equal(the_round()->score, 500 + 2 * 500 + 3 * (200 + 500));
    assert_true(the_round()->time_left > ROUND_TIME);
    assert_false(well_is_open(well_state()));
    assert_int_equal(round_combo(the_round()), 3);
    feed(NO_FLOCK, 1);
    assert_int_equal(round_combo(the_round()), 2);
    feed(1, 100);
    assert_int_equal(round_combo(the_round()), 1);
    assert_ok(td_clock_set_scale(world, 4));
    hold(NOTHING, 7 * 15 + 1);
    assert_true(well_is_open(well_state()));
}

TEST(a_shockwave_shatters_shards) {
    hold(BLAST, 60);
    assert_int_equal(the_round()->score, 0);
    hold(NOTHING, 50);
    assert_true(the_round()->score >= 25);
    assert_int_equal(td_query_count(world, &(td_Query){{td_with(types.wave)}}), 0);
}

TEST(a_round_starts_ends_and_keeps_the_best) {
    hold(NOTHING, 2);
    assert_int_equal(the_round()->phase, PHASE_DEMO);
    hold(GATHER, 1);
    feed(0, 7);
    the_round()->time_left = 0.01f;
    hold(NOTHING, 1);
    hold(GATHER, 1);
    assert_int_equal(the_round()->phase, PHASE_OVER);
    hold(NOTHING, 121);
    hold(GATHER, 1);
    assert_int_equal(the_round()->phase, PHASE_PLAY);
    assert_int_equal(the_round()->score, 0);
    assert_int_equal(the_round()->best, 7);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(a_carried_catch_fills_its_well, start, stop),
        cmocka_unit_test_setup_teardown(combos_bursts_and_spoiling, start, stop),
        cmocka_unit_test_setup_teardown(a_shockwave_shatters_shards, start, stop),
        cmocka_unit_test_setup_teardown(a_round_starts_ends_and_keeps_the_best, start, stop),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
