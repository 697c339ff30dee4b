// Takes a game's state from the world of its old code to that of its new.
#pragma once

#include "tandem/world.h"

// Migrates by name, as a save does. The debug shapes and the commands that wait for the next tick come along.
bool tdi_carry_world(td_World *from, td_World *to);
