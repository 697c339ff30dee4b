// tandem new
#include "cli.h"
#include "editor.h"

#include "base/core/bits.h"
#include "base/platform/clock.h"
#include "base/platform/file.h"
#include "host/files/argument.h"
#include "host/files/embedded.h"
#include "host/game/manifest.h"

#include <stdio.h>
#include <string.h>

// The files of tools/cli/template. A name that begins with "dot." stands for a hidden file, which in this
// repository would take effect.
extern const tdi_Embedded tdi_template[];

static bool check_empty(const char *folder, bool *exists) {
    tdi_FileInfo info;
    tdi_FolderList list;
    *exists = tdi_file_info(folder, &info);
    if (!*exists)
        return true;
    if (!info.is_folder)
        return td_error_set("%s is a file; expected a new or empty folder", folder);
    if (!tdi_folder_list(folder, &list))
        return false;
    bool is_empty =
        list.count == 0 || td_error_set("%s is not empty: it holds %s; expected a new or empty folder",
                                        folder, list.entries[0].name);
    tdi_folder_list_free(&list);
    return is_empty;
}

static bool write_template_file(const char *folder, const tdi_Embedded *file) {
    char path[TDI_MAX_PATH], above[TDI_MAX_PATH];
    const char *name = file->name + (strncmp(file->name, "dot.", 4) == 0 ? 3 : 0);
    return tdi_path_format(path, "%s/%s", folder, name) &&
           tdi_path_format(above, "%.*s", (int)(tdi_path_last_part(path) - path), path) &&
           tdi_folder_make(above) && tdi_file_write(path, file->text, file->size);
}

// The id ends in a number of its own, since many games begin as "mygame". The name is left to the folder.
static bool write_manifest(const char *folder) {
    char path[TDI_MAX_PATH], text[256];
    tdi_Manifest *manifest = tdi_manifest_read(folder);
    if (!manifest)
        return false;
    int length = snprintf(text, sizeof text, "{\n  \"format\": 1,\n  \"id\": \"%s-%06x\"\n}\n",
                          tdi_game_id(manifest), (unsigned)(tdi_mix64(tdi_clock_ns()) & 0xffffff));
    tdi_manifest_free(manifest);
    return tdi_path_format(path, "%s/game.json", folder) && tdi_file_write(path, text, (size_t)length);
}

static Status make_game(const char *folder, const char *const *values) {
    (void)values;
    if (!folder[0]) {
        td_error_set("DIR is empty; expected the name of a new or empty folder");
        return report(STATUS_USAGE);
    }
    // Asked once it exists, since a path such as "absent/.." is a folder only from then on.
    bool existed;
    bool ok = check_empty(folder, &existed) &&
              (existed || (tdi_folder_make(folder) && check_empty(folder, &existed)));
    for (const tdi_Embedded *file = tdi_template; ok && file->name; file++)
        ok = write_template_file(folder, file);
    if (!ok || !write_manifest(folder) || !write_annotations(folder))
        return report(STATUS_FAILED);
    printf("Made a game in %s. Play it, and edit sim.lua or view.lua while it runs:\n\n    tandem run ",
           folder);
    tdi_argument_print(folder);
    printf("\n    tandem test ");
    tdi_argument_print(folder);
    putchar('\n');
    return STATUS_OK;
}

const Command new_command = {"new", "DIR", "Make a small game in a new or empty folder", NULL, 0, make_game};
