// How far apart two convex shapes are, and where one that moves in a straight line meets another. All is
// worked out directly, without iteration, and from the difference of the positions, so it is as exact far
// from the origin as near it.
//
// A link counts as a segment that is solid from both sides. A point is a circle of radius 0. Any kind may be
// given a `radius`, which rounds it. Of a hull only `vertices` and `count` are read.
#pragma once

#include "sim/physics/geometry/convex.h"

typedef struct tdi_Gap {
    float distance; // where they overlap, minus the length of the least move that parts them
    td_Vec2 normal; // from `a` to `b`, of length 1
    // On each surface, from the position of `a` along the world's axes. Where two sides are parallel, in the
    // middle of the stretch that they share.
    td_Vec2 on_a, on_b;
} tdi_Gap;

tdi_Gap tdi_distance(const tdi_Convex *a, const tdi_Convex *b);

// Touching counts.
bool tdi_overlap(const tdi_Convex *a, const tdi_Convex *b);

typedef struct tdi_Impact {
    float fraction; // of the path, from 0
    td_Vec2 normal; // out of the target, of length 1
    td_Vec2 point;  // on the target, from the position of the target along the world's axes
    bool inside;    // they overlapped from the start; the fraction is 0, and the rest as for tdi_distance()
} tdi_Impact;

// The first place at which `shape`, moved along `path` without turning, meets `target`, if the fraction is at
// most `limit`, which is 0 to 1. One that starts in exact touch meets it only if it moves inwards, and one
// that only slides along a side does not. To stop short by a skin, add that to the radius of `shape`.
bool tdi_cast(const tdi_Convex *shape, td_Vec2 path, const tdi_Convex *target, float limit,
              tdi_Impact *impact);

// The same for a point, but faster.
bool tdi_ray(td_Vec2 from, td_Vec2 path, const tdi_Convex *target, float limit, tdi_Impact *impact);
