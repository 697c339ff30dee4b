// A store as a hash or as a save.
#pragma once

#include "sim/store/saved.h"
#include "sim/store/store.h"

uint64_t tdi_store_hash(const Store *store);
// Also gives the number of bytes that were hashed.
uint64_t tdi_store_hash_sized(const Store *store, size_t *size);

// Null on failure. The bytes have the alignment 1.
void *tdi_store_save(const Store *store, td_Allocator *allocator, size_t *size);

// A save of the persistent singletons alone, and of those in `previous` (or null) that are not among them.
void *tdi_store_save_persistent(const Store *store, const Saved *previous, td_Allocator *allocator,
                                size_t *size);

// These fill `fresh`, which has just been initialised and given its singletons. After a failure it can only
// be freed. They run no migrations.

bool tdi_store_fill(Store *fresh, const Saved *saved, Losses *losses);
bool tdi_store_fill_persistent(Store *fresh, const Saved *saved, Losses *losses);

// For a store that is only compared: it opens the bytes first, keeps no account of losses, and leaves enums
// that are out of range so. `temporary` is for memory that is never released.
bool tdi_store_load(Store *fresh, td_Allocator *temporary, const void *bytes, size_t size);
