// Where a world keeps the index behind physics queries, and what that index reads.
#pragma once

#include "sim/world/world.h"

// Start it zeroed but for its allocator. It holds nothing until the first query.
struct ProbeCache {
    td_Allocator *allocator;
    tdi_Mutex lock;           // for bringing the index up to date
    _Atomic uint64_t version; // for which that was last done, or 0
    uint64_t publications;    // of a past
    struct Survey *survey;
};

void tdi_probe_cache_free(ProbeCache *cache);

// The components that come with a read of TD_COLLIDER, for a system and for the past.
enum {
    SEEN_STATE,
    SEEN_COLLIDER,
    SEEN_OUTLINE,
    SEEN_TILES,
    SEEN_MAP,
    SEEN_TRANSFORM,
    SEEN_BODY,
    SEEN_TYPE_COUNT
};

typedef struct SeenTypes {
    td_Type ids[SEEN_TYPE_COUNT];
} SeenTypes;

static inline SeenTypes tdi_seen_types(const td_World *world) {
    return (SeenTypes){{world->foundation->physics.body_state->id, TD_COLLIDER, TD_OUTLINE, TD_TILES,
                        TD_TILE_MAP, TD_TRANSFORM, TD_BODY}};
}
