// States that a player has passed, so that going back a little costs little. They lie densely near the latest
// and sparsely far from it, within a budget that is no part of the world's. Null keeps nothing.
#pragma once

#include "tandem/types.h"

typedef struct tdi_Waypoints tdi_Waypoints;

tdi_Waypoints *tdi_waypoints_create(void);
void tdi_waypoints_destroy(tdi_Waypoints *waypoints);

// Call it before they meet another world.
void tdi_waypoints_clear(tdi_Waypoints *waypoints);

// Counts time that ticks took.
void tdi_waypoints_spend(tdi_Waypoints *waypoints, uint64_t ns);

// Keeps the state if enough time has been spent since the last to make that worth while, and there is room.
void tdi_waypoints_note(tdi_Waypoints *waypoints, td_World *world, uint64_t position);

// Finds the last that is kept at or before a position.
bool tdi_waypoints_find(const tdi_Waypoints *waypoints, uint64_t position, uint64_t *found);
// For a position that was found.
bool tdi_waypoints_restore(tdi_Waypoints *waypoints, td_World *world, uint64_t position);
