// The tool that keeps a run's history, and takes the run back.
#pragma once

#include "host/loop/attachment.h"
#include "host/run/state.h"
#include "tandem/containers.h"
#include "tandem/flow.h"
#include "tandem/history.h"
#include "tandem/rewind.h"

extern const tdi_Tool tdi_rewind_tool;

// Between frames: has a run without a view keep history from now on, since its console has come into use.
bool tdi_rewind_begin(td_Engine *engine);

// td_engine_rewind() at once, between frames. `moved` gets the seconds that it went back. Having nowhere to
// go is a failure.
bool tdi_rewind_now(td_Engine *engine, double seconds, double *moved);

// A position at which the state changed other than by a tick.
typedef struct tdi_RewindMark {
    uint64_t position, played;
    tdi_JumpKind kind;
    // The commands by which the host finished the jump. They waited there, and are no part of the state.
    uint8_t joining, leaving;       // a bit for each player
    char loaded[TD_SLOT_NAME_SIZE]; // the slot of a TD_LOADED, or empty
} tdi_RewindMark;

// The rewind keys, as the overlay follows them.
typedef struct tdi_RewindKeys {
    bool back, forward;
    int direction;     // 1 back, -1 forward, 0 at rest
    float held, speed; // seconds in this direction; times real time
    float seconds_to_show;
} tdi_RewindKeys;

typedef struct tdi_Rewind {
    tdi_Attachment attachment;
    tdi_Run *run;
    td_History *history; // null while it is switched off
    size_t budget;
    bool is_wanted;

    // The ticks' job has these during a frame.
    int ticks_to_rest; // after the state has not fitted
    int rest_length;

    // The rest belongs to the engine's thread.
    td_Array marks; // by position
    td_HistorySpan shown;
    int tick_rate;

    bool is_asked, was_asked; // for the next frame, and for the last
    double asked;             // ticks back
    uint64_t asked_at;        // from what the view saw, since ticks may have run meanwhile
    double patience;          // the seconds that a move may spend on running ticks again
    double wanted;            // the position that requests in a row have added up to
    int direction;
    bool has_moved; // since the last tick

    tdi_RewindKeys keys;
} tdi_Rewind;

// Adds to what the next frame will go back.
void tdi_rewind_ask(tdi_Rewind *rewind, double ticks, double patience);

// Carries out what has been asked.
bool tdi_rewind_move(tdi_Rewind *rewind);

// Before ticks run. If there has been a move, tells the other tools of it.
bool tdi_rewind_settle(tdi_Rewind *rewind);

// The last mark at or before the position, or null.
tdi_RewindMark *tdi_rewind_mark_at(const tdi_Rewind *rewind, uint64_t position);
