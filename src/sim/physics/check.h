// Says what is wrong with a body. Each call returns false with a message that names the entity.
#pragma once

#include "sim/physics/bodies.h"

bool tdi_physics_blame(const td_World *world, td_Entity entity, const char *format, ...) TD_PRINTF(3);

// `velocity` and `collider` may be null. The move kernel makes the same checks, without the words.
bool tdi_physics_check(const td_World *world, td_Entity entity, const td_Transform *transform,
                       const td_Velocity *velocity, const td_Collider *collider);
