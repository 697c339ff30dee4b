#include "host/preview/subject.h"

#include "host/cook/arena.h"
#include "host/game/manifest.h"
#include "host/reload/watch.h"

#include <stdio.h>
#include <stdlib.h>

#define MAX_GAME_DEPTH 32
#define BUDGET ((size_t)4 << 30)
#define OWN_PROFILE "preview"

static bool holds(const char *folder, const char *name) {
    char path[TDI_MAX_PATH];
    return tdi_path_format(path, "%s/%s", folder, name) && tdi_file_info(path, NULL);
}

// Links are followed only as far as the file's folder, since its name decides its rule.
static bool locate(tdi_Subject *subject, const char *file) {
    tdi_FileInfo info;
    if (!tdi_file_info(file, &info))
        return false;
    if (info.is_folder)
        return td_error_set("%s is a folder; expected the file of one asset", file);
    const char *name = tdi_path_last_part(file);
    char given[TDI_MAX_PATH], own[TDI_MAX_PATH];
    if (!tdi_path_format(given, "%.*s.", (int)(name - file), file) || !tdi_path_absolute(given, own))
        return false;
    memcpy(subject->folder, own, strlen(own) + 1);
    for (int depth = 0; depth < MAX_GAME_DEPTH && strchr(subject->folder, '/'); depth++) {
        if (holds(subject->folder, TDI_MANIFEST_FILE) || holds(subject->folder, TDI_RULES_FILE)) {
            subject->is_in_game = true;
            const char *below = own + strlen(subject->folder);
            return tdi_path_format(subject->path, "%s%s%s", below + (*below == '/'), *below ? "/" : "", name);
        }
        *strrchr(subject->folder, '/') = '\0';
    }
    memcpy(subject->folder, own, strlen(own) + 1);
    return tdi_path_format(subject->path, "%s", name);
}

bool tdi_subject_open(tdi_Subject *subject, const tdi_PreviewOptions *options) {
    *subject = (tdi_Subject){options};
    if (!locate(subject, options->file))
        return false;
    subject->jobs = td_jobs_create(0);
    subject->assets = tdi_assets_create(&(tdi_AssetOptions){BUDGET, .is_synchronous = true});
    char cache[TDI_MAX_PATH];
    return subject->jobs && subject->assets && tdi_folder_make_temporary("tandem-", cache) &&
           tdi_path_format(subject->cache, "%s", cache);
}

void tdi_subject_close(tdi_Subject *subject) {
    char error[TD_MAX_ERROR];
    snprintf(error, sizeof error, "%s", td_error());
    tdi_assets_destroy(subject->assets);
    tdi_cook_result_free(subject->result);
    td_jobs_destroy(subject->jobs);
    if (subject->cache[0])
        tdi_folder_remove(subject->cache);
    td_error_set("%s", error);
}

// "assets" of the game's game.json, with a profile that loses nothing and spends no time on compression.
static tdi_Node *read_settings(const tdi_Subject *subject, td_Allocator *arena) {
    static const char own[] = "{\"" OWN_PROFILE "\": {\"texture_scale\": 1, \"max_texture_size\": 16384, "
                              "\"sound_rate\": 192000, \"compression\": 0}}";
    char path[TDI_MAX_PATH];
    size_t size;
    char *text =
        tdi_path_format(path, "%s/" TDI_MANIFEST_FILE, subject->folder) ? tdi_file_read(path, &size) : NULL;
    tdi_Node *manifest = tdi_node_parse(arena, TDI_MANIFEST_FILE, text ? text : "{}", text ? size : 2);
    free(text);
    tdi_Node *settings = tdi_node_get(manifest, "assets");
    if (manifest && (!settings || settings->kind != TD_DATA_RECORD))
        settings = tdi_node(arena, manifest->origin, TD_DATA_RECORD);
    if (!settings || subject->options->profile)
        return settings;
    return tdi_node_set(arena, settings, "profiles",
                        tdi_node_parse(arena, TDI_MANIFEST_FILE, own, strlen(own)))
               ? settings
               : NULL;
}

static tdi_CookResult *cook(const tdi_Subject *subject) {
    tdi_Arena arena = tdi_arena(TDI_MAX_COOKING_MEMORY);
    tdi_Root root = {{.text = subject->path}};
    tdi_CookOptions options = {.folder = subject->folder,
                               .cache = subject->cache,
                               .profile = subject->options->profile ? subject->options->profile : OWN_PROFILE,
                               .settings = read_settings(subject, &arena.allocator),
                               .roots = &root,
                               .root_count = 1,
                               .leaves_no_trace = true,
                               .is_in_game = subject->is_in_game,
                               .jobs = subject->jobs};
    tdi_CookResult *result = options.settings ? tdi_cook(&options) : NULL;
    tdi_arena_free(&arena);
    return result;
}

bool tdi_subject_cook(tdi_Subject *subject) {
    subject->cooked_ns = tdi_watch_date();
    tdi_CookResult *result = cook(subject);
    if (!result)
        return false;
    tdi_cook_result_free(subject->result);
    subject->result = result;
    for (int i = 0; i < result->problem_count; i++)
        td_log(result->problems[i].is_warning ? TD_LOG_WARNING : TD_LOG_ERROR, "%s",
               result->problems[i].message);
    if (!tdi_assets_mount(subject->assets, result->packs, result->pack_count, NULL))
        return false;
    subject->id = tdi_assets_find(subject->assets, subject->path);
    subject->kind = td_asset_kind(subject->assets, subject->id);
    return true;
}

const char *tdi_subject_error(const tdi_Subject *subject) {
    for (int i = 0; subject->result && i < subject->result->problem_count; i++)
        if (!subject->result->problems[i].is_warning)
            return subject->result->problems[i].message;
    return NULL;
}
