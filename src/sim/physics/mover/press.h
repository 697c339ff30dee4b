// What movers do to the dynamic bodies that they touch. It is part of the step, so that it acts as a force in
// every sub-step, which friction or a floor can hold.
#pragma once

#include "sim/physics/step/step.h"

// Once a chunk has its contacts. It changes only those, and the accelerations of the chunk's bodies.
void tdi_movers_press(const tdi_Step *step, const tdi_Chunk *chunk);
