// The keys of game.json that concern assets. The cook reads the rest of "assets".
#include "host/game/manifest.h"

#include "base/assets/path.h"
#include "host/cook/pattern.h"
#include "host/files/text_file.h"

static bool read_listed(const tdi_Json *json, bool (*check)(const char *text), tdi_Listed *listed) {
    if (!json->value)
        return true;
    listed->line = tdi_text_line(json->file->text, json->start);
    return tdi_json_text(json, &listed->text) && (check(listed->text) || tdi_json_blame(json));
}

static bool read_list(const tdi_Json *json, bool (*check)(const char *text), tdi_Listed *list, int *count) {
    if (tdi_json_item_count(json) > TDI_MAX_LISTED)
        return tdi_json_expected(json, "at most %d entries", TDI_MAX_LISTED);
    for (; *count < tdi_json_item_count(json); ++*count) {
        tdi_Json item = tdi_json_item(json, *count);
        if (!read_listed(&item, check, &list[*count]))
            return false;
    }
    return true;
}

static bool check_path(const char *text) {
    char path[TD_MAX_ASSET_PATH];
    return tdi_asset_path_tidy(NULL, text, path) &&
           (!tdi_asset_path_leaves(path) ||
            td_error_set("\"%s\" leaves the game's folder; expected a file inside it", text));
}

bool tdi_manifest_read_assets(tdi_Manifest *manifest, const tdi_Json *root) {
    static const char *const keys[] = {"memory_mib", "pixels_per_metre", "settings", "profiles", "rules",
                                       NULL};
    tdi_Json assets = tdi_json_member(root, "assets"), scene = tdi_json_member(root, "scene");
    tdi_Json include = tdi_json_member(root, "include"), packs = tdi_json_member(root, "packs");
    int mebibytes = TDI_ASSET_MEBIBYTES;
    bool ok = tdi_json_object(&assets, keys) && tdi_json_int(&assets, "memory_mib", 1, 1 << 20, &mebibytes);
    manifest->asset_memory = (size_t)mebibytes << 20;
    return ok && read_listed(&scene, check_path, &manifest->scene) &&
           read_list(&include, tdi_pattern_check, manifest->include, &manifest->include_count) &&
           read_list(&packs, check_path, manifest->packs, &manifest->pack_count);
}
