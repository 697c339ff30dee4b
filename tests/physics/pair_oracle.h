// Checks the broad phase against brute force. The gas benchmark uses it too.
#pragma once

#include "sim/physics/step.h"
#include "tandem/query.h"

// Call it between tdi_step_find_pairs() and tdi_step_respond(). Returns the number of pairs, or -1 with a
// message if one is missing, repeated, spurious or in the wrong list.
int check_pairs(const tdi_Step *step);

// Declares a system that runs `run` with a tdi_Step as its user data, in place of td_physics_install().
// A null allocator means the world's.
bool install_probe(td_World *world, td_BatchFunction *run, td_Allocator *allocator);
