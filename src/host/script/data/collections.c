// The changes that scripts make to collections, each with its entries in the log. Lua has checked the
// indices.
#include "host/script/data/data.h"
#include "host/script/vm/natives.h"

#include <limits.h>

// A game's C may have zeroed the collection.
static const TypeInfo *prepare(const tdi_Vm *vm, td_Type id, void *collection) {
    const TypeInfo *type = tdi_type(&vm->world, id);
    if (!((Sequence *)collection)->type)
        tdi_value_disown(type, collection);
    return type;
}

static void log_gone(tdi_Vm *vm, const void *start, size_t size) {
    tdi_changes_add(vm,
                    (tdi_Change){TDI_CHANGE_GONE, .start = (uintptr_t)start, .size = size, .depth = INT_MAX});
}

static tdi_Change relocation(uintptr_t from, size_t size, void *to) {
    return (tdi_Change){TDI_CHANGE_RELOCATED, .start = from, .size = size, .depth = INT_MAX, .to = to};
}

static bool reserve(tdi_Vm *vm, const TypeInfo *element, Sequence *list, int count) {
    uintptr_t before = (uintptr_t)list->items;
    if (!tdi_sequence_reserve(tdi_data_allocator(vm), element, list, count))
        return tdi_escalate(&vm->world);
    if ((uintptr_t)list->items != before && list->count && tdi_is_referenced(element)) {
        tdi_changes_begin(vm, false);
        tdi_changes_add(vm, relocation(before, (size_t)list->count * element->size, list->items));
    }
    return !vm->state.refused;
}

// Returns the new element, which is `borrowed`, or with null the default.
static uint8_t *tdi_data_insert(tdi_Vm *vm, td_Type type, void *place, int index, void *borrowed) {
    const TypeInfo *element = prepare(vm, type, place)->element;
    Sequence *list = place;
    if (!reserve(vm, element, list, list->count + 1))
        return NULL;
    if (!borrowed && element->owns && !(borrowed = tdi_data_borrow(vm, element->id, NULL, 1)))
        return NULL;
    uint8_t *item = tdi_at(list->items, index, element->size);
    size_t shifted = (size_t)(list->count - index) * element->size;
    if (shifted && tdi_is_referenced(element)) {
        tdi_changes_begin(vm, true);
        log_gone(vm, item, shifted);
    }
    tdi_data_spend(vm, shifted);
    memmove(item + element->size, item, shifted);
    list->count++;
    memcpy(item, element->initial, element->size);
    if (borrowed) {
        tdi_value_disown(element, item);
        tdi_data_move(vm, item, borrowed);
    }
    return vm->state.refused ? NULL : item;
}

static bool tdi_data_remove(tdi_Vm *vm, td_Type type, void *place, int index, int count) {
    const TypeInfo *element = prepare(vm, type, place)->element;
    Sequence *list = place;
    const void *first = tdi_at(list->items, index, element->size);
    size_t rest = (size_t)(list->count - index) * element->size;
    if (tdi_is_referenced(element)) {
        tdi_changes_begin(vm, true);
        log_gone(vm, first, rest);
        tdi_changes_add_contents(vm, TDI_CHANGE_GONE, element, first, count);
    }
    tdi_data_spend(vm, rest);
    tdi_sequence_remove(element, list, index, count);
    return !vm->state.refused;
}

static bool tdi_data_resize_list(tdi_Vm *vm, td_Type type, void *place, int count) {
    const TypeInfo *element = prepare(vm, type, place)->element;
    Sequence *list = place;
    if (count < list->count)
        return tdi_data_remove(vm, type, place, count, list->count - count);
    tdi_data_spend(vm, (size_t)(count - list->count) * element->size);
    return reserve(vm, element, list, count) &&
           (tdi_sequence_resize(tdi_data_allocator(vm), element, list, count) || tdi_escalate(&vm->world));
}

// Ends the references into a collection.
static void log_emptied(tdi_Vm *vm, const TypeInfo *type, const void *collection) {
    if (!((const Sequence *)collection)->count)
        return;
    tdi_changes_begin(vm, true);
    tdi_changes_add_contents(vm, TDI_CHANGE_GONE, type, collection, 1);
}

static bool tdi_data_resize_grid(tdi_Vm *vm, td_Type id, void *grid, int width, int height) {
    const TypeInfo *type = prepare(vm, id, grid);
    log_emptied(vm, type, grid);
    if (!tdi_grid_resize(tdi_data_allocator(vm), type->element, grid, width, height))
        return tdi_escalate(&vm->world);
    tdi_data_spend(vm, (size_t)width * height * type->element->size);
    return !vm->state.refused;
}

// Empties a collection that no reference points into.
static void tdi_data_empty(tdi_Vm *vm, td_Type id, void *collection) {
    const TypeInfo *type = tdi_type(&vm->world, id);
    tdi_value_destroy(type, collection);
    tdi_value_disown(type, collection);
}

// Reorders `count` items of `size` bytes: the new one at i is the old one at order[i]. `type` is that of a
// reference to one of them, and `root`, `entity` and `offset` are as a reference to the first has them.
static bool tdi_data_permute(tdi_Vm *vm, td_Type type, uint8_t *items, size_t size, const int32_t *order,
                             int count, double root, double entity, double offset) {
    td_Allocator *allocator = tdi_data_allocator(vm);
    uint8_t *old = td_allocate(allocator, size * count, 16);
    if (!old)
        return tdi_escalate(&vm->world);
    memcpy(old, items, size * count);
    const TypeInfo *item = tdi_type(&vm->world, type);
    if (tdi_is_referenced(item))
        tdi_changes_begin(vm, true);
    for (int i = 0; i < count; i++) {
        // Each run of items that move is one change.
        int first = i;
        for (; i < count && order[i] != i; i++)
            memcpy(items + i * size, old + order[i] * size, size);
        if (i == first || !tdi_is_referenced(item))
            continue;
        tdi_Change change = tdi_change_at(TDI_CHANGE_GONE, items + first * size, root, entity,
                                          offset + (double)(first * size));
        change.size = (i - first) * size;
        change.depth = item->depth;
        tdi_changes_add(vm, change);
    }
    td_release(allocator, old, size * count, 16);
    return !vm->state.refused;
}

// The functions on sets and maps take a key in the shared buffer, or a borrowed one, which they give back.
static void end_key(tdi_Vm *vm, void *key) {
    if (key != tdi_data(vm)->shared.scalar)
        tdi_data_give_back(vm, key);
}

static uint8_t *tdi_data_get(tdi_Vm *vm, td_Type type, const void *map, void *key) {
    uint8_t *value = tdi_map_get(tdi_type(&vm->world, type), map, key);
    end_key(vm, key);
    return value;
}

// Logs where the values have gone that were at `before`, in order. Neighbours that stay so are one change.
static void log_rebuilt(tdi_Vm *vm, const TypeInfo *type, const td_Map *map, const uintptr_t *before,
                        int count) {
    tdi_changes_begin(vm, false);
    tdi_Change run = {0};
    td_MapCursor entry = {0};
    for (int i = 0; i < count && tdi_map_next(type, map, &entry); i++) {
        if (run.size && (uintptr_t)entry.value - (uintptr_t)run.to == before[i] - run.start) {
            run.size = before[i] - run.start + type->element->size;
            continue;
        }
        if (run.size)
            tdi_changes_add(vm, run);
        run = relocation(before[i], type->element->size, entry.value);
    }
    tdi_changes_add(vm, run);
}

static void *add_key(tdi_Vm *vm, const TypeInfo *type, td_Map *map, const void *key) {
    td_Allocator *allocator = tdi_data_allocator(vm);
    int count = map->count;
    if (!count || !type->element || !tdi_is_referenced(type->element) ||
        tdi_block_header(map->storage)->used < tdi_block_header(map->storage)->capacity)
        return tdi_map_put(allocator, type, map, key, NULL);
    uintptr_t *before = td_allocate(allocator, count * sizeof *before, _Alignof(uintptr_t));
    if (!before)
        return NULL;
    td_MapCursor entry = {0};
    for (int i = 0; i < count; i++)
        before[i] = tdi_map_next(type, map, &entry) ? (uintptr_t)entry.value : 0;
    void *value = tdi_map_put(allocator, type, map, key, NULL);
    if (value)
        log_rebuilt(vm, type, map, before, count);
    td_release(allocator, before, count * sizeof *before, _Alignof(uintptr_t));
    return value;
}

static void find_provisional(td_Entity *entity, void *found) {
    *(bool *)found |= tdi_handle_is_provisional(*entity);
}

// The key's value, which is the default if the key is new. Null without a refusal means a provisional key.
static uint8_t *tdi_data_put(tdi_Vm *vm, td_Type id, void *map, void *key) {
    const TypeInfo *type = prepare(vm, id, map);
    uint8_t *value = tdi_map_get(type, map, key);
    bool provisional = false;
    tdi_values_visit_entities(type->key, key, 1, find_provisional, &provisional);
    if (!value && !provisional && !(value = add_key(vm, type, map, key)))
        tdi_escalate(&vm->world);
    end_key(vm, key);
    return vm->state.refused ? NULL : value;
}

static bool tdi_data_delete(tdi_Vm *vm, td_Type id, void *map, void *key) {
    const TypeInfo *type = prepare(vm, id, map);
    const void *value =
        type->element && tdi_is_referenced(type->element) ? tdi_map_get(type, map, key) : NULL;
    if (value) {
        tdi_changes_begin(vm, true);
        log_gone(vm, value, type->element->size);
        tdi_changes_add_contents(vm, TDI_CHANGE_GONE, type->element, value, 1);
    }
    tdi_map_remove(type, map, key);
    end_key(vm, key);
    return !vm->state.refused;
}

static bool tdi_data_clear(tdi_Vm *vm, td_Type id, void *map) {
    const TypeInfo *type = prepare(vm, id, map);
    log_emptied(vm, type, map);
    tdi_map_clear(type, map);
    return !vm->state.refused;
}

// Visits the first entry from `position` on. Returns the position after it, or 0 if there is none.
static int tdi_data_next(tdi_Vm *vm, td_Type type, const void *map, int position) {
    td_MapCursor entry = {.next = position};
    if (!tdi_map_next(tdi_type(&vm->world, type), map, &entry))
        return 0;
    tdi_data(vm)->shared.key = (uint8_t *)entry.key;
    tdi_data(vm)->shared.value = entry.value;
    return entry.next;
}

// The position after the key's entry, or 0 if there is none.
static int tdi_data_after(tdi_Vm *vm, td_Type type, const void *map, void *key) {
    int position = tdi_map_position_after(tdi_type(&vm->world, type), map, key);
    end_key(vm, key);
    return position;
}

TDI_NATIVES(data_collections) = {
    TDI_NATIVE(uint8_t *, tdi_data_insert, tdi_Vm *, td_Type, void *, int, void *),
    TDI_NATIVE(bool, tdi_data_remove, tdi_Vm *, td_Type, void *, int, int),
    TDI_NATIVE(bool, tdi_data_resize_list, tdi_Vm *, td_Type, void *, int),
    TDI_NATIVE(bool, tdi_data_resize_grid, tdi_Vm *, td_Type, void *, int, int),
    TDI_NATIVE(void, tdi_data_empty, tdi_Vm *, td_Type, void *),
    TDI_NATIVE(bool, tdi_data_permute, tdi_Vm *, td_Type, uint8_t *, size_t, const int32_t *, int, double,
               double, double),
    TDI_NATIVE(uint8_t *, tdi_data_get, tdi_Vm *, td_Type, const void *, void *),
    TDI_NATIVE(uint8_t *, tdi_data_put, tdi_Vm *, td_Type, void *, void *),
    TDI_NATIVE(bool, tdi_data_delete, tdi_Vm *, td_Type, void *, void *),
    TDI_NATIVE(bool, tdi_data_clear, tdi_Vm *, td_Type, void *),
    TDI_NATIVE(int, tdi_data_next, tdi_Vm *, td_Type, const void *, int),
    TDI_NATIVE(int, tdi_data_after, tdi_Vm *, td_Type, const void *, void *),
    {0},
};
