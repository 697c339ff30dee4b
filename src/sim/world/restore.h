// What all ways of putting a state back share.
#pragma once

#include "sim/world/world.h"

// Follows every replacement of the state. One that is not `whole` leaves the world unable to step.
void tdi_world_note_restore(Sim *sim, bool whole);

// Replaces the state with that of another world's store. A failure changes nothing.
bool tdi_world_migrate(td_World *world, const Store *old);
