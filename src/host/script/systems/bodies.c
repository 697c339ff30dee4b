// Natives for the calls on one body.
#include "host/script/vm/natives.h"

#include "tandem/physics.h"

static bool tdi_lua_body_push(td_World *world, td_Entity body, const td_Vec2 *impulse, const td_Vec2 *point) {
    return td_body_push(world, body, *impulse, *point);
}

TDI_NATIVES(bodies) = {
    TDI_NATIVE(bool, td_body_mass, const td_World *, td_Entity, td_Mass *),
    TDI_NATIVE(bool, td_body_asleep, const td_World *, td_Entity),
    TDI_NATIVE(bool, tdi_lua_body_push, td_World *, td_Entity, const td_Vec2 *, const td_Vec2 *),
    TDI_NATIVE(bool, td_body_wake, td_World *, td_Entity),
    {0},
};
