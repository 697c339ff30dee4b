#include "host/cook/caches.h"

#include "base/platform/file.h"
#include "base/platform/process.h"

#include <string.h>

#define OWNER "game" // the file that says whose a cache is
#define MONTH_NS (INT64_C(30) * 24 * 3600 * 1000000000)

static bool is_stale(const char *cache, int64_t now_ns) {
    char path[TDI_MAX_PATH], game[TDI_MAX_PATH] = "";
    tdi_FileInfo info;
    uint64_t size;
    if (!tdi_file_info(cache, &info) || !tdi_path_format(path, "%s/" OWNER, cache))
        return false;
    return info.modified_ns < now_ns - MONTH_NS ||
           (tdi_file_peek(path, game, sizeof game - 1, &size) && game[0] && tdi_file_is_absent(game));
}

static void prune_beside(const char *cache) {
    const char *name = tdi_path_last_part(cache);
    char folder[TDI_MAX_PATH], path[TDI_MAX_PATH];
    tdi_FolderList list;
    tdi_FileInfo now;
    if (!tdi_file_info(cache, &now) || !tdi_path_format(folder, "%.*s.", (int)(name - cache), cache) ||
        !tdi_folder_list(folder, &list))
        return;
    for (int i = 0; i < list.count; i++)
        if (list.entries[i].is_folder && strcmp(list.entries[i].name, name) != 0 &&
            tdi_path_format(path, "%s/%s", folder, list.entries[i].name) && is_stale(path, now.modified_ns))
            tdi_folder_remove(path);
    tdi_folder_list_free(&list);
}

// It also dates the cache, which is thus kept while it is in use.
static bool can_write(const char *cache) {
    char probe[TDI_MAX_PATH];
    return tdi_path_format(probe, "%s/probe-%x", cache, (unsigned)tdi_process_id()) &&
           tdi_folder_make(probe) && tdi_folder_remove(probe);
}

bool tdi_cook_cache_make(const char *cache, const char *game) {
    char path[TDI_MAX_PATH];
    if (!tdi_path_format(path, "%s/" OWNER, cache))
        return false;
    if (!tdi_file_is_absent(path))
        return can_write(cache);
    if (!tdi_folder_make(cache) || !tdi_file_write(path, game, strlen(game)))
        return false;
    prune_beside(cache);
    return true;
}
