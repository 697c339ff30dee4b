#include "tandem_driver.h"

#include "tandem/system.h"
#include "work.h"

#include <stdlib.h>

static void move_batch(td_World *world, const td_Batch *batch) {
    (void)world;
    const Rig *rig = batch->user;
    work_move(td_column_mut(batch, rig->position), td_column(batch, rig->speed), batch->count);
}

Rig *rig_open(void) {
    Rig *rig = malloc(sizeof *rig);
    if (!rig)
        abort();
    td_World *world = rig->world = td_world_create(NULL);
    rig->position = td_component(world, &(td_TypeDef){TD_STRUCT(Position, TD_FIELD(Position, x, TD_F32),
                                                                TD_FIELD(Position, y, TD_F32))});
    rig->speed = td_component(
        world, &(td_TypeDef){TD_STRUCT(Speed, TD_FIELD(Speed, x, TD_F32), TD_FIELD(Speed, y, TD_F32))});
    rig->health = td_component(world, &(td_TypeDef){TD_STRUCT(Health, TD_FIELD(Health, now, TD_F32),
                                                              TD_FIELD(Health, most, TD_F32))});
    rig->mover = td_prefab(world, "Mover", (td_Value[]){{rig->position}, {rig->speed, &(Speed){1, 1}}, {0}});
    td_SystemDef move = {"move", move_batch, rig, .each = {td_write(rig->position), td_read(rig->speed)}};
    bench_require(rig->health && rig->mover && td_system(world, &move), "%s", td_error());
    return rig;
}

void rig_close(Rig *rig) {
    td_world_destroy(rig->world);
    free(rig);
}

static void *open_world(void) {
    return rig_open();
}

static void close_world(void *rig) {
    rig_close(rig);
}

static void create(void *user, Handle *handles) {
    const Rig rig = *(Rig *)user;
    for (int i = 0; i < ENTITIES; i++)
        handles[i] = td_spawn(rig.world, rig.mover);
}

static void create_in_bulk(void *user, Handle *handles) {
    const Rig *rig = user;
    bench_require(td_spawn_many(rig->world, rig->mover, ENTITIES, handles), "%s", td_error());
}

static void move_by_query(void *user) {
    const Rig *rig = user;
    td_Query query = {{td_write(rig->position), td_read(rig->speed)}};
    for (td_Batch batch; td_query_next(rig->world, &query, &batch);)
        work_move(td_column_mut(&batch, rig->position), td_column(&batch, rig->speed), batch.count);
}

static void move_by_system(void *user) {
    bench_require(td_world_step(((const Rig *)user)->world), "%s", td_error());
}

static void add_health(void *user, const Handle *handles, Health health) {
    const Rig rig = *(Rig *)user;
    for (int i = 0; i < ENTITIES; i++)
        td_add(rig.world, handles[i], rig.health, &health);
}

static void remove_health(void *user, const Handle *handles) {
    const Rig rig = *(Rig *)user;
    for (int i = 0; i < ENTITIES; i++)
        td_remove(rig.world, handles[i], rig.health);
}

static double get(void *user, const Handle *handles) {
    const Rig rig = *(Rig *)user;
    int64_t sum = 0;
    for (int i = 0; i < ENTITIES; i++)
        sum += (int)((const Position *)td_get(rig.world, handles[i], rig.position))->x;
    return (double)sum;
}

static void destroy(void *user, const Handle *handles) {
    const Rig rig = *(Rig *)user;
    for (int i = 0; i < ENTITIES; i++)
        td_despawn(rig.world, handles[i]);
}

static bool alive(void *user, Handle handle) {
    return td_alive(((const Rig *)user)->world, handle);
}

static Parts parts(void *user, Handle handle) {
    const Rig *rig = user;
    return (Parts){td_get_mut(rig->world, handle, rig->position), td_get_mut(rig->world, handle, rig->speed),
                   td_get(rig->world, handle, rig->health)};
}

const Driver TANDEM_DRIVER = {open_world,    close_world, create,  create_in_bulk, move_by_query, add_health,
                              remove_health, get,         destroy, alive,          parts};

const Driver TANDEM_SYSTEM_DRIVER = {open_world,     close_world,   create, .move = move_by_system,
                                     .alive = alive, .parts = parts};
