// Where everything is in the bytes of a save. docs/migration.md has the format.
#pragma once

#include "sim/types/decode.h"

#define SAVE_MAGIC "TDWS"
#define SAVE_VERSION 1

typedef struct SaveHeader {
    char magic[4];
    uint32_t version;
    uint64_t size; // of the whole save
    uint32_t data_version, rules_version;
} SaveHeader;

typedef struct SavedColumn {
    StoredType *type;
    int observer_count;
    const uint8_t *observers;
    const uint8_t *values, *end;
} SavedColumn;

typedef struct SavedTable {
    int count, column_count;
    const uint8_t *entities;
    SavedColumn *columns;
    struct SavedTable *next;
} SavedTable;

// It points into the bytes, and into memory of `types->temporary`.
typedef struct Saved {
    SaveHeader header;
    StoredTypes *types;
    int free_count, alive, retired;
    const uint8_t *free_handles;
    SavedTable *tables;
    SavedTable singletons; // as one row
    td_HashMap ids;        // from string id to StoredText
    bool keeps_strays;     // for the Decoder
} Saved;

// Checks all the counts and sizes, and takes memory only for descriptions and headings. The message of a
// failure says whether the bytes are foreign, newer, cut short or damaged.
bool tdi_saved_open(Saved *saved, td_Allocator *temporary, const void *bytes, size_t size);

bool tdi_saved_by_other_rules(const Saved *saved);

// Today's type for a column, or null. `rank` is as in former.h.
const TypeInfo *tdi_saved_successor(const Schema *schema, const SavedColumn *column, Role role, int *rank);

// Lets td_id_text() know the save's string ids.
void tdi_saved_remember_ids(const Saved *saved);
