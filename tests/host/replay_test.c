// The player as a window drives it, on recordings of runs that had reloads, jumps and failures.
#include "live.h"

#include "host/console/edit.h"
#include "host/replay/player.h"
#include "tandem/random.h"
#include "tandem/snapshot.h"

#define MAX_POSITIONS 9000

static uint64_t hashes[MAX_POSITIONS]; // of the recorded run, after all jumps at each position
static uint64_t position;
static char file[TDI_MAX_PATH];
static tdi_Replay *replay;
static int seen_events;

static void put_rules(const char *rule) {
    char text[1200];
    snprintf(text, sizeof text,
             "local G = td.singleton('G', { n = 0, sum = 0, extra = 0, trap = -1 })\n"
             "local Best = td.singleton('Best', { n = 0 }, { persistent = true })\n"
             "local Mote, Beat = td.component('Mote', { age = 0 }), td.event('Beat', {})\n"
             "td.start(function() G.sum = Best.n + math.random() print 'started' end)\n"
             "td.system('count', function()\n"
             "    G.n, G.sum = G.n + 1, G.sum + math.random() + td.input.move.x\n"
             "    Best.n = math.max(Best.n, G.n)\n"
             "    if G.n == G.trap then error('trapped') end\n"
             "    if G.n %% 7 == 0 then td.spawn { Mote = {} } end\n"
             "    for e, mote in td.query(td.write(Mote)) do\n"
             "        mote.age = mote.age + 1\n"
             "        if mote.age > 20 then td.despawn(e) end\n"
             "    end\n"
             "    td.emit(Beat, {}) print(G.n)\n"
             "    %s\n"
             "end)\n",
             rule);
    save_by_rename("game/sim.lua", text);
}

static bool count_events(const td_Frame *frame, void *user) {
    (void)user;
    seen_events += td_events(frame->world, td_type_find(frame->world, "Beat")).count;
    return true;
}

static void open_window(tdi_RunOptions options) {
    static char game[TDI_MAX_PATH];
    options.game = scratch_path(game, "game");
    options.ticks = UINT64_MAX;
    options.threads = 1;
    options.simd = td_simd_best();
    options.seed = 11;
    live.log[0] = '\0';
    td_log_redirect(TD_LOG_INFO, keep_log, NULL);
    assert_ok((live.run = tdi_run_open(&options)) && tdi_run_begin(live.run, count_events));
    live.engine = live.run->engine;
    assert_ok(live.reloader = tdi_reloader_create(live.run, live.engine, NULL));
    expect_one_load();
}

static void close_window(void) {
    if (!live.run)
        return;
    tdi_reloader_destroy(live.reloader);
    assert_ok(tdi_run_end(live.run, true));
    tdi_run_close(live.run);
    tdi_replay_close(replay);
    replay = NULL;
    live.run = NULL, live.engine = NULL, live.reloader = NULL;
}

static int end_test(void **state) {
    close_window();
    return end_live(state);
}

static void note_hash(void) {
    hashes[position] = td_world_hash(live_world());
}

static void begin_recording(void) {
    put_rules("");
    open_window((tdi_RunOptions){.random_input = true, .record = scratch_path(file, "run.tdr")});
    position = 0;
    note_hash();
}

static void record_ticks(int count, bool succeeds) {
    for (int i = 0; i < count; i++) {
        assert_int_equal(td_engine_advance(live.engine, 1), succeeds);
        position++;
        note_hash();
    }
}

static void record_edit(const char *line) {
    assert_ok(tdi_edit_apply(live_world(), line) &&
              tdi_engine_jumped(live.engine, (tdi_Jump){TDI_JUMP_EDIT, line}));
    note_hash();
}

static void reload_rules(const char *rule) {
    put_rules(rule);
    expect_one_load();
}

static const tdi_PlayerStatus *status(void) {
    return tdi_player_status(live.run->player);
}

static void open_replay(void) {
    close_window();
    assert_ok(replay = tdi_replay_open(file));
    open_window((tdi_RunOptions){.replay = replay});
}

static void finish_seek(void) {
    while (status()->is_seeking)
        assert_ok(td_engine_frame(live.engine, 0));
}

static void assert_at(uint64_t expected) {
    assert_int_equal(status()->position, expected);
    assert_int_equal(td_world_hash(live_world()), hashes[expected]);
}

static void seek(uint64_t to) {
    tdi_player_seek(live.run->player, to);
    finish_seek();
}

// Leaves the verdict in the log, or as this thread's message.
static bool verify(void) {
    close_window();
    assert_ok(replay = tdi_replay_open(file));
    live.log[0] = '\0';
    tdi_RunOptions options = {IN_SCRATCH("game"), true, UINT64_MAX, 11, 1, .simd = td_simd_best(),
                              .replay = replay};
    tdi_Run *run = tdi_run_open(&options);
    assert_ok(run && td_world_set_output(tdi_run_world(run), keep_printed, NULL));
    bool ok = tdi_run_play(run);
    if (ok)
        assert_int_equal(td_world_hash(tdi_run_world(run)), hashes[position]);
    tdi_run_close(run);
    tdi_replay_close(replay);
    replay = NULL;
    return ok;
}

static void record_eventful_run(void) {
    begin_recording();
    record_edit("set G.extra 3");
    record_ticks(50, true);
    td_Snapshot *earlier = td_snapshot_create(live_world());
    record_edit("set G.trap 80");
    record_ticks(29, true);
    record_ticks(2, false);
    record_edit("set G.trap -1");
    record_ticks(40, true);
    assert_ok(td_world_restore(live_world(), earlier) &&
              tdi_engine_jumped(live.engine, (tdi_Jump){TDI_JUMP_REWIND}));
    td_snapshot_destroy(earlier);
    record_edit("spawn Mote");
    assert_ok(td_world_command(live_world(), 2, TD_PLAYER_JOINED, NULL));
    record_ticks(60, true);
    tdi_reloader_restart(live.reloader);
    expect_one_load();
    note_hash();
    record_ticks(70, true);
    record_edit("set G.extra 4");
}

TEST(every_position_of_an_eventful_run_is_played_stepped_and_sought_alike) {
    record_eventful_run();
    assert_ok(verify());
    assert_contains(live.log, ": 249 ticks, ");
    open_replay();
    for (uint64_t at = 0; at < position; at++) {
        assert_at(at);
        tdi_player_step(live.run->player);
        assert_ok(td_engine_frame(live.engine, 0));
    }
    for (uint64_t at = position; at > 0; at--) {
        assert_at(at);
        seek(at - 1);
    }
    td_Random random = td_random_stream(1);
    for (int round = 0; round < 60; round++) {
        uint64_t to = (uint64_t)td_random_int(&random, 0, (int)position);
        seek(to);
        assert_at(to);
        assert_ok(td_engine_advance(live.engine, td_random_int(&random, 0, 9)));
        assert_at(status()->position);
    }
    assert_false(status()->divergence.found || status()->is_approximate);
}

TEST(a_seek_is_silent_and_the_end_leaves_the_window_open) {
    begin_recording();
    record_ticks(100, true);
    open_replay();
    live.printed[0] = '\0';
    seen_events = 0;
    uint64_t restores = td_past_restores(td_engine_past(live.engine));
    seek(60);
    assert_ok(td_engine_frame(live.engine, 0));
    assert_string_equal(live.printed, "");
    assert_int_equal(seen_events, 0);
    assert_int_not_equal(td_past_restores(td_engine_past(live.engine)), restores);
    assert_string_equal(next_frame(), "61");
    assert_ok(td_engine_frame(live.engine, 0));
    assert_int_equal(seen_events, 1);
    live.printed[0] = '\0';
    seek(0);
    assert_string_equal(live.printed, "");

    seek(UINT64_MAX);
    assert_ok(td_engine_quit(live.engine) && td_engine_advance(live.engine, 5));
    assert_at(100);
    assert_true(td_engine_paused(live.engine) && !td_engine_quitting(live.engine));
    tdi_player_quit(live.run->player);
    assert_ok(td_engine_advance(live.engine, 0));
    assert_true(td_engine_quitting(live.engine));
}

TEST(older_code_before_a_reload_is_approximate_and_fails_nothing) {
    begin_recording();
    record_ticks(40, true);
    reload_rules("G.extra = G.extra + 1");
    note_hash();
    record_ticks(30, true);
    assert_ok(verify());
    assert_contains(live.log, ": 30 ticks, ");
    assert_contains(live.log, "Left out: 40 ticks");

    open_replay();
    assert_contains(live.log, "approximate");
    while (status()->position < 40) {
        assert_true(status()->is_approximate);
        assert_ok(td_engine_advance(live.engine, 15));
    }
    assert_at(40);
    assert_false(status()->is_approximate || status()->divergence.found);
}

TEST(a_new_start_with_the_same_code_hides_no_earlier_divergence) {
    begin_recording();
    record_ticks(40, true);
    tdi_reloader_restart(live.reloader);
    expect_one_load();
    record_ticks(5, true);
    close_window();
    put_rules("if G.n == 10 then G.extra = 42 end");
    assert_refused(verify(), "diverges at tick 10\n");
}

TEST(fields_are_compared_beyond_failed_ticks_and_edits) {
    begin_recording();
    record_edit("set G.trap 21");
    record_ticks(20, true);
    record_ticks(1, false);
    record_edit("set G.trap 0");
    tdi_engine_recover(live.engine);
    record_ticks(5, true);
    close_window();
    put_rules("if G.n == 23 then G.extra = 42 end end) local New = td.singleton('New', { n = 0 })\n"
              "td.system('new', function() New.n = New.n + 1");
    assert_refused(verify(),
                   "of tick 25, these differ first (recorded against now):\n  G.extra: 0 against 42");
    assert_null(strstr(td_error(), "New.n:"));
}

TEST(a_fix_is_tried_at_the_position_where_the_recording_failed) {
    begin_recording();
    reload_rules("if G.n == 25 then error('boom') end");
    record_ticks(24, true);
    record_ticks(1, false);
    open_replay();
    seek(UINT64_MAX);
    assert_at(24);
    assert_refused(td_engine_advance(live.engine, 1), "boom");
    seek(20);
    assert_null(td_engine_failure(live.engine));
    assert_ok(td_engine_advance(live.engine, 9));
    assert_refused(td_engine_advance(live.engine, 9), "boom");

    reload_rules("");
    assert_at(24);
    assert_ok(td_engine_advance(live.engine, 9));
    assert_int_equal(status()->position, 25);
    assert_contains(live.log, "the recorded failure no longer happens");
}

TEST(changed_rules_are_put_right_at_each_keyframe) {
    begin_recording();
    record_ticks(4000, true);
    close_window();
    put_rules("if G.n == 10 then G.extra = 42 end");
    assert_refused(verify(), "diverges at tick 10\n");
    assert_contains(td_error(), "(recorded against now):\n  G.extra: 0 against 42");

    open_replay();
    uint64_t keyframe = tdi_recording_keyframe_before(replay->recording, 3999);
    assert_true(keyframe > 10);
    while (status()->position < keyframe)
        assert_ok(td_engine_advance(live.engine, 500));
    assert_at(keyframe);
    assert_true(status()->is_approximate && status()->divergence.position == 10);

    // Undoing the edit makes the same position exact again.
    seek(50);
    assert_int_not_equal(td_world_hash(live_world()), hashes[50]);
    reload_rules("");
    finish_seek();
    assert_at(50);
    assert_false(status()->is_approximate || status()->divergence.found);
}

TEST(an_unchanged_game_that_diverges_is_sent_to_the_checker) {
    begin_recording();
    record_ticks(12, true);
    assert_ok(tdi_edit_apply(live_world(), "set G.extra 1")); // which the recorder does not hear of
    record_ticks(100, true);
    assert_refused(verify(), "run: tandem check ");
    assert_contains(td_error(), "diverges at tick 13\n");
}

#define REPLAY_TEST(name) cmocka_unit_test_setup_teardown(name, make_scratch, end_test)

int main(void) {
    const struct CMUnitTest tests[] = {
        REPLAY_TEST(every_position_of_an_eventful_run_is_played_stepped_and_sought_alike),
        REPLAY_TEST(a_seek_is_silent_and_the_end_leaves_the_window_open),
        REPLAY_TEST(older_code_before_a_reload_is_approximate_and_fails_nothing),
        REPLAY_TEST(a_new_start_with_the_same_code_hides_no_earlier_divergence),
        REPLAY_TEST(fields_are_compared_beyond_failed_ticks_and_edits),
        REPLAY_TEST(a_fix_is_tried_at_the_position_where_the_recording_failed),
        REPLAY_TEST(changed_rules_are_put_right_at_each_keyframe),
        REPLAY_TEST(an_unchanged_game_that_diverges_is_sent_to_the_checker),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
