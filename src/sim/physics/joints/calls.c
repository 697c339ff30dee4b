// The public functions of joints.
#include "base/core/check.h"
#include "sim/physics/check.h"
#include "sim/physics/joints/ends.h"
#include "sim/world/hierarchy.h"

#include <stdio.h>

// Poses are read through the public calls, which know what a system may see. A child's pose in the world is
// composed afresh, since its TD_WORLD_TRANSFORM may be of before its parent was moved.
static bool pose_of(const td_World *world, td_Entity owner, const char *field, td_Entity end,
                    tdi_Pose *pose) {
    *pose = (tdi_Pose){0};
    if (!end)
        return true;
    if (!td_alive(world, end) || !td_has(world, end, TD_TRANSFORM))
        return tdi_blame_joint_end(world, owner, field, end);
    const td_Transform *own = td_get(world, end, TD_TRANSFORM);
    td_Transform placed = own ? *own : td_transform_at(td_vec2(0, 0));
    for (const td_Parent *up = tdi_store_get(world->store, end, TD_PARENT); up;
         up = tdi_store_get(world->store, up->entity, TD_PARENT)) {
        const td_Transform *outer = td_get(world, up->entity, TD_TRANSFORM);
        if (outer)
            placed = tdi_transform_lift(*outer, placed);
    }
    *pose = (tdi_Pose){placed.position, placed.angle};
    return tdi_check_place(end, pose->position, pose->angle);
}

static bool refuse(const td_World *world, const char *function) {
    char fault[TD_MAX_ERROR];
    snprintf(fault, sizeof fault, "%s", td_error());
    return tdi_refuse(world, "%s: %s", function, fault);
}

static td_Vec2 to_local(tdi_Pose pose, td_Vec2 point) {
    return td_vec2_rotate(td_vec2_sub(point, pose.position), -pose.angle);
}

static td_Vec2 to_world(tdi_Pose pose, td_Vec2 point) {
    return td_vec2_add(pose.position, td_vec2_rotate(point, pose.angle));
}

static float angle_between(tdi_Pose a, tdi_Pose b) {
    return td_wrap_angle(b.angle) - td_wrap_angle(a.angle);
}

bool td_joint_at(const td_World *world, td_Joint *joint, td_Vec2 point_a, td_Vec2 point_b) {
    if (!tdi_check_readable(world, __func__))
        return false;
    if (!TDI_GIVEN(joint))
        return tdi_escalate(world);
    tdi_Pose a, b;
    if (!tdi_check_vec2(0, "point_a", point_a, -TD_MAX_DISTANCE, TD_MAX_DISTANCE) ||
        !tdi_check_vec2(0, "point_b", point_b, -TD_MAX_DISTANCE, TD_MAX_DISTANCE) ||
        !pose_of(world, 0, "Joint.a", joint->a, &a) || !pose_of(world, 0, "Joint.b", joint->b, &b))
        return refuse(world, __func__);
    td_Joint fitted = *joint;
    fitted.anchor_a = to_local(a, point_a);
    fitted.anchor_b = to_local(b, point_b);
    fitted.axis = td_vec2_rotate(joint->axis, -a.angle);
    fitted.base_angle = td_wrap_angle(angle_between(a, b));
    if (joint->kind == TD_JOINT_DISTANCE && joint->rest == 0)
        fitted.rest = td_vec2_distance(point_a, point_b);
    if (!tdi_check_joint(0, &fitted))
        return refuse(world, __func__);
    *joint = fitted;
    return true;
}

static void read_forces(const td_Joint *joint, const float *forces, td_Vec2 direction,
                        td_JointReading *reading) {
    const float free = forces[TDI_FORCE_SPRING] + forces[TDI_FORCE_MOTOR] + forces[TDI_FORCE_LIMIT];
    const td_Vec2 held = td_vec2(forces[TDI_FORCE_HELD], forces[TDI_FORCE_HELD + 1]);
    const bool linear = tdi_joint_slides(joint) || joint->kind == TD_JOINT_DISTANCE;
    reading->force = linear ? tdi_turned(direction, td_vec2(free, held.x)) : held;
    reading->torque = linear ? held.y : free;
}

bool td_joint_read(const td_World *world, td_Entity entity, td_JointReading *reading) {
    if (!tdi_check_readable(world, __func__))
        return false;
    if (!TDI_GIVEN(reading))
        return tdi_escalate(world);
    *reading = (td_JointReading){0};
    const td_Joint *joint = td_get(world, entity, TD_JOINT);
    if (!(world->access[TD_JOINT] & (ACCESS_GET | ACCESS_GET_BEFORE)))
        return false;
    // Neither a joint that has broken nor one that is about to is a misuse.
    if (!joint)
        return td_error_set("%s: entity %s has no Joint", __func__, HANDLE_TEXT(entity));
    tdi_Pose a, b;
    if (!tdi_check_joint(entity, joint) || !pose_of(world, entity, "Joint.a", joint->a, &a) ||
        !pose_of(world, entity, "Joint.b", joint->b, &b))
        return false;
    const tdi_JointState *kept =
        tdi_store_get(world->store, entity, world->foundation->physics.joint_state->id);
    const tdi_JointState state = kept ? *kept : (tdi_JointState){0};
    reading->point_a = to_world(a, joint->anchor_a);
    reading->point_b = to_world(b, joint->anchor_b);
    reading->angle = tdi_joint_angle(joint, angle_between(a, b), state.angle);
    const td_Vec2 gap = td_vec2_sub(reading->point_b, reading->point_a);
    const bool slides = tdi_joint_slides(joint);
    const td_Vec2 direction =
        slides ? td_vec2_rotate(tdi_joint_axis(joint), a.angle) : td_vec2_normalized(gap);
    reading->translation = slides ? td_vec2_dot(gap, direction) : td_vec2_length(gap);
    read_forces(joint, state.forces, direction, reading);
    return true;
}
