#include "host/script/library/files.h"

#include "base/platform/file.h"

#include <stdio.h>
#include <string.h>

enum {
    DEEPEST_LISTED = 8
};

static bool folder_holds(const char *folder, const char *name, size_t length) {
    tdi_FolderList list;
    bool found = false;
    tdi_folder_list(folder, &list);
    for (int i = 0; i < list.count && !found; i++)
        found = strlen(list.entries[i].name) == length && memcmp(list.entries[i].name, name, length) == 0;
    tdi_folder_list_free(&list);
    return found;
}

bool tdi_game_has_file(const char *folder, const char *name) {
    char path[TDI_MAX_PATH];
    tdi_FileInfo info;
    if (!tdi_path_format(path, "%s/%s", folder, name) || !tdi_file_info(path, &info) || info.is_folder)
        return false;
    for (const char *part = name;; part++) {
        size_t length = strcspn(part, "/");
        if (!tdi_path_format(path, "%s/%.*s", folder, (int)(part - name), name) ||
            !folder_holds(path, part, length))
            return false;
        part += length;
        if (!*part)
            return true;
    }
}

bool tdi_game_check_inside(const char *folder, const char *name) {
    char path[TDI_MAX_PATH], root[TDI_MAX_PATH], file[TDI_MAX_PATH];
    if (!tdi_path_format(path, "%s/%s", folder, name) || !tdi_path_absolute(folder, root) ||
        !tdi_path_absolute(path, file))
        return false;
    size_t length = strlen(root);
    if (strncmp(file, root, length) == 0 && (file[length] == '/' || root[length - 1] == '/'))
        return true;
    return td_error_set("%s is a link to a file outside the game, which scripts cannot reach; copy it into "
                        "the game's folder",
                        name);
}

static void list_below(const char *folder, const char *prefix, int depth, char *out, size_t room) {
    char path[TDI_MAX_PATH];
    tdi_FolderList list;
    if (!tdi_path_format(path, "%s/%s", folder, prefix) || !tdi_folder_list(path, &list))
        return;
    for (int i = 0; i < list.count; i++) {
        const char *name = list.entries[i].name, *suffix = strrchr(name, '.');
        size_t used = strlen(out);
        if (!list.entries[i].is_folder && suffix && strcmp(suffix, ".lua") == 0)
            snprintf(out + used, room - used, "%s%s\n", prefix, name);
        else if (list.entries[i].is_folder && name[0] != '.' && depth < DEEPEST_LISTED &&
                 tdi_path_format(path, "%s%s/", prefix, name))
            list_below(folder, path, depth + 1, out, room);
    }
    tdi_folder_list_free(&list);
}

void tdi_game_list_scripts(const char *folder, char *out, size_t room) {
    out[0] = 0;
    list_below(folder, "", 0, out, room);
}
