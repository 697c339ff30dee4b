// The passes over the awake bodies, before and after the solver.
#pragma once

#include "sim/physics/step/step.h"

// Checks the awake bodies, and fills the chunks, bodies, pieces and bounds.
bool tdi_gather(tdi_Step *step);

// From the pairs, and with the forces of the last step.
bool tdi_contacts_make(tdi_Step *step);

// Moves the bodies that the solver did not, sweeps the fast ones, and writes all back to the world.
bool tdi_finish(tdi_Step *step);

// Turns off the bodies that reached TD_MAX_DISTANCE. No pass may hold a pointer into the world.
bool tdi_strays_turn_off(tdi_Step *step);
