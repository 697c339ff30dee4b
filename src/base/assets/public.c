// tandem/assets.h.
#include "base/assets/manager.h"
#include "base/core/check.h"

td_Asset td_asset_find(const td_Assets *assets, const char *path) {
    return TDI_GIVEN(path) ? tdi_assets_find(assets, path) : 0;
}

const char *td_asset_path(const td_Assets *assets, td_Asset asset) {
    const tdi_AssetEntry *entry = tdi_assets_entry(assets, asset);
    const char *path = entry ? entry->path : tdi_assets_exact_path(assets, asset);
    if (!path)
        td_error_set("%s: no pack has the asset @%llx", __func__, (unsigned long long)asset);
    return path;
}

td_AssetKind td_asset_kind(const td_Assets *assets, td_Asset asset) {
    const tdi_AssetEntry *entry = tdi_assets_entry(assets, asset);
    return entry ? entry->kind : TD_ASSET_NONE;
}

const void *td_asset_bytes(const td_Assets *assets, td_Asset asset, size_t *size) {
    const tdi_Asset *file = tdi_assets_need((td_Assets *)assets, asset, TD_ASSET_BYTES);
    if (size)
        *size = file ? file->size : 0;
    if (!file)
        td_error_set("%s: %s", __func__, td_error());
    return file ? file->bytes : NULL;
}

static bool check_packs(const char *const *packs, int count) {
    if (count < 0)
        return td_error_set("td_assets_open: count is %d; expected 0 or more", count);
    for (int i = 0; i < count; i++)
        if (!packs || !packs[i])
            return td_error_set("td_assets_open: packs[%d] is null", i);
    return true;
}

td_Assets *td_assets_open(const char *const *packs, int count, size_t budget) {
    td_Assets *assets = check_packs(packs, count) ? tdi_assets_create(&(tdi_AssetOptions){budget}) : NULL;
    if (!assets || tdi_assets_mount(assets, packs, count, NULL))
        return assets;
    tdi_assets_destroy(assets);
    return NULL;
}

void td_assets_tidy(td_Assets *assets) {
    tdi_assets_tidy(assets);
}

void td_assets_close(td_Assets *assets) {
    tdi_assets_destroy(assets);
}
