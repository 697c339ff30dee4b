#include "sim/world/persistent.h"

#include "base/core/check.h"
#include "sim/world/load.h"
#include "sim/world/sim.h"

bool tdi_persistent_any(const td_World *world) {
    for (int i = 0; i < world->store->singleton_count; i++)
        if (world->store->singletons[i].type->persistent)
            return true;
    return false;
}

void *tdi_persistent_save(const td_World *world, const void *previous, size_t previous_size,
                          td_Allocator *allocator, size_t *size) {
    if (!tdi_check_owner(world, __func__))
        return NULL;
    if (world->sim->broken) {
        td_error_set("the world's state was lost in a failure; restore it");
        return NULL;
    }
    if (!previous)
        return tdi_store_save_persistent(world->store, NULL, allocator, size);
    td_FrameMemory *temporary = td_frame_memory_create(world->foundation->memory, "world", 1, LOAD_SCRATCH);
    Saved saved;
    void *bytes = NULL;
    if (temporary && tdi_saved_open(&saved, td_frame_memory_allocator(temporary, 0), previous, previous_size))
        bytes = tdi_store_save_persistent(world->store, &saved, allocator, size);
    td_frame_memory_destroy(temporary);
    return bytes;
}

// Byte by byte, since that cannot fail and leaves each value at its address.
static void exchange_persistent(Store *live, Store *fresh) {
    for (int i = 0; i < live->singleton_count; i++) {
        const TypeInfo *type = live->singletons[i].type;
        if (!type->persistent || tdi_value_equal(type, live->singletons[i].data, fresh->singletons[i].data))
            continue;
        char *own = tdi_store_singleton_mut(live, type), *other = fresh->singletons[i].data;
        for (uint32_t at = 0; at < type->size; at++) {
            char byte = own[at];
            own[at] = other[at];
            other[at] = byte;
        }
    }
}

bool tdi_persistent_check_version(const td_World *world, const void *bytes, size_t size) {
    Load load;
    bool ok = tdi_load_begin(&load, world, bytes, size) && tdi_load_check_version(&load, world);
    tdi_load_end(&load);
    return ok;
}

// A migration that is written for whole saves may well fail where there is nothing else, such as the hero.
// That must not cost a player all that they have unlocked.
bool tdi_persistent_load(td_World *world, const void *bytes, size_t size, bool *lossy) {
    if (!tdi_check_owner(world, __func__) || !TDI_GIVEN(bytes))
        return false;
    Load load;
    tdi_FloatMode mode = tdi_float_mode_standard();
    bool loaded = tdi_load_begin(&load, world, bytes, size);
    load.skips_failures = true;
    loaded = loaded && tdi_store_fill_persistent(&load.fresh, &load.saved, &load.losses) &&
             tdi_load_migrate(&load, world);
    tdi_float_mode_restore(mode);
    if (loaded) {
        exchange_persistent(world->store, &load.fresh);
        tdi_note_edit(world);
    }
    bool dropped = loaded && tdi_losses_report(&load.losses, true);
    if (loaded && lossy && load.skipped[0])
        td_log(TD_LOG_WARNING,
               "on the progress, which is only the persistent singletons, %s. The rest of that migration is "
               "left out there",
               load.skipped);
    if (lossy)
        *lossy = dropped || load.skipped[0] ||
                 (loaded && (int)load.saved.header.data_version > world->foundation->schema.data_version);
    tdi_load_end(&load);
    return loaded;
}

bool tdi_persistent_changed(const td_World *world, PersistentWatch *watch) {
    if (!tdi_persistent_any(world))
        return false;
    HashWriter hash;
    tdi_hash_begin(&hash);
    for (int i = 0; i < world->store->singleton_count; i++) {
        const Column *singleton = &world->store->singletons[i];
        if (!singleton->type->persistent)
            continue;
        tdi_write_text(&hash.writer, singleton->type->name);
        tdi_write_values(&hash.writer, singleton->type, singleton->data, 1);
    }
    uint64_t before = watch->hash;
    watch->hash = tdi_hash_end(&hash);
    return watch->hash != before;
}
