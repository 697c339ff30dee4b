#include "live.h"

#include "host/rewind/rewind.h"
#include "tandem/messages.h"
#include "tandem/snapshot.h"

// Prints the count, the presses and the releases so far, and how often a player has joined.
#define RULES(STEP, MORE)                                                         \
    "local G = td.state { count = 0, presses = 0, releases = 0, joins = 0 }\n"    \
    "td.on(td.PlayerJoined, function() G.joins = G.joins + 1 end)\n"              \
    "td.system('count', function()\n"                                             \
    "    G.count = G.count + " #STEP "\n"                                         \
    "    if td.input.pressed.confirm then G.presses = G.presses + 1 end\n"        \
    "    if td.input.released.confirm then G.releases = G.releases + 1 end\n"     \
    "    print(G.count .. ' ' .. G.presses .. G.releases .. G.joins)\n" MORE "\n" \
    "end)\n"

static struct {
    tdi_Attachment attachment;
    int jumps[TDI_JUMP_SCRIPT + 1];
    uint64_t hash; // at the last jump

    double seconds_to_ask; // in each frame
    uint64_t tick_seen;
    td_RewindRange range_seen;
} spy;

static bool hear_jump(tdi_Attachment *self, td_World *world, const tdi_Jump *jump) {
    (void)self;
    spy.jumps[jump->kind]++;
    spy.hash = td_world_hash(world);
    return true;
}

static bool look(const td_Frame *frame, void *user) {
    (void)user;
    spy.tick_seen = td_tick(frame->world);
    spy.range_seen = td_engine_rewind_range(frame->engine);
    return !spy.seconds_to_ask || td_engine_rewind(frame->engine, spy.seconds_to_ask);
}

static void begin_with(const char *sim, const char *input) {
    save_by_rename("sim.lua", sim);
    td_log_redirect(TD_LOG_INFO, keep_log, NULL);
    tdi_RunOptions options = {scratch, .ticks = UINT64_MAX, .threads = 2, .simd = td_simd_best(),
                              .input = input};
    assert_ok(live.run = tdi_run_open(&options));
    assert_ok(tdi_run_begin(live.run, look));
    live.engine = live.run->engine;
    memset(&spy, 0, sizeof spy);
    spy.attachment.jumped = hear_jump;
    tdi_engine_attach(live.engine, &spy.attachment);
    assert_ok(live.reloader = tdi_reloader_create(live.run, live.engine,
                                                  &(tdi_ViewHooks){open_view, reopen_view, close_view}));
    expect_one_load();
}

static int end_run(void **state) {
    tdi_reloader_destroy(live.reloader);
    live.reloader = NULL;
    live.engine = NULL;
    bool ended = tdi_run_end(live.run, true);
    return end_live(state) || !ended;
}

static const char *play(int ticks) {
    while (--ticks > 0)
        next_frame();
    return next_frame();
}

// Returns the world's tick.
static uint64_t go_back(int ticks) {
    assert_ok(td_engine_rewind_ticks(live.engine, ticks));
    assert_string_equal(next_frame(), "");
    assert_null(td_engine_failure(live.engine));
    assert_int_equal(spy.tick_seen, td_tick(live_world()));
    return spy.tick_seen;
}

static void jump_by_edit(tdi_JumpKind kind) {
    assert_ok(td_spawn(live_world(), 0) && tdi_engine_jumped(live.engine, (tdi_Jump){kind}));
}

TEST(a_hold_goes_back_tick_by_tick_and_is_told_once) {
    begin_with(RULES(1, ""), NULL);
    uint64_t hashes[41];
    for (int tick = 1; tick <= 40; tick++) {
        play(1);
        hashes[tick] = td_world_hash(live_world());
    }
    // At 240 frames a second, the parts of ticks add up.
    spy.seconds_to_ask = 1.0 / 240;
    assert_ok(td_engine_frame(live.engine, 0));
    for (int frame = 1; frame <= 60; frame++) {
        assert_string_equal(next_frame(), "");
        assert_int_equal(td_world_hash(live_world()), hashes[spy.tick_seen]);
        assert_true(frame % 4 || spy.tick_seen == 40 - (uint64_t)frame / 4);
    }
    assert_true(spy.range_seen.ticks_back == 25 && spy.range_seen.forward == 0.25);
    spy.seconds_to_ask = 0;
    assert_int_equal(go_back(-5), 30);
    assert_int_equal(spy.jumps[TDI_JUMP_REWIND], 0);
    assert_string_equal(play(1), "31 001");
    assert_true(spy.jumps[TDI_JUMP_REWIND] == 1 && spy.hash == hashes[30] && live.engine->played == 31);
    assert_int_equal(go_back(-5), 31);
    assert_string_equal(play(9), "40 001");
    assert_true(spy.jumps[TDI_JUMP_REWIND] == 1 && td_world_hash(live_world()) == hashes[40]);
}

TEST(players_join_once_however_the_start_is_reached) {
    begin_with(RULES(1, ""), NULL);
    play(5);
    assert_int_equal(go_back(100), 0);
    assert_string_equal(play(3), "3 001");
    assert_int_equal(go_back(3), 0);
    assert_int_equal(go_back(-2), 2);
    assert_string_equal(play(1), "3 001");

    // The joins of a restart wait for a tick that never comes.
    tdi_reloader_restart(live.reloader);
    expect_one_load();
    assert_int_equal(go_back(1), 2);
    assert_int_equal(live.engine->played, 2);
    assert_int_equal(go_back(-1), 0);
    assert_int_equal(live.engine->played, 0);
    assert_int_equal(go_back(1), 2);
    assert_string_equal(play(1), "3 001");
}

TEST(rules_see_the_keys_that_changed_meanwhile) {
    begin_with(RULES(1, ""), NULL);
    play(5);
    td_engine_feed_key(live.engine, TD_KEY_SPACE, true);
    assert_string_equal(play(5), "10 101");
    go_back(2);
    assert_string_equal(play(1), "9 101");
    go_back(6);
    assert_string_equal(play(1), "4 101");
    play(4);
    td_engine_feed_key(live.engine, TD_KEY_SPACE, false);
    assert_string_equal(play(2), "10 111");
    go_back(4);
    assert_string_equal(play(1), "7 111");

    // A tap on the way back is for nobody.
    go_back(5);
    td_engine_feed_key(live.engine, TD_KEY_SPACE, true);
    td_engine_feed_key(live.engine, TD_KEY_SPACE, false);
    go_back(1);
    assert_string_equal(play(1), "2 001");
}

TEST(a_script_plays_again_also_across_a_load) {
    put_text("input", "3 press confirm\n12 release confirm\n16 tap confirm\n");
    char input[TDI_MAX_PATH];
    snprintf(input, sizeof input, "%s", IN_SCRATCH("input"));
    begin_with(RULES(1, ""), input);
    play(4);
    td_Snapshot *saved = td_snapshot_create(live_world());
    play(6);
    assert_ok(td_world_restore(live_world(), saved) &&
              tdi_engine_jumped(live.engine, (tdi_Jump){TDI_JUMP_LOAD}));
    td_snapshot_destroy(saved);
    assert_string_equal(play(10), "14 221");
    uint64_t end = td_world_hash(live_world());
    assert_int_equal(go_back(7), 7);
    assert_int_equal(live.engine->played, 13);
    play(7);
    assert_int_equal(td_world_hash(live_world()), end);
    assert_int_equal(go_back(11), 9);
    assert_string_equal(play(11), "20 221");
}

TEST(requests_are_not_made_twice_and_a_load_is_answered_again) {
    begin_with(RULES(1,
                     "if td.input.pressed.cancel then td.load('a') elseif G.count == 3 then td.save('a') "
                     "end") "td.on(td.Loaded, function(answer) G.count = G.count + 100 * #answer.slot end)\n"
                            "td.on(td.Saved, function() G.releases = G.releases + 1 end)\n",
               NULL);
    assert_string_equal(play(8), "8 011");
    assert_int_equal(go_back(2), 6);
    assert_string_equal(play(2), "8 011");
    td_engine_feed_key(live.engine, TD_KEY_ESCAPE, true);
    play(1);
    td_engine_feed_key(live.engine, TD_KEY_ESCAPE, false);
    assert_string_equal(play(4), "107 001");
    assert_int_equal(go_back(4), 3);
    assert_string_equal(play(4), "107 001");
    assert_int_equal(go_back(5), 8);
    assert_string_equal(play(2), "10 011");
    assert_int_equal(spy.jumps[TDI_JUMP_LOAD], 1);
}

TEST(an_answer_comes_again_to_a_world_that_has_asked_and_not_heard) {
    begin_with(
        RULES(1, "if G.count == 3 then td.save('a') td.list_saves() end") "td.on(td.Saved, function() "
                                                                          "G.presses = G.presses + 1 end)\n"
                                                                          "td.on(td.SavesListed, "
                                                                          "function(list) G.releases = "
                                                                          "G.releases + #list.slots end)\n",
        NULL);
    assert_string_equal(play(8), "8 111");
    // To just after the answers, between, between once more, before the request, and between again.
    static const int distances[] = {4, 5, 5, 6, 5};
    for (int i = 0; i < TD_COUNT(distances); i++) {
        assert_int_equal(go_back(distances[i]), 8 - distances[i]);
        assert_string_equal(play(distances[i]), "8 111");
    }
}

TEST(a_failure_ends_by_going_back_and_a_pause_stays) {
    begin_with(RULES(1, "if G.count == 10 and G.presses == 0 then error('late') end"), NULL);
    play(12);
    assert_contains(td_engine_failure(live.engine), "late");
    assert_int_equal(go_back(3), 6);
    td_engine_feed_key(live.engine, TD_KEY_SPACE, true);
    assert_string_equal(play(6), "12 101");

    td_engine_set_paused(live.engine, true);
    assert_int_equal(go_back(4), 8);
    assert_string_equal(play(3), "");
    assert_int_equal(go_back(-1), 9);
    assert_int_equal(spy.jumps[TDI_JUMP_REWIND], 1);
    td_engine_single_step(live.engine);
    assert_string_equal(play(1), "10 101");
    assert_true(spy.jumps[TDI_JUMP_REWIND] == 2 && td_engine_paused(live.engine));
}

TEST(an_edit_can_be_undone_and_one_in_the_past_is_told_whole) {
    begin_with(RULES(1, ""), NULL);
    play(5);
    jump_by_edit(TDI_JUMP_EDIT);
    play(5);
    double moved;
    assert_ok(tdi_rewind_now(live.engine, 5.0 / 60, &moved));
    assert_true(moved == 5.0 / 60 && td_entity_count(live_world()) == 1);
    assert_int_equal(go_back(1), 4);
    assert_int_equal(td_entity_count(live_world()), 0);
    jump_by_edit(TDI_JUMP_EDIT);
    assert_refused(tdi_rewind_now(live.engine, -1, &moved), "nothing later");
    play(1);
    assert_true(spy.jumps[TDI_JUMP_EDIT] == 1 && spy.jumps[TDI_JUMP_SCRIPT] == 1 &&
                !spy.jumps[TDI_JUMP_REWIND]);
    assert_ok(tdi_rewind_now(live.engine, 1e300, &moved));
    assert_true(moved == 5.0 / 60);
    assert_refused(tdi_rewind_now(live.engine, 1, &moved), "nothing earlier");
    assert_refused(td_engine_rewind(live.engine, __builtin_nan("")), "seconds is nan");
}

TEST(the_past_of_old_code_goes_on_with_the_new) {
    begin_with("td.singleton('Extra', { more = td.vec2(1, 2) })\n" RULES(1, ""), NULL);
    play(10);
    save_by_rename("sim.lua", "td.singleton('Extra', { more = true })\n" RULES(100, ""));
    expect_one_load();
    assert_string_equal(play(3), "310 001");
    assert_int_equal(go_back(2), 11);
    live.log[0] = '\0';
    assert_int_equal(go_back(4), 7);
    assert_contains(live.log, "Extra.more");
    live.log[0] = '\0';
    assert_int_equal(go_back(1), 6);
    assert_string_equal(live.log, "");
    assert_string_equal(play(2), "206 001");
    assert_int_equal(go_back(1), 7);
    assert_string_equal(play(1), "206 001");
}

TEST(the_budget_is_the_games_to_choose) {
    save_by_rename("game.json", "{\"limits\": {\"rewind_mib\": 0}}");
    begin_with(RULES(1, ""), NULL);
    play(3);
    assert_refused(td_engine_rewind(live.engine, 1), "limits.rewind_mib is 0");
    assert_int_equal(spy.range_seen.ticks_back, 0);

    save_by_rename("game.json", "{\"limits\": {\"rewind_mib\": 1}}");
    expect_one_load();
    play(3);
    assert_int_equal(go_back(100), 3);

    // Play goes on through a time in which the state does not fit.
    td_Entity *crowd = calloc(70000, sizeof *crowd);
    assert_ok(crowd && td_spawn_many(live_world(), 0, 70000, crowd));
    free(crowd);
    assert_string_equal(play(5), "8 001");
    assert_contains(live.log, "larger than the history's budget of 1 MiB; raise limits.rewind_mib");
    assert_int_equal(go_back(2), 8);
    tdi_reloader_restart(live.reloader);
    expect_one_load();
    play(70);
    assert_int_equal(go_back(5), 65);
    assert_int_equal(live.engine->played, 65);
}

#define RUN_TEST(name) cmocka_unit_test_setup_teardown(name, make_scratch, end_run)

int main(void) {
    const struct CMUnitTest tests[] = {
        RUN_TEST(a_hold_goes_back_tick_by_tick_and_is_told_once),
        RUN_TEST(players_join_once_however_the_start_is_reached),
        RUN_TEST(rules_see_the_keys_that_changed_meanwhile),
        RUN_TEST(a_script_plays_again_also_across_a_load),
        RUN_TEST(requests_are_not_made_twice_and_a_load_is_answered_again),
        RUN_TEST(an_answer_comes_again_to_a_world_that_has_asked_and_not_heard),
        RUN_TEST(a_failure_ends_by_going_back_and_a_pause_stays),
        RUN_TEST(an_edit_can_be_undone_and_one_in_the_past_is_told_whole),
        RUN_TEST(the_past_of_old_code_goes_on_with_the_new),
        RUN_TEST(the_budget_is_the_games_to_choose),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
