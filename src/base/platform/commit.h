// Replacing files that must survive a crash, a full disk and a loss of power.
#pragma once

#include "base/platform/file.h"

// Writes a draft beside the file, sends it to the disk, moves it over the file and sends that to the disk
// too. Whatever happens, the file has all of the old contents or all of the new. The folder must exist.
bool tdi_file_commit(const char *folder, const char *name, const void *data, size_t size);

// Removes the drafts of programs that ended while they wrote. Those of running ones are left alone.
void tdi_folder_remove_drafts(const char *folder);

// For the system's folder.

bool tdi_draft_path(char draft[TDI_MAX_PATH], const char *folder);
bool tdi_is_draft(const char *name);
