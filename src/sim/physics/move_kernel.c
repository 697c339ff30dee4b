#include "sim/physics/move.h"

#include "base/platform/atomic.h"
#include "base/simd/lanes.h"

#include <float.h>

_Static_assert(offsetof(td_Transform, angle) == 8 && offsetof(td_Collider, size) == 8 &&
                   offsetof(td_Collider, restitution) == offsetof(td_Collider, density) + 4,
               "members are loaded four at a time");

// Rows are asked for this early: other cores have read many since the last step, and in a large world the
// processor does not fetch four columns ahead fast enough by itself.
enum {
    ROWS_AHEAD = 32
};

// TDI_LANES consecutive bodies. Four bytes after the last velocity can be read.
typedef struct Rows {
    td_Transform *transforms;
    const td_Velocity *velocities;
    const td_Collider *colliders;
    td_Vec2 *starts, *axes;
} Rows;

TDI_LANE_FUNCTION tdi_Ints within(tdi_Floats value, float low, float high) {
    return (value >= low) & (value <= high);
}

TDI_LANE_FUNCTION tdi_Ints no_larger(tdi_Floats value, float most) {
    return tdi_floats_abs(value) <= most;
}

// Turns the bodies that spin, and widens `half` from the boxes' own half sizes to those of their bounds.
static __attribute__((noinline)) void turn(Rows rows, float dt, float half[2][TDI_LANES]) {
    for (int lane = 0; lane < TDI_LANES; lane++) {
        td_Transform *transform = &rows.transforms[lane];
        if (rows.velocities)
            tdi_turn(transform, rows.velocities[lane].angular * dt);
        if (rows.colliders[lane].shape != TD_COLLIDER_BOX)
            continue;
        td_Vec2 axis = transform->angle == 0 ? td_vec2(1, 0) : td_vec2_from_angle(transform->angle);
        rows.axes[lane] = axis;
        float x = half[0][lane], y = half[1][lane];
        half[0][lane] = td_absf(axis.x) * x + td_absf(axis.y) * y;
        half[1][lane] = td_absf(axis.y) * x + td_absf(axis.x) * y;
    }
}

TDI_LANE_FUNCTION bool move_rows(Rows rows, float dt, tdi_Ints ids, tdi_Bounds *bounds, int row) {
    tdi_Floats pose[4], shape[4], material[4], velocity[4] = {0};
    tdi_load_members(rows.transforms, sizeof(td_Transform), pose);
    tdi_load_members(rows.colliders, sizeof(td_Collider), shape);
    tdi_load_members(&rows.colliders->density, sizeof(td_Collider), material);
    if (rows.velocities)
        tdi_load_members(rows.velocities, sizeof(td_Velocity), velocity);

    tdi_Ints box = (tdi_Ints)shape[0] == TD_COLLIDER_BOX;
    tdi_Floats half[2] = {tdi_select(box, shape[2], shape[1]), tdi_select(box, shape[3], shape[1])};
    tdi_Ints valid = (box | ((tdi_Ints)shape[0] == TD_COLLIDER_CIRCLE)) &
                     within(half[0], TD_MIN_COLLIDER_SIZE, TD_MAX_COLLIDER_SIZE) &
                     within(half[1], TD_MIN_COLLIDER_SIZE, TD_MAX_COLLIDER_SIZE) &
                     within(material[0], TD_MIN_DENSITY, TD_MAX_DENSITY) & within(material[1], 0, 1) &
                     no_larger(pose[0], TD_MAX_DISTANCE) & no_larger(pose[1], TD_MAX_DISTANCE) &
                     no_larger(pose[2], FLT_MAX) & no_larger(velocity[0], TD_MAX_SPEED) &
                     no_larger(velocity[1], TD_MAX_SPEED) & no_larger(velocity[2], TD_MAX_SPEED);
    if (tdi_mask_bits(~valid))
        return false;

    tdi_Floats to_half = tdi_select(box, tdi_floats(0.5f), tdi_floats(1));
    half[0] *= to_half;
    half[1] *= to_half;
    tdi_Floats margin = tdi_floats_min(half[0], half[1]) * (TDI_CONTACT_MARGIN / 2);
    if (tdi_mask_bits((box & (pose[2] != 0)) | (velocity[2] != 0))) {
        float turned[2][TDI_LANES];
        tdi_floats_store(turned[0], half[0]);
        tdi_floats_store(turned[1], half[1]);
        turn(rows, dt, turned);
        half[0] = tdi_floats_load(turned[0]);
        half[1] = tdi_floats_load(turned[1]);
    } else if (tdi_mask_bits(box)) {
        for (int lane = 0; lane < TDI_LANES; lane++)
            rows.axes[lane] = td_vec2(1, 0);
    }

    for (int axis = 0; axis < 2; axis++) {
        tdi_Floats end = pose[axis] + velocity[axis] * dt, reach = half[axis] + margin;
        tdi_floats_store(bounds->min[axis] + row, tdi_floats_min(pose[axis], end) - reach);
        tdi_floats_store(bounds->max[axis] + row, tdi_floats_max(pose[axis], end) + reach);
    }
    tdi_ints_store(bounds->ids + row, ids | (box & (int32_t)TDI_BODY_BOX));
    tdi_Ints ends = ((velocity[0] > 0) & 1) | ((velocity[1] > 0) & 2);
    tdi_ints_store(bounds->discs + row, ~box & (((tdi_Ints)(half[0] + margin) & ~TDI_DISC_ENDS) | ends));
    if (rows.velocities)
        for (int lane = 0; lane < TDI_LANES; lane++) {
            td_Vec2 start = rows.transforms[lane].position;
            td_Vec2 end = td_vec2_add(start, td_vec2_scale(rows.velocities[lane].linear, dt));
            rows.starts[lane] = start;
            rows.transforms[lane].position = end;
        }
    return true;
}

// The last 1 to TDI_LANES bodies of a chunk, on copies that are filled up with the last of them.
static bool move_last_rows(const tdi_Chunk *chunk, float dt, tdi_Ints ids, tdi_Bounds *bounds, int row) {
    td_Transform transforms[TDI_LANES];
    td_Velocity velocities[TDI_LANES + 1] = {0};
    td_Collider colliders[TDI_LANES];
    td_Vec2 starts[TDI_LANES] = {0}, axes[TDI_LANES] = {0};
    for (int lane = 0; lane < TDI_LANES; lane++) {
        int from = row + lane < chunk->count ? row + lane : chunk->count - 1;
        transforms[lane] = chunk->transforms[from];
        colliders[lane] = chunk->colliders[from];
        if (chunk->velocities)
            velocities[lane] = chunk->velocities[from];
    }
    Rows rows = {transforms, chunk->velocities ? velocities : NULL, colliders, starts, axes};
    if (!move_rows(rows, dt, ids, bounds, row))
        return false;
    size_t count = chunk->count - row;
    memcpy(chunk->axes + row, axes, count * sizeof *axes);
    memcpy(chunk->starts + row, starts, count * sizeof *starts);
    if (chunk->velocities)
        memcpy(chunk->transforms + row, transforms, count * sizeof *transforms);
    return true;
}

TDI_LANE_FUNCTION void fetch_ahead(Rows rows) {
    for (size_t byte = 0; byte < TDI_LANES * sizeof(td_Transform); byte += TDI_CACHE_LINE)
        tdi_cache_claim((const char *)(rows.transforms + ROWS_AHEAD) + byte);
    for (size_t byte = 0; byte < TDI_LANES * sizeof(td_Collider); byte += TDI_CACHE_LINE)
        tdi_cache_expect((const char *)(rows.colliders + ROWS_AHEAD) + byte);
    for (size_t byte = 0; byte < TDI_LANES * sizeof(td_Velocity); byte += TDI_CACHE_LINE)
        tdi_cache_expect((const char *)(rows.velocities + ROWS_AHEAD) + byte);
    tdi_cache_claim(rows.starts + ROWS_AHEAD);
}

bool TDI_KERNEL(tdi_move)(const tdi_Bodies *bodies, int index, tdi_Bounds *bounds) {
    const tdi_Chunk chunk = bodies->chunks[index];
    const float dt = bodies->dt;
    tdi_Ints ids = {0};
    for (int lane = 0; lane < TDI_LANES; lane++)
        ids[lane] = (int32_t)((chunk.fixed ? TDI_BODY_FIXED : 0) | (uint32_t)index << TDI_CHUNK_BITS | lane);

    int row = 0;
    for (; row + TDI_LANES < chunk.count; row += TDI_LANES, ids += TDI_LANES) {
        Rows rows = {chunk.transforms + row, chunk.velocities ? chunk.velocities + row : NULL,
                     chunk.colliders + row, chunk.starts + row, chunk.axes + row};
        if (chunk.velocities && row + ROWS_AHEAD + TDI_LANES <= chunk.count)
            fetch_ahead(rows);
        if (!move_rows(rows, dt, ids, bounds, row))
            return false;
    }
    return move_last_rows(&chunk, dt, ids, bounds, row);
}
