// The bytes of values and descriptions as hashes and saves see them: little-endian, with no padding, no
// addresses, no type numbers and one NaN. docs/migration.md has the format.
#pragma once

#include "sim/types/schema.h"

typedef struct Writer Writer;

// Gathers small writes for `drain`. Embed it as the first member.
struct Writer {
    void (*drain)(Writer *writer, const void *bytes, size_t size);
    size_t used;
    uint8_t buffer[2048];
};

void tdi_write(Writer *writer, const void *bytes, size_t size);
void tdi_write_u32(Writer *writer, uint32_t value);
void tdi_write_text(Writer *writer, const char *text);
void tdi_write_values(Writer *writer, const TypeInfo *type, const void *values, int count);
void tdi_writer_flush(Writer *writer);

// How many bytes tdi_write_values() would write.
size_t tdi_encoded_size(const TypeInfo *type, const void *values, int count);

// Visits the string ids in values, keys included.
typedef void IdVisitor(td_StringId id, void *user);
void tdi_values_visit_ids(const TypeInfo *type, const void *values, int count, IdVisitor *visit, void *user);

// Start it zeroed. A description is written in full where it is first met, and by its number after that.
typedef struct WrittenTypes {
    uint32_t count;
    uint16_t numbers[TD_MAX_TYPES]; // from 1, by td_Type
} WrittenTypes;

void tdi_write_type(Writer *writer, WrittenTypes *written, const TypeInfo *type);

// A hash of all that is written. It is in one piece so that it can live on the stack.
typedef struct HashWriter {
    Writer writer;
    _Alignas(64) uint8_t state[640];
} HashWriter;

void tdi_hash_begin(HashWriter *hash);
uint64_t tdi_hash_end(HashWriter *hash);
// How many bytes went into a hash that has ended.
size_t tdi_hash_size(HashWriter *hash);
uint64_t tdi_hash_bytes(const void *bytes, size_t size);
