// Builds a layout in a Tandem world that has physics.
#pragma once

#include "layout.h"
#include "tandem/world.h"

// One body; 0, with a message, after a failure. Outside a tick, or in a system that runs alone.
td_Entity layout_spawn(td_World *world, const Layout *layout, int number);

// The settings, bodies and hinges. `entities` has room for the bodies' handles.
bool layout_build(td_World *world, const Layout *layout, td_Entity *entities);
