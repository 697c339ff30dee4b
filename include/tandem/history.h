// A world's earlier states, within a memory budget: snapshots that share what did not change, and the input
// and commands between them. All these calls are made outside a tick.
#pragma once

#include "tandem/types.h"

/// It counts the ticks that it has seen: the *position*, from 0. A load or an edit takes no tick, so a
/// position stands for the state from which the next tick ran. It may outlive its world.
typedef struct td_History td_History;

typedef struct td_HistoryOptions {
    size_t budget; ///< bytes, 1 MiB to 2^40, and no part of any world's max_memory; default 256 MiB
    /// Ticks between snapshots, up to 4096; default 0, for 1 to 16 by how much of the state is written.
    int interval;
    int length; ///< ticks after which history is forgotten; default 0, for as long as the budget allows
} td_HistoryOptions;

TD_API td_HistoryOptions td_history_defaults(void);

/// Null options mean the defaults.
TD_API td_History *td_history_create(const td_HistoryOptions *options);
TD_API void td_history_destroy(td_History *history);

/// td_world_step(), remembered. All that lay after the position is forgotten. Since the last call the state
/// may have been edited or loaded, and the world may be another. A state that is larger than the budget is
/// refused, and no tick runs.
TD_API bool td_history_step(td_History *history, td_World *world);

/// Gives the world the state and the held input of a position, or of the nearest one before it that can
/// still be reached. Ticks since the last snapshot run again, and nothing that they print or emit comes out.
/// A snapshot of another world migrates, as in td_world_restore(). Commands that wait go on waiting.
TD_API bool td_history_seek(td_History *history, td_World *world, uint64_t position);

typedef struct td_HistorySpan {
    uint64_t oldest, position, newest; ///< td_history_seek() takes `oldest` to `newest`
    int snapshots;                     ///< with none, there is nothing to seek
    size_t used;                       ///< bytes of the budget
} td_HistorySpan;

TD_API td_HistorySpan td_history_span(const td_History *history);
