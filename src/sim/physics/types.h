#pragma once

#include "tandem/types.h"

// Declares TD_COLLIDER_SHAPE to TD_HIT, which must be the next numbers to be dealt.
bool tdi_physics_declare_types(td_World *world);
