// Solves batches of joints. batch.h has the method.
#include "sim/physics/joints/exchange.h"

// What is rigid is in truth a stiff spring, with this many sub-steps to its period. Below 2.8, nets of
// joints shake themselves apart.
#define RIGID_SUBSTEPS 3.5f
#define RIGID_DAMPING 1.5f

typedef struct Bodies {
    tdi_Triples a, b;
} Bodies;

// The same for every joint of a pass.
typedef struct Rigid {
    tdi_Softness softness;
    float h, inverse_h;
} Rigid;

TDI_LANE_FUNCTION void apply(const Batch *batch, Bodies *v, Pair impulse) {
    v->a.x -= batch->inverse_mass_a * impulse.x;
    v->a.y -= batch->inverse_mass_a * impulse.y;
    v->a.angle -= batch->inverse_inertia_a * cross(batch->arm_a, impulse);
    v->b.x += batch->inverse_mass_b * impulse.x;
    v->b.y += batch->inverse_mass_b * impulse.y;
    v->b.angle += batch->inverse_inertia_b * cross(batch->arm_b, impulse);
}

TDI_LANE_FUNCTION void twist(const Batch *batch, Bodies *v, tdi_Floats impulse) {
    v->a.angle -= batch->inverse_inertia_a * impulse;
    v->b.angle += batch->inverse_inertia_b * impulse;
}

// Applies impulses along the held rows and the measure.
TDI_LANE_FUNCTION void apply_rows(const Batch *batch, tdi_JointFamily family, Bodies *v, Pair held,
                                  tdi_Floats free) {
    if (family == TDI_FAMILY_DISTANCE) {
        apply(batch, v, (Pair){batch->axis.x * free, batch->axis.y * free});
    } else if (family == TDI_FAMILY_SLIDER) {
        apply(batch, v, turned(batch->axis, (Pair){free, held.x}));
        twist(batch, v, held.y);
    } else {
        apply(batch, v, held);
        if (family == TDI_FAMILY_HINGE)
            twist(batch, v, free);
    }
}

TDI_LANE_FUNCTION tdi_Floats free_impulse(const Batch *batch, tdi_JointFamily family) {
    return family == TDI_FAMILY_PIN ? tdi_floats(0)
                                    : batch->spring_impulse + batch->motor_impulse + batch->limit_impulse;
}

// Scaled first, since the square of a great impulse does not fit.
TDI_LANE_FUNCTION tdi_Floats length_of(Pair v) {
    const Pair scaled = {v.x * 0x1p-16f, v.y * 0x1p-16f};
    return tdi_floats_sqrt(dot(scaled, scaled)) * 0x1p16f;
}

// The change to the impulses of a point that is held by the spring.
TDI_LANE_FUNCTION Pair hold_softly(const Batch *batch, Pair speeds) {
    const Spring spring = batch->spring;
    const Pair push =
        solve_block(batch, (Pair){spring.pull * batch->soft_error.x + spring.mass_scale * speeds.x,
                                  spring.pull * batch->soft_error.y + spring.mass_scale * speeds.y});
    const Pair total = {spring.mass_scale * batch->held.x - push.x,
                        spring.mass_scale * batch->held.y - push.y};
    const tdi_Floats size = length_of(total);
    const tdi_Floats kept =
        tdi_select(batch->mouse & (size > batch->motor_most), batch->motor_most / size, tdi_floats(1));
    return (Pair){total.x * kept - batch->held.x, total.y * kept - batch->held.y};
}

// The change to the held impulses.
TDI_LANE_FUNCTION Pair hold(const Batch *batch, tdi_JointFamily family, Pair speeds, const Rigid *rigid,
                            bool relax) {
    const tdi_Softness softness = rigid->softness;
    Pair change;
    if (relax) {
        change = solve_block(batch, (Pair){-speeds.x, -speeds.y});
    } else {
        const Pair push = solve_block(batch, (Pair){speeds.x + softness.rate * batch->error.x,
                                                    speeds.y + softness.rate * batch->error.y});
        Pair own = batch->held;
        if (family != TDI_FAMILY_PIN) {
            const tdi_Floats free = free_impulse(batch, family);
            own = (Pair){own.x + batch->answer.x * free, own.y + batch->answer.y * free};
        }
        change = (Pair){-softness.mass_scale * push.x - softness.relief * own.x,
                        -softness.mass_scale * push.y - softness.relief * own.y};
    }
    if (family == TDI_FAMILY_SLIDER)
        change.y = where(~batch->wheel, change.y);
    if (family == TDI_FAMILY_HINGE && batch->uses & USES_SOFT_HOLD) {
        const Pair soft = hold_softly(batch, speeds);
        change = (Pair){tdi_select(batch->soft, soft.x, change.x), tdi_select(batch->soft, soft.y, change.y)};
    }
    return change;
}

// One side of a limit, seen as if it were the lower.
typedef struct Stop {
    tdi_Ints open;    // it has not been reached
    tdi_Floats least; // speed: that which just reaches it, or which corrects the error
} Stop;

TDI_LANE_FUNCTION Stop stop_at(const Batch *batch, tdi_Floats gap, const Rigid *rigid, bool relax) {
    const tdi_Ints open = (gap > 0) & (batch->lower != batch->upper);
    return (Stop){open, -gap * tdi_select(open, tdi_floats(rigid->inverse_h),
                                          tdi_floats(relax ? 0 : rigid->softness.rate))};
}

TDI_LANE_FUNCTION tdi_Floats stop_impulse(const Batch *batch, Stop stop, tdi_Floats speed, tdi_Floats total,
                                          const Rigid *rigid, bool relax) {
    const tdi_Floats hard = total + batch->mass * (stop.least - speed);
    return tdi_floats_max(relax ? hard : tdi_select(stop.open, hard, hard * rigid->softness.mass_scale),
                          tdi_floats(0));
}

// Solves the spring, the motor and the limit in turn, and gives the change to their impulses.
TDI_LANE_FUNCTION tdi_Floats drive(Batch *batch, tdi_JointFamily family, tdi_Floats speed, const Rigid *rigid,
                                   bool relax) {
    const tdi_Floats yield = reciprocal(batch->mass);
    tdi_Floats change = {0};
    if (batch->uses & USES_SPRING) {
        const Spring spring = batch->spring;
        change = -batch->mass * (spring.pull * batch->stretch + spring.mass_scale * speed) -
                 spring.relief * batch->spring_impulse;
        if (family == TDI_FAMILY_HINGE && batch->uses & USES_SOFT_HOLD) {
            const float gain = rigid->h * MOUSE_SPIN_DAMPING;
            change = tdi_select(batch->mouse,
                                -(batch->mass * speed * gain + batch->spring_impulse) / (1 + gain), change);
        }
        batch->spring_impulse += change;
    }
    const Stop lower = stop_at(batch, batch->measure - batch->lower, rigid, relax);
    const Stop upper = stop_at(batch, batch->upper - batch->measure, rigid, relax);
    if (batch->uses & USES_MOTOR) {
        // A motor that pressed on would crush the limit, if it were strong enough.
        const tdi_Floats wanted =
            tdi_floats_min(tdi_floats_max(batch->motor_speed, lower.least), -upper.least);
        const tdi_Floats total =
            tdi_floats_limit(batch->motor_impulse + batch->mass * (wanted - (speed + yield * change)),
                             where(~(batch->wheel | batch->mouse), batch->motor_most));
        change += total - batch->motor_impulse;
        batch->motor_impulse = total;
    }
    if (batch->uses & USES_LIMIT) {
        const tdi_Floats now = speed + yield * change, before = batch->limit_impulse;
        batch->limit_impulse = stop_impulse(batch, lower, now, before, rigid, relax) -
                               stop_impulse(batch, upper, -now, -before, rigid, relax);
        change += batch->limit_impulse - before;
    }
    return change;
}

TDI_LANE_FUNCTION void drive_wheel(Batch *batch, Bodies *v) {
    const tdi_Floats inertia = reciprocal(batch->inverse_inertia_a + batch->inverse_inertia_b);
    const tdi_Floats total = tdi_floats_limit(
        batch->held.y + inertia * (batch->motor_speed - (v->b.angle - v->a.angle)), batch->motor_most);
    twist(batch, v, where(batch->wheel, total - batch->held.y));
    batch->held.y = tdi_select(batch->wheel, total, batch->held.y);
}

TDI_LANE_FUNCTION void solve(Batch *batch, tdi_JointFamily family, Bodies *v, const Rigid *rigid,
                             bool relax) {
    if (family != TDI_FAMILY_PIN && !relax) {
        batch->stretch = batch->measure - batch->rest;
        batch->soft_error = batch->error;
    }
    if (family == TDI_FAMILY_SLIDER && batch->uses & USES_WHEEL_MOTOR)
        drive_wheel(batch, v);
    const Pair parting = {(v->b.x - v->a.x) - (v->b.angle * batch->arm_b.y - v->a.angle * batch->arm_a.y),
                          (v->b.y - v->a.y) + (v->b.angle * batch->arm_b.x - v->a.angle * batch->arm_a.x)};
    if (family == TDI_FAMILY_DISTANCE) {
        apply_rows(batch, family, v, batch->held,
                   drive(batch, family, dot(batch->axis, parting), rigid, relax));
        return;
    }
    const tdi_Floats spin = v->b.angle - v->a.angle;
    const bool slider = family == TDI_FAMILY_SLIDER;
    const Pair speeds = slider ? (Pair){cross(batch->axis, parting), spin} : parting;
    Pair held = hold(batch, family, speeds, rigid, relax);
    tdi_Floats free = {0};
    if (family != TDI_FAMILY_PIN) {
        tdi_Floats speed = (slider ? dot(batch->axis, parting) : spin) - dot(batch->answer, speeds);
        if (!slider && batch->uses & USES_SOFT_HOLD)
            speed += where(batch->soft, dot(batch->coupling, held));
        free = drive(batch, family, speed, rigid, relax);
        held = (Pair){held.x - batch->answer.x * free, held.y - batch->answer.y * free};
    }
    batch->held = (Pair){batch->held.x + held.x, batch->held.y + held.y};
    apply_rows(batch, family, v, held, free);
}

// A blow is over within a sub-step, so the last one's impulses would miss it.
TDI_LANE_FUNCTION void note_peaks(Batch *batch, tdi_JointFamily family) {
    const tdi_Floats free = free_impulse(batch, family);
    const bool hinge = family == TDI_FAMILY_HINGE;
    batch->peak_force =
        tdi_floats_max(length_of(hinge ? batch->held : (Pair){free, batch->held.x}), batch->peak_force);
    batch->peak_torque = tdi_floats_max(tdi_floats_abs(hinge ? free : batch->held.y), batch->peak_torque);
}

TDI_LANE_FUNCTION void run(const tdi_Group *group, Batch *batch, tdi_JointFamily family, tdi_Pass pass,
                           const Rigid *rigid) {
    if (pass == TDI_PASS_RELAX) // the bodies stay there for the next sub-step's warming and solving
        follow(group, batch, family);
    Bodies v = {tdi_slots_load(group->velocities, batch->slots_a),
                tdi_slots_load(group->velocities, batch->slots_b)};
    if (pass == TDI_PASS_WARM)
        apply_rows(batch, family, &v, batch->held, free_impulse(batch, family));
    else
        solve(batch, family, &v, rigid, pass == TDI_PASS_RELAX);
    if (pass == TDI_PASS_RELAX && family != TDI_FAMILY_PIN && batch->uses & USES_BREAKING)
        note_peaks(batch, family);
    tdi_slots_store(group->velocities, batch->slots_a, v.a);
    tdi_slots_store(group->velocities, batch->slots_b, v.b);
}

// Pins use only the start of a batch, and the processor does not foresee the jump to the next.
TDI_LANE_FUNCTION void prefetch_batch(const Batch *batch) {
    for (size_t at = 0; at < offsetof(Batch, axis); at += TDI_CACHE_LINE)
        __builtin_prefetch((const char *)batch + at);
}

TDI_LANE_FUNCTION void prefetch_joints(const tdi_JointWork *work, const tdi_Seat *seats, bool settings) {
    for (int lane = 0; lane < TDI_LANES && seats[lane].constraint >= 0; lane++) {
        const tdi_AwakeJoint awake = work->awake.at[seats[lane].constraint];
        __builtin_prefetch(work->sheets.at[awake.table].states[awake.row].forces);
        if (settings)
            __builtin_prefetch(&work->sheets.at[awake.table].joints[awake.row].anchor_a);
    }
}

// With the pass and the family as constants, each gets code of its own.
TDI_LANE_FUNCTION void run_all(const tdi_Group *group, tdi_Pass pass, int begin, int end) {
    const Rigid rigid = {tdi_softness(safe_rate(group) / RIGID_SUBSTEPS, RIGID_DAMPING, group->h), group->h,
                         group->inverse_h};
    for (int i = begin; i < end; i++) {
        Batch *batch = (Batch *)group->joints.data + i;
        if (i + 2 < end)
            prefetch_batch(batch + 2);
        if (batch->family == TDI_FAMILY_PIN)
            run(group, batch, TDI_FAMILY_PIN, pass, &rigid);
        else if (batch->family == TDI_FAMILY_HINGE)
            run(group, batch, TDI_FAMILY_HINGE, pass, &rigid);
        else if (batch->family == TDI_FAMILY_SLIDER)
            run(group, batch, TDI_FAMILY_SLIDER, pass, &rigid);
        else
            run(group, batch, TDI_FAMILY_DISTANCE, pass, &rigid);
    }
}

void TDI_KERNEL(tdi_joint_pass)(const tdi_Group *group, tdi_Pass pass, int begin, int end) {
    Batch *batches = group->joints.data;
    switch (pass) {
    case TDI_PASS_BOUNCE:
        break;
    case TDI_PASS_PREPARE:
        for (int i = begin; i < end; i++) {
            if (i + 2 < end) {
                prefetch_batch(&batches[i + 2]);
                prefetch_joints(group->step->joint_work, group->joints.seats + (size_t)(i + 2) * TDI_LANES,
                                true);
            }
            prepare(group, &batches[i], group->joints.seats + (size_t)i * TDI_LANES);
        }
        break;
    case TDI_PASS_WARM:
        run_all(group, TDI_PASS_WARM, begin, end);
        break;
    case TDI_PASS_SOLVE:
        run_all(group, TDI_PASS_SOLVE, begin, end);
        break;
    case TDI_PASS_RELAX:
        run_all(group, TDI_PASS_RELAX, begin, end);
        break;
    case TDI_PASS_STORE:
        for (int i = begin; i < end; i++) {
            if (i + 2 < end) {
                __builtin_prefetch(&batches[i + 2].header);
                __builtin_prefetch(&batches[i + 2].held);
                prefetch_joints(group->step->joint_work, group->joints.seats + (size_t)(i + 2) * TDI_LANES,
                                false);
            }
            store(group, &batches[i], group->joints.seats + (size_t)i * TDI_LANES);
        }
        break;
    }
}
