// Writing packs. docs/packs.md describes the format.
#pragma once

#include "base/assets/asset.h"
#include "base/core/text.h"

// Compresses cooked bytes as a pack stores them. It keeps its tables between calls; one thread at a time.
typedef struct tdi_Packer tdi_Packer;

tdi_Packer *tdi_packer_create(void);
void tdi_packer_destroy(tdi_Packer *packer);

// Appends the stored form to `out`, and sets the entry's `size` and `hash`. `level` is zstd's, or 0 to
// store the bytes as they are.
bool tdi_packer_store(tdi_Packer *packer, const void *bytes, size_t size, int level, tdi_AssetEntry *entry,
                      tdi_TextBuilder *out);

typedef struct tdi_PackWriter tdi_PackWriter;

// The file appears, in one step, only when it is finished.
tdi_PackWriter *tdi_pack_begin(const char *path);

// All is copied. An entry of TD_ASSET_NONE hides the asset of an earlier pack.
bool tdi_pack_add(tdi_PackWriter *writer, const tdi_AssetEntry *entry, const void *stored, size_t size);

// Both end the writer. The same entries in the same order give the same bytes.
bool tdi_pack_finish(tdi_PackWriter *writer);
void tdi_pack_abandon(tdi_PackWriter *writer);
