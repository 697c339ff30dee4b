// The grids behind td_near(), one for each component that is asked for. They are only a cache: a search
// without one scans the tables, and gives the same answer.
#pragma once

#include "sim/world/world.h"

typedef struct NearIndex NearIndex;

// Start it zeroed but for its allocator.
struct NearCache {
    td_Allocator *allocator;
    _Atomic(NearIndex *) first;
    tdi_Mutex lock;   // for adding to the list
    uint64_t version; // of a past: moves on with each publication
};

void tdi_near_cache_free(NearCache *cache);
