// Assets: cooked data that never changes, in packs, loaded when needed and freed when not.
#pragma once

#include "tandem/core.h"

/// An asset's stable id, which outlasts a move of its file and fits in 53 bits. Zero is null.
typedef uint64_t td_Asset;

#define TD_MAX_ASSET_PATH 1024 ///< bytes of UTF-8, with the terminator

/// The assets of one game. Worlds and the view share it.
typedef struct td_Assets td_Assets;

typedef enum td_AssetKind {
    TD_ASSET_NONE,
    TD_ASSET_BYTES, ///< a file as it is
    TD_ASSET_IMAGE,
    TD_ASSET_SHEET, ///< frames, tags and slices
    TD_ASSET_MAP,
    TD_ASSET_SCENE, ///< or prefab
    TD_ASSET_TABLE,
    TD_ASSET_SOUND,
} td_AssetKind;

typedef enum td_Priority {
    TD_PRIORITY_LOW,
    TD_PRIORITY_NORMAL,
    TD_PRIORITY_HIGH, ///< what is on the screen
} td_Priority;

/// Only the view can learn these two: see loading.h.
typedef enum td_AssetState {
    TD_ASSET_UNLOADED,
    TD_ASSET_LOADING, ///< or waiting its turn
    TD_ASSET_READY,
    TD_ASSET_FAILED,
} td_AssetState;

typedef struct td_Loading {
    float progress; ///< 0 to 1, by bytes, of all that was asked for since `waiting` was last 0
    int waiting;    ///< assets that are still to be loaded
    int loaded;     ///< assets in memory
    size_t used;    ///< bytes, with `on_gpu`
    size_t on_gpu;
    size_t peak;
    size_t budget;
} td_Loading;

// Rules, tasks and the view may call the next four, on any thread. Null assets have nothing in them.

/// The asset at a path from the game's folder, such as "assets/hero.png", or that was there before it moved.
TD_API td_Asset td_asset_find(const td_Assets *assets, const char *path);

/// Where it is today. The text lasts for this tick, frame or task.
TD_API const char *td_asset_path(const td_Assets *assets, td_Asset asset);

/// TD_ASSET_NONE, with no message, for an asset that no pack has.
TD_API td_AssetKind td_asset_kind(const td_Assets *assets, td_Asset asset);

/// The contents of a file of TD_ASSET_BYTES, loaded now if need be. They are aligned to 16, are followed by a
/// zero byte, and last for this tick, frame or task. `size` may be null.
TD_API const void *td_asset_bytes(const td_Assets *assets, td_Asset asset, size_t *size);

// For a program that makes its own world, with td_WorldOptions.assets. `tandem run` does all this itself.

/// Opens `count` packs, of which a later one overrides an earlier. `budget` is in bytes; 0 means 512 MiB.
TD_API td_Assets *td_assets_open(const char *const *packs, int count, size_t budget);

/// Lets what is no longer used be freed. Call it between ticks, once a frame or tick.
TD_API void td_assets_tidy(td_Assets *assets);

/// After the worlds that use them. Null is ignored.
TD_API void td_assets_close(td_Assets *assets);
