#include "tandem/snapshot.h"
#include "base/core/check.h"
#include "sim/store/adopt.h"
#include "sim/store/compare.h"
#include "sim/store/removals.h"
#include "sim/store/state.h"
#include "sim/world/hierarchy.h"
#include "sim/world/restore.h"
#include "sim/world/sim.h"

// Room for the descriptions in a save, however many types it has.
#define LOAD_SCRATCH ((size_t)64 << 20)

struct td_Snapshot {
    Foundation *foundation;
    Store store;
    bool whole;
};

static bool check_source(const td_World *world, const char *function) {
    return tdi_check_owner(world, function) &&
           (!world->sim->broken ||
            td_error_set("%s: the world's state was lost in a failure; restore it", function));
}

td_Snapshot *td_snapshot_create(td_World *world) {
    if (!check_source(world, __func__))
        return NULL;
    Foundation *foundation = world->foundation;
    td_Snapshot *snapshot = td_allocate(foundation->copies, sizeof *snapshot, _Alignof(td_Snapshot));
    if (!snapshot)
        return NULL;
    snapshot->foundation = foundation;
    atomic_fetch_add(&foundation->references, 1);
    if (tdi_store_init(&snapshot->store, &foundation->schema, foundation->copies, foundation->copies) &&
        td_snapshot_update(snapshot, world))
        return snapshot;
    td_snapshot_destroy(snapshot);
    return NULL;
}

void td_snapshot_destroy(td_Snapshot *snapshot) {
    if (!snapshot)
        return;
    Foundation *foundation = snapshot->foundation;
    tdi_store_free(&snapshot->store);
    td_release(foundation->copies, snapshot, sizeof *snapshot, _Alignof(td_Snapshot));
    tdi_foundation_release(foundation);
}

bool td_snapshot_update(td_Snapshot *snapshot, td_World *world) {
    if (!check_source(world, __func__) || !TDI_GIVEN(snapshot))
        return false;
    if (snapshot->foundation != world->foundation)
        return td_error_set("%s: the snapshot is of another world; create a new one", __func__);
    snapshot->whole = tdi_store_capture(&snapshot->store, world->store);
    return snapshot->whole;
}

const Store *tdi_snapshot_store(const td_Snapshot *snapshot) {
    if (!snapshot->whole)
        td_error_set("the snapshot holds nothing, since its last update failed");
    return snapshot->whole ? &snapshot->store : NULL;
}

void tdi_world_note_restore(Sim *sim, bool whole) {
    sim->broken = !whole;
    sim->restores++;
    sim->journal.edited = true;
    sim->mail.tasks_stale = true;
    tdi_events_clear(&sim->events);
    tdi_removals_drop_pending(&sim->store);
    tdi_debug_clear(&sim->remarks.shown);
    sim->remarks.shown_version++;
}

static bool load(td_World *world, const void *bytes, size_t size, const Store *source);

bool tdi_world_migrate(td_World *world, const Store *old) {
    td_Allocator *allocator = world->foundation->general;
    size_t size = 0;
    void *bytes = tdi_store_save(old, allocator, &size);
    bool loaded = bytes && load(world, bytes, size, old);
    td_release(allocator, bytes, size, 1);
    return loaded;
}

bool td_world_restore(td_World *world, const td_Snapshot *snapshot) {
    if (!tdi_check_owner(world, __func__) || !TDI_GIVEN(snapshot))
        return false;
    if (!snapshot->whole)
        return td_error_set("%s: the snapshot holds nothing, since its last update failed", __func__);
    if (snapshot->foundation != world->foundation)
        return tdi_world_migrate(world, &snapshot->store);
    bool restored = tdi_store_restore(world->store, &snapshot->store);
    tdi_world_note_restore(world->sim, restored);
    return restored;
}

void *td_world_save(const td_World *world, td_Allocator *allocator, size_t *size) {
    if (!check_source(world, __func__) || !TDI_GIVEN(allocator) || !TDI_GIVEN(size))
        return NULL;
    return tdi_store_save(world->store, allocator, size);
}

// The new state is built beside the old, with the same tables under the same numbers, so that prefabs,
// snapshots and the past stay valid.
static bool build_beside(const Store *live, Store *fresh, td_Allocator *temporary, const void *bytes,
                         size_t size) {
    if (!tdi_store_init(fresh, live->schema, live->allocator, live->collections))
        return false;
    fresh->clock = live->clock + 1;
    fresh->max_alive = live->max_alive;
    return tdi_store_mirror_tables(fresh, live) && tdi_store_add_singletons(fresh) &&
           tdi_store_load(fresh, temporary, bytes, size) && tdi_hierarchy_check(fresh);
}

// `source` is the store that the bytes were saved from, or null.
static bool load(td_World *world, const void *bytes, size_t size, const Store *source) {
    td_FrameMemory *temporary = td_frame_memory_create(world->foundation->memory, "world", 1, LOAD_SCRATCH);
    Store other = {0};
    tdi_FloatMode mode = tdi_float_mode_standard();
    bool loaded = temporary &&
                  build_beside(world->store, &other, td_frame_memory_allocator(temporary, 0), bytes, size) &&
                  (!source || tdi_store_adopt_defaults(&other, source));
    tdi_float_mode_restore(mode);
    if (loaded) {
        Store old = *world->store;
        other.removals = old.removals;
        *world->store = other;
        other = old;
        tdi_world_note_restore(world->sim, true);
    }
    tdi_store_free(&other);
    td_frame_memory_destroy(temporary);
    return loaded;
}

bool td_world_load(td_World *world, const void *bytes, size_t size) {
    return tdi_check_owner(world, __func__) && TDI_GIVEN(bytes) && load(world, bytes, size, NULL);
}
