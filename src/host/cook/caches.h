// The folder that holds a cache for each game.
#pragma once

#include "tandem/core.h"

// Makes the cache of the game in an absolute folder. A new one is the occasion to remove those beside it
// whose games are gone, or that have not changed for a month.
bool tdi_cook_cache_make(const char *cache, const char *game);
