// Where two states of one game differ. They differ here exactly when their hashes do.
#pragma once

#include "sim/store/store.h"
#include "sim/types/difference.h"
#include "tandem/snapshot.h"

// The first that is given counts; with neither it is the world's live state.
typedef struct tdi_State {
    const td_Snapshot *snapshot;
    const void *bytes; // from td_world_save()
    size_t size;
} tdi_State;

// Gives up to `capacity` differences, one for each component or singleton, and returns how many, or -1 with a
// message. Entities come first, by slot, then singletons, then the order of iteration and the next handles.
// Bytes, and snapshots of other worlds, are first migrated to this world's types. The world stays as it is.
// Outside a tick.
int tdi_world_compare(const td_World *world, tdi_State a, tdi_State b, tdi_Difference *out, int capacity);

// The same among the types and fields that a filter counts, if there is one. The order of iteration then does
// not count, since the components that are left out change it.
int tdi_world_compare_among(const td_World *world, tdi_State a, tdi_State b, const tdi_FieldFilter *filter,
                            tdi_Difference *out, int capacity);

// The same for two stores of one schema. It cannot fail.
int tdi_store_compare(const Store *a, const Store *b, const tdi_FieldFilter *filter, tdi_Difference *out,
                      int capacity);

// Null if the snapshot holds nothing.
const Store *tdi_snapshot_store(const td_Snapshot *snapshot);
