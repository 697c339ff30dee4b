// The public calls.
#include "base/assets/manager.h"
#include "base/core/check.h"
#include "sim/scene/cache.h"
#include "sim/scene/hooks.h"
#include "sim/scene/members.h"
#include "sim/schedule/effects.h"
#include "sim/schedule/system.h"
#include "sim/world/sim.h"

static bool check_values(const td_World *world, const char *function, FileSpawn *spawn) {
    for (const td_Value *given = spawn->values; given && given->type; given++, spawn->value_count++) {
        const TypeInfo *type = tdi_check_role(world, function, given->type, ROLE_COMPONENT);
        if (type && type->managed)
            tdi_refuse_access(world, type, true, 0);
        if (!type || type->managed || !tdi_check_value(world, type, given->value))
            return false;
    }
    return true;
}

static bool queue(td_World *world, const FileSpawn *spawn, int count, td_Entity *roots) {
    td_Allocator *allocator = world->call->queue;
    Effect *effect = tdi_queue_spawn_with(world, FILE_PREFAB, count, roots,
                                          sizeof *spawn + (size_t)spawn->value_count * sizeof(td_Value));
    if (!effect)
        return false;
    FileSpawn *copy = (FileSpawn *)(effect + 1);
    td_Value *values = (td_Value *)(copy + 1);
    *copy = (FileSpawn){spawn->file, spawn->delay, 0, values};
    for (; copy->value_count < spawn->value_count; copy->value_count++) {
        const td_Value *given = &spawn->values[copy->value_count];
        const TypeInfo *type = tdi_type(world, given->type);
        void *value = td_allocate(allocator, type->size + 1, 16);
        if (!value ||
            !tdi_value_construct(allocator, type, value, given->value ? given->value : type->initial))
            return tdi_escalate(world);
        values[copy->value_count] = (td_Value){given->type, value};
    }
    return true;
}

static bool spawn_now(td_World *world, const FileSpawn *spawn, int count, td_Entity *roots) {
    td_Array own = td_array(world->foundation->general, sizeof(td_Entity));
    tdi_note_edit(world);
    bool done = tdi_store_admit(world->store, count) && (roots || td_array_resize(&own, count)) &&
                tdi_file_spawn_land(world->sim, spawn, count, roots ? roots : own.items);
    td_array_free(&own);
    return done || tdi_escalate(world);
}

// A queued spawn is bound now, so that a mistake is reported where it was asked for.
static bool spawn_file(td_World *world, const char *function, FileSpawn spawn, int count, td_Entity *roots) {
    if (count < 0)
        return tdi_refuse(world, "%s: the count is %d; expected 0 or more", function, count);
    if (!check_values(world, function, &spawn))
        return false;
    if (tdi_is_immediate(world))
        return !count || spawn_now(world, &spawn, count, roots);
    if (!spawn.delay && !tdi_scenes_obtain(world->sim, spawn.file))
        return tdi_escalate(world);
    return !count || queue(world, &spawn, count, roots);
}

td_Entity td_spawn_file(td_World *world, td_Asset file, const td_Value *components) {
    td_Entity root = 0;
    return tdi_check_active(world, __func__) &&
                   spawn_file(world, __func__, (FileSpawn){file, .values = components}, 1, &root)
               ? root
               : 0;
}

bool td_spawn_file_many(td_World *world, td_Asset file, int count, td_Entity *entities) {
    return tdi_check_active(world, __func__) &&
           spawn_file(world, __func__, (FileSpawn){file}, count, entities);
}

static bool check_delay(const td_World *world, const char *function, int delay) {
    return tdi_check_active(world, function) &&
           (delay >= 0 ||
            tdi_refuse(world, "%s: the delay is %d ticks; expected 0 or more", function, delay));
}

td_Entity td_scene_load(td_World *world, td_Asset file, td_Transform at, int delay) {
    if (!check_delay(world, __func__, delay))
        return 0;
    const tdi_AssetEntry *entry = tdi_scene_entry(world, file);
    if (!entry)
        return tdi_refuse(world, "%s: %s", __func__, td_error());
    if (((const tdi_SceneNote *)entry->note)->is_prefab)
        return tdi_refuse(world, "%s: %s is a prefab; spawn it", __func__, entry->path);
    td_Entity scene = 0;
    FileSpawn spawn = {file, delay, .values = (const td_Value[]){{TD_TRANSFORM, &at}, {0}}};
    return spawn_file(world, __func__, spawn, 1, &scene) ? scene : 0;
}

bool td_scene_unload(td_World *world, td_Entity scene, int delay) {
    if (!check_delay(world, __func__, delay))
        return false;
    bool is_alive = tdi_store_alive(world->store, scene);
    if (is_alive && !tdi_store_get(world->store, scene, TD_SCENE))
        return tdi_refuse(world, "%s: entity %s is no scene", __func__, HANDLE_TEXT(scene));
    if (!is_alive && tdi_is_immediate(world))
        return tdi_report_dead(world, __func__, scene);
    if (!delay)
        return td_despawn(world, scene);
    return tdi_effect_submit(world,
                             &(Effect){EFFECT_UNLOAD, scene, .amount = tdi_clock(world)->tick + delay});
}

// These components change only while no system runs, so reading them needs no declaration. The past holds
// only what it is asked to.
static bool check_lookup(const td_World *world, const char *function, td_Type type) {
    if (!tdi_check_readable(world, function))
        return false;
    bool is_held = world->mode != MODE_PAST || (world->access[type] & ACCESS_GET);
    if (!is_held)
        tdi_refuse_access(world, tdi_type(world, type), false, 0);
    return is_held;
}

// An entity of a scene that the cook has cut may lie in one of the chunks that are loaded.
static td_Entity find_in(const Store *store, td_Entity scene, uint64_t key) {
    td_Entity own = tdi_member_by_key(store, scene, key);
    if (own || !tdi_store_get(store, scene, TD_STREAM))
        return own;
    for (int i = 0; i < store->table_count - 1; i++) {
        const Table *table = store->tables[store->order[i]];
        for (int row = 0; tdi_table_place(table, TD_STREAM_CHUNK) && row < table->count; row++) {
            td_Entity chunk = table->entities[row];
            td_Entity found = tdi_is_member(store, scene, chunk) ? tdi_member_by_key(store, chunk, key) : 0;
            if (tdi_store_alive(store, found))
                return found;
        }
    }
    return 0;
}

td_Entity td_scene_find(const td_World *world, td_Entity scene, const char *name) {
    if (!check_lookup(world, __func__, TD_SCENE_INDEX) || !check_lookup(world, __func__, TD_SCENE_MEMBER) ||
        !TDI_GIVEN(name))
        return 0;
    const Store *store = world->store;
    td_Entity at = scene, owner = 0;
    uint64_t prefix = 0; // the key of `at` in `owner`, which still leads on where `at` has died
    while (at && *name) {
        const td_SceneMember *member = tdi_store_get(store, at, TD_SCENE_MEMBER);
        if (member && member->key) {
            owner = member->scene;
            prefix = member->key;
        }
        const char *rest = name;
        uint64_t key = tdi_scene_key_step(0, &name);
        td_Entity found = find_in(store, at, key);
        owner = found ? at : owner;
        prefix = found ? key : tdi_scene_key_step(prefix, &rest);
        at = found || !owner ? found : find_in(store, owner, prefix);
    }
    return tdi_store_alive(store, at) ? at : 0;
}

bool td_scene_describe(const td_World *world, td_Entity entity, td_Description *description) {
    if (!check_lookup(world, __func__, TD_SCENE_MEMBER) || !TDI_GIVEN(description))
        return false;
    const td_SceneMember *member = tdi_store_get(world->store, entity, TD_SCENE_MEMBER);
    const td_Scene *scene = tdi_store_get(world->store, entity, TD_SCENE);
    bool is_itself = scene && (!member || tdi_store_get(world->store, entity, TD_STREAM_CHUNK));
    const tdi_AssetEntry *entry =
        is_itself || member ? tdi_scene_entry(world, is_itself ? scene->file : member->file) : NULL;
    const tdi_Asset *asset =
        entry ? tdi_assets_need(world->foundation->assets, entry->id, TD_ASSET_SCENE) : NULL;
    int number = asset ? tdi_scene_entity(asset->bytes, is_itself ? 0 : member->key) : -1;
    if (number < 0)
        return td_error_set("%s: entity %s is from no scene or prefab", __func__, HANDLE_TEXT(entity));
    const td_Data *data = tdi_scene_data(asset->bytes, number),
                  *properties = td_data_member(data, "properties");
    *description = (td_Description){td_data_key(data), td_data_text(td_data_member(data, "class"), ""),
                                    td_data_kind(properties) == TD_DATA_RECORD ? properties : NULL};
    return true;
}
