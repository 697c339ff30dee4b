#include "sim/physics/joints/ends.h"

#include "sim/physics/check.h"
#include "sim/physics/limits.h"

#include <float.h>

#define MAX_MEASURE (4 * TD_MAX_DISTANCE) // more than any two places are apart

static bool is_off(const Store *store, td_Entity entity) {
    return tdi_table_place(tdi_store_table_of(store, tdi_store_slot(store, entity)), TD_PHYSICS_OFF) != 0;
}

bool tdi_joint_end(const td_World *world, td_Entity entity, tdi_JointEnd *end) {
    const Store *store = world->store;
    *end = (tdi_JointEnd){.root = entity, .role = TDI_ROLE_STATIC};
    if (!entity)
        return true;
    const td_Transform *top = tdi_store_get(store, entity, TD_TRANSFORM);
    if (!top)
        return false;
    td_Entity root = entity;
    end->pose = (tdi_Pose){top->position, top->angle};
    if (tdi_store_get(store, entity, TD_PARENT)) {
        root = tdi_root_of(store, entity, &end->local);
        top = tdi_store_get(store, root, TD_TRANSFORM);
        end->pose = top ? tdi_pose_within((tdi_Pose){top->position, top->angle},
                                          td_vec2_from_angle(top->angle), end->local)
                        : end->local;
    }
    tdi_Columns columns;
    const int row = tdi_columns_find(world, root, &columns);
    if (is_off(store, entity) || (row >= 0 && columns.role == TDI_ROLE_OFF)) {
        end->role = TDI_ROLE_OFF;
    } else if (row >= 0 && top && columns.role >= TDI_ROLE_KINEMATIC) {
        end->root = root;
        end->role = columns.role;
        if (columns.role == TDI_ROLE_KINEMATIC)
            end->velocity = columns.velocities[row];
    }
    return true;
}

bool tdi_blame_joint_end(const td_World *world, td_Entity entity, const char *field, td_Entity end) {
    if (tdi_handle_is_provisional(end))
        return tdi_physics_blame(entity,
                                 "%s is a queued spawn, which has no place yet; set the joint's anchors "
                                 "yourself, or let the system run alone",
                                 field);
    return tdi_physics_blame(entity, "%s is %s, which %s; expected a living entity with a Transform", field,
                             HANDLE_TEXT(end), tdi_store_alive(world->store, end) ? "has none" : "is dead");
}

static bool check_ends(td_Entity entity, const td_Joint *joint) {
    if (!joint->b)
        return tdi_physics_blame(entity, "Joint.b is not set; expected an entity, since only Joint.a may be "
                                         "the world");
    if (joint->a == joint->b)
        return tdi_physics_blame(entity, "Joint.a and Joint.b are both %s; expected two entities",
                                 HANDLE_TEXT(joint->a));
    return tdi_check_vec2(entity, "Joint.anchor_a", joint->anchor_a, -TD_MAX_DISTANCE, TD_MAX_DISTANCE) &&
           tdi_check_vec2(entity, "Joint.anchor_b", joint->anchor_b, -TD_MAX_DISTANCE, TD_MAX_DISTANCE);
}

static bool check_measures(td_Entity entity, const td_Joint *joint) {
    const bool length = joint->kind == TD_JOINT_DISTANCE;
    const float least = length ? 0 : -MAX_MEASURE;
    if (!tdi_check_vec2(entity, "Joint.axis", joint->axis, -FLT_MAX, FLT_MAX) ||
        !tdi_check_range(entity, "Joint.base_angle", joint->base_angle, -MAX_MEASURE, MAX_MEASURE) ||
        !tdi_check_range(entity, "Joint.rest", joint->rest, least, MAX_MEASURE) ||
        !tdi_check_range(entity, "Joint.lower", joint->lower, least, MAX_MEASURE) ||
        !tdi_check_range(entity, "Joint.upper", joint->upper, least, MAX_MEASURE))
        return false;
    if (joint->lower > joint->upper)
        return tdi_check_range(entity, "Joint.lower, which may not be above Joint.upper,", joint->lower,
                               least, joint->upper);
    if (tdi_joint_slides(joint) && joint->axis.x == 0 && joint->axis.y == 0)
        return tdi_physics_blame(entity, "Joint.axis is <0, 0>; expected a direction");
    if (length && joint->limit)
        return tdi_check_range(entity, "Joint.upper, the length of a rope,", joint->upper, TDI_SLOP,
                               MAX_MEASURE);
    return !length || tdi_joint_has_extras(joint) ||
           tdi_check_range(entity, "Joint.rest, the length of a rod,", joint->rest, TDI_SLOP, MAX_MEASURE);
}

bool tdi_check_joint(td_Entity entity, const td_Joint *joint) {
    if ((unsigned)joint->kind > TD_JOINT_MOUSE)
        return tdi_physics_blame(entity, "Joint.kind is %d; expected a td_JointKind", (int)joint->kind);
    return check_ends(entity, joint) && check_measures(entity, joint) &&
           tdi_check_range(entity, "Joint.motor_speed", joint->motor_speed, -TD_MAX_SPEED, TD_MAX_SPEED) &&
           tdi_check_range(entity, "Joint.motor_force", joint->motor_force, 0, FLT_MAX) &&
           tdi_check_range(entity, "Joint.hertz", joint->hertz, 0, TDI_MAX_FACTOR) &&
           tdi_check_range(entity, "Joint.damping_ratio", joint->damping_ratio, 0, TDI_MAX_FACTOR) &&
           tdi_check_range(entity, "Joint.break_force", joint->break_force, 0, FLT_MAX) &&
           tdi_check_range(entity, "Joint.break_torque", joint->break_torque, 0, FLT_MAX);
}

td_Vec2 tdi_joint_axis(const td_Joint *joint) {
    const float most = td_maxf(td_absf(joint->axis.x), td_absf(joint->axis.y)); // a square might not fit
    return td_vec2_normalized(td_vec2(joint->axis.x / most, joint->axis.y / most));
}

float tdi_joint_angle(const td_Joint *joint, float difference, float last) {
    float near = 0;
    if (joint->kind == TD_JOINT_REVOLUTE && joint->limit) {
        if (joint->upper - joint->lower < 2 * TD_PIF)
            near = (joint->lower + joint->upper) / 2;
        else if (td_absf(last) <= 2 * MAX_MEASURE)
            near = last;
    } else if (joint->kind == TD_JOINT_REVOLUTE && joint->spring) {
        near = joint->rest;
    }
    const float angle = difference - joint->base_angle;
    return td_absf(angle - near) <= TD_PIF ? angle : near + td_wrap_angle(angle - near);
}
