#include "host/reload/watch.h"

#include "tandem/string_id.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

// Looks are further apart for many files, so that they stay a small part of a core.
#define LOOK_NS 15000000
#define LOOK_NS_A_FILE 300000
// A program may keep a file open long after it has written it.
#define WRITER_PATIENCE_NS UINT64_C(10000000000)

typedef struct File {
    char *path;
    unsigned kinds;
    tdi_FileInfo known, seen; // as last reported, and at the last look; zero while missing
    uint64_t seen_since_ns;
    uint64_t digest; // of a folder, or 0
} File;

tdi_Watch tdi_watch(void) {
    return (tdi_Watch){td_array(td_system_allocator(), sizeof(File)),
                       td_hash_map(td_system_allocator(), sizeof(td_StringId), sizeof(int))};
}

void tdi_watch_free(tdi_Watch *watch) {
    for (int i = 0; i < watch->files.count; i++)
        free(((File *)watch->files.items)[i].path);
    td_array_free(&watch->files);
    td_hash_map_free(&watch->places);
}

int64_t tdi_watch_date(void) {
    struct timespec now = {0};
    timespec_get(&now, TIME_UTC);
    return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

static tdi_FileInfo look_at(const char *path) {
    tdi_FileInfo info;
    return tdi_file_info(path, &info) ? info : (tdi_FileInfo){0};
}

static bool same(tdi_FileInfo a, tdi_FileInfo b) {
    return a.size == b.size && a.modified_ns == b.modified_ns && a.serial == b.serial;
}

static File *file_at(const tdi_Watch *watch, const char *path) {
    const int *place = td_hash_map_get(&watch->places, &(td_StringId){td_id_hash(path, strlen(path))});
    File *file = place ? td_array_at(&watch->files, *place) : NULL;
    return file && strcmp(file->path, path) == 0 ? file : NULL;
}

bool tdi_watch_has(const tdi_Watch *watch, const char *path) {
    return file_at(watch, path);
}

void tdi_watch_add(tdi_Watch *watch, const char *path, unsigned kinds, int64_t read_ns) {
    File *watched = file_at(watch, path);
    if (watched) {
        watched->kinds |= kinds;
        return;
    }
    File file = {strdup(path), kinds, look_at(path)};
    if (file.known.modified_ns > read_ns && file.known.modified_ns <= tdi_watch_date())
        file.known.modified_ns = read_ns;
    else if (file.known.is_folder && watch->digest_folder)
        file.digest = watch->digest_folder(path);
    file.seen = file.known;
    if (!file.path || !td_array_push(&watch->files, &file)) {
        free(file.path);
        td_log(TD_LOG_WARNING, "%s will not be reloaded: out of memory", path);
        return;
    }
    td_hash_map_put(&watch->places, &(td_StringId){td_id_hash(path, strlen(path))},
                    &(int){watch->files.count - 1});
}

static bool has_contents(tdi_FileInfo info) {
    return info.size > 0 || info.is_folder;
}

// Half a script may well load, and would drop the state of the types that it does not reach.
static bool is_whole(const File *file, uint64_t now_ns) {
    uint64_t steady_ns = now_ns - file->seen_since_ns;
    bool has_shrunk = file->seen.size < file->known.size - file->known.size / 10;
    bool looks_cut = !has_contents(file->seen) || (has_shrunk && !(file->kinds & TDI_WATCH_MAY_SHRINK));
    return steady_ns >= (looks_cut ? TDI_WATCH_PATIENCE_NS : TDI_WATCH_SETTLE_NS) &&
           (steady_ns >= WRITER_PATIENCE_NS || !tdi_file_is_being_written(file->path));
}

static void look_at_all(tdi_Watch *watch, uint64_t now_ns) {
    watch->is_waiting = watch->is_waiting_for_file = false;
    File *files = watch->files.items;
    for (File *file = files; file && file < files + watch->files.count; file++) {
        tdi_FileInfo info = look_at(file->path);
        if (!same(info, file->seen)) {
            file->seen = info;
            file->seen_since_ns = now_ns;
        }
        if (!watch->is_waiting_for_file && !same(info, file->known) && !is_whole(file, now_ns)) {
            watch->is_waiting = true;
            watch->is_waiting_for_file = !info.is_folder;
        }
    }
}

static bool matters(const tdi_Watch *watch, File *file) {
    uint64_t before = file->digest;
    if (!file->seen.is_folder || !watch->digest_folder)
        return true;
    file->digest = watch->digest_folder(file->path);
    return file->digest != before;
}

tdi_Saves tdi_watch_poll(tdi_Watch *watch, uint64_t now_ns) {
    tdi_Saves saves = {0};
    if (now_ns < watch->next_look_ns)
        return saves;
    uint64_t pause_ns = (uint64_t)watch->files.count * LOOK_NS_A_FILE;
    watch->next_look_ns = now_ns + (pause_ns > LOOK_NS ? pause_ns : LOOK_NS);
    look_at_all(watch, now_ns);
    File *files = watch->files.items;
    for (int i = 0; !watch->is_waiting && i < watch->files.count; i++) {
        // What is gone or empty stays unreported, so that half of its successor still looks cut.
        if (same(files[i].seen, files[i].known) || !has_contents(files[i].seen))
            continue;
        files[i].known = files[i].seen;
        saves.kinds |= matters(watch, &files[i]) ? files[i].kinds : 0;
        if (!files[i].seen.is_folder && saves.count++ == 0)
            saves.first = files[i].path;
    }
    return saves;
}

bool tdi_watch_is_stirring(const tdi_Watch *watch) {
    const File *files = watch->files.items;
    for (int i = 0; i < watch->files.count; i++)
        if (!files[i].seen.is_folder && !same(look_at(files[i].path), files[i].seen))
            return true;
    return false;
}

bool tdi_watch_scout(tdi_Watch *watch, int count) {
    for (int i = 0; i < count && i < watch->files.count; i++) {
        watch->scouted = (watch->scouted + 1) % watch->files.count;
        const File *file = td_array_at(&watch->files, watch->scouted);
        if (!same(look_at(file->path), file->seen))
            return true;
    }
    return false;
}
