// From each entity's own components to columns, with those that the engine adds: parents, children and
// membership.
#include "sim/scene/binder.h"
#include "sim/world/hierarchy.h"

// What the engine adds to one entity.
typedef struct Kin {
    bool is_attached, has_parts;
    int child_count;
    int instance; // the nearest prefab above it, other than the root; or 0. Unless attached, it is a part of
                  // that
} Kin;

typedef struct Arranger {
    Binder *binder;
    Bound *bound;
    const tdi_SceneEntity *entities;
    const TypeInfo *const *types;
    int count;
    Kin *kin;
    td_HashMap groups; // by a hash of the types: the int that is the group's number
} Arranger;

static Cell *cells_of(const Arranger *arranger, int number, int *count) {
    const int *starts = arranger->binder->starts.items;
    *count = starts[number + 1] - starts[number];
    return *count ? (Cell *)arranger->binder->cells.items + starts[number] : NULL;
}

static void *value_of(const Arranger *arranger, int number, td_Type type) {
    int count;
    const Cell *cells = cells_of(arranger, number, &count);
    for (int i = 0; i < count; i++)
        if (cells[i].type->id == type)
            return tdi_cell_value(arranger->binder, &cells[i]);
    return NULL;
}

// Physics moves only entities without parents, so one that is a body by itself is set free.
static bool is_attached(const Arranger *arranger, int number) {
    const tdi_SceneEntity *entity = &arranger->entities[number];
    if (!number || (!entity->parent && !arranger->bound->is_prefab))
        return false;
    if (entity->attachment != TDI_ATTACHED_UNLESS_BODY)
        return entity->attachment == TDI_ATTACHED;
    return !value_of(arranger, number, TD_VELOCITY) && !value_of(arranger, number, TD_BODY);
}

// Makes its transform local to the root. Those of its ancestors that are not attached already are.
static void lift_to_root(const Arranger *arranger, int number, td_Type type) {
    void *own = value_of(arranger, number, type);
    for (int at = (int)arranger->entities[number].parent; own && at;
         at = (int)arranger->entities[at].parent) {
        const void *above = value_of(arranger, at, type);
        if (above)
            tdi_transform_lift_any(type, above, own);
        if (above && !arranger->kin[at].is_attached)
            return;
    }
}

static int instance_above(const Arranger *arranger, int number) {
    int parent = (int)arranger->entities[number].parent;
    return arranger->entities[parent].is_instance && !value_of(arranger, parent, TD_SCENE)
               ? parent
               : arranger->kin[parent].instance;
}

static int list_types(const Arranger *arranger, int number, const TypeInfo **types) {
    int count;
    const Cell *cells = cells_of(arranger, number, &count);
    for (int i = 0; i < count; i++) {
        int place = i;
        for (; place && types[place - 1]->id > cells[i].type->id; place--)
            types[place] = types[place - 1];
        types[place] = cells[i].type;
    }
    const Bound *bound = arranger->bound;
    if (number || bound->is_prefab)
        types[count++] = arranger->types[TD_SCENE_MEMBER];
    if (number ? arranger->kin[number].has_parts : !bound->is_prefab || arranger->count > 1)
        types[count++] = arranger->types[TD_SCENE_INDEX];
    if (!number && bound->chunks.count)
        types[count++] = arranger->types[TD_STREAM];
    if (arranger->kin[number].is_attached)
        types[count++] = arranger->types[TD_PARENT];
    if (arranger->kin[number].child_count)
        types[count++] = arranger->types[TD_CHILDREN];
    return count;
}

static bool add_group(Arranger *arranger, int number, const TypeInfo **types, int count) {
    Bound *bound = arranger->bound;
    Group *group = td_array_push(&bound->groups, NULL);
    if (!group)
        return false;
    *group = (Group){.type_count = count, .is_attached = arranger->kin[number].is_attached};
    group->types = td_allocate(&bound->allocator, count * sizeof(TypeInfo *) + 1, GROUP_ALIGNMENT);
    return group->types && memcpy(group->types, types, count * sizeof(TypeInfo *));
}

// Groups come in the order of their first entities, so no result depends on the numbers of types.
static bool choose_group(Arranger *arranger, int number) {
    const TypeInfo *types[TD_MAX_COMPONENTS + 1];
    int count = list_types(arranger, number, types);
    td_Array *groups = &arranger->bound->groups;
    uint64_t hash = !number;
    for (int i = 0; i < count; i++)
        hash = (hash + types[i]->id) * UINT64_C(0x9E3779B97F4A7C15);
    const int *known;
    for (; (known = td_hash_map_get(&arranger->groups, &hash)); hash++) {
        const Group *group = (const Group *)groups->items + *known;
        if (*known && group->type_count == count && !memcmp(group->types, types, count * sizeof(TypeInfo *)))
            break;
    }
    int chosen = known ? *known : groups->count;
    if (!known &&
        !(td_hash_map_put(&arranger->groups, &hash, &chosen) && add_group(arranger, number, types, count)))
        return false;
    ((BoundRow *)arranger->bound->rows.items)[number] =
        (BoundRow){arranger->entities[number].key, chosen, ((Group *)groups->items)[chosen].count++};
    return true;
}

static size_t aligned(size_t size) {
    return (size + GROUP_ALIGNMENT - 1) / GROUP_ALIGNMENT * GROUP_ALIGNMENT;
}

static bool make_columns(Bound *bound, Group *group) {
    size_t rows = (size_t)group->count, start = aligned(group->type_count * sizeof(char *));
    group->block_size = start + rows * sizeof(int);
    for (int i = 0; i < group->type_count; i++)
        group->block_size += aligned(rows * group->types[i]->size);
    group->columns = td_allocate(&bound->allocator, group->block_size, GROUP_ALIGNMENT);
    if (!group->columns)
        return false;
    char *next = (char *)group->columns + start;
    for (int i = 0; i < group->type_count; next += aligned(rows * group->types[i++]->size))
        group->columns[i] = next;
    group->numbers = (int *)next;
    return true;
}

// The engine's components start empty, which takes no memory.
static void fill_row(const Arranger *arranger, int number) {
    Bound *bound = arranger->bound;
    Group *group = tdi_bound_group(bound, number);
    int count, row = group->filled++;
    group->numbers[row] = number;
    Cell *cells = cells_of(arranger, number, &count);
    for (int i = 0; i < group->type_count; i++) {
        const TypeInfo *type = group->types[i];
        void *place = tdi_at(group->columns[i], (size_t)row, type->size);
        memcpy(place, i < count ? value_of(arranger, number, type->id) : type->initial, type->size);
        if (type->id == TD_SCENE_MEMBER)
            *(td_SceneMember *)place = (td_SceneMember){bound->file, arranger->entities[number].key, 1};
        else if (type->id == TD_PARENT)
            ((td_Parent *)place)->entity = arranger->entities[number].parent + 1;
    }
    for (int i = 0; i < count; i++)
        cells[i].type = NULL;
}

static bool push(const Arranger *arranger, const td_List *list, td_Type type, uint64_t value) {
    return tdi_sequence_push(&arranger->bound->allocator, arranger->types[type], (Sequence *)list, &value);
}

static bool enlist(const Arranger *arranger, int owner, uint32_t number) {
    const td_SceneIndex *index = tdi_bound_value(arranger->bound, owner, TD_SCENE_INDEX);
    return push(arranger, &index->keys, TD_U64, arranger->entities[number].key) &&
           push(arranger, &index->entities, TD_ENTITY, number + 1);
}

static bool list_relations(const Arranger *arranger) {
    const tdi_Scene *scene = arranger->binder->scene;
    const uint32_t *order = TDI_SLICE_AT(uint32_t, scene, scene->order);
    for (int i = 1; i < arranger->count; i++) {
        const Kin *kin = &arranger->kin[order[i]];
        const td_Children *children =
            arranger->kin[i].is_attached
                ? tdi_bound_value(arranger->bound, (int)arranger->entities[i].parent, TD_CHILDREN)
                : NULL;
        if ((children && !push(arranger, &children->entities, TD_ENTITY, (uint64_t)i + 1)) ||
            !enlist(arranger, 0, order[i]) ||
            (kin->instance && !kin->is_attached && !enlist(arranger, kin->instance, order[i])))
            return false;
    }
    return true;
}

static bool arrange(Arranger *arranger) {
    for (int i = 1; i < arranger->count; i++) {
        arranger->kin[i].is_attached = is_attached(arranger, i);
        arranger->kin[arranger->entities[i].parent].child_count += arranger->kin[i].is_attached;
        arranger->kin[i].instance = instance_above(arranger, i);
        if (!arranger->kin[i].is_attached) {
            arranger->kin[arranger->kin[i].instance].has_parts = true;
            lift_to_root(arranger, i, TD_TRANSFORM);
            lift_to_root(arranger, i, TD_TRANSFORM3);
        }
    }
    for (int i = 0; i < arranger->count; i++)
        if (!choose_group(arranger, i))
            return false;
    for (int i = 0; i < arranger->bound->groups.count; i++)
        if (!make_columns(arranger->bound, td_array_at(&arranger->bound->groups, i)))
            return false;
    for (int i = 0; i < arranger->count; i++)
        fill_row(arranger, i);
    return list_relations(arranger);
}

bool tdi_binder_arrange(Binder *binder) {
    const tdi_Scene *scene = binder->scene;
    td_Allocator *heap = binder->vocabulary->allocator;
    td_Array kin = td_array(heap, sizeof(Kin));
    int count = (int)scene->entities.count;
    bool done = td_array_resize(&kin, count) && td_array_resize(&binder->bound->rows, count);
    Arranger arranger = {binder,
                         binder->bound,
                         TDI_SLICE_AT(tdi_SceneEntity, scene, scene->entities),
                         binder->vocabulary->schema->types,
                         count,
                         kin.items,
                         td_hash_map(heap, sizeof(uint64_t), sizeof(int))};
    done = done && arrange(&arranger);
    td_hash_map_free(&arranger.groups);
    td_array_free(&kin);
    return done;
}
