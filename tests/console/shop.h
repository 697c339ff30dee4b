// A small world with a field of every shape, for the console's tests.
#pragma once

#include "tandem/world.h"

// Has the hero #0.1, who carries #3.1, and the monsters #1.1 and #2.1.
td_World *shop_create(void);
bool shop_declare(td_World *world);
bool shop_start(td_World *world);

// The text form of a component, or with entity 0 of a singleton. It lasts until the next call.
const char *shop_text(const td_World *world, td_Entity entity, const char *type);

#define ENTITY(slot) ((td_Entity)1 << 32 | (slot))
