// The view's copies of assets, such as textures, which count against the budget too.
#include "base/assets/state.h"

#include <stdlib.h>

void tdi_assets_attach(td_Assets *assets, const tdi_Asset *asset, void *copy, size_t size) {
    tdi_Loaded *loaded = (tdi_Loaded *)asset;
    const void *bytes = NULL;
    tdi_mutex_lock(&assets->lock);
    uint64_t frame = tdi_assets_frame(assets);
    if (!tdi_asset_kind_is_simulated(asset->entry->kind) && !loaded->holds && loaded->read < frame) {
        bytes = asset->bytes;
        loaded->asset.bytes = NULL;
        assets->used -= bytes ? asset->size : 0;
    }
    loaded->asset.copy = copy;
    loaded->copy_size += size;
    assets->copied += size;
    tdi_assets_make_room(assets, size, frame - 1);
    tdi_assets_charge(assets, size);
    tdi_assets_unlock(assets);
    free((void *)bytes);
}

void tdi_assets_charge_view(td_Assets *assets, int64_t size) {
    tdi_mutex_lock(&assets->lock);
    if (size > 0)
        tdi_assets_make_room(assets, (size_t)size, tdi_assets_frame(assets) - 1);
    assets->copied += (size_t)size;
    tdi_assets_charge(assets, (size_t)size);
    tdi_assets_unlock(assets);
}

const tdi_AssetOptions *tdi_assets_options(const td_Assets *assets) {
    return &assets->options;
}

void tdi_assets_drop_copies(td_Assets *assets) {
    while (assets->copies) {
        tdi_Loaded *loaded = assets->copies;
        assets->copies = loaded->next;
        tdi_mutex_unlock(&assets->lock);
        if (assets->drop)
            assets->drop(assets->drop_user, loaded->asset.copy);
        tdi_mutex_lock(&assets->lock);
        loaded->next = assets->garbage;
        assets->garbage = loaded;
    }
}

static void discard_copied(td_Assets *assets) {
    for (const tdi_Catalogue *catalogue = assets->catalogue; catalogue; catalogue = catalogue->older)
        for (int i = 0; i < catalogue->slot_count; i++)
            if (catalogue->slots[i].loaded && catalogue->slots[i].loaded->asset.copy)
                tdi_assets_discard(assets, catalogue->slots[i].loaded);
}

void tdi_assets_set_view(td_Assets *assets, tdi_DropCopy *drop, void *user) {
    if (!assets)
        return;
    tdi_mutex_lock(&assets->lock);
    tdi_assets_pause(assets);
    discard_copied(assets);
    tdi_assets_drop_copies(assets);
    assets->drop = drop;
    assets->drop_user = user;
    if (!drop)
        td_hash_map_clear(&assets->keeps);
    tdi_assets_keep_again(assets);
    tdi_assets_resume(assets);
    tdi_assets_unlock(assets);
}
