// The first pass of a step: each body is checked, moves as if alone, and gives the bounds of its path.
#pragma once

#include "base/simd/kernel.h"
#include "sim/physics/bodies.h"

#define TDI_BOUNDS_ROWS (TDI_MAX_CHUNK_ROWS + TDI_MAX_LANES)

// Where in its bounds a circle ends up: the bits of a float, its radius with its margin. The lowest two are
// replaced, and are set if it is at the upper end in x and in y. It is 0 for a box.
typedef uint32_t tdi_Disc;

#define TDI_DISC_ENDS 3

// Of one chunk. Each array starts on a cache line.
typedef struct tdi_Bounds {
    float min[2][TDI_BOUNDS_ROWS], max[2][TDI_BOUNDS_ROWS];
    tdi_BodyId ids[TDI_BOUNDS_ROWS];
    tdi_Disc discs[TDI_BOUNDS_ROWS];
} tdi_Bounds;

// Fills the chunk's starts and axes too. False if a body fails tdi_physics_check(); that one has not moved.
typedef bool tdi_MoveKernel(const tdi_Bodies *bodies, int chunk, tdi_Bounds *bounds);
TDI_KERNEL_DECLARE(tdi_MoveKernel, tdi_move);

static inline void tdi_turn(td_Transform *transform, float angle) {
    if (angle == 0)
        return;
    transform->angle += angle;
    if (td_absf(transform->angle) > TD_PIF)
        transform->angle = td_wrap_angle(transform->angle);
}
