// The last values of components that were removed or despawned, kept for a past that has asked for them.
#pragma once

#include "sim/store/store.h"
#include "sim/types/collection.h"

typedef struct RemovedRows {
    Sequence entities, values;
} RemovedRows;

// One for each past and component. A live store has them in a list.
struct RemovalLog {
    const TypeInfo *type;
    const void *reader;
    td_Allocator *allocator;
    RemovedRows pending, published;
    int before_step; // how many were pending when the latest step began
    bool incomplete; // memory ran out
    RemovalLog *next;
};

// Notes the components that a row loses by moving to another table, or with null by being despawned.
void tdi_removals_note(const Store *store, const Table *from, const Table *to, size_t row);

// The two ends of a step that fails: what it and its replays noted never happened.
void tdi_removals_begin_step(const Store *store);
void tdi_removals_undo_step(const Store *store);

void tdi_removals_drop_pending(const Store *store);

// Null if the reader has not asked for the type.
RemovalLog *tdi_removals_find(const Store *store, const void *reader, td_Type type);
bool tdi_removals_add(Store *store, const void *reader, td_Allocator *allocator, const TypeInfo *type);
bool tdi_removals_publish(const Store *store, const void *reader);
void tdi_removals_free(Store *store, const void *reader);
