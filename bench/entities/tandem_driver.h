#pragma once

#include "tandem/world.h"

// A world with the default options, and the types of work.h.
typedef struct Rig {
    td_World *world;
    td_Type position, speed, health;
    td_Prefab mover;
} Rig;

Rig *rig_open(void);
void rig_close(Rig *rig);
