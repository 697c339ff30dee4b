#include "host/record/trail.h"

#include "base/platform/process.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

// A name starts with the date, so the order of names is that of age.
static bool is_trail(const tdi_FolderEntry *entry) {
    static const char pattern[] = "00000000-000000-";
    for (size_t i = 0; pattern[i]; i++)
        if (pattern[i] == '0' ? entry->name[i] < '0' || entry->name[i] > '9' : entry->name[i] != pattern[i])
            return false;
    return !entry->is_folder && strcmp(entry->name + strlen(entry->name) - 4, ".tdr") == 0;
}

static void make_room(const char *folder) {
    tdi_FolderList list;
    tdi_folder_list(folder, &list);
    char path[TDI_MAX_PATH];
    for (int i = list.count - 1, count = 1; i >= 0; i--)
        if (is_trail(&list.entries[i]) && ++count > TDI_KEPT_TRAILS &&
            tdi_path_format(path, "%s/%s", folder, list.entries[i].name))
            tdi_file_remove(path);
    tdi_folder_list_free(&list);
}

bool tdi_trail_choose_path(const char *game_id, char path[TDI_MAX_PATH]) {
    // No game's id has a dot, so this is no game's own folder.
    char home[TDI_MAX_PATH], folder[TDI_MAX_PATH], date[32];
    if (!tdi_path_user_data(home) || !tdi_path_format(folder, "%s/tandem/failed.runs", home))
        return false;
    make_room(folder);
    strftime(date, sizeof date, "%Y%m%d-%H%M%S", gmtime(&(time_t){time(NULL)}));
    return tdi_path_format(path, "%s/%s-%s-%u.tdr", folder, date, game_id, (unsigned)tdi_process_id());
}

int tdi_trail_write(const tdi_Recorder *recorder, char *path, const tdi_Closing *closing,
                    tdi_BlockWriter *writer, tdi_Packer *packer) {
    tdi_Output output;
    if (recorder->has_lost_track)
        return ENOMEM;
    if (!tdi_output_create(&output, path))
        return errno;
    tdi_blocks_begin(writer, output);
    tdi_tape_store(&recorder->earlier, writer, packer);
    tdi_tape_store(&recorder->tape, writer, packer);
    tdi_closing_write(closing, writer);
    return tdi_output_close(&output) || writer->error ? writer->error : errno;
}
