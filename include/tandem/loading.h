// Loading assets ahead of their use, for a game's view. None of this can change what the rules compute.
#pragma once

#include "tandem/engine.h"

/// Starts loading an asset and all that it needs, in the background. It is a hint: what does not fit in the
/// budget is left out, and what goes unused is freed again.
TD_API bool td_engine_preload(td_Engine *engine, td_Asset asset, td_Priority priority);

/// Loads an asset and all that it needs in the background, even past the budget, and keeps them until it is
/// released or the view is reloaded. Keeping it twice is the same as once.
TD_API bool td_engine_keep(td_Engine *engine, td_Asset asset, td_Priority priority);

/// Frees what was kept for the asset, unless it is in use or kept for another. Null releases all.
TD_API bool td_engine_release(td_Engine *engine, td_Asset asset);

/// Of an asset together with all that it needs. Asking loads nothing.
TD_API td_AssetState td_engine_asset_state(const td_Engine *engine, td_Asset asset);

TD_API td_Loading td_engine_loading(const td_Engine *engine);

/// Replaces the budget of game.json. `bytes` is 1 or more.
TD_API bool td_engine_set_asset_budget(td_Engine *engine, size_t bytes);

typedef struct td_SoundData {
    const int16_t *samples; ///< the channels of each frame side by side; null while it loads
    int frames, channels;
    int rate;            ///< frames a second
    bool is_placeholder; ///< the sound is missing or damaged, and this is a short beep
} td_SoundData;

/// A sound as its profile has cooked it. It starts the loading, never waits, and lasts for this frame.
TD_API td_SoundData td_engine_sound_data(td_Engine *engine, td_Asset sound);
