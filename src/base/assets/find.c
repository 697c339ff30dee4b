// From a path to an id, and what to tell someone whose path finds nothing.
#include "base/assets/path.h"
#include "base/assets/state.h"

#include <string.h>

void tdi_assets_set_explainer(td_Assets *assets, tdi_ExplainPath *explain, void *user) {
    assets->explain = explain;
    assets->explain_user = user;
}

// A part follows its file, also to a former path.
static const tdi_Slot *find_part(const tdi_Catalogue *catalogue, const char *path) {
    const char *mark = strrchr(path, '#');
    char whole[TD_MAX_ASSET_PATH] = "";
    if (!mark || mark - path >= TD_MAX_ASSET_PATH)
        return NULL;
    memcpy(whole, path, (size_t)(mark - path));
    const tdi_Slot *file = tdi_catalogue_find(catalogue, whole);
    return file ? tdi_catalogue_slot(catalogue, tdi_asset_part(file->id, mark + 1)) : NULL;
}

static int folded(char letter) {
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

// Whether at most `edits` insertions, deletions, replacements and swaps make them alike but for case.
static bool is_within(const char *a, const char *b, int edits) {
    for (; *a && folded(*a) == folded(*b); a++)
        b++;
    if (!*a || !*b)
        return strlen(a) + strlen(b) <= (size_t)edits;
    return edits > 0 && (is_within(a + 1, b + 1, edits - 1) || is_within(a + 1, b, edits - 1) ||
                         is_within(a, b + 1, edits - 1) ||
                         (folded(a[0]) == folded(b[1]) && folded(a[1]) == folded(b[0]) &&
                          is_within(a + 2, b + 2, edits - 1)));
}

static const char *file_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static bool has_same_stem(const char *a, const char *b) {
    const char *dot = strrchr(file_name(b), '.');
    size_t length = dot ? (size_t)(dot - b) : 0;
    return length && strncmp(a, b, length) == 0 && (a[length] == '.' || !a[length]);
}

enum {
    OTHER_CASE,
    ONE_EDIT,
    OTHER_FOLDER,
    OTHER_ENDING,
    TWO_EDITS,
    UNLIKE
};

static int likeness(const char *wrong, const char *path) {
    bool is_near = is_within(wrong, path, 2);
    if (tdi_asset_paths_are_alike(wrong, path))
        return OTHER_CASE;
    if (is_near && is_within(wrong, path, 1))
        return ONE_EDIT;
    if (is_within(file_name(wrong), file_name(path), 0))
        return OTHER_FOLDER;
    return has_same_stem(wrong, path) ? OTHER_ENDING : is_near ? TWO_EDITS : UNLIKE;
}

static void explain(const td_Assets *assets, const char *path) {
    const char *nearest = NULL;
    int best = UNLIKE, index = 0;
    for (const tdi_AssetEntry *entry; best > OTHER_CASE && (entry = tdi_assets_next(assets, &index));) {
        int found = likeness(path, entry->path);
        if (found < best) {
            best = found;
            nearest = entry->path;
        }
    }
    if (best == OTHER_CASE)
        td_error_set("there is no asset \"%s\"; did you mean \"%s\"? Letter case counts", path, nearest);
    else if (assets && assets->explain && assets->explain(assets->explain_user, path))
        return;
    else if (nearest)
        td_error_set("there is no asset \"%s\"; did you mean \"%s\"?", path, nearest);
    else
        td_error_set("there is no asset \"%s\"; expected the path of a file from the game's folder, that is "
                     "written out whole in the code or matches an \"include\" pattern in game.json",
                     path);
}

td_Asset tdi_assets_known(const td_Assets *assets, const char *path) {
    const tdi_Catalogue *catalogue = tdi_assets_catalogue(assets);
    const tdi_Slot *slot = tdi_catalogue_find(catalogue, path);
    return slot || (slot = find_part(catalogue, path)) ? slot->id : 0;
}

static td_Asset miss(td_Assets *assets, const char *path) {
    if (!assets) {
        explain(assets, path);
        return 0;
    }
    tdi_mutex_lock(&assets->hook_lock);
    td_Asset id = assets->options.stand_in ? assets->options.stand_in(assets->options.user, path) : 0;
    if (!id)
        explain(assets, path);
    tdi_mutex_unlock(&assets->hook_lock);
    if (id) {
        // Whoever gave the stand-in has warned, and knew the path.
        tdi_mutex_lock(&assets->lock);
        td_hash_map_put(&assets->reported, &id, NULL);
        tdi_mutex_unlock(&assets->lock);
    }
    return id;
}

td_Asset tdi_assets_find(const td_Assets *assets, const char *path) {
    td_Asset id = tdi_assets_known(assets, path);
    char tidy[TD_MAX_ASSET_PATH];
    if (id || !tdi_asset_path_tidy(NULL, path, tidy) || (id = tdi_assets_known(assets, tidy)))
        return id;
    return miss((td_Assets *)assets, tidy);
}

td_Asset tdi_assets_find_n(const td_Assets *assets, const char *path, size_t length) {
    if (strlen(path) == length)
        return tdi_assets_find(assets, path);
    return td_error_set("the path \"%s\" is followed by a zero byte; expected plain text", path);
}

const char *tdi_assets_exact_path(const td_Assets *assets, td_Asset id) {
    const tdi_AssetEntry *entry = tdi_assets_entry(assets, id);
    if (!entry)
        return tdi_catalogue_missing_path(tdi_assets_catalogue(assets), id);
    return entry->id == id && entry->path[0] ? entry->path : NULL;
}
