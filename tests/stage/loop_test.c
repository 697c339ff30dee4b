// What a view in Lua sends, and how it drives the loop.
#include "stage.h"

#include "base/assets/kinds/sound.h"
#include "support/assets.h"
#include "tandem/loading.h"
#include "tandem/saves.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#define MOVES                                                                                     \
    "local G = td.state { slot = 1, path = td.list_of(td.i32()), by = 0 }\n"                      \
    "local Move = td.command('Move', { to = td.i32(), path = td.list_of(td.i32()) })\n"           \
    "td.on(Move, function(move, player) G.slot, G.path, G.by = move.to, move.path, player end)\n" \
    "return { G = G, Move = Move }"

// In no frame may a command be both pending and landed, or neither.
TEST(a_command_is_pending_until_its_tick_is_seen) {
    static const int paces[][6] = {{1, 1, 1, 1, 1, 1}, {0, 0, 0, 1, 0, 0}, {3, 0, 2, 0, 4, 0}};
    static const char *const expected[] = {"1 1;1 1;7 0;7 0;7 0;7 0;", "1 1;1 1;1 1;1 1;7 0;7 0;",
                                           "1 1;1 1;1 1;7 0;7 0;7 0;"};
    for (int i = 0; i < TD_COUNT(paces); i++) {
        open_game(MOVES,
                  "local sim, sent = require 'sim', false\n"
                  "td.draw(function()\n"
                  "    if not sent then td.send_command(sim.Move, { to = 7, path = { 4, 5 } }, 2) end\n"
                  "    sent = true\n"
                  "    local pending = td.pending_commands(sim.Move)\n"
                  "    local path = pending[1] and pending[1].path or sim.G.path\n"
                  "    assert(path[1] == 4 and path[2] == 5 and (pending[1] or sim.G.by == 2))\n"
                  "    assert(#td.pending_commands(sim.Move, 1) == 0)\n"
                  "    print(sim.G.slot .. ' ' .. #pending)\n"
                  "end)");
        for (int frame = 0; frame < TD_COUNT(paces[i]); frame++)
            run_frame(paces[i][frame]);
        assert_string_equal(take_printed(), expected[i]);
    }
    assert_fails(MOVES, "td.draw(function()\ntd.send_command(require('sim').Move, { too = 1 }) end)",
                 "view.lua:2:", "did you mean 'to'?");
    assert_fails(MOVES, "td.draw(function()\ntd.send_command(td.Hit) end)",
                 "view.lua:2:", "Hit is no command");
}

TEST(the_view_reads_devices) {
    open_game(
        "",
        "td.draw(function()\n"
        "    print(td.key_down('a'), td.key_pressed('a'), td.key_presses('b'), td.pointer(), td.wheel())\n"
        "end)");
    td_engine_feed_key(stage.engine, TD_KEY_A, true);
    for (int i = 0; i < 4; i++)
        td_engine_feed_key(stage.engine, TD_KEY_B, i % 2 == 0);
    td_engine_feed_pointer(stage.engine, td_vec2(3, 4));
    td_engine_feed_wheel(stage.engine, -1.5f);
    show(1);
    assert_string_equal(take_printed(), "true\ttrue\t2\t<3, 4>\t-1.5;true\tfalse\t0\t<3, 4>\t0;");
}

TEST(the_view_binds_keys) {
    open_game("td.system('read', function() print(td.input.move, td.input.heading) end)",
              "td.unbind(1, 'move') td.bind(1, 'move', 'k', td.vec2(0, -1)) td.set_heading(1, 0.5)");
    td_engine_feed_key(stage.engine, TD_KEY_K, true);
    td_engine_feed_key(stage.engine, TD_KEY_D, true);
    run_frame(1);
    assert_string_equal(take_printed(), "<0, -1>\t0.5;");
}

TEST(the_view_drives_the_loop) {
    open_game("",
              "local steps = {\n"
              "    function() td.set_speed(2) td.set_frame_cap(30) td.set_schedule('fork-join', 3) end,\n"
              "    function() print(td.speed(), #td.tick_times(), td.schedule()) td.set_paused(true) end,\n"
              "    function() print(td.tick(), td.paused(), td.failure()) td.single_step() end,\n"
              "    function() print(td.ask_hash()) end,\n"
              "    function() print(td.tick(), td.ask_hash()) td.quit() end,\n"
              "}\n"
              "td.draw(function() table.remove(steps, 1)() end)");
    while (!td_engine_quitting(stage.engine))
        assert_ok(td_engine_frame(stage.engine, TICK_NS));
    char expected[100];
    snprintf(expected, sizeof expected, "2\t1\tfork-join\t3;3\ttrue\tnil;nil;4\t%016" PRIx64 ";",
             td_world_hash(stage.game->world));
    assert_string_equal(take_printed(), expected);
}

static bool start_again(td_World *world, void *user) {
    (void)world, (void)user;
    return tdi_game_start(stage.game);
}

TEST(the_view_saves_loads_and_keeps_settings) {
    open_game(
        "local G = td.state { ticks = 0 }\n"
        "td.system('count', function() G.ticks = G.ticks + 1 end)\n"
        "return G",
        "local G, frame = require 'sim', 0\n"
        "td.on_reset(function(why) print(why, G.ticks) end)\n"
        "td.draw(function()\n"
        "    frame = frame + 1\n"
        "    for _, o in ipairs(td.save_outcomes()) do print(o.what, o.slot, o.failure) end\n"
        "    if frame == 1 then td.save('a', 'note') td.load('b') end\n"
        "    if frame == 2 then print(td.saves()[1].note, td.saves()[1].date_text) td.restart() end\n"
        "    if frame == 3 then td.load('a') td.set_setting('on', false) td.set_setting('key', 'w') end\n"
        "    if frame == 4 then\n"
        "        print(td.setting('on', true), td.setting('key', 'a'), td.setting('volume', 0.5))\n"
        "        print(select(2, pcall(td.setting, 'a b', 1)):match('td.setting: the name has'))\n"
        "    end\n"
        "end)");
    td_Saves *saves = td_saves_open(
        &(td_SavesOptions){"stage", .in_memory = true, .repeatable = true, .start = start_again});
    assert_ok(td_engine_use_saves(stage.engine, saves));
    for (int frame = 0; frame < 4; frame++)
        run_frame(2);
    assert_string_equal(take_printed(), "start\t0;save\ta\tnil;load\tb\tnothing is saved in this slot;"
                                        "note\t1970-01-01 00:00;restart\t0;load\t2;load\ta\tnil;"
                                        "false\tw\t0.5;td.setting: the name has;");
    assert_ok(td_saves_close(saves, NULL));
}

TEST(the_view_keeps_and_releases_assets) {
    const TestAsset files[] = {{"a.txt", TD_ASSET_BYTES, "12345", 5}, {"b.txt", TD_ASSET_BYTES, "123", 3}};
    td_Assets *assets = stage.assets = test_assets(NULL, files, 2);
    open_game(
        "", "td.keep('a.txt', 'high')\n"
            "td.set_asset_budget(1000)\n"
            "print(td.asset_state('b.txt'), select(2, pcall(td.preload, 'b.txt', 'now')))\n"
            "local steps = {\n"
            "    { 'ready unloaded 5', function() td.preload('b.txt') end },\n"
            "    { 'ready ready 8', td.release },\n"
            "    { 'unloaded ready 3', function() print(td.loading().budget, td.loading().peak) end },\n"
            "}\n"
            "td.draw(function()\n"
            "    local now = { td.asset_state('a.txt'), td.asset_state('b.txt'), td.loading().used }\n"
            "    if steps[1] and table.concat(now, ' ') == steps[1][1] then table.remove(steps, 1)[2]() end\n"
            "end)");
    assert_contains(take_printed(), "unloaded\tview.lua:3: td.preload: 'priority' cannot be 'now'");
    for (int frame = 0; frame < 6; frame++) {
        tdi_assets_set_jobs(assets, NULL); // so each frame does what is wanted
        run_frame(1);
    }
    assert_string_equal(take_printed(), "1000\t8;");
    assert_refused(td_engine_keep(stage.engine, 0x1f, TD_PRIORITY_LOW), "no pack has the asset @1f");
    assert_refused(td_engine_preload(stage.engine, td_asset_find(assets, "a.txt"), 3), "priority is 3");
    assert_refused(td_engine_set_asset_budget(stage.engine, 0), "bytes is 0");
}

TEST(the_view_reads_sounds_and_a_beep_for_a_missing_one) {
    const tdi_SoundNote note = {TDI_SOUND_VERSION, 22050, 2, 1};
    td_Assets *assets = stage.assets =
        test_assets(&(tdi_AssetOptions){.is_synchronous = true},
                    &(TestAsset){"a.wav", TD_ASSET_SOUND, "abcd", 4, &note}, 1);
    open_game("", "td.draw(function()\n"
                  "    local a = td.sound_data('a.wav')\n"
                  "    print(a.samples, a.frames, a.channels, a.rate, a.is_placeholder)\n"
                  "    print(td.sound_data('@1f').is_placeholder)\n"
                  "end)");
    run_frame(1);
    assert_contains(take_printed(), "abcd\t1\t2\t22050\tfalse;");
    test_assets_mount(assets, &(TestAsset){"a.wav", TD_ASSET_SOUND, "wxyz", 4, &note}, 1, NULL);
    run_frame(1);
    assert_string_equal(take_printed(), "wxyz\t1\t2\t22050\tfalse;true;");

    td_SoundData beep = td_engine_sound_data(stage.engine, 0x1f);
    assert_true(beep.is_placeholder && beep.channels == 1 && beep.frames == beep.rate * 80 / 1000);
    for (int i = 0; i < beep.frames; i++)
        assert_true(fabs(beep.samples[i] - 8000 * sin(2 * M_PI * 1000 * i / beep.rate)) < 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(a_command_is_pending_until_its_tick_is_seen),
        STAGE_TEST(the_view_reads_devices),
        STAGE_TEST(the_view_binds_keys),
        STAGE_TEST(the_view_keeps_and_releases_assets),
        STAGE_TEST(the_view_reads_sounds_and_a_beep_for_a_missing_one),
        STAGE_TEST(the_view_drives_the_loop),
        STAGE_TEST(the_view_saves_loads_and_keeps_settings),
    };
    return cmocka_run_group_tests(tests, open_canvas, close_canvas);
}
