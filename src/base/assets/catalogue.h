// What a list of packs holds, once later ones have overridden earlier: a slot an asset, by id and by path.
#pragma once

#include "base/assets/pack_read.h"

typedef struct tdi_Loaded tdi_Loaded;

// The first five never change. The manager's lock guards the rest, but see tdi_slot_touch().
typedef struct tdi_Slot {
    td_Asset id;
    tdi_PackItem *item; // null if it is hidden, or stands for another
    tdi_Pack *pack;
    const char *missing_path; // or null: see TDI_NOTE_IS_MISSING
    uint32_t stands_for;      // a slot's number from 1: this id came with a later file for that one's path

    uint32_t walk;         // the last walk of needs that came here
    _Atomic uint64_t used; // the frame in which it was last asked for; 0 while it is not loaded
    uint64_t asked;        // the frame in which it was last queued
    uint64_t put_off;      // the frame in which the view asked for it and there was no room, or 0
    tdi_Loaded *loaded;
    char *failure;
    uint32_t keeps;
    uint8_t queued;   // its td_Priority plus 1
    bool is_required; // queued, and to be loaded even past the budget
    bool is_loading, is_listed;
    atomic_bool are_needs_wanted;
} tdi_Slot;

typedef struct tdi_PathPlace {
    uint32_t tag;  // of the hash
    uint32_t slot; // from 1
} tdi_PathPlace;

typedef struct tdi_Catalogue tdi_Catalogue;
struct tdi_Catalogue {
    tdi_Slot *slots;
    uint32_t *by_id; // slots from 1
    tdi_PathPlace *by_path;
    uint32_t id_mask, path_mask;
    int slot_count, pack_count;
    tdi_Pack **packs;
    uint64_t simulated_hash;
    tdi_Catalogue *older;
};

tdi_Catalogue *tdi_catalogue_open(const char *const *packs, int count);

// Nothing may be loaded in it.
void tdi_catalogue_close(tdi_Catalogue *catalogue);

// Where the id is in `by_id`, or would go.
static inline uint32_t *tdi_catalogue_id_place(const tdi_Catalogue *catalogue, td_Asset id) {
    for (uint32_t at = (uint32_t)(id * UINT64_C(0x9e3779b97f4a7c15) >> 32);; at++) {
        uint32_t *place = &catalogue->by_id[at & catalogue->id_mask];
        if (!*place || catalogue->slots[*place - 1].id == id)
            return place;
    }
}

// These give null for what is absent or hidden, and for a null catalogue.
static inline tdi_Slot *tdi_catalogue_slot(const tdi_Catalogue *catalogue, td_Asset id) {
    uint32_t number = catalogue ? *tdi_catalogue_id_place(catalogue, id) : 0;
    if (!number)
        return NULL;
    tdi_Slot *slot = &catalogue->slots[number - 1];
    return slot->item ? slot : slot->stands_for ? &catalogue->slots[slot->stands_for - 1] : NULL;
}

tdi_Slot *tdi_catalogue_find(const tdi_Catalogue *catalogue, const char *path);

// The path of a picture or a sound that the game names and lacks.
const char *tdi_catalogue_missing_path(const tdi_Catalogue *catalogue, td_Asset id);

// Whether both, of which the second may be null, give the same bytes.
bool tdi_slot_loads_as(const tdi_Slot *slot, const tdi_Slot *other);
