// What a view in Lua reads and hears.
#include "stage.h"

#include "tandem/tandem.h"

#include <stdio.h>

TEST(the_first_game_plays) {
    open_game("local G = td.state { pos = td.vec2(0, 0), coin = td.vec2(3, 2), score = 0 }\n"
              "td.system('play', function()\n"
              "  G.pos = G.pos + td.input.move * 6 * td.dt\n"
              "  if G.pos:distance(G.coin) < 0.8 then\n"
              "    G.score = G.score + 1\n"
              "    G.coin = td.vec2(math.random(-7, 7), math.random(-4, 4))\n"
              "  end\n"
              "end)\n"
              "td.draw(function()\n"
              "  td.circle(G.pos, 0.5, 'skyblue')\n"
              "  td.circle(G.coin, 0.3, 'gold')\n"
              "  td.text('Score: ' .. G.score, 20, 20)\n"
              "end)",
              NULL);
    show(0);
    assert_at(0, 0, 135, 206, 235);
    assert_at(3, 2, 255, 215, 0);
    uint8_t score[28][WIDTH][4];
    memcpy(score, picture[20], sizeof score);
    td_engine_feed_key(stage.engine, TD_KEY_D, true);
    show(30);
    assert_at(3, 0, 135, 206, 235);
    assert_memory_equal(score, picture[20], sizeof score);
    td_engine_feed_key(stage.engine, TD_KEY_D, false);
    td_engine_feed_key(stage.engine, TD_KEY_W, true);
    show(20);
    assert_at(3, 2, 135, 206, 235);
}

TEST(loading_is_heard_once_and_hooks_run_only_in_the_view) {
    open_game(
        "print('sim') td.draw(function() print('draw') end) td.background(function() print('back') end)\n"
        "td.system('rule', function() end)",
        "print('view') td.draw(function(dt) print(math.floor(dt * 60 + 0.5)) end)");
    run_frame(3);
    assert_string_equal(take_printed(), "sim;view;back;draw;3;");
}

#define COUNTER                                                                                         \
    "local G = td.state { count = 0, list = td.list_of(td.i32()) }\n"                                   \
    "local Tag = td.component('Tag', { born = 0 })\n"                                                   \
    "td.system('count', function()\n"                                                                   \
    "    G.count = G.count + 1; table.insert(G.list, G.count); td.spawn { Tag = { born = G.count } }\n" \
    "end)\n"                                                                                            \
    "return { G = G, Tag = Tag }"

TEST(the_past_holds_whatever_is_first_read_late) {
    open_game(COUNTER, "local sim = require 'sim'\n"
                       "local function count() return sim.G.count end\n"
                       "td.draw(function()\n"
                       "    if td.tick() < 4 then return end\n"
                       "    local sum = 0\n"
                       "    for e, tag in td.query(td.type_find('Tag')) do\n"
                       "        sum = sum + tag.born + td.get(e, sim.Tag).born\n"
                       "    end\n"
                       "    print(sum, #sim.G.list, count(), td.previous(count), count())\n"
                       "end)");
    run_frame(1);
    run_frame(3);
    run_frame(50);
    assert_string_equal(take_printed(), "20\t4\t4\t3\t4;");
}

TEST(a_write_points_to_commands) {
    static const char *const writes[] = {
        "sim.G.count = 1",
        "table.insert(sim.G.list, 1)",
        "for _, tag in td.query(sim.Tag) do tag.born = 0 end",
        "for _, tag in td.query(td.write(sim.Tag)) do tag.born = 0 end",
        "for e in td.query(sim.Tag) do td.get(e, sim.Tag).born = 0 end",
        "for e in td.query(sim.Tag) do td.despawn(e) end",
        "td.spawn { Tag = {} }",
    };
    for (int i = 0; i < TD_COUNT(writes); i++) {
        char view[200];
        snprintf(view, sizeof view, "local sim = require 'sim'\ntd.draw(function()\n%s\nend)", writes[i]);
        assert_fails(COUNTER, view, "view.lua:3:", "td.send_command");
    }
    assert_fails(COUNTER, "print(require('sim').G.count)", "view.lua:1:", "td.draw");
}

TEST(rules_cannot_draw) {
    assert_fails("td.system('a', function()\ntd.circle(td.vec2(), 1)\nend)", "",
                 "sim.lua:2:", "td.debug_circle");
    assert_fails("\ntd.text('a', 1, 1)", "", "sim.lua:2:", "inside td.draw(");
    assert_fails("td.system('a', function()\ntd.key_down('a')\nend)", "", "sim.lua:2:", "td.input");
    assert_fails("td.system('a', function()\ntd.draw(print)\nend)", "", "sim.lua:2:", "top level");
}

// Rules are refused each function that view/api/ defines, and never told that there is none.
TEST(rules_know_every_name_of_the_view) {
    static const char folder[] = TANDEM_SOURCE_DIR "/src/host/script/lua/view/api";
    tdi_TextBuilder sim = {.allocator = td_system_allocator()};
    tdi_FolderList files;
    assert_ok(tdi_folder_list(folder, &files));
    int names = 0;
    tdi_text_append(&sim, "td.start(function()\n");
    for (int i = 0; i < files.count; i++) {
        char path[TDI_MAX_PATH], *text, name[64];
        assert_ok(tdi_path_format(path, "%s/%s", folder, files.entries[i].name));
        assert_ok(text = tdi_file_read(path, NULL));
        for (const char *at = text; (at = strstr(at + 1, "\nfunction td.")); names++) {
            assert_int_equal(sscanf(at, "\nfunction td.%63[^(]", name), 1);
            tdi_text_printf(&sim, "assert(select(2, pcall(td.%s)):find('belongs to the view'), '%s')\n", name,
                            name);
        }
        free(text);
    }
    tdi_text_append(&sim, "print('checked') end)");
    open_game(tdi_text_string(&sim), NULL);
    assert_true(names > 40);
    assert_string_equal(take_printed(), "checked;");
    tdi_text_free(&sim);
    tdi_folder_list_free(&files);
}

TEST(a_pose_is_between_ticks) {
    open_game("td.start(function()\n"
              "    td.spawn { Transform = {}, Velocity = { linear = td.vec2(240, 0) }, Transform3 = {} }\n"
              "end)",
              "td.draw(function()\n"
              "    if td.tick() == 0 then return end\n"
              "    for e in td.query(td.Velocity) do\n"
              "        local at, angle, scale = td.pose(e)\n"
              "        print(('%.3f %.3f'):format(at.x, td.alpha()), angle, scale, td.pose3(e))\n"
              "    end\n"
              "    print(td.pose(nil), (td.pose(12345)))\n"
              "end)");
    assert_ok(td_engine_frame(stage.engine, 2 * TICK_NS + TICK_NS / 4) && td_engine_frame(stage.engine, 0));
    assert_string_equal(take_printed(),
                        "5.000 0.250\t0\t<1, 1>\t<0, 0, 0>\t<0, 0, 0, 1>\t<1, 1, 1>;nil\tnil;");
}

TEST(poses_follow_entities_that_come_and_go) {
    open_game(
        "td.system('churn', function()\n"
        "    for e in td.query(td.Transform) do if math.random(4) == 1 then td.despawn(e) end end\n"
        "    for i = 1, 200 do\n"
        "        td.spawn { Transform = { angle = i }, Velocity = { linear = td.vec2(i, td.tick()) } }\n"
        "    end\n"
        "end)",
        "local seen = {}\n"
        "td.draw(function()\n"
        "    for e in td.query(td.Transform) do seen[e] = true end\n"
        "    for e in pairs(seen) do\n"
        "        local at = td.get(e, td.Transform)\n"
        "        assert(at and td.pose(e):distance(at.position) < 1e-4 or not at and not td.pose(e))\n"
        "    end\n"
        "    if td.tick() == 12 then print(td.entity_count() > 512) end\n"
        "end)");
    for (int i = 0; i <= 12; i++)
        run_frame(1);
    assert_string_equal(take_printed(), "true;");
}

TEST(events_come_once_in_the_order_of_their_ticks) {
    for (int ticks = 1; ticks <= 4; ticks *= 2) {
        open_game("local A, B = td.event('A', { n = 0 }), td.event('B')\n"
                  "td.on(A, function(a, tick) print('A' .. a.n .. '@' .. tick) end)\n"
                  "td.system('emit', function()\n"
                  "    if td.tick() % 2 == 1 then td.emit(B) else td.emit(A, { n = 1 }); td.emit(A, { n = 2 "
                  "}) end\n"
                  "end)",
                  "td.on(td.type_find('B'), function(_, tick) print('B@' .. tick) end)");
        for (int done = 0; done < 4; done += ticks)
            run_frame(ticks);
        run_frame(0);
        run_frame(0);
        assert_string_equal(take_printed(), "B@1;A1@2;A2@2;B@3;A1@4;A2@4;");
    }
}

// Each is born, burns down and goes, the first by losing the component.
#define FUSES                                                                 \
    "local Fuse = td.component('Fuse', { left = 3, id = 0 })\n"               \
    "td.system('burn', function()\n"                                          \
    "    if td.tick() <= 2 then td.spawn { Fuse = { id = td.tick() } } end\n" \
    "    for e, fuse in td.query(td.write(Fuse)) do\n"                        \
    "        fuse.left = fuse.left - 1\n"                                     \
    "        if fuse.left == 0 and fuse.id == 1 then td.remove(e, Fuse)\n"    \
    "        elseif fuse.left == 0 then td.despawn(e) end\n"                  \
    "    end\n"                                                               \
    "end)\n"                                                                  \
    "return Fuse"

TEST(removals_bring_their_last_values_however_many_ticks_pass) {
    for (int ticks = 1; ticks <= 6; ticks += 5) {
        open_game(
            FUSES,
            "td.on_removed(require 'sim', function(e, fuse) print(fuse.id, fuse.left, td.alive(e)) end)");
        for (int done = 0; done < 6; done += ticks)
            run_frame(ticks);
        run_frame(0);
        run_frame(0);
        assert_string_equal(take_printed(), "1\t0\ttrue;2\t0\tfalse;");
    }
    assert_fails("", "td.on_removed(td.Hit, print)", "view.lua:1:", "must be a component");
}

TEST(view_state_is_freed_with_its_entity) {
    open_game(
        FUSES,
        "local Fuse, seen = require 'sim', {}\n"
        "td.on_removed(Fuse, function(e) print('last', td.view_state(e).frames) end)\n"
        "td.draw(function()\n"
        "    for e, fuse in td.query(Fuse) do\n"
        "        seen[fuse.id], td.view_state(e).frames = e, (td.view_state(e).frames or 0) + 1\n"
        "    end\n"
        "    if td.tick() == 6 then print(td.view_state(seen[1]).frames, td.view_state(seen[2]).frames) end\n"
        "end)");
    for (int i = 0; i <= 6; i++)
        run_frame(1);
    assert_string_equal(take_printed(), "last\t2;last\t2;2\tnil;");
}

TEST(a_look_changes_the_picture_and_not_the_world) {
    static const char sim[] =
        "td.start(function() td.spawn { Transform = {}, Shape = { colour = 'red' } } end)";
    open_game(sim, "");
    show(3);
    uint64_t hash = td_world_hash(stage.game->world);
    open_game(sim,
              "td.draw(function()\n"
              "    td.clear('navy')\n"
              "    for e in td.query(td.Shape) do\n"
              "        local look = td.look(e)\n"
              "        if td.tick() == 0 then\n"
              "            look.tint, look.scale, look.angle = 'white', 4, 1\n"
              "            look.offset.x = 3\n"
              "            print(look.tint, look.offset, look.scale, look.angle, look.opacity, look.hidden)\n"
              "        end\n"
              "        if td.tick() == 2 then look.tint, look.offset = nil, nil end\n"
              "        look.hidden = td.tick() == 3\n"
              "    end\n"
              "    td.look(nil).tint = 'white'\n"
              "end)");
    run_frame(1);
    assert_string_equal(take_printed(), "<1, 1, 1, 1>\t<3, 0>\t<4, 4>\t1\t1\tfalse;");
    assert_at(4.5, 0, 255, 255, 255);
    assert_at(0, 0, 0, 0, 128);
    run_frame(1);
    assert_at(4.5, 0, 255, 255, 255);
    run_frame(1);
    assert_at(1.5, 0, 255, 0, 0);
    run_frame(0);
    assert_at(0, 0, 0, 0, 128);
    assert_true(hash == td_world_hash(stage.game->world));
}

TEST(the_background_is_beneath_entities_and_debug_shapes_are_over_all) {
    open_game("td.start(function() td.spawn { Transform = {}, Shape = { radius = 2, colour = 'red' } } end)\n"
              "td.system('mark', function() td.debug_line(td.vec2(-5, 0.5), td.vec2(5, 0.5), 'white') end)",
              "td.draw(function() td.circle(td.vec2(), 1, 'lime') end)\n"
              "td.background(function() td.circle(td.vec2(), 3, 'blue') end)");
    show(1);
    assert_at(2.5, 0, 0, 0, 255);
    assert_at(1.5, 0, 255, 0, 0);
    assert_at(0, 0, 0, 255, 0);
    assert_at(0, 0.5, 255, 255, 255);
}

TEST(the_view_hears_why_its_world_is_new) {
    open_game("td.start(function() td.spawn { Transform = {} } end)",
              "td.on_reset(function(why)\n"
              "    for e in td.query(td.Transform) do\n"
              "        print(why, td.tick(), td.view_state(e).old, td.look(e).hidden)\n"
              "        td.view_state(e).old, td.look(e).hidden = true, true\n"
              "    end\n"
              "end)");
    show(2);
    td_Snapshot *snapshot = td_snapshot_create(stage.game->world);
    show(5);
    assert_string_equal(take_printed(), "start\t0\tnil\tfalse;");
    assert_ok(td_world_restore(stage.game->world, snapshot));
    td_snapshot_destroy(snapshot);
    show(1);
    assert_string_equal(take_printed(), "restore\t2\tnil\tfalse;");
    assert_ok(tdi_game_view_reopen_lua(stage.game, stage.engine, screen));
    show(1);
    assert_string_equal(take_printed(), "reload\t3\tnil\tfalse;");

    assert_ok(td_canvas_set_camera(screen, (td_Camera){{5, 5}, {1, 1}}));
    tdi_game_view_close(stage.game, screen);
    assert_ok(tdi_game_view_open(stage.game, stage.engine, screen, TDI_VIEW_RESTART));
    show(0);
    assert_string_equal(take_printed(), "restart\t4\tnil\tfalse;");
    assert_true(td_canvas_camera(screen).centre.x == 0 && td_canvas_camera(screen).size.x == 16);
}

// The interpreter would make vectors for every circle, so this also shows that the loops are compiled. One
// vector a circle would be 640 KB a frame, which the collector cannot hide for six frames in a row.
TEST(ten_thousand_circles_make_no_garbage) {
    open_game(
        "local Dot = td.component('Dot', { radius = 0.01 })\n"
        "td.start(function() for i = 1, 10000 do\n"
        "    td.spawn { Dot = {}, Transform = { position = td.vec2(i % 100 / 10 - 5, i / 1000 - 5) } }\n"
        "end end)\n"
        "local function dots()\n"
        "    for e, dot, at in td.query(Dot, td.Transform) do td.circle(at.position, dot.radius, 'red') end\n"
        "end\n"
        "local function smooth_dots()\n"
        "    for e, dot in td.query(Dot) do td.circle(td.pose(e), dot.radius, '#ff0000') end\n"
        "end\n"
        "td.draw(function()\n"
        "    local before = collectgarbage('count')\n"
        "    dots()\n"
        "    smooth_dots()\n"
        "    local made = collectgarbage('count') - before\n"
        "    if td.tick() >= 4 then print(made < 50 and 'little' or made) end\n"
        "end)",
        NULL);
    for (int i = 0; i < 10; i++)
        run_frame(1);
    assert_string_equal(take_printed(), "little;little;little;little;little;little;");
    assert_int_equal(td_canvas_counts(screen).drawn, 20000);
}

TEST(a_called_script_can_be_read) {
    open_game("local Ask = td.script('Ask', { line = '' }, function() print('ran') td.wait(9) end)\n"
              "local Talk = td.script('Talk', {}, function() td.call(Ask, { line = 'Deal?' }) end)\n"
              "td.start(function() td.run(Talk) end)\n"
              "td.draw(function() for _, ask in td.query(Ask) do print(ask.line, ask) end end)",
              NULL);
    show(2);
    assert_string_equal(take_printed(), "ran;Deal?\t{line: \"Deal?\"};");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(the_first_game_plays),
        STAGE_TEST(loading_is_heard_once_and_hooks_run_only_in_the_view),
        STAGE_TEST(the_past_holds_whatever_is_first_read_late),
        STAGE_TEST(a_called_script_can_be_read),
        STAGE_TEST(a_write_points_to_commands),
        STAGE_TEST(rules_cannot_draw),
        STAGE_TEST(rules_know_every_name_of_the_view),
        STAGE_TEST(a_pose_is_between_ticks),
        STAGE_TEST(poses_follow_entities_that_come_and_go),
        STAGE_TEST(events_come_once_in_the_order_of_their_ticks),
        STAGE_TEST(removals_bring_their_last_values_however_many_ticks_pass),
        STAGE_TEST(view_state_is_freed_with_its_entity),
        STAGE_TEST(a_look_changes_the_picture_and_not_the_world),
        STAGE_TEST(the_background_is_beneath_entities_and_debug_shapes_are_over_all),
        STAGE_TEST(the_view_hears_why_its_world_is_new),
        STAGE_TEST(ten_thousand_circles_make_no_garbage),
    };
    return cmocka_run_group_tests(tests, open_canvas, close_canvas);
}
