// The types of physics that every world has. Each function declares its constants of types.h, in order.
#pragma once

#include "sim/world/world.h"

bool tdi_physics_declare_types(td_World *world);
bool tdi_joints_declare_types(td_World *world);
bool tdi_mover_declare_types(td_World *world);

// The hidden ones of state.h, once all built-in types are declared.
bool tdi_physics_declare_state(Sim *sim);

// Makes all awake, where its transform is, in a store that was loaded without that state.
void tdi_physics_start_afresh(const td_World *world, Store *store);
