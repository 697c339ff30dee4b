#include "rig.h"

#include "base/platform/clock.h"

#include <math.h>

TEST(ticks_follow_time_exactly_at_any_rate) {
    static const int rates[] = {1, 7, 60, 144, 1000};
    td_Random random = td_random_stream(1);
    for (int i = 0; i < TD_COUNT(rates); i++) {
        rig_open(rates[i], NULL);
        for (uint64_t total = 0; total < 2 * SECOND;) {
            uint64_t elapsed = td_random_int(&random, 0, 40000000);
            rig_frames(1, elapsed);
            total += elapsed;
            assert_int_equal(td_tick(rig.world), total * rates[i] / SECOND);
        }
        rig_close(NULL);
    }
}

// The mover is at x = tick, and the view is one frame and one tick behind.
TEST(the_view_moves_smoothly_whatever_the_frames) {
    rig_open(50, NULL);
    td_Random random = td_random_stream(2);
    uint64_t total = 0;
    for (int frame = 0; frame < 200; frame++) {
        uint64_t elapsed = td_random_int(&random, 1000000, 70000000);
        rig_frames(1, elapsed);
        assert_int_equal(rig.shown_tick, total * 50 / SECOND);
        if (rig.shown_tick > 0)
            assert_float_equal(rig.shown_x, (double)total * 50 / SECOND - 1, 1e-3);
        assert_float_equal(rig.frame.dt, (double)elapsed / SECOND, 1e-7);
        total += elapsed;
    }
}

TEST(an_hour_asleep_gives_a_few_ticks_and_then_the_normal_pace) {
    rig_open(80, NULL);
    rig_frames(1, 3600 * SECOND);
    assert_int_equal(td_tick(rig.world), 10);
    rig_frames(1, UINT64_MAX);
    assert_int_equal(td_tick(rig.world), 20);
    rig_frames(5, SECOND / 80);
    assert_int_equal(td_tick(rig.world), 25);
}

TEST(a_pause_stops_ticks_and_owes_none) {
    rig_open(100, NULL);
    rig_frames(1, SECOND / 40);
    assert_ok(td_engine_set_paused(rig.engine, true));
    rig_frames(50, SECOND / 10);
    assert_int_equal(td_tick(rig.world), 2);
    assert_float_equal(rig.shown_x, 1.5, 1e-6);
    assert_ok(td_engine_set_paused(rig.engine, false));
    rig_frames(1, SECOND / 200);
    assert_int_equal(td_tick(rig.world), 3);
}

TEST(a_single_step_runs_one_tick_and_shows_it_whole) {
    rig_open(100, NULL);
    rig_frames(1, SECOND / 40);
    assert_ok(td_engine_single_step(rig.engine));
    assert_true(td_engine_paused(rig.engine));
    rig_frames(3, SECOND / 10);
    assert_int_equal(td_tick(rig.world), 3);
    assert_float_equal(rig.shown_x, 3, 1e-6);
}

TEST(speed_scales_the_pace) {
    rig_open(100, NULL);
    assert_ok(td_engine_set_speed(rig.engine, 0.1));
    rig_frames(100, SECOND / 100);
    assert_int_equal(td_tick(rig.world), 10);
    assert_ok(td_engine_set_speed(rig.engine, 4));
    rig_frames(10, SECOND / 100);
    assert_int_equal(td_tick(rig.world), 50);
    assert_true(td_engine_speed(rig.engine) == 4);
}

TEST(the_last_tick_is_never_passed) {
    td_EngineOptions options = td_engine_defaults();
    options.last_tick = 15;
    rig_open(100, &options);
    rig_frames(1, SECOND / 10);
    assert_false(td_engine_quitting(rig.engine));
    rig_frames(2, SECOND / 10);
    assert_ok(td_engine_advance(rig.engine, 5));
    assert_true(td_engine_quitting(rig.engine));
    assert_int_equal(td_tick(rig.world), 15);
}

TEST(advancing_ignores_the_pause) {
    rig_open(100, NULL);
    assert_ok(td_engine_set_paused(rig.engine, true));
    assert_ok(td_engine_advance(rig.engine, 300));
    assert_float_equal(rig.frame.dt, 3, 1e-6);
    assert_ok(td_engine_advance(rig.engine, 0));
    assert_float_equal(rig.shown_x, 300, 1e-6);

    float seconds[TD_TICK_TIMES + 1];
    assert_int_equal(td_engine_tick_times(rig.engine, seconds, TD_COUNT(seconds)), TD_TICK_TIMES);
    assert_int_equal(td_engine_tick_times(rig.engine, seconds + TD_TICK_TIMES, 1), 1);
    assert_true(seconds[TD_TICK_TIMES] == seconds[TD_TICK_TIMES - 1]);
}

// Only a lower bound, which no load on the machine can break.
static void expect_paced(int frames_a_second) {
    uint64_t began = tdi_clock_ns();
    assert_int_equal(td_engine_pace(rig.engine), 0);
    uint64_t sum = 0;
    for (int i = 0; i < 3; i++)
        sum += td_engine_pace(rig.engine);
    assert_in_range(sum, 3 * (SECOND / frames_a_second), tdi_clock_ns() - began);
}

TEST(the_frame_cap_holds_frames_back) {
    rig_open(60, NULL);
    assert_ok(td_engine_set_frame_cap(rig.engine, 100));
    expect_paced(100);
}

TEST(a_paused_engine_rests_even_without_a_cap) {
    rig_open(60, NULL);
    assert_ok(td_engine_set_frame_cap(rig.engine, 0) && td_engine_set_paused(rig.engine, true));
    expect_paced(60);
}

TEST(bad_times_are_refused) {
    rig_open(60, NULL);
    assert_refused(td_engine_set_speed(rig.engine, 0), "the speed is 0; expected 0.001 to 64");
    assert_refused(td_engine_set_speed(rig.engine, NAN), "the speed is nan");
    assert_refused(td_engine_set_frame_cap(rig.engine, 5), "the frame cap is 5; expected 10 to 1000");
    assert_refused(td_engine_advance(rig.engine, -1), "ticks is -1");
    assert_refused(td_engine_tick_times(rig.engine, NULL, 1), "expected an array");
    assert_refused(td_engine_frame(NULL, 0), "td_engine_frame: the engine is null");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(ticks_follow_time_exactly_at_any_rate),
        RIG_TEST(the_view_moves_smoothly_whatever_the_frames),
        RIG_TEST(an_hour_asleep_gives_a_few_ticks_and_then_the_normal_pace),
        RIG_TEST(a_pause_stops_ticks_and_owes_none),
        RIG_TEST(a_single_step_runs_one_tick_and_shows_it_whole),
        RIG_TEST(speed_scales_the_pace),
        RIG_TEST(the_last_tick_is_never_passed),
        RIG_TEST(advancing_ignores_the_pause),
        RIG_TEST(the_frame_cap_holds_frames_back),
        RIG_TEST(a_paused_engine_rests_even_without_a_cap),
        RIG_TEST(bad_times_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
