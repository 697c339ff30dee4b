// Watches the ticks of one world. Each part of a tick has a slot, and the slots are in serial order.
#pragma once

#include "host/check/evidence.h"
#include "host/check/protocol.h"
#include "sim/schedule/watcher.h"
#include "tandem/containers.h"

enum {
    TDI_SLOT_OPENING, // the state before the tick, where that is the first of a stretch
    TDI_SLOT_MAIL,
    TDI_SLOT_SYSTEMS, // from here, one for each sub-step of each system; then one for the tick's end
};

typedef struct tdi_Landed {
    int row;
    td_Entity provisional, real;
} tdi_Landed;

typedef struct tdi_TracedSystem {
    td_BatchFunction *run;
    int first_slot, stride; // between sub-steps
    atomic_bool called;     // in this turn
    bool ever_called;
} tdi_TracedSystem;

typedef struct tdi_Trace {
    Watcher watcher;
    Sim *sim;
    td_Allocator *allocator;
    tdi_Progress *progress;
    bool fills_stack, resting;
    int slot_count;
    tdi_TracedSystem systems[TD_MAX_SYSTEMS]; // by position

    // The reference has a row of slots for each tick of the stretch. A variant uses only the first.
    int row;
    uint64_t *digests; // 0 for a slot that was not reached
    tdi_TextBuilder *evidence;
    uint64_t world_ticks[TDI_MAX_STRETCH];
    td_Array landed;
    size_t kept_bytes;

    const uint64_t *expected; // the reference's row, in a variant
    atomic_int parted;        // the first slot that differs from it, or `slot_count`
} tdi_Trace;

// The world has all its systems, and the trace lasts as long as the memory behind `allocator`.
tdi_Trace *tdi_trace_create(td_World *world, td_Allocator *allocator, tdi_Progress *progress);

// From now on, runs systems and their batches in other orders. For a world without threads.
void tdi_trace_reorder(tdi_Trace *trace);

// Forgets all that was kept.
void tdi_trace_begin_stretch(tdi_Trace *trace);

// Around the `index`th tick of a stretch. `expected` is null in the reference.
void tdi_trace_begin_tick(tdi_Trace *trace, int index, const uint64_t *expected);
void tdi_trace_end_tick(tdi_Trace *trace);

// Null for a slot that is no system's.
const System *tdi_trace_system_at(const tdi_Trace *trace, int slot);

// The game's systems that were never called, with commas between.
void tdi_trace_append_idle(const tdi_Trace *trace, tdi_TextBuilder *out);

// In the reference: fills in the entity, field and values, from its own evidence and a variant's.
void tdi_trace_explain(const tdi_Trace *trace, int row, int slot, const char *evidence, size_t size,
                       tdi_Finding *finding);
