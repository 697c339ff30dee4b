// What a character mover costs: the whole tick of 2,000 of them on hilly tiles, divided by their number.
#include "harness.h"
#include "tandem/mover.h"
#include "tandem/physics.h"
#include "tandem/system.h"
#include "tandem/transform.h"
#include "tandem/world.h"

#define MOVERS 2000
#define WIDTH 2010 // tiles
#define TICKS 100

typedef struct Trial {
    float speed;
    bool meet; // each other
    int threads;
} Trial;

static void play(td_World *world, const td_Batch *batch) {
    const Trial *trial = batch->user;
    td_Velocity *velocities = td_column_mut(batch, TD_VELOCITY);
    const td_Footing *footings = td_column(batch, TD_FOOTING);
    for (int i = 0; trial->speed > 0 && i < batch->count; i++) {
        td_Random random = td_random_for(world, batch->entities[i]);
        if (velocities[i].linear.x == 0)
            velocities[i].linear.x = td_random_chance(&random, 0.5f) ? trial->speed : -trial->speed;
        if (footings[i].ground && td_random_chance(&random, 0.01f))
            velocities[i].linear.y = 5;
    }
}

static bool spawn_hills(td_World *world) {
    static const uint8_t hill[] = {
        TD_TILE_BOTTOM_RIGHT, TD_TILE_SOLID, TD_TILE_SOLID, TD_TILE_BOTTOM_LEFT, 0, 0, 0, 0};
    const td_Collider collider = td_collider(TD_COLLIDER_TILES);
    const td_Entity map = td_spawn(world, 0);
    if (!td_add(world, map, TD_TRANSFORM, NULL) || !td_add(world, map, TD_COLLIDER, &collider) ||
        !td_add(world, map, TD_TILES, NULL))
        return false;
    td_Grid *cells = &((td_Tiles *)td_get_mut(world, map, TD_TILES))->cells;
    if (!td_grid_resize(world, cells, WIDTH, 5))
        return false;
    uint8_t *tiles = cells->cells;
    for (int x = 0; x < WIDTH; x++) {
        tiles[x] = TD_TILE_SOLID;
        tiles[WIDTH + x] = hill[x % TD_COUNT(hill)];
    }
    for (int y = 0; y < 5; y++)
        tiles[y * WIDTH] = tiles[y * WIDTH + WIDTH - 1] = TD_TILE_SOLID;
    return true;
}

static double run_trial(void *user) {
    const Trial *trial = user;
    td_WorldOptions options = td_world_defaults();
    options.jobs = bench_jobs_create(trial->threads);
    td_World *world = td_world_create(&options);
    const td_SystemDef player = {"play", play, user, .each = {td_write(TD_VELOCITY), td_read(TD_FOOTING)}};
    bench_require(world && td_physics_install(world) && td_system(world, &player) && spawn_hills(world), "%s",
                  td_error());
    td_Collider capsule = td_collider_capsule(0.3f, 1.6f);
    capsule.layer = trial->meet ? 1 : 2;
    capsule.mask = 1;
    const td_Prefab runner =
        td_prefab(world, "Runner",
                  (td_Value[]){{TD_TRANSFORM}, {TD_VELOCITY}, {TD_MOVER}, {TD_COLLIDER, &capsule}, {0}});
    td_Entity last = 0;
    for (int i = 0; i < MOVERS; i++) {
        last = td_spawn(world, runner);
        ((td_Transform *)td_get_mut(world, last, TD_TRANSFORM))->position = td_vec2(5 + (float)i, 3);
    }
    uint64_t start = 0;
    for (int tick = -40; tick < TICKS; tick++) {
        start = tick == 0 ? bench_ns() : start;
        bench_require(td_world_step(world), "%s", td_error());
    }
    const double cost = (double)(bench_ns() - start) / (TICKS * MOVERS);
    bench_require(((const td_Footing *)td_get(world, last, TD_FOOTING))->position.y > 1.8f,
                  "one fell through");
    td_world_destroy(world);
    td_jobs_destroy(options.jobs);
    return cost;
}

int main(int argc, char **argv) {
    static const struct {
        const char *name;
        Trial trial;
    } workloads[] = {{"Standing", {0, true}}, {"Running and jumping", {5, false}}, {"In a crowd", {5, true}}};
    Bench *bench = bench_begin("movers", argc, argv);
    for (int i = 0; i < TD_COUNT(workloads); i++) {
        if (!bench_workload(bench, workloads[i].name, "ns a mover"))
            continue;
        Trial one = workloads[i].trial, two = one;
        one.threads = 1;
        two.threads = 2;
        bench_ours(bench, "One thread", run_trial, &one);
        bench_ours(bench, "Two threads", run_trial, &two);
        bench_rounds(bench, 5);
        bench_measure(bench);
    }
    return bench_end(bench);
}
