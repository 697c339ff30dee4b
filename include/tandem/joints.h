// Joints between rigid bodies. See docs/joints.md.
#pragma once

#include "tandem/maths.h"
#include "tandem/types.h"

/// Each kind has one measure, in radians or metres, on which its limit, motor and spring act.
typedef enum td_JointKind {
    TD_JOINT_REVOLUTE,  ///< a hinge; its measure is the angle
    TD_JOINT_DISTANCE,  ///< the length between the anchors; a rod unless it has a limit, motor or spring
    TD_JOINT_PRISMATIC, ///< a slider; the travel along the axis
    TD_JOINT_WELD,      ///< holds place and angle, softly if it has a spring; no limit or motor
    TD_JOINT_WHEEL,     ///< a slider whose `b` turns freely; the motor turns it
    TD_JOINT_MOUSE,     ///< always a spring, which pulls `anchor_b` to `anchor_a`; no limit or motor
} td_JointKind;

/// The component TD_JOINT, on any entity. It may be changed at any time, which wakes its bodies.
typedef struct td_Joint {
    td_Entity a;         ///< a body, a part of one, any entity with a transform, or 0 for the world
    td_Entity b;         ///< the same, but never 0
    td_Vec2 anchor_a;    ///< metres, in the frame of `a`, whose scale is ignored
    td_Vec2 anchor_b;    ///< the same in the frame of `b`
    td_JointKind kind;   ///< default TD_JOINT_REVOLUTE
    td_Vec2 axis;        ///< of a slider or wheel, in the frame of `a`; any length but 0; default <0, 1>
    float base_angle;    ///< the angle of `b` less that of `a` at which the joint's own angle is 0
    float rest;          ///< the measure at which the spring is slack, and the length of a rod
    float lower;         ///< the least measure, with `limit`
    float upper;         ///< the greatest
    float motor_speed;   ///< radians or metres a second
    float motor_force;   ///< the most newton metres or newtons; also of a mouse joint, where 0 is no bound
    float hertz;         ///< of the spring, up to a quarter of the sub-steps a second; default 5
    float damping_ratio; ///< of the spring: 0 swings on, and 1 just does not overshoot; default 0.7
    float break_force;   ///< newtons; default 0, for never
    float break_torque;  ///< newton metres; default 0, for never
    bool limit;
    bool motor;
    bool spring;
    bool collide; ///< the two bodies still collide
} td_Joint;

/// A joint of that kind, with the defaults otherwise.
static inline td_Joint td_joint(td_JointKind kind, td_Entity a, td_Entity b) {
    return (td_Joint){.a = a, .b = b, .kind = kind, .axis = {0, 1}, .hertz = 5, .damping_ratio = 0.7f};
}

/// The message TD_JOINT_BROKE, to the entity, which has lost its TD_JOINT. If it had nothing else it is
/// despawned, and the message is to nobody in particular. A handler in TD_POST_UPDATE gets it that tick.
typedef struct td_JointBroke {
    td_Entity joint; ///< the entity that had it
    td_Entity a;
    td_Entity b;
    float force;  ///< the greatest in its last step, in newtons; 0 if it broke because an end is gone
    float torque; ///< the same in newton metres
} td_JointBroke;

// For the next two a system needs TD_TRANSFORM in `reads`.

/// Fits a joint to where its ends are now. It sets the anchors from two points in the world, turns `axis`
/// from the world's frame to that of `a`, and sets `base_angle`, and a distance joint's `rest` if it is 0.
TD_API bool td_joint_at(const td_World *world, td_Joint *joint, td_Vec2 point_a, td_Vec2 point_b);

typedef struct td_JointReading {
    td_Vec2 point_a;   ///< `anchor_a` in the world
    td_Vec2 point_b;   ///< `anchor_b` in the world
    float angle;       ///< of `b` less that of `a` and `base_angle`
    float translation; ///< along the axis of a slider or wheel; otherwise the distance between the points
    td_Vec2 force;     ///< newtons on `b` at its anchor, as the last step ended; `a` bears the opposite
    float torque;      ///< newton metres on `b`, besides those of `force`
} td_JointReading;

/// Measures the joint that `entity` has. A system also needs TD_JOINT in `reads`.
TD_API bool td_joint_read(const td_World *world, td_Entity entity, td_JointReading *reading);
