#include "sim/physics/barrier.h"

enum {
    FETCH_BATCH = 64
};

typedef struct Stop {
    tdi_BodyId body;
    td_Vec2 position;
} Stop;

// The next two give how much of `path` a point at `from` may go, 0 to 1, before it enters a shape at the
// origin. A point that is already inside may go anywhere but deeper.

static float cast_at_circle(td_Vec2 from, td_Vec2 path, float radius) {
    if (td_vec2_dot(from, path) >= 0)
        return 1;
    if (td_vec2_length_squared(from) <= radius * radius)
        return 0;
    float length = td_vec2_length(path);
    if (length == 0)
        return 1;
    float aside = td_vec2_cross(from, path) / length, inside = radius * radius - aside * aside;
    if (inside < 0)
        return 1;
    return td_clampf((-td_vec2_dot(from, path) / length - td_sqrtf(inside)) / length, 0, 1);
}

static float cast_at_box(td_Vec2 from, td_Vec2 path, td_Vec2 half) {
    // Mirrored, so that the point starts where x and y are positive.
    const float gaps[2] = {td_absf(from.x) - half.x, td_absf(from.y) - half.y};
    const float inward[2] = {from.x < 0 ? path.x : -path.x, from.y < 0 ? path.y : -path.y};
    const float widths[2] = {2 * half.x, 2 * half.y};
    int outermost = gaps[1] > gaps[0];
    if (inward[outermost] <= td_maxf(gaps[outermost], 0))
        return 1;
    float enter = 0, leave = 1;
    for (int axis = 0; axis < 2; axis++) {
        if (inward[axis] > 0) {
            enter = td_maxf(enter, gaps[axis] / inward[axis]);
            leave = td_minf(leave, (gaps[axis] + widths[axis]) / inward[axis]);
        } else if (gaps[axis] > 0) {
            return 1;
        } else if (inward[axis] < 0) {
            leave = td_minf(leave, gaps[axis] / inward[axis]);
        }
    }
    return enter <= leave ? enter : 1;
}

static td_Vec2 into_frame(td_Vec2 axis, td_Vec2 v) {
    return td_vec2(td_vec2_dot(axis, v), td_vec2_cross(axis, v));
}

static void fetch(const tdi_Bodies *bodies, const tdi_Pair *pairs, int left) {
    for (int i = 0; i < left && i < FETCH_BATCH; i++) {
        tdi_body_fetch(bodies, pairs[i].a);
        tdi_body_fetch(bodies, pairs[i].b);
        tdi_cache_load(&tdi_body_chunk(bodies, pairs[i].a)->starts[tdi_body_row(pairs[i].a)]);
        tdi_cache_load(&tdi_body_chunk(bodies, pairs[i].b)->axes[tdi_body_row(pairs[i].b)]);
    }
}

bool tdi_barriers_find(const tdi_Bodies *bodies, const tdi_Pair *pairs, int count, tdi_Stops *stops,
                       td_Allocator *allocator) {
    for (int i = 0; i < count; i++) {
        if (i % FETCH_BATCH == 0)
            fetch(bodies, pairs + i, count - i);
        const tdi_Chunk *movers = tdi_body_chunk(bodies, pairs[i].a),
                        *walls = tdi_body_chunk(bodies, pairs[i].b);
        int mover = tdi_body_row(pairs[i].a), wall = tdi_body_row(pairs[i].b);
        if (walls->velocities)
            continue;

        td_Vec2 start = movers->starts[mover];
        td_Vec2 path = td_vec2_sub(movers->transforms[mover].position, start);
        td_Vec2 from = td_vec2_sub(start, walls->transforms[wall].position);
        float skin = TDI_BARRIER_SKIN * tdi_collider_inner_radius(&movers->colliders[mover]);
        td_Vec2 half = td_vec2_add(tdi_collider_half_size(&walls->colliders[wall]), td_vec2(skin, skin));
        float part = pairs[i].b & TDI_BODY_BOX ? cast_at_box(into_frame(walls->axes[wall], from),
                                                             into_frame(walls->axes[wall], path), half)
                                               : cast_at_circle(from, path, half.x);
        if (part == 1 || !tdi_colliders_meet(&movers->colliders[mover], &walls->colliders[wall]))
            continue;

        Stop *list = tdi_buffer_reserve(&stops->stops, allocator, (stops->count + (size_t)1) * sizeof *list);
        if (!list)
            return false;
        list[stops->count++] = (Stop){pairs[i].a, td_vec2_add(start, td_vec2_scale(path, part))};
    }
    return true;
}

void tdi_barriers_apply(const tdi_Bodies *bodies, const tdi_Stops *stops) {
    const Stop *list = stops->stops.data;
    for (int i = 0; i < stops->count; i++) {
        const tdi_Chunk *chunk = tdi_body_chunk(bodies, list[i].body);
        int row = tdi_body_row(list[i].body);
        td_Vec2 *position = &chunk->transforms[row].position, start = chunk->starts[row];
        if (td_vec2_length_squared(td_vec2_sub(list[i].position, start)) <
            td_vec2_length_squared(td_vec2_sub(*position, start)))
            *position = list[i].position;
    }
}
