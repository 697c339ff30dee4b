// Changing the packs under a running game.
#include "base/assets/state.h"
#include "base/profile/zone.h"

#include <string.h>

static bool is_same(const tdi_Slot *slot, const tdi_Slot *other) {
    if (!tdi_slot_loads_as(slot, other))
        return false;
    const tdi_AssetEntry *a = &slot->item->entry, *b = &other->item->entry;
    return strcmp(a->path, b->path) == 0 && a->need_count == b->need_count &&
           memcmp(a->needs, b->needs, (size_t)a->need_count * sizeof(td_Asset)) == 0;
}

static bool list_changes(const tdi_Catalogue *before, const tdi_Catalogue *after, td_Array *changed) {
    int count = changed->count;
    bool listed = true;
    for (int i = 0; listed && i < after->slot_count; i++) {
        const tdi_Slot *slot = &after->slots[i];
        if (slot->item && !is_same(slot, tdi_catalogue_slot(before, slot->id)))
            listed = td_array_push(changed, &slot->id);
    }
    for (int i = 0; listed && before && i < before->slot_count; i++) {
        const tdi_Slot *slot = &before->slots[i];
        if (slot->item && !tdi_catalogue_slot(after, slot->id))
            listed = td_array_push(changed, &slot->id);
    }
    if (!listed)
        td_array_resize(changed, count);
    return listed;
}

// Whoever holds an asset may be reading its entry, so that stays the old one, and must be as good.
static void carry_over(tdi_Slot *from, tdi_Slot *to) {
    tdi_Loaded *loaded = from->loaded;
    if (!(loaded->holds ? is_same(from, to) : tdi_slot_loads_as(from, to)))
        return;
    if (!loaded->holds) {
        tdi_pack_leave(loaded->pack);
        loaded->pack = to->pack;
        loaded->pack->users++;
        loaded->asset.entry = &to->item->entry;
    }
    loaded->slot = to;
    to->loaded = loaded;
    to->used = from->used;
    from->loaded = NULL;
    from->used = 0;
}

static void carry_queues_over(td_Assets *assets) {
    assets->wanted = 0;
    assets->wanted_bytes = assets->done_bytes;
    for (int priority = 0; priority < TDI_PRIORITIES; priority++) {
        td_Ring *queue = &assets->queues[priority];
        tdi_Slot *from;
        for (int left = queue->count; left > 0 && td_ring_pop(queue, (void *)&from); left--) {
            tdi_Slot *to = tdi_catalogue_slot(assets->catalogue, from->id);
            if (to && from->queued == priority + 1)
                tdi_assets_enqueue(assets, to, (td_Priority)priority, from->is_required);
        }
    }
}

// What is different stays in the older catalogue, as the former version.
static void replace(td_Assets *assets, tdi_Catalogue *after) {
    tdi_Catalogue *before = after->older = assets->catalogue;
    for (int i = 0; before && i < before->slot_count; i++)
        if (before->slots[i].loaded)
            carry_over(&before->slots[i], tdi_catalogue_slot(after, before->slots[i].id));
    assets->catalogue = after;
    assets->generation++;
    assets->has_former = true;
    td_array_resize(&assets->by_age.items, 0);
    td_hash_map_clear(&assets->reported);
    carry_queues_over(assets);
    tdi_assets_keep_again(assets);
}

bool tdi_assets_mount(td_Assets *assets, const char *const *packs, int count, td_Array *changed) {
    TDI_ZONE("mount packs");
    tdi_Catalogue *after = tdi_catalogue_open(packs, count);
    if (!after)
        return false;
    if (changed && !list_changes(assets->catalogue, after, changed)) {
        tdi_catalogue_close(after);
        return false;
    }
    tdi_mutex_lock(&assets->lock);
    tdi_assets_pause(assets);
    replace(assets, after);
    tdi_assets_resume(assets);
    tdi_assets_unlock(assets);
    return true;
}
