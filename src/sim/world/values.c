// The public calls on values and collections: they check, and leave the work to sim/types.
#include "base/core/check.h"
#include "sim/types/text_form.h"
#include "sim/world/world.h"

#include <limits.h>

static const TypeInfo *check_value(const td_World *world, const char *function, td_Type id,
                                   const void *value) {
    const TypeInfo *type = world ? tdi_type(world, id) : NULL;
    if (!world || !value)
        tdi_refuse(world, "%s: the world or a value is null", function);
    else if (!type || type->hidden)
        tdi_refuse(world, "%s: this world has no type %u", function, id);
    else
        return type;
    return NULL;
}

static td_Allocator *allocator_of(const td_World *world) {
    return world->foundation->collections;
}

bool td_value_init(td_World *world, td_Type type, void *value) {
    const TypeInfo *info = check_value(world, __func__, type, value);
    return info &&
           (tdi_value_construct(allocator_of(world), info, value, info->initial) || tdi_escalate(world));
}

void td_value_free(td_World *world, td_Type type, void *value) {
    const TypeInfo *info = check_value(world, __func__, type, value);
    if (info)
        tdi_value_destroy(info, value);
}

bool td_value_copy(td_World *world, td_Type type, void *to, const void *from) {
    const TypeInfo *info = check_value(world, __func__, type, from ? to : NULL);
    return info && (tdi_value_replace(allocator_of(world), info, to, from) || tdi_escalate(world));
}

bool td_value_equal(const td_World *world, td_Type type, const void *a, const void *b) {
    const TypeInfo *info = check_value(world, __func__, type, a ? b : NULL);
    return info && tdi_value_equal(info, a, b);
}

int td_value_format(const td_World *world, td_Type type, const void *value, char *text, size_t capacity) {
    const TypeInfo *info = check_value(world, __func__, type, value);
    if (!info || (capacity && !TDI_GIVEN(text)))
        return -1;
    tdi_TextBuilder builder = {.allocator = world->foundation->general};
    tdi_value_format(&builder, info, value);
    if (builder.length > INT_MAX)
        builder.failed = !td_error_set("%s: the text of this %s is over 2 GB", __func__, info->name);
    if (!builder.failed && capacity) {
        size_t kept = builder.length < capacity ? builder.length : capacity - 1;
        memcpy(text, tdi_text_string(&builder), kept);
        text[kept] = '\0';
    }
    int length = builder.failed ? -1 : (int)builder.length;
    tdi_text_free(&builder);
    return length;
}

bool td_value_parse(td_World *world, td_Type type, const char *text, void *value) {
    const TypeInfo *info = check_value(world, __func__, type, text ? value : NULL);
    return info && tdi_value_parse(allocator_of(world), info, text, value);
}

// The type of a collection that the engine made, or null. A set counts as a map.
static const TypeInfo *check_collection(const td_World *world, const char *function, const void *collection,
                                        Kind kind) {
    if (!world || !collection) {
        tdi_refuse(world, "%s: the world or the collection is null", function);
        return NULL;
    }
    const TypeInfo *type = tdi_type(world, ((const Sequence *)collection)->type);
    if (TD_LIKELY(type && (type->kind == kind || (type->kind == KIND_SET && kind == KIND_MAP))))
        return type;
    tdi_refuse(
        world,
        "%s: this collection was not made by the engine, or was overwritten; change one that is in the "
        "world, or start its owner with td_value_init()",
        function);
    return NULL;
}

static void *escalate_null(const td_World *world, void *result) {
    if (!result)
        tdi_escalate(world);
    return result;
}

static bool check_index(const td_World *world, const char *function, const TypeInfo *type, int index,
                        int last) {
    if (index >= 0 && index <= last)
        return true;
    if (last < 0)
        return tdi_refuse(world, "%s: the index is %d, but the %s is empty", function, index, type->name);
    return tdi_refuse(world, "%s: the index in a %s is %d; expected 0 to %d", function, type->name, index,
                      last);
}

static void *insert(td_World *world, const char *function, td_List *list, int index, const void *value) {
    const TypeInfo *type = check_collection(world, function, list, KIND_LIST);
    if (!type || !check_index(world, function, type, index, list->count) ||
        !tdi_check_value(world, type->element, value))
        return NULL;
    return escalate_null(
        world, tdi_sequence_insert(allocator_of(world), type->element, (Sequence *)list, index, value));
}

void *td_list_push(td_World *world, td_List *list, const void *value) {
    return insert(world, __func__, list, list ? list->count : 0, value);
}

void *td_list_insert(td_World *world, td_List *list, int index, const void *value) {
    return insert(world, __func__, list, index, value);
}

bool td_list_remove(td_World *world, td_List *list, int index) {
    const TypeInfo *type = check_collection(world, __func__, list, KIND_LIST);
    if (!type || !check_index(world, __func__, type, index, list->count - 1))
        return false;
    tdi_sequence_remove(type->element, (Sequence *)list, index, 1);
    return true;
}

bool td_list_resize(td_World *world, td_List *list, int count) {
    const TypeInfo *type = check_collection(world, __func__, list, KIND_LIST);
    if (type && count < 0)
        return tdi_refuse(world, "%s: the count is %d; expected 0 or more", __func__, count);
    return type && (tdi_sequence_resize(allocator_of(world), type->element, (Sequence *)list, count) ||
                    tdi_escalate(world));
}

bool td_grid_resize(td_World *world, td_Grid *grid, int width, int height) {
    const TypeInfo *type = check_collection(world, __func__, grid, KIND_GRID);
    if (type && (width < 0 || height < 0))
        return tdi_refuse(world, "%s: the size is %d by %d; expected 0 or more", __func__, width, height);
    return type &&
           (tdi_grid_resize(allocator_of(world), type->element, grid, width, height) || tdi_escalate(world));
}

static void find_provisional(td_Entity *entity, void *found) {
    *(bool *)found |= tdi_handle_is_provisional(*entity);
}

static const TypeInfo *check_key(const td_World *world, const char *function, const td_Map *map,
                                 const void *key) {
    const TypeInfo *type = check_collection(world, function, map, KIND_MAP);
    if (!type)
        return NULL;
    bool provisional = false;
    tdi_values_visit_entities(type->key, (void *)key, key != NULL, find_provisional, &provisional);
    if (!key)
        tdi_refuse(world, "%s: the key is null", function);
    else if (provisional)
        tdi_refuse(world,
                   "%s: the key holds a provisional handle, which is no key; wait until its spawn has landed",
                   function);
    else if (type->key->kind == KIND_TEXT && tdi_sequence_count(type->key, key) < 0)
        tdi_escalate(world);
    else
        return type;
    return NULL;
}

void *td_map_put(td_World *world, td_Map *map, const void *key, const void *value) {
    const TypeInfo *type = check_key(world, __func__, map, key);
    if (!type || !tdi_check_value(world, type->key, key) ||
        (type->element && !tdi_check_value(world, type->element, value)))
        return NULL;
    return escalate_null(world, tdi_map_put(allocator_of(world), type, map, key, value));
}

void *td_map_get(const td_World *world, const td_Map *map, const void *key) {
    const TypeInfo *type = check_key(world, __func__, map, key);
    return type ? tdi_map_get(type, map, key) : NULL;
}

bool td_map_remove(td_World *world, td_Map *map, const void *key) {
    const TypeInfo *type = check_key(world, __func__, map, key);
    return type && tdi_map_remove(type, map, key);
}

bool td_map_clear(td_World *world, td_Map *map) {
    const TypeInfo *type = check_collection(world, __func__, map, KIND_MAP);
    if (type)
        tdi_map_clear(type, map);
    return type;
}

bool td_map_next(const td_World *world, const td_Map *map, td_MapCursor *cursor) {
    const TypeInfo *type = check_collection(world, __func__, map, KIND_MAP);
    return type && (TDI_GIVEN(cursor) || tdi_escalate(world)) && tdi_map_next(type, map, cursor);
}

static bool splice(td_World *world, const char *function, td_Text *text, bool append, const char *chars) {
    const TypeInfo *type = check_collection(world, function, text, KIND_TEXT);
    if (!type)
        return false;
    if (!chars)
        return tdi_refuse(world, "%s: chars is null", function);
    return tdi_sequence_splice_text(allocator_of(world), type, (Sequence *)text, append ? text->length : 0,
                                    chars, strlen(chars)) ||
           tdi_escalate(world);
}

bool td_text_set(td_World *world, td_Text *text, const char *chars) {
    return splice(world, __func__, text, false, chars);
}

bool td_text_append(td_World *world, td_Text *text, const char *chars) {
    return splice(world, __func__, text, true, chars);
}
