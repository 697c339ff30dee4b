#include "host/cook/sources.h"

#include "base/assets/path.h"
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
    const char *cache; // null where nothing is written
    const char *text;  // of the game's list as it was read, or null
};

static bool read_list(tdi_Sources *sources) {
    char path[TDI_MAX_PATH];
    bool is_in_game = tdi_file_tree_at(&sources->tree, TDI_ID_LIST);
    if (!is_in_game && !sources->cache)
        return true;
    if (!tdi_path_format(path, "%s/" TDI_ID_LIST, is_in_game ? sources->tree.folder : sources->cache))
        return false;
    char *text = tdi_text_file_read(path);
    if (!text)
        return !is_in_game;
    sources->text = is_in_game ? tdi_file_tree_keep(&sources->tree, text) : NULL;
    bool ok = tdi_ids_parse(&sources->ids, is_in_game ? TDI_ID_LIST : path, text);
    free(text);
    return ok || !is_in_game;
}

static bool follow_moves(tdi_Sources *sources) {
    char path[TDI_MAX_PATH];
    if (!sources->cache || sources->ids.records.count == 0)
        return true;
    sources->prints = tdi_prints_read(tdi_path_format(path, "%s/" PRINTS, sources->cache) ? path : NULL);
    return tdi_ids_follow_moves(&sources->ids, &sources->prints);
}

static void destroy(tdi_Sources *sources) {
    tdi_prints_free(&sources->prints);
    tdi_ids_free(&sources->ids);
    tdi_file_tree_close(&sources->tree);
    free(sources);
}

tdi_Sources *tdi_sources_open(const char *folder, const char *cache, bool leaves_no_trace) {
    tdi_Sources *sources = calloc(1, sizeof *sources);
    if (!sources) {
        td_error_set("%s: out of memory", folder);
        return NULL;
    }
    sources->ids = tdi_ids(&sources->tree);
    sources->prints = tdi_prints_read(NULL);
    bool ok = tdi_file_tree_open(&sources->tree, folder, leaves_no_trace);
    if (ok && !leaves_no_trace)
        ok = (!cache || (sources->cache = tdi_file_tree_keep(&sources->tree, cache))) && read_list(sources) &&
             follow_moves(sources);
    if (ok)
        return sources;
    destroy(sources);
    return NULL;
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

// The cache keeps a copy, for when the game's own is lost.
static void write_list(tdi_Sources *sources, const tdi_TextBuilder *text) {
    char path[TDI_MAX_PATH];
    bool has_changed = !sources->text || strcmp(sources->text, text->data) != 0;
    if (has_changed && tdi_path_format(path, "%s/" TDI_ID_LIST, sources->tree.folder))
        tdi_file_write(path, text->data, text->length);
    if ((!has_changed && !sources->prints.has_news) || !tdi_folder_make(sources->cache))
        return;
    if (tdi_path_format(path, "%s/" TDI_ID_LIST, sources->cache))
        tdi_file_write(path, text->data, text->length);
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
