// Printed lines and debug shapes. They are output, not state: a tick gathers them in serial order, and
// td_world_step() alone decides what becomes of them.
#pragma once

#include "base/core/text.h"
#include "sim/schedule/effects.h"
#include "tandem/debug.h"

typedef enum RemarkKind {
    REMARK_LINE,
    REMARK_SHAPE,
    REMARK_KINDS,
} RemarkKind;

typedef struct Tally {
    size_t items, bytes;
} Tally;

// What one worker has queued in rising serial order, up to `place`. Once that alone is over the limits,
// nothing later can be kept, so it need not be queued.
typedef struct Allowance {
    Tally tally;
    uint64_t place;
} Allowance;

// The texts follow one another in the order of their shapes, each with its terminator.
struct DebugList {
    td_DebugShape *shapes;
    int count, capacity;
    tdi_TextBuilder texts;
};

typedef struct Remarks {
    bool muted; // the tick is a replay
    bool warned_of_shapes;
    uint64_t tick;
    Tally tallies[REMARK_KINDS];
    tdi_TextBuilder lines; // each is a size_t length, the text and a terminator
    DebugList drawing, shown;
    uint64_t shown_version;
} Remarks;

// td_print() for text that may hold zero bytes.
bool tdi_print_text(const td_World *world, const char *text, size_t length);

// Hands a line straight to the sink, on any thread.
bool tdi_print_at_once(Foundation *foundation, const char *text, size_t length, uint64_t tick);

void tdi_remarks_init(Remarks *remarks, td_Allocator *allocator);

// Forgets what an earlier run of the tick gathered.
void tdi_remarks_begin_tick(Sim *sim);

// In a system: queues a line, or a shape if there is one, with its text.
bool tdi_remark_queue(const td_World *world, const td_DebugShape *shape, const char *text, size_t length);

// In a system: has a message or event that it has just queued logged in its turn.
bool tdi_remark_queue_passage(const td_World *world, Effect *queued);

// Gathers what a system queued, once its handles are real.
bool tdi_remarks_land(Sim *sim, const System *system);

// Gathers a line where no system is running.
bool tdi_lines_add(Remarks *remarks, const char *text, size_t length);

// Counts one more, and returns whether it is within the limits.
bool tdi_tally_add(Tally *tally, size_t length);
bool tdi_tally_within_limits(Tally tally);

// Hands the gathered lines to the sink.
void tdi_lines_release(Sim *sim);

// Makes the gathered shapes the ones that are shown.
void tdi_debug_show(Sim *sim);

// With the game clock at rest, starts the tick with the shapes of the systems that it has stopped.
bool tdi_debug_keep_stopped(Sim *sim);

// The shape's own `text` is ignored.
bool tdi_debug_append(DebugList *list, const td_DebugShape *shape, const char *text, size_t length);
bool tdi_debug_copy(DebugList *to, const DebugList *from);
void tdi_debug_clear(DebugList *list);
void tdi_debug_free(DebugList *list);
