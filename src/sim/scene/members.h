// The entities of scenes in a store.
#pragma once

#include "sim/scene/bound.h"
#include "sim/scene/hooks.h"

#define MAX_SCENE_NESTING 16

// 0 for null. Only a damaged save has lists of two lengths.
static inline int tdi_index_count(const td_SceneIndex *index) {
    return index && index->keys.count == index->entities.count ? index->keys.count : 0;
}

// The place of a key in an index, or where it would go.
int tdi_index_place(const td_SceneIndex *index, uint64_t key);

// The member of `scene` with that key, alive or not; or 0.
td_Entity tdi_member_by_key(const Store *store, td_Entity scene, uint64_t key);

// Puts an entity into a scene's index, or takes it out.
bool tdi_member_enlist(Store *store, td_Entity scene, uint64_t key, td_Entity entity);
void tdi_member_strike(Store *store, td_Entity scene, uint64_t key);

// Whether it is alive, and still belongs to the scene.
bool tdi_is_member(const Store *store, td_Entity scene, td_Entity entity);

// Appends the entities that have a component, in the order of iteration.
bool tdi_collect(const Store *store, td_Type type, td_Array *entities);

// An entity's transform in the world, of TD_TRANSFORM or TD_TRANSFORM3; null if it has none.
const void *tdi_frame_of(const Store *store, td_Entity entity, td_Type type);

// Fills in the handles of a chunk's references to the rest of the streamed scene.
void tdi_find_outer(const Store *store, const Bound *bound, td_Entity root, Handles handles);

// Makes its root and the rest, as of a prefab. A failure may leave `*root` alive, with what it owns.
bool tdi_bound_spawn(Sim *sim, const Bound *bound, const FileSpawn *spawn, td_Entity *root);

// Makes a scene without members, which lands in that tick.
td_Entity tdi_scene_create(Sim *sim, td_Asset file, uint64_t lands);

// Gives it its members now.
bool tdi_scene_land(Sim *sim, td_Entity scene);
