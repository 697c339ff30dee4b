#include "sim/scene/members.h"

int tdi_index_place(const td_SceneIndex *index, uint64_t key) {
    const uint64_t *keys = index->keys.items;
    int low = 0, high = tdi_index_count(index);
    while (low < high) {
        int middle = (low + high) / 2;
        if (keys[middle] < key)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

td_Entity tdi_member_by_key(const Store *store, td_Entity scene, uint64_t key) {
    const td_SceneIndex *index = tdi_store_get(store, scene, TD_SCENE_INDEX);
    int place = index ? tdi_index_place(index, key) : 0;
    return place < tdi_index_count(index) && ((const uint64_t *)index->keys.items)[place] == key
               ? ((const td_Entity *)index->entities.items)[place]
               : 0;
}

bool tdi_member_enlist(Store *store, td_Entity scene, uint64_t key, td_Entity entity) {
    const TypeInfo *const *types = store->schema->types;
    if (!tdi_store_get(store, scene, TD_SCENE_INDEX) &&
        !tdi_store_add(store, tdi_handle_index(scene), types[TD_SCENE_INDEX], NULL))
        return false;
    tdi_member_strike(store, scene, key);
    td_SceneIndex *index = tdi_store_get_mut(store, scene, TD_SCENE_INDEX);
    Sequence *keys = (Sequence *)&index->keys, *entities = (Sequence *)&index->entities;
    int place = tdi_index_place(index, key);
    return tdi_sequence_reserve(store->collections, types[TD_ENTITY], entities, entities->count + 1) &&
           tdi_sequence_insert(store->collections, types[TD_U64], keys, place, &key) &&
           tdi_sequence_insert(store->collections, types[TD_ENTITY], entities, place, &entity);
}

void tdi_member_strike(Store *store, td_Entity scene, uint64_t key) {
    if (!tdi_member_by_key(store, scene, key))
        return;
    td_SceneIndex *index = tdi_store_get_mut(store, scene, TD_SCENE_INDEX);
    int place = tdi_index_place(index, key);
    tdi_sequence_remove(store->schema->types[TD_U64], (Sequence *)&index->keys, place, 1);
    tdi_sequence_remove(store->schema->types[TD_ENTITY], (Sequence *)&index->entities, place, 1);
}

bool tdi_is_member(const Store *store, td_Entity scene, td_Entity entity) {
    const td_SceneMember *member = tdi_store_get(store, entity, TD_SCENE_MEMBER);
    return member && member->scene == scene;
}

bool tdi_collect(const Store *store, td_Type type, td_Array *entities) {
    for (int i = 0; i < store->table_count - 1; i++) {
        const Table *table = store->tables[store->order[i]];
        int first = entities->count;
        if (!table->count || !tdi_table_place(table, type))
            continue;
        if (!td_array_resize(entities, first + table->count))
            return false;
        memcpy(td_array_at(entities, first), table->entities, table->count * sizeof(td_Entity));
    }
    return true;
}

const void *tdi_frame_of(const Store *store, td_Entity entity, td_Type type) {
    const void *lifted =
        tdi_store_get(store, entity, type == TD_TRANSFORM ? TD_WORLD_TRANSFORM : TD_WORLD_TRANSFORM3);
    return lifted ? lifted : tdi_store_get(store, entity, type);
}

void tdi_find_outer(const Store *store, const Bound *bound, td_Entity root, Handles handles) {
    const td_SceneMember *member = tdi_store_get(store, root, TD_SCENE_MEMBER);
    for (int i = 0; i < bound->outer.count; i++)
        handles.items[bound->rows.count + i] =
            member ? tdi_member_by_key(store, member->scene, ((const uint64_t *)bound->outer.items)[i]) : 0;
}
