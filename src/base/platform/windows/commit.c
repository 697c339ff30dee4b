#include "base/platform/commit.h"

#include "base/platform/windows/wide.h"

#include <time.h>

// A draft that is open cannot be removed, and one that is closed is moved at once.
#define LEFTOVER_SECONDS 10

bool tdi_file_commit(const char *folder, const char *name, const void *data, size_t size) {
    char path[TDI_MAX_PATH], draft[TDI_MAX_PATH];
    return tdi_path_format(path, "%s/%s", folder, name) && tdi_draft_path(draft, folder) &&
           tdi_file_write_through(draft, path, data, size);
}

void tdi_folder_remove_drafts(const char *folder) {
    tdi_FolderList list;
    if (!tdi_folder_list(folder, &list))
        return;
    for (int i = 0; i < list.count; i++) {
        char path[TDI_MAX_PATH];
        tdi_FileInfo info;
        if (tdi_is_draft(list.entries[i].name) &&
            tdi_path_format(path, "%s/%s", folder, list.entries[i].name) && tdi_file_info(path, &info) &&
            time(NULL) - info.modified_ns / 1000000000 > LEFTOVER_SECONDS)
            tdi_file_remove(path);
    }
    tdi_folder_list_free(&list);
}
