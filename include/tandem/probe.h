// Finding colliders: along a ray, in a shape's way, under a shape, or near one. See docs/physics-queries.md.
//
// A collider is seen where the last physics step left it, or where its transform puts it until a step has met
// it. A system needs TD_COLLIDER in `reads`, and the past must watch it. Any thread that may call td_get()
// may call these.
//
// Each call fills `found` with the first `capacity` colliders, by distance and then by handle, and returns
// how many it wrote, or -1. A capacity of 1 asks for the closest, and is the fastest.
#pragma once

#include "tandem/maths.h"
#include "tandem/types.h"

#define TD_MAX_PROBE_POINTS 8

/// A convex shape to search with. With only a position it is a point.
typedef struct td_Probe {
    td_Vec2 position;
    float angle;
    float radius;          ///< rounds it: a point into a circle, and a size of <0, y> into a capsule
    td_Vec2 size;          ///< the full size of a box about the position
    const td_Vec2 *points; ///< in place of a size: the hull of these, in the probe's own frame
    int point_count;       ///< 0 to TD_MAX_PROBE_POINTS
} td_Probe;

/// Which colliders count. Where a call takes one, null is the defaults.
typedef struct td_ProbeFilter {
    uint64_t mask;     ///< those in one of these layers; default all
    td_Type component; ///< those that have this, or whose body has; default 0, for any
    td_Entity except;  ///< leaves out this entity and its descendants; default 0
    bool sensors;      ///< sensors too; default false
} td_ProbeFilter;

static inline td_ProbeFilter td_probe_filter_defaults(void) {
    return (td_ProbeFilter){.mask = UINT64_MAX};
}

/// A collider that was found.
typedef struct td_Found {
    td_Entity collider;
    td_Entity body; ///< that it is part of, or else the collider again
    td_Vec2 point;  ///< on its surface, in the world
    td_Vec2 normal; ///< of length 1, out of the collider
    float distance; ///< metres: travelled by a cast, and otherwise the gap, which an overlap makes negative
} td_Found;

/// The colliders that the line from `from` to `to` enters. It passes out of those that it starts in, and
/// through chains and one-way platforms from behind.
TD_API int td_cast_ray(const td_World *world, td_Vec2 from, td_Vec2 to, const td_ProbeFilter *filter,
                       td_Found *found, int capacity);

/// The colliders that the probe meets as its position moves to `to`. One that it starts in is found at
/// distance 0 if it moves further in. It passes through chains and one-way platforms from behind.
TD_API int td_cast_shape(const td_World *world, const td_Probe *probe, td_Vec2 to,
                         const td_ProbeFilter *filter, td_Found *found, int capacity);

/// The colliders that the probe overlaps or touches, the deepest first.
TD_API int td_overlap(const td_World *world, const td_Probe *probe, const td_ProbeFilter *filter,
                      td_Found *found, int capacity);

/// The colliders that are at most `reach` from the probe. `reach` may be INFINITY.
TD_API int td_closest(const td_World *world, const td_Probe *probe, float reach, const td_ProbeFilter *filter,
                      td_Found *found, int capacity);
