#include "host/cook/sources/tree.h"

#include "base/assets/path.h"
#include "base/core/text.h"

#include <stdlib.h>
#include <string.h>

bool tdi_file_tree_open(tdi_FileTree *tree, const char *folder, bool may_leave) {
    *tree = (tdi_FileTree){.may_leave = may_leave,
                           .root = {"", "", "", .is_folder = true},
                           .blocks = td_array(td_system_allocator(), sizeof(void *))};
    return tdi_path_absolute(folder, tree->folder);
}

void tdi_file_tree_close(tdi_FileTree *tree) {
    for (void *block; td_array_pop(&tree->blocks, &block);)
        free(block);
    td_array_free(&tree->blocks);
}

void *tdi_file_tree_allocate(tdi_FileTree *tree, size_t size) {
    void *block = calloc(1, size);
    if (block && td_array_push(&tree->blocks, &block))
        return block;
    free(block);
    td_error_set("out of memory for the names of the game's files");
    return NULL;
}

char *tdi_file_tree_keep(tdi_FileTree *tree, const char *text) {
    size_t size = strlen(text) + 1;
    char *copy = tdi_file_tree_allocate(tree, size);
    return copy ? memcpy(copy, text, size) : NULL;
}

bool tdi_file_tree_locate(const tdi_FileTree *tree, const tdi_Place *place, char full[TDI_MAX_PATH]) {
    return tdi_path_format(full, "%s/%s", tree->folder, place->on_disk);
}

static bool holds(const char *folder, const char *path) {
    size_t length = strlen(folder);
    return strncmp(folder, path, length) == 0 && (path[length] == '/' || !path[length] || length == 1);
}

static bool real_path(const tdi_FileTree *tree, const tdi_Place *place, char real[TDI_MAX_PATH]) {
    char full[TDI_MAX_PATH];
    return tdi_file_tree_locate(tree, place, full) && tdi_path_absolute(full, real);
}

static char *join(tdi_FileTree *tree, const char *folder, const char *name) {
    char path[TDI_MAX_PATH];
    bool fits = tdi_path_format(path, "%s%s%s", folder, folder[0] ? "/" : "", name) &&
                strlen(path) < TD_MAX_ASSET_PATH;
    return fits ? tdi_file_tree_keep(tree, path) : NULL;
}

// False for what cannot be an asset, such as a broken link.
static bool describe(tdi_FileTree *tree, tdi_Place *parent, tdi_FolderEntry *entry, tdi_Place *place) {
    *place = (tdi_Place){.on_disk = join(tree, parent->on_disk, entry->name),
                         .parent = parent,
                         .is_folder = entry->is_folder,
                         .is_link = entry->is_link};
    size_t length = strlen(entry->name);
    tdi_asset_path_compose(entry->name);
    bool is_as_on_disk = parent->path == parent->on_disk || !parent->parent;
    place->path = is_as_on_disk && strlen(entry->name) == length ? place->on_disk
                                                                 : join(tree, parent->path, entry->name);
    if (!place->on_disk || !place->path)
        return false;
    place->name = place->path + strlen(place->path) - strlen(entry->name);
    if (!place->is_link)
        return true;
    char real[TDI_MAX_PATH];
    tdi_FileInfo info;
    if (!real_path(tree, place, real) || !tdi_file_info(real, &info))
        return false;
    place->is_folder = info.is_folder;
    place->leads_outside = !tree->may_leave && !holds(tree->folder, real);
    return true;
}

static int by_name(const void *a, const void *b, void *user) {
    (void)user;
    return strcmp(((const tdi_Place *)a)->name, ((const tdi_Place *)b)->name);
}

static void list(tdi_FileTree *tree, tdi_Place *folder) {
    char full[TDI_MAX_PATH], up[] = "..";
    tdi_FolderList found;
    if (folder->is_listed || !folder->is_folder || folder->leads_outside)
        return;
    folder->is_listed = true;
    if (!tdi_file_tree_locate(tree, folder, full) || !tdi_folder_list(full, &found))
        return;
    tdi_Place *children = tdi_file_tree_allocate(tree, sizeof *children * ((size_t)found.count + 1));
    int count = 0;
    for (int i = 0; children && i < found.count; i++)
        count += describe(tree, folder, &found.entries[i], &children[count]);
    if (children && tree->may_leave && (!folder->parent || strcmp(folder->name, up) == 0))
        count += describe(tree, folder, &(tdi_FolderEntry){up, .is_folder = true}, &children[count]);
    if (count > 1)
        td_sort(children, count, sizeof *children, by_name, NULL);
    folder->children = children;
    folder->child_count = count;
    tdi_folder_list_free(&found);
}

static tdi_Place *child(tdi_FileTree *tree, tdi_Place *folder, const char *name, bool in_any_case) {
    list(tree, folder);
    for (int low = 0, high = folder->child_count; low < high;) {
        int middle = (low + high) / 2, order = strcmp(folder->children[middle].name, name);
        if (order == 0)
            return &folder->children[middle];
        if (order < 0)
            low = middle + 1;
        else
            high = middle;
    }
    for (int i = 0; in_any_case && i < folder->child_count; i++)
        if (tdi_asset_paths_are_alike(folder->children[i].name, name))
            return &folder->children[i];
    return NULL;
}

// Goes as far as it can. `missing` receives the name at which it stopped, or "".
static tdi_Place *descend(tdi_FileTree *tree, const char *path, bool in_any_case,
                          char missing[TD_MAX_ASSET_PATH]) {
    tdi_Place *place = &tree->root;
    while (*path) {
        size_t size = strcspn(path, "/"), kept = size < TD_MAX_ASSET_PATH ? size : TD_MAX_ASSET_PATH - 1;
        memcpy(missing, path, kept);
        missing[kept] = 0;
        tdi_Place *next = child(tree, place, missing, in_any_case);
        if (!next)
            return place;
        place = next;
        path += size + (path[size] == '/');
    }
    missing[0] = 0;
    return place;
}

tdi_Place *tdi_file_tree_at(tdi_FileTree *tree, const char *path) {
    char missing[TD_MAX_ASSET_PATH];
    tdi_Place *place = descend(tree, path, false, missing);
    return missing[0] || place->leads_outside ? NULL : place;
}

static const char *child_name(const void *user, int index) {
    const char *name = ((const tdi_Place *)user)->children[index].name;
    return name[0] == '.' ? NULL : name;
}

// `place` is as far as the path leads, and `missing` the name that it lacks.
static bool say_absent(const char *path, const tdi_Place *place, const char *missing) {
    const char *near = tdi_nearest_name(missing, child_name, place, place->child_count);
    if (!near)
        return td_error_set("cannot find \"%s\"", path);
    const char *rest = path;
    for (const tdi_Place *above = place; above && rest; above = above->parent)
        rest = strchr(rest + 1, '/');
    return td_error_set("cannot find \"%s\"; did you mean \"%s%s%s%s\"?", path, place->path,
                        place->path[0] ? "/" : "", near, rest ? rest : "");
}

bool tdi_file_tree_explain(tdi_FileTree *tree, const char *path) {
    char missing[TD_MAX_ASSET_PATH];
    const tdi_Place *place = descend(tree, path, true, missing);
    if (place->leads_outside)
        return td_error_set("\"%s\" leaves the game's folder, by the link \"%s\"; expected a file inside it",
                            path, place->path);
    if (!missing[0] && place->is_folder)
        return td_error_set("\"%s\" is a folder; expected a file", path[0] ? path : ".");
    if (!missing[0])
        return td_error_set("\"%s\" is in the wrong letter case; the file is spelt \"%s\"", path,
                            place->path);
    say_absent(path, place, missing);
    return true;
}

static bool leads_in_a_circle(const tdi_FileTree *tree, const tdi_Place *link) {
    char target[TDI_MAX_PATH], above[TDI_MAX_PATH];
    if (!real_path(tree, link, target))
        return true;
    for (const tdi_Place *place = link->parent; place; place = place->parent)
        if (!real_path(tree, place, above) || holds(target, above))
            return true;
    return false;
}

bool tdi_file_tree_walk(tdi_FileTree *tree, tdi_Place *start, tdi_PlaceVisitor *visit, void *user) {
    if (!visit(start, user))
        return false;
    list(tree, start);
    for (int i = 0; i < start->child_count; i++) {
        tdi_Place *place = &start->children[i];
        bool is_passed = place->name[0] == '.' || place->leads_outside ||
                         (place->is_link && place->is_folder && leads_in_a_circle(tree, place));
        if (!is_passed && !tdi_file_tree_walk(tree, place, visit, user))
            return false;
    }
    return true;
}
