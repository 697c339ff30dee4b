#include "host/cook/sources.h"

#include "base/assets/path.h"
#include "base/platform/thread.h"
#include "host/cook/pattern.h"
#include "host/cook/sources/tree.h"

#include <stdlib.h>
#include <string.h>

struct tdi_Sources {
    tdi_Mutex lock;
    tdi_FileTree tree;
};

tdi_Sources *tdi_sources_open(const char *folder, const char *cache, bool leaves_no_trace) {
    (void)cache;
    tdi_Sources *sources = calloc(1, sizeof *sources);
    if (sources && tdi_file_tree_open(&sources->tree, folder, leaves_no_trace))
        return sources;
    free(sources);
    return NULL;
}

static bool find(tdi_Sources *sources, tdi_Mention mention, tdi_Found *found) {
    if (!tdi_asset_path_tidy(mention.is_relative ? mention.origin.file : NULL, mention.text, found->path))
        return false;
    if (tdi_asset_path_leaves(found->path) && !sources->tree.may_leave) {
        found->path[0] = 0;
        return td_error_set("\"%s\" leaves the game's folder; expected a file inside it", mention.text);
    }
    found->id = tdi_asset_id_for(found->path, 0);
    const tdi_Place *place = tdi_file_tree_at(&sources->tree, found->path);
    found->is_absent = !tdi_file_tree_alike(&sources->tree, found->path);
    return (place && !place->is_folder) || tdi_file_tree_explain(&sources->tree, found->path);
}

bool tdi_sources_find(tdi_Sources *sources, tdi_Mention mention, tdi_Found *found) {
    *found = (tdi_Found){0};
    tdi_mutex_lock(&sources->lock);
    bool is_found = find(sources, mention, found);
    tdi_mutex_unlock(&sources->lock);
    return is_found || (mention.origin.file && tdi_origin_blame(mention.origin));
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
    (void)sources, (void)id;
    *count = 0;
    return NULL;
}

void tdi_sources_note(tdi_Sources *sources, const char *path, uint64_t hash) {
    (void)sources, (void)path, (void)hash;
}

bool tdi_sources_close(tdi_Sources *sources) {
    if (sources)
        tdi_file_tree_close(&sources->tree);
    free(sources);
    return true;
}
