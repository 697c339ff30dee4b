// Assets that the view keeps loaded, with all that they need.
#include "base/assets/state.h"

static void keep(td_Assets *assets, tdi_Slot *slot, void *priority) {
    slot->keeps++;
    if (!slot->loaded)
        tdi_assets_enqueue(assets, slot, *(td_Priority *)priority, false);
}

static void hurry(td_Assets *assets, tdi_Slot *slot, void *priority) {
    if (slot->queued)
        tdi_assets_enqueue(assets, slot, *(td_Priority *)priority, false);
}

static void release(td_Assets *assets, tdi_Slot *slot, void *user) {
    (void)user;
    if (--slot->keeps)
        return;
    tdi_assets_dequeue(assets, slot);
    tdi_assets_list(assets, slot);
    td_ring_push(&assets->released, &(tdi_Release){slot->id, tdi_assets_frame(assets) + TDI_RELEASE_FRAMES});
}

bool tdi_assets_keep(td_Assets *assets, td_Asset id, td_Priority priority) {
    tdi_mutex_lock(&assets->lock);
    tdi_Slot *slot = tdi_catalogue_slot(assets->catalogue, id);
    bool is_new = !td_hash_map_get(&assets->keeps, &id),
         kept = td_hash_map_put(&assets->keeps, &id, &priority);
    if (kept && slot)
        tdi_assets_walk(assets, slot, is_new ? keep : hurry, &priority);
    tdi_assets_start_loaders(assets);
    tdi_assets_unlock(assets);
    return kept;
}

static void release_one(td_Assets *assets, td_Asset id) {
    tdi_Slot *slot = tdi_catalogue_slot(assets->catalogue, id);
    if (td_hash_map_remove(&assets->keeps, &id) && slot)
        tdi_assets_walk(assets, slot, release, NULL);
}

void tdi_assets_release(td_Assets *assets, td_Asset id) {
    tdi_mutex_lock(&assets->lock);
    release_one(assets, id);
    while (!id && assets->keeps.keys.count)
        release_one(assets, *(const td_Asset *)assets->keeps.keys.items);
    tdi_assets_unlock(assets);
}

void tdi_assets_keep_again(td_Assets *assets) {
    const tdi_Catalogue *catalogue = assets->catalogue;
    for (int i = 0; catalogue && i < catalogue->slot_count; i++) {
        catalogue->slots[i].keeps = 0;
        tdi_assets_list(assets, &catalogue->slots[i]);
    }
    const td_Asset *ids = assets->keeps.keys.items;
    td_Priority *priorities = assets->keeps.values.items;
    for (int i = 0; i < assets->keeps.keys.count; i++) {
        tdi_Slot *slot = tdi_catalogue_slot(catalogue, ids[i]);
        if (slot)
            tdi_assets_walk(assets, slot, keep, &priorities[i]);
    }
}
