// Tweens, spatial queries and debug shapes from Lua. cases/near.lua has more.
#include "script/kit.h"

#include "tandem/debug.h"

#include <stdio.h>

TEST(tweens_move_fields_parts_and_singletons) {
    const char *sim =
        "local G = td.state { fade = 0, hero = td.entity(), camera = { zoom = 1 } }\n"
        "local Done = td.message('Done', { n = td.i32(0) })\n"
        "td.start(function()\n"
        "    G.hero = td.spawn { Transform = {}, Shape = {} }\n"
        "    td.tween(G.hero, td.Transform, { position = td.vec2(8, 4), scale = { y = 5 } }, 4 / 60,\n"
        "        { ease = 'in_quad', done = Done, message = { n = 7 } })\n"
        "    td.tween(G.hero, td.Shape, { colour = 'red' }, 2 / 60, { delay = 1 / 60 })\n"
        "    td.tween(G, { fade = 1, camera = { zoom = 9 } }, 4 / 60)\n"
        "end)\n"
        "td.on(Done, function(done, target) print('done', done.n, target == G.hero) end)\n"
        "td.system('watch', function()\n"
        "    local t = td.get(G.hero, td.Transform)\n"
        "    print(t.position, t.scale.y, td.get(G.hero, td.Shape).colour.g, G.fade, G.camera.zoom,\n"
        "        td.tweening(G.hero), td.tweening(G.hero, td.Shape, 'colour.g'), td.tweening(G))\n"
        "    if td.tick() == 2 then td.tween_cancel(G, 'fade') end\n"
        "end)\n";
    assert_plays_alike(&(GameSetup){sim}, 4,
                       "<0.5, 0.25>\t1.25\t1\t0.25\t3\ttrue\ttrue\ttrue\n"
                       "<2, 1>\t2\t0.5\t0.5\t5\ttrue\ttrue\ttrue\n"
                       "<4.5, 2.25>\t3.25\t0\t0.5\t7\ttrue\tfalse\ttrue\n"
                       "done\t7\ttrue\n"
                       "<8, 4>\t5\t0\t0.5\t9\tfalse\tfalse\tfalse\n");
}

TEST(parallel_systems_tween_what_they_spawn) {
    const char *sim =
        "local Gun, Landed = td.component('Gun', { n = 0 }), td.message('Landed')\n"
        "local G = td.state { sum = 0 }\n"
        "td.start(function() for i = 1, 600 do td.spawn { Gun = { n = i } } end end)\n"
        "td.system('fire', { each = { Gun } }, function(_, gun)\n"
        "    local shell = td.spawn { Transform = {} }\n"
        "    td.tween(shell, td.Transform, { angle = gun.n }, 2 / 60, { ease = 'out_back', done = Landed })\n"
        "end)\n"
        "td.on(Landed, function(_, shell)\n"
        "    G.sum = G.sum + td.get(shell, td.Transform).angle\n"
        "    td.despawn(shell)\n"
        "    assert(not td.tweening(shell))\n"
        "end)\n"
        "td.system('report', function() print(G.sum, td.ease('out_quad', 0.5)) end)\n";
    assert_plays_alike(&(GameSetup){sim}, 4, "0\t0.75\n0\t0.75\n180300\t0.75\n360600\t0.75\n");
}

TEST(debug_shapes_reach_the_world) {
    const char *sim = "td.system('draw', function()\n"
                      "    local p, q = td.vec2(1, 2), td.vec2(3, 4)\n"
                      "    td.debug_line(p, q)\n"
                      "    td.debug_arrow(p, q, 'red')\n"
                      "    td.debug_circle(p, 5, { 0, 0, 1 })\n"
                      "    td.debug_box(p, q, nil, 0.5)\n"
                      "    td.debug_text(q, p)\n"
                      "end)\n";
    Game game;
    assert_ok(game_open(&game, &(GameSetup){sim}) && game_step(&game, 2));
    td_DebugShapes drawn = td_debug_shapes(game.world);
    const td_DebugShape *shapes = drawn.shapes;
    assert_int_equal(drawn.count, 5);
    for (int i = 0; i < drawn.count; i++)
        assert_true((int)shapes[i].kind == i && shapes[i].position.x == 1 && shapes[i].position.y == 2);
    assert_true(shapes[0].to.y == 4 && shapes[0].colour.g == 1 && shapes[0].colour.a == 1);
    assert_true(shapes[1].to.x == 3 && shapes[1].colour.r == 1 && shapes[1].colour.g == 0);
    assert_true(shapes[2].radius == 5 && shapes[2].colour.b == 1);
    assert_true(shapes[3].size.y == 4 && shapes[3].angle == 0.5F);
    assert_string_equal(shapes[4].text, "<3, 4>");
    game_close(&game);
}

TEST(misuse_names_the_line_and_the_cause) {
    static const char *const cases[][2] = {
        {"td.near(3, 1, T)", "td.near: 'point' must be a vec2, not 3"},
        {"td.near(p, T)", "'radius' must be a number"},
        {"td.near(p, -1, T)", "td.near: the radius is -1; expected 0 or more"},
        {"td.near(p, 1, Enemy)", "expected a component, not nil"},
        {"td.nearest(p, 0 / 0, T)", "the radius is nan"},
        {"td.nearest(p * 1e300, 1, T)", "the point is <inf, inf>"},
        {"td.nearest(p, 1, G)", "not the singleton"},
        {"td.nearest(p, 1, T, 'e')", "'except' must be an entity"},
        {"while true do td.nearest(p, 1, T) end", "endless loop"},
        {"td.tween(e, T, { positon = p }, 1)", "Transform has no field 'positon'; did you mean 'position'?"},
        {"td.tween(e, T, { position = { z = 1 } }, 1)", "Transform.position has no field 'z'"},
        {"td.tween(e, T, { ['position.x'] = 1 }, 1)", "{ position = { x = 3 } }"},
        {"td.tween(e, T, { position = 1 }, 1)", "'td.Transform.position' must be a vec2, not 1"},
        {"td.tween(e, T, { angle = 0 / 0 }, 1)", "must be a finite number"},
        {"td.tween(e, T, { angle = nil }, 1)", "names no field"},
        {"td.tween(e, T, p, 1)", "'fields' must be a table"},
        {"td.tween(e, T, { angle = 1 })", "'seconds' must be"},
        {"td.tween(e, T, { angle = 1 }, -1)", "the time is -1 seconds"},
        {"td.tween(e, T, { angle = 1 }, 1, 'out_qaud')", "did you mean 'out_quad'?"},
        {"td.tween(e, T, { angle = 1 }, 1, { dealy = 1 })", "did you mean 'delay'?"},
        {"td.tween(e, T, { angle = 1 }, 1, { done = print })", "expected a message"},
        {"td.tween(e, T, { angle = 1 }, 1, { message = {} })", "'done' must say which"},
        {"td.tween(e, td.Shape, { radius = 1 }, 1)", "has no td.Shape"},
        {"td.tween(e, td.Shape, { radius = -1 }, 1)", "Shape.radius is -1; expected 0 or more"},
        {"td.tween(G, { n = 1.5 }, 1)", "expected a whole number"},
        {"td.tween(G, { on = true }, 1)", "is of the type bool"},
        {"td.tween(td.get(e, T), { angle = 1 }, 1)", "an entity, followed by a component"},
        {"td.tween_cancel(e, T, 'angel')", "did you mean 'angle'?"},
        {"td.tweening(e, 'angle')", "expected a component"},
        {"td.ease('smooth', 0)", "'ease' cannot be 'smooth'"},
        {"td.debug_circle(p, -1)", "td.debug_circle: the radius is -1"},
        {"td.debug_line(p, 1, 2)", "'to' must be a vec2"},
        {"td.debug_text('a', p, 'gren')", "did you mean 'green'?"},
    };
    for (int i = 0; i < TD_COUNT(cases); i++) {
        char sim[512];
        snprintf(sim, sizeof sim,
                 "local T, p, G = td.Transform, td.vec2(1, 1), td.state { n = td.i32(0), on = false }\n"
                 "td.system('wrong', function() local e = td.spawn { Transform = {} }\n%s\nend)\n",
                 cases[i][0]);
        assert_game_fails(sim, 3, cases[i][1]);
    }
    assert_game_fails("td.start(function() td.spawn { Transform = {} } end)\n"
                      "td.system('undeclared', { each = { td.Transform } }, function(_, t)\n"
                      "    for _ in td.near(t.position, 1, td.Transform) do end\n"
                      "end)\n",
                      3, "add it to `reads`");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tweens_move_fields_parts_and_singletons),
        cmocka_unit_test(parallel_systems_tween_what_they_spawn),
        cmocka_unit_test(debug_shapes_reach_the_world),
        cmocka_unit_test(misuse_names_the_line_and_the_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
