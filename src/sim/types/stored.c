#include "sim/types/stored.h"

#include "tandem/collections.h"

#include <string.h>

// Mailboxes wrap a message in a few more levels than a game may declare.
#define MAX_STORED_DEPTH (TD_MAX_NESTING + 4)
#define MAX_STORED_NAME 4096
#define MAX_STORED_VALUES 4096

bool tdi_reader_damaged(Reader *reader, const char *what) {
    if (!reader->failed)
        td_error_set("the save is damaged: %s", what);
    reader->failed = true;
    return false;
}

const uint8_t *tdi_reader_take(Reader *reader, size_t size) {
    if (size > (size_t)(reader->end - reader->at))
        tdi_reader_damaged(reader, "a value runs past its end");
    if (reader->failed)
        return NULL;
    reader->at += size;
    return reader->at - size;
}

void tdi_read(Reader *reader, void *out, size_t size) {
    const uint8_t *bytes = tdi_reader_take(reader, size);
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
    if (count > most || (uint64_t)count * size_each > (size_t)(reader->end - reader->at))
        tdi_reader_damaged(reader, "a count is too large");
    return reader->failed ? 0 : (int)count;
}

void *tdi_reader_allocate(Reader *reader, td_Allocator *temporary, size_t size) {
    void *block = reader->failed ? NULL : td_allocate(temporary, size + 1, 8);
    reader->failed = !block;
    return block ? memset(block, 0, size + 1) : NULL;
}

// Names end up in messages, so they hold only what a declaration can give.
static const char *read_name(Reader *reader, StoredTypes *known) {
    size_t length = tdi_read_count(reader, 1, MAX_STORED_NAME);
    char *name = tdi_reader_allocate(reader, known->temporary, length);
    if (!name)
        return "";
    tdi_read(reader, name, length);
    if (!length ||
        strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789.<>, ") != length)
        tdi_reader_damaged(reader, "a name is empty, or has an odd character");
    return name;
}

static StoredType *read_type(Reader *reader, StoredTypes *known, int depth);

// Every part takes at least a byte, so the time to read a value is bounded by the bytes that remain.
static StoredType *read_part(Reader *reader, StoredTypes *known, StoredType *whole, int depth) {
    StoredType *part = read_type(reader, known, depth + 1);
    if (part && (!part->least_size || part->depth >= MAX_STORED_DEPTH))
        tdi_reader_damaged(reader, "a type has an empty part, or nests too deeply");
    if (!part || reader->failed)
        return NULL;
    if (whole->depth <= part->depth)
        whole->depth = part->depth + 1;
    whole->fixed &= part->fixed;
    return part;
}

static void read_fields(Reader *reader, StoredTypes *known, StoredType *type, int depth) {
    type->count = tdi_read_count(reader, 5, type->kind == KIND_RECORD ? TD_MAX_FIELDS : MAX_STORED_VALUES);
    type->fields = tdi_reader_allocate(reader, known->temporary, type->count * sizeof *type->fields);
    type->least_size = type->kind == KIND_ENUM ? 4 : 0;
    for (uint32_t i = 0; !reader->failed && i < type->count; i++) {
        type->fields[i].name = read_name(reader, known);
        if (type->kind == KIND_RECORD)
            type->fields[i].type = read_part(reader, known, type, depth);
        if (type->fields[i].type)
            type->least_size += type->fields[i].type->least_size;
    }
}

static bool is_scalar_size(Kind kind, uint32_t size) {
    if (kind == KIND_SIGNED || kind == KIND_UNSIGNED)
        return size == 1 || size == 2 || size == 4 || size == 8;
    return kind == KIND_BOOL ? size == 1 : size == 8 || (kind == KIND_FLOAT && size == 4);
}

static void read_container(Reader *reader, StoredTypes *known, StoredType *type, int depth) {
    type->count = tdi_read_count(reader, 0, TD_MAX_TYPE_SIZE);
    type->fixed = type->kind == KIND_ARRAY;
    if (type->kind == KIND_SET || type->kind == KIND_MAP)
        type->key = read_part(reader, known, type, depth);
    if (type->kind != KIND_SET)
        type->element = read_part(reader, known, type, depth);
    type->least_size = type->kind == KIND_OPTIONAL ? 1 : 4;
    if (type->kind == KIND_ARRAY && type->element)
        type->least_size = type->count * type->element->least_size;
    if (type->kind == KIND_TEXT && type->element &&
        (type->element->kind != KIND_UNSIGNED || type->element->count != 1))
        tdi_reader_damaged(reader, "a text is not of bytes");
}

static StoredType *read_type(Reader *reader, StoredTypes *known, int depth) {
    uint32_t number = tdi_read_u32(reader);
    if (number > known->count || depth > MAX_STORED_DEPTH)
        tdi_reader_damaged(reader, "a type is unknown, or nests too deeply");
    if (number || reader->failed)
        return reader->failed ? NULL : known->types[number - 1];
    StoredType *type = tdi_reader_allocate(reader, known->temporary, sizeof *type);
    if (!type)
        return NULL;
    type->kind = (Kind)tdi_read_count(reader, 0, KIND_COUNT - 1);
    type->name = read_name(reader, known);
    type->fixed = true;
    if (type->kind < KIND_ENUM) {
        type->least_size = type->count = tdi_read_u32(reader);
        if (!is_scalar_size(type->kind, type->count))
            tdi_reader_damaged(reader, "a number has an odd size");
    } else if (type->kind == KIND_ENUM || type->kind == KIND_RECORD) {
        read_fields(reader, known, type, depth);
    } else {
        read_container(reader, known, type, depth);
    }
    if (type->least_size > 2 * (size_t)TD_MAX_TYPE_SIZE || known->count == TD_MAX_TYPES)
        tdi_reader_damaged(reader, "a type is too large, or there are too many");
    if (reader->failed)
        return NULL;
    known->types[known->count++] = type;
    return type;
}

StoredType *tdi_read_type(Reader *reader, StoredTypes *known) {
    return read_type(reader, known, 0);
}

void tdi_write_stored_type(Writer *writer, WrittenTypes *written, StoredType *type) {
    tdi_write_u32(writer, type->rewritten_as);
    if (type->rewritten_as)
        return;
    tdi_write_u32(writer, type->kind);
    tdi_write_text(writer, type->name);
    tdi_write_u32(writer, type->count);
    for (uint32_t i = 0; type->fields && i < type->count; i++) {
        tdi_write_text(writer, type->fields[i].name);
        if (type->fields[i].type)
            tdi_write_stored_type(writer, written, type->fields[i].type);
    }
    if (type->key)
        tdi_write_stored_type(writer, written, type->key);
    if (type->element)
        tdi_write_stored_type(writer, written, type->element);
    type->rewritten_as = ++written->count;
}

int tdi_read_extent(Reader *reader, const StoredType *type, int *width) {
    *width = 0;
    if (type->kind == KIND_ARRAY)
        return (int)type->count;
    if (type->kind == KIND_OPTIONAL) {
        uint8_t present;
        tdi_read(reader, &present, 1);
        return present != 0;
    }
    int count = tdi_read_count(reader, (type->key ? type->key : type->element)->least_size, TD_MAX_ELEMENTS);
    if (type->kind == KIND_GRID)
        *width = tdi_read_count(reader, 0, count);
    if (type->kind == KIND_GRID && count && (!*width || count % *width))
        tdi_reader_damaged(reader, "a grid has a short row");
    return reader->failed ? 0 : count;
}

static void skip_value(Reader *reader, const StoredType *type) {
    if (type->kind == KIND_RECORD) {
        for (uint32_t i = 0; i < type->count; i++)
            tdi_skip_values(reader, type->fields[i].type, 1);
        return;
    }
    int width, count = tdi_read_extent(reader, type, &width);
    if (type->kind != KIND_MAP) {
        tdi_skip_values(reader, type->key ? type->key : type->element, count);
        return;
    }
    for (int i = 0; i < count && !reader->failed; i++) {
        tdi_skip_values(reader, type->key, 1);
        tdi_skip_values(reader, type->element, 1);
    }
}

void tdi_skip_values(Reader *reader, const StoredType *type, int count) {
    if (type->fixed)
        tdi_reader_take(reader, count * type->least_size);
    for (int i = 0; !type->fixed && i < count && !reader->failed; i++)
        skip_value(reader, type);
}

bool tdi_stored_is_vector(const StoredType *type) {
    static const struct {
        const char *name;
        uint32_t count;
    } vectors[] = {{"vec2", 2}, {"vec3", 3}, {"vec4", 4}, {"quat", 4}, {"colour", 4}};
    if (type->kind != KIND_RECORD)
        return false;
    for (uint32_t i = 0; i < type->count; i++)
        if (type->fields[i].type->kind != KIND_FLOAT || type->fields[i].type->count != sizeof(float))
            return false;
    for (int i = 0; i < TD_COUNT(vectors); i++)
        if (type->count == vectors[i].count && strcmp(type->name, vectors[i].name) == 0)
            return true;
    return false;
}
