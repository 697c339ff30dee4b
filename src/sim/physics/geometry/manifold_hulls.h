// The pairs that are worked out one at a time: those with a polygon or a link, and a capsule with all but a
// circle.
#pragma once

#include "sim/physics/geometry/manifold.h"

void tdi_collide_hulls(const tdi_Convex *a, const tdi_Convex *b, float margin, tdi_Manifold *manifold);
