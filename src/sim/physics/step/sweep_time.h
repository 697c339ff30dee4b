// When two convex shapes that move and turn first come too close.
#pragma once

#include "sim/physics/geometry/distance.h"

// From time 0 to time 1 the centre moves by `shift`, and the shape turns about it by `turn`.
typedef struct tdi_Course {
    tdi_Convex convex; // at time 0
    td_Vec2 centre, shift;
    float turn;
} tdi_Course;

tdi_Convex tdi_course_at(const tdi_Course *course, float time);

// No point of its surface moves farther than this by turning.
float tdi_course_swing(const tdi_Course *course);

// The most that a point on a straight path seems to accelerate, seen from something that turns.
static inline float tdi_bend_against(float turn, float distance, float travel) {
    return turn * turn * (distance + travel) + 2 * td_absf(turn) * travel;
}

// Gives the first time at which the distance is within `tolerance` of `least`, or a time above `limit` if
// there is none by then. `gap` is the distance at time 0, and becomes that at the time given. The time is
// never late, but for shapes that whirl close to each other it may be early. `limit` changes no time below
// it.
float tdi_time_of_approach(const tdi_Course *a, const tdi_Course *b, float least, float tolerance,
                           float limit, tdi_Gap *gap);
