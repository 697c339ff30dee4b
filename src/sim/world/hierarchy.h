// Changes to entities that keep parents, children and world transforms in step. Handles must be alive.
#pragma once

#include "sim/world/world.h"
#include "tandem/transform.h"

bool tdi_entity_add(Store *store, td_Entity entity, const TypeInfo *type, const void *value);
void tdi_entity_despawn(Store *store, td_Entity entity);
// Despawns what a scene or a prefab's root owns, as despawning it would. Its index is then empty.
void tdi_members_despawn(Store *store, td_Entity scene);
bool tdi_entity_set_parent(Store *store, td_Entity child, td_Entity parent);

// For a store that was loaded: every chain of parents ends in time, and agrees with the lists of children.
bool tdi_hierarchy_check(const Store *store);

// Works out a child's world transforms now.
void tdi_transform_refresh(Store *store, td_Entity child);
// And those of all below it.
void tdi_transform_refresh_tree(Store *store, td_Entity entity);

// Where a child with a transform is, by the local transforms as `world` reads them now.
td_Vec2 tdi_world_position(const td_World *world, td_Entity child);

// Adds the systems that do so before and after physics.
bool tdi_transform_install(Sim *sim);

bool tdi_teleport_mark(Sim *sim, td_Entity entity);
void tdi_teleports_begin_tick(Sim *sim);

// Whether the entity or an ancestor jumped in the last tick, or since.
bool tdi_teleported(const td_World *world, td_Entity entity);

// From a transform that is local to `parent` to one in the frame that `parent` is in.
td_Transform tdi_transform_lift(td_Transform parent, td_Transform local);
// The same in place, for TD_TRANSFORM or TD_TRANSFORM3.
void tdi_transform_lift_any(td_Type type, const void *parent, void *local);
