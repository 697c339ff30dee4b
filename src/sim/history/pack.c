#include "sim/history/pack.h"

#include "sim/types/collection.h"

#define VALUE_ALIGNMENT 16

void tdi_source_take(Source *source, void *bytes, size_t size) {
    for (char *to = bytes; size;) {
        if (source->at == source->end)
            source->refill(source);
        size_t left = (size_t)(source->end - source->at), part = size < left ? size : left;
        memcpy(to, source->at, part);
        source->at += part;
        to += part;
        size -= part;
    }
}

static void pack_map(Sink *sink, const TypeInfo *type, const td_Map *map) {
    tdi_sink_put(sink, &map->count, sizeof map->count);
    for (td_MapCursor entry = {0}; tdi_map_next(type, map, &entry);) {
        tdi_pack_values(sink, type->key, entry.key, 1);
        if (type->element)
            tdi_pack_values(sink, type->element, entry.value, 1);
    }
}

static void pack_sequence(Sink *sink, const TypeInfo *type, const Sequence *list) {
    tdi_sink_put(sink, &list->count, sizeof list->count);
    if (type->kind == KIND_GRID && list->count)
        tdi_sink_put(sink, &((const td_Grid *)list)->width, sizeof(int32_t));
    tdi_pack_values(sink, type->element, list->items, list->count);
}

static void pack_owner(Sink *sink, const TypeInfo *type, const void *value) {
    if (type->kind == KIND_RECORD) {
        for (const Field *field = type->fields; field < type->fields + type->count; field++)
            tdi_pack_values(sink, field->type, (const char *)value + field->offset, 1);
    } else if (type->kind == KIND_OPTIONAL) {
        tdi_sink_put(sink, tdi_optional_flag(type, value), sizeof(bool));
        tdi_pack_values(sink, type->element, value, *tdi_optional_flag(type, value));
    } else if (type->kind == KIND_ARRAY) {
        tdi_pack_values(sink, type->element, value, type->count);
    } else if (type->kind == KIND_SET || type->kind == KIND_MAP) {
        pack_map(sink, type, value);
    } else {
        pack_sequence(sink, type, value);
    }
}

void tdi_pack_values(Sink *sink, const TypeInfo *type, const void *values, int count) {
    if (!type->owns)
        tdi_sink_put(sink, values, (size_t)count * type->size);
    for (int i = 0; type->owns && i < count && !sink->failed; i++)
        pack_owner(sink, type, tdi_at(values, i, type->size));
}

static bool unpack_one(Source *source, td_Allocator *allocator, const TypeInfo *type, void *value) {
    return tdi_unpack_values(source, allocator, type, value, 1, 1);
}

static void make_empty(const TypeInfo *type, void *value) {
    tdi_value_disown(type, memcpy(value, type->initial, type->size));
}

static bool unpack_map(Source *source, td_Allocator *allocator, const TypeInfo *type, td_Map *map) {
    int32_t count;
    tdi_source_take(source, &count, sizeof count);
    tdi_map_clear(type, map);
    void *key = count ? td_allocate(allocator, type->key->size + 1, VALUE_ALIGNMENT) : NULL;
    if (!key)
        return !count;
    make_empty(type->key, key);
    bool ok = true;
    for (int i = 0; ok && i < count; i++) {
        void *value = unpack_one(source, allocator, type->key, key)
                          ? tdi_map_put(allocator, type, map, key, NULL)
                          : NULL;
        ok = value && (!type->element || unpack_one(source, allocator, type->element, value));
    }
    tdi_value_destroy(type->key, key);
    td_release(allocator, key, type->key->size + 1, VALUE_ALIGNMENT);
    return ok;
}

static bool unpack_sequence(Source *source, td_Allocator *allocator, const TypeInfo *type, Sequence *list) {
    int32_t count, width = 0, old_count = list->count;
    tdi_source_take(source, &count, sizeof count);
    if (type->kind == KIND_GRID && count)
        tdi_source_take(source, &width, sizeof width);
    bool is_terminated = type->kind == KIND_TEXT && (count || list->items);
    if (!tdi_sequence_reserve(allocator, type->element, list, count + is_terminated))
        return false;
    if (is_terminated)
        ((char *)list->items)[count] = '\0';
    if (type->kind == KIND_GRID) {
        ((td_Grid *)list)->width = width;
        ((td_Grid *)list)->height = width ? count / width : 0;
    }
    list->count = count;
    return tdi_unpack_values(source, allocator, type->element, list->items, old_count, count);
}

static bool unpack_owner(Source *source, td_Allocator *allocator, const TypeInfo *type, void *value) {
    if (type->kind == KIND_RECORD) {
        for (const Field *field = type->fields; field < type->fields + type->count; field++)
            if (!unpack_one(source, allocator, field->type, (char *)value + field->offset))
                return false;
        return true;
    }
    if (type->kind == KIND_OPTIONAL) {
        tdi_source_take(source, tdi_optional_flag(type, value), sizeof(bool));
        return !*tdi_optional_flag(type, value) || unpack_one(source, allocator, type->element, value);
    }
    if (type->kind == KIND_ARRAY)
        return tdi_unpack_values(source, allocator, type->element, value, type->count, type->count);
    if (!((Sequence *)value)->type)
        tdi_value_disown(type, value);
    return type->kind == KIND_SET || type->kind == KIND_MAP ? unpack_map(source, allocator, type, value)
                                                            : unpack_sequence(source, allocator, type, value);
}

bool tdi_unpack_values(Source *source, td_Allocator *allocator, const TypeInfo *type, void *values,
                       int old_count, int count) {
    if (!type->owns) {
        tdi_source_take(source, values, (size_t)count * type->size);
        return true;
    }
    for (int i = count; i < old_count; i++)
        tdi_value_destroy(type, tdi_at(values, i, type->size));
    for (int i = old_count; i < count; i++)
        make_empty(type, tdi_at(values, i, type->size));
    for (int i = 0; i < count; i++)
        if (!unpack_owner(source, allocator, type, tdi_at(values, i, type->size)))
            return false;
    return true;
}
