#include "sim/types/decode.h"

#include "sim/types/collection.h"

#include <string.h>

// Mailboxes wrap a message in a few more levels than a game may declare.
#define MAX_STORED_DEPTH (TD_MAX_NESTING + 4)

typedef struct StoredField {
    const char *name;
    StoredType *type; // null for an enum's value
    int match;        // its place in `matched`, or -1
} StoredField;

struct StoredType {
    Kind kind;
    const char *name;
    uint32_t count; // bytes of a scalar; fields, enum names or array elements
    int depth;
    size_t least_size; // in the bytes
    StoredField *fields;
    StoredType *key, *element;

    const TypeInfo *matched; // the type that it was last read into
    bool verbatim;           // and whether the bytes are that type's own
};

bool tdi_reader_damaged(Reader *reader, const char *what) {
    if (!reader->failed)
        td_error_set("the save is damaged: %s", what);
    reader->failed = true;
    return false;
}

static const uint8_t *take(Reader *reader, size_t size) {
    if (size > (size_t)(reader->end - reader->at))
        tdi_reader_damaged(reader, "it ends too soon");
    if (reader->failed)
        return NULL;
    reader->at += size;
    return reader->at - size;
}

void tdi_read(Reader *reader, void *out, size_t size) {
    const uint8_t *bytes = take(reader, size);
    if (bytes && size)
        memcpy(out, bytes, size);
    else if (size)
        memset(out, 0, size);
}

uint32_t tdi_read_u32(Reader *reader) {
    uint32_t value;
    tdi_read(reader, &value, sizeof value);
    return value;
}

int tdi_read_count(Reader *reader, size_t size_each, uint32_t most) {
    uint32_t count = tdi_read_u32(reader);
    if (count > most || (size_each && count > (size_t)(reader->end - reader->at) / size_each))
        tdi_reader_damaged(reader, "a count is too large");
    return reader->failed ? 0 : (int)count;
}

static void *allocate_zeroed(Reader *reader, size_t size) {
    void *block = reader->failed ? NULL : td_allocate(reader->temporary, size, 8);
    reader->failed = !block;
    return block ? memset(block, 0, size) : NULL;
}

static const char *read_text(Reader *reader) {
    int length = tdi_read_count(reader, 1, 8192);
    char *text = allocate_zeroed(reader, length + 1);
    if (!text)
        return "";
    tdi_read(reader, text, length);
    return text;
}

static StoredType *read_type(Reader *reader, int depth);

// Every part takes at least a byte, so the time to read a value is bounded by the bytes that remain.
static StoredType *read_part(Reader *reader, StoredType *whole, int depth) {
    StoredType *part = read_type(reader, depth + 1);
    if (part && (!part->least_size || part->depth >= MAX_STORED_DEPTH))
        tdi_reader_damaged(reader, "a type has an empty part, or nests too deeply");
    if (!part || reader->failed)
        return NULL;
    if (whole->depth <= part->depth)
        whole->depth = part->depth + 1;
    return part;
}

static void read_fields(Reader *reader, StoredType *type, int depth) {
    type->count = tdi_read_count(reader, 4, type->kind == KIND_RECORD ? TD_MAX_FIELDS : 4096);
    type->fields = allocate_zeroed(reader, (type->count + 1) * sizeof *type->fields);
    type->least_size = type->kind == KIND_ENUM ? 4 : 0;
    for (uint32_t i = 0; !reader->failed && i < type->count; i++) {
        type->fields[i].name = read_text(reader);
        if (type->kind == KIND_RECORD)
            type->fields[i].type = read_part(reader, type, depth);
        if (type->fields[i].type)
            type->least_size += type->fields[i].type->least_size;
    }
}

static bool is_scalar_size(Kind kind, uint32_t size) {
    if (kind == KIND_SIGNED || kind == KIND_UNSIGNED)
        return size == 1 || size == 2 || size == 4 || size == 8;
    return kind == KIND_BOOL ? size == 1 : size == 8 || (kind == KIND_FLOAT && size == 4);
}

static void read_container(Reader *reader, StoredType *type, int depth) {
    type->count = tdi_read_count(reader, 0, TD_MAX_TYPE_SIZE);
    if (type->kind == KIND_SET || type->kind == KIND_MAP)
        type->key = read_part(reader, type, depth);
    if (type->kind != KIND_SET)
        type->element = read_part(reader, type, depth);
    type->least_size = type->kind == KIND_OPTIONAL ? 1 : 4;
    if (type->kind == KIND_ARRAY && type->element)
        type->least_size = type->count * type->element->least_size;
}

static StoredType *read_type(Reader *reader, int depth) {
    uint32_t number = tdi_read_u32(reader);
    if (number > reader->type_count || depth > MAX_STORED_DEPTH)
        tdi_reader_damaged(reader, "a type is unknown, or nests too deeply");
    if (number || reader->failed)
        return reader->failed ? NULL : reader->types[number - 1];
    StoredType *type = allocate_zeroed(reader, sizeof *type);
    if (!type)
        return NULL;
    type->kind = (Kind)tdi_read_count(reader, 0, KIND_COUNT - 1);
    type->name = read_text(reader);
    if (type->kind < KIND_ENUM) {
        type->least_size = type->count = tdi_read_u32(reader);
        if (!is_scalar_size(type->kind, type->count))
            tdi_reader_damaged(reader, "a number has an odd size");
    } else if (type->kind == KIND_ENUM || type->kind == KIND_RECORD) {
        read_fields(reader, type, depth);
    } else {
        read_container(reader, type, depth);
    }
    if (type->least_size > 2 * (size_t)TD_MAX_TYPE_SIZE || reader->type_count == TD_MAX_TYPES)
        tdi_reader_damaged(reader, "a type is too large, or there are too many");
    if (reader->failed)
        return NULL;
    reader->types[reader->type_count++] = type;
    return type;
}

StoredType *tdi_read_type(Reader *reader) {
    return read_type(reader, 0);
}

const char *tdi_stored_name(const StoredType *stored) {
    return stored->name;
}

static bool is_numeric(Kind kind) {
    return kind == KIND_BOOL || tdi_kind_is_number(kind);
}

static bool is_row(Kind kind) {
    return kind == KIND_ARRAY || kind == KIND_LIST;
}

static bool converts(const StoredType *stored, const TypeInfo *type) {
    if (stored->kind == KIND_OPTIONAL)
        return converts(stored->element, type);
    if (type->kind == KIND_OPTIONAL)
        return converts(stored, type->element);
    if (stored->kind != type->kind && !(is_row(stored->kind) && is_row(type->kind)))
        return is_numeric(stored->kind) && is_numeric(type->kind);
    return (!type->key || converts(stored->key, type->key)) &&
           (!type->element || converts(stored->element, type->element));
}

static void match(StoredType *stored, const TypeInfo *type);

static bool is_verbatim(StoredType *stored, const TypeInfo *type) {
    match(stored, type);
    return stored->verbatim;
}

static void match_field(StoredField *field, const TypeInfo *type) {
    field->match = -1;
    for (int i = 0; i < type->count; i++)
        if (strcmp(field->name, type->kind == KIND_ENUM ? type->names[i] : type->fields[i].name) == 0)
            field->match = i;
    if (field->match >= 0 && field->type && !converts(field->type, type->fields[field->match].type)) {
        td_log(TD_LOG_WARNING, "%s.%s was saved as %s and is now %s; it takes its default", type->name,
               field->name, field->type->name, type->fields[field->match].type->name);
        field->match = -1;
    }
}

// Pairs fields and enum values by name. A bool is never verbatim, since its byte must be checked.
static void match(StoredType *stored, const TypeInfo *type) {
    if (stored->matched == type)
        return;
    stored->matched = type;
    bool alike = stored->kind == type->kind;
    bool same = alike && type->dense && type->kind != KIND_BOOL &&
                stored->count == (type->kind < KIND_ENUM ? type->size : (uint32_t)type->count);
    for (int i = 0; alike && stored->fields && i < (int)stored->count; i++) {
        StoredField *field = &stored->fields[i];
        match_field(field, type);
        same = same && field->match == i && (!field->type || is_verbatim(field->type, type->fields[i].type));
    }
    stored->verbatim = same && (type->kind != KIND_ARRAY || is_verbatim(stored->element, type->element));
}

static void read_scalar(Reader *reader, const StoredType *stored, const TypeInfo *type, void *value) {
    uint64_t bytes = 0;
    tdi_read(reader, &bytes, stored->least_size);
    if (!type)
        return;
    TypeInfo source = {.kind = stored->kind, .size = (uint32_t)stored->least_size};
    if (stored->kind == KIND_ENUM) {
        if (bytes < stored->count && stored->fields[bytes].match >= 0)
            *(int32_t *)value = stored->fields[bytes].match;
    } else if (stored->kind == KIND_FLOAT || type->kind == KIND_FLOAT || type->kind == KIND_BOOL) {
        tdi_number_store(type, value, tdi_number_load(&source, &bytes));
    } else {
        int64_t integer = tdi_integer_load(&source, &bytes), least;
        uint64_t most;
        tdi_integer_limits(type, &least, &most);
        if (integer < 0 && stored->kind == KIND_SIGNED)
            tdi_integer_store(type, value, integer < least ? least : integer);
        else
            tdi_integer_store(type, value, (uint64_t)integer > most ? (int64_t)most : integer);
    }
}

// Whether the value that comes next is of an enum, and has a name that the enum has since lost.
static bool is_lost(const Reader *reader, StoredType *stored, const TypeInfo *type) {
    uint32_t number;
    if (stored->kind != KIND_ENUM || type->kind != KIND_ENUM || reader->end - reader->at < 4)
        return false;
    match(stored, type);
    memcpy(&number, reader->at, sizeof number);
    return number < stored->count && stored->fields[number].match < 0;
}

static void read_record(Reader *reader, StoredType *stored, const TypeInfo *type, char *value) {
    for (uint32_t i = 0; i < stored->count; i++) {
        if (type)
            match(stored, type);
        const Field *field =
            type && stored->fields[i].match >= 0 ? &type->fields[stored->fields[i].match] : NULL;
        tdi_read_values(reader, stored->fields[i].type, field ? field->type : NULL,
                        field ? value + field->offset : NULL, 1);
    }
}

static void read_sequence(Reader *reader, StoredType *stored, const TypeInfo *type, void *value) {
    int count = stored->kind == KIND_ARRAY
                    ? (int)stored->count
                    : tdi_read_count(reader, stored->element->least_size, TD_MAX_ELEMENTS);
    int width = stored->kind == KIND_GRID ? tdi_read_count(reader, 0, count) : 0;
    if (stored->kind == KIND_GRID && count && (!width || count % width))
        tdi_reader_damaged(reader, "a grid has a short row");
    if (reader->failed)
        return;
    int kept = !type ? 0 : type->kind == KIND_ARRAY && type->count < count ? type->count : count;
    void *items = value;
    if (type && type->kind != KIND_ARRAY) {
        Sequence *list = value;
        tdi_sequence_free(type->element, list);
        reader->failed = !tdi_sequence_reserve(reader->collections, type->element, list,
                                               count + (count && type->kind == KIND_TEXT)) ||
                         !tdi_sequence_resize(reader->collections, type->element, list, count);
        items = list->items;
        if (type->kind == KIND_TEXT && items)
            ((char *)items)[list->count] = '\0';
        if (type->kind == KIND_GRID) {
            ((td_Grid *)value)->width = width;
            ((td_Grid *)value)->height = width ? list->count / width : 0;
        }
    }
    if (kept)
        tdi_read_values(reader, stored->element, type->element, items, kept);
    tdi_read_values(reader, stored->element, NULL, NULL, count - kept);
}

static void read_map(Reader *reader, StoredType *stored, const TypeInfo *type, td_Map *map) {
    int count = tdi_read_count(reader, stored->key->least_size, TD_MAX_ELEMENTS);
    Sequence holder = {0};
    if (type)
        tdi_map_clear(type, map);
    int lost = 0;
    for (int i = 0; i < count && !reader->failed; i++) {
        if (type && is_lost(reader, stored->key, type->key)) {
            tdi_read_values(reader, stored->key, NULL, NULL, 1);
            if (stored->element)
                tdi_read_values(reader, stored->element, NULL, NULL, 1);
            lost++;
            continue;
        }
        void *key = type ? tdi_sequence_push(reader->collections, type->key, &holder, NULL) : NULL;
        reader->failed = type && !key;
        tdi_read_values(reader, stored->key, type ? type->key : NULL, key, 1);
        void *value = NULL;
        if (type && !reader->failed) {
            value = tdi_map_put(reader->collections, type, map, key, NULL);
            reader->failed = !value;
            tdi_sequence_remove(type->key, &holder, 0, 1);
        }
        if (stored->element)
            tdi_read_values(reader, stored->element, type ? type->element : NULL, value, 1);
    }
    if (type && !reader->failed && map->count < count - lost)
        td_log(TD_LOG_WARNING,
               "%d of the keys of a saved %s became equal to others as a %s; the last values were kept",
               count - lost - map->count, stored->name, type->name);
    if (type)
        tdi_sequence_free(type->key, &holder);
}

static void read_value(Reader *reader, StoredType *stored, const TypeInfo *type, void *value) {
    bool into_optional = type && type->kind == KIND_OPTIONAL;
    if (stored->kind == KIND_OPTIONAL || into_optional) {
        uint8_t present = 1;
        if (stored->kind == KIND_OPTIONAL)
            tdi_read(reader, &present, 1);
        StoredType *inner = stored->kind == KIND_OPTIONAL ? stored->element : stored;
        if (into_optional)
            *tdi_optional_flag(type, value) = present && !is_lost(reader, inner, type->element);
        tdi_read_values(reader, inner, into_optional ? type->element : type, value, present != 0);
    } else if (stored->kind <= KIND_ENUM) {
        read_scalar(reader, stored, type, value);
    } else if (stored->kind == KIND_RECORD) {
        read_record(reader, stored, type, value);
    } else if (stored->key) {
        read_map(reader, stored, type, value);
    } else {
        read_sequence(reader, stored, type, value);
    }
}

void tdi_read_values(Reader *reader, StoredType *stored, const TypeInfo *type, void *values, int count) {
    if (reader->failed || !stored->least_size)
        return;
    if (type && !converts(stored, type))
        type = NULL;
    if (type && is_verbatim(stored, type)) {
        tdi_read(reader, values, (size_t)count * type->size);
        return;
    }
    for (int i = 0; i < count && !reader->failed; i++)
        read_value(reader, stored, type, type ? tdi_at(values, i, type->size) : NULL);
}
