// A fast body travels in straight legs, each up to the first obstacle. All places here are measured from the
// centre that the body had as the step began.
#pragma once

#include "sim/physics/step/paths.h"

typedef struct tdi_Leg {
    uint32_t body;
    float time;     // of the step, from 0 to 1, at which the leg begins
    td_Vec2 centre; // by then
    float turned;
    td_Vec2 shift; // what is left for the rest of the step
    float turn;
    float leeway; // by which a piece may sink in, if that is more than the usual
} tdi_Leg;

typedef struct tdi_Obstacle {
    const tdi_Piece *piece; // null if the way is clear
    uint64_t own_key;       // of the body's piece that meets it
    float fraction;         // of the leg
    td_Vec2 normal;         // into the obstacle
    td_Vec2 face;           // the same, but of a link its face
    td_Vec2 drift;          // how far the place that is met moves in the rest of the step
    float clearance;        // by which a slide must lead away from it, because it turns
    bool touching;          // as the leg began
    bool crushed;           // it is the body's core that meets it
} tdi_Obstacle;

// The first among the fixed pieces and `moving`, and for a bullet the sleeping ones.
tdi_Obstacle tdi_leg_obstacle(const tdi_Step *step, const tdi_Paths *moving, const tdi_Leg *leg);
