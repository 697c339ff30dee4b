// The engine's own zones. Each costs one test while the calling thread is not profiled.
#pragma once

#include "base/core/assert.h"
#include "tandem/profile.h"
#include "tandem/string_id.h"

typedef struct tdi_Profile tdi_Profile;
typedef struct tdi_Track tdi_Track;

typedef enum tdi_SpanKind {
    TDI_SPAN_FRAME,
    TDI_SPAN_TICK,
    TDI_SPAN_SYSTEM,
    TDI_SPAN_SERIAL, // what a tick does between its systems
    TDI_SPAN_LOOP,   // a parallel loop, on the thread that started it
    TDI_SPAN_PIECE,  // another thread's share of one
    TDI_SPAN_WAIT,
    TDI_SPAN_ENGINE,
    TDI_SPAN_ZONE,    // of the game
    TDI_SPAN_TALLY,   // many calls of one zone
    TDI_SPAN_COUNTER, // a number at a moment
} tdi_SpanKind;

// Where the calling thread records, or null. Whoever lends a thread to an engine sets it meanwhile.
extern _Thread_local tdi_Track *tdi_this_track;

// What a loop's helpers record their pieces as. `name` is 0 for a loop that is not profiled.
typedef struct tdi_LoopLabel {
    uint16_t name, owner;
    uint32_t parts;
} tdi_LoopLabel;

// These need a track. `id` is that of `name`.
td_Zone tdi_zone_open(tdi_SpanKind kind, td_StringId id, const char *name);
td_Zone tdi_zone_open_loop(uint32_t parts, tdi_LoopLabel *label);
td_Zone tdi_zone_open_piece(tdi_LoopLabel label);
// A system begins where the thread's last one ended, unless another span or this call has come between them.
void tdi_zone_gap(void);
// Sets the `count` of the innermost span.
void tdi_zone_set_count(uint32_t count);
// Records a stretch that has passed, by tdi_counter(), in which no zone began or ended.
void tdi_zone_note(const char *name, uint64_t begin, uint64_t end);

// For callers that keep no td_Zone. These need a track too.
int tdi_zone_depth(void);
void tdi_zone_unwind(int depth);
// The depth that ends the innermost zone of that name which lies above `least`; -1 if there is none.
int tdi_zone_find(const char *name, int least);

#define TDI_PROFILING TD_UNLIKELY(tdi_this_track)

// Times the rest of the enclosing block.
#define TDI_SPAN(kind, literal) \
    TDI_ZONE_UNTIL_EXIT(__COUNTER__, TDI_PROFILING ? tdi_zone_open(kind, TD_ID(literal), literal) : 0)
#define TDI_ZONE(literal) TDI_SPAN(TDI_SPAN_ENGINE, literal)
