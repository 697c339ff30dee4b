// A world's time by the profiler's zones, and its work divided by its critical path.
#pragma once

#include "tandem/world.h"

typedef struct Zones Zones;

// Starts profiling. `jobs` may be null.
Zones *zones_create(const td_World *world, td_Jobs *jobs);
// After the pool is destroyed. Null is ignored.
void zones_destroy(Zones *zones);

// After each tick.
void zones_collect(Zones *zones);
void zones_print(const Zones *zones);
