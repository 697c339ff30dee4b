// Physics queries on one thread, and what keeping their index costs.
#include "field.h"
#include "harness.h"
#include "tandem/physics.h"
#include "tandem/probe.h"
#include "tandem/random.h"
#include "tandem/system.h"
#include "tandem/transform.h"
#include "tandem/world.h"

#ifndef BENCH_HAS_BOX2D
#define box2d_trial NULL
#endif

#define HALF_WIDTH 150.0f
#define PATH_LENGTH 50.0f
#define SPAWNS 2000
#define TICKS 200

static Field field;

static td_Vec2 random_place(td_Random *random) {
    const float x = td_random_range(random, -HALF_WIDTH, HALF_WIDTH);
    return td_vec2(x, td_random_range(random, -HALF_WIDTH, HALF_WIDTH));
}

static td_Entity spawn_thing(td_World *world, td_Vec2 position, int i) {
    const td_Collider collider =
        i % 2 ? td_collider_box(THING_SIZE, THING_SIZE) : td_collider_circle(THING_SIZE / 2);
    const td_Entity entity = td_spawn(world, 0);
    bench_require(td_add(world, entity, TD_TRANSFORM, &(td_Transform){position, field.angles[i], {1, 1}}) &&
                      td_add(world, entity, TD_COLLIDER, &collider),
                  "%s", td_error());
    return entity;
}

static void step(td_World *world) {
    bench_require(td_world_step(world), "%s", td_error());
}

static double ask(const td_World *world, Kind kind, int i) {
    const td_Vec2 from = field.from[i], to = td_vec2_add(from, field.path[i]);
    td_Found found[32];
    if (kind == OVERLAPS)
        return td_overlap(world, &(td_Probe){from, .radius = OVERLAP_RADIUS}, NULL, found, TD_COUNT(found));
    const int count =
        kind == RAYS ? td_cast_ray(world, from, to, NULL, found, 1)
                     : td_cast_shape(world, &(td_Probe){from, .radius = CAST_RADIUS}, to, NULL, found, 1);
    return count > 0 ? found->distance : 0;
}

// With its index built.
static td_World *create_world(void) {
    td_World *world = td_world_create(NULL);
    bench_require(world && td_physics_install(world), "%s", td_error());
    for (int i = 0; i < THINGS; i++)
        spawn_thing(world, field.positions[i], i);
    step(world);
    ask(world, RAYS, 0);
    return world;
}

// Queries start in the open, since the engines differ in what they make of a start inside.
static void lay_out(void) {
    td_Random random = td_random_stream(1);
    for (int i = 0; i < THINGS; i++) {
        field.positions[i] = random_place(&random);
        field.angles[i] = td_random_range(&random, -3, 3);
    }
    td_World *world = create_world();
    for (int i = 0; i < QUERIES; i++) {
        td_Found found;
        do
            field.from[i] = random_place(&random);
        while (td_overlap(world, &(td_Probe){field.from[i], .radius = 2 * CAST_RADIUS}, NULL, &found, 1) > 0);
        field.path[i] = td_vec2_scale(td_random_direction(&random), PATH_LENGTH);
    }
    td_world_destroy(world);
}

static void ask_all(td_World *world, const td_Batch *batch) {
    field.answer = 0;
    const uint64_t start = bench_ns();
    for (int i = 0; i < QUERIES; i++)
        field.answer += ask(world, field.kind, i);
    *(double *)batch->user = (double)(bench_ns() - start) / QUERIES;
}

static double tandem_trial(void *alone) {
    td_World *world = create_world();
    double ns = 0;
    bench_require(
        td_system(world, &(td_SystemDef){"ask", ask_all, &ns, .reads = {TD_COLLIDER}, .alone = alone}), "%s",
        td_error());
    step(world);
    td_world_destroy(world);
    return ns;
}

static double churn_trial(void *user __attribute__((unused))) {
    td_World *world = create_world();
    td_Entity spawned[SPAWNS];
    const uint64_t start = bench_ns();
    for (int i = 0; i < SPAWNS; i++) {
        spawned[i] = spawn_thing(world, field.from[i], i);
        if (i % 2)
            td_despawn(world, spawned[i / 2]);
        ask(world, RAYS, i + 1);
    }
    const double ns = (double)(bench_ns() - start);
    td_world_destroy(world);
    return ns / SPAWNS;
}

typedef struct Crowd {
    int moving, asleep;
} Crowd;

// The bodies meet nothing.
static double upkeep_trial(void *user) {
    const Crowd *crowd = user;
    td_World *world = create_world();
    ((td_PhysicsSettings *)td_singleton_mut(world, TD_PHYSICS_SETTINGS))->gravity = td_vec2(0, 0);
    td_Entity body = 0;
    for (int i = 0; i < crowd->moving + crowd->asleep; i++) {
        const td_Velocity velocity = {td_vec2_scale(field.path[i], 0.1f), 1};
        body = spawn_thing(world, field.from[i], i);
        ((td_Collider *)td_get_mut(world, body, TD_COLLIDER))->mask = 0;
        td_add(world, body, TD_VELOCITY, i < crowd->moving ? &velocity : NULL);
    }
    for (int tick = 0; tick < 40; tick++)
        step(world);
    bench_require(!crowd->asleep || td_body_asleep(world, body), "the still bodies are awake");
    double ns = 0;
    for (int tick = -1; tick < TICKS; tick++) {
        step(world);
        const uint64_t start = bench_ns();
        ask(world, RAYS, 0);
        ns += tick < 0 ? 0 : (double)(bench_ns() - start);
    }
    td_world_destroy(world);
    return ns / TICKS / 1000;
}

int main(int argc, char **argv) {
    static const char *const names[] = {"Closest hit of a ray", "Closest hit of a circle",
                                        "Overlaps of a circle"};
    Bench *bench = bench_begin("rays", argc, argv);
    lay_out();
    for (field.kind = RAYS; field.kind <= OVERLAPS; field.kind++) {
        field.answer = 0;
        if (!bench_workload(bench, names[field.kind], "ns a query"))
            continue;
        bench_ours(bench, "Tandem", tandem_trial, NULL);
        bench_ours(bench, "Tandem, alone", tandem_trial, &field);
        bench_peer(bench, "Box2D", box2d_trial, &field);
        bench_measure(bench);
    }
    if (bench_workload(bench, "A spawn, half a despawn and a ray", "ns")) {
        bench_ours(bench, "Tandem", churn_trial, NULL);
        bench_measure(bench);
    }
    if (bench_workload(bench, "The first query after a tick", "us")) {
        bench_ours(bench, "None moving", upkeep_trial, &(Crowd){0, 0});
        bench_ours(bench, "One moving, 10,000 asleep", upkeep_trial, &(Crowd){1, 10000});
        bench_ours(bench, "1,000 moving", upkeep_trial, &(Crowd){1000, 0});
        bench_measure(bench);
    }
    return bench_end(bench);
}
