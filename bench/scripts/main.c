// What a tick costs with 10,000 entities in one td.script, on one thread.
#include "harness.h"
#include "host/script/script.h"
#include "tandem/world.h"

#include <stdio.h>
#include <string.h>

#define ENTITIES 10000
#define WARM_TICKS 100
#define TICKS 100

static void step(td_World *world, int ticks) {
    for (int i = 0; i < ticks; i++)
        bench_require(td_world_step(world), "%s", td_error());
}

static double trial(void *script_name) {
    td_WorldOptions world_options = td_world_defaults();
    world_options.undo_interval = 0; // its copy is no part of a script's cost
    td_World *world = td_world_create(&world_options);
    tdi_LuaOptions options = tdi_lua_defaults();
    options.folder = TANDEM_SOURCE_DIR "/bench/scripts";
    tdi_LuaGame *lua = tdi_lua_create(&options);
    bench_require(world && lua && tdi_lua_declare(lua, world), "%s", td_error());
    td_Type script = td_type_find(world, script_name);
    td_Entity entity = 0;
    for (int i = 0; i < ENTITIES; i++)
        bench_require((entity = td_spawn(world, 0)) && td_add(world, entity, script, NULL), "%s", td_error());

    step(world, WARM_TICKS);
    uint64_t start = bench_ns();
    step(world, TICKS);
    double microseconds = (double)(bench_ns() - start) / TICKS / 1000;

    char text[1024], expected[32];
    snprintf(expected, sizeof expected, "turns: %d}", strstr(script_name, "Busy") ? WARM_TICKS + TICKS : 1);
    td_value_format(world, script, td_get(world, entity, script), text, sizeof text);
    bench_require(strstr(text, expected), "expected %s in %s", expected, text);
    td_world_destroy(world);
    tdi_lua_destroy(lua);
    return microseconds;
}

static void measure(Bench *bench, const char *title, const char *alone, const char *parallel) {
    if (!bench_workload(bench, title, "µs a tick"))
        return;
    bench_ours(bench, "Alone", trial, (void *)alone);
    bench_ours(bench, "Declared", trial, (void *)parallel);
    bench_rounds(bench, 5);
    bench_measure(bench);
}

int main(int argc, char **argv) {
    Bench *bench = bench_begin("scripts", argc, argv);
    measure(bench, "Asleep in td.wait", "SleepAlone", "SleepParallel");
    measure(bench, "Asleep in a called script", "CallAlone", "CallParallel");
    measure(bench, "In td.wait_until", "PollAlone", "PollParallel");
    measure(bench, "Going on every tick, in a for loop", "BusyAlone", "BusyParallel");
    return bench_end(bench);
}
