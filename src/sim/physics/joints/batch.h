// A batch of joints, one to a lane, and how it follows its bodies. For joint_kernel.c alone.
//
// Every kind has up to two rows that it holds, solved as a block, and one measure that is free but for its
// spring, motor and limit. A hinge holds a point, and its angle is free. A slider holds the way across its
// axis and the angle. A distance joint holds nothing. The measure's rows see the mass that is left once the
// block has answered them, so one pass solves a lone joint exactly, however far its anchors are from the
// centres. They must see the measure and its speed in the same way, and the block must not count its answer
// as load: otherwise the joint is far stiffer than the sub-steps can bear.
#pragma once

#include "sim/physics/joints/work.h"
#include "sim/physics/solver/slots.h"

typedef struct Pair {
    tdi_Floats x, y;
} Pair;

// Impulse = -mass * (pull * error + mass_scale * speed) - relief * total.
typedef struct Spring {
    tdi_Floats pull, mass_scale, relief;
} Spring;

// The rows that some lane uses. Each leaves the other lanes exactly as they are.
enum {
    USES_SPRING = 1 << 0,
    USES_MOTOR = 1 << 1,
    USES_LIMIT = 1 << 2,
    USES_SOFT_HOLD = 1 << 3,
    USES_WHEEL_MOTOR = 1 << 4,
    USES_BREAKING = 1 << 5,
};

typedef struct Batch {
    uint32_t slots_a[TDI_LANES], slots_b[TDI_LANES];
    union {
        struct {
            uint16_t family, uses;
        };
        tdi_Ints header;
    };
    tdi_Floats inverse_mass_a, inverse_mass_b, inverse_inertia_a, inverse_inertia_b;
    Pair arm_a, arm_b;             // from the centres to where the impulse acts
    Pair block_masses;             // the block's matrix as L D L', with D inverted
    tdi_Floats block_slope;        // the corner of L
    Pair error, held;              // of the block's rows, and their impulses
    Pair first_arm_a, first_arm_b; // as the step began
    Pair first_gap;                // between the anchors

    // Pins have none of the rest.
    Pair axis, first_axis;
    Pair coupling; // the speed that an impulse along each held row gives to the measure
    Pair answer;   // the impulses that the block takes back for one along the measure
    tdi_Floats first_angle, measure, mass;
    tdi_Floats spring_impulse, motor_impulse, limit_impulse;
    Spring spring;
    tdi_Floats rest, stretch;
    Pair soft_error; // like `stretch`, as the sub-step began
    tdi_Floats motor_speed, motor_most, lower, upper;
    tdi_Floats peak_force, peak_torque; // as impulses
    tdi_Ints soft, mouse, wheel;
} Batch;

_Static_assert(sizeof(Batch) <= (size_t)TDI_JOINT_LANE_BYTES * TDI_LANES, "the solver allots no more");

TDI_LANE_FUNCTION tdi_Floats dot(Pair a, Pair b) {
    return a.x * b.x + a.y * b.y;
}

TDI_LANE_FUNCTION tdi_Floats cross(Pair a, Pair b) {
    return a.x * b.y - a.y * b.x;
}

TDI_LANE_FUNCTION Pair turned(Pair turn, Pair v) {
    return (Pair){turn.x * v.x - turn.y * v.y, turn.y * v.x + turn.x * v.y};
}

TDI_LANE_FUNCTION tdi_Floats where(tdi_Ints mask, tdi_Floats value) {
    return (tdi_Floats)(mask & (tdi_Ints)value);
}

// 0 for a row that nothing can move.
TDI_LANE_FUNCTION tdi_Floats reciprocal(tdi_Floats value) {
    return where(value > 1e-36f, 1 / value);
}

// The cosine and sine, by their series about the nearest multiple of pi. Good to 2e-7 within 1e4 radians.
TDI_LANE_FUNCTION Pair turn_of(tdi_Floats angle) {
    const float rounder = 0x1.8p23f; // adding it leaves a whole number in the low bits
    const tdi_Floats shifted = angle * (1 / TD_PIF) + rounder, halves = shifted - rounder;
    const tdi_Floats x = angle - halves * 3.140625f - halves * 9.67653589793e-4f, s = x * x, q = s * s;
    const tdi_Floats sine =
        (s * (1.0f / 120) - 1.0f / 6) + q * ((s * (1.0f / 362880) - 1.0f / 5040) - q * (1.0f / 39916800));
    const tdi_Floats cosine = (s * (1.0f / 24) - 0.5f) + q * ((s * (1.0f / 40320) - 1.0f / 720) +
                                                              q * (s * (1.0f / 479001600) - 1.0f / 3628800));
    const tdi_Ints flip = (((tdi_Ints)shifted & 1) != 0) & INT32_MIN;
    return (Pair){(tdi_Floats)((tdi_Ints)(1 + s * cosine) ^ flip),
                  (tdi_Floats)((tdi_Ints)(x + x * s * sine) ^ flip)};
}

// Raising the diagonal a little keeps rounding from making a nearly singular block overshoot.
TDI_LANE_FUNCTION void factor_block(Batch *batch, tdi_Floats first, tdi_Floats both, tdi_Floats second) {
    const float raise = 1 + 2e-6f;
    batch->block_masses.x = reciprocal(first * raise);
    batch->block_slope = both * batch->block_masses.x;
    batch->block_masses.y = reciprocal(second * raise - batch->block_slope * both);
}

// The impulses that give the held rows these speeds.
TDI_LANE_FUNCTION Pair solve_block(const Batch *batch, Pair speeds) {
    const tdi_Floats second = (speeds.y - batch->block_slope * speeds.x) * batch->block_masses.y;
    return (Pair){speeds.x * batch->block_masses.x - batch->block_slope * second, second};
}

// `yield` is the speed that an impulse along the measure gives it while nothing is held.
TDI_LANE_FUNCTION void weigh_measure(Batch *batch, Pair coupling, tdi_Floats yield) {
    const Pair answer = solve_block(batch, coupling);
    batch->coupling = coupling;
    batch->answer = (Pair){where(~batch->soft, answer.x), where(~batch->soft, answer.y)};
    batch->measure -= dot(batch->answer, batch->error);
    batch->mass = reciprocal(tdi_floats_max(yield - dot(coupling, batch->answer), yield * 1e-5f));
}

TDI_LANE_FUNCTION void place_hinge(Batch *batch, tdi_JointFamily family, Pair gap, tdi_Floats turn) {
    const Pair a = batch->arm_a, b = batch->arm_b;
    const tdi_Floats ia = batch->inverse_inertia_a, ib = batch->inverse_inertia_b;
    const tdi_Floats linear = batch->inverse_mass_a + batch->inverse_mass_b;
    const Pair swing_a = {ia * a.x, ia * a.y}, swing_b = {ib * b.x, ib * b.y};
    factor_block(batch, linear + swing_a.y * a.y + swing_b.y * b.y, -(swing_a.x * a.y + swing_b.x * b.y),
                 linear + swing_a.x * a.x + swing_b.x * b.x);
    batch->error = gap;
    if (family == TDI_FAMILY_PIN)
        return;
    batch->measure = batch->first_angle + turn;
    weigh_measure(batch, (Pair){-(swing_a.y + swing_b.y), swing_a.x + swing_b.x}, ia + ib);
}

TDI_LANE_FUNCTION void place_slider(Batch *batch, Pair gap, Pair turn_a, tdi_Floats turn) {
    const tdi_Floats ia = batch->inverse_inertia_a, ib = batch->inverse_inertia_b;
    const tdi_Floats linear = batch->inverse_mass_a + batch->inverse_mass_b;
    const Pair axis = turned(turn_a, batch->first_axis);
    batch->axis = axis;
    batch->arm_a = (Pair){batch->arm_a.x + gap.x, batch->arm_a.y + gap.y};
    const tdi_Floats along_a = cross(batch->arm_a, axis), along_b = cross(batch->arm_b, axis);
    const tdi_Floats across_a = dot(batch->arm_a, axis), across_b = dot(batch->arm_b, axis);
    factor_block(batch, linear + ia * across_a * across_a + ib * across_b * across_b,
                 where(~batch->wheel, ia * across_a + ib * across_b), where(~batch->wheel, ia + ib));
    batch->error = (Pair){cross(axis, gap), batch->first_angle + turn};
    batch->measure = dot(axis, gap);
    weigh_measure(batch,
                  (Pair){ia * across_a * along_a + ib * across_b * along_b, ia * along_a + ib * along_b},
                  linear + ia * along_a * along_a + ib * along_b * along_b);
}

TDI_LANE_FUNCTION void place_distance(Batch *batch, Pair gap) {
    const tdi_Floats length = tdi_floats_sqrt(dot(gap, gap)), inverse = reciprocal(length);
    const tdi_Ints apart = length > 1e-9f;
    batch->axis = (Pair){tdi_select(apart, gap.x * inverse, tdi_floats(1)), where(apart, gap.y * inverse)};
    batch->measure = length;
    const tdi_Floats along_a = cross(batch->arm_a, batch->axis), along_b = cross(batch->arm_b, batch->axis);
    batch->mass = reciprocal(batch->inverse_mass_a + batch->inverse_mass_b +
                             batch->inverse_inertia_a * along_a * along_a +
                             batch->inverse_inertia_b * along_b * along_b);
}

// Works out all that depends on where the bodies are, once the arms are set. `turn` is how far `b` has turned
// against `a`.
TDI_LANE_FUNCTION void place(Batch *batch, tdi_JointFamily family, Pair gap, Pair turn_a, tdi_Floats turn) {
    if (family == TDI_FAMILY_DISTANCE)
        place_distance(batch, gap);
    else if (family == TDI_FAMILY_SLIDER)
        place_slider(batch, gap, turn_a, turn);
    else
        place_hinge(batch, family, gap, turn);
}

TDI_LANE_FUNCTION void follow(const tdi_Group *group, Batch *batch, tdi_JointFamily family) {
    const tdi_Triples a = tdi_slots_load(group->shifts, batch->slots_a);
    const tdi_Triples b = tdi_slots_load(group->shifts, batch->slots_b);
    const Pair turn_a = turn_of(a.angle), first_a = batch->first_arm_a, first_b = batch->first_arm_b;
    const Pair arm_a = turned(turn_a, first_a), arm_b = turned(turn_of(b.angle), first_b);
    const Pair gap = {batch->first_gap.x + (b.x - a.x) + ((arm_b.x - first_b.x) - (arm_a.x - first_a.x)),
                      batch->first_gap.y + (b.y - a.y) + ((arm_b.y - first_b.y) - (arm_a.y - first_a.y))};
    batch->arm_a = arm_a;
    batch->arm_b = arm_b;
    place(batch, family, gap, turn_a, b.angle - a.angle);
}
