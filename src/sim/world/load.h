// A save on its way into a world. The new state is built beside the old, with the same tables under the same
// numbers, so that prefabs, snapshots and the past stay valid.
#pragma once

#include "sim/store/state.h"
#include "sim/world/world.h"

// Room for the descriptions and headings in a save, however many types it has.
#define LOAD_SCRATCH ((size_t)64 << 20)

typedef struct Load {
    td_FrameMemory *temporary;
    Saved saved;
    Store fresh;
    Losses losses;
    bool skips_failures;        // of migrations: each counts as far as it came, and the next one runs
    char skipped[TD_MAX_ERROR]; // the message of the first such failure
} Load;

// Opens the bytes, and gives `fresh` the defaults. End the load even if this fails.
bool tdi_load_begin(Load *load, const td_World *world, const void *bytes, size_t size);
void tdi_load_end(Load *load);

// Refuses a save of a newer data version.
bool tdi_load_check_version(const Load *load, const td_World *world);

// Mends the tweens and mail in `fresh` that name what has been renamed.
bool tdi_load_follow_renames(Load *load, const Foundation *foundation);

// Runs the migrations that are due on `fresh`. The world's own state is the same afterwards.
bool tdi_load_migrate(Load *load, td_World *world);
