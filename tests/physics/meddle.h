// Random, valid edits of anything in a world with physics.
#pragma once

#include "medley.h"

// Makes one, outside a tick or in a system that runs alone. Gives whether it fell on a sleeping body.
bool meddle(td_World *world, td_Random *random);
