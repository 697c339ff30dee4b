// One tick: what its threads share, and running it.
#pragma once

#include "sim/world/remarks.h"
#include "sim/world/world.h"

// Below this much work, handing it to another thread costs more than it saves.
#define WORTH_SHARING_NS 8000

// What td_scratch() gives. Where memory runs out varies with the threads, so that fails the tick.
typedef struct Scratch {
    td_Allocator allocator;
    td_Allocator *frame;
    const System *user; // the last to ask for it
} Scratch;

// What one worker has queued.
typedef struct Lane {
    _Alignas(TDI_FALSE_SHARING_RANGE) int spawned; // since the last landing
    int posted;                                    // in this tick
    td_Allocator *queue;
    Scratch scratch;
    Allowance allowances[REMARK_KINDS]; // in this tick
} Lane;

typedef struct Tick {
    td_FrameMemory *scratch; // emptied after the tick
    td_FrameMemory *queues;  // emptied after each landing
    int lane_count;
    int posted_outside; // since the last tick

    td_Jobs *jobs; // null where one thread does it all
    td_Schedule schedule;
    struct Watcher *watcher; // or null
    const td_PlayerInput *input;
    uint32_t scale; // of the game clock, as it was when the tick began
    float real_dt, game_dt;
    int segment, substep;
    // What has been written since the segment began, or the tick ended, has this stamp or a later one.
    uint64_t segment_stamp;
    atomic_bool failed;
    atomic_bool any_doomed; // an entity has despawned itself in this segment

    _Alignas(TDI_FALSE_SHARING_RANGE) atomic_int unfinished; // in the segment
    _Alignas(TDI_FALSE_SHARING_RANGE) td_JobCounter counter;
    Lane lanes[TD_MAX_THREADS];
    char error[TD_MAX_ERROR];
} Tick;

// A command from outside, as the journal keeps it.
typedef struct Command {
    const TypeInfo *type;
    Sequence value; // of one element
    int player;
} Command;

// Runs a tick. On failure the state is left half way, and `error` says why.
bool tdi_tick_run(Sim *sim, td_Schedule schedule, const td_PlayerInput *input, const Command *commands,
                  int count);

// Runs the segments of the plan, with the tick's schedule.
void tdi_tick_execute(Sim *sim);

// Fails the tick for the reason in td_error(), unless it has failed already. Returns false.
bool tdi_tick_fail(Sim *sim, const System *system);

void tdi_tick_free_memory(Tick *tick);

static inline bool tdi_tick_failed(const Tick *tick) {
    return atomic_load_explicit(&tick->failed, memory_order_relaxed);
}

// Whether one system may be spread over several threads.
static inline bool tdi_tick_splits(const Tick *tick) {
    return tick->jobs && tick->schedule != TD_SCHEDULE_PINNED;
}

static inline td_Allocator *tdi_tick_queue(const Tick *tick, int worker) {
    return tick->lanes[worker].queue;
}
