// The live world. Its state is all in `store`; the rest is declarations, and caches that cannot change a
// result.
#pragma once

#include "sim/near/cache.h"
#include "sim/physics/query/cache.h"
#include "sim/schedule/journal.h"
#include "sim/schedule/plan.h"
#include "sim/schedule/tick.h"
#include "sim/tween/tweens.h"
#include "sim/world/asks.h"
#include "sim/world/bus.h"
#include "sim/world/mail.h"
#include "sim/world/offers.h"
#include "sim/world/remarks.h"
#include "sim/world/world.h"

typedef struct Prefab {
    const char *name;
    int table;
    const void **values; // by column, from 1; null for the default
} Prefab;

typedef struct Action {
    td_StringId id;
    const char *name;
} Action;

struct Sim {
    td_World world; // the owner's handle
    Store store;
    td_WorldOptions options;
    uint8_t all_access[TD_MAX_TYPES];

    Prefab *prefabs; // from 0, the empty one
    int prefab_count, prefab_capacity;
    Action actions[TD_MAX_ACTIONS];
    int action_count;
    Offer *offers;
    int offer_count, offer_capacity;
    Plan plan;
    Mail mail;
    Tweens tweens;
    NearCache near;
    ProbeCache probes;
    _Atomic(struct SceneCache *) scenes; // null until needed
    struct MapCache *maps;               // likewise

    td_PlayerInput input[TD_MAX_PLAYERS];
    EventLogs events;
    Remarks remarks;
    Asks asks;
    BusLog bus;
    Journal journal;
    Tick tick;
    uint64_t restores; // lets the past tell a jump from a step
    uint64_t loads;    // each replaces the store, so that table numbers and stamps start again
    bool broken;       // the state is of no use until it is restored
};
