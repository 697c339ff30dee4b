// What the view may know of loading.
#include "base/assets/state.h"

static void note_state(td_Assets *assets, tdi_Slot *slot, void *seen) {
    (void)assets;
    td_AssetState state = slot->loaded                       ? TD_ASSET_READY
                          : slot->failure                    ? TD_ASSET_FAILED
                          : slot->queued || slot->is_loading ? TD_ASSET_LOADING
                                                             : TD_ASSET_UNLOADED;
    ((bool *)seen)[state] = true;
}

td_AssetState tdi_assets_state(td_Assets *assets, td_Asset id) {
    tdi_Slot *slot = tdi_catalogue_slot(tdi_assets_catalogue(assets), id);
    if (!slot)
        return TD_ASSET_FAILED;
    bool seen[TD_ASSET_FAILED + 1] = {0};
    tdi_mutex_lock(&assets->lock);
    tdi_assets_walk(assets, slot, note_state, seen);
    tdi_assets_unlock(assets);
    return seen[TD_ASSET_LOADING]    ? TD_ASSET_LOADING
           : seen[TD_ASSET_FAILED]   ? TD_ASSET_FAILED
           : seen[TD_ASSET_UNLOADED] ? TD_ASSET_UNLOADED
                                     : TD_ASSET_READY;
}

td_Loading tdi_assets_loading(td_Assets *assets) {
    if (!assets)
        return (td_Loading){.progress = 1};
    tdi_mutex_lock(&assets->lock);
    float part = (float)((double)assets->done_bytes / (double)(assets->wanted_bytes + 1));
    td_Loading loading = {.progress = !assets->wanted ? 1
                                      : part < 0.999f ? part
                                                      : 0.999f,
                          .waiting = assets->wanted,
                          .loaded = assets->loaded_count,
                          .used = assets->used,
                          .on_gpu = assets->copied,
                          .peak = assets->peak,
                          .budget = assets->options.budget};
    tdi_assets_unlock(assets);
    return loading;
}

void tdi_assets_set_budget(td_Assets *assets, size_t bytes) {
    tdi_mutex_lock(&assets->lock);
    assets->options.budget = bytes;
    tdi_assets_unlock(assets);
}
