#include "memory.h"
#include "work.h"

#ifdef BENCH_HAS_FLECS
#define FLECS (&FLECS_DRIVER)
#else
#define FLECS NULL
#endif

#ifdef BENCH_HAS_ENTT
#define ENTT_REGISTRY (&ENTT_REGISTRY_DRIVER)
#define ENTT_POOLS (&ENTT_POOLS_DRIVER)
#else
#define ENTT_REGISTRY NULL
#define ENTT_POOLS NULL
#endif

#define UNIT "ns an entity"
#define ROUNDS 5 // each trial builds and checks a whole world

// A null driver is one that is not installed.
static void add_peer(Bench *bench, const char *name, BenchTrial *trial, const Driver *driver) {
    bench_peer(bench, name, driver ? trial : NULL, (void *)driver);
}

static void add_libraries(Bench *bench, BenchTrial *trial) {
    bench_ours(bench, "Tandem", trial, (void *)&TANDEM_DRIVER);
    add_peer(bench, "flecs", trial, FLECS);
    add_peer(bench, "EnTT, pools", trial, ENTT_POOLS);
    if (trial != work_time_bulk)
        add_peer(bench, "EnTT, registry", trial, ENTT_REGISTRY);
    bench_rounds(bench, ROUNDS);
}

static void race(Bench *bench, const char *name, BenchTrial *trial) {
    if (!bench_workload(bench, name, UNIT))
        return;
    add_libraries(bench, trial);
    bench_measure(bench);
    bench_target(bench, "Tandem", NULL, 1);
}

static void race_iteration(Bench *bench) {
    if (!bench_workload(bench, "Iterate position += velocity", UNIT))
        return;
    bench_ours(bench, "Tandem, query", work_time_move, (void *)&TANDEM_DRIVER);
    bench_ours(bench, "Tandem, system in a tick", work_time_move, (void *)&TANDEM_SYSTEM_DRIVER);
    add_peer(bench, "flecs", work_time_move, FLECS);
    add_peer(bench, "EnTT, group", work_time_move, ENTT_POOLS);
    add_peer(bench, "Plain array", work_time_move, &ARRAY_DRIVER);
    bench_rounds(bench, ROUNDS);
    bench_measure(bench);
    bench_target(bench, "Tandem, query", "Plain array", 1 / 1.1);
    bench_target(bench, "Tandem, system in a tick", "Plain array", 1 / 1.1);
}

// The array is here as the floor, and is no target.
static void race_get(Bench *bench) {
    if (!bench_workload(bench, "Get in shuffled order", UNIT))
        return;
    add_libraries(bench, work_time_get);
    add_peer(bench, "Plain array", work_time_get, &ARRAY_DRIVER);
    bench_measure(bench);
    bench_target(bench, "Tandem", "flecs", 1);
    bench_target(bench, "Tandem", "EnTT, pools", 1);
}

int main(int argc, char **argv) {
    Bench *bench = bench_begin("entities", argc, argv);
    bench_chart(bench, "entities", "1,000,000 entities with two 8-byte components");
    race(bench, "Create one by one", work_time_create);
    race(bench, "Create in bulk", work_time_bulk);
    race_iteration(bench);
    race(bench, "Add a component to all, then remove it", work_time_add_remove);
    race_get(bench);
    race(bench, "Destroy one by one", work_time_destroy);
    memory_benchmarks(bench);
    return bench_end(bench);
}
