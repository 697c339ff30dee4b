// Physics queries from Lua: mistakes and garbage. cases/probes.lua has their answers.
#include "script/kit.h"

#include "host/script/vm/game.h"

#include <lua.h>
#include <stdio.h>

TEST(misuse_names_the_line_and_the_cause) {
    static const char *const cases[][2] = {
        {"td.cast_ray(p, 3)", "td.cast_ray: 'to' must be a vec2, not 3"},
        {"td.cast_ray(p, p * 1e300)", "`to` is <inf, inf>; expected numbers from"},
        {"td.cast_ray_all(p, p, 7)", "td.cast_ray_all: 'filter' must be nil, a component, or a table"},
        {"td.cast_ray(p, p, { maks = 1 })", "a filter has no field 'maks'; did you mean 'mask'?"},
        {"td.cast_ray(p, p, { except = 1 })", "the argument after the filter"},
        {"td.cast_ray(p, p, { mask = 'wall' })", "'filter.mask' must be a set of layers"},
        {"td.cast_ray(p, p, td.PhysicsSettings)", "expected a component, not the singleton"},
        {"td.cast_shape(p, p)", "'shape' must be a radius, the size of a box, or a table"},
        {"td.cast_shape(p, p, -1)", "td.cast_shape: the radius is -1"},
        {"td.overlap(p, td.Collider)", "'shape' must be a radius"},
        {"td.overlap(p, { raduis = 1 })", "did you mean 'radius'?"},
        {"td.overlap(p, { points = { p, 2 } })", "must be a vec2, not 2"},
        {"td.closest(p, 0 / 0)", "td.closest: the reach is nan"},
        {"td.closest(p, 1, nil, 'e')", "'except' must be an entity"},
    };
    for (int i = 0; i < TD_COUNT(cases); i++) {
        char sim[256];
        snprintf(sim, sizeof sim, "local p = td.vec2(1, 1)\ntd.system('wrong', function()\n%s\nend)\n",
                 cases[i][0]);
        assert_game_fails(sim, 3, cases[i][1]);
    }
    assert_game_fails("td.start(function() td.spawn { Transform = {} } end)\n"
                      "td.system('undeclared', { each = { td.Transform } }, function(_, t)\n"
                      "    td.closest(t.position, 1)\n"
                      "end)\n",
                      3, "td.Collider");
}

TEST(compiled_queries_make_no_garbage) {
    const char *sim =
        "local Eye, WALLS = td.component('Eye', { n = 0, at = td.vec2(0, 0) }), { mask = 1 }\n"
        "local PILL = { size = td.vec2(0, 1), radius = 0.2 }\n"
        "td.start(function() for i = 1, 500 do\n"
        "    td.spawn { Transform = { position = td.vec2(2 * i, 0) }, Collider = {}, Eye = {} }\n"
        "end end)\n"
        "local options = { each = { td.write(Eye), td.Transform }, reads = { td.Collider } }\n"
        "td.system('ray', options, function(e, eye, t)\n"
        "    local hit, _, point = td.cast_ray(t.position, td.vec2(0, 0), WALLS, e)\n"
        "    if hit then eye.at = point end\n"
        "end)\n"
        "td.system('shape', options, function(e, eye, t)\n"
        "    if td.cast_shape(t.position, td.vec2(0, 0), PILL, nil, e) then eye.n = 0 end\n"
        "end)\n"
        "td.system('overlap', options, function(e, eye, t)\n"
        "    for _ in td.overlap(t.position, 4, Eye, e) do eye.n = eye.n + 1 end\n"
        "end)\n";
    if (IS_EMULATED)
        skip();
    Game game;
    assert_ok(game_open(&game, &(GameSetup){sim}) && game_step(&game, 20));
    const tdi_Vm *vm = game.lua->workers[0];
    lua_gc(vm->lua, LUA_GCSTOP, 0);
    size_t before = vm->memory_used;
    assert_ok(game_step(&game, 10));
    assert_in_range(vm->memory_used - before, 0, 8 * 500 * 10);
    game_close(&game);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(misuse_names_the_line_and_the_cause),
                                       cmocka_unit_test(compiled_queries_make_no_garbage)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
