// What stays in memory and what goes.
#include "base/assets/heap.h"
#include "base/assets/state.h"
#include "base/platform/clock.h"
#include "base/profile/zone.h"

enum {
    TIDY_STEPS = 256,      // assets that one tidying looks at
    TIDY_BYTES = 8 << 20,  // that it frees for being idle
    TIDY_LOAD_NS = 500000, // for which it loads, where there are no jobs
};

void tdi_assets_charge(td_Assets *assets, size_t size) {
    assets->used += size;
    if (assets->used > assets->peak)
        assets->peak = assets->used;
}

static bool is_pinned(const tdi_Slot *slot) {
    return slot->keeps || slot->loaded->holds;
}

void tdi_assets_list(td_Assets *assets, tdi_Slot *slot) {
    const tdi_Catalogue *catalogue = assets->catalogue;
    if (slot->loaded && !slot->is_listed && !is_pinned(slot) &&
        tdi_catalogue_slot(catalogue, slot->id) == slot)
        slot->is_listed = td_heap_push(&assets->by_age, &(tdi_Age){slot->used, slot});
}

void tdi_assets_discard(td_Assets *assets, tdi_Loaded *loaded) {
    if (loaded->slot) {
        loaded->slot->used = 0;
        loaded->slot->loaded = NULL;
        loaded->slot->are_needs_wanted = false;
        loaded->slot = NULL;
    }
    if (loaded->holds)
        return;
    assets->used -= (loaded->asset.bytes ? loaded->asset.size : 0) + loaded->copy_size;
    assets->copied -= loaded->copy_size;
    assets->loaded_count--;
    tdi_Loaded **list = loaded->asset.copy ? &assets->copies : &assets->garbage;
    loaded->next = *list;
    *list = loaded;
}

// Fails if it has been used since `used`, also at this very moment.
static bool evict(td_Assets *assets, tdi_Slot *slot, uint64_t used) {
    if (is_pinned(slot) || !atomic_compare_exchange_strong(&slot->used, &used, 0))
        return false;
    tdi_assets_discard(assets, slot->loaded);
    return true;
}

// One step towards evicting the oldest. False if nothing is that old.
static bool age(td_Assets *assets, uint64_t before) {
    const tdi_Age *top = td_heap_top(&assets->by_age);
    tdi_Age oldest;
    if (!top || top->used >= before || !td_heap_pop(&assets->by_age, &oldest))
        return false;
    oldest.slot->is_listed = false;
    if (oldest.slot->loaded && !evict(assets, oldest.slot, oldest.used))
        tdi_assets_list(assets, oldest.slot);
    return true;
}

bool tdi_assets_make_room(td_Assets *assets, size_t size, uint64_t before) {
    while (assets->used + size > assets->options.budget)
        if (!age(assets, before))
            return false;
    return true;
}

void tdi_assets_close_catalogues(td_Assets *assets, tdi_Catalogue *newest) {
    for (tdi_Catalogue *older; newest; newest = older) {
        older = newest->older;
        for (int i = 0; i < newest->slot_count; i++)
            if (newest->slots[i].loaded)
                tdi_assets_discard(assets, newest->slots[i].loaded);
        tdi_catalogue_close(newest);
    }
}

static void forget_former(td_Assets *assets) {
    tdi_Catalogue *catalogue = assets->catalogue;
    assets->has_former = false;
    if (!catalogue->older || assets->holds)
        return;
    tdi_assets_close_catalogues(assets, catalogue->older);
    catalogue->older = NULL;
}

static void evict_released(td_Assets *assets, uint64_t frame) {
    size_t least = assets->used > TIDY_BYTES ? assets->used - TIDY_BYTES : 0;
    int left = assets->released.count < TIDY_STEPS ? assets->released.count : TIDY_STEPS;
    for (tdi_Release release; left > 0 && assets->used >= least && td_ring_pop(&assets->released, &release);
         left--) {
        tdi_Slot *slot = tdi_catalogue_slot(assets->catalogue, release.id);
        uint64_t used = slot && !slot->keeps ? slot->used : 0;
        bool stays = used ? !(used < frame && evict(assets, slot, used)) : slot && slot->is_loading;
        if (stays && frame < release.until)
            td_ring_push(&assets->released, &release);
    }
}

static void evict_idle(td_Assets *assets, uint64_t frame) {
    size_t least = assets->used > TIDY_BYTES ? assets->used - TIDY_BYTES : 0;
    for (int i = 0; i < TIDY_STEPS && frame > TDI_IDLE_FRAMES && assets->used >= least; i++)
        if (!age(assets, frame - TDI_IDLE_FRAMES))
            return;
}

// True, once, when what is in use does not fit.
static bool evict_excess(td_Assets *assets, uint64_t frame) {
    for (int i = 0; i < TIDY_STEPS && assets->used > assets->options.budget; i++) {
        if (!age(assets, frame)) {
            bool is_news = !assets->has_warned;
            assets->has_warned = true;
            return is_news;
        }
    }
    return false;
}

static void load_some(td_Assets *assets) {
    uint64_t end = tdi_clock_ns() + TIDY_LOAD_NS;
    while (tdi_assets_load_next(assets) && tdi_clock_ns() < end)
        ;
}

void tdi_assets_tidy(td_Assets *assets) {
    if (!tdi_assets_catalogue(assets))
        return;
    TDI_ZONE("tidy assets");
    tdi_mutex_lock(&assets->lock);
    uint64_t frame = assets->frame;
    forget_former(assets);
    bool is_over = evict_excess(assets, frame);
    evict_released(assets, frame);
    evict_idle(assets, frame);
    assets->frame = frame + 1;
    if (!assets->wanted)
        assets->wanted_bytes = assets->done_bytes = 0;
    else if (!assets->jobs)
        load_some(assets);
    tdi_assets_drop_copies(assets);
    tdi_assets_pass_garbage_on(assets);
    size_t used = assets->used, budget = assets->options.budget;
    tdi_assets_unlock(assets);
    if (is_over)
        td_log(TD_LOG_WARNING, "the assets in use take %zu KB, which is more than the budget of %zu KB",
               (used + 1023) >> 10, budget >> 10);
}
