#include "sim/physics/narrow.h"

#include "base/core/assert.h"
#include "base/core/bits.h"
#include "sim/physics/narrow_kernel.h"

// Bodies on one spot have no direction to part in. Each pair gets its own, so that a heap spreads all round.
static td_Vec2 nudge(tdi_Pair pair) {
    uint64_t both = (uint64_t)(pair.a & TDI_BODY_PLACE) << 32 | (pair.b & TDI_BODY_PLACE);
    return td_vec2_from_angle((float)(int32_t)(tdi_mix64(both) >> 48) * (2 * TD_PIF / 65536));
}

// What is read next if the shapes touch arrives during the geometry.
static inline void expect_contact(const tdi_Chunk *chunk, int row) {
    tdi_cache_expect(&chunk->colliders[row].mask);
    if (chunk->velocities)
        tdi_cache_expect(&chunk->velocities[row]);
}

static inline __attribute__((always_inline)) void gather(const tdi_Bodies *bodies, tdi_PairKind kind,
                                                         const tdi_Pair *pairs, int count,
                                                         tdi_ShapePairs *shapes, float *margins) {
    for (int i = 0; i < count; i++) {
        const tdi_Pair pair = pairs[i];
        td_Vec2 positions[2];
        float smallest = TD_MAX_COLLIDER_SIZE;
        for (int side = 0; side < 2; side++) {
            tdi_BodyId id = side ? pair.b : pair.a;
            const tdi_Chunk *chunk = tdi_body_chunk(bodies, id);
            int row = tdi_body_row(id);
            const td_Collider *collider = &chunk->colliders[row];
            positions[side] = chunk->transforms[row].position;
            expect_contact(chunk, row);
            td_Vec2 half = {collider->radius, collider->radius};
            if ((int)kind + side >= TDI_BOXES) {
                half = td_vec2_scale(collider->size, 0.5f);
                shapes->half[side][1][i] = half.y;
                shapes->axis[side][0][i] = chunk->axes[row].x;
                shapes->axis[side][1][i] = chunk->axes[row].y;
            }
            shapes->half[side][0][i] = half.x;
            smallest = td_minf(smallest, td_minf(half.x, half.y));
        }
        td_Vec2 offset = td_vec2_sub(positions[1], positions[0]);
        if (TD_UNLIKELY(td_absf(offset.x) + td_absf(offset.y) < 1e-10f))
            offset = td_vec2_scale(nudge(pair), 1e-4f * smallest);
        shapes->offset[0][i] = offset.x;
        shapes->offset[1][i] = offset.y;
        margins[i] = TDI_CONTACT_MARGIN * smallest;
    }
}

// Fills the last vector with harmless shapes.
static void pad(tdi_ShapePairs *shapes, int count) {
    for (int k = 0; k < 2; k++)
        for (int i = count; i < count + TDI_MAX_LANES; i++)
            shapes->offset[k][i] = shapes->half[0][k][i] = shapes->half[1][k][i] = shapes->axis[0][k][i] =
                shapes->axis[1][k][i] = 1;
}

static tdi_ContactPoint point_of(const tdi_Touches *touches, int point, int i) {
    return (tdi_ContactPoint){{touches->anchor[point][0][i], touches->anchor[point][1][i]},
                              touches->separation[point][i]};
}

static inline __attribute__((always_inline)) int collide_kind(const tdi_Bodies *bodies, td_Simd simd,
                                                              tdi_PairKind kind, const tdi_Pair *pairs,
                                                              int count, tdi_Manifold *manifolds) {
    if (count == 0)
        return 0;
    tdi_ShapePairs shapes;
    tdi_Touches touches;
    float margins[TDI_NARROW_BATCH];
    gather(bodies, kind, pairs, count, &shapes, margins);
    pad(&shapes, count);
    TDI_KERNEL_FOR(tdi_touch, simd)(kind, &shapes, count, &touches);

    int made = 0;
    for (int i = 0; i < count; i++) {
        bool first = touches.separation[0][i] <= margins[i];
        bool second = kind == TDI_BOXES && touches.separation[1][i] <= margins[i];
        tdi_Manifold *manifold = &manifolds[made];
        manifold->a = pairs[i].a;
        manifold->b = pairs[i].b;
        manifold->normal = td_vec2(touches.normal[0][i], touches.normal[1][i]);
        manifold->count = first + second;
        manifold->points[0] = point_of(&touches, second && !first, i);
        if (kind == TDI_BOXES)
            manifold->points[1] = point_of(&touches, 1, i);
        made += first | second;
    }
    return made;
}

static const td_Collider *collider_of(const tdi_Bodies *bodies, tdi_BodyId id) {
    return &tdi_body_chunk(bodies, id)->colliders[tdi_body_row(id)];
}

// Layers come last because they often lie on a further cache line, and most pairs do not touch.
static int keep_meeting(const tdi_Bodies *bodies, tdi_Manifold *manifolds, int count) {
    int kept = 0;
    for (int i = 0; i < count; i++)
        if (tdi_colliders_meet(collider_of(bodies, manifolds[i].a), collider_of(bodies, manifolds[i].b)))
            manifolds[kept++] = manifolds[i];
    return kept;
}

int tdi_narrow_collide(const tdi_Bodies *bodies, td_Simd simd, const tdi_Pair *pairs, int count,
                       tdi_Manifold *manifolds) {
    TD_ASSERT(count <= TDI_NARROW_BATCH);
    for (int i = 0; i < count; i++) {
        tdi_body_fetch(bodies, pairs[i].a);
        tdi_body_fetch(bodies, pairs[i].b);
    }
    tdi_Pair kinds[TDI_PAIR_KINDS][TDI_NARROW_BATCH];
    int counts[TDI_PAIR_KINDS] = {0};
    for (int i = 0; i < count; i++) {
        tdi_BodyId a = pairs[i].a, b = pairs[i].b, swap = a & ~b & TDI_BODY_BOX ? a ^ b : 0;
        int kind = ((a & TDI_BODY_BOX) != 0) + ((b & TDI_BODY_BOX) != 0);
        kinds[kind][counts[kind]++] = (tdi_Pair){a ^ swap, b ^ swap};
    }
    int made = collide_kind(bodies, simd, TDI_CIRCLES, kinds[0], counts[0], manifolds);
    made += collide_kind(bodies, simd, TDI_CIRCLE_BOX, kinds[1], counts[1], manifolds + made);
    made += collide_kind(bodies, simd, TDI_BOXES, kinds[2], counts[2], manifolds + made);
    return keep_meeting(bodies, manifolds, made);
}
