// The cook's SQLite database. It holds nothing that cannot be made again, so on any doubt it is thrown away.
// Any thread may use it. A failure is remembered, and later calls do nothing.
#pragma once

#include "base/core/text.h"

typedef struct tdi_Database tdi_Database;

typedef enum tdi_DatabaseTable {
    TDI_TABLE_FILES,    // by path: the mark of a file, and the hash that it then had
    TDI_TABLE_OUTCOMES, // by path and profile
    TDI_TABLE_PACKS,    // by name
    TDI_TABLE_OUTPUTS,  // what the last pack that was written for the user holds
    TDI_TABLES,
} tdi_DatabaseTable;

typedef struct tdi_DatabaseRow {
    const char *name;
    uint64_t variant;
    const void *bytes;
    size_t size;
} tdi_DatabaseRow;

// The caller has the cache's lock. With `afresh` all that it held is thrown away. Null only for want of
// memory.
tdi_Database *tdi_database_open(const char *cache, bool afresh);

// Keeps what was written. False, with the message of the first failure, if there was one.
bool tdi_database_close(tdi_Database *database);
bool tdi_database_has_failed(tdi_Database *database);

// Oldest first. The row lasts until `visit` returns.
void tdi_database_visit(tdi_Database *database, tdi_DatabaseTable table,
                        void (*visit)(const tdi_DatabaseRow *row, void *user), void *user);

// It becomes the newest.
void tdi_database_put(tdi_Database *database, tdi_DatabaseTable table, const tdi_DatabaseRow *row);
void tdi_database_remove(tdi_Database *database, tdi_DatabaseTable table, const char *name, uint64_t variant);

// The stored bytes of assets, by their hash.
uint64_t tdi_database_put_bytes(tdi_Database *database, const void *bytes, size_t size);
bool tdi_database_get_bytes(tdi_Database *database, uint64_t hash, tdi_TextBuilder *out);

// Removes those that are not wanted.
void tdi_database_sweep_bytes(tdi_Database *database, bool (*is_wanted)(uint64_t hash, void *user),
                              void *user);
