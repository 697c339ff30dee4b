// A sweep that stopped one body of a jointed set would tear it from the rest. So such a body looks ahead, and
// gets its contacts with the first thing in its way before the solver runs.
#pragma once

#include "sim/physics/geometry/manifold.h"
#include "sim/physics/step/step.h"

// Marks the bodies that will meet something static or kinematic with TDI_BODY_FORESEES, and has their bounds
// reach that far. Runs before the pairs are found, and uses `motions` and `owned` as scratch.
bool tdi_foresee(tdi_Step *step);

// For a pair that has no manifold yet, gives the one that it will have then, or false. Its points are as the
// body will see them, and its separations are what the pair has still to close.
bool tdi_foreseen_manifold(const tdi_Step *step, const tdi_PieceId ids[2], tdi_Manifold *manifold);

// How far the body will have gone when it makes this contact. Zero for an ordinary one.
td_Vec2 tdi_foreseen_travel(const tdi_Step *step, const tdi_Contact *contact);
