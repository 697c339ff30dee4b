#include "host/cook/sources.h"

#include "base/assets/path.h"
#include "base/platform/overwrite.h"
#include "base/platform/process.h"
#include "base/platform/thread.h"
#include "host/assets/names.h"
#include "host/cook/pattern.h"
#include "host/cook/sources/moves.h"
#include "host/files/text_file.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define PRINTS "prints"

struct tdi_Sources {
    tdi_Mutex lock;
    tdi_FileTree tree;
    tdi_Ids ids;
    tdi_Prints prints;
    td_Jobs *jobs;     // may be null
    const char *cache; // null where nothing is written
    const char *text;  // of the game's list as it was read, or null
};

static bool read_own_list(tdi_Sources *sources) {
    char path[TDI_MAX_PATH];
    if (!tdi_file_tree_at(&sources->tree, TDI_ID_LIST))
        return true;
    char *text =
        tdi_path_format(path, "%s/" TDI_ID_LIST, sources->tree.folder) ? tdi_text_file_read(path) : NULL;
    bool ok = text && (sources->text = tdi_file_tree_keep(&sources->tree, text)) &&
              tdi_ids_parse(&sources->ids, TDI_ID_LIST, text);
    free(text);
    return ok;
}

// The cache keeps a copy, for when the game's own is lost.
static bool read_list(tdi_Sources *sources) {
    char path[TDI_MAX_PATH];
    if (!read_own_list(sources))
        return false;
    bool is_lost = sources->cache && sources->ids.records.count == 0;
    char *text =
        is_lost && tdi_path_format(path, "%s/" TDI_ID_LIST, sources->cache) ? tdi_text_file_read(path) : NULL;
    if (text)
        tdi_ids_parse(&sources->ids, path, text);
    free(text);
    return true;
}

static bool lacks_a_file(tdi_Sources *sources) {
    for (int i = 0; i < sources->ids.records.count; i++)
        if (!tdi_file_tree_at(&sources->tree, tdi_ids_at(&sources->ids, i)->path))
            return true;
    return false;
}

static bool follow_moves(tdi_Sources *sources, bool wants_ids) {
    char path[TDI_MAX_PATH];
    if (!wants_ids && !lacks_a_file(sources))
        sources->cache = NULL;
    if (!sources->cache || sources->ids.records.count == 0)
        return true;
    sources->prints = tdi_prints_read(tdi_path_format(path, "%s/" PRINTS, sources->cache) ? path : NULL);
    tdi_prints_take_ahead(&sources->prints, &sources->ids, sources->jobs);
    return tdi_ids_follow_moves(&sources->ids, &sources->prints);
}

static void destroy(tdi_Sources *sources) {
    tdi_prints_free(&sources->prints);
    tdi_ids_free(&sources->ids);
    tdi_file_tree_close(&sources->tree);
    free(sources);
}

static tdi_Sources *open_folder(const char *folder, const char *cache, bool leaves_no_trace, bool wants_ids,
                                td_Jobs *jobs) {
    tdi_Sources *sources = calloc(1, sizeof *sources);
    if (!sources) {
        td_error_set("%s: out of memory", folder);
        return NULL;
    }
    sources->jobs = jobs;
    sources->ids = tdi_ids(&sources->tree);
    sources->prints = tdi_prints_read(NULL);
    bool ok = tdi_file_tree_open(&sources->tree, folder, leaves_no_trace);
    if (ok && !leaves_no_trace)
        ok = (!cache || (sources->cache = tdi_file_tree_keep(&sources->tree, cache))) && read_list(sources) &&
             follow_moves(sources, wants_ids);
    if (ok)
        return sources;
    destroy(sources);
    return NULL;
}

tdi_Sources *tdi_sources_open(const char *folder, const char *cache, bool leaves_no_trace) {
    return open_folder(folder, cache, leaves_no_trace, true, NULL);
}

tdi_Sources *tdi_sources_open_on(td_Jobs *jobs, const char *folder, const char *cache, bool leaves_no_trace) {
    return open_folder(folder, cache, leaves_no_trace, true, jobs);
}

tdi_Sources *tdi_sources_open_for_paths(const char *folder, const char *cache) {
    return open_folder(folder, cache, false, false, NULL);
}

static const tdi_Place *file_at(tdi_Sources *sources, const char *path) {
    const tdi_Place *place = tdi_file_tree_at(&sources->tree, path);
    return place && !place->is_folder ? place : NULL;
}

static tdi_IdRecord *record_for(tdi_Sources *sources, const tdi_Place *file) {
    tdi_IdRecord *record = tdi_ids_with_path(&sources->ids, file->path);
    return record ? record
                  : tdi_ids_add(&sources->ids,
                                &(tdi_IdRecord){tdi_ids_unused(&sources->ids, file->path), file->path});
}

// The file that is at a path, or else the one that was.
static const tdi_Place *file_by(tdi_Sources *sources, const char *path) {
    const tdi_Place *file = file_at(sources, path);
    const tdi_IdRecord *moved = file ? NULL : tdi_ids_with_former(&sources->ids, path);
    return moved ? file_at(sources, moved->path) : file;
}

// A file that has moved still means by its relative paths what it meant where it was.
static const tdi_Place *file_from_former_place(tdi_Sources *sources, tdi_Mention mention) {
    const tdi_IdRecord *holder = mention.is_relative && mention.origin.file
                                     ? tdi_ids_with_path(&sources->ids, mention.origin.file)
                                     : NULL;
    const tdi_Place *file = NULL;
    char path[TD_MAX_ASSET_PATH];
    for (int i = 0; holder && !file && i < holder->former_count; i++)
        if (tdi_asset_path_tidy(holder->former[i], mention.text, path))
            file = file_by(sources, path);
    return file;
}

static bool accept(tdi_Sources *sources, const tdi_Place *file, tdi_Found *found) {
    const tdi_IdRecord *record = record_for(sources, file);
    memcpy(found->path, file->path, strlen(file->path) + 1);
    found->id = record ? record->id : 0;
    return record;
}

static bool is_id(const char *text) {
    size_t digits = text[0] == '@' ? strspn(text + 1, "0123456789abcdefABCDEF") : 0;
    return digits > 0 && digits <= 16 && !text[1 + digits];
}

static bool find_id(tdi_Sources *sources, const char *text, tdi_Found *found) {
    found->id = strtoull(text + 1, NULL, 16) & TDI_ASSET_ID_MASK;
    const tdi_IdRecord *record = tdi_ids_with_id(&sources->ids, found->id);
    if (!record)
        return td_error_set("no file has the id %s; expected one that " TDI_ID_LIST " has, or a path", text);
    const tdi_Place *file = file_at(sources, record->path);
    snprintf(found->path, sizeof found->path, "%s", record->path);
    found->is_absent = !file;
    return file || td_error_set("cannot find %s, which was \"%s\"", text, record->path);
}

static bool refuse(tdi_Sources *sources, tdi_Mention mention, tdi_Found *found) {
    if (tdi_asset_path_leaves(found->path) && !sources->tree.may_leave) {
        found->path[0] = 0;
        return td_error_set("\"%s\" leaves the game's folder; expected a file inside it", mention.text);
    }
    const tdi_IdRecord *record = tdi_ids_with_path(&sources->ids, found->path);
    record = record ? record : tdi_ids_with_former(&sources->ids, found->path);
    found->id = record ? record->id : tdi_ids_unused(&sources->ids, found->path);
    found->is_absent = tdi_file_tree_explain(&sources->tree, found->path);
    return false;
}

// Says what to write in place of the mention.
static void give_notice(tdi_Mention mention, const char *path) {
    const char *from = mention.is_relative && mention.origin.file ? mention.origin.file : "";
    size_t shared = 0;
    for (size_t at = 0; from[at] && from[at] == path[at]; at++)
        shared = from[at] == '/' ? at + 1 : shared;
    tdi_TextBuilder way = {.allocator = td_system_allocator()};
    for (const char *at = from + shared; *at; at++)
        tdi_text_append(&way, *at == '/' ? "../" : "");
    td_error_set("\"%s\" is now \"%s%s\", after a move; update the path", mention.text, tdi_text_string(&way),
                 path + shared);
    tdi_text_free(&way);
}

static bool find(tdi_Sources *sources, tdi_Mention mention, tdi_Found *found) {
    if (is_id(mention.text))
        return find_id(sources, mention.text, found);
    if (!tdi_asset_path_tidy(mention.is_relative ? mention.origin.file : NULL, mention.text, found->path)) {
        found->path[0] = 0;
        return false;
    }
    const tdi_Place *file = file_at(sources, found->path);
    if (file)
        return accept(sources, file, found);
    if (!(file = file_by(sources, found->path)) && !(file = file_from_former_place(sources, mention)))
        return refuse(sources, mention, found);
    found->has_moved = true;
    give_notice(mention, file->path);
    return accept(sources, file, found);
}

bool tdi_sources_find(tdi_Sources *sources, tdi_Mention mention, tdi_Found *found) {
    *found = (tdi_Found){0};
    tdi_mutex_lock(&sources->lock);
    bool is_found = find(sources, mention, found);
    tdi_mutex_unlock(&sources->lock);
    if ((!is_found || found->has_moved) && mention.origin.file)
        tdi_origin_blame(mention.origin);
    return is_found;
}

static const tdi_Place *place_at(tdi_Sources *sources, const char *path) {
    tdi_mutex_lock(&sources->lock);
    const tdi_Place *place = tdi_file_tree_at(&sources->tree, path);
    tdi_mutex_unlock(&sources->lock);
    return place;
}

bool tdi_sources_has(tdi_Sources *sources, const char *path) {
    const tdi_Place *place = place_at(sources, path);
    return place && !place->is_folder;
}

bool tdi_sources_recognise(tdi_Sources *sources, const char *path) {
    char first[TD_MAX_ASSET_PATH];
    snprintf(first, sizeof first, "%.*s", (int)strcspn(path, "/"), path);
    tdi_mutex_lock(&sources->lock);
    const tdi_Place *place = strchr(path, '/') ? tdi_file_tree_at(&sources->tree, first) : NULL;
    bool is_known = (place && place->is_folder) || tdi_ids_with_path(&sources->ids, path) ||
                    tdi_ids_with_former(&sources->ids, path);
    tdi_mutex_unlock(&sources->lock);
    return is_known;
}

bool tdi_sources_locate(tdi_Sources *sources, const char *path, char full[TDI_MAX_PATH]) {
    const tdi_Place *place = place_at(sources, path);
    return tdi_path_format(full, "%s/%s", sources->tree.folder, place ? place->on_disk : path);
}

static bool gather(const tdi_Place *place, void *user) {
    return td_array_push(user, &place) != NULL;
}

bool tdi_sources_match(tdi_Sources *sources, const char *pattern, tdi_SourceVisitor *visit, void *user) {
    char tidy[TD_MAX_ASSET_PATH], start[TD_MAX_ASSET_PATH];
    if (!tdi_pattern_tidy(pattern, tidy))
        return false;
    size_t length = strcspn(tidy, "*?");
    while (length > 0 && tidy[length] && tidy[length] != '/')
        length--;
    memcpy(start, tidy, length);
    start[length] = 0;
    td_Array places = td_array(td_system_allocator(), sizeof(tdi_Place *));
    tdi_mutex_lock(&sources->lock);
    tdi_Place *first = tdi_file_tree_at(&sources->tree, start);
    bool ok = !first || tdi_file_tree_walk(&sources->tree, first, gather, &places);
    tdi_mutex_unlock(&sources->lock);
    for (int i = 0; ok && i < places.count; i++) {
        const tdi_Place *place = ((tdi_Place **)places.items)[i];
        if (place->is_folder || tdi_tidy_pattern_matches(tidy, place->path))
            visit(place->path, place->is_folder, user);
    }
    td_array_free(&places);
    return ok;
}

const char *const *tdi_sources_former_paths(tdi_Sources *sources, td_Asset id, int *count) {
    tdi_mutex_lock(&sources->lock);
    const tdi_IdRecord *record = tdi_ids_with_id(&sources->ids, id);
    const char **paths = record && record->former_count > 0
                             ? tdi_file_tree_allocate(&sources->tree, sizeof record->former)
                             : NULL;
    *count = 0;
    for (int i = 0; paths && i < record->former_count; i++)
        if (!file_at(sources, record->former[i]))
            paths[(*count)++] = record->former[i];
    tdi_mutex_unlock(&sources->lock);
    return paths;
}

void tdi_sources_note(tdi_Sources *sources, const char *path, uint64_t hash) {
    tdi_mutex_lock(&sources->lock);
    const tdi_Place *file = sources->cache && !tdi_name_is_no_asset(path) ? file_at(sources, path) : NULL;
    tdi_IdRecord *record = file ? record_for(sources, file) : NULL;
    tdi_Print print;
    if (record) {
        record->hash =
            tdi_prints_take(&sources->prints, &sources->tree, file, &hash, &print) ? print.hash : hash;
        record->is_listed = true;
    }
    tdi_mutex_unlock(&sources->lock);
}

// Only a move is worth waiting for the disk: all else can be found out again.
static void replace_list(const tdi_Sources *sources, const char *folder, const tdi_TextBuilder *text) {
    char path[TDI_MAX_PATH], draft[TDI_MAX_PATH];
    if (!tdi_path_format(path, "%s/" TDI_ID_LIST, folder) ||
        !tdi_path_format(draft, "%s/." TDI_ID_LIST "-%x", folder, (unsigned)tdi_process_id()))
        return;
    if (sources->ids.has_moves) {
        tdi_file_write(path, text->data, text->length);
        return;
    }
    FILE *file = tdi_file_overwrite(draft);
    if (file && !(tdi_file_close(file, draft, fwrite(text->data, 1, text->length, file) == text->length) &&
                  tdi_file_rename(draft, path)))
        tdi_file_remove(draft);
}

static void write_list(tdi_Sources *sources, const tdi_TextBuilder *text) {
    char path[TDI_MAX_PATH];
    bool has_changed = !sources->text || strcmp(sources->text, text->data) != 0;
    if (has_changed)
        replace_list(sources, sources->tree.folder, text);
    if ((!has_changed && !sources->prints.has_news) || !tdi_folder_make(sources->cache))
        return;
    replace_list(sources, sources->cache, text);
    if (tdi_path_format(path, "%s/" PRINTS, sources->cache))
        tdi_prints_write(&sources->prints, path);
}

bool tdi_sources_close(tdi_Sources *sources) {
    if (!sources)
        return true;
    tdi_TextBuilder text = {.allocator = td_system_allocator()};
    if (sources->cache)
        tdi_ids_write(&sources->ids, &text);
    bool ok = !text.failed;
    if (ok && text.length > 0)
        write_list(sources, &text);
    tdi_text_free(&text);
    destroy(sources);
    return ok;
}
