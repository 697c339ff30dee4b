// Keeps dynamic bodies from passing through static ones, however fast they move or hard they are pushed.
//
// A body's centre goes in a straight line from its start, and is stopped where it comes within a skin of a
// static shape. There the shapes overlap, so the body bounces as at any other contact.
#pragma once

#include "sim/physics/broad.h"

// Parts of a body's inner radius. They add up to 1 at most, so that the bounds of a body's free path hold
// every barrier that it can reach after a push.
#define TDI_BARRIER_SKIN 0.5f
#define TDI_MAX_PUSH 0.5f // away from that path, in one step

// Zero is empty.
typedef struct tdi_Stops {
    tdi_Buffer stops;
    int count;
} tdi_Stops;

// Adds the stops that pairs with a fixed body call for, and only reads the bodies. False if memory runs out.
bool tdi_barriers_find(const tdi_Bodies *bodies, const tdi_Pair *pairs, int count, tdi_Stops *stops,
                       td_Allocator *allocator);

// Moves the bodies back. Of several stops a body takes the nearest.
void tdi_barriers_apply(const tdi_Bodies *bodies, const tdi_Stops *stops);
