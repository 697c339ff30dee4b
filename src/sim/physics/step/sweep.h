// Continuous collision. Once every body has its motion, the fast ones are stopped at what they would pass.
#pragma once

#include "sim/physics/step/step.h"

// A one-way piece stops only what it would push within this of its own +y.
#define TDI_ONE_WAY_COSINE 0.5f

// Whether a dynamic body might get its middle through a surface in this step.
static inline bool tdi_body_is_fast(const tdi_StepBody *body, const tdi_Motion *motion) {
    const float swing = body->flags & TDI_BODY_ROUND ? 0 : td_absf(motion->turn) * body->reach;
    const float left = body->inner / 2 - swing - motion->depth;
    return left < 0 || td_vec2_length_squared(motion->shift) > left * left;
}

// Shortens the motions of these bodies, which are in order. Pieces and bounds are as the step began.
bool tdi_sweep_bodies(tdi_Step *step, const uint32_t *fast, int count);
