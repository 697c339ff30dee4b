// Copies of a world's state. All these calls are made outside a tick.
#pragma once

#include "tandem/memory.h"
#include "tandem/types.h"

/// An exact image in memory. It may outlive its world.
typedef struct td_Snapshot td_Snapshot;

TD_API td_Snapshot *td_snapshot_create(td_World *world);
TD_API void td_snapshot_destroy(td_Snapshot *snapshot);

/// Takes it again, copying only the columns that differ. After a failure it holds nothing until retaken.
TD_API bool td_snapshot_update(td_Snapshot *snapshot, td_World *world);

/// Puts the state back. A snapshot of another world, such as one that ran older code, is migrated as by
/// td_world_load(). Beyond that, a field that was still at its old default takes the new one, and a number
/// outside its new range takes the nearest within it.
TD_API bool td_world_restore(td_World *world, const td_Snapshot *snapshot);

/// The state as versioned bytes that name every type and field, the same on every machine. Give them back
/// with td_release(allocator, bytes, *size, 1).
TD_API void *td_world_save(const td_World *world, td_Allocator *allocator, size_t *size);

/// Replaces the state, matching types, fields and enum values by name. What the world no longer declares is
/// dropped, what is new takes its default, and numbers are converted. Damaged bytes change nothing.
TD_API bool td_world_load(td_World *world, const void *bytes, size_t size);
