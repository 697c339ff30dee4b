#pragma once

#include "tandem/types.h"

// In the order of their constants in tandem/types.h.
typedef struct Sim Sim;

bool tdi_tilemap_declare_types(td_World *world);

// The hidden type of edits.h.
bool tdi_tilemap_declare_state(Sim *sim);
