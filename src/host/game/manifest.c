#include "host/game/manifest.h"

#include "base/core/text.h"
#include "host/script/script.h"
#include "tandem/history.h"

#include <stdlib.h>
#include <string.h>

#define FORMAT 1

static const char *entry_name_at(const void *user, int index) {
    return ((const tdi_FolderList *)user)->entries[index].name;
}

// Compares with the folder's listing, so that wrong letter case is the same error on every system.
static bool check_part(const char *folder, const char *part) {
    tdi_FolderList list;
    if (strcmp(part, ".") == 0 || strcmp(part, "..") == 0)
        return true;
    if (!tdi_folder_list(folder, &list))
        return false;
    bool found = false;
    for (int i = 0; i < list.count; i++)
        found |= strcmp(list.entries[i].name, part) == 0;
    if (!found) {
        td_error_set("%s has no '%s'", folder, part);
        tdi_error_add_choices_from(part, entry_name_at, &list, list.count);
    }
    tdi_folder_list_free(&list);
    return found;
}

static bool check_exists(const char *folder, const char *name) {
    char above[TDI_MAX_PATH], part[TDI_MAX_PATH];
    for (const char *at = name; *at; at += strspn(at, "/")) {
        int before = (int)(at - name), length = (int)strcspn(at, "/");
        if (!tdi_path_format(above, "%s%s%.*s", folder, before ? "/" : "", before ? before - 1 : 0, name) ||
            !tdi_path_format(part, "%.*s", length, at) || !check_part(above, part))
            return false;
        at += length;
    }
    return true;
}

static bool read_source(tdi_Manifest *manifest, const tdi_Json *json, bool is_view) {
    const char *name = "";
    if (!tdi_json_text(json, &name))
        return false;
    const char *extension = strrchr(name, '.');
    if (name[0] == '/' || strchr(name, '\\') || !extension || strcmp(extension, ".c") != 0)
        return tdi_json_expected(json, "a .c file's path from the game's folder, with /");
    for (int i = 0; i < manifest->source_count; i++)
        if (strcmp(manifest->sources[i].name, name) == 0)
            return tdi_json_expected(json, "each file once; the view can use all of the simulation's code");
    if (manifest->source_count == TDI_MAX_SOURCES)
        return tdi_json_expected(json, "at most %d files", TDI_MAX_SOURCES);
    manifest->sources[manifest->source_count++] = (tdi_Source){name, is_view};
    return check_exists(manifest->folder, name) || tdi_json_blame(json);
}

static bool read_sources(tdi_Manifest *manifest, const tdi_Json *root) {
    tdi_Json c = tdi_json_member(root, "c");
    if (!tdi_json_object(&c, (const char *[]){"sim", "view", NULL}))
        return false;
    tdi_Json lists[] = {tdi_json_member(&c, "sim"), tdi_json_member(&c, "view")};
    if (tdi_json_item_count(&lists[0]) == 0 && !manifest->has_lua_rules) {
        tdi_json_expected(&lists[0],
                          "the simulation's files, as in \"c\": {\"sim\": [\"sim.c\"]}, or a " TDI_RULES_FILE
                          " beside this file");
        return tdi_manifest_add_slip(manifest);
    }
    for (int list = 0; list < TD_COUNT(lists); list++)
        for (int i = 0; i < tdi_json_item_count(&lists[list]); i++) {
            tdi_Json item = tdi_json_item(&lists[list], i);
            if (!read_source(manifest, &item, list == 1))
                return false;
        }
    return true;
}

static bool read_window(tdi_Manifest *manifest, const tdi_Json *root) {
    tdi_Json window = tdi_json_member(root, "window"), cap = tdi_json_member(&window, "frame_cap");
    int *frame_cap = &manifest->engine.frame_cap;
    if (!tdi_json_object(&window, (const char *[]){"width", "height", "vsync", "frame_cap", NULL}))
        return false;
    if (!tdi_json_int(&window, "frame_cap", 0, 1000, frame_cap) || (*frame_cap > 0 && *frame_cap < 10))
        return tdi_json_expected(&cap, "a whole number from 10 to 1000, or 0 for no cap");
    return tdi_json_int(&window, "width", 16, 16384, &manifest->width) &&
           tdi_json_int(&window, "height", 16, 16384, &manifest->height) &&
           tdi_json_bool(&window, "vsync", &manifest->vsync);
}

static bool read_mebibytes(const tdi_Json *limits, const char *key, int least, size_t *bytes) {
    int mebibytes = (int)(*bytes >> 20);
    bool ok = tdi_json_int(limits, key, least, 1 << 20, &mebibytes);
    *bytes = (size_t)mebibytes << 20;
    return ok;
}

static bool read_limits(tdi_Manifest *manifest, const tdi_Json *root) {
    static const char *const keys[] = {"entities",       "messages",   "memory_mib",
                                       "lua_memory_mib", "rewind_mib", NULL};
    tdi_Json limits = tdi_json_member(root, "limits");
    return tdi_json_object(&limits, keys) &&
           tdi_json_int(&limits, "entities", 1, 1 << 27, &manifest->world.max_entities) &&
           tdi_json_int(&limits, "messages", 1, 1 << 27, &manifest->world.max_messages) &&
           read_mebibytes(&limits, "memory_mib", 16, &manifest->world.max_memory) &&
           read_mebibytes(&limits, "lua_memory_mib", 16, &manifest->lua_memory) &&
           read_mebibytes(&limits, "rewind_mib", 0, &manifest->rewind_memory);
}

static bool read_root(tdi_Manifest *manifest) {
    static const char *const keys[] = {"format", "name",   "id",      "tick_rate", "players",
                                       "window", "limits", "actions", "c",         "include",
                                       "scene",  "packs",  "assets",  NULL};
    manifest->name = tdi_path_last_part(manifest->absolute_folder);
    manifest->width = 1280;
    manifest->height = 720;
    manifest->vsync = true;
    manifest->world = td_world_defaults();
    manifest->engine = td_engine_defaults();
    manifest->lua_memory = tdi_lua_defaults().max_memory;
    manifest->rewind_memory = td_history_defaults().budget;

    tdi_Json root = tdi_json_root(&manifest->file), name = tdi_json_member(&root, "name");
    return tdi_json_format(&root, FORMAT) && tdi_json_object(&root, keys) &&
           tdi_json_text(&name, &manifest->name) && tdi_manifest_read_id(manifest, &root) &&
           tdi_json_int(&root, "tick_rate", 1, 1000, &manifest->world.tick_rate) &&
           tdi_json_int(&root, "players", 0, TD_MAX_PLAYERS, &manifest->engine.players) &&
           read_window(manifest, &root) && read_limits(manifest, &root) &&
           tdi_manifest_read_actions(manifest, &root) && tdi_manifest_read_assets(manifest, &root) &&
           read_sources(manifest, &root);
}

static bool open_file(tdi_Manifest *manifest) {
    return manifest->has_file ? tdi_json_open(&manifest->file, manifest->path)
                              : tdi_json_open_text(&manifest->file, manifest->path, "{}");
}

tdi_Manifest *tdi_manifest_read(const char *game) {
    tdi_Manifest *manifest = calloc(1, sizeof *manifest);
    if (!manifest) {
        td_error_set("%s: out of memory", game);
        return NULL;
    }
    if (tdi_manifest_locate(manifest, game) && open_file(manifest) && read_root(manifest))
        return manifest;
    tdi_manifest_free(manifest);
    return NULL;
}

void tdi_manifest_free(tdi_Manifest *manifest) {
    if (!manifest)
        return;
    tdi_json_close(&manifest->file);
    tdi_json_close(&manifest->default_actions);
    free(manifest);
}

bool tdi_manifest_source_path(const tdi_Manifest *manifest, int index, char path[TDI_MAX_PATH]) {
    return tdi_path_format(path, "%s/%s", manifest->folder, manifest->sources[index].name);
}
