// Natives for loading assets ahead of their use.
#include "tandem/loading.h"

#include "host/script/view/state.h"

static void tdi_view_loading(const td_Engine *engine, td_Loading *loading) {
    *loading = td_engine_loading(engine);
}

static int tdi_view_asset_state(const td_Engine *engine, td_Asset asset) {
    return (int)td_engine_asset_state(engine, asset);
}

static void tdi_view_sound_data(td_Engine *engine, td_Asset sound, td_SoundData *data) {
    *data = td_engine_sound_data(engine, sound);
}

TDI_NATIVES(view_loading) = {
    TDI_NATIVE(void, tdi_view_sound_data, td_Engine *, td_Asset, td_SoundData *),
    TDI_NATIVE(bool, td_engine_preload, td_Engine *, td_Asset, td_Priority),
    TDI_NATIVE(bool, td_engine_keep, td_Engine *, td_Asset, td_Priority),
    TDI_NATIVE(bool, td_engine_release, td_Engine *, td_Asset),
    TDI_NATIVE(bool, td_engine_set_asset_budget, td_Engine *, size_t),
    TDI_NATIVE(int, tdi_view_asset_state, const td_Engine *, td_Asset),
    TDI_NATIVE(void, tdi_view_loading, const td_Engine *, td_Loading *),
    {0},
};
