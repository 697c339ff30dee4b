#include "sim/scene/bound.h"

static void *allocate(td_Allocator *self, size_t size, size_t alignment) {
    Bound *bound = (Bound *)self;
    void *block = td_allocate(bound->heap, size, alignment);
    bound->size += block ? size : 0;
    return block;
}

static void release(td_Allocator *self, void *block, size_t size, size_t alignment) {
    Bound *bound = (Bound *)self;
    bound->size -= size;
    td_release(bound->heap, block, size, alignment);
}

Bound *tdi_bound_create(td_Allocator *heap, const tdi_Asset *asset) {
    Bound *bound = td_allocate(heap, sizeof *bound, _Alignof(Bound));
    if (!bound)
        return NULL;
    const tdi_Scene *scene = asset->bytes;
    td_Allocator *own = &bound->allocator;
    *bound = (Bound){
        {allocate, release},
        heap,
        sizeof *bound,
        asset->entry->id,
        scene->is_prefab,
        scene->delay,
        .rows = td_array(own, sizeof(BoundRow)),
        .groups = td_array(own, sizeof(Group)),
        .outer = td_array(own, sizeof(uint64_t)),
        .nested = td_array(own, sizeof(int)),
        .chunks = td_array(own, sizeof(tdi_SceneChunk)),
        .mistakes = {own},
    };
    return bound;
}

void tdi_bound_free(Bound *bound) {
    if (!bound)
        return;
    for (int i = 0; i < bound->groups.count; i++) {
        const Group *group = td_array_at(&bound->groups, i);
        for (int k = 0; group->columns && k < group->type_count; k++)
            tdi_values_destroy(group->types[k], group->columns[k], group->filled);
        td_release(&bound->allocator, group->types, group->type_count * sizeof(TypeInfo *) + 1,
                   GROUP_ALIGNMENT);
        td_release(&bound->allocator, group->columns, group->block_size, GROUP_ALIGNMENT);
    }
    td_array_free(&bound->rows);
    td_array_free(&bound->groups);
    td_array_free(&bound->outer);
    td_array_free(&bound->nested);
    td_array_free(&bound->chunks);
    tdi_text_free(&bound->mistakes);
    td_release(bound->heap, bound, sizeof *bound, _Alignof(Bound));
}

bool tdi_bound_is_right(const Bound *bound) {
    if (TD_LIKELY(!bound->mistake_count))
        return true;
    const char *next = bound->mistakes.data;
    td_error_set("%s", next);
    for (int left = bound->mistake_count - 1; left > 0; left--) {
        next += strlen(next) + 1;
        if (strlen(td_error()) + strlen(next) > TD_MAX_ERROR * 3 / 4)
            return td_error_set("%s\nand %d more, which `tandem cook` lists", td_error(), left);
        td_error_set("%s\n%s", td_error(), next);
    }
    return false;
}

const void *tdi_bound_value(const Bound *bound, int number, td_Type type) {
    const Group *group = tdi_bound_group(bound, number);
    int row = ((const BoundRow *)bound->rows.items)[number].row;
    for (int i = 0; i < group->type_count; i++)
        if (group->types[i]->id == type)
            return tdi_at(group->columns[i], (size_t)row, group->types[i]->size);
    return NULL;
}

static bool has_entity_keys(const TypeInfo *type) {
    for (int i = 0; type->owns && type->kind == KIND_RECORD && i < type->count; i++)
        if (has_entity_keys(type->fields[i].type))
            return true;
    return (type->key && type->key->has_entity) || (type->element && has_entity_keys(type->element));
}

bool tdi_type_names_entities(const TypeInfo *type) {
    return type->has_entity || has_entity_keys(type);
}

static void take_handle(td_Entity *entity, void *user) {
    const Handles *handles = user;
    if (*entity && !tdi_handle_generation(*entity))
        *entity = *entity <= (td_Entity)handles->count ? handles->items[*entity - 1] : 0;
}

// Keys decide where entries lie, so the map is made anew.
static bool rekey(td_Allocator *allocator, const TypeInfo *type, td_Map *map, Handles handles) {
    td_Map made = {.type = type->id};
    bool done = true;
    for (td_MapCursor entry = {0}; done && tdi_map_next(type, map, &entry);) {
        tdi_values_visit_entities(type->key, (void *)entry.key, 1, take_handle, &handles);
        done =
            (!type->element || tdi_values_take_handles(allocator, type->element, entry.value, 1, handles)) &&
            tdi_map_put(allocator, type, &made, entry.key, type->element ? entry.value : NULL);
    }
    tdi_map_free(type, map);
    *map = made;
    return done;
}

static bool take_with_keys(td_Allocator *allocator, const TypeInfo *type, char *value, Handles handles) {
    if (type->key)
        return rekey(allocator, type, (td_Map *)value, handles);
    if (type->kind == KIND_LIST || type->kind == KIND_GRID)
        return tdi_values_take_handles(allocator, type->element, ((Sequence *)value)->items,
                                       ((Sequence *)value)->count, handles);
    if (type->kind != KIND_RECORD)
        return tdi_values_take_handles(
            allocator, type->element, value,
            type->kind == KIND_ARRAY ? type->count : *tdi_optional_flag(type, value), handles);
    for (const Field *field = type->fields; field < type->fields + type->count; field++)
        if (!tdi_values_take_handles(allocator, field->type, value + field->offset, 1, handles))
            return false;
    return true;
}

bool tdi_values_take_handles(td_Allocator *allocator, const TypeInfo *type, void *values, int count,
                             Handles handles) {
    if (type->id == TD_SCENE_MEMBER) { // every entity has one
        for (int i = 0; i < count; i++)
            take_handle(&((td_SceneMember *)values)[i].scene, &handles);
    } else if (!type->owns || !has_entity_keys(type)) {
        tdi_values_visit_entities(type, values, count, take_handle, &handles);
    } else {
        for (int i = 0; i < count; i++)
            if (!take_with_keys(allocator, type, tdi_at(values, (size_t)i, type->size), handles))
                return false;
    }
    return true;
}
