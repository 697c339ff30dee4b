// Where entities are, and who carries whom.
#pragma once

#include "tandem/collections.h"
#include "tandem/maths.h"

#define TD_MAX_DEPTH 64 ///< ancestors of one entity

typedef struct td_Transform {
    td_Vec2 position;
    float angle;   ///< anticlockwise
    td_Vec2 scale; ///< default <1, 1>
} td_Transform;

typedef struct td_Transform3 {
    td_Vec3 position;
    td_Quat rotation;
    td_Vec3 scale; ///< default <1, 1, 1>
} td_Transform3;

/// Unturned and unscaled.
static inline td_Transform td_transform_at(td_Vec2 position) {
    return (td_Transform){position, 0, {1, 1}};
}

typedef struct td_Parent {
    td_Entity entity;
} td_Parent;

typedef struct td_Children {
    td_List entities; ///< in the order in which they were attached
} td_Children;

/// Makes the child's transform local to `parent`, or with 0 to the world; its values do not change. Queued
/// like td_add(). A cycle is refused.
TD_API bool td_set_parent(td_World *world, td_Entity child, td_Entity parent);

/// A child's transform in the world, or the own transform of any other entity; null where it has none. A
/// child's is updated before and after the physics stage, and when it gains its parent or transform. Reads
/// TD_TRANSFORM and TD_WORLD_TRANSFORM. The position is exact; the shear of a turned child in an unevenly
/// scaled parent is dropped.
TD_API const td_Transform *td_world_transform(const td_World *world, td_Entity entity);
TD_API const td_Transform3 *td_world_transform3(const td_World *world, td_Entity entity);

/// Says that the entity's move in this tick is a jump, so that it and its children are never drawn on the
/// way there. Set the transform as usual. Needs no declaration.
TD_API bool td_teleport(td_World *world, td_Entity entity);
