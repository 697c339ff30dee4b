// Bodies that are linked by contacts and joints, packed into groups for the solver.
//
// Islands have no effect on each other, so how they are packed changes no result, and may follow the threads.
#pragma once

#include "sim/physics/solver/group.h"

#define TDI_NO_SLOT UINT32_MAX

// Islands that take the same number of sub-steps, and that all have joints or all have none.
typedef struct tdi_Packing {
    tdi_Run bodies, joints; // in `members` and `joint_order`
    uint32_t contact_count;
    uint32_t manner; // sub-steps, and TDI_JOINTED
    bool shared;     // it is solved by all threads together
} tdi_Packing;

#define TDI_JOINTED (UINT32_C(1) << 16)

typedef struct tdi_IslandTally {
    uint32_t contacts, joints, manner;
    int32_t packing; // -1 for a body that is alone
} tdi_IslandTally;

typedef struct tdi_Workshop tdi_Workshop;

struct tdi_Islands {
    // By body.
    TDI_ROOM(int32_t) roots;           // the first body of its island
    TDI_ROOM(uint32_t) slots;          // in its group, or TDI_NO_SLOT
    TDI_ROOM(tdi_IslandTally) tallies; // at the roots

    TDI_ROOM(tdi_Packing) packings;
    int packing_count;
    TDI_ROOM(uint32_t) members, joint_order;
    tdi_Workshop *workshops[TD_MAX_THREADS];
    atomic_bool out_of_memory;
};

static inline int32_t tdi_link_dynamic_end(tdi_Link link) {
    return link.a >= 0 ? link.a : link.b;
}

bool tdi_islands_find(tdi_Step *step);

// Leaves the motions of the bodies that have a slot, and the forces of all constraints.
bool tdi_islands_solve(tdi_Step *step);
