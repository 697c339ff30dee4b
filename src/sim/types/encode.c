#include "sim/types/encode.h"

#include "sim/types/collection.h"

#include <string.h>

void tdi_writer_flush(Writer *writer) {
    if (writer->used)
        writer->drain(writer, writer->buffer, writer->used);
    writer->used = 0;
}

void tdi_write(Writer *writer, const void *bytes, size_t size) {
    if (size > sizeof writer->buffer - writer->used)
        tdi_writer_flush(writer);
    if (size > sizeof writer->buffer) {
        writer->drain(writer, bytes, size);
    } else if (size) {
        memcpy(writer->buffer + writer->used, bytes, size);
        writer->used += size;
    }
}

void tdi_write_u32(Writer *writer, uint32_t value) {
    tdi_write(writer, &value, sizeof value);
}

void tdi_write_text(Writer *writer, const char *text) {
    tdi_write_u32(writer, (uint32_t)strlen(text));
    tdi_write(writer, text, strlen(text));
}

// Processors disagree on the sign and payload of a NaN.
static void write_float(Writer *writer, const TypeInfo *type, const void *value) {
    static const uint32_t narrow_nan = UINT32_C(0x7fc00000);
    static const uint64_t wide_nan = UINT64_C(0x7ff8000000000000);
    if (__builtin_isnan(tdi_number_load(type, value)))
        value = type->size == sizeof narrow_nan ? (const void *)&narrow_nan : &wide_nan;
    tdi_write(writer, value, type->size);
}

static void write_value(Writer *writer, const TypeInfo *type, const char *value) {
    const Sequence *list = (const void *)value;
    switch (type->kind) {
    case KIND_FLOAT:
        write_float(writer, type, value);
        break;
    case KIND_RECORD:
        for (int i = 0; i < type->count; i++)
            tdi_write_values(writer, type->fields[i].type, value + type->fields[i].offset, 1);
        break;
    case KIND_OPTIONAL:
        tdi_write(writer, tdi_optional_flag(type, value), 1);
        tdi_write_values(writer, type->element, value, *tdi_optional_flag(type, value));
        break;
    case KIND_ARRAY:
        tdi_write_values(writer, type->element, value, type->count);
        break;
    case KIND_SET:
    case KIND_MAP:
        tdi_write_u32(writer, list->count);
        for (td_MapCursor entry = {0}; tdi_map_next(type, (const void *)value, &entry);) {
            tdi_write_values(writer, type->key, entry.key, 1);
            if (type->element)
                tdi_write_values(writer, type->element, entry.value, 1);
        }
        break;
    default:
        tdi_write_u32(writer, list->count);
        if (type->kind == KIND_GRID)
            tdi_write_u32(writer, ((const td_Grid *)list)->width);
        tdi_write_values(writer, type->element, list->items, list->count);
    }
}

// Whether any word could be an f32 NaN or the top of an f64 one. Other fields cause false alarms only.
static bool may_hold_nan(const char *bytes, size_t size) {
    int found = 0;
    for (size_t at = 0; at < size; at += sizeof(int32_t)) {
        int32_t word;
        memcpy(&word, bytes + at, sizeof word);
        found |= (word & INT32_MAX) > 0x7f800000;
    }
    return found;
}

void tdi_write_values(Writer *writer, const TypeInfo *type, const void *values, int count) {
    size_t size = type->size;
    if (type->dense && !type->has_float) {
        tdi_write(writer, values, count * size);
        return;
    }
    enum {
        ROWS = 512
    };
    for (int first = 0; first < count; first += ROWS) {
        int rows = count - first < ROWS ? count - first : ROWS;
        const char *block = tdi_at(values, first, size);
        if (type->dense && !may_hold_nan(block, rows * size)) {
            tdi_write(writer, block, rows * size);
            continue;
        }
        for (int row = 0; row < rows; row++)
            write_value(writer, type, block + row * size);
    }
}

// The parts of one value that is no scalar.
typedef void PartVisitor(const TypeInfo *type, const void *values, int count, void *user);

static void visit_parts(const TypeInfo *type, const char *value, PartVisitor *visit, void *user) {
    const Sequence *list = (const void *)value;
    if (type->kind == KIND_RECORD) {
        for (int i = 0; i < type->count; i++)
            visit(type->fields[i].type, value + type->fields[i].offset, 1, user);
    } else if (type->key) {
        for (td_MapCursor entry = {0}; tdi_map_next(type, (const void *)value, &entry);) {
            visit(type->key, entry.key, 1, user);
            if (type->element)
                visit(type->element, entry.value, 1, user);
        }
    } else if (type->kind == KIND_OPTIONAL || type->kind == KIND_ARRAY) {
        visit(type->element, value, type->kind == KIND_ARRAY ? type->count : *tdi_optional_flag(type, value),
              user);
    } else {
        visit(type->element, list->items, list->count, user);
    }
}

static bool has_fixed_size(const TypeInfo *type) {
    if (type->dense || type->owns || type->kind == KIND_OPTIONAL)
        return type->dense;
    for (int i = 0; type->kind == KIND_RECORD && i < type->count; i++)
        if (!has_fixed_size(type->fields[i].type))
            return false;
    return type->kind == KIND_RECORD || has_fixed_size(type->element);
}

static void add_size(const TypeInfo *type, const void *values, int count, void *total) {
    static const size_t extent_size[KIND_COUNT] = {[KIND_OPTIONAL] = 1, [KIND_TEXT] = 4, [KIND_LIST] = 4,
                                                   [KIND_GRID] = 8,     [KIND_SET] = 4,  [KIND_MAP] = 4};
    if (type->dense || (count > 1 && has_fixed_size(type))) {
        *(size_t *)total += count * (type->dense ? type->size : tdi_encoded_size(type, values, 1));
        return;
    }
    *(size_t *)total += count * extent_size[type->kind];
    for (int i = 0; i < count; i++)
        visit_parts(type, tdi_at(values, i, type->size), add_size, total);
}

size_t tdi_encoded_size(const TypeInfo *type, const void *values, int count) {
    size_t total = 0;
    add_size(type, values, count, &total);
    return total;
}

typedef struct IdSearch {
    IdVisitor *visit;
    void *user;
} IdSearch;

static void find_ids(const TypeInfo *type, const void *values, int count, void *user) {
    const IdSearch *search = user;
    for (int i = 0; type->has_string_id && i < count; i++) {
        if (type->kind == KIND_STRING_ID)
            search->visit(((const td_StringId *)values)[i], search->user);
        else
            visit_parts(type, tdi_at(values, i, type->size), find_ids, user);
    }
}

void tdi_values_visit_ids(const TypeInfo *type, const void *values, int count, IdVisitor *visit, void *user) {
    find_ids(type, values, count, &(IdSearch){visit, user});
}

void tdi_write_type(Writer *writer, WrittenTypes *written, const TypeInfo *type) {
    tdi_write_u32(writer, written->numbers[type->id]);
    if (written->numbers[type->id])
        return;
    tdi_write_u32(writer, type->kind);
    tdi_write_text(writer, type->name);
    tdi_write_u32(writer, type->kind < KIND_ENUM ? type->size : (uint32_t)type->count);
    for (int i = 0; type->kind == KIND_ENUM && i < type->count; i++)
        tdi_write_text(writer, type->names[i]);
    for (int i = 0; type->kind == KIND_RECORD && i < type->count; i++) {
        tdi_write_text(writer, type->fields[i].name);
        tdi_write_type(writer, written, type->fields[i].type);
    }
    if (type->key)
        tdi_write_type(writer, written, type->key);
    if (type->element)
        tdi_write_type(writer, written, type->element);
    written->numbers[type->id] = (uint16_t)++written->count;
}
