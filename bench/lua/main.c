// Rules in Lua, with every guard on, beside the same rules in C and in plain LuaJIT.
#include "harness.h"
#include "host/script/vm/game.h"
#include "lua/scene.h"

#include <lauxlib.h>
#include <lualib.h>
#include <math.h>
#include <stdio.h>

#define WARM_TICKS 10
#define TICKS 40

static double engine_trial(void *user) {
    Scene scene;
    scene_open(&scene, user);
    scene_step(&scene, ((const Setup *)user)->systems > 1 ? 10 * WARM_TICKS : WARM_TICKS);
    uint64_t start = bench_ns();
    scene_step(&scene, TICKS);
    double ns = (double)(bench_ns() - start) / TICKS / ENTITIES;
    scene_close(&scene);
    return ns;
}

static void call_plain(lua_State *lua, const char *rule, int ticks) {
    for (int i = 0; i < ticks; i++) {
        lua_getfield(lua, -1, rule);
        lua_call(lua, 0, 0);
    }
}

static double plain_trial(void *rule) {
    lua_State *lua = luaL_newstate();
    luaL_openlibs(lua);
    bench_require(luaL_loadfile(lua, RULES_FOLDER "/plain.lua") == 0, "plain.lua does not load");
    lua_pushnumber(lua, ENTITIES);
    lua_pushnumber(lua, 1.0 / 60);
    lua_pushstring(lua, rule);
    lua_call(lua, 3, 1);
    call_plain(lua, rule, WARM_TICKS);
    uint64_t start = bench_ns();
    call_plain(lua, rule, TICKS);
    double ns = (double)(bench_ns() - start) / TICKS / ENTITIES;
    lua_close(lua);
    return ns;
}

static double total_after_ticks(const Setup *setup) {
    Scene scene;
    scene_open(&scene, setup);
    scene_step(&scene, WARM_TICKS);
    double total = scene_total(&scene);
    scene_close(&scene);
    return total;
}

static void compare_rule(Bench *bench, const char *title, const char *rule) {
    if (!bench_workload(bench, title, "ns an entity"))
        return;
    Setup lua = {rule, false, 1, 1}, c = {rule, true, 1, 1};
    double expected = total_after_ticks(&c), found = total_after_ticks(&lua);
    bench_require(fabs(found - expected) < 1e-5 * expected, "%s: Lua gives %f and C %f", rule, found,
                  expected);
    bench_ours(bench, "Tandem, Lua", engine_trial, &lua);
    bench_ours(bench, "Tandem, C by call", engine_trial, &c);
    bench_peer(bench, "LuaJIT, flat tables", plain_trial, (void *)rule);
    bench_measure(bench);
    bench_target(bench, "Tandem, Lua", "Tandem, C by call", 1.0 / 3);
    bench_target(bench, "Tandem, Lua", "LuaJIT, flat tables", 1);
}

static void compare_setups(Bench *bench, const char *title, const char *name, Setup setup, double times) {
    if (!bench_workload(bench, title, "ns an entity"))
        return;
    bench_ours(bench, name, engine_trial, &setup);
    bench_ours(bench, "One system, one thread", engine_trial, &(Setup){setup.rule, false, 1, 1});
    bench_measure(bench);
    bench_target(bench, name, "One system, one thread", times);
}

// Bytes an entity that the VM allocates, once the rule has been compiled.
static double garbage_of(const char *rule) {
    Scene scene;
    scene_open(&scene, &(Setup){rule, false, 1, 1});
    scene_step(&scene, 10 * WARM_TICKS);
    const tdi_Vm *vm = scene.lua->workers[0];
    lua_gc(vm->lua, LUA_GCSTOP, 0);
    size_t before = vm->memory_used;
    scene_step(&scene, 2);
    double bytes = ((double)vm->memory_used - (double)before) / 2 / ENTITIES;
    scene_close(&scene);
    return bytes;
}

static void report_garbage(Bench *bench) {
    if (!bench_workload(bench, "Garbage", "bytes an entity"))
        return;
    bench_limit(bench, "Move", "bytes an entity", garbage_of("move"), 0);
    bench_limit(bench, "Branchy", "bytes an entity", garbage_of("branchy"), 0);
    bench_limit(bench, "td.get, a singleton and a list", "bytes an entity", garbage_of("fields"), 0);
    bench_limit(bench, "Spawn, send and emit", "bytes an entity", garbage_of("effects"), 0);
    printf("  A vector in use across math.random(): %.1f bytes an entity\n", garbage_of("random"));
    printf("  Vectors in an inner loop of four turns: %.1f bytes an entity\n", garbage_of("loop"));
}

int main(int argc, char **argv) {
    Bench *bench = bench_begin("lua", argc, argv);
    bench_chart(bench, "lua", "Rules in Lua: 100,000 entities, one thread");
    compare_rule(bench, "Move", "move");
    compare_rule(bench, "Branchy rule", "branchy");
    bench_chart(bench, "lua_scaling", "Rules in Lua: more threads, more systems");
    compare_setups(bench, "Move on two threads", "Two threads", (Setup){"move", false, 2, 1}, 1.8);
    compare_setups(bench, "Branchy on two threads", "Two threads", (Setup){"branchy", false, 2, 1}, 1.8);
    compare_setups(bench, "Move in 100 systems", "100 systems", (Setup){"move", false, 1, 100}, 1 / 1.5);
    compare_setups(bench, "Branchy in 100 systems", "100 systems", (Setup){"branchy", false, 1, 100},
                   1 / 1.5);
    report_garbage(bench);
    return bench_end(bench);
}
