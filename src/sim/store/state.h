// A store as a hash or as a save. docs/state.md has the format.
#pragma once

#include "sim/store/store.h"

uint64_t tdi_store_hash(const Store *store);

// Null on failure. The bytes have the alignment 1.
void *tdi_store_save(const Store *store, td_Allocator *allocator, size_t *size);

// Fills `fresh`, which has just been initialised and given its singletons. After a failure it can only be
// freed. `temporary` is for memory that is never released.
bool tdi_store_load(Store *fresh, td_Allocator *temporary, const void *bytes, size_t size);

#define SAVE_MAGIC "TDWS"
#define SAVE_VERSION 1
