#include "host/saves/shelf.h"

#include "base/platform/commit.h"
#include "base/platform/system.h"

#include <stdlib.h>
#include <string.h>

typedef struct File {
    char name[256];
    size_t size;
    char *data;
} File;

bool tdi_shelf_open(tdi_Shelf *shelf, const char *folder) {
    *shelf = (tdi_Shelf){.files = td_array(td_system_allocator(), sizeof(File))};
    if (!folder)
        return true;
    tdi_FileInfo info;
    if (!folder[0])
        return td_error_set("the name of the folder for saves is empty");
    if (tdi_file_info(folder, &info) && !info.is_folder)
        return td_error_set("%s is a file; expected a folder for saves", folder);
    tdi_folder_remove_drafts(folder);
    return tdi_path_format(shelf->folder, "%s", folder);
}

static File *file_at(const tdi_Shelf *shelf, int index) {
    return (File *)shelf->files.items + index;
}

void tdi_shelf_close(tdi_Shelf *shelf) {
    for (int i = 0; i < shelf->files.count; i++)
        free(file_at(shelf, i)->data);
    td_array_free(&shelf->files);
}

static File *find(const tdi_Shelf *shelf, const char *name) {
    for (int i = 0; i < shelf->files.count; i++)
        if (strcmp(file_at(shelf, i)->name, name) == 0)
            return file_at(shelf, i);
    td_error_set("there is no %s", name);
    return NULL;
}

static char *copy_of(const void *data, size_t size) {
    char *copy = malloc(size + 1);
    if (!copy) {
        td_error_set("out of memory for %zu bytes", size);
        return NULL;
    }
    memcpy(copy, data, size);
    copy[size] = 0;
    return copy;
}

bool tdi_shelf_path(const tdi_Shelf *shelf, const char *name, char path[TDI_MAX_PATH]) {
    return tdi_path_format(path, "%s%s%s", shelf->folder, tdi_shelf_is_in_memory(shelf) ? "" : "/", name);
}

bool tdi_shelf_has(const tdi_Shelf *shelf, const char *name) {
    char path[TDI_MAX_PATH];
    if (tdi_shelf_is_in_memory(shelf))
        return find(shelf, name);
    return !tdi_shelf_path(shelf, name, path) || !tdi_file_is_absent(path);
}

bool tdi_shelf_peek(const tdi_Shelf *shelf, const char *name, void *start, size_t capacity, uint64_t *size) {
    char path[TDI_MAX_PATH];
    if (!tdi_shelf_is_in_memory(shelf))
        return tdi_shelf_path(shelf, name, path) && tdi_file_peek(path, start, capacity, size);
    const File *file = find(shelf, name);
    if (file) {
        memcpy(start, file->data, file->size < capacity ? file->size : capacity);
        *size = file->size;
    }
    return file;
}

char *tdi_shelf_read(const tdi_Shelf *shelf, const char *name, size_t *size) {
    char path[TDI_MAX_PATH];
    if (!tdi_shelf_is_in_memory(shelf))
        return tdi_shelf_path(shelf, name, path) ? tdi_file_read(path, size) : NULL;
    const File *file = find(shelf, name);
    if (!file)
        return NULL;
    *size = file->size;
    return copy_of(file->data, file->size);
}

bool tdi_shelf_list(const tdi_Shelf *shelf, tdi_FolderList *list) {
    *list = (tdi_FolderList){0};
    if (!tdi_shelf_is_in_memory(shelf))
        return tdi_file_is_absent(shelf->folder) || tdi_folder_list(shelf->folder, list);
    for (int i = 0; i < shelf->files.count; i++)
        if (!tdi_folder_list_add(list, file_at(shelf, i)->name, false, false)) {
            tdi_folder_list_free(list);
            return false;
        }
    return true;
}

static bool write_to_memory(tdi_Shelf *shelf, const char *name, const void *data, size_t size) {
    File *file = find(shelf, name);
    size_t others = shelf->bytes - (file ? file->size : 0);
    if ((!file && shelf->files.count == TDI_SHELF_MAX_FILES) || size > TDI_SHELF_MAX_BYTES - others)
        return td_error_set("the memory for saves is full; it holds %d files and %zu MiB",
                            TDI_SHELF_MAX_FILES, TDI_SHELF_MAX_BYTES >> 20);
    char *copy = copy_of(data, size);
    if (copy && !file)
        file = td_array_push(&shelf->files, NULL);
    if (!copy || !file) {
        free(copy);
        return false;
    }
    free(file->data);
    *file = (File){.size = size, .data = copy};
    snprintf(file->name, sizeof file->name, "%s", name);
    shelf->bytes = others + size;
    return true;
}

bool tdi_shelf_write(tdi_Shelf *shelf, const char *name, const void *data, size_t size) {
    if (tdi_shelf_is_in_memory(shelf))
        return write_to_memory(shelf, name, data, size);
    return (tdi_file_info(shelf->folder, NULL) || tdi_folder_make(shelf->folder)) &&
           tdi_file_commit(shelf->folder, name, data, size);
}

bool tdi_shelf_rename(tdi_Shelf *shelf, const char *from, const char *to) {
    char old_path[TDI_MAX_PATH], new_path[TDI_MAX_PATH];
    if (!tdi_shelf_is_in_memory(shelf))
        return tdi_shelf_path(shelf, from, old_path) && tdi_shelf_path(shelf, to, new_path) &&
               tdi_file_rename(old_path, new_path);
    File *file = tdi_shelf_remove(shelf, to) ? find(shelf, from) : NULL;
    if (file)
        snprintf(file->name, sizeof file->name, "%s", to);
    return file;
}

bool tdi_shelf_remove(tdi_Shelf *shelf, const char *name) {
    char path[TDI_MAX_PATH];
    if (!tdi_shelf_is_in_memory(shelf))
        return tdi_shelf_path(shelf, name, path) && (tdi_file_remove(path) || tdi_file_is_absent(path));
    File *file = find(shelf, name);
    if (!file)
        return true;
    shelf->bytes -= file->size;
    free(file->data);
    return td_array_remove(&shelf->files, (int)(file - file_at(shelf, 0)));
}
