// The convex shapes that all colliders come down to.
#pragma once

#include "tandem/maths.h"

#define TDI_MAX_VERTICES 8

typedef enum tdi_ConvexKind {
    TDI_CIRCLE,  // `radius`
    TDI_BOX,     // `half`
    TDI_CAPSULE, // `radius` round the line from <0, -half.y> to <0, half.y>
    TDI_POLYGON, // `hull`, anticlockwise; normal i is that of the edge from vertex i
    TDI_SEGMENT, // `hull`, as a polygon of two vertices
    // A segment of a chain, solid only from the side of the hull's normal 0. Vertices 2 and 3 are beyond the
    // count: the chain's points before vertex 0 and after vertex 1.
    TDI_LINK,
} tdi_ConvexKind;

// In the frame of its convex, whose origin is its centroid.
typedef struct tdi_Hull {
    td_Vec2 vertices[TDI_MAX_VERTICES], normals[TDI_MAX_VERTICES];
    int count;
    float inner; // the radius of the largest circle about the origin that it holds
} tdi_Hull;

typedef struct tdi_Convex {
    td_Vec2 position, axis; // of its frame; `axis` is a cosine and a sine
    td_Vec2 half;           // of a box about the origin that holds it, less `radius`
    float radius;
    tdi_ConvexKind kind;
    const tdi_Hull *hull;
} tdi_Convex;

typedef struct tdi_Bounds {
    td_Vec2 min, max;
} tdi_Bounds;

static inline td_Vec2 tdi_turned(td_Vec2 axis, td_Vec2 v) {
    return td_vec2(axis.x * v.x - axis.y * v.y, axis.y * v.x + axis.x * v.y);
}

static inline td_Vec2 tdi_unturned(td_Vec2 axis, td_Vec2 v) {
    return td_vec2(axis.x * v.x + axis.y * v.y, axis.x * v.y - axis.y * v.x);
}

// The cosine and sine, to 2e-7: by their series about the nearest right angle, for the angles that bodies
// have.
static inline td_Vec2 tdi_axis_of(float angle) {
    if (!(td_absf(angle) < 4))
        return td_vec2_from_angle(angle);
    const int quarters = (int)(angle * (2 / TD_PIF) + 4.5f) - 4;
    const float x = angle - (float)quarters * 1.5703125f - (float)quarters * 4.83826795e-4f, s = x * x,
                q = s * s;
    const float sine = x + x * s * ((s * (1.0f / 120) - 1.0f / 6) + q * (s * (1.0f / 362880) - 1.0f / 5040));
    const float cosine = 1 + s * ((s * (1.0f / 24) - 0.5f) + q * (s * (1.0f / 40320) - 1.0f / 720));
    const float by_quarter[] = {sine, cosine, -sine, -cosine, sine};
    return td_vec2(by_quarter[(quarters & 3) + 1], by_quarter[quarters & 3]);
}

// Touching counts.
static inline bool tdi_bounds_overlap(tdi_Bounds a, tdi_Bounds b) {
    return (a.min.x <= b.max.x) & (b.min.x <= a.max.x) & (a.min.y <= b.max.y) & (b.min.y <= a.max.y);
}

static inline tdi_Bounds tdi_convex_bounds(const tdi_Convex *convex, float margin) {
    const float cosine = td_absf(convex->axis.x), sine = td_absf(convex->axis.y),
                rim = convex->radius + margin;
    const td_Vec2 reach = {cosine * convex->half.x + sine * convex->half.y + rim,
                           sine * convex->half.x + cosine * convex->half.y + rim};
    return (tdi_Bounds){td_vec2_sub(convex->position, reach), td_vec2_add(convex->position, reach)};
}

// Of the largest circle about its position that it holds.
static inline float tdi_convex_inner(const tdi_Convex *convex) {
    return convex->hull ? convex->hull->inner : td_minf(convex->half.x, convex->half.y) + convex->radius;
}
