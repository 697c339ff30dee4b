// Conservative advancement: the shapes go on for as long as the line between them is sure to keep them apart.
#include "sim/physics/step/sweep_time.h"

#define NEVER 2.0f

enum {
    MOST_ADVANCES = 40
};

tdi_Convex tdi_course_at(const tdi_Course *course, float time) {
    tdi_Convex convex = course->convex;
    if (course->turn * time != 0) {
        const td_Vec2 turn = td_vec2_from_angle(course->turn * time);
        convex.position =
            td_vec2_add(course->centre, tdi_turned(turn, td_vec2_sub(convex.position, course->centre)));
        convex.axis = tdi_turned(turn, convex.axis);
    }
    convex.position = td_vec2_add(convex.position, td_vec2_scale(course->shift, time));
    return convex;
}

float tdi_course_swing(const tdi_Course *course) {
    if (course->turn == 0)
        return 0;
    return td_absf(course->turn) *
           (td_vec2_distance(course->convex.position, course->centre) + td_vec2_length(course->convex.half));
}

// Gives their number. They are those of the shape less its radius, from `centre`.
static int corners_of(const tdi_Convex *convex, td_Vec2 centre, td_Vec2 corners[TDI_MAX_VERTICES]) {
    const td_Vec2 half = convex->half, middle = td_vec2_sub(convex->position, centre);
    const td_Vec2 box[] = {half, {-half.x, -half.y}, {-half.x, half.y}, {half.x, -half.y}};
    const td_Vec2 *local = convex->hull ? convex->hull->vertices : box;
    const int count = convex->hull ? convex->hull->count : convex->kind == TDI_BOX ? 4 : 2;
    for (int i = 0; i < count; i++)
        corners[i] = td_vec2_add(middle, tdi_turned(convex->axis, local[i]));
    return count;
}

static float time_to_cover(float room, float speed) {
    return speed * NEVER <= room ? NEVER : room / speed;
}

// How a shape moves against a line: its centre advances by at most closing * t + bend * t * t / 2.
typedef struct Approach {
    td_Vec2 normal;
    float closing, bend, turn;
} Approach;

// For how long a corner is sure to advance less than `room`: the best of three bounds.
static float corner_time(td_Vec2 arm, Approach by, float room) {
    const float length = td_vec2_length(arm), bend = by.bend + by.turn * by.turn * length;
    const float speed = by.closing + by.turn * td_vec2_cross(arm, by.normal),
                steady = by.closing + by.bend / 2;
    const float root = td_sqrtf(speed * speed + 2 * bend * room);
    const float curved =
        speed > 0 ? time_to_cover(2 * room, speed + root) : time_to_cover(root - speed, bend);
    const float beyond_orbit = room - (length - td_vec2_dot(arm, by.normal));
    const float straight = beyond_orbit > 0 ? time_to_cover(beyond_orbit, steady) : 0;
    return td_maxf(td_maxf(curved, straight), time_to_cover(room, steady + td_absf(by.turn) * length));
}

static float shape_time(const tdi_Convex *shape, td_Vec2 centre, Approach by, float room) {
    if (by.turn == 0 && by.bend == 0)
        return time_to_cover(room, by.closing);
    td_Vec2 corners[TDI_MAX_VERTICES] = {0};
    const int count = corners_of(shape, centre, corners);
    float front = td_vec2_dot(corners[0], by.normal), safe = NEVER;
    for (int i = 1; i < count; i++)
        front = td_maxf(front, td_vec2_dot(corners[i], by.normal));
    for (int i = 0; i < count; i++)
        safe =
            td_minf(safe, corner_time(corners[i], by, room + (front - td_vec2_dot(corners[i], by.normal))));
    return safe;
}

// The line may keep its direction, which suits a small `b`, or turn with `b`, which suits a large one.
static float safe_time(const tdi_Course *a, const tdi_Course *b, const tdi_Convex *now, float time,
                       td_Vec2 normal, float room) {
    const td_Vec2 shift = td_vec2_sub(a->shift, b->shift);
    const td_Vec2 centre = td_vec2_add(a->centre, td_vec2_scale(a->shift, time));
    const float closing = td_vec2_dot(shift, normal);
    const float safe =
        shape_time(now, centre, (Approach){normal, closing + tdi_course_swing(b), 0, a->turn}, room);
    if (b->turn == 0 || time + safe > 1)
        return safe;
    const td_Vec2 between = td_vec2_add(td_vec2_sub(a->centre, b->centre), td_vec2_scale(shift, time));
    const Approach turning = {normal, closing + b->turn * td_vec2_cross(normal, between),
                              tdi_bend_against(b->turn, td_vec2_length(between), td_vec2_length(shift)),
                              a->turn - b->turn};
    return td_maxf(safe, shape_time(now, centre, turning, room));
}

float tdi_time_of_approach(const tdi_Course *a, const tdi_Course *b, float least, float tolerance,
                           float limit, tdi_Gap *gap) {
    tdi_Convex now = a->convex;
    float time = 0;
    for (int i = 0; i < MOST_ADVANCES; i++) {
        const float room = td_maxf(gap->distance - least, 0);
        const float next = time + safe_time(a, b, &now, time, gap->normal, room);
        if (next > 1)
            return NEVER;
        if (room <= tolerance)
            break;
        if (next > limit)
            return NEVER;
        time = next;
        now = tdi_course_at(a, time);
        const tdi_Convex other = tdi_course_at(b, time);
        *gap = tdi_distance(&now, &other);
    }
    return time;
}
