// The pairs that are worked out a vector at a time.
#pragma once

#include "base/simd/kernel.h"
#include "sim/physics/geometry/manifold.h"
#include "sim/physics/limits.h"

// The face of `b` is the reference only if it parts the shapes by this much more, so rounding cannot swap
// them.
#define TDI_FACE_PREFERENCE (0.1f * TDI_SLOP)
// The sine of the angle up to which two faces count as square to each other, for the rule on grazing corners.
#define TDI_SQUARE_SINE 0.1f
// Metres. Two points of a manifold that are nearer are one, and a shorter vector has no direction.
#define TDI_SAME_POINT 1e-5f

typedef enum tdi_PairKind {
    TDI_PAIR_CIRCLES,
    TDI_PAIR_CIRCLE_BOX, // a capsule is a box of no width, with a radius
    TDI_PAIR_CIRCLE_SEGMENT,
    TDI_PAIR_BOXES,
    TDI_PAIR_BOX_SEGMENT, // a segment is a box of no height; two segments too
    TDI_PAIR_HULLS,       // the rest, which have no kernel
} tdi_PairKind;

typedef struct tdi_PairBatch {
    const tdi_Convex *const *a, *const *b;
    const float *margins;
    tdi_Manifold *manifolds;
} tdi_PairBatch;

// Fills the manifolds at `places`, whose pairs are all of that kind, in either order. The last place must be
// repeated to the end of its vector.
typedef void tdi_ManifoldKernel(tdi_PairKind kind, const tdi_PairBatch *batch, const uint8_t *places,
                                int count);
TDI_KERNEL_DECLARE(tdi_ManifoldKernel, tdi_collide_lanes);
