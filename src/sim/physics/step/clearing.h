// A coarse map of where nothing static or kinematic can be in this step, so that thousands of fast bodies in
// the open need no sweep. It errs on the safe side, and so changes no result.
#pragma once

#include "sim/physics/step/step.h"

#define TDI_CLEARING_SIDE 256

struct tdi_Clearing {
    bool drawn;
    td_Vec2 origin, cells_a_metre;
    float slack; // more than rounding can move anything in it
    uint8_t taken[TDI_CLEARING_SIDE][TDI_CLEARING_SIDE];
};

// Draws it, if about so many fast bodies are worth that.
void tdi_clearing_draw(tdi_Clearing *clearing, const tdi_Step *step, uint32_t fast_count);

static inline bool tdi_clearing_holds(const tdi_Clearing *clearing, const tdi_StepBody *body,
                                      const tdi_Motion *motion) {
    if (!clearing->drawn || body->flags & TDI_BODY_BULLET)
        return false;
    // The sweep's own bounds of a turning shape reach this far.
    const float reach = body->reach * (body->flags & TDI_BODY_ROUND ? 1.0f : 5.0f) + clearing->slack;
    const td_Vec2 start = td_vec2_sub(body->centre, clearing->origin),
                  end = td_vec2_add(start, motion->shift);
    const td_Vec2 low =
        td_vec2_mul(td_vec2_sub(td_vec2_min(start, end), td_vec2(reach, reach)), clearing->cells_a_metre);
    const td_Vec2 high =
        td_vec2_mul(td_vec2_add(td_vec2_max(start, end), td_vec2(reach, reach)), clearing->cells_a_metre);
    // Each taken cell also marks the three below it and to its left, so one look covers four cells each way.
    return low.x >= 0 && low.y >= 0 && high.x < TDI_CLEARING_SIDE && high.y < TDI_CLEARING_SIDE &&
           td_maxf(high.x - low.x, high.y - low.y) < 3 && !clearing->taken[(int)low.y][(int)low.x];
}
