#include "scene.h"

#include "tandem/maths.h"
#include "tandem/system.h"

#include <stdio.h>

typedef struct Swing {
    float angle;
    int32_t updates;
} Swing;

static void do_nothing(td_World *world, const td_Batch *batch) {
    (void)world;
    (void)batch;
}

static void swing_rows(Swing *swings, int count) {
    for (int i = 0; i < count; i++) {
        swings[i].angle = td_sinf(swings[i].angle + 1);
        swings[i].updates++;
    }
}

static void swing_each(td_World *world, const td_Batch *batch) {
    (void)world;
    swing_rows(td_column_mut(batch, *(const td_Type *)batch->user), batch->count);
}

static void swing_once(td_World *world, const td_Batch *batch) {
    td_Type type = *(const td_Type *)batch->user;
    td_Query query = {{td_write(type)}};
    for (td_Batch rows; td_query_next(world, &query, &rows);)
        swing_rows(td_column_mut(&rows, type), rows.count);
}

// Each system is a subsystem of its own, so that the pinned schedule deals them to the threads in turn.
static void add_system(td_World *world, Work work, int number, td_Type *type) {
    char name[32];
    snprintf(name, sizeof name, "system%d", number);
    td_SystemDef def = {.name = name, .user = type, .subsystem = name};
    if (work == WORK_ONCE) {
        def.run = swing_once;
        def.writes[0] = *type;
    } else {
        def.run = work == WORK_EMPTY ? do_nothing : swing_each;
        def.each[0] = td_write(*type);
    }
    bench_require(td_system(world, &def), "%s", td_error());
}

static void populate(td_World *world, const Scene *scene, td_Type types[WORKING_SYSTEMS]) {
    int type_count = scene->work == WORK_ONCE ? WORKING_SYSTEMS : 1;
    td_Value components[WORKING_SYSTEMS + 1] = {0};
    for (int i = 0; i < type_count; i++) {
        char name[32];
        snprintf(name, sizeof name, "Swing%d", i);
        td_Field fields[] = {TD_FIELD(Swing, angle, TD_F32), TD_FIELD(Swing, updates, TD_I32), {0}};
        components[i].type = types[i] = td_component(world, &(td_TypeDef){name, sizeof(Swing), fields});
    }
    td_Prefab prefab = td_prefab(world, "Swinger", components);
    bench_require(prefab && td_spawn_many(world, prefab, scene->entities, NULL), "%s", td_error());
    for (int i = 0; i < (scene->work == WORK_EMPTY ? EMPTY_SYSTEMS : WORKING_SYSTEMS); i++)
        add_system(world, scene->work, i, &types[i % type_count]);
}

static void step(td_World *world, int ticks) {
    for (int tick = 0; tick < ticks; tick++)
        bench_require(td_world_step(world), "%s", td_error());
}

static void check_updates(td_World *world, const Scene *scene, const td_Type types[WORKING_SYSTEMS]) {
    int64_t updates = 0, systems = scene->work == WORK_EMPTY ? 0 : WORKING_SYSTEMS;
    for (int i = 0; i < WORKING_SYSTEMS && types[i]; i++) {
        td_Query query = {{td_read(types[i])}};
        for (td_Batch rows; td_query_next(world, &query, &rows);)
            for (int row = 0; row < rows.count; row++)
                updates += ((const Swing *)td_column(&rows, types[i]))[row].updates;
    }
    bench_require(updates == systems * scene->entities * (WARMING_TICKS + scene->ticks),
                  "the systems made %lld updates", (long long)updates);
}

double tandem_trial(void *user) {
    const Scene *scene = user;
    td_WorldOptions options = td_world_defaults();
    options.jobs = bench_jobs_create(scene->threads);
    options.schedule = scene->schedule;
    td_World *world = td_world_create(&options);
    td_Type types[WORKING_SYSTEMS] = {0};
    populate(world, scene, types);
    step(world, WARMING_TICKS);
    uint64_t start = bench_ns();
    step(world, scene->ticks);
    double cost = (double)(bench_ns() - start) / 1000 / scene->ticks;
    check_updates(world, scene, types);
    td_world_destroy(world);
    td_jobs_destroy(options.jobs);
    return cost;
}
