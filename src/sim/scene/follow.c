// Live changes: each instance of a file takes the difference between its two versions.
#include "base/assets/manager.h"
#include "sim/scene/cache.h"
#include "sim/scene/mistakes.h"
#include "sim/scene/stream.h"
#include "sim/world/hierarchy.h"
#include "sim/world/sim.h"

// One version of the file, and what its numbers stand for in the instance at hand.
typedef struct Side {
    Bound *bound;
    td_HashMap numbers; // int, by key
    td_Array handles;
} Side;

typedef struct Follower {
    Sim *sim;
    Store *store;
    Side old, new;
    td_Entity root;
} Follower;

static uint64_t key_of(const Side *side, int number) {
    return ((const BoundRow *)side->bound->rows.items)[number].key;
}

static int number_in(const Side *side, uint64_t key) {
    const int *number = td_hash_map_get(&side->numbers, &key);
    return number ? *number : -1;
}

static Handles handles_of(const Side *side) {
    return (Handles){side->handles.items, side->handles.count};
}

static bool open_side(Side *side, const Vocabulary *vocabulary, const tdi_Asset *asset) {
    *side =
        (Side){tdi_bind(vocabulary, asset), td_hash_map(vocabulary->allocator, sizeof(uint64_t), sizeof(int)),
               td_array(vocabulary->allocator, sizeof(td_Entity))};
    for (int i = 0; side->bound && i < side->bound->rows.count; i++)
        if (!td_hash_map_put(&side->numbers, &(uint64_t){key_of(side, i)}, &i))
            return false;
    return side->bound && td_array_resize(&side->handles, side->bound->rows.count + side->bound->outer.count);
}

static void close_side(Side *side) {
    if (!side->handles.allocator)
        return;
    tdi_bound_free(side->bound);
    td_hash_map_free(&side->numbers);
    td_array_free(&side->handles);
}

static void find_handles(const Follower *follower, const Side *side) {
    Handles handles = handles_of(side);
    handles.items[0] = follower->root;
    for (int i = 1; i < side->bound->rows.count; i++)
        handles.items[i] = tdi_member_by_key(follower->store, follower->root, key_of(side, i));
    tdi_find_outer(follower->store, side->bound, follower->root, handles);
}

// What the entity would get from one version, in `room`; null for want of memory.
static void *value_from(const Follower *follower, const Side *side, int number, const TypeInfo *type,
                        Sequence *room) {
    td_Allocator *allocator = follower->store->collections;
    void *value = tdi_sequence_push(allocator, type, room, tdi_bound_value(side->bound, number, type->id));
    if (!value || !tdi_values_take_handles(allocator, type, value, 1, handles_of(side)))
        return NULL;
    bool is_placed = number && !tdi_bound_group(side->bound, number)->is_attached &&
                     (type->id == TD_TRANSFORM || type->id == TD_TRANSFORM3);
    const void *frame = is_placed ? tdi_frame_of(follower->store, follower->root, type->id) : NULL;
    if (frame)
        tdi_transform_lift_any(type->id, frame, value);
    return value;
}

// Vectors and collections change as a whole.
static bool take_changes(td_Allocator *allocator, const TypeInfo *type, char *live, const char *old,
                         const char *new) {
    if (type->kind != KIND_RECORD || type->tuple)
        return tdi_value_equal(type, old, new) || tdi_value_replace(allocator, type, live, new);
    for (const Field *field = type->fields; field < type->fields + type->count; field++)
        if (!take_changes(allocator, field->type, live + field->offset, old + field->offset,
                          new + field->offset))
            return false;
    return true;
}

// Its members go, and it lands again as it now stands.
static bool reset_scene(Store *store, td_Entity scene) {
    const TypeInfo *const *types = store->schema->types;
    td_Scene *state = tdi_store_get_mut(store, scene, TD_SCENE);
    if (state)
        state->lands = 1;
    tdi_members_despawn(store, scene);
    return tdi_store_remove(store, tdi_handle_index(scene), types[TD_SCENE_INDEX]) &&
           tdi_store_remove(store, tdi_handle_index(scene), types[TD_STREAM]);
}

static bool change(const Follower *follower, td_Entity entity, const TypeInfo *type, const void *old,
                   void *new) {
    Store *store = follower->store;
    bool is_pose = type->id == TD_TRANSFORM || type->id == TD_TRANSFORM3;
    // Each instance has been put somewhere, and does not go back to where the file has its root.
    if (old && is_pose && entity == follower->root)
        memcpy(new, old, type->fields[0].type->size);
    if (old && (tdi_value_equal(type, old, new) || !tdi_store_get(store, entity, type->id)))
        return true;
    if (!(old ? take_changes(store->collections, type, tdi_store_get_mut(store, entity, type->id), old, new)
              : tdi_entity_add(store, entity, type, new)))
        return false;
    if (is_pose)
        tdi_transform_refresh_tree(store, entity);
    bool moves_scene = (is_pose || type->id == TD_SCENE) && tdi_store_get(store, entity, TD_SCENE);
    return (!is_pose || tdi_teleport_mark(follower->sim, entity)) &&
           (!moves_scene || reset_scene(store, entity));
}

static bool is_followed(const TypeInfo *type) {
    return !type->managed || type->id == TD_SCENE;
}

static bool follow_component(const Follower *follower, int old_number, int number, const TypeInfo *type) {
    bool had = old_number >= 0 && tdi_bound_value(follower->old.bound, old_number, type->id);
    Sequence old_room = {0}, new_room = {0};
    const void *old = had ? value_from(follower, &follower->old, old_number, type, &old_room) : NULL;
    void *new = value_from(follower, &follower->new, number, type, &new_room);
    bool done =
        new && (old || !had) && change(follower, handles_of(&follower->new).items[number], type, old, new);
    tdi_sequence_free(type, &old_room);
    tdi_sequence_free(type, &new_room);
    return done;
}

static td_Entity parent_in(const Side *side, int number) {
    const td_Parent *parent = number < 0 ? NULL : tdi_bound_value(side->bound, number, TD_PARENT);
    return parent ? handles_of(side).items[parent->entity - 1] : 0;
}

static bool follow_entity(const Follower *follower, int number) {
    Store *store = follower->store;
    td_Entity entity = handles_of(&follower->new).items[number], parent = parent_in(&follower->new, number);
    int old_number = number_in(&follower->old, key_of(&follower->new, number));
    if (number && !tdi_is_member(store, follower->root, entity))
        return true;
    if (parent != parent_in(&follower->old, old_number)) {
        if (parent && !tdi_store_alive(store, parent)) {
            tdi_entity_despawn(store, entity);
            return true;
        }
        if (!tdi_entity_set_parent(store, entity, parent))
            return false;
    }
    const Group *group = tdi_bound_group(follower->new.bound, number);
    for (int i = 0; i < group->type_count; i++)
        if (is_followed(group->types[i]) && !follow_component(follower, old_number, number, group->types[i]))
            return false;
    group = old_number < 0 ? NULL : tdi_bound_group(follower->old.bound, old_number);
    for (int i = 0; group && i < group->type_count; i++) {
        const TypeInfo *type = group->types[i];
        if (is_followed(type) && !tdi_bound_value(follower->new.bound, number, type->id) &&
            !((type->id != TD_SCENE || reset_scene(store, entity)) &&
              tdi_store_remove(store, tdi_handle_index(entity), type)))
            return false;
    }
    return true;
}

// The index of a prefab that the file holds. That of a placed scene is its own file's.
static bool follow_parts(const Follower *follower, int number) {
    Store *store = follower->store;
    const TypeInfo *type = store->schema->types[TD_SCENE_INDEX];
    td_Entity entity = handles_of(&follower->new).items[number];
    if (!tdi_is_member(store, follower->root, entity) || tdi_store_get(store, entity, TD_SCENE))
        return true;
    if (!tdi_bound_value(follower->new.bound, number, type->id))
        return tdi_store_remove(store, tdi_handle_index(entity), type);
    Sequence room = {0};
    const void *parts = value_from(follower, &follower->new, number, type, &room);
    bool done = parts && tdi_entity_add(store, entity, type, parts);
    tdi_sequence_free(type, &room);
    return done;
}

static bool add_entity(const Follower *follower, int number) {
    Store *store = follower->store;
    const TypeInfo *type = store->schema->types[TD_SCENE_MEMBER];
    td_SceneMember member = {follower->new.bound->file, key_of(&follower->new, number), follower->root};
    Table *table = tdi_store_table(store, &type, 1);
    td_Entity entity = table ? tdi_store_spawn_one(store, table, (const void *[]){NULL, &member}) : 0;
    handles_of(&follower->new).items[number] = entity;
    return entity && tdi_member_enlist(store, follower->root, member.key, entity);
}

static const tdi_SceneChunk *chunk_in(const Bound *bound, uint64_t key) {
    const tdi_SceneChunk *chunks = bound->chunks.items;
    for (int i = 0; i < bound->chunks.count; i++)
        if (chunks[i].key == key)
            return &chunks[i];
    return NULL;
}

// A chunk that is now another file, or elsewhere, goes, and streaming loads it again.
static bool follow_chunks(const Follower *follower) {
    Store *store = follower->store;
    const Bound *bound = follower->old.bound;
    for (int i = 0; i < bound->chunks.count; i++) {
        const tdi_SceneChunk *old = (const tdi_SceneChunk *)bound->chunks.items + i;
        td_Entity chunk = tdi_member_by_key(store, follower->root, old->key);
        if (!tdi_is_member(store, follower->root, chunk) || !tdi_store_get(store, chunk, TD_STREAM_CHUNK))
            continue;
        const tdi_SceneChunk *new = chunk_in(follower->new.bound, old->key);
        if (new &&new->file == old->file &&new->position.x == old->position.x &&new->position.y ==
            old->position.y)
            *(td_StreamChunk *)tdi_store_get_mut(store, chunk, TD_STREAM_CHUNK) =
                (td_StreamChunk){new->bounds.least, new->bounds.most};
        else if (!tdi_chunk_unload(store, chunk))
            return false;
    }
    return !follower->new.bound->chunks.count || tdi_store_get(store, follower->root, TD_STREAM) ||
           tdi_entity_add(store, follower->root, store->schema->types[TD_STREAM], NULL);
}

static bool follow_instance(const Follower *follower) {
    Store *store = follower->store;
    find_handles(follower, &follower->old);
    find_handles(follower, &follower->new);
    bool done = follow_chunks(follower);
    for (int i = 1; done && i < follower->new.bound->rows.count; i++)
        if (number_in(&follower->old, key_of(&follower->new, i)) < 0 &&
            !tdi_store_alive(store, handles_of(&follower->new).items[i]))
            done = add_entity(follower, i);
    for (int i = 0; done && i < follower->new.bound->rows.count; i++)
        done = follow_entity(follower, i) && (!i || follow_parts(follower, i));
    for (int i = 1; done && i < follower->old.bound->rows.count; i++) {
        td_Entity entity = handles_of(&follower->old).items[i];
        if (number_in(&follower->new, key_of(&follower->old, i)) >= 0)
            continue;
        tdi_member_strike(store, follower->root, key_of(&follower->old, i));
        if (tdi_is_member(store, follower->root, entity))
            tdi_entity_despawn(store, entity);
    }
    return done;
}

static bool is_instance(const Sim *sim, td_Entity entity, const Bound *bound) {
    const td_SceneMember *member = tdi_store_get(&sim->store, entity, TD_SCENE_MEMBER);
    if (bound->is_prefab)
        return member && !member->key && member->file == bound->file;
    const td_Scene *scene = tdi_store_get(&sim->store, entity, TD_SCENE);
    const tdi_AssetEntry *entry = scene && !scene->lands ? tdi_scene_entry(&sim->world, scene->file) : NULL;
    return entry && entry->id == bound->file;
}

static bool follow_file(Sim *sim, const Vocabulary *vocabulary, const tdi_Asset *old, const tdi_Asset *new,
                        tdi_Mistakes *mistakes) {
    Follower follower = {sim, &sim->store};
    td_Array roots = td_array(vocabulary->allocator, sizeof(td_Entity));
    bool done = open_side(&follower.old, vocabulary, old) && open_side(&follower.new, vocabulary, new) &&
                tdi_collect(&sim->store, follower.new.bound->is_prefab ? TD_SCENE_MEMBER : TD_SCENE, &roots);
    if (done)
        tdi_mistakes_add_all(mistakes, follower.new.bound);
    for (int i = 0; done && follower.old.bound->is_prefab == follower.new.bound->is_prefab &&i < roots.count;
         i++) {
        follower.root = ((const td_Entity *)roots.items)[i];
        done = !is_instance(sim, follower.root, follower.new.bound) || follow_instance(&follower);
    }
    td_array_free(&roots);
    close_side(&follower.old);
    close_side(&follower.new);
    return done;
}

int tdi_scenes_follow(td_World *world, const td_Asset *changed, int count, tdi_SceneReport *report,
                      void *user) {
    tdi_Mistakes mistakes = {report, user};
    if (!tdi_check_owner(world, __func__))
        return tdi_mistakes_add(&mistakes, td_error());
    td_Assets *assets = world->foundation->assets;
    bool any = false;
    for (int i = 0; i < count; i++) {
        const tdi_AssetEntry *entry = tdi_assets_entry(assets, changed[i]);
        const tdi_Asset *old = entry && entry->kind == TD_ASSET_SCENE
                                   ? tdi_assets_former(assets, changed[i], TD_ASSET_SCENE)
                                   : NULL;
        if (!old)
            continue;
        const Vocabulary *vocabulary = tdi_scenes_vocabulary(world->sim);
        const tdi_Asset *new = vocabulary ? tdi_assets_need(assets, changed[i], TD_ASSET_SCENE) : NULL;
        any = true;
        if (!new || !follow_file(world->sim, vocabulary, old, new, &mistakes))
            tdi_mistakes_add(&mistakes, td_error());
    }
    if (any)
        tdi_note_edit(world);
    return mistakes.count;
}
