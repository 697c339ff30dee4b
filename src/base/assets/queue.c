// Loading in the background, most urgent first.
#include "base/assets/state.h"

enum {
    MOST_LOADERS = 4
};

void tdi_assets_enqueue(td_Assets *assets, tdi_Slot *slot, td_Priority priority, bool is_required) {
    if (tdi_slot_touch(slot, tdi_assets_frame(assets)) || slot->failure || slot->is_loading)
        return;
    slot->is_required |= is_required;
    slot->asked = tdi_assets_frame(assets);
    if (slot->queued > priority || !td_ring_push(&assets->queues[priority], (const void *)&slot))
        return;
    if (!slot->queued) {
        assets->wanted++;
        assets->wanted_bytes += slot->item->entry.size;
    }
    slot->queued = (uint8_t)(priority + 1);
}

void tdi_assets_dequeue(td_Assets *assets, tdi_Slot *slot) {
    if (!slot->queued || slot->is_required)
        return;
    slot->queued = 0;
    assets->wanted--;
    assets->wanted_bytes -= slot->item->entry.size;
}

static tdi_Slot *take(td_Assets *assets) {
    tdi_Slot *slot;
    for (int priority = TD_PRIORITY_HIGH; priority >= 0; priority--)
        while (td_ring_pop(&assets->queues[priority], (void *)&slot))
            if (slot->queued == priority + 1)
                return slot;
    return NULL;
}

static bool should_load(td_Assets *assets, tdi_Slot *slot) {
    if (slot->loaded || slot->is_loading || slot->failure)
        return false;
    // A hint takes no room from what was in use when it was given, nor from more urgent hints since.
    size_t size = tdi_asset_loaded_size(&slot->item->entry);
    if (slot->keeps ||
        (size <= assets->options.budget && tdi_assets_make_room(assets, size, slot->asked - 1)))
        return true;
    if (!slot->is_required)
        return false;
    // The view will ask again. If it has moved on from what the last frame drew, there is room by then.
    if (!slot->put_off)
        slot->put_off = slot->asked;
    return slot->put_off < slot->asked;
}

bool tdi_assets_load_next(td_Assets *assets) {
    tdi_Slot *slot = assets->is_paused ? NULL : take(assets);
    if (!slot)
        return false;
    bool is_due = should_load(assets, slot);
    slot->queued = 0;
    slot->is_required = false;
    if (is_due) {
        slot->put_off = 0;
        tdi_assets_load(assets, slot);
    }
    assets->wanted--;
    assets->done_bytes += slot->item->entry.size;
    return true;
}

void tdi_assets_settle(td_Assets *assets) {
    if (!assets->options.is_synchronous)
        return;
    tdi_mutex_lock(&assets->lock);
    while (assets->wanted)
        if (!tdi_assets_load_next(assets))
            tdi_assets_wait(assets);
    tdi_assets_unlock(assets);
}

static void run_loader(void *user) {
    td_Assets *assets = user;
    tdi_mutex_lock(&assets->lock);
    while (assets->jobs && tdi_assets_load_next(assets))
        ;
    assets->loaders--;
    tdi_assets_unlock(assets);
}

// Half of the threads at most, so that other background work has some.
void tdi_assets_start_loaders(td_Assets *assets) {
    int most = (td_jobs_thread_count(assets->jobs) + 1) / 2;
    while (assets->jobs && assets->loaders < assets->wanted && assets->loaders < most &&
           assets->loaders < MOST_LOADERS &&
           td_jobs_submit_background(assets->jobs, run_loader, assets, &assets->counter))
        assets->loaders++;
}

void tdi_assets_walk(td_Assets *assets, tdi_Slot *root, tdi_SlotVisit *visit, void *user) {
    td_Array *stack = &assets->walk_stack;
    if (++assets->walk == 0)
        assets->walk = 1;
    root->walk = assets->walk;
    tdi_Slot *slot = root;
    do {
        visit(assets, slot, user);
        const tdi_AssetEntry *entry = &slot->item->entry;
        for (int i = assets->drop ? entry->need_count - 1 : -1; i >= 0; i--) {
            tdi_Slot *need = tdi_catalogue_slot(assets->catalogue, entry->needs[i]);
            if (need && need->walk != assets->walk && td_array_push(stack, (const void *)&need))
                need->walk = assets->walk;
        }
    } while (td_array_pop(stack, (void *)&slot));
}

static void hint(td_Assets *assets, tdi_Slot *slot, void *priority) {
    tdi_assets_enqueue(assets, slot, *(td_Priority *)priority, false);
}

void tdi_assets_expect(td_Assets *assets, td_Asset id, td_Priority priority) {
    if (!assets)
        return;
    tdi_mutex_lock(&assets->lock);
    tdi_Slot *slot = tdi_catalogue_slot(assets->catalogue, id);
    if (slot) {
        tdi_assets_walk(assets, slot, hint, &priority);
        tdi_assets_start_loaders(assets);
    }
    tdi_assets_unlock(assets);
}

// Logs this thread's message, the first time for each id since the last mount. It gives up the lock.
static tdi_AssetState report(td_Assets *assets, td_Asset id) {
    bool is_news = !td_hash_map_get(&assets->reported, &id) && td_hash_map_put(&assets->reported, &id, NULL);
    tdi_assets_unlock(assets);
    if (is_news)
        td_log(TD_LOG_WARNING, "%s", td_error());
    return TDI_ASSET_FAILED;
}

static tdi_AssetState ask_for(td_Assets *assets, tdi_Slot *slot) {
    uint64_t frame = tdi_assets_frame(assets);
    while (assets->options.is_synchronous && !tdi_slot_touch(slot, frame) && !slot->failure) {
        if (slot->is_loading)
            tdi_assets_wait(assets);
        else
            tdi_assets_load(assets, slot);
    }
    tdi_assets_enqueue(assets, slot, TD_PRIORITY_HIGH, true);
    if (!atomic_exchange(&slot->are_needs_wanted, true))
        tdi_assets_walk(assets, slot, hint, &(td_Priority){TD_PRIORITY_NORMAL});
    tdi_assets_start_loaders(assets);
    return slot->loaded ? TDI_ASSET_READY : slot->failure ? TDI_ASSET_FAILED : TDI_ASSET_LOADING;
}

// Whether an id that no pack has was warned of, here or by the cook.
static bool was_missed(td_Assets *assets, td_Asset id) {
    tdi_mutex_lock(&assets->lock);
    bool was = td_hash_map_get(&assets->reported, &id) || tdi_catalogue_missing_path(assets->catalogue, id);
    tdi_mutex_unlock(&assets->lock);
    return was;
}

tdi_AssetState tdi_assets_peek(td_Assets *assets, td_Asset id, td_AssetKind kind, const tdi_Asset **asset) {
    tdi_Slot *slot = tdi_catalogue_slot(tdi_assets_catalogue(assets), id);
    *asset = NULL;
    // Drawing a placeholder is no refused call, so it leaves no message.
    if (!slot && assets && !tdi_asset_kind_is_simulated(kind) && was_missed(assets, id))
        return TDI_ASSET_FAILED;
    bool is_right = tdi_slot_is(slot, id, kind);
    if (is_right && atomic_load_explicit(&slot->are_needs_wanted, memory_order_relaxed) &&
        tdi_slot_touch(slot, tdi_assets_frame(assets))) {
        *asset = &slot->loaded->asset;
        return TDI_ASSET_READY;
    }
    if (!assets)
        return TDI_ASSET_FAILED;
    tdi_mutex_lock(&assets->lock);
    tdi_AssetState state = is_right ? ask_for(assets, slot) : TDI_ASSET_FAILED;
    if (state == TDI_ASSET_FAILED) {
        if (is_right)
            td_error_set("%s", slot->failure);
        return report(assets, id);
    }
    if (state == TDI_ASSET_READY)
        *asset = &slot->loaded->asset;
    tdi_assets_unlock(assets);
    return state;
}
