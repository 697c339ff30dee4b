// The manager's life, its lock, and what it knows without loading.
#include "base/assets/heap.h"
#include "base/assets/state.h"

static int compare_ages(const void *a, const void *b, void *user) {
    (void)user;
    uint64_t left = ((const tdi_Age *)a)->used, right = ((const tdi_Age *)b)->used;
    return (left > right) - (left < right);
}

td_Assets *tdi_assets_create(const tdi_AssetOptions *options) {
    td_Assets *assets = tdi_assets_zeroed(1, sizeof *assets);
    if (!assets)
        return NULL;
    td_Allocator *heap = td_system_allocator();
    if (options)
        assets->options = *options;
    if (assets->options.budget == 0)
        assets->options.budget = TDI_DEFAULT_ASSET_BUDGET;
    assets->frame = 1;
    assets->users = 1;
    for (int i = 0; i < TDI_PRIORITIES; i++)
        assets->queues[i] = td_ring(heap, sizeof(tdi_Slot *));
    assets->walk_stack = td_array(heap, sizeof(tdi_Slot *));
    assets->keeps = td_hash_map(heap, sizeof(td_Asset), sizeof(td_Priority));
    assets->released = td_ring(heap, sizeof(tdi_Release));
    assets->reported = td_hash_map(heap, sizeof(td_Asset), 0);
    assets->by_age = td_heap(heap, sizeof(tdi_Age), compare_ages, NULL);
    return assets;
}

void tdi_assets_destroy(td_Assets *assets) {
    if (!assets)
        return;
    tdi_assets_set_jobs(assets, NULL);
    if (assets->drop)
        tdi_assets_set_view(assets, NULL, NULL);
    tdi_mutex_lock(&assets->hook_lock);
    assets->explain = NULL;
    assets->options.stand_in = NULL;
    tdi_mutex_unlock(&assets->hook_lock);
    tdi_assets_leave(assets);
}

void tdi_assets_join(td_Assets *assets) {
    if (assets)
        assets->users++;
}

void tdi_assets_leave(td_Assets *assets) {
    if (!assets || atomic_fetch_sub(&assets->users, 1) > 1)
        return;
    tdi_mutex_lock(&assets->lock);
    tdi_assets_close_catalogues(assets, assets->catalogue);
    tdi_assets_drop_copies(assets);
    tdi_assets_unlock(assets);
    for (int i = 0; i < assets->unpacker_count; i++)
        tdi_unpacker_free(&assets->unpackers[i]);
    for (int i = 0; i < TDI_PRIORITIES; i++)
        td_ring_free(&assets->queues[i]);
    td_array_free(&assets->walk_stack);
    td_hash_map_free(&assets->keeps);
    td_ring_free(&assets->released);
    td_hash_map_free(&assets->reported);
    td_heap_free(&assets->by_age);
    free(assets);
}

static void free_garbage(void *list) {
    for (tdi_Loaded *garbage = list, *next; garbage; garbage = next) {
        next = garbage->next;
        tdi_pack_leave(garbage->pack);
        free((void *)garbage->asset.bytes);
        free(garbage);
    }
}

void tdi_assets_unlock(td_Assets *assets) {
    tdi_Loaded *garbage = assets->garbage;
    assets->garbage = NULL;
    tdi_mutex_unlock(&assets->lock);
    free_garbage(garbage);
}

// Not while loaders run: it might wait behind them, outside the budget.
void tdi_assets_pass_garbage_on(td_Assets *assets) {
    if (assets->garbage && assets->jobs && !assets->loaders &&
        td_jobs_submit_background(assets->jobs, free_garbage, assets->garbage, &assets->counter))
        assets->garbage = NULL;
}

void tdi_assets_wait(td_Assets *assets) {
    unsigned news = assets->news;
    assets->waiters++;
    tdi_assets_unlock(assets);
    tdi_futex_wait(&assets->news, news);
    tdi_mutex_lock(&assets->lock);
    assets->waiters--;
}

void tdi_assets_announce(td_Assets *assets) {
    assets->news++;
    if (assets->waiters)
        tdi_futex_wake_all(&assets->news);
}

void tdi_assets_pause(td_Assets *assets) {
    assets->is_paused = true;
    while (assets->loads)
        tdi_assets_wait(assets);
}

void tdi_assets_resume(td_Assets *assets) {
    assets->is_paused = false;
    tdi_assets_announce(assets);
    tdi_assets_start_loaders(assets);
}

void tdi_assets_set_jobs(td_Assets *assets, td_Jobs *jobs) {
    if (!assets)
        return;
    tdi_mutex_lock(&assets->lock);
    td_Jobs *former = assets->jobs;
    assets->jobs = NULL; // which ends the loaders
    tdi_assets_unlock(assets);
    if (former && !td_jobs_done(&assets->counter))
        td_jobs_wait(former, &assets->counter);
    tdi_mutex_lock(&assets->lock);
    assets->jobs = jobs;
    tdi_assets_start_loaders(assets);
    tdi_assets_unlock(assets);
}

const tdi_AssetEntry *tdi_assets_entry(const td_Assets *assets, td_Asset id) {
    const tdi_Slot *slot = tdi_catalogue_slot(tdi_assets_catalogue(assets), id);
    return slot ? &slot->item->entry : NULL;
}

const tdi_AssetEntry *tdi_assets_next(const td_Assets *assets, int *index) {
    const tdi_Catalogue *catalogue = tdi_assets_catalogue(assets);
    while (catalogue && *index < catalogue->slot_count) {
        const tdi_PackItem *item = catalogue->slots[(*index)++].item;
        if (item)
            return &item->entry;
    }
    return NULL;
}

uint64_t tdi_assets_simulated_hash(const td_Assets *assets) {
    const tdi_Catalogue *catalogue = tdi_assets_catalogue(assets);
    return catalogue ? catalogue->simulated_hash : 0;
}

uint32_t tdi_assets_generation(const td_Assets *assets) {
    return assets ? assets->generation : 0;
}
