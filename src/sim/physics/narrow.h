// The narrow phase: where and how deeply the shapes of a pair touch. It only reads the bodies.
#pragma once

#include "sim/physics/broad.h"

#define TDI_NARROW_BATCH 128

typedef struct tdi_ContactPoint {
    td_Vec2 anchor;   // midway between the surfaces, from the centre of `a`, on the world's axes
    float separation; // negative where they overlap
} tdi_ContactPoint;

typedef struct tdi_Manifold {
    tdi_BodyId a, b; // not always in the pair's order
    td_Vec2 normal;  // from `a` to `b`
    int count;       // 1, or 2 where the sides of boxes meet
    tdi_ContactPoint points[2];
} tdi_Manifold;

// Gives a manifold for each of up to TDI_NARROW_BATCH pairs whose layers meet and whose shapes are within
// TDI_CONTACT_MARGIN, and returns how many.
int tdi_narrow_collide(const tdi_Bodies *bodies, td_Simd simd, const tdi_Pair *pairs, int count,
                       tdi_Manifold *manifolds);
