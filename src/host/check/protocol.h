// What the checker and its processes say to each other. They are one program, so structs go as they are.
//
// The reference plays a stretch of ticks, and keeps all that each system wrote. Every variant then plays the
// same stretch, compares digests as it goes, and keeps what first differs. So both values come from the very
// runs that differed, and nothing depends on a fault showing a second time.
#pragma once

#include "base/core/text.h"
#include "base/platform/atomic.h"
#include "base/platform/child.h"
#include "base/platform/file.h"
#include "host/loop/attachment.h"
#include "tandem/system.h"

#define TDI_MAX_STRETCH 64
#define TDI_ODD_FILLING 0x5a // of uninitialised memory, in the one variant in which that is not 0

typedef enum tdi_Rehearsal {
    TDI_REHEARSE_NOTHING,
    TDI_REHEARSE_TICK,  // the start and each tick are played, rolled back and played again
    TDI_REHEARSE_WRONG, // before each tick, some are played with other input and rolled back
} tdi_Rehearsal;

// A way to play.
typedef struct tdi_Manner {
    td_Schedule schedule;
    int threads;
    uint32_t split_seed;
    td_Simd simd;
    tdi_Rehearsal rehearsal;
    uint8_t filling; // of uninitialised memory
    bool no_jit, reorders, moves_addresses;
    bool starves; // loads are slow, and no asset stays in memory
    bool loads;   // it takes the state and all that comes from outside from the reference
} tdi_Manner;

typedef struct tdi_Errand {
    tdi_Manner manner;
    bool only_compiles;
    uint64_t seed;
    char game[TDI_MAX_PATH];
    char input[TDI_MAX_PATH];     // empty for random input
    char compiler[TDI_MAX_PATH];  // in place of $CC, unless empty
    char library[TDI_MAX_PATH];   // empty to compile
    char packs[4 * TDI_MAX_PATH]; // one a line
} tdi_Errand;

typedef enum tdi_Say {
    // Orders, with what they carry and what TDI_SAY_DONE then carries. The first two get no answer.
    TDI_SAY_ERRAND,  // tdi_Errand
    TDI_SAY_LOAD,    // a saved world, from which to follow the next stretch
    TDI_SAY_COMPILE, // nothing; the library's path, after which the process ends
    TDI_SAY_SAVE,    // nothing; the saved world
    TDI_SAY_LEAD,    // the uint64_t tick at which to stop, at the latest; a stretch
    TDI_SAY_FOLLOW,  // a stretch; a parting
    TDI_SAY_EXPLAIN, // a parting in the latest stretch; tdi_Finding
    TDI_SAY_END,     // nothing; the names of the systems that never ran, after which the process ends
    // Answers.
    TDI_SAY_DONE,
    TDI_SAY_FAILED, // the message, after which the process ends
} tdi_Say;

typedef enum tdi_StretchEnd {
    TDI_STRETCH_GOES_ON,
    TDI_STRETCH_JUMPS,
    TDI_STRETCH_QUITS,
    TDI_STRETCH_FAILS, // in its last tick
} tdi_StretchEnd;

// Followed by `slot_count` digests for each tick, and then by each tick's feed.
typedef struct tdi_Stretch {
    uint64_t played; // before it
    uint64_t declarations, script_end;
    int count, slot_count;
    int entity_count;  // after it
    bool wrote_static; // its last tick, for the first time
    tdi_StretchEnd end;
    char error[TD_MAX_ERROR];
} tdi_Stretch;

typedef enum tdi_Outcome {
    TDI_OUTCOME_SAME,
    TDI_OUTCOME_DIFFERS,
    TDI_OUTCOME_DECLARES, // other types or systems
    TDI_OUTCOME_FAILS,    // where the reference does not
    TDI_OUTCOME_SUCCEEDS, // where the reference fails
    TDI_OUTCOME_CRASHES,
    TDI_OUTCOME_HANGS,
} tdi_Outcome;

// Followed by the evidence, where it differs.
typedef struct tdi_Parting {
    tdi_Outcome outcome;
    int slot;
    uint64_t tick; // as --ticks counts
    char error[TD_MAX_ERROR];
} tdi_Parting;

typedef struct tdi_Finding {
    uint64_t tick, world_tick;
    bool is_system;
    bool is_filling;  // the variant's value is what uninitialised memory is filled with
    char writer[128]; // a system's name, or words for what else it was
    char entity[96], field[320], values[2][200];
} tdi_Finding;

// What a process is doing, in memory that the checker can read after it has crashed or while it hangs.
typedef struct tdi_Progress {
    _Atomic uint64_t steps; // rises while all is well
    _Atomic uint64_t tick;  // being played; 0 while the game loads
    atomic_bool rehearsing;
    atomic_short running[TD_MAX_THREADS]; // by worker: a system's position plus 1, or 0
    char systems[TD_MAX_SYSTEMS][64];
} tdi_Progress;

bool tdi_say(const tdi_Line *line, tdi_Say say, const void *bytes, size_t size);

// Replaces what `bytes` held. They are aligned for any of the structs above.
typedef struct tdi_Heard {
    td_Allocator *allocator;
    tdi_Say say;
    char *bytes; // followed by a zero
    size_t size;
} tdi_Heard;

bool tdi_hear(const tdi_Line *line, tdi_Heard *heard);
void tdi_heard_free(tdi_Heard *heard);
