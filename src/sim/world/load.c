#include "sim/world/load.h"

#include "base/core/check.h"
#include "sim/physics/types.h"
#include "sim/store/adopt.h"
#include "sim/world/hierarchy.h"
#include "sim/world/restore.h"
#include "sim/world/sim.h"
#include "tandem/snapshot.h"

bool tdi_load_begin(Load *load, const td_World *world, const void *bytes, size_t size) {
    const Store *live = world->store;
    *load = (Load){td_frame_memory_create(world->foundation->memory, "world", 1, LOAD_SCRATCH)};
    if (!load->temporary ||
        !tdi_saved_open(&load->saved, td_frame_memory_allocator(load->temporary, 0), bytes, size) ||
        !tdi_store_init(&load->fresh, live->schema, live->allocator, live->collections))
        return false;
    load->fresh.clock = live->clock + 1;
    load->fresh.max_alive = live->max_alive;
    return tdi_store_mirror_tables(&load->fresh, live) && tdi_store_add_singletons(&load->fresh);
}

void tdi_load_end(Load *load) {
    tdi_store_free(&load->fresh);
    td_frame_memory_destroy(load->temporary);
}

bool tdi_load_check_version(const Load *load, const td_World *world) {
    int saved = (int)load->saved.header.data_version, own = world->foundation->schema.data_version;
    return saved <= own ||
           td_error_set(
               "the save is from a newer version of the game: its data has version %d, and this game "
               "reads up to version %d",
               saved, own);
}

// `source` is the store that the bytes were saved from, or null.
static bool load_world(td_World *world, const void *bytes, size_t size, const Store *source) {
    Load load;
    tdi_FloatMode mode = tdi_float_mode_standard();
    bool loaded =
        tdi_load_begin(&load, world, bytes, size) && (source || tdi_load_check_version(&load, world)) &&
        tdi_store_fill(&load.fresh, &load.saved, &load.losses) && tdi_hierarchy_check(&load.fresh) &&
        (!source || tdi_store_adopt_defaults(&load.fresh, source)) &&
        tdi_load_follow_renames(&load, world->foundation) && tdi_load_migrate(&load, world);
    if (loaded && tdi_saved_by_other_rules(&load.saved))
        tdi_physics_start_afresh(world, &load.fresh);
    tdi_float_mode_restore(mode);
    if (loaded) {
        Store old = *world->store;
        load.fresh.removals = old.removals;
        *world->store = load.fresh;
        load.fresh = old;
        world->sim->loads++;
        tdi_world_note_restore(world->sim, true);
        // Whoever has just deleted a field from the code need not be told that it is gone.
        if (!world->sim->remarks.muted)
            tdi_losses_report(&load.losses, !source);
        if (!world->sim->remarks.muted && !tdi_load_check_version(&load, world))
            td_log(TD_LOG_WARNING,
                   "the data version has gone back from %u to %d; the state stays as the migrations left it",
                   load.saved.header.data_version, world->foundation->schema.data_version);
    }
    tdi_load_end(&load);
    return loaded;
}

bool tdi_world_migrate(td_World *world, const Store *old) {
    td_Allocator *allocator = world->foundation->general;
    size_t size = 0;
    void *bytes = tdi_store_save(old, allocator, &size);
    bool loaded = bytes && load_world(world, bytes, size, old);
    td_release(allocator, bytes, size, 1);
    return loaded;
}

bool td_world_load(td_World *world, const void *bytes, size_t size) {
    return tdi_check_owner(world, __func__) && TDI_GIVEN(bytes) && load_world(world, bytes, size, NULL);
}
