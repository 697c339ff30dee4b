// Follows a tick from within, system by system. Set `watcher` in the world's Tick, between ticks.
#pragma once

#include "sim/schedule/plan.h"

typedef struct Watcher Watcher;
struct Watcher {
    // Commands, timers and the replies of tasks have been posted, and no system has run.
    void (*begin)(Watcher *self);
    // A system has had its turn, even if there was nothing to call it for. On any thread, before all that
    // wait for it, so what it has declared to write and what it has queued may be read.
    void (*ran)(Watcher *self, const System *system);
    // A queued spawn has landed.
    void (*spawned)(Watcher *self, td_Entity provisional, const td_Entity *dealt, int count);

    // On one thread: takes systems and batches in another of the orders in which threads might.
    bool reorders;
};

// Runs a segment on this thread, for a tick that has a watcher.
void tdi_watched_segment_run(Sim *sim, const Segment *segment);
