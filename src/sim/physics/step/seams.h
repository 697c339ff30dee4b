// A round shape that rolls along a row of level blocks comes near each one's corner before it is over it. The
// slanted normal of that contact would throw it up, though its path clears the corner. So it is where two
// maps meet.
#pragma once

#include "sim/physics/geometry/manifold.h"
#include "sim/physics/step/step.h"

static inline bool tdi_may_be_seam(const tdi_Piece *a, const tdi_Piece *b, const tdi_Manifold *manifold) {
    return !(b->flags & TDI_PIECE_DYNAMIC) && manifold->count == 1 && a->convex.radius > 0 &&
           (b->convex.kind == TDI_BOX || b->convex.kind == TDI_POLYGON || b->flags & TDI_PIECE_OF_MAP);
}

// Where `a` is clear of a side of `b`, and nears that more slowly than the corner, makes the side the
// contact.
void tdi_seam_smooth(const tdi_Step *step, const tdi_Piece *a, const tdi_Piece *b, tdi_Manifold *manifold);
