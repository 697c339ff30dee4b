#include "sim/physics/types.h"

#include "tandem/joints.h"

bool tdi_joints_declare_types(td_World *world) {
    static const char *const kinds[] = {"revolute", "distance", "prismatic", "weld", "wheel", "mouse", NULL};
    static const td_Field joint[] = {
        TD_FIELD(td_Joint, a, TD_ENTITY),
        TD_FIELD(td_Joint, b, TD_ENTITY),
        TD_FIELD(td_Joint, anchor_a, TD_VEC2),
        TD_FIELD(td_Joint, anchor_b, TD_VEC2),
        TD_FIELD(td_Joint, kind, TD_JOINT_KIND),
        TD_FIELD(td_Joint, axis, TD_VEC2, "<0, 1>"),
        TD_FIELD(td_Joint, base_angle, TD_F32),
        TD_FIELD(td_Joint, rest, TD_F32),
        TD_FIELD(td_Joint, lower, TD_F32),
        TD_FIELD(td_Joint, upper, TD_F32),
        TD_FIELD(td_Joint, motor_speed, TD_F32),
        TD_FIELD(td_Joint, motor_force, TD_F32, "0", "0.."),
        TD_FIELD(td_Joint, hertz, TD_F32, "5", "0.."),
        TD_FIELD(td_Joint, damping_ratio, TD_F32, "0.7", "0.."),
        TD_FIELD(td_Joint, break_force, TD_F32, "0", "0.."),
        TD_FIELD(td_Joint, break_torque, TD_F32, "0", "0.."),
        TD_FIELD(td_Joint, limit, TD_BOOL),
        TD_FIELD(td_Joint, motor, TD_BOOL),
        TD_FIELD(td_Joint, spring, TD_BOOL),
        TD_FIELD(td_Joint, collide, TD_BOOL),
        {0},
    };
    static const td_Field broke[] = {
        TD_FIELD(td_JointBroke, joint, TD_ENTITY), TD_FIELD(td_JointBroke, a, TD_ENTITY),
        TD_FIELD(td_JointBroke, b, TD_ENTITY),     TD_FIELD(td_JointBroke, force, TD_F32),
        TD_FIELD(td_JointBroke, torque, TD_F32),   {0},
    };
    return td_enum(world, "JointKind", kinds) == TD_JOINT_KIND &&
           td_component(world, &(td_TypeDef){"Joint", sizeof(td_Joint), joint}) == TD_JOINT &&
           td_message(world, &(td_TypeDef){"JointBroke", sizeof(td_JointBroke), broke}) == TD_JOINT_BROKE;
}
