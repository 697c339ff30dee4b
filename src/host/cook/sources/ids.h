// The list of ids, and its text. docs/assets.md describes the format.
#pragma once

#include "base/assets/asset.h"
#include "base/core/text.h"
#include "host/cook/sources/tree.h"

#define TDI_MAX_FORMER_PATHS 8

typedef struct tdi_IdRecord {
    td_Asset id;
    const char *path;
    uint64_t hash;                            // of the contents
    const char *former[TDI_MAX_FORMER_PATHS]; // the latest first
    int former_count;
    bool is_gone;   // no file was found for it
    bool is_listed; // otherwise its file has only been asked for, and it is not written
} tdi_IdRecord;

typedef struct tdi_Ids {
    tdi_FileTree *tree;                   // which keeps the records and their text
    td_Array records;                     // of pointers
    td_HashMap by_id, by_path, by_former; // of pointers; paths go by their hashes
    bool has_moves;                       // since it was read
} tdi_Ids;

tdi_Ids tdi_ids(tdi_FileTree *tree);
void tdi_ids_free(tdi_Ids *ids);

static inline tdi_IdRecord *tdi_ids_at(const tdi_Ids *ids, int index) {
    return ((tdi_IdRecord **)ids->records.items)[index];
}

// Null if there is none.
tdi_IdRecord *tdi_ids_with_id(const tdi_Ids *ids, td_Asset id);
tdi_IdRecord *tdi_ids_with_path(const tdi_Ids *ids, const char *path);
tdi_IdRecord *tdi_ids_with_former(const tdi_Ids *ids, const char *path);

// The id that a new file at the path would get.
td_Asset tdi_ids_unused(const tdi_Ids *ids, const char *path);

// Its path and id must be unused, and its text must last.
tdi_IdRecord *tdi_ids_add(tdi_Ids *ids, const tdi_IdRecord *record);

// After paths have changed. Records that are not listed are dropped.
bool tdi_ids_index(tdi_Ids *ids);

// Makes `path` the latest of a record's former paths, unless it is its present one.
void tdi_id_record_add_former(tdi_IdRecord *record, const char *path);

// Reads a list, also one that a merge has left with markers or with two lines for one file. A line that makes
// no sense is passed over with a warning. `text` is changed.
bool tdi_ids_parse(tdi_Ids *ids, const char *file, char *text);

// Appends nothing if no record is listed.
void tdi_ids_write(tdi_Ids *ids, tdi_TextBuilder *out);
