// Finding entities by where they are. They need a TD_TRANSFORM but no collider, and count as points.
//
// These calls read TD_TRANSFORM as td_get() would, so a system must have it in `reads`, and the past must
// watch it. A child is where its ancestors' transforms put it at that moment. Any thread that may call
// td_get() may call them.
#pragma once

#include "tandem/maths.h"
#include "tandem/types.h"

/// Finds the entities that have `component`, or with 0 any, and are at most `radius` from `point`. Returns
/// how many there are, or -1. `entities` receives up to `capacity` of them, the nearest first; of two that
/// are equally near, the one with the lower handle. `radius` may be INFINITY.
TD_API int td_near(const td_World *world, td_Vec2 point, float radius, td_Type component, td_Entity *entities,
                   int capacity);

/// The first that td_near() would give other than `except`, which may be 0; or 0 if there is none.
TD_API td_Entity td_nearest(const td_World *world, td_Vec2 point, float radius, td_Type component,
                            td_Entity except);
