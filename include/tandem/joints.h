// Joints between rigid bodies. See docs/joints.md.
#pragma once

#include "tandem/maths.h"
#include "tandem/types.h"

typedef enum td_JointKind {
    TD_JOINT_REVOLUTE,  ///< a hinge; its motor, limit and spring act on the angle
    TD_JOINT_DISTANCE,  ///< a rod, rope or spring; they act on the length
    TD_JOINT_PRISMATIC, ///< a slider; they act along the axis
    TD_JOINT_WELD,
    TD_JOINT_WHEEL, ///< the motor turns `b`; the limit and the spring act along the axis
    TD_JOINT_MOUSE, ///< pulls `anchor_b` towards `anchor_a`, softly and with at most `motor_force`
} td_JointKind;

/// The component TD_JOINT, on any entity.
typedef struct td_Joint {
    td_Entity a, b;             ///< `a` may be 0, for the world
    td_Vec2 anchor_a, anchor_b; ///< in each one's own frame
    td_JointKind kind;
    td_Vec2 axis; ///< in the frame of `a`; default <0, 1>
    float rest;   ///< the length of a distance joint; otherwise the angle of `b` less that of `a`
    float lower, upper;
    float motor_speed, motor_force;
    float hertz, damping_ratio;
    float break_force, break_torque; ///< 0 for never
    bool limit, motor, spring;
    bool collide; ///< the two bodies still collide
} td_Joint;

/// The message TD_JOINT_BROKE, to the joint's entity.
typedef struct td_JointBroke {
    td_Entity a, b;
    float force, torque;
} td_JointBroke;
