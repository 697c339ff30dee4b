// All that a tick takes from outside, as bytes: the input, and the commands that wait for it.
#pragma once

#include "base/core/text.h"
#include "tandem/world.h"

void tdi_feed_append(const td_World *world, tdi_TextBuilder *out);

// Puts it in place of the world's own, and moves `feed` past it.
bool tdi_feed_apply(td_World *world, const char **feed);
