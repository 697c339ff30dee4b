// Tile maps in a step. Only the blocks that awake pieces may reach are among the fixed pieces. Which those
// are follows from the state alone, so nothing depends on where bodies have been.
#pragma once

#include "sim/physics/step/step.h"

// After the roster: finds the maps, and wakes what sleeps where they have changed.
bool tdi_maps_review(tdi_Step *step);

// Once the awake pieces have been gathered.
bool tdi_maps_cover(tdi_Step *step);

// Adds what these bodies may reach with the motions that they now have.
bool tdi_maps_cover_fast(tdi_Step *step, const uint32_t *fast, int count);

// With the fixed pieces.
void tdi_maps_clear(tdi_Step *step);

bool tdi_maps_are_present(const tdi_Step *step);
