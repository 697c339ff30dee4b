// The parts of file.h that are the same on every system.
#include "base/platform/clock.h"
#include "base/platform/process.h"
#include "base/platform/system.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum {
    NAME_ATTEMPTS = 8
};

bool tdi_path_format(char path[TDI_MAX_PATH], const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(path, TDI_MAX_PATH, format, arguments);
    va_end(arguments);
    if (length >= 0 && length < TDI_MAX_PATH)
        return true;
    td_error_set("the path %.60s... is %d bytes long; expected at most %d", path, length, TDI_MAX_PATH - 1);
    path[0] = 0;
    return false;
}

const char *tdi_path_last_part(const char *path) {
    const char *part = path;
    for (; *path; path++)
        if (strchr(TDI_PATH_SEPARATORS, *path))
            part = path + 1;
    return part;
}

// A name that no other thread or process is likely to choose.
static bool unique_path(char path[TDI_MAX_PATH], const char *stem, const char *suffix) {
    return tdi_path_format(path, "%s-%x-%llx%s", stem, (unsigned)tdi_process_id(),
                           (unsigned long long)(tdi_clock_ns() ^ (uintptr_t)path), suffix);
}

char *tdi_file_read(const char *path, size_t *size) {
    FILE *file = tdi_system_open(path, false);
    char *data = file ? tdi_stream_read(file, size) : NULL;
    if (!data)
        tdi_errno_failure("read", path);
    if (file)
        fclose(file);
    return data;
}

bool tdi_file_peek(const char *path, void *start, size_t capacity, uint64_t *size) {
    tdi_FileInfo info;
    if (!tdi_file_info(path, &info))
        return false;
    *size = info.size;
    if (info.size == 0 && !info.is_folder)
        return true; // as a pipe has, which would never open
    FILE *file = tdi_system_open(path, false);
    size_t length = file ? fread(start, 1, capacity, file) : 0;
    // The size is that of the open file, since another program may have replaced it meanwhile.
    int64_t end = !file || ferror(file)            ? -1
                  : length < capacity              ? (int64_t)length
                  : fseeko(file, 0, SEEK_END) == 0 ? (int64_t)ftello(file)
                                                   : -1;
    bool ok = end >= 0 || tdi_errno_failure("read", path);
    *size = ok ? (uint64_t)end : 0;
    if (file)
        fclose(file);
    return ok;
}

bool tdi_file_write_through(const char *draft, const char *path, const void *data, size_t size) {
    FILE *file = tdi_system_open(draft, true);
    if (!file)
        return tdi_errno_failure("write", path);
    bool written = (size == 0 || fwrite(data, 1, size, file) == size) && tdi_system_flush(file);
    if (fclose(file) != 0 || !written)
        written = tdi_errno_failure("write", path);
    if (written && tdi_file_rename(draft, path))
        return true;
    tdi_file_remove(draft);
    return false;
}

bool tdi_file_write(const char *path, const void *data, size_t size) {
    char draft[TDI_MAX_PATH];
    return unique_path(draft, path, ".tmp") && tdi_file_write_through(draft, path, data, size);
}

static bool is_folder(const char *path) {
    tdi_FileInfo info;
    return tdi_file_info(path, &info) && info.is_folder;
}

bool tdi_folder_make(const char *path) {
    char part[TDI_MAX_PATH];
    if (!tdi_path_format(part, "%s", path))
        return false;
    // Failures on the way are ignored: a drive or a share cannot be made, and a real fault shows at the end.
    for (char *slash = strpbrk(part, TDI_PATH_SEPARATORS); slash;
         slash = strpbrk(slash + 1, TDI_PATH_SEPARATORS)) {
        char separator = *slash;
        *slash = 0;
        tdi_system_make_folder(part, false);
        *slash = separator;
    }
    if (is_folder(path) || tdi_system_make_folder(path, false))
        return true;
    // Another process may have made it meanwhile.
    char reason[TD_MAX_ERROR];
    snprintf(reason, sizeof reason, "%s", td_error());
    return is_folder(path) || td_error_set("%s", reason);
}

bool tdi_folder_make_temporary(const char *prefix, char path[TDI_MAX_PATH]) {
    char parent[TDI_MAX_PATH], stem[TDI_MAX_PATH];
    if (!tdi_path_temporary(parent) || !tdi_path_format(stem, "%s/%s", parent, prefix))
        return false;
    for (int attempt = 0; attempt < NAME_ATTEMPTS; attempt++)
        if (unique_path(path, stem, "") && tdi_system_make_folder(path, true))
            return true;
    return false;
}

bool tdi_folder_remove(const char *path) {
    // This settles an empty folder, and a link, which must not be listed.
    if (tdi_file_remove(path))
        return true;
    tdi_FolderList list;
    bool removed = tdi_folder_list(path, &list);
    for (int i = 0; removed && i < list.count; i++) {
        char child[TDI_MAX_PATH];
        removed = tdi_path_format(child, "%s/%s", path, list.entries[i].name) &&
                  (list.entries[i].is_folder ? tdi_folder_remove(child) : tdi_file_remove(child));
    }
    tdi_folder_list_free(&list);
    return removed && tdi_file_remove(path);
}

bool tdi_folder_list_add(tdi_FolderList *list, const char *name, bool is_folder, bool is_link) {
    if (strcmp(name, ".") == 0 || strcmp(name, "..") == 0)
        return true;
    // The capacity is the next power of two.
    if ((list->count & (list->count - 1)) == 0) {
        tdi_FolderEntry *grown = realloc(list->entries, sizeof *grown * (list->count ? 2 * list->count : 1));
        if (!grown)
            return tdi_errno_failure("list", name);
        list->entries = grown;
    }
    char *copy = strdup(name);
    if (!copy)
        return tdi_errno_failure("list", name);
    list->entries[list->count++] = (tdi_FolderEntry){copy, is_folder, is_link};
    return true;
}

static int compare_entries(const void *a, const void *b) {
    return strcmp(((const tdi_FolderEntry *)a)->name, ((const tdi_FolderEntry *)b)->name);
}

bool tdi_folder_list(const char *path, tdi_FolderList *list) {
    *list = (tdi_FolderList){0};
    if (!tdi_system_list_folder(path, list)) {
        tdi_folder_list_free(list);
        return false;
    }
    if (list->count > 1)
        qsort(list->entries, (size_t)list->count, sizeof *list->entries, compare_entries);
    return true;
}

void tdi_folder_list_free(tdi_FolderList *list) {
    for (int i = 0; i < list->count; i++)
        free(list->entries[i].name);
    free(list->entries);
    *list = (tdi_FolderList){0};
}
