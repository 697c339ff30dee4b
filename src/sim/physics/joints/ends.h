// What the ends of a joint stand for, and the values that a joint may have.
#pragma once

#include "sim/physics/columns.h"
#include "tandem/joints.h"

// The places in tdi_JointState.forces. A hinge holds along the world's x and y. A slider holds across its
// axis and then the angle, and a wheel has its motor's torque in place of that.
enum {
    TDI_FORCE_HELD,
    TDI_FORCE_SPRING = 2,
    TDI_FORCE_MOTOR,
    TDI_FORCE_LIMIT,
};

typedef struct tdi_JointEnd {
    td_Entity root;       // its body, or itself if it is part of none
    tdi_Role role;        // of `root`; static for the world and for whatever is no body
    tdi_Pose pose;        // in the world
    tdi_Pose local;       // in its topmost ancestor
    td_Velocity velocity; // of a kinematic body
} tdi_JointEnd;

// False for an entity that is dead or has no transform. For any thread.
bool tdi_joint_end(const td_World *world, td_Entity entity, tdi_JointEnd *end);

// These blame `entity`, which may be 0. The first looks at the joint alone.
bool tdi_check_joint(td_Entity entity, const td_Joint *joint);
bool tdi_blame_joint_end(const td_World *world, td_Entity entity, const char *field, td_Entity end);

static inline bool tdi_joint_slides(const td_Joint *joint) {
    return joint->kind == TD_JOINT_PRISMATIC || joint->kind == TD_JOINT_WHEEL;
}

static inline bool tdi_joint_has_extras(const td_Joint *joint) {
    return joint->limit || joint->motor || joint->spring;
}

// Of length 1, in the frame of `a`.
td_Vec2 tdi_joint_axis(const td_Joint *joint);

// The joint's own angle, given that of `b` less that of `a`. Those lose their whole turns, so it is the one
// nearest to the middle of the limit, to `last` if that spans a turn or more, or to the spring's rest.
float tdi_joint_angle(const td_Joint *joint, float difference, float last);
