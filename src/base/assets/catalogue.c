#include "base/assets/catalogue.h"

#include "base/assets/heap.h"
#include "base/assets/kinds/image.h"
#include "base/assets/pack_format.h"

#include <string.h>

enum {
    MOST_PATHS = 1 << 28
};

static bool has_path(const tdi_AssetEntry *entry, const char *path) {
    bool has = strcmp(entry->path, path) == 0;
    for (int i = 0; !has && i < entry->former_count; i++)
        has = strcmp(entry->former_paths[i], path) == 0;
    return has;
}

// Where the path is, or would go.
static tdi_PathPlace *path_place(const tdi_Catalogue *catalogue, const char *path, uint32_t *tag) {
    uint64_t hash = tdi_pack_hash(path, strlen(path), 0);
    *tag = (uint32_t)(hash >> 32);
    for (uint32_t at = (uint32_t)hash;; at++) {
        tdi_PathPlace *place = &catalogue->by_path[at & catalogue->path_mask];
        if (!place->slot ||
            (place->tag == *tag && has_path(&catalogue->slots[place->slot - 1].item->entry, path)))
            return place;
    }
}

tdi_Slot *tdi_catalogue_find(const tdi_Catalogue *catalogue, const char *path) {
    uint32_t tag, number = catalogue ? path_place(catalogue, path, &tag)->slot : 0;
    return number ? &catalogue->slots[number - 1] : NULL;
}

const char *tdi_catalogue_missing_path(const tdi_Catalogue *catalogue, td_Asset id) {
    uint32_t number = catalogue ? *tdi_catalogue_id_place(catalogue, id) : 0;
    const char *path = number ? catalogue->slots[number - 1].missing_path : NULL;
    return path && !tdi_catalogue_find(catalogue, path) ? path : NULL;
}

static void add_items(tdi_Catalogue *catalogue, tdi_Pack *pack) {
    for (tdi_PackItem *item = pack->items; item < pack->items + pack->count; item++) {
        uint32_t *place = tdi_catalogue_id_place(catalogue, item->entry.id);
        if (!*place)
            *place = (uint32_t)++catalogue->slot_count;
        tdi_Slot *slot = &catalogue->slots[*place - 1];
        slot->id = item->entry.id;
        slot->item = item->entry.kind == TD_ASSET_NONE ? NULL : item;
        slot->pack = pack;
        slot->missing_path =
            !slot->item && item->entry.note[0] == TDI_NOTE_IS_MISSING ? item->entry.path : NULL;
    }
}

static int pack_number(const tdi_Catalogue *catalogue, const tdi_Pack *pack) {
    int number = 0;
    while (catalogue->packs[number] != pack)
        number++;
    return number;
}

// A mod that was cooked without the game's list of ids knows an asset only by its path. The later file
// takes over the first id, and both ids find it.
static void merge(const tdi_Catalogue *catalogue, uint32_t first_number, tdi_Slot *second) {
    tdi_Slot *first = &catalogue->slots[first_number - 1];
    if (pack_number(catalogue, second->pack) >= pack_number(catalogue, first->pack)) {
        first->item = second->item;
        first->pack = second->pack;
        first->item->entry.id = first->id;
    }
    second->item = NULL;
    second->stands_for = first_number;
}

static void add_paths(const tdi_Catalogue *catalogue) {
    uint32_t tag;
    for (int i = 0; i < catalogue->slot_count; i++) {
        tdi_Slot *slot = &catalogue->slots[i];
        tdi_PathPlace *place = slot->item ? path_place(catalogue, slot->item->entry.path, &tag) : NULL;
        if (place && place->slot)
            merge(catalogue, place->slot, slot);
        else if (place)
            *place = (tdi_PathPlace){tag, (uint32_t)i + 1};
    }
    for (int i = catalogue->slot_count - 1; i >= 0; i--) {
        const tdi_PackItem *item = catalogue->slots[i].item;
        for (int former = 0; item && former < item->entry.former_count; former++) {
            tdi_PathPlace *place = path_place(catalogue, item->entry.former_paths[former], &tag);
            if (!place->slot)
                *place = (tdi_PathPlace){tag, (uint32_t)i + 1};
        }
    }
}

// A sum, so that it does not matter which pack holds what.
static uint64_t simulated_hash(const tdi_Catalogue *catalogue) {
    uint64_t sum = 0;
    for (int i = 0; i < catalogue->slot_count; i++) {
        const tdi_PackItem *item = catalogue->slots[i].item;
        const char *path = item ? item->entry.path : catalogue->slots[i].missing_path;
        // Of any asset, rules can read the path and whether it is there.
        if (path)
            sum += tdi_pack_hash(path, strlen(path), catalogue->slots[i].id + !item);
        if (item && item->entry.kind == TD_ASSET_IMAGE)
            sum += tdi_image_simulated_hash(&item->entry);
        if (!item || !tdi_asset_kind_is_simulated(item->entry.kind))
            continue;
        const uint64_t facts[] = {item->entry.id, item->entry.kind, item->entry.hash};
        sum += tdi_pack_hash(item->entry.note, TDI_ASSET_NOTE_SIZE, tdi_pack_hash(facts, sizeof facts, 0));
    }
    return sum;
}

static uint32_t mask_for(size_t count) {
    uint32_t size = 2;
    while (size < 2 * count)
        size *= 2;
    return size - 1;
}

static bool fill(tdi_Catalogue *catalogue, const char *const *packs, int count) {
    size_t items = 0, paths = 0;
    if (!(catalogue->packs = tdi_assets_zeroed((size_t)count, sizeof(tdi_Pack *))))
        return false;
    for (int i = 0; i < count; i++) {
        tdi_Pack *pack = tdi_pack_open(packs[i]);
        if (!pack)
            return false;
        catalogue->packs[catalogue->pack_count++] = pack;
        items += (size_t)pack->count;
        for (int item = 0; item < pack->count; item++)
            paths += 1 + (size_t)pack->items[item].entry.former_count;
    }
    if (paths > MOST_PATHS)
        return td_error_set("the packs hold %zu paths; expected at most %d", paths, MOST_PATHS);
    catalogue->id_mask = mask_for(items);
    catalogue->path_mask = mask_for(paths);
    if (!(catalogue->slots = tdi_assets_zeroed(items, sizeof(tdi_Slot))) ||
        !(catalogue->by_id = tdi_assets_zeroed(catalogue->id_mask + 1, sizeof(uint32_t))) ||
        !(catalogue->by_path = tdi_assets_zeroed(catalogue->path_mask + 1, sizeof(tdi_PathPlace))))
        return false;
    for (int i = 0; i < count; i++)
        add_items(catalogue, catalogue->packs[i]);
    add_paths(catalogue);
    catalogue->simulated_hash = simulated_hash(catalogue);
    return true;
}

tdi_Catalogue *tdi_catalogue_open(const char *const *packs, int count) {
    tdi_Catalogue *catalogue = tdi_assets_zeroed(1, sizeof *catalogue);
    if (!catalogue || fill(catalogue, packs, count))
        return catalogue;
    tdi_catalogue_close(catalogue);
    return NULL;
}

void tdi_catalogue_close(tdi_Catalogue *catalogue) {
    for (int i = 0; i < catalogue->slot_count; i++)
        free(catalogue->slots[i].failure);
    for (int i = 0; i < catalogue->pack_count; i++)
        tdi_pack_leave(catalogue->packs[i]);
    free(catalogue->slots);
    free(catalogue->by_id);
    free(catalogue->by_path);
    free((void *)catalogue->packs);
    free(catalogue);
}

bool tdi_slot_loads_as(const tdi_Slot *slot, const tdi_Slot *other) {
    const tdi_AssetEntry *a = &slot->item->entry, *b = other ? &other->item->entry : NULL;
    return b && a->id == b->id && a->kind == b->kind && a->size == b->size && a->hash == b->hash &&
           memcmp(a->note, b->note, sizeof a->note) == 0;
}
