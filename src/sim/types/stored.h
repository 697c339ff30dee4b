// Types as a save describes them, and passing over their values. The bytes are not trusted.
#pragma once

#include "sim/types/encode.h"

// Once `failed` is set, td_error() says why and every read gives zeros, so a loop need only check it to end
// early.
typedef struct Reader {
    const uint8_t *at, *end;
    bool failed;
} Reader;

// Returns false.
bool tdi_reader_damaged(Reader *reader, const char *what);

// Passes over bytes, and returns where they are; null on failure.
const uint8_t *tdi_reader_take(Reader *reader, size_t size);
void tdi_read(Reader *reader, void *out, size_t size);
uint32_t tdi_read_u32(Reader *reader);

// A number of things that take at least `size_each` of the remaining bytes.
int tdi_read_count(Reader *reader, size_t size_each, uint32_t most);

// Zeroed memory that is never released. Null fails the reader.
void *tdi_reader_allocate(Reader *reader, td_Allocator *temporary, size_t size);

typedef struct StoredType StoredType;
typedef struct Conversion Conversion;

typedef struct StoredField {
    const char *name;
    StoredType *type; // null for an enum's value
} StoredField;

struct StoredType {
    Kind kind;
    const char *name;
    uint32_t count; // bytes of a scalar; fields, enum names or array elements
    int depth;
    size_t least_size; // of a value in the bytes
    bool fixed;        // every value has that size
    StoredField *fields;
    StoredType *key, *element;

    Conversion *conversions;   // into the types that it has been read as
    const TypeInfo *successor; // of a component or singleton, once `successor_known`
    int successor_rank;
    bool successor_known;
    bool consulted;        // a migration has read a component or singleton of this type
    uint32_t rewritten_as; // its number in a save that carries it on
};

// The descriptions of one save, by their numbers. Start it zeroed but for the allocator.
typedef struct StoredTypes {
    td_Allocator *temporary; // what it gives is never released
    uint32_t count;
    StoredType *types[TD_MAX_TYPES];
} StoredTypes;

// Null on failure.
StoredType *tdi_read_type(Reader *reader, StoredTypes *known);

// As tdi_write_type(). Before a second save is written, `rewritten_as` must be cleared.
void tdi_write_stored_type(Writer *writer, WrittenTypes *written, StoredType *type);

// What comes before the elements of an optional, array, text, list, grid, set or map: their count, and the
// width of a grid.
int tdi_read_extent(Reader *reader, const StoredType *type, int *width);

// Checks the counts in the values on the way.
void tdi_skip_values(Reader *reader, const StoredType *type, int count);

// Whether it is one of vec2, vec3, vec4, quat and colour.
bool tdi_stored_is_vector(const StoredType *type);
