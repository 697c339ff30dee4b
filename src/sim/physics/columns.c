#include "sim/physics/columns.h"

#include "sim/physics/broad/piece.h"
#include "sim/world/hierarchy.h"

static bool has(const Table *table, td_Type type) {
    return tdi_table_place(table, type) != 0;
}

// A for-each system sees what it writes as it was before.
static void *data_of(const td_World *world, const Table *table, td_Type type) {
    return world && world->mode == MODE_EACH ? (void *)tdi_readable_column(world, table, type)
                                             : tdi_table_column(table, type)->data;
}

static tdi_Role role_of(const Table *table) {
    if (has(table, TD_PHYSICS_OFF))
        return TDI_ROLE_OFF;
    if (has(table, TD_PARENT))
        return TDI_ROLE_CHILD;
    if (!has(table, TD_VELOCITY))
        return TDI_ROLE_STATIC;
    if (has(table, TD_MOVER))
        return TDI_ROLE_MOVER;
    return has(table, TD_KINEMATIC) ? TDI_ROLE_KINEMATIC : TDI_ROLE_DYNAMIC;
}

bool tdi_columns_of(const td_World *world, Table *table, tdi_Columns *columns) {
    const td_Type state = world->foundation->physics.body_state->id;
    if (!has(table, state))
        return false;
    const tdi_Role role = role_of(table);
    uint32_t flags = role == TDI_ROLE_DYNAMIC     ? TDI_PIECE_DYNAMIC
                     : role >= TDI_ROLE_KINEMATIC ? TDI_PIECE_KINEMATIC
                                                  : 0;
    flags |= has(table, TD_SENSOR) ? TDI_PIECE_SENSOR : 0;
    flags |= has(table, TD_ONE_WAY) ? TDI_PIECE_ONE_WAY : 0;
    flags |= has(table, TD_REPORT_CONTACTS) ? TDI_PIECE_REPORTS_CONTACTS : 0;
    flags |= has(table, TD_REPORT_HITS) ? TDI_PIECE_REPORTS_HITS : 0;
    *columns = (tdi_Columns){
        .table = table,
        .role = role,
        .flags = flags,
        .states = data_of(world, table, state),
        .transforms = data_of(world, table, TD_TRANSFORM),
        .velocities = data_of(world, table, TD_VELOCITY),
        .colliders = data_of(world, table, TD_COLLIDER),
        .outlines = data_of(world, table, TD_OUTLINE),
        .tiles = data_of(world, table, TD_TILES),
        .maps = data_of(world, table, TD_TILE_MAP),
        .bodies = data_of(world, table, TD_BODY),
        .forces = data_of(world, table, TD_FORCE),
        .children = data_of(world, table, TD_CHILDREN),
    };
    return true;
}

int tdi_columns_find(const td_World *world, td_Entity entity, tdi_Columns *columns) {
    const Slot slot = tdi_store_slot(world->store, entity);
    return tdi_columns_of(world, tdi_store_table_of(world->store, slot), columns) ? (int)tdi_slot_row(slot)
                                                                                  : -1;
}

// `reader` is null for the store as it is.
static td_Entity find_root(const Store *store, const td_World *reader, td_Entity entity, tdi_Pose *local) {
    td_Transform pose = td_transform_at(td_vec2(0, 0));
    for (;;) {
        const td_Parent *parent = tdi_store_get(store, entity, TD_PARENT);
        const Slot slot = tdi_store_slot(store, entity);
        const td_Transform *column = data_of(reader, tdi_store_table_of(store, slot), TD_TRANSFORM);
        const td_Transform *own = column ? &column[tdi_slot_row(slot)] : NULL;
        if (own)
            pose = tdi_transform_lift(parent ? *own : (td_Transform){.scale = own->scale}, pose);
        if (!parent)
            break;
        entity = parent->entity;
    }
    *local = (tdi_Pose){pose.position, pose.angle};
    return entity;
}

td_Entity tdi_root_of(const Store *store, td_Entity entity, tdi_Pose *local) {
    return find_root(store, NULL, entity, local);
}

// NOLINTNEXTLINE(misc-no-recursion): a hierarchy is at most TD_MAX_DEPTH deep
bool tdi_parts_visit(const td_World *world, td_Entity root, tdi_PartVisitor *visit, void *user) {
    const td_Children *children = tdi_store_get(world->store, root, TD_CHILDREN);
    for (int i = 0; children && i < children->entities.count; i++) {
        const td_Entity child = ((const td_Entity *)children->entities.items)[i];
        tdi_Columns columns;
        const int row = tdi_columns_find(world, child, &columns);
        if (row >= 0 && columns.role == TDI_ROLE_CHILD && columns.colliders && columns.transforms) {
            tdi_Pose local;
            find_root(world->store, world, child, &local);
            if (!visit(&columns, row, local, user))
                return false;
        }
        if (!tdi_parts_visit(world, child, visit, user))
            return false;
    }
    return true;
}
