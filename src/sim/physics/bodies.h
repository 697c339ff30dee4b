// The world's colliders as one step sees them: runs of rows in the world's own columns, not copies.
#pragma once

#include "base/simd/cache.h"
#include "sim/physics/buffer.h"
#include "tandem/physics.h"
#include "tandem/transform.h"

// Flags, a chunk and a row in it. It names a body for one step.
typedef uint32_t tdi_BodyId;

#define TDI_BODY_FIXED (1u << 31) // static or kinematic
#define TDI_BODY_BOX (1u << 30)
#define TDI_BODY_TALL (1u << 29)  // set by the broad phase: in three bands or more, and not fixed
#define TDI_BODY_GUEST (1u << 28) // set by the broad phase: also in an earlier band
#define TDI_BODY_PLACE (TDI_BODY_GUEST - 1)

#define TDI_CHUNK_BITS 11
#define TDI_MAX_CHUNK_ROWS (1 << TDI_CHUNK_BITS)

// Shapes count as in contact across a gap of this much of the smaller one's inner radius, so that a body
// which is pushed meets its neighbours in the same step.
#define TDI_CONTACT_MARGIN 0.2f

typedef struct tdi_Chunk {
    const td_Entity *entities;
    td_Transform *transforms; // read-only without velocities
    td_Velocity *velocities;  // null for static bodies
    const td_Collider *colliders;
    const td_ReportHits *reports; // may be null
    td_Vec2 *starts;              // of bodies with velocities: where they were before they moved
    td_Vec2 *axes;                // of boxes: the cosine and sine of their angle
    int first;                    // the bodies in earlier chunks
    int16_t count;
    bool fixed;
} tdi_Chunk;

typedef struct tdi_Bodies {
    tdi_Chunk *chunks;
    int chunk_count;
    int count;
    float dt;
    tdi_Buffer chunk_memory, pose_memory;
} tdi_Bodies;

// Lists the colliders in iteration order. False, with a message, if memory runs out or a body is a child.
bool tdi_bodies_collect(tdi_Bodies *bodies, const td_World *world, td_Allocator *allocator, float dt);

static inline const tdi_Chunk *tdi_body_chunk(const tdi_Bodies *bodies, tdi_BodyId id) {
    return &bodies->chunks[(id & TDI_BODY_PLACE) >> TDI_CHUNK_BITS];
}

static inline int tdi_body_row(tdi_BodyId id) {
    return (int)(id & (TDI_MAX_CHUNK_ROWS - 1));
}

// Bodies that are close in space are far apart in the columns, so a batch of them is fetched before use.
static inline void tdi_body_fetch(const tdi_Bodies *bodies, tdi_BodyId id) {
    const tdi_Chunk *chunk = tdi_body_chunk(bodies, id);
    int row = tdi_body_row(id);
    tdi_cache_load(&chunk->transforms[row]);
    tdi_cache_load(&chunk->colliders[row].radius);
}

static inline td_Vec2 tdi_collider_half_size(const td_Collider *collider) {
    return collider->shape == TD_COLLIDER_BOX ? td_vec2_scale(collider->size, 0.5f)
                                              : td_vec2(collider->radius, collider->radius);
}

// Of the largest circle that fits inside.
static inline float tdi_collider_inner_radius(const td_Collider *collider) {
    td_Vec2 half = tdi_collider_half_size(collider);
    return td_minf(half.x, half.y);
}

static inline bool tdi_colliders_meet(const td_Collider *a, const td_Collider *b) {
    return ((a->layer & b->mask) != 0) & ((b->layer & a->mask) != 0);
}
