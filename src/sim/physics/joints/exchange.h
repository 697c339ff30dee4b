// Fills a batch from the world, and stores what it leaves. For joint_kernel.c alone.
#pragma once

#include "sim/physics/joints/batch.h"
#include "sim/physics/limits.h"

#define NO_BOUND 1e15f
#define SPRING_SUBSTEPS 4.0f    // the fewest to a period; many stiffer springs together would be unstable
#define MOUSE_SPIN_DAMPING 4.0f // a second, so that what is dragged does not whirl for ever

// What a lane takes of an end. Each half is read as tdi_StepBody's members of these names are.
typedef struct Frame {
    td_Vec2 centre;
    float angle, unused;
    td_Vec2 local_centre, also_unused;
} Frame;

// For all but an awake body that is named itself. What stands still is taken to be centred on its anchor.
static Frame frame_of(const tdi_Step *step, td_Entity entity, int32_t link, td_Vec2 anchor) {
    if (!entity)
        return (Frame){.centre = anchor, .local_centre = anchor};
    tdi_JointEnd end;
    tdi_joint_end(step->world, entity, &end);
    Frame frame = {.angle = td_wrap_angle(end.pose.angle), .local_centre = anchor};
    if (link == TDI_STILL_BODY) {
        frame.centre = td_vec2_add(end.pose.position, td_vec2_rotate(anchor, frame.angle));
    } else {
        const tdi_StepBody *body = &step->bodies.at[link < 0 ? tdi_link_flip(link) : link];
        frame.centre = body->centre;
        frame.local_centre =
            td_vec2_rotate(td_vec2_sub(body->local_centre, end.local.position), -end.local.angle);
    }
    return frame;
}

typedef struct Side {
    const void *places[TDI_LANES], *local_centres[TDI_LANES];
    Frame frames[TDI_LANES];
} Side;

TDI_LANE_FUNCTION void find_end(const tdi_Step *step, Side *side, int lane, td_Entity entity, int32_t link,
                                bool child, td_Vec2 anchor) {
    if (TD_LIKELY(link >= 0 && !child && td_absf(step->bodies.at[link].angle) < 8)) {
        side->places[lane] = &step->bodies.at[link].centre;
        side->local_centres[lane] = &step->bodies.at[link].local_centre;
    } else {
        side->frames[lane] = frame_of(step, entity, link, anchor);
        side->places[lane] = &side->frames[lane].centre;
        side->local_centres[lane] = &side->frames[lane].local_centre;
    }
}

// Also 0 for what a damaged save may hold.
TDI_LANE_FUNCTION tdi_Floats sane(tdi_Floats force) {
    return where(tdi_floats_abs(force) < 1e30f, force);
}

// A game clock that runs fast makes the sub-steps longer, and so must make everything softer.
TDI_LANE_FUNCTION float safe_rate(const tdi_Group *group) {
    return td_minf(group->rate, group->inverse_h);
}

// A spring that is slow beside the sub-steps is explicit, which loses no energy. A faster one looks ahead, up
// to a whole sub-step, which keeps it stable.
static void set_spring(Batch *batch, int lane, const td_Joint *joint, const tdi_Group *group) {
    const float omega = 2 * TD_PIF * td_minf(joint->hertz, safe_rate(group) / SPRING_SUBSTEPS);
    const float phase = group->h * omega;
    const float gain = phase * (2 * joint->damping_ratio + td_minf(1, 8 * phase * phase) * phase);
    const float relief = 1 / (1 + gain);
    batch->spring.pull[lane] = phase * omega * relief;
    batch->spring.mass_scale[lane] = gain * relief;
    batch->spring.relief[lane] = relief;
    batch->uses |= USES_SPRING;
}

static void set_limit(Batch *batch, int lane, float lower, float upper) {
    batch->lower[lane] = lower;
    batch->upper[lane] = upper;
    batch->uses |= USES_LIMIT;
}

static void set_extras(Batch *batch, int lane, const td_Joint *joint, const tdi_Group *group) {
    const bool length = joint->kind == TD_JOINT_DISTANCE;
    if (joint->spring) {
        set_spring(batch, lane, joint, group);
        batch->rest[lane] = joint->rest;
    }
    if (joint->motor) {
        batch->motor_speed[lane] = joint->motor_speed;
        batch->motor_most[lane] = group->h * td_minf(joint->motor_force, 1e30f);
        batch->uses |= joint->kind == TD_JOINT_WHEEL ? USES_WHEEL_MOTOR : USES_MOTOR;
    }
    if (joint->limit)
        set_limit(batch, lane, length && joint->lower == 0 ? -NO_BOUND : joint->lower, joint->upper);
    else if (length && !tdi_joint_has_extras(joint))
        set_limit(batch, lane, joint->rest, joint->rest);
}

static void set_lane(Batch *batch, int lane, const td_Joint *joint, const tdi_Group *group) {
    const bool mouse = joint->kind == TD_JOINT_MOUSE, weld = joint->kind == TD_JOINT_WELD;
    if (mouse || (weld && joint->spring)) {
        set_spring(batch, lane, joint, group);
        batch->soft[lane] = -1;
        batch->uses |= USES_SOFT_HOLD;
    } else if (weld) {
        set_limit(batch, lane, 0, 0);
    } else {
        set_extras(batch, lane, joint, group);
    }
    if (mouse) {
        batch->mouse[lane] = -1;
        batch->motor_most[lane] =
            group->h * (joint->motor_force > 0 ? td_minf(joint->motor_force, 1e30f) : 1e30f);
    }
    if (tdi_joint_slides(joint)) {
        const td_Vec2 axis = tdi_joint_axis(joint);
        batch->first_axis.x[lane] = axis.x;
        batch->first_axis.y[lane] = axis.y;
        batch->wheel[lane] = joint->kind == TD_JOINT_WHEEL ? -1 : 0;
    }
    if (joint->break_force > 0 || joint->break_torque > 0)
        batch->uses |= USES_BREAKING;
}

// An impulse is carried over only into a row that the joint still has.
static void prepare_measure(const tdi_Group *group, Batch *batch, const td_Joint *const *joints,
                            const tdi_JointState *const *states, int count, const tdi_Floats *difference) {
    memset(&batch->axis, 0, sizeof *batch - offsetof(Batch, axis));
    batch->lower = tdi_floats(-NO_BOUND);
    batch->upper = tdi_floats(NO_BOUND);
    for (int lane = 0; lane < count; lane++) {
        set_lane(batch, lane, joints[lane], group);
        batch->first_angle[lane] = tdi_joint_angle(joints[lane], (*difference)[lane], states[lane]->angle);
        batch->spring_impulse[lane] = states[lane]->forces[TDI_FORCE_SPRING];
        batch->motor_impulse[lane] = states[lane]->forces[TDI_FORCE_MOTOR];
        batch->limit_impulse[lane] = states[lane]->forces[TDI_FORCE_LIMIT];
    }
    const tdi_Floats motor_most = where(~(batch->wheel | batch->mouse), batch->motor_most);
    batch->spring_impulse = where(batch->spring.relief > 0, sane(batch->spring_impulse) * group->h);
    batch->motor_impulse = tdi_floats_limit(sane(batch->motor_impulse) * group->h, motor_most);
    batch->limit_impulse = where(batch->upper < NO_BOUND, sane(batch->limit_impulse) * group->h);
    batch->held.y =
        tdi_select(batch->wheel, tdi_floats_limit(batch->held.y, batch->motor_most), batch->held.y);
    if (batch->family == TDI_FAMILY_DISTANCE)
        batch->held = (Pair){0};
}

TDI_LANE_FUNCTION void prepare(const tdi_Group *group, Batch *batch, const tdi_Seat *seats) {
    static const td_Joint no_joint;
    static const tdi_JointState no_state;
    const tdi_Step *step = group->step;
    const tdi_JointWork *work = step->joint_work;
    const td_Joint *joints[TDI_LANES];
    const tdi_JointState *states[TDI_LANES];
    const void *anchor_rows[TDI_LANES], *force_rows[TDI_LANES];
    Side sides[2];
    int count = 0;
    for (int lane = 0; lane < TDI_LANES; lane++) {
        const td_Joint *joint = &no_joint;
        tdi_Link link = {TDI_STILL_BODY, TDI_STILL_BODY};
        tdi_AwakeJoint awake = {0};
        states[lane] = &no_state;
        if (seats[lane].constraint >= 0) {
            awake = work->awake.at[seats[lane].constraint];
            link = work->links.at[seats[lane].constraint];
            joint = &work->sheets.at[awake.table].joints[awake.row];
            states[lane] = &work->sheets.at[awake.table].states[awake.row];
            count++;
        }
        joints[lane] = joint;
        anchor_rows[lane] = &joint->anchor_a;
        force_rows[lane] = states[lane]->forces;
        batch->slots_a[lane] = seats[lane].a;
        batch->slots_b[lane] = seats[lane].b;
        find_end(step, &sides[0], lane, joint->a, link.a, awake.flags & TDI_TIE_CHILD_A, joint->anchor_a);
        find_end(step, &sides[1], lane, joint->b, link.b, awake.flags & TDI_TIE_CHILD_B, joint->anchor_b);
    }
    batch->family = count ? work->families.at[seats[0].constraint] : TDI_FAMILY_PIN;
    batch->uses = 0;

    tdi_Floats anchors[4], forces[4], a[4], b[4], local_a[4], local_b[4];
    tdi_gather_members(anchor_rows, anchors);
    tdi_gather_members(force_rows, forces);
    tdi_gather_members(sides[0].places, a);
    tdi_gather_members(sides[1].places, b);
    tdi_gather_members(sides[0].local_centres, local_a);
    tdi_gather_members(sides[1].local_centres, local_b);
    const tdi_Triples masses_a = tdi_slots_load(group->masses, batch->slots_a);
    const tdi_Triples masses_b = tdi_slots_load(group->masses, batch->slots_b);
    batch->inverse_mass_a = masses_a.x;
    batch->inverse_mass_b = masses_b.x;
    batch->inverse_inertia_a = masses_a.angle;
    batch->inverse_inertia_b = masses_b.angle;
    const Pair turn_a = turn_of(a[2]);
    const Pair arm_a = turned(turn_a, (Pair){anchors[0] - local_a[0], anchors[1] - local_a[1]});
    const Pair arm_b = turned(turn_of(b[2]), (Pair){anchors[2] - local_b[0], anchors[3] - local_b[1]});
    batch->arm_a = batch->first_arm_a = arm_a;
    batch->arm_b = batch->first_arm_b = arm_b;
    batch->first_gap = (Pair){(b[0] - a[0]) + (arm_b.x - arm_a.x), (b[1] - a[1]) + (arm_b.y - arm_a.y)};
    batch->held = (Pair){sane(forces[0]) * group->h, sane(forces[1]) * group->h};
    if (batch->family != TDI_FAMILY_PIN) {
        const tdi_Floats difference = b[2] - a[2];
        prepare_measure(group, batch, joints, states, count, &difference);
        batch->first_axis = turned(turn_a, batch->first_axis);
    }
    place(batch, batch->family, batch->first_gap, (Pair){tdi_floats(1), tdi_floats(0)}, tdi_floats(0));
}

static void note_strain(const tdi_Group *group, const Batch *batch, int lane, int constraint,
                        const td_Joint *joint) {
    const float force = td_minf(batch->peak_force[lane] * group->inverse_h, 1e30f);
    const float torque = td_minf(batch->peak_torque[lane] * group->inverse_h, 1e30f);
    if ((joint->break_force > 0 && force > joint->break_force) ||
        (joint->break_torque > 0 && torque > joint->break_torque)) {
        group->step->joint_work->strains.at[constraint] = (tdi_Strain){force, torque, true};
        atomic_store_explicit(&group->step->joint_work->strained, true, memory_order_relaxed);
    }
}

// Adding 0 gives every zero the same sign.
TDI_LANE_FUNCTION tdi_Floats force_of(const tdi_Group *group, tdi_Floats impulse) {
    return sane(impulse * group->inverse_h) + 0.0f;
}

TDI_LANE_FUNCTION void store(const tdi_Group *group, const Batch *batch, const tdi_Seat *seats) {
    const tdi_JointWork *work = group->step->joint_work;
    const Pair held = {force_of(group, batch->held.x), force_of(group, batch->held.y)};
    tdi_Floats spring = {0}, motor = {0}, limit = {0}, angle = {0};
    if (batch->family != TDI_FAMILY_PIN) {
        spring = force_of(group, batch->spring_impulse);
        motor = force_of(group, batch->motor_impulse);
        limit = force_of(group, batch->limit_impulse);
    }
    if (batch->family == TDI_FAMILY_HINGE)
        angle = sane(batch->measure + dot(batch->answer, batch->error)) + 0.0f;
    for (int lane = 0; lane < TDI_LANES && seats[lane].constraint >= 0; lane++) {
        const tdi_AwakeJoint awake = work->awake.at[seats[lane].constraint];
        const tdi_JointSheet *sheet = &work->sheets.at[awake.table];
        tdi_JointState *state = &sheet->states[awake.row];
        state->forces[TDI_FORCE_HELD] = held.x[lane];
        state->forces[TDI_FORCE_HELD + 1] = held.y[lane];
        state->forces[TDI_FORCE_SPRING] = spring[lane];
        state->forces[TDI_FORCE_MOTOR] = motor[lane];
        state->forces[TDI_FORCE_LIMIT] = limit[lane];
        state->angle = angle[lane];
        if (batch->uses & USES_BREAKING)
            note_strain(group, batch, lane, seats[lane].constraint, &sheet->joints[awake.row]);
    }
}
