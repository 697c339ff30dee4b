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
