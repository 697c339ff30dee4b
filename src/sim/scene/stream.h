// Loading and unloading the chunks of streamed scenes.
#pragma once

#include "sim/scene/members.h"

// Asks for the chunks near each focus, and lets go of the rest. Those that are due land afterwards.
bool tdi_streams_update(Sim *sim, uint64_t tick);

// Lands the scenes that are due in this tick, and unloads those that are due to go.
bool tdi_scenes_settle(Sim *sim, uint64_t tick);

// Remembers what has become of its entities, and despawns it.
bool tdi_chunk_unload(Store *store, td_Entity chunk);

// Keeps what has become of a chunk's entities in its streamed scene, and gives that back to them once it
// has landed again. Any other scene is left alone.
bool tdi_chunk_remember(Store *store, td_Entity chunk);
bool tdi_chunk_recall(Store *store, td_Entity chunk);
