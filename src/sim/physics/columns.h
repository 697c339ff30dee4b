// A table of colliders or bodies, as physics sees it. Access is not checked, and nothing counts as written.
#pragma once

#include "sim/physics/geometry/form.h"
#include "sim/physics/state.h"
#include "sim/world/world.h"
#include "tandem/transform.h"

typedef enum tdi_Role {
    TDI_ROLE_OFF, // it has TD_PHYSICS_OFF
    TDI_ROLE_STATIC,
    TDI_ROLE_CHILD,     // part of its root if that is a body, and static otherwise
    TDI_ROLE_KINEMATIC, // the roles from here on are bodies
    TDI_ROLE_MOVER,     // kinematic, but the step takes it to stand still
    TDI_ROLE_DYNAMIC,
} tdi_Role;

// Columns that the table lacks are null.
typedef struct tdi_Columns {
    Table *table;
    tdi_Role role;
    uint32_t flags; // for its pieces, as far as its tags tell
    tdi_BodyState *states;
    td_Transform *transforms;
    td_Velocity *velocities;
    const td_Collider *colliders;
    const td_Outline *outlines;
    const td_Tiles *tiles;
    const td_TileMap *maps;
    const td_Body *bodies;
    const td_Force *forces;
    const td_Children *children;
} tdi_Columns;

// False for a table that has neither TD_COLLIDER nor TD_BODY.
bool tdi_columns_of(const td_World *world, Table *table, tdi_Columns *columns);

// The same of an entity's table. Gives its row, or -1.
int tdi_columns_find(const td_World *world, td_Entity entity, tdi_Columns *columns);

static inline tdi_FormSource tdi_form_source(const tdi_Columns *columns, int row) {
    return (tdi_FormSource){columns->table->entities[row], &columns->colliders[row],
                            columns->outlines ? &columns->outlines[row] : NULL,
                            columns->tiles ? &columns->tiles[row] : NULL,
                            columns->maps ? &columns->maps[row] : NULL};
}

typedef struct tdi_Pose {
    td_Vec2 position;
    float angle;
} tdi_Pose;

static inline tdi_Pose tdi_pose_within(tdi_Pose outer, td_Vec2 outer_axis, tdi_Pose inner) {
    return (tdi_Pose){td_vec2_add(outer.position, tdi_turned(outer_axis, inner.position)),
                      outer.angle + inner.angle};
}

// Gives the ancestor that has no parent, or the entity itself, and the entity's pose in that one's frame.
// Scales move children, as for td_world_transform().
td_Entity tdi_root_of(const Store *store, td_Entity entity, tdi_Pose *local);

// Gives false to end the walk.
typedef bool tdi_PartVisitor(const tdi_Columns *columns, int row, tdi_Pose local, void *user);

// Visits a body's descendants that have a collider and a transform and are not off, parents first.
bool tdi_parts_visit(const td_World *world, td_Entity root, tdi_PartVisitor *visit, void *user);
