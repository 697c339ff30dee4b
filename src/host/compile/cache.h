// The folder of compiled games. Its files are named by the hash of all that went into them and arrive whole,
// by renaming, so any number of processes may share it.
#pragma once

#include "base/platform/file.h"

typedef struct tdi_Cache {
    char folder[TDI_MAX_PATH];
    char work[TDI_MAX_PATH]; // this process's own, on the same volume
} tdi_Cache;

typedef struct tdi_CacheKey {
    uint64_t low, high;
} tdi_CacheKey;

// Opens the user's cache, or where that cannot be written a temporary one.
bool tdi_cache_open(tdi_Cache *cache);

// Leaves this thread's message as it is.
void tdi_cache_close(const tdi_Cache *cache);

// Makes the key depend on these bytes too.
void tdi_cache_key_add(tdi_CacheKey *key, const void *bytes, size_t size);

// `folder` is one of the cache's two.
bool tdi_cache_path(const char *folder, tdi_CacheKey key, const char *suffix, char path[TDI_MAX_PATH]);

// Once there are many files, removes those more than a day older than `newest`.
void tdi_cache_prune(const tdi_Cache *cache, const char *newest);
