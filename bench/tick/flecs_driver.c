// Only the modules that a frame needs are imported.
#include "scene.h"

#include <flecs.h>
#include <stdatomic.h>

static void do_nothing(ecs_iter_t *it) {
    (void)it;
}

// Runs in the first frame only, on every thread.
static void pin_and_count(ecs_iter_t *it) {
    bench_pin(ecs_stage_get_id(it->world));
    atomic_fetch_add((atomic_int *)it->ctx, it->count);
}

static ecs_entity_t add_system(ecs_world_t *world, ecs_entity_t component, ecs_iter_action_t run,
                               void *user) {
    ecs_entity_t entity = ecs_new_w_pair(world, EcsDependsOn, EcsOnUpdate);
    ecs_add_id(world, entity, EcsOnUpdate);
    return ecs_system(world, {.entity = entity,
                              .query.terms = {{.id = component}},
                              .callback = run,
                              .ctx = user,
                              .multi_threaded = true});
}

static void step(ecs_world_t *world, int frames) {
    for (int frame = 0; frame < frames; frame++)
        ecs_progress(world, 1.0F / 60);
}

double flecs_trial(void *user) {
    const Scene *scene = user;
    ecs_world_t *world = ecs_mini();
    ECS_IMPORT(world, FlecsPipeline);
    ecs_entity_t component = ecs_component(world, {.entity = ecs_new_low_id(world), .type = {8, 4}});
    ecs_bulk_new_w_id(world, component, scene->entities);
    for (int i = 0; i < EMPTY_SYSTEMS; i++)
        add_system(world, component, do_nothing, NULL);
    atomic_int visited = 0;
    ecs_entity_t pinning = add_system(world, component, pin_and_count, &visited);
    ecs_set_threads(world, scene->threads);
    step(world, 1);
    bench_require(visited == scene->entities, "flecs visited %d entities", visited);
    ecs_delete(world, pinning);

    step(world, WARMING_TICKS);
    uint64_t start = bench_ns();
    step(world, scene->ticks);
    double cost = (double)(bench_ns() - start) / 1000 / scene->ticks;
    ecs_fini(world);
    return cost;
}
