// The response: manifolds become bounces, which change velocities and part the bodies.
//
// Contacts are held in groups. Calls on groups with no dynamic body in common may run in parallel, and the
// result depends only on the order of the calls on groups that do have one.
#pragma once

#include "sim/physics/bounce.h"
#include "sim/physics/narrow.h"

#define TDI_MAX_GROUPS (TDI_MAX_BANDS + 1)

typedef struct tdi_Group {
    _Alignas(TDI_FALSE_SHARING_RANGE) tdi_Buffer movers;
    tdi_Buffer bounces, reports;
    int mover_count, bounce_count, report_count;
    tdi_Mover fixed;
} tdi_Group;

typedef struct tdi_Response {
    const tdi_Bodies *bodies;
    td_Allocator *allocator;
    tdi_Buffer copies; // for each body, where its mover is
    uint32_t stamp;    // of the entries in `copies` that this step has made
    tdi_Group groups[TDI_MAX_GROUPS];
} tdi_Response;

// `index` is a group's. Those that give a bool give false if memory runs out.

bool tdi_response_begin(tdi_Response *response, const tdi_Bodies *bodies, td_Allocator *allocator);

// Empties a group, whose contacts will have at most this many dynamic bodies.
bool tdi_response_open(tdi_Response *response, int index, int most_bodies);

// Whether a contact between two dynamic bodies would be left out, because both are already buried in a heap.
bool tdi_response_buried(const tdi_Response *response, tdi_Pair pair);

// Closes up a batch, leaving out the gaps between bodies that have no other manifold in it: nothing is about
// to push those shut. In a sparse scene they are most of the manifolds. Returns the new count.
int tdi_drop_lone_gaps(tdi_Manifold *manifolds, int count);

bool tdi_response_add(tdi_Response *response, int index, const tdi_Manifold *manifolds, int count);

// One round over a group. Returns TDI_MOVED_ANY if it has not settled, and TDI_MOVED_SHARED if it may have
// unsettled another.
unsigned tdi_response_solve(tdi_Response *response, int index, bool calming);

// Writes the bodies back to the world. Due for each opened group after all solving, on any thread.
void tdi_response_close(tdi_Response *response, int index);

// Copies the pairs whose `a` was struck, after all solving, and returns how many.
int tdi_response_keep_struck(const tdi_Response *response, const tdi_Pair *pairs, int count, tdi_Pair *kept);

// Sends TD_HIT for the contacts that bounced, after the group is closed.
bool tdi_response_report(const tdi_Response *response, int index, td_World *world);
