// tandem/loading.h.
#include "tandem/loading.h"

#include "base/assets/kinds/sound.h"
#include "base/assets/manager.h"
#include "host/loop/engine.h"
#include "sim/world/world.h"

static td_Assets *assets_of(const td_Engine *engine) {
    return engine->world->foundation->assets;
}

static bool check_wish(const td_Engine *engine, const char *caller, td_Asset asset, td_Priority priority) {
    if (!tdi_engine_check(engine, caller))
        return false;
    if ((unsigned)priority > TD_PRIORITY_HIGH)
        return td_error_set("%s: priority is %d; expected a td_Priority", caller, (int)priority);
    return tdi_assets_entry(assets_of(engine), asset) ||
           td_error_set("%s: no pack has the asset @%llx", caller, (unsigned long long)asset);
}

bool td_engine_preload(td_Engine *engine, td_Asset asset, td_Priority priority) {
    if (!check_wish(engine, __func__, asset, priority))
        return false;
    tdi_assets_expect(assets_of(engine), asset, priority);
    tdi_assets_settle(assets_of(engine));
    return true;
}

bool td_engine_keep(td_Engine *engine, td_Asset asset, td_Priority priority) {
    if (!check_wish(engine, __func__, asset, priority) ||
        !tdi_assets_keep(assets_of(engine), asset, priority))
        return false;
    tdi_assets_settle(assets_of(engine));
    return true;
}

bool td_engine_release(td_Engine *engine, td_Asset asset) {
    if (!tdi_engine_check(engine, __func__))
        return false;
    if (assets_of(engine))
        tdi_assets_release(assets_of(engine), asset);
    return true;
}

td_AssetState td_engine_asset_state(const td_Engine *engine, td_Asset asset) {
    return tdi_engine_check(engine, __func__) ? tdi_assets_state(assets_of(engine), asset) : TD_ASSET_FAILED;
}

td_Loading td_engine_loading(const td_Engine *engine) {
    return tdi_assets_loading(tdi_engine_check(engine, __func__) ? assets_of(engine) : NULL);
}

bool td_engine_set_asset_budget(td_Engine *engine, size_t bytes) {
    if (!tdi_engine_check(engine, __func__))
        return false;
    if (bytes == 0)
        return td_error_set("%s: bytes is 0; expected 1 or more", __func__);
    if (assets_of(engine))
        tdi_assets_set_budget(assets_of(engine), bytes);
    return true;
}

td_SoundData td_engine_sound_data(td_Engine *engine, td_Asset sound) {
    if (!tdi_engine_check(engine, __func__))
        return (td_SoundData){0};
    const tdi_Asset *asset;
    tdi_AssetState state = tdi_assets_peek(assets_of(engine), sound, TD_ASSET_SOUND, &asset);
    if (state == TDI_ASSET_LOADING)
        return (td_SoundData){0};
    bool is_missing = state == TDI_ASSET_FAILED;
    const tdi_SoundNote *note = is_missing ? &tdi_beep_note : tdi_sound_note(asset->entry);
    return (td_SoundData){is_missing ? tdi_beep : asset->bytes, (int)note->frames, (int)note->channels,
                          (int)note->rate, is_missing};
}
