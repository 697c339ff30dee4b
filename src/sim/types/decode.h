// Reads what encode.h wrote into today's types, by name. The bytes are not trusted.
#pragma once

#include "sim/types/schema.h"

// A description as it was when the bytes were written.
typedef struct StoredType StoredType;

// Start it with the bytes and the two allocators. Once `failed` is set, td_error() says why and every read
// gives zeros, so a loop need only check it to end early.
typedef struct Reader {
    const uint8_t *at, *end;
    td_Allocator *temporary;   // for descriptions; what it gives is never released
    td_Allocator *collections; // for the values
    bool failed;
    uint32_t type_count;
    StoredType *types[TD_MAX_TYPES];
} Reader;

// Returns false.
bool tdi_reader_damaged(Reader *reader, const char *what);

void tdi_read(Reader *reader, void *out, size_t size);
uint32_t tdi_read_u32(Reader *reader);

// A number of things that take at least `size_each` of the remaining bytes.
int tdi_read_count(Reader *reader, size_t size_each, uint32_t most);

// Null on failure.
StoredType *tdi_read_type(Reader *reader);
const char *tdi_stored_name(const StoredType *stored);

// Reads over `count` initialised values, which keep whatever the bytes do not give. With a null `type` it
// skips them.
void tdi_read_values(Reader *reader, StoredType *stored, const TypeInfo *type, void *values, int count);
