// The loader of each kind.
#include "base/assets/kinds/image.h"
#include "base/assets/kinds/map.h"
#include "base/assets/kinds/scene.h"
#include "base/assets/kinds/sheet.h"
#include "base/assets/kinds/sound.h"
#include "base/assets/kinds/tree.h"

static const tdi_AssetLoader *const loaders[TDI_ASSET_KINDS] = {
    [TD_ASSET_NONE] = &(const tdi_AssetLoader){"nothing"},

    [TD_ASSET_BYTES] = &(const tdi_AssetLoader){"raw file"},

    [TD_ASSET_IMAGE] = &tdi_image_loader,

    [TD_ASSET_SHEET] = &tdi_sheet_loader,

    [TD_ASSET_MAP] = &tdi_map_loader,

    [TD_ASSET_SCENE] = &tdi_scene_loader,

    [TD_ASSET_TABLE] = &tdi_table_loader,

    [TD_ASSET_SOUND] = &tdi_sound_loader,
};

const tdi_AssetLoader *tdi_asset_loader(td_AssetKind kind) {
    return loaders[kind];
}
