// What the view may do while the world is stepping, and what failures do.
#include "rig.h"

#include "base/platform/thread.h"

static bool send_orders(const td_Frame *frame, void *user) {
    (void)user;
    Order order = {100};
    bool ok = td_engine_command(frame->engine, -1, rig.order, NULL) &&
              td_engine_command(frame->engine, 3, rig.order, &order);
    order.amount = 0; // it was copied
    return ok;
}

TEST(commands_wait_for_the_next_tick_that_starts) {
    rig_open(60, NULL);
    rig.view = send_orders;
    assert_ok(td_engine_advance(rig.engine, 4));
    rig.view = NULL;
    assert_int_equal(rig.orders, 0);
    assert_ok(td_engine_advance(rig.engine, 0) && td_engine_advance(rig.engine, 4));
    assert_int_equal(rig.orders, 2);
    assert_int_equal(rig.order_sum, 107);
    assert_int_equal(rig.order_player, 3);
    assert_int_equal(rig.order_tick, 5);
}

static atomic_int stage;

static void await_stage(int wanted) {
    while (atomic_load(&stage) != wanted)
        tdi_thread_yield();
}

static bool tick_meets_view(td_World *world, void *user) {
    (void)world, (void)user;
    atomic_store(&stage, 1);
    await_stage(2);
    return true;
}

static bool view_meets_tick(const td_Frame *frame, void *user) {
    (void)user;
    await_stage(1);
    bool sees_the_past = td_tick(frame->world) == 0;
    atomic_store(&stage, 2);
    return sees_the_past;
}

// Each waits for the other, so this ends only if they run at the same time.
TEST(the_view_draws_while_a_worker_ticks) {
    td_EngineOptions options = td_engine_defaults();
    options.threads = 2;
    options.after_tick = tick_meets_view;
    rig_open(60, &options);
    rig.view = view_meets_tick;
    assert_ok(td_engine_advance(rig.engine, 1));
}

static bool switch_about(const td_Frame *frame, void *user) {
    (void)user;
    int turn = (int)td_tick(frame->world) / 2;
    return td_engine_set_schedule(frame->engine, (td_Schedule)(turn % 4), 1 + turn % 3) &&
           td_engine_ask_hash(frame->engine);
}

TEST(switching_schedule_and_threads_changes_no_hash) {
    td_EngineOptions options = td_engine_defaults();
    options.schedule = TD_SCHEDULE_SINGLE;
    rig_open(60, &options);
    assert_ok(td_engine_advance(rig.engine, 48));
    assert_false(rig.frame.has_hash);
    uint64_t expected = td_world_hash(rig.world);
    rig_close(NULL);

    rig_open(60, NULL);
    assert_ok(td_engine_pin(rig.engine, 0, 0) && td_engine_pin(rig.engine, 2, 0));
    rig.view = switch_about;
    for (int i = 0; i < 24; i++)
        assert_ok(td_engine_advance(rig.engine, 2));
    assert_int_equal(td_engine_schedule(rig.engine), TD_SCHEDULE_PINNED);
    assert_int_equal(td_engine_threads(rig.engine), 3);
    assert_ok(td_engine_advance(rig.engine, 0));
    assert_true(rig.frame.has_hash);
    assert_int_equal(rig.frame.hash, expected);
}

TEST(a_failed_tick_pauses_on_the_last_good_one) {
    rig_open(100, NULL);
    rig.failing_tick = 3;
    assert_refused(td_engine_frame(rig.engine, SECOND / 10), "planted fault");
    assert_true(td_engine_paused(rig.engine));
    rig_frames(2, SECOND / 10);
    assert_int_equal(rig.shown_tick, 2);
    assert_contains(td_engine_failure(rig.engine), "planted fault");

    rig.failing_tick = 0;
    assert_ok(td_engine_set_paused(rig.engine, false));
    assert_null(td_engine_failure(rig.engine));
    rig_frames(1, SECOND / 100);
    assert_int_equal(td_tick(rig.world), 3);
}

TEST(players_join_even_if_the_first_tick_failed) {
    rig_open(100, NULL);
    rig.failing_tick = 1;
    assert_refused(td_engine_advance(rig.engine, 1), "planted fault");
    rig.failing_tick = 0;
    assert_ok(td_engine_advance(rig.engine, 1));
    assert_true(td_player_present(rig.world, 0));
}

static bool fail_silently(const td_Frame *frame, void *user) {
    (void)frame, (void)user;
    return false;
}

TEST(a_failed_view_pauses_too) {
    rig_open(100, NULL);
    rig.view = fail_silently;
    assert_refused(td_engine_frame(rig.engine, SECOND / 100), "left no message");
    assert_true(td_engine_paused(rig.engine));
    assert_int_equal(td_tick(rig.world), 1);
}

static bool note_tick(td_World *world, void *user) {
    uint64_t *digits = user;
    *digits = *digits * 10 + td_tick(world);
    return td_tick(world) < 3 || td_error_set("that will do");
}

TEST(tick_callbacks_surround_each_tick_and_need_no_view) {
    assert_ok(rig.world = td_world_create(NULL));
    uint64_t digits = 9;
    td_EngineOptions options = td_engine_defaults();
    options.before_tick = options.after_tick = note_tick;
    options.user = &digits;
    assert_ok(rig.engine = td_engine_create(rig.world, &options));
    assert_refused(td_engine_advance(rig.engine, 10), "that will do");
    assert_int_equal(digits, 9011223);
    assert_null(td_engine_past(rig.engine));
    assert_refused(td_engine_watch(rig.engine, TD_TRANSFORM), "no frame callback");

    td_engine_destroy(rig.engine);
    rig.engine = NULL;
    assert_ok(td_world_step(rig.world));
}

static bool misbehave(const td_Frame *frame, void *user) {
    (void)user;
    td_Engine *engine = frame->engine;
    assert_refused(td_engine_frame(engine, 0), "td_engine_frame: called in a frame");
    assert_refused(td_engine_watch(engine, TD_TRANSFORM), "called in a frame");
    assert_refused(td_engine_feed_key(engine, TD_KEY_A, true), "called in a frame");
    assert_refused(td_engine_command(engine, 8, rig.order, NULL), "the player is 8; expected -1 to 7");
    assert_refused(td_engine_command(engine, 0, 5000, NULL), "5000");
    assert_refused(td_engine_command(engine, 0, TD_TRANSFORM, NULL), "expected a command");
    assert_refused(td_engine_bind(engine, 0, "fier", TD_KEY_A, (td_Vec2){1, 0}), "did you mean 'fire'");
    assert_ok(td_engine_bind(engine, 0, "fire", TD_KEY_A, (td_Vec2){1, 0}));
    while (td_engine_command(engine, 0, rig.order, NULL)) {
    }
    assert_contains(td_error(), "pass the limit");
    return td_engine_quit(engine);
}

TEST(misuse_in_a_frame_is_refused) {
    rig_open(60, NULL);
    assert_ok(td_engine_unbind(rig.engine, 0, "fire"));
    rig.view = misbehave;
    assert_ok(td_engine_advance(rig.engine, 1));
    assert_true(td_engine_quitting(rig.engine));
}

TEST(bad_options_are_refused) {
    assert_refused(td_engine_create(NULL, NULL), "the world is null");
    rig_open(60, NULL);
    td_EngineOptions options = td_engine_defaults();
    options.players = 9;
    assert_refused(td_engine_create(rig.world, &options), "players is 9; expected 0 to 8");
    options.catch_up = 0;
    assert_refused(td_engine_create(rig.world, &options), "catch_up is 0; expected 0.1 to 10");
    assert_refused(td_engine_set_schedule(rig.engine, TD_SCHEDULE_GRAPH, 65), "threads is 65");
    assert_refused(td_engine_set_schedule(rig.engine, (td_Schedule)9, 1), "the schedule is 9");
    assert_refused(td_engine_pin(rig.engine, 64, 0), "the worker is 64");
    assert_refused(td_engine_pin(rig.engine, 0, 100000), "the core is 100000");
    assert_int_equal(td_engine_threads(rig.engine), 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(commands_wait_for_the_next_tick_that_starts),
        RIG_TEST(the_view_draws_while_a_worker_ticks),
        RIG_TEST(switching_schedule_and_threads_changes_no_hash),
        RIG_TEST(a_failed_tick_pauses_on_the_last_good_one),
        RIG_TEST(players_join_even_if_the_first_tick_failed),
        RIG_TEST(a_failed_view_pauses_too),
        RIG_TEST(tick_callbacks_surround_each_tick_and_need_no_view),
        RIG_TEST(misuse_in_a_frame_is_refused),
        RIG_TEST(bad_options_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
