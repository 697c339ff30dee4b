#include "scene.h"

#include "harness.h"

#include "tandem/collections.h"
#include "tandem/system.h"

#include <stdio.h>
#include <string.h>

#define ITEMS 16
#define SKILLS 8
#define NAME "adventurer"

typedef struct Pack {
    td_List items;
    td_Text name;
    td_Map skills;
} Pack;

static td_Type PARTS[SYSTEMS], PACK;
static td_Prefab THING;
static volatile float seen;

static void nudge(float *numbers, size_t count) {
    for (size_t i = 0; i < count; i++)
        numbers[i] += 1;
}

static void write_part(td_World *world, const td_Batch *batch) {
    (void)world;
    nudge(td_column_mut(batch, *(td_Type *)batch->user), 2 * (size_t)batch->count);
}

static void read_part(td_World *world, const td_Batch *batch) {
    (void)world;
    const float *numbers = td_column(batch, *(td_Type *)batch->user);
    for (int i = 0; i < 2 * batch->count; i += 16) // one in each line of the cache
        seen = numbers[i];
}

static void write_packs(td_World *world, const td_Batch *batch) {
    Pack *packs = td_column_mut(batch, PACK);
    for (int i = 0; i < batch->count; i++) {
        ((int32_t *)packs[i].items.items)[0]++;
        ++*(int32_t *)td_map_get(world, &packs[i].skills, &(int32_t){0});
    }
}

static void churn(td_World *world, const td_Batch *batch) {
    for (int i = (int)(batch->entities[0] % 100); i < batch->count; i += 100) {
        td_despawn(world, batch->entities[i]);
        td_spawn(world, THING);
    }
}

static void fill_pack(td_World *world, const td_Batch *batch) {
    Pack *pack = td_column_mut(batch, PACK);
    bool ok = td_list_resize(world, &pack->items, ITEMS) && td_text_set(world, &pack->name, NAME);
    for (int32_t skill = 0; ok && skill < SKILLS; skill++)
        ok = td_map_put(world, &pack->skills, &skill, &skill);
    bench_require(ok, "%s", td_error());
}

static void declare(const Scene *scene, td_World *world) {
    td_Value values[SYSTEMS + 2] = {0};
    for (int i = 0; i < SYSTEMS; i++) {
        char name[16];
        snprintf(name, sizeof name, "Part%d", i);
        values[i].type = PARTS[i] =
            td_component(world, &(td_TypeDef){name, 0, (td_Field[]){{"value", .type = TD_VEC2}, {0}}});
        bool writes = i < scene->writers;
        td_system(world, &(td_SystemDef){name, writes ? write_part : read_part, &PARTS[i],
                                         .each = {(writes ? td_write : td_read)(PARTS[i])}});
    }
    if (scene->contents == CONTENTS_CHURNING)
        td_system(world, &(td_SystemDef){"churn", churn, .each = {td_with(PARTS[0])}});
    if (scene->contents == CONTENTS_COLLECTIONS) {
        values[SYSTEMS].type = PACK = td_component(
            world, &(td_TypeDef){TD_STRUCT(Pack, TD_FIELD(Pack, items, td_list_of(world, TD_I32)),
                                           TD_FIELD(Pack, name, TD_TEXT),
                                           TD_FIELD(Pack, skills, td_map_of(world, TD_I32, TD_I32)))});
        td_system(world, &(td_SystemDef){"packs", write_packs, .each = {td_write(PACK)}});
    }
    THING = td_prefab(world, "Thing", values);
}

static float *zeroes(td_Allocator *allocator, size_t bytes) {
    float *numbers = td_allocate(allocator, bytes, 64);
    bench_require(numbers, "%s", td_error());
    return numbers ? memset(numbers, 0, bytes) : NULL;
}

void scene_open(Scene *scene, int writers) {
    td_WorldOptions options = td_world_defaults();
    options.undo_interval = 0;
    scene->writers = writers;
    scene->world = td_world_create(&options);
    declare(scene, scene->world);
    bench_require(td_spawn_many(scene->world, THING, scene->entities, NULL), "%s", td_error());
    size_t each = SYSTEMS * sizeof(td_Vec2);
    if (scene->contents == CONTENTS_CHURNING)
        each += 2 * sizeof(td_Entity); // its handle and its slot
    if (scene->contents == CONTENTS_COLLECTIONS) {
        td_query_each(scene->world, &(td_Query){{td_write(PACK)}}, fill_pack, NULL);
        each += sizeof(Pack) + sizeof NAME + (ITEMS + 2 * SKILLS) * sizeof(int32_t);
    }
    scene->bytes = each * scene->entities;
    // From the world's own allocator, so that they have the same kind of pages.
    td_Allocator *allocator = td_memory_allocator(td_world_memory(scene->world), "plain");
    scene->live = zeroes(allocator, scene->bytes);
    scene->copy = zeroes(allocator, scene->bytes);
}

void scene_close(Scene *scene) {
    td_world_destroy(scene->world);
}

void scene_step(Scene *scene) {
    bench_require(td_world_step(scene->world), "%s", td_error());
}

void scene_step_plain(Scene *scene) {
    nudge(scene->live, scene->bytes / sizeof(float));
}
