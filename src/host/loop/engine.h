// The engine's state, shared by the files of the loop.
#pragma once

#include "host/input/controls.h"
#include "host/loop/attachment.h"

#define TDI_SECOND_NS UINT64_C(1000000000)
#define TDI_SPEED_ONE 1000
#define TDI_HELD_COMMAND_BYTES (1 << 20)

// Time is counted in nanoseconds times tick rate times speed, so a tick is a whole number at any rate.
#define TDI_TICK_UNITS (TDI_SECOND_NS * TDI_SPEED_ONE)

typedef struct tdi_TickTimes {
    uint64_t count;
    float seconds[TD_TICK_TIMES]; // a ring
} tdi_TickTimes;

// A frame's ticks. From submission to the end of the wait it belongs to the job.
typedef struct tdi_TickJob {
    int ticks;
    bool failed, ends_early;
    char error[TD_MAX_ERROR];
    tdi_TickTimes times;
} tdi_TickJob;

typedef struct tdi_Threading {
    td_Schedule schedule;
    int threads;
} tdi_Threading;

struct td_Engine {
    td_World *world;
    td_Past *past;
    td_EngineOptions options;
    uint64_t first_tick; // the world's when the engine was made
    // What `last_tick` and scripted input count: the world's tick, but no load or restart takes it back.
    uint64_t played;
    tdi_Attachment *attachments;
    struct tdi_Rewind *rewind; // of a run; otherwise null
    bool is_rewound;           // and the attachments have yet to hear of it
    bool in_frame;
    bool quitting;
    bool wants_hash;
    bool has_view_failed; // in the latest frame
    bool is_scripted;     // nothing from the devices or the view reaches the world

    td_Jobs *jobs;
    int core_count;
    tdi_Threading threading, wanted_threading;
    int cores[TD_MAX_THREADS]; // for each worker under TD_SCHEDULE_PINNED, or -1

    struct tdi_Profile *profile; // from when it is first profiled; it outlives the threads
    struct tdi_Track *track;     // of the engine's thread; null while it is not profiled

    bool paused, paused_before_failure;
    int single_steps;
    int speed;          // in parts of TDI_SPEED_ONE
    uint64_t remainder; // below TDI_TICK_UNITS
    int frame_cap;
    uint64_t last_frame_ns, frame_due_ns;
    char failure[TD_MAX_ERROR];

    tdi_TickJob job;
    tdi_TickTimes shown_times;

    tdi_Controls controls;
    td_StringId action_names[TD_MAX_ACTIONS];

    size_t held_bytes;
    _Alignas(16) unsigned char held_commands[TDI_HELD_COMMAND_BYTES];
};

// The checks that public calls begin with. `call` is the caller's name.
bool tdi_engine_check(const td_Engine *engine, const char *call);
bool tdi_engine_check_idle(const td_Engine *engine, const char *call);
bool tdi_engine_check_range(const char *call, const char *what, int value, int least, int most);

// Sends TD_PLAYER_JOINED for the options' slots that are not yet present.
bool tdi_engine_join_players(td_Engine *engine);

// Passes on the commands that the view sent during the frame.
bool tdi_engine_release_commands(td_Engine *engine);

// Those of its world, or null.
td_Assets *tdi_engine_assets(const td_Engine *engine);

// Gives the world the wanted threads and schedule. After a failure the old ones stay, and are wanted again.
bool tdi_engine_apply_threading(td_Engine *engine);
void tdi_engine_stop_threads(td_Engine *engine);

// Between frames: has the engine's threads record their zones in `profile`, or stop.
bool tdi_engine_set_profiling(td_Engine *engine, bool on);

// Has td_engine_pace() leave out the time since it last returned, so that no ticks are owed for it.
void tdi_engine_skip_time(td_Engine *engine);

// Pauses the engine with this thread's message as its failure, in place of any other.
void tdi_engine_set_failure(td_Engine *engine);
// Ends a failure, and with it the pause, unless the engine was paused before.
void tdi_engine_recover(td_Engine *engine);
