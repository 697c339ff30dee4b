// What rules lean on: spatial queries, tweens, and the migration of a reload.
#include "harness.h"

#include "tandem/near.h"
#include "tandem/snapshot.h"
#include "tandem/system.h"
#include "tandem/transform.h"
#include "tandem/tween.h"
#include "tandem/world.h"

#include <math.h>

#define TICKS 4

typedef enum Asking {
    ASK_NEAR,
    ASK_NEAREST,
} Asking;

typedef struct Scene {
    int entities, threads;
    Asking asking;
    bool two_crowds; // 10 km apart
    bool alone;
} Scene;

typedef struct Unit {
    float speed;
    int32_t found;
} Unit;

static td_Type UNIT;

// One entity a square metre.
static td_World *populate(const Scene *scene, td_Jobs *jobs, const char *speed) {
    td_WorldOptions options = td_world_defaults();
    options.jobs = jobs;
    td_World *world = td_world_create(&options);
    UNIT = td_component(world, &(td_TypeDef){TD_STRUCT(Unit, TD_FIELD(Unit, speed, TD_F32, speed),
                                                       TD_FIELD(Unit, found, TD_I32))});
    td_Prefab prefab = td_prefab(world, "Unit", (td_Value[]){{UNIT}, {TD_TRANSFORM}, {TD_VELOCITY}, {0}});
    td_Random random = td_random_stream(1);
    double side = sqrt(scene->entities / (scene->two_crowds ? 2.0 : 1.0));
    for (int i = 0; i < scene->entities; i++) {
        td_Transform *transform = td_get_mut(world, td_spawn(world, prefab), TD_TRANSFORM);
        bench_require(transform, "%s", td_error());
        transform->position.x =
            (float)(td_random_double(&random) * side + (scene->two_crowds && i % 2) * 1e4);
        transform->position.y = (float)(td_random_double(&random) * side);
    }
    return world;
}

static void ask(td_World *world, const td_Batch *batch) {
    const Scene *scene = batch->user;
    const td_Transform *transforms = td_column(batch, TD_TRANSFORM);
    Unit *units = td_column_mut(batch, UNIT);
    td_Entity near[32];
    for (int i = 0; i < batch->count; i++)
        units[i].found =
            scene->asking == ASK_NEAR
                ? td_near(world, transforms[i].position, 1, UNIT, near, TD_COUNT(near))
                : td_nearest(world, transforms[i].position, INFINITY, UNIT, batch->entities[i]) != 0;
}

static double time_ticks(td_World *world) {
    bench_require(td_world_step(world), "%s", td_error());
    uint64_t start = bench_ns();
    for (int i = 0; i < TICKS; i++)
        bench_require(td_world_step(world), "%s", td_error());
    return (double)(bench_ns() - start) / 1e6 / TICKS;
}

static double mean_found(const td_World *world) {
    double total = 0;
    td_Query query = {{td_read(UNIT)}};
    for (td_Batch batch; td_query_next(world, &query, &batch);)
        for (int i = 0; i < batch.count; i++)
            total += ((const Unit *)td_column(&batch, UNIT))[i].found;
    return total / td_entity_count(world);
}

static double near_trial(void *user) {
    Scene *scene = user;
    td_Jobs *jobs = bench_jobs_create(scene->threads);
    td_World *world = populate(scene, jobs, "1");
    // Alone, the write term leaves no grid to trust.
    td_system(world,
              &(td_SystemDef){"ask", ask, scene, .reads = {TD_TRANSFORM}, .alone = scene->alone,
                              .each = {td_write(UNIT), (scene->alone ? td_write : td_read)(TD_TRANSFORM)}});
    double ms = time_ticks(world), expected = scene->asking == ASK_NEAR ? 1 + TD_PI : 1;
    bench_require(fabs(mean_found(world) - expected) < 0.2, "each found %f", mean_found(world));
    td_world_destroy(world);
    td_jobs_destroy(jobs);
    return ms;
}

static void start_tween(td_World *world, const td_Batch *batch) {
    td_tween(world,
             &(td_TweenDef){batch->entities[0], TD_TRANSFORM, "position", {0, 0}, 1, TD_EASE_OUT_QUAD});
}

static double tween_trial(void *user) {
    td_World *world = populate(user, NULL, "1");
    td_query_each(world, &(td_Query){{td_with(UNIT)}}, start_tween, NULL);
    double ms = time_ticks(world);
    bench_require(td_tweening(world, td_nearest(world, td_vec2(0, 0), INFINITY, 0, 0), 0, NULL), "no tween");
    td_world_destroy(world);
    return ms;
}

static double reload_trial(void *user) {
    td_World *old = populate(user, NULL, "1"), *fresh = populate(&(Scene){0}, NULL, "2");
    uint64_t start = bench_ns();
    td_Snapshot *snapshot = td_snapshot_create(old);
    bench_require(td_world_restore(fresh, snapshot), "%s", td_error());
    double ms = (double)(bench_ns() - start) / 1e6;
    const Unit *unit = td_get(fresh, td_nearest(fresh, td_vec2(0, 0), INFINITY, UNIT, 0), UNIT);
    bench_require(unit && unit->speed == 2, "the default did not change");
    td_snapshot_destroy(snapshot);
    td_world_destroy(old);
    td_world_destroy(fresh);
    return ms;
}

static void race_threads(Bench *bench, const char *name, Scene one) {
    if (!bench_workload(bench, name, "ms a tick"))
        return;
    Scene two = one;
    two.threads = 2;
    bench_ours(bench, "1 thread", near_trial, &one);
    bench_ours(bench, "2 threads", near_trial, &two);
    bench_measure(bench);
}

static void time_alone(Bench *bench, const char *name, const char *unit, BenchTrial *trial, Scene scene) {
    if (!bench_workload(bench, name, unit))
        return;
    bench_ours(bench, "1 thread", trial, &scene);
    bench_measure(bench);
}

int main(int argc, char **argv) {
    Bench *bench = bench_begin("rules", argc, argv);
    race_threads(bench, "50,000 ask who is within 1 m", (Scene){50000, 1, ASK_NEAR});
    race_threads(bench, "50,000 in two distant crowds ask the same", (Scene){50000, 1, ASK_NEAR, true});
    race_threads(bench, "50,000 ask for the nearest other", (Scene){50000, 1, ASK_NEAREST});
    time_alone(bench, "2,000 ask who is within 1 m, alone and writing transforms", "ms a tick", near_trial,
               (Scene){2000, 1, ASK_NEAR, .alone = true});
    time_alone(bench, "10,000 tweens of a position", "ms a tick", tween_trial, (Scene){10000});
    time_alone(bench, "A reload of 100,000 entities with a changed default", "ms", reload_trial,
               (Scene){100000});
    return bench_end(bench);
}
