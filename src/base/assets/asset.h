// What a pack knows of an asset without loading it, and what each kind does to load.
#pragma once

#include "tandem/assets.h"
#include "tandem/memory.h"

#define TDI_ASSET_KINDS (TD_ASSET_SOUND + 1)
#define TDI_ASSET_ID_MASK ((UINT64_C(1) << 53) - 1)
#define TDI_ASSET_NOTE_SIZE 48
#define TDI_MAX_ASSET_SIZE (UINT64_C(1) << 30) // bytes, once loaded

// Begins the note of an entry of no kind that is there only to give the path of a missing picture or sound.
#define TDI_NOTE_IS_MISSING 1

typedef struct tdi_AssetEntry {
    td_Asset id;
    td_AssetKind kind;
    // From the game's folder. A file that gives several assets names the others "PATH#PART".
    const char *path;
    const char *const *former_paths; // that still find it, unless another asset has one as its path
    int former_count;
    const td_Asset *needs; // what is loaded with it for the view. There may be cycles, and absent ids
    int need_count;
    uint64_t size;                                 // of the cooked bytes
    uint64_t hash;                                 // of the cooked bytes
    _Alignas(8) uint8_t note[TDI_ASSET_NOTE_SIZE]; // the kind's own, such as a picture's size
} tdi_AssetEntry;

// A loaded asset. Any thread may read it.
typedef struct tdi_Asset {
    const tdi_AssetEntry *entry;
    const void *bytes; // aligned to 16, and followed by a zero byte
    size_t size;
    void *copy; // the view's, such as a texture: see tdi_assets_attach()
} tdi_Asset;

// Each kind in kinds/ has one. Cooked bytes are little-endian, hold offsets and no pointers, begin with
// their format's version, and have no undefined padding.
typedef struct tdi_AssetLoader {
    const char *name; // for messages: "picture"
    // Whether a reader can trust every offset and count, for a pack may come from anywhere. May be null.
    bool (*check)(const tdi_AssetEntry *entry, const void *bytes, size_t size);
    // Null where the cooked bytes are used as they are. Otherwise they are expanded into this many bytes,
    // which the entry alone decides.
    size_t (*expanded_size)(const tdi_AssetEntry *entry);
    bool (*expand)(const tdi_AssetEntry *entry, const void *bytes, size_t size, void *out);
} tdi_AssetLoader;

const tdi_AssetLoader *tdi_asset_loader(td_AssetKind kind);

// Rules may read every kind but pictures and sounds, so no profile changes the others.
static inline bool tdi_asset_kind_is_simulated(td_AssetKind kind) {
    return kind != TD_ASSET_IMAGE && kind != TD_ASSET_SOUND;
}

// The id that a file gets when it is first seen at `path`. `attempt` counts from 0, for one that is taken.
td_Asset tdi_asset_id_for(const char *path, uint32_t attempt);

// The id of a part of a file.
td_Asset tdi_asset_part(td_Asset whole, const char *part);
