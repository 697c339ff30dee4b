#include "sim/types/value.h"

#include "sim/types/collection.h"

#include <string.h>

#define ASSIGNED_TOGETHER 128 // values, which stay in the cache from one field to the next

// Records, optionals and arrays hold their parts in place. This gives the `index`th, or null after the last.
static const TypeInfo *inline_part(const TypeInfo *type, int index, size_t *offset) {
    if (index >= (type->kind == KIND_OPTIONAL ? 1 : type->count))
        return NULL;
    if (type->kind == KIND_RECORD) {
        *offset = type->fields[index].offset;
        return type->fields[index].type;
    }
    *offset = (size_t)index * type->element->size;
    return type->element;
}

static bool is_collection(const TypeInfo *type) {
    return type->kind == KIND_TEXT || type->kind >= KIND_LIST;
}

static bool is_map(const TypeInfo *type) {
    return type->kind == KIND_SET || type->kind == KIND_MAP;
}

static bool is_absent(const TypeInfo *type, const void *value) {
    return type->kind == KIND_OPTIONAL && !*tdi_optional_flag(type, value);
}

void tdi_value_disown(const TypeInfo *type, void *value) {
    if (!type->owns)
        return;
    if (is_collection(type)) {
        memset(value, 0, type->size);
        ((Sequence *)value)->type = type->id;
        return;
    }
    size_t offset;
    const TypeInfo *part;
    for (int i = 0; (part = inline_part(type, i, &offset)); i++)
        tdi_value_disown(part, (char *)value + offset);
}

void tdi_value_destroy(const TypeInfo *type, void *value) {
    if (!type->owns)
        return;
    if (!is_collection(type)) {
        size_t offset;
        const TypeInfo *part;
        for (int i = 0; (part = inline_part(type, i, &offset)); i++)
            tdi_value_destroy(part, (char *)value + offset);
        return;
    }
    if (!((Sequence *)value)->type)
        return;
    if (is_map(type))
        tdi_map_free(type, value);
    else
        tdi_sequence_free(type->element, value);
}

void tdi_values_destroy(const TypeInfo *type, void *values, int count) {
    for (int i = 0; type->owns && i < count; i++)
        tdi_value_destroy(type, tdi_at(values, i, type->size));
}

// The usual case of a snapshot: a list or text of plain items, into one that has room for them.
static inline bool copy_in_place(const TypeInfo *type, Sequence *to, const Sequence *from) {
    int64_t count = (int64_t)from->count + (type->kind == KIND_TEXT); // with its terminator
    if (to->type != type->id || from->type != type->id || !to->items || !from->items || from->count <= 0 ||
        count > tdi_block_header(to->items)->capacity)
        return false;
    memcpy(to->items, from->items, (size_t)count * type->element->size);
    to->count = from->count;
    return true;
}

// The same place in `count` values. Going field by field looks at each description once, not once a value.
static bool assign_strided(td_Allocator *allocator, const TypeInfo *type, char *to, const char *from,
                           size_t stride, int count) {
    if (type->owns && type->kind == KIND_RECORD) {
        for (const Field *field = type->fields; field < type->fields + type->count; field++)
            if (!assign_strided(allocator, field->type, to + field->offset, from + field->offset, stride,
                                count))
                return false;
        return true;
    }
    bool is_flat = (type->kind == KIND_LIST || type->kind == KIND_TEXT) && !type->element->owns;
    for (int i = 0; i < count; i++, to += stride, from += stride) {
        if (!type->owns)
            memcpy(to, from, type->size);
        else if (!(is_flat && copy_in_place(type, (Sequence *)to, (const Sequence *)from)) &&
                 !tdi_value_assign(allocator, type, to, from))
            return false;
    }
    return true;
}

bool tdi_values_assign(td_Allocator *allocator, const TypeInfo *type, void *to, int old_count,
                       const void *from, int count) {
    size_t size = type->size;
    if (!type->owns) {
        if (count && size)
            memcpy(to, from, count * size);
        return true;
    }
    for (int i = count; i < old_count; i++)
        tdi_value_destroy(type, tdi_at(to, i, size));
    for (int i = old_count; i < count; i++)
        tdi_value_disown(type, memcpy(tdi_at(to, i, size), tdi_at(from, i, size), size));
    for (int i = 0; i < count; i += ASSIGNED_TOGETHER)
        if (!assign_strided(allocator, type, tdi_at(to, i, size), tdi_at(from, i, size), size,
                            count - i < ASSIGNED_TOGETHER ? count - i : ASSIGNED_TOGETHER))
            return false;
    return true;
}

static bool assign_map(td_Allocator *allocator, const TypeInfo *type, td_Map *to, const td_Map *from) {
    if (from->count && from->type != type->id)
        return td_error_set("a %s was given a set or map of another type, or one made by hand", type->name);
    if (tdi_map_can_clone(type, from))
        return tdi_map_clone(allocator, type, to, from);
    tdi_map_clear(type, to);
    for (td_MapCursor entry = {0}; tdi_map_next(type, from, &entry);)
        if (!tdi_map_put(allocator, type, to, entry.key, entry.value))
            return false;
    return true;
}

static bool assign_sequence(td_Allocator *allocator, const TypeInfo *type, Sequence *to,
                            const Sequence *from) {
    int count = tdi_sequence_count(type, from);
    if (count < 0)
        return false;
    if (type->kind == KIND_TEXT)
        return tdi_sequence_splice_text(allocator, type, to, 0, from->items, count);
    if (!tdi_sequence_reserve(allocator, type->element, to, count))
        return false;
    if (type->kind == KIND_GRID) {
        ((td_Grid *)to)->width = count ? ((const td_Grid *)from)->width : 0;
        ((td_Grid *)to)->height = count ? ((const td_Grid *)from)->height : 0;
    }
    int old_count = to->count;
    to->count = count;
    return tdi_values_assign(allocator, type->element, to->items, old_count, from->items, count);
}

bool tdi_value_assign(td_Allocator *allocator, const TypeInfo *type, void *to, const void *from) {
    if (!type->owns) {
        memcpy(to, from, type->size);
        return true;
    }
    if (is_collection(type)) {
        if (!((Sequence *)to)->type)
            tdi_value_disown(type, to);
        return is_map(type) ? assign_map(allocator, type, to, from)
                            : assign_sequence(allocator, type, to, from);
    }
    if (type->kind == KIND_OPTIONAL)
        *tdi_optional_flag(type, to) = *tdi_optional_flag(type, from);
    if (is_absent(type, from))
        return true;
    size_t offset;
    const TypeInfo *part;
    for (int i = 0; (part = inline_part(type, i, &offset)); i++)
        if (!tdi_value_assign(allocator, part, (char *)to + offset, (const char *)from + offset))
            return false;
    return true;
}

bool tdi_value_construct(td_Allocator *allocator, const TypeInfo *type, void *to, const void *from) {
    if (tdi_values_assign(allocator, type, to, 0, from, 1))
        return true;
    tdi_value_destroy(type, to);
    return false;
}

bool tdi_value_replace(td_Allocator *allocator, const TypeInfo *type, void *to, const void *from) {
    if (!type->owns) {
        memmove(to, from, type->size);
        return true;
    }
    void *copy = td_allocate(allocator, type->size, 16);
    bool copied = copy && tdi_value_construct(allocator, type, copy, from);
    if (copied) {
        tdi_value_destroy(type, to);
        memcpy(to, copy, type->size);
    }
    td_release(allocator, copy, type->size, 16);
    return copied;
}

static bool maps_equal(const TypeInfo *type, const td_Map *a, const td_Map *b) {
    if (a->count != b->count)
        return false;
    td_MapCursor x = {0}, y = {0};
    while (tdi_map_next(type, a, &x) && tdi_map_next(type, b, &y))
        if (!tdi_value_equal(type->key, x.key, y.key) ||
            (type->element && !tdi_value_equal(type->element, x.value, y.value)))
            return false;
    return true;
}

static bool sequences_equal(const TypeInfo *type, const Sequence *a, const Sequence *b) {
    int count = tdi_sequence_count(type, a);
    if (count != tdi_sequence_count(type, b))
        return false;
    if (count <= 0)
        return true;
    if (type->kind == KIND_GRID && ((const td_Grid *)a)->width != ((const td_Grid *)b)->width)
        return false;
    const TypeInfo *element = type->element;
    if (element->dense && !element->has_float)
        return memcmp(a->items, b->items, (size_t)count * element->size) == 0;
    for (int i = 0; i < count; i++)
        if (!tdi_value_equal(element, tdi_at(a->items, i, element->size), tdi_at(b->items, i, element->size)))
            return false;
    return true;
}

bool tdi_value_equal(const TypeInfo *type, const void *a, const void *b) {
    if (type->dense && memcmp(a, b, type->size) == 0)
        return true;
    if (type->dense && !type->has_float)
        return false;
    if (type->kind == KIND_FLOAT)
        return __builtin_isnan(tdi_number_load(type, a)) && __builtin_isnan(tdi_number_load(type, b));
    if (is_collection(type))
        return is_map(type) ? maps_equal(type, a, b) : sequences_equal(type, a, b);
    if (is_absent(type, a) || is_absent(type, b))
        return is_absent(type, a) && is_absent(type, b);
    size_t offset;
    const TypeInfo *part;
    for (int i = 0; (part = inline_part(type, i, &offset)); i++)
        if (!tdi_value_equal(part, (const char *)a + offset, (const char *)b + offset))
            return false;
    return true;
}

static void visit_entities(const TypeInfo *type, void *value, EntityVisitor *visit, void *user) {
    if (type->kind == KIND_ENTITY) {
        visit(value, user);
    } else if (is_map(type)) {
        for (td_MapCursor entry = {0}; tdi_map_next(type, value, &entry);)
            visit_entities(type->element, entry.value, visit, user);
    } else if (is_collection(type)) {
        Sequence *list = value;
        tdi_values_visit_entities(type->element, list->items, list->count, visit, user);
    } else if (!is_absent(type, value)) {
        size_t offset;
        const TypeInfo *part;
        for (int i = 0; (part = inline_part(type, i, &offset)); i++)
            if (part->has_entity)
                visit_entities(part, (char *)value + offset, visit, user);
    }
}

void tdi_values_visit_entities(const TypeInfo *type, void *values, int count, EntityVisitor *visit,
                               void *user) {
    for (int i = 0; type->has_entity && i < count; i++)
        visit_entities(type, tdi_at(values, i, type->size), visit, user);
}
