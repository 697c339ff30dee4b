// The singletons that outlast a world, such as unlocks, apart from the rest of its state. All these calls are
// made outside a tick.
#pragma once

#include "tandem/memory.h"
#include "tandem/types.h"

// Whether the game declares any.
bool tdi_persistent_any(const td_World *world);

// A save of them alone. `previous` is what was last loaded, or null: its singletons that today's code does
// not declare as persistent are carried on. Give the bytes back with td_release(allocator, bytes, *size, 1).
void *tdi_persistent_save(const td_World *world, const void *previous, size_t previous_size,
                          td_Allocator *allocator, size_t *size);

// Refuses bytes of a newer data version.
bool tdi_persistent_check_version(const td_World *world, const void *bytes, size_t size);

// Replaces them alone, with renames and migrations; one that the bytes lack takes its default. A failure
// changes nothing. `lossy` is null, or is told whether the bytes are worth keeping: a field or value was
// dropped, a migration broke off, or their data version is newer.
bool tdi_persistent_load(td_World *world, const void *bytes, size_t size, bool *lossy);

// Start it zeroed.
typedef struct PersistentWatch {
    uint64_t hash;
} PersistentWatch;

// Whether their values differ from those at the last call, and true at the first if there are any. It costs a
// hash of those values.
bool tdi_persistent_changed(const td_World *world, PersistentWatch *watch);
