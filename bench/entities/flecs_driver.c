// Entities are created straight into their table, which leaves their values unset.
#include "work.h"

#include <flecs.h>
#include <stdlib.h>
#include <string.h>

typedef struct Rig {
    ecs_world_t *world;
    ecs_entity_t position, speed, health;
    ecs_table_t *table;
    ecs_query_t *movers;
} Rig;

static ecs_entity_t declare(ecs_world_t *world, ecs_size_t size) {
    return ecs_component(world, {.entity = ecs_new_low_id(world), .type = {size, _Alignof(float)}});
}

static void *open_world(void) {
    Rig *rig = malloc(sizeof *rig);
    if (!rig)
        abort();
    ecs_world_t *world = rig->world = ecs_mini();
    rig->position = declare(world, sizeof(Position));
    rig->speed = declare(world, sizeof(Speed));
    rig->health = declare(world, sizeof(Health));
    rig->table = ecs_table_add_id(world, ecs_table_add_id(world, NULL, rig->position), rig->speed);
    rig->movers = ecs_query(world, {.terms = {{.id = rig->position}, {.id = rig->speed, .inout = EcsIn}},
                                    .cache_kind = EcsQueryCacheAuto});
    return rig;
}

static void close_world(void *user) {
    Rig *rig = user;
    ecs_query_fini(rig->movers);
    ecs_fini(rig->world);
    free(rig);
}

static void create(void *user, Handle *handles) {
    const Rig rig = *(Rig *)user;
    for (int i = 0; i < ENTITIES; i++)
        handles[i] = ecs_new_w_table(rig.world, rig.table);
}

static void create_in_bulk(void *user, Handle *handles) {
    const Rig *rig = user;
    memcpy(handles, ecs_bulk_init(rig->world, &(ecs_bulk_desc_t){.count = ENTITIES, .table = rig->table}),
           ENTITIES * sizeof *handles);
}

static void move(void *user) {
    const Rig *rig = user;
    for (ecs_iter_t it = ecs_query_iter(rig->world, rig->movers); ecs_query_next(&it);)
        work_move(ecs_field(&it, Position, 0), ecs_field(&it, Speed, 1), it.count);
}

static void add_health(void *user, const Handle *handles, Health health) {
    const Rig rig = *(Rig *)user;
    for (int i = 0; i < ENTITIES; i++)
        *(Health *)ecs_emplace_id(rig.world, handles[i], rig.health, sizeof health, NULL) = health;
}

static void remove_health(void *user, const Handle *handles) {
    const Rig rig = *(Rig *)user;
    for (int i = 0; i < ENTITIES; i++)
        ecs_remove_id(rig.world, handles[i], rig.health);
}

static double get(void *user, const Handle *handles) {
    const Rig rig = *(Rig *)user;
    int64_t sum = 0;
    for (int i = 0; i < ENTITIES; i++)
        sum += (int)((const Position *)ecs_get_id(rig.world, handles[i], rig.position))->x;
    return (double)sum;
}

static void destroy(void *user, const Handle *handles) {
    const Rig rig = *(Rig *)user;
    for (int i = 0; i < ENTITIES; i++)
        ecs_delete(rig.world, handles[i]);
}

static bool alive(void *user, Handle handle) {
    return ecs_is_alive(((const Rig *)user)->world, handle);
}

static Parts parts(void *user, Handle handle) {
    const Rig *rig = user;
    return (Parts){ecs_get_mut_id(rig->world, handle, rig->position),
                   ecs_get_mut_id(rig->world, handle, rig->speed),
                   ecs_get_id(rig->world, handle, rig->health)};
}

const Driver FLECS_DRIVER = {open_world,    close_world, create,  create_in_bulk, move, add_health,
                             remove_health, get,         destroy, alive,          parts};
