// What the store's own files share about tables.
#pragma once

#include "sim/store/store.h"

// Adds a table of exactly these components, which are in the order of their names.
Table *tdi_table_create(Store *store, const TypeInfo *const *types, int count);
void tdi_table_destroy(Store *store, Table *table);

// What to grow an array of rows or slots to, when `count` is above its capacity.
int tdi_grown_capacity(const Store *store, int capacity, int count);

// Ends every row, and leaves the table as it was made. No slots are touched.
void tdi_table_clear(Table *table);

// After a copy has failed, slots and rows may disagree. With no entities, at least nothing dangles.
void tdi_store_drop_entities(Store *store);

// No column ever has this stamp by being written, so one that has it is always copied.
#define STAMP_SPOILT UINT64_MAX

static inline bool tdi_store_holds(const Store *store, const TypeInfo *type) {
    return !store->held || store->held[type->id];
}
