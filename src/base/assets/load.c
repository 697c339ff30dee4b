// Loading on the calling thread.
#include "base/assets/heap.h"
#include "base/assets/state.h"
#include "base/platform/clock.h"
#include "base/profile/zone.h"

#include <string.h>

static _Thread_local tdi_AssetVisit *this_visit;

static void *unpack(td_Assets *assets, const tdi_Slot *slot) {
    tdi_Unpacker unpacker =
        assets->unpacker_count ? assets->unpackers[--assets->unpacker_count] : (tdi_Unpacker){0};
    tdi_assets_unlock(assets);
    void *bytes;
    {
        TDI_ZONE("load an asset");
        if (assets->options.slow_ms)
            tdi_sleep_ns(assets->options.slow_ms * UINT64_C(1000000));
        bytes = tdi_pack_load(slot->pack, slot->item, &unpacker);
    }
    tdi_mutex_lock(&assets->lock);
    if (assets->unpacker_count < TDI_MOST_UNPACKERS)
        assets->unpackers[assets->unpacker_count++] = unpacker;
    else
        tdi_unpacker_free(&unpacker);
    return bytes;
}

// A picture that the view has taken is loaded already, but for its bytes.
static bool install(td_Assets *assets, tdi_Slot *slot, void *bytes, size_t size) {
    if (!slot->loaded) {
        if (!(slot->loaded = tdi_assets_zeroed(1, sizeof(tdi_Loaded))))
            return false;
        *slot->loaded = (tdi_Loaded){{.entry = &slot->item->entry, .size = size}, slot, slot->pack};
        slot->pack->users++;
        assets->loaded_count++;
    }
    slot->loaded->asset.bytes = bytes;
    atomic_store(&slot->used, tdi_assets_frame(assets));
    tdi_assets_list(assets, slot);
    return true;
}

void tdi_assets_load(td_Assets *assets, tdi_Slot *slot) {
    size_t size = tdi_asset_loaded_size(&slot->item->entry);
    size = size > TDI_MAX_ASSET_SIZE ? 0 : size; // it is going to fail
    // What the last frame drew, this one may yet draw.
    tdi_assets_make_room(assets, size, tdi_assets_frame(assets) - (assets->drop != NULL));
    tdi_assets_charge(assets, size);
    slot->is_loading = true;
    assets->loads++;
    void *bytes = unpack(assets, slot);
    if (!bytes || !install(assets, slot, bytes, size)) {
        free(bytes);
        assets->used -= size;
        slot->failure = strdup(td_error());
    }
    slot->is_loading = false;
    assets->loads--;
    tdi_assets_announce(assets);
}

bool tdi_slot_is(const tdi_Slot *slot, td_Asset id, td_AssetKind kind) {
    if (TD_LIKELY(slot && slot->item->entry.kind == kind))
        return true;
    const char *expected = tdi_asset_loader(kind)->name;
    if (slot)
        return td_error_set("\"%s\" is a %s; expected a %s", slot->item->entry.path,
                            tdi_asset_loader(slot->item->entry.kind)->name, expected);
    if (id == 0)
        return td_error_set("the asset is null; expected a %s", expected);
    return td_error_set("no pack has the asset @%llx; expected a %s that the game includes",
                        (unsigned long long)id, expected);
}

// The slot is looked up afresh after each wait, in which there may have been a mount.
static tdi_Loaded *obtain(td_Assets *assets, td_Asset id, td_AssetKind kind, bool is_former) {
    for (bool has_tried = false;;) {
        const tdi_Catalogue *catalogue = assets->catalogue;
        tdi_Slot *slot = tdi_catalogue_slot(is_former ? catalogue->older : catalogue, id);
        if (!tdi_slot_is(slot, id, kind))
            return NULL;
        if (tdi_slot_touch(slot, tdi_assets_frame(assets)) && slot->loaded->asset.bytes) {
            slot->loaded->read = tdi_assets_frame(assets);
            return slot->loaded;
        }
        if (slot->failure)
            td_error_set("%s", slot->failure);
        if (slot->failure || has_tried)
            return NULL;
        has_tried = !slot->is_loading && !assets->is_paused;
        if (has_tried) {
            tdi_assets_load(assets, slot);
        } else {
            TDI_SPAN(TDI_SPAN_WAIT, "wait for an asset");
            tdi_assets_wait(assets);
        }
    }
}

void tdi_assets_begin_visit(td_Assets *assets, tdi_AssetVisit *visit) {
    *visit = (tdi_AssetVisit){
        assets, td_hash_map(td_system_allocator(), sizeof(td_Asset), sizeof(tdi_Asset *)), this_visit};
    this_visit = visit;
    if (!assets)
        return;
    tdi_mutex_lock(&assets->lock);
    assets->holds++;
    tdi_assets_unlock(assets);
}

void tdi_assets_end_visit(tdi_AssetVisit *visit) {
    td_Assets *assets = visit->assets;
    this_visit = visit->outer;
    if (!assets)
        return;
    for (int i = 0; i < visit->held.values.count; i++)
        tdi_assets_let_go(assets, ((const tdi_Asset **)visit->held.values.items)[i]);
    td_hash_map_free(&visit->held);
    tdi_mutex_lock(&assets->lock);
    assets->holds--;
    tdi_assets_unlock(assets);
}

static const tdi_Asset *need_in_visit(tdi_AssetVisit *visit, td_Asset id, td_AssetKind kind) {
    const tdi_Asset **held = (const tdi_Asset **)td_hash_map_get(&visit->held, &id);
    if (held && (*held)->entry->kind == kind)
        return *held;
    if (held) {
        td_error_set("\"%s\" has become another kind of asset during a task", (*held)->entry->path);
        return NULL;
    }
    const tdi_Asset *asset = tdi_assets_hold(visit->assets, id, kind);
    if (!asset || td_hash_map_put(&visit->held, &id, (const void *)&asset))
        return asset;
    tdi_assets_let_go(visit->assets, asset);
    return NULL;
}

const tdi_Asset *tdi_assets_need(td_Assets *assets, td_Asset id, td_AssetKind kind) {
    tdi_Slot *slot = tdi_catalogue_slot(tdi_assets_catalogue(assets), id);
    if (!tdi_slot_is(slot, id, kind))
        return NULL;
    if (TD_UNLIKELY(this_visit) && this_visit->assets == assets)
        return need_in_visit(this_visit, id, kind);
    if (TD_LIKELY(tdi_asset_kind_is_simulated(kind) && tdi_slot_touch(slot, tdi_assets_frame(assets))))
        return &slot->loaded->asset;
    tdi_mutex_lock(&assets->lock);
    tdi_Loaded *loaded = obtain(assets, id, kind, false);
    tdi_assets_unlock(assets);
    return loaded ? &loaded->asset : NULL;
}

const tdi_Asset *tdi_assets_hold(td_Assets *assets, td_Asset id, td_AssetKind kind) {
    if (!assets) {
        tdi_slot_is(NULL, id, kind);
        return NULL;
    }
    tdi_mutex_lock(&assets->lock);
    tdi_Loaded *loaded = obtain(assets, id, kind, false);
    if (loaded) {
        loaded->holds++;
        assets->holds++;
    }
    tdi_assets_unlock(assets);
    return loaded ? &loaded->asset : NULL;
}

void tdi_assets_let_go(td_Assets *assets, const tdi_Asset *asset) {
    if (!asset)
        return;
    tdi_Loaded *loaded = (tdi_Loaded *)asset;
    tdi_mutex_lock(&assets->lock);
    loaded->holds--;
    assets->holds--;
    if (loaded->slot)
        tdi_assets_list(assets, loaded->slot);
    else
        tdi_assets_discard(assets, loaded);
    tdi_assets_unlock(assets);
}

const tdi_Asset *tdi_assets_former(td_Assets *assets, td_Asset id, td_AssetKind kind) {
    if (!assets)
        return NULL;
    tdi_mutex_lock(&assets->lock);
    const tdi_Catalogue *catalogue = assets->catalogue;
    const tdi_Slot *former = assets->has_former ? tdi_catalogue_slot(catalogue->older, id) : NULL;
    tdi_Loaded *loaded =
        former ? obtain(assets, id, kind, !tdi_slot_loads_as(former, tdi_catalogue_slot(catalogue, id)))
               : NULL;
    tdi_assets_unlock(assets);
    return loaded ? &loaded->asset : NULL;
}
