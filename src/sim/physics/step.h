// One step of collision, as passes over chunks and bands. docs/collision.md has the outline.
#pragma once

#include "sim/physics/barrier.h"
#include "sim/physics/response.h"
#include "tandem/jobs.h"

typedef struct tdi_WorkerScratch {
    _Alignas(TDI_FALSE_SHARING_RANGE) tdi_Buffer memory;
} tdi_WorkerScratch;

// What a band's tasks leave for the serial moments between passes.
typedef struct tdi_BandNotes {
    _Alignas(TDI_FALSE_SHARING_RANGE) tdi_Stops stops;
    unsigned moved;
} tdi_BandNotes;

// Only the first two members and the sizes of buffers outlast a step.
typedef struct tdi_Step {
    td_Allocator *allocator;
    int iterations;

    td_Jobs *jobs;
    td_Simd simd;
    atomic_bool bad_body, out_of_memory;
    tdi_Bodies bodies;
    tdi_Broad broad;
    tdi_Response response;
    tdi_BandNotes notes[TDI_MAX_GROUPS];
    tdi_WorkerScratch scratch[TD_MAX_THREADS];
} tdi_Step;

// It and its buffers go with the allocator. Null, with a message, if memory runs out.
tdi_Step *tdi_step_create(td_Allocator *allocator, int iterations);

// These run in a system that has declared the physics types. They give false, with a message, for a bad body
// or a lack of memory, and the tick must then fail.

// Moves every body as if alone, and leaves the pairs in `step->broad`.
bool tdi_step_find_pairs(tdi_Step *step, const td_World *world, float dt);

// Stops the bodies at barriers, bounces them, and reports their hits.
bool tdi_step_respond(tdi_Step *step, td_World *world);
