// Reading packs, which may come from anywhere.
#pragma once

#include "base/assets/asset.h"
#include "base/platform/atomic.h"
#include "base/platform/mapping.h"

typedef struct tdi_PackItem {
    tdi_AssetEntry entry;
    uint64_t offset;
    uint32_t stored_size;
} tdi_PackItem;

// The index is a copy, so only loading reads the file.
typedef struct tdi_Pack {
    tdi_PackItem *items;
    int count;
    char *path;
    tdi_Mapping mapping;
    void *needs_and_text;
    const char **former_paths;
    atomic_size_t touched; // at most this much of the mapping is resident
    atomic_int users;
} tdi_Pack;

// It has one user, and is closed when the last one leaves.
tdi_Pack *tdi_pack_open(const char *path);
void tdi_pack_leave(tdi_Pack *pack);

// What loading keeps between assets. Start it zeroed; one thread at a time.
typedef struct tdi_Unpacker {
    struct ZSTD_DCtx_s *context;
    void *scratch;
    size_t scratch_size;
} tdi_Unpacker;

void tdi_unpacker_free(tdi_Unpacker *unpacker);

// The bytes of the loaded asset.
size_t tdi_asset_loaded_size(const tdi_AssetEntry *entry);

// Decompresses, checks and expands an asset; free() the result. Any thread.
void *tdi_pack_load(tdi_Pack *pack, const tdi_PackItem *item, tdi_Unpacker *unpacker);
