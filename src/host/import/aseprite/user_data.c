// The text, colour and properties that an artist attaches to things.
#include "host/import/aseprite/document.h"

#include <math.h>
#include <stdio.h>

#define MAX_MEMBERS 1024
#define MAX_PROPERTIES (1 << 18) // in a file

enum {
    HAS_TEXT = 1,
    HAS_COLOUR = 2,
    HAS_PROPERTIES = 4
};

enum {
    MIXED,
    BOOL,
    INT8, // signed and unsigned integers of each size follow in turn
    UINT64 = 9,
    FIXED,
    FLOAT,
    DOUBLE,
    STRING,
    POINT,
    SIZE,
    RECT,
    VECTOR,
    MAP,
    UUID,
};

typedef struct Reader {
    tdi_AseDocument *document;
    td_Allocator *arena;
    tdi_Origin origin;
    tdi_AseBytes *bytes;
} Reader;

static tdi_Node *read_value(const Reader *reader, int type, int depth);

static tdi_Node *read_text(const Reader *reader) {
    const char *text = tdi_ase_text(reader->bytes, reader->arena);
    return text ? tdi_node_text(reader->arena, reader->origin, text) : NULL;
}

static tdi_Node *read_hex(const Reader *reader, const char *prefix, int size) {
    char text[40];
    int length = snprintf(text, sizeof text, "%s", prefix);
    for (int i = 0; i < size; i++)
        length += snprintf(text + length, 3, "%02x", (uint8_t)tdi_ase_byte(reader->bytes));
    return tdi_node_text(reader->arena, reader->origin, text);
}

static tdi_Node *read_integer(const Reader *reader, int size, bool is_signed) {
    uint64_t bits = tdi_ase_number(reader->bytes, size);
    int spare = 64 - 8 * size;
    if (!is_signed && bits > INT64_MAX)
        return tdi_node_number(reader->arena, reader->origin, (double)bits);
    return tdi_node_integer(reader->arena, reader->origin,
                            is_signed ? (int64_t)(bits << spare) >> spare : (int64_t)bits);
}

static tdi_Node *read_real(const Reader *reader, int type) {
    union {
        uint64_t bits;
        float single;
        double wide;
    } raw = {tdi_ase_number(reader->bytes, type == DOUBLE ? 8 : 4)};
    double number = type == FIXED ? (int32_t)raw.bits / 65536.0 : type == FLOAT ? raw.single : raw.wide;
    return isfinite(number) ? tdi_node_number(reader->arena, reader->origin, number)
                            : tdi_node(reader->arena, reader->origin, TD_DATA_NULL);
}

static tdi_Node *read_measures(const Reader *reader, int first, int count) {
    static const char *const keys[] = {"x", "y", "width", "height"};
    tdi_Node *record = tdi_node(reader->arena, reader->origin, TD_DATA_RECORD);
    for (int i = first; i < first + count; i++)
        if (!tdi_node_append(reader->arena, record, keys[i], read_integer(reader, 4, true)))
            return NULL;
    return record;
}

static tdi_Node *read_vector(const Reader *reader, int depth) {
    uint32_t count = tdi_ase_dword(reader->bytes);
    int type = tdi_ase_word(reader->bytes);
    tdi_Node *list = tdi_node(reader->arena, reader->origin, TD_DATA_LIST);
    for (uint32_t i = 0; i < count; i++)
        if (!tdi_node_push(reader->arena, list,
                           read_value(reader, type == MIXED ? tdi_ase_word(reader->bytes) : type, depth + 1)))
            return NULL;
    return list;
}

static tdi_Node *read_map(const Reader *reader, int depth) {
    uint32_t count = tdi_ase_dword(reader->bytes);
    if (count > MAX_MEMBERS) {
        td_error_set("user data has %u properties in one map; expected at most %d", count, MAX_MEMBERS);
        return NULL;
    }
    tdi_Node *record = tdi_node(reader->arena, reader->origin, TD_DATA_RECORD);
    for (uint32_t i = 0; i < count; i++) {
        const char *key = tdi_ase_text(reader->bytes, reader->arena);
        if (!key || !tdi_node_set(reader->arena, record, key,
                                  read_value(reader, tdi_ase_word(reader->bytes), depth + 1)))
            return NULL;
    }
    return record;
}

static bool may_read(const Reader *reader, int type, int depth) {
    if (reader->bytes->ran_out)
        return td_error_set("user data is cut short");
    if (type < BOOL || type > UUID)
        return td_error_set("a property's type is %d; expected %d to %d", type, BOOL, UUID);
    if (depth > TDI_ASE_MAX_DEPTH)
        return td_error_set("properties are nested more than %d deep", TDI_ASE_MAX_DEPTH);
    return ++reader->document->property_count <= MAX_PROPERTIES ||
           td_error_set("there are more than %d properties", MAX_PROPERTIES);
}

static tdi_Node *read_value(const Reader *reader, int type, int depth) {
    if (!may_read(reader, type, depth))
        return NULL;
    if (type >= INT8 && type <= UINT64)
        return read_integer(reader, 1 << (type - INT8) / 2, (type - INT8) % 2 == 0);
    switch (type) {
    case BOOL:
        return tdi_node_bool(reader->arena, reader->origin, tdi_ase_byte(reader->bytes));
    case STRING:
        return read_text(reader);
    case POINT:
        return read_measures(reader, 0, 2);
    case SIZE:
        return read_measures(reader, 2, 2);
    case RECT:
        return read_measures(reader, 0, 4);
    case VECTOR:
        return read_vector(reader, depth);
    case MAP:
        return read_map(reader, depth);
    case UUID:
        return read_hex(reader, "", 16);
    default:
        return read_real(reader, type);
    }
}

// The maps of extensions are passed over.
static bool read_properties(const Reader *reader, tdi_Node *record) {
    tdi_ase_take(reader->bytes, 4);
    for (uint32_t left = tdi_ase_dword(reader->bytes); left; left--) {
        bool is_users = tdi_ase_dword(reader->bytes) == 0;
        tdi_Node *map = read_value(reader, MAP, 0);
        if (!map || (is_users && !tdi_node_set(reader->arena, record, "properties", map)))
            return false;
    }
    return true;
}

bool tdi_ase_user_data(tdi_AseDocument *document, tdi_AseBytes *chunk, tdi_Node **data) {
    const Reader reader = {document, document->sheet.arena, document->sheet.origin, chunk};
    uint32_t flags = tdi_ase_dword(chunk);
    tdi_Node *record = tdi_node(reader.arena, reader.origin, TD_DATA_RECORD);
    if (!record || (flags & HAS_TEXT && !tdi_node_append(reader.arena, record, "text", read_text(&reader))) ||
        (flags & HAS_COLOUR && !tdi_node_append(reader.arena, record, "colour", read_hex(&reader, "#", 4))) ||
        (flags & HAS_PROPERTIES && !read_properties(&reader, record)))
        return false;
    *data = record->count ? record : NULL;
    return true;
}
