#pragma once

#include "tandem/types.h"

// In the order of their constants in tandem/types.h.
bool tdi_scene_declare_types(td_World *world);
