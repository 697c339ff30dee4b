#include "live.h"

#include "tandem/debug.h"
#include "tandem/messages.h"

// Prints how often it has been called, times `STEP`, before what the arguments give.
#define COUNTER(STEP, MORE)               \
    "local G = td.state { count = 0 }\n"  \
    "td.system('count', function()\n"     \
    "    G.count = G.count + " #STEP "\n" \
    "    print(G.count" MORE ")\n"        \
    "end)\n"

static void begin_with(const char *sim) {
    save_by_rename("sim.lua", sim);
    open_live(NULL);
    expect_one_load();
}

TEST(every_save_gives_one_reload_that_keeps_the_world) {
    begin_with(COUNTER(1, ""));
    assert_int_equal(live.view.start, TDI_VIEW_FIRST);
    assert_string_equal(next_frame(), "1");
    td_Jobs *jobs = live.engine->jobs;
    uint64_t hash = td_world_hash(live_world());
    save_by_rename("sim.lua", COUNTER(10, ""));
    expect_one_load();
    assert_int_equal(td_world_hash(live_world()), hash);
    assert_string_equal(next_frame(), "11");
    save_by_rename("sim.lua", COUNTER(20, ""));
    expect_one_load();
    assert_string_equal(next_frame(), "31");
    save_in_place("sim.lua", COUNTER(30, ""));
    expect_one_load();
    assert_string_equal(next_frame(), "61");
    assert_int_equal(td_tick(live_world()), 4);
    assert_ptr_equal(live.engine->jobs, jobs);
    assert_true(live.view.start == TDI_VIEW_RELOAD && live.view.opened == live.view.closed);
    assert_contains(live.log, "reloaded sim.lua in ");
}

TEST(a_half_written_file_keeps_the_last_good_version) {
    begin_with("-- The rules.\n" COUNTER(1, ""));
    assert_string_equal(next_frame(), "1");
    FILE *file = begin_saving("sim.lua", "");
    wait_ms(2000);
    assert_string_equal(next_frame(), "2");
    // This much would load, and drop the count.
    assert_true(fputs("-- The rules.\n", file) >= 0 && fflush(file) == 0);
    wait_ms(400);
    assert_string_equal(next_frame(), "3");
    end_saving(file, "sim.lua", COUNTER(10, ""));
    expect_one_load();
    assert_string_equal(next_frame(), "13");

    assert_ok(tdi_file_remove(IN_SCRATCH("sim.lua")));
    wait_ms(2000);
    assert_string_equal(next_frame(), "23");
    save_by_rename("sim.lua", COUNTER(100, ""));
    expect_one_load();
    assert_string_equal(next_frame(), "123");
}

TEST(changed_types_migrate_by_name) {
    begin_with("local Foe = td.component('Foe', { hp = 3, speed = 1, rage = 0 })\n"
               "td.start(function() td.spawn { Foe = { hp = 7 } } end)\n");
    next_frame();
    save_by_rename("sim.lua", "td.component('Friend', {})\n"
                              "local Foe = td.component('Foe', { armour = 5, hp = 4, speed = 2 })\n"
                              "td.start(function() error('a reload does not start the game') end)\n"
                              "td.system('show', { each = { Foe } }, function(e, foe)\n"
                              "    print(foe.armour, foe.hp, foe.speed)\n"
                              "end)\n");
    expect_one_load();
    assert_string_equal(next_frame(), "5\t7\t2");
}

TEST(a_failed_load_pauses_until_it_is_fixed) {
    begin_with(COUNTER(1, ""));
    next_frame();
    const td_World *world = live_world();
    save_by_rename("sim.lua", COUNTER(1, " +"));
    expect_failure("sim.lua:4:");
    assert_int_equal(live.failures, 1);
    assert_string_equal(next_frame(), "");
    save_by_rename("sim.lua", COUNTER(1, "") "require 'extra'\n");
    expect_failure("sim.lua:6:");
    assert_ptr_equal(live_world(), world);
    save_by_rename("extra.lua", "return {}\n");
    expect_one_load();
    assert_string_equal(next_frame(), "2");
    save_by_rename("extra.lua", "error('broken')\n");
    expect_failure("extra.lua:1: broken");
    td_engine_set_paused(live.engine, false);
    assert_string_equal(next_frame(), "3");
}

TEST(a_game_that_never_loaded_starts_once_it_is_fixed) {
    save_by_rename("sim.lua", "td.start(function()\n error('too soon') end)\n");
    open_live(NULL);
    expect_failure("sim.lua:2: too soon");
    next_frame();
    save_by_rename("sim.lua",
                   COUNTER(1, ", td.tick(), td.player_present(1)") "td.start(function() G.count = 5 end)");
    expect_one_load();
    assert_int_equal(live.view.start, TDI_VIEW_FIRST);
    assert_string_equal(next_frame(), "6\t1\ttrue");
}

TEST(a_failed_tick_goes_on_from_the_last_good_one) {
    begin_with(COUNTER(1, ", assert(G.count < 3, 'too many')"));
    for (int i = 0; i < 5; i++)
        next_frame();
    assert_contains(td_engine_failure(live.engine), "sim.lua:4: too many");
    assert_int_equal(td_tick(live_world()), 2);
    save_by_rename("sim.lua", COUNTER(1, ", td.tick()"));
    expect_one_load();
    assert_string_equal(next_frame(), "3\t3");
}

TEST(debug_shapes_stay_if_the_tick_after_a_reload_fails) {
    begin_with(COUNTER(1, ", td.debug_text('count ' .. G.count, td.vec2(1, 2))"));
    next_frame();
    next_frame();
    save_by_rename("sim.lua", COUNTER(1, ", error('broken')"));
    expect_one_load();
    next_frame();
    assert_contains(td_engine_failure(live.engine), "broken");
    td_DebugShapes debug = td_debug_shapes(live_world());
    assert_int_equal(debug.count, 1);
    assert_string_equal(debug.shapes[0].text, "count 2");
    save_by_rename("sim.lua", COUNTER(1, ""));
    expect_one_load();
    next_frame();
    assert_int_equal(td_debug_shapes(live_world()).count, 0);
}

TEST(a_fix_for_the_first_tick_starts_again) {
    begin_with(COUNTER(1, ", assert(G.count > 0)") "td.start(function() G.count = -9 end)");
    next_frame();
    assert_non_null(td_engine_failure(live.engine));
    save_by_rename("sim.lua", COUNTER(1, ", assert(G.count > 0)") "td.start(function() G.count = 9 end)");
    expect_one_load();
    assert_string_equal(next_frame(), "10\ttrue");
}

TEST(a_restart_is_a_new_game) {
    begin_with(COUNTER(1, ", math.random(1000000)"));
    next_frame();
    uint64_t hash = td_world_hash(live_world());
    next_frame();
    td_engine_set_paused(live.engine, true);
    tdi_reloader_restart(live.reloader);
    expect_one_load();
    assert_int_equal(live.view.start, TDI_VIEW_RESTART);
    next_frame();
    assert_int_equal(td_world_hash(live_world()), hash);
    assert_contains(tdi_reloader_news(live.reloader), "restarted in ");
}

#define KEYS COUNTER(1, ", td.input.confirm, td.input.pressed.confirm, td.input.pressed.cancel")

TEST(keys_and_the_pause_are_kept) {
    begin_with(KEYS);
    td_engine_feed_key(live.engine, TD_KEY_SPACE, true);
    assert_string_equal(next_frame(), "1\ttrue\ttrue\tfalse");
    td_engine_feed_key(live.engine, TD_KEY_BACKSPACE, true);
    td_engine_set_paused(live.engine, true);
    save_by_rename("sim.lua", KEYS "(");
    expect_failure("sim.lua:6:");
    save_by_rename("sim.lua", KEYS);
    save_by_rename("game.json", "{\"actions\": {\"cancel\": {\"button\": \"backspace\"},"
                                "\"confirm\": {\"button\": \"space\"}}}");
    expect_one_load();
    assert_contains(tdi_reloader_news(live.reloader), " and 1 more in ");
    assert_string_equal(next_frame(), "");
    td_engine_set_paused(live.engine, false);
    assert_string_equal(next_frame(), "2\ttrue\tfalse\ttrue");
}

TEST(a_view_that_fails_to_open_undoes_the_reload) {
    begin_with(KEYS);
    td_engine_feed_key(live.engine, TD_KEY_SPACE, true);
    next_frame();
    live.view.refuses = true;
    save_by_rename("sim.lua", COUNTER(100, ", 'this is the version that was refused, and never runs'"));
    expect_failure("the view refuses");
    td_engine_set_paused(live.engine, false);
    assert_string_equal(next_frame(), "2\ttrue\tfalse\tfalse");
    td_engine_feed_key(live.engine, TD_KEY_SPACE, false);
    assert_string_equal(next_frame(), "3\tfalse\tfalse\tfalse");
}

TEST(a_change_to_the_view_leaves_the_world_alone) {
    save_by_rename("view.lua", "local one\n");
    begin_with(COUNTER(1, ""));
    const tdi_Game *game = live.run->game;
    save_by_rename("view.lua", "local = two\n");
    expect_failure("view.lua:1:");
    save_by_rename("view.lua", "local three\n");
    expect_one_load();
    assert_ptr_equal(live.run->game, game);
    assert_true(live.view.opened == 1 && live.view.reopened == 2);

    // Rules that were saved meanwhile are not forgotten.
    save_by_rename("view.lua", "local = four\n");
    save_by_rename("sim.lua", COUNTER(7, ""));
    expect_failure("view.lua:1:");
    save_by_rename("view.lua", "local five --\n");
    expect_one_load();
    assert_string_equal(next_frame(), "7");
}

TEST(a_waiting_command_is_carried_over) {
    begin_with("td.command('Buy', { price = 4 })\n");
    next_frame();
    double price = 9;
    assert_ok(td_engine_command(live.engine, 0, td_type_find(live_world(), "Buy"), &price));
    save_by_rename("sim.lua", "td.on(td.command('Buy', { count = 2, price = 4 }), function(buy)\n"
                              "    print(buy.count, buy.price)\n"
                              "end)\n");
    expect_one_load();
    assert_string_equal(next_frame(), "2\t9");
    assert_string_equal(next_frame(), "");
}

TEST(scripted_input_goes_on_where_it_was) {
    save_by_rename("sim.lua", KEYS);
    open_live(SCRATCH_FILE("input.txt", "1 press confirm\n3 tap cancel\n"));
    expect_one_load();
    next_frame();
    save_by_rename("sim.lua", KEYS);
    expect_one_load();
    assert_string_equal(next_frame(), "2\ttrue\tfalse\tfalse");
    assert_string_equal(next_frame(), "3\ttrue\tfalse\ttrue");
}

TEST(the_manifest_is_reloaded_but_the_tick_rate_waits_for_a_restart) {
    begin_with(COUNTER(1, ""));
    next_frame();
    save_by_rename("game.json", "{\n\"tick_rate\": 0}");
    expect_failure("game.json:2: tick_rate is 0");
    save_by_rename("game.json", "{\n\"tick_rate\": 30}");
    expect_one_load();
    assert_int_equal(td_tick_rate(live_world()), 60);
    assert_contains(live.log, "takes effect when the game restarts");
    tdi_reloader_restart(live.reloader);
    expect_one_load();
    assert_int_equal(td_tick_rate(live_world()), 30);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        LIVE_TEST(every_save_gives_one_reload_that_keeps_the_world),
        LIVE_TEST(a_half_written_file_keeps_the_last_good_version),
        LIVE_TEST(changed_types_migrate_by_name),
        LIVE_TEST(a_failed_load_pauses_until_it_is_fixed),
        LIVE_TEST(a_game_that_never_loaded_starts_once_it_is_fixed),
        LIVE_TEST(a_failed_tick_goes_on_from_the_last_good_one),
        LIVE_TEST(debug_shapes_stay_if_the_tick_after_a_reload_fails),
        LIVE_TEST(a_fix_for_the_first_tick_starts_again),
        LIVE_TEST(a_restart_is_a_new_game),
        LIVE_TEST(keys_and_the_pause_are_kept),
        LIVE_TEST(a_view_that_fails_to_open_undoes_the_reload),
        LIVE_TEST(a_change_to_the_view_leaves_the_world_alone),
        LIVE_TEST(a_waiting_command_is_carried_over),
        LIVE_TEST(scripted_input_goes_on_where_it_was),
        LIVE_TEST(the_manifest_is_reloaded_but_the_tick_rate_waits_for_a_restart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
