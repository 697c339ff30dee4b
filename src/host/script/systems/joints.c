// Natives for lua/api/joints.lua.
#include "host/script/vm/natives.h"

#include "tandem/joints.h"

static bool tdi_lua_joint_at(const td_World *world, td_Joint *joint, const td_Vec2 *point_a,
                             const td_Vec2 *point_b) {
    return td_joint_at(world, joint, *point_a, *point_b);
}

TDI_NATIVES(joints) = {
    TDI_NATIVE(bool, tdi_lua_joint_at, const td_World *, td_Joint *, const td_Vec2 *, const td_Vec2 *),
    TDI_NATIVE(bool, td_joint_read, const td_World *, td_Entity, td_JointReading *),
    {0},
};
