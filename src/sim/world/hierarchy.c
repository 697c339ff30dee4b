#include "sim/world/hierarchy.h"

#include "tandem/containers.h"
#include "tandem/scene.h"
#include "tandem/transform.h"

static td_Entity parent_of(const Store *store, td_Entity entity) {
    const td_Parent *parent = tdi_store_get(store, entity, TD_PARENT);
    return parent ? parent->entity : 0;
}

static Sequence *children_mut(const Store *store, td_Entity entity) {
    return tdi_store_get_mut(store, entity, TD_CHILDREN);
}

static const TypeInfo *entity_type(const Store *store) {
    return store->schema->types[TD_ENTITY];
}

bool tdi_entity_add(Store *store, td_Entity entity, const TypeInfo *type, const void *value) {
    if (!tdi_store_add(store, tdi_handle_index(entity), type, value))
        return false;
    if (type->id == TD_TRANSFORM || type->id == TD_TRANSFORM3 || type->id == TD_PARENT)
        tdi_transform_refresh(store, entity);
    return true;
}

static void leave_parent(const Store *store, td_Entity child, td_Entity parent) {
    Sequence *siblings = children_mut(store, parent);
    for (int i = siblings ? siblings->count : 0; i-- > 0;) {
        if (((td_Entity *)siblings->items)[i] == child) {
            tdi_sequence_remove(entity_type(store), siblings, i, 1);
            return;
        }
    }
}

static Sequence take_list(Sequence *own) {
    Sequence taken = own ? *own : (Sequence){0};
    if (own)
        *own = (Sequence){.type = own->type};
    return taken;
}

static Sequence take_members(const Store *store, td_Entity scene) {
    td_SceneIndex *index = tdi_store_get_mut(store, scene, TD_SCENE_INDEX);
    if (index)
        index->keys.count = 0;
    return take_list(index ? (Sequence *)&index->entities : NULL);
}

static void despawn_tree(Store *store, td_Entity entity);

// Those that have parents go when those do.
static void despawn_members(Store *store, Sequence *members) {
    for (int i = 0; i < members->count; i++) {
        td_Entity entity = ((td_Entity *)members->items)[i];
        if (tdi_store_get(store, entity, TD_SCENE_MEMBER) && !parent_of(store, entity))
            despawn_tree(store, entity);
    }
    tdi_sequence_free(entity_type(store), members);
}

static void despawn_tree(Store *store, td_Entity entity) {
    Sequence children = take_list(children_mut(store, entity)), members = take_members(store, entity);
    tdi_store_despawn(store, tdi_handle_index(entity));
    for (int i = 0; i < children.count; i++)
        despawn_tree(store, ((td_Entity *)children.items)[i]);
    tdi_sequence_free(entity_type(store), &children);
    if (members.items)
        despawn_members(store, &members);
}

void tdi_members_despawn(Store *store, td_Entity scene) {
    Sequence members = take_members(store, scene);
    despawn_members(store, &members);
}

void tdi_entity_despawn(Store *store, td_Entity entity) {
    leave_parent(store, entity, parent_of(store, entity));
    despawn_tree(store, entity);
}

// The generations below an entity.
static int height_of(const Store *store, td_Entity entity) {
    const td_Children *children = tdi_store_get(store, entity, TD_CHILDREN);
    int height = 0;
    for (int i = 0; children && i < children->entities.count; i++) {
        int below = 1 + height_of(store, ((td_Entity *)children->entities.items)[i]);
        height = below > height ? below : height;
    }
    return height;
}

static bool check_link(const Store *store, td_Entity child, td_Entity parent) {
    int depth = height_of(store, child);
    for (td_Entity above = parent; above; above = parent_of(store, above), depth++)
        if (above == child)
            return td_error_set("making %s the parent of %s would close a cycle", HANDLE_TEXT(parent),
                                HANDLE_TEXT(child));
    return depth <= TD_MAX_DEPTH ||
           td_error_set("making %s the parent of %s would give an entity %d ancestors; expected at most %d",
                        HANDLE_TEXT(parent), HANDLE_TEXT(child), depth, TD_MAX_DEPTH);
}

static bool join_parent(Store *store, td_Entity child, td_Entity parent) {
    const TypeInfo *const *types = store->schema->types;
    if (!check_link(store, child, parent) ||
        (!children_mut(store, parent) &&
         !tdi_store_add(store, tdi_handle_index(parent), types[TD_CHILDREN], NULL)) ||
        !tdi_sequence_push(store->collections, entity_type(store), children_mut(store, parent), &child))
        return false;
    if (tdi_entity_add(store, child, types[TD_PARENT], &(td_Parent){parent}))
        return true;
    leave_parent(store, child, parent);
    return false;
}

bool tdi_entity_set_parent(Store *store, td_Entity child, td_Entity parent) {
    td_Entity old = parent_of(store, child);
    if (old == parent)
        return true;
    if (parent ? !join_parent(store, child, parent)
               : !tdi_store_remove(store, tdi_handle_index(child), store->schema->types[TD_PARENT]))
        return false;
    leave_parent(store, child, old);
    return true;
}

// Visits the entities below one. Each must name its parent, lie within the depth limit and be met once.
static bool reach_children(const Store *store, td_Entity entity, int depth, td_BitSet *reached) {
    const td_Children *children = tdi_store_get(store, entity, TD_CHILDREN);
    for (int i = 0; children && i < children->entities.count; i++) {
        td_Entity child = ((td_Entity *)children->entities.items)[i];
        int index = (int)tdi_handle_index(child);
        if (depth == TD_MAX_DEPTH || parent_of(store, child) != entity || td_bit_set_has(reached, index) ||
            !td_bit_set_add(reached, index) || !reach_children(store, child, depth + 1, reached))
            return false;
    }
    return true;
}

bool tdi_hierarchy_check(const Store *store) {
    td_BitSet reached = td_bit_set(store->allocator);
    int children = 0;
    bool sound = true;
    for (int i = EMPTY_TABLE; i < store->table_count; i++) {
        const Table *table = store->tables[i];
        if (tdi_table_place(table, TD_PARENT))
            children += table->count;
        else
            for (int row = 0; sound && table->related && row < table->count; row++)
                sound = reach_children(store, table->entities[row], 0, &reached);
    }
    sound = sound && td_bit_set_count(&reached) == children;
    td_bit_set_free(&reached);
    return sound || td_error_set("the save is damaged: parents and children disagree");
}
