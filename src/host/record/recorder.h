// Follows an engine and puts what happens on a tape. With --record a thread takes the tape to the file
// (spool.h); without, only the latest part is kept, in memory, in case the game fails (trail.h).
#pragma once

#include "base/platform/thread.h"
#include "host/record/spacing.h"
#include "host/record/tape.h"
#include "host/run/state.h"

// What the tapes of a trail hold at most, beyond the state that each starts with.
#define TDI_TRAIL_BYTES (1 << 20)

typedef struct tdi_Recorder {
    tdi_Attachment attachment;
    tdi_Run *run;
    td_Memory *memory; // it keeps what is released, so that steady play leaves the heap alone
    td_Allocator *allocator;

    // For these, which a spool or a fault's handler reads. The world is never hashed or saved under it, since
    // a game that has trampled memory may fail there.
    tdi_Mutex lock;
    tdi_Tape tape;
    tdi_Tape earlier; // of a trail: what came before `tape`, or nothing
    bool has_played;  // a tick has begun, or the view has failed: the game did load
    bool is_in_tick;
    bool has_lost_track;     // memory ran out, and the tape ends there
    uint64_t position, tick; // the latter is the world's

    // Only for whoever may use the world.
    struct tdi_Spool *spool; // null for a trail
    tdi_Identity *identity;  // null until the first state
    tdi_Spacing spacing;
    tdi_InputModel model;
    int action_count;
    size_t tape_limit;    // of a trail
    bool lacks_full_hash; // the tape ends with a tick that has none
    bool has_tick_failed; // the latest one
    bool is_rewinding;    // the state has gone back, and may go further before it is written
} tdi_Recorder;

// Fills in all but the attachment's after_frame.
bool tdi_recorder_init(tdi_Recorder *recorder, tdi_Run *run);
void tdi_recorder_free(tdi_Recorder *recorder);

// With the world idle: closes a tick that was prepared but never tried.
void tdi_recorder_end_frame(tdi_Recorder *recorder);

// With the world idle: brings the tape up to date, and has it vouch for the present state.
void tdi_recorder_settle(tdi_Recorder *recorder, td_World *world);

// The same at the end of a run. It adds a last keyframe, for a replay that diverges to compare its fields
// with.
void tdi_recorder_finish(tdi_Recorder *recorder, td_World *world);

// Takes a lock for good in a signal handler. It gives up after some seconds: the holder may be what failed.
bool tdi_seize(tdi_Mutex *lock);
