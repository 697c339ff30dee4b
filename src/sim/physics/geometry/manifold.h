// The narrow phase: where two convex shapes touch, or soon may.
#pragma once

#include "sim/physics/geometry/convex.h"
#include "tandem/simd.h"

#define TDI_NO_FEATURE 0xff

typedef struct tdi_Manifold {
    td_Vec2 normal;       // from `a` to `b`, of length 1
    float separations[2]; // below 0 where they overlap
    td_Vec2 points[2];    // midway between the surfaces, from the position of `a` along the world's axes
    uint8_t features[2];  // name each point from step to step; never TDI_NO_FEATURE
    uint8_t count;        // 0 to 2; the members above are unspecified beyond it
} tdi_Manifold;

// Gives the points whose separation is at most `margin`. It works with the difference of the positions, so it
// is as exact far from the origin as near it. Two links have no manifold.
//
// Two sharp corners give no point until they overlap, and square ones not until they do so by TDI_SLOP, so a
// box does not trip on the edge of a neighbour that is level with its floor. A link gives none for a shape
// whose position is behind it, and only normals that its chain has there.
void tdi_collide(const tdi_Convex *a, const tdi_Convex *b, float margin, tdi_Manifold *manifold);

#define TDI_COLLIDE_BATCH 256

// The same for up to TDI_COLLIDE_BATCH pairs, a pair to a vector lane. Every instruction set gives the same
// bits, whichever pairs come together.
void tdi_collide_many(td_Simd simd, const tdi_Convex *const *a, const tdi_Convex *const *b,
                      const float *margins, int count, tdi_Manifold *manifolds);
