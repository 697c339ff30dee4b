// Finding a game's folder, and saying why one is no game.
#include "host/game/manifest.h"

#include <string.h>

#define EXPECTED "expected a folder with a " TDI_RULES_FILE " or a " TDI_MANIFEST_FILE

static bool equals_in_any_case(const char *name, const char *lower) {
    for (; *name; name++, lower++)
        if ((*name >= 'A' && *name <= 'Z' ? *name - 'A' + 'a' : *name) != *lower)
            return false;
    return !*lower;
}

// Goes by the listing, so that wrong letter case is the same on every system.
static const char *find_entry(const tdi_FolderList *list, const char *name, bool in_any_case) {
    for (const tdi_FolderEntry *entry = list->entries; entry < list->entries + list->count; entry++)
        if (in_any_case ? equals_in_any_case(entry->name, name) : strcmp(entry->name, name) == 0)
            return entry->name;
    return NULL;
}

bool tdi_manifest_add_slip(const tdi_Manifest *manifest) {
    static const char *const slips[] = {TDI_RULES_FILE, "sim.lua.txt", "main.lua", "game.lua", "init.lua"};
    tdi_FolderList list;
    if (!tdi_folder_list(manifest->folder, &list))
        return false;
    const char *slip = NULL;
    for (int i = 0; !slip && i < TD_COUNT(slips); i++)
        slip = find_entry(&list, slips[i], true);
    if (slip)
        td_error_set("%s; if %s holds the rules, rename it to " TDI_RULES_FILE, td_error(), slip);
    tdi_folder_list_free(&list);
    return false;
}

static bool check_case(const tdi_Manifest *manifest, const tdi_FolderList *list, const char *name) {
    const char *found = find_entry(list, name, true);
    return !found || find_entry(list, name, false) ||
           td_error_set("%s/%s would be ignored, since letter case matters; rename it to %s",
                        manifest->folder, found, name);
}

static bool survey(tdi_Manifest *manifest) {
    tdi_FolderList list;
    if (!tdi_folder_list(manifest->folder, &list))
        return false;
    manifest->has_file = find_entry(&list, TDI_MANIFEST_FILE, false);
    manifest->has_lua_rules = find_entry(&list, TDI_RULES_FILE, false);
    manifest->has_lua_view = find_entry(&list, TDI_VIEW_FILE, false);
    bool ok = check_case(manifest, &list, TDI_MANIFEST_FILE) && check_case(manifest, &list, TDI_RULES_FILE) &&
              check_case(manifest, &list, TDI_VIEW_FILE);
    tdi_folder_list_free(&list);
    if (!ok || manifest->has_file || manifest->has_lua_rules)
        return ok;
    td_error_set("%s is not a game: it has no " TDI_RULES_FILE " and no " TDI_MANIFEST_FILE,
                 manifest->folder);
    return tdi_manifest_add_slip(manifest);
}

bool tdi_manifest_locate(tdi_Manifest *manifest, const char *game) {
    tdi_FileInfo info;
    if (!tdi_file_info(game, &info))
        return td_error_set("there is no game at '%s'; " EXPECTED, game);
    const char *file = tdi_path_last_part(game);
    if (!info.is_folder && strcmp(file, TDI_MANIFEST_FILE) != 0 && strcmp(file, TDI_RULES_FILE) != 0)
        return td_error_set("%s is not a game; " EXPECTED, game);
    int length = (int)(info.is_folder ? strlen(game) : (size_t)(file - game));
    while (length > 1 && strchr(TDI_PATH_SEPARATORS, game[length - 1]))
        length--;
    // The compiler would take a path that starts with one of these for an option.
    const char *prefix = length == 0 ? "." : strchr("-@", game[0]) ? "./" : "";
    return tdi_path_format(manifest->folder, "%s%.*s", prefix, length, game) &&
           tdi_path_format(manifest->path, "%s/" TDI_MANIFEST_FILE, manifest->folder) &&
           tdi_path_absolute(manifest->folder, manifest->absolute_folder) && survey(manifest);
}
