#include "editor.h"

#include "host/files/embedded.h"
#include "host/game/manifest.h"

#include <stdlib.h>
#include <string.h>

#define FOLDER ".tandem"

extern const tdi_Embedded tdi_annotations[];

static bool is_current(const char *path, const tdi_Embedded *file) {
    size_t size;
    char *text = tdi_file_read(path, &size);
    bool same = text && size == file->size && memcmp(text, file->text, size) == 0;
    free(text);
    return same;
}

bool write_annotations(const char *folder) {
    char own[TDI_MAX_PATH], path[TDI_MAX_PATH];
    bool ok = tdi_path_format(own, "%s/" FOLDER, folder) && tdi_folder_make(own);
    for (const tdi_Embedded *file = tdi_annotations; ok && file->name; file++)
        ok = tdi_path_format(path, "%s/%s", own, file->name) &&
             (is_current(path, file) || tdi_file_write(path, file->text, file->size));
    return ok;
}

void refresh_annotations(const char *game) {
    tdi_Manifest *manifest = tdi_manifest_read(game);
    char path[TDI_MAX_PATH];
    char *settings = manifest && tdi_path_format(path, "%s/.luarc.json", manifest->folder)
                         ? tdi_file_read(path, NULL)
                         : NULL;
    // A game in a folder that cannot be written still plays.
    if (settings && strstr(settings, "\"" FOLDER "\""))
        write_annotations(manifest->folder);
    free(settings);
    tdi_manifest_free(manifest);
    td_error_clear();
}
