#include "host/assets/names.h"

#include "base/assets/path.h"
#include "host/cook/rules.h"
#include "host/cook/sources.h"
#include "host/game/manifest.h"

#include <string.h>

#define ENDS_WITH(path, ...) ends_with_any(path, (const char *const[]){__VA_ARGS__, NULL})

static bool ends_with_any(const char *path, const char *const *endings) {
    for (size_t length = strlen(path); *endings; endings++)
        if (length >= strlen(*endings) &&
            tdi_asset_paths_are_alike(path + length - strlen(*endings), *endings))
            return true;
    return false;
}

bool tdi_name_is_lua(const char *path) {
    return ENDS_WITH(path, ".lua");
}

bool tdi_name_is_c(const char *path) {
    return ENDS_WITH(path, ".c", ".h");
}

bool tdi_name_is_of_settings(const char *path) {
    return ENDS_WITH(path, ".settings");
}

bool tdi_name_is_no_asset(const char *path) {
    return strcmp(path, TDI_MANIFEST_FILE) == 0 || strcmp(path, TDI_ID_LIST) == 0 || tdi_name_is_lua(path) ||
           tdi_name_is_c(path) || tdi_name_is_of_settings(path) ||
           ENDS_WITH(path, "~", "#", ".tmp", ".bak", ".swp", ".orig", "thumbs.db", "desktop.ini",
                     ".tiled-project", ".tiled-session");
}

bool tdi_name_is_of_asset(const char *path) {
    return tdi_rules_for(NULL, path).count > 1;
}

bool tdi_name_has_placeholder(const char *path) {
    return tdi_rules_for(NULL, path).rules[0]->has_placeholder;
}

bool tdi_name_is_opaque(const char *path) {
    return ENDS_WITH(path, ".png", ".jpg", ".jpeg", ".jfif", ".wav", ".ogg", ".flac", ".mp3");
}

bool tdi_name_shows_cuts(const char *path) {
    return tdi_name_is_of_asset(path) && !ENDS_WITH(path, ".csv", ".tsv", ".wav", ".ogg", ".flac", ".mp3");
}
