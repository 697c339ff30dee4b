#include "host/compile/cache.h"

#include "base/platform/clock.h"
#include "base/platform/process.h"

#include <inttypes.h>
#include <stdio.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#define MANY_FILES 500
#define DAY_NS (INT64_C(24) * 3600 * 1000000000)

bool tdi_cache_open(tdi_Cache *cache) {
    char home[TDI_MAX_PATH];
    // Containers that share a home folder may also share a process id.
    if (tdi_path_user_cache(home) && tdi_path_format(cache->folder, "%s/tandem/c", home) &&
        tdi_path_format(cache->work, "%s/work-%" PRIu32 "-%" PRIu64, cache->folder, tdi_process_id(),
                        tdi_clock_ns()) &&
        tdi_folder_make(cache->work))
        return true;
    return tdi_folder_make_temporary("tandem-", cache->work) &&
           tdi_path_format(cache->folder, "%s", cache->work);
}

void tdi_cache_close(const tdi_Cache *cache) {
    char error[TD_MAX_ERROR];
    snprintf(error, sizeof error, "%s", td_error());
    tdi_folder_remove(cache->work);
    td_error_set("%s", error);
}

void tdi_cache_key_add(tdi_CacheKey *key, const void *bytes, size_t size) {
    XXH128_hash_t both[] = {{key->low, key->high}, XXH3_128bits(bytes, size)};
    XXH128_hash_t hash = XXH3_128bits(both, sizeof both);
    *key = (tdi_CacheKey){hash.low64, hash.high64};
}

bool tdi_cache_path(const char *folder, tdi_CacheKey key, const char *suffix, char path[TDI_MAX_PATH]) {
    return tdi_path_format(path, "%s/%016" PRIx64 "%016" PRIx64 "%s", folder, key.high, key.low, suffix);
}

void tdi_cache_prune(const tdi_Cache *cache, const char *newest) {
    tdi_FileInfo now, info;
    tdi_FolderList list;
    if (!tdi_file_info(newest, &now) || !tdi_folder_list(cache->folder, &list))
        return;
    for (int i = 0; list.count > MANY_FILES && i < list.count; i++) {
        char path[TDI_MAX_PATH];
        if (tdi_path_format(path, "%s/%s", cache->folder, list.entries[i].name) &&
            tdi_file_info(path, &info) && info.modified_ns < now.modified_ns - DAY_NS)
            (list.entries[i].is_folder ? tdi_folder_remove : tdi_file_remove)(path);
    }
    tdi_folder_list_free(&list);
}
