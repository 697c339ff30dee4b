#include "tandem/snapshot.h"
#include "base/core/check.h"
#include "sim/store/compare.h"
#include "sim/store/removals.h"
#include "sim/store/state.h"
#include "sim/world/restore.h"
#include "sim/world/sim.h"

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
