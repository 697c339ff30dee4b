#pragma once

#include "tandem/world.h"

// A world with the default options, and the types of work.h.
typedef struct Rig {
    td_World *world;
    td_Type position, speed, health;
    td_Prefab mover;
} Rig;

// `batch_rows` is that of the system which moves the entities; 0 for the default.
Rig *rig_open(int batch_rows);
void rig_close(Rig *rig);
