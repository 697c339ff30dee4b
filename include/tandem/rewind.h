// Going back in time, for a game's view under `tandem run`. A host of your own uses history.h instead.
#pragma once

#include "tandem/engine.h"

/// Has the next frame show the world of that much earlier, or as early as is kept, and run no ticks. So a
/// view that asks in every frame goes back smoothly, and play goes on once it stops asking. Below 0 goes
/// forward again, until a tick has run. Requests add up, parts of a tick too.
TD_API bool td_engine_rewind(td_Engine *engine, double seconds);
TD_API bool td_engine_rewind_ticks(td_Engine *engine, int ticks);

typedef struct td_RewindRange {
    double back, forward; ///< seconds
    int64_t ticks_back, ticks_forward;
} td_RewindRange;

/// How far the world that the view sees can be taken each way. Zero where no history is kept.
TD_API td_RewindRange td_engine_rewind_range(const td_Engine *engine);
