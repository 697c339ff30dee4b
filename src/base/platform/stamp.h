// What a cache needs of files: telling without reading one that it has not changed, and taking turns.
#pragma once

#include "base/platform/child.h"

#include <stdio.h>

typedef struct tdi_FileStamp {
    bool is_regular; // no folder, pipe or device
    // Its last change is so long ago that the next must give another mark. Until then the mark proves
    // nothing.
    bool is_settled;
    uint64_t size;
    uint64_t mark; // of the size, the times and the identity
} tdi_FileStamp;

// Follows links.
bool tdi_file_stamp(const char *path, tdi_FileStamp *stamp);

// Makes a file's mark vouch for its contents from now on: sends it to the disk, against a loss of power, and
// dates it an hour back, so that the next write changes the mark however soon that comes.
bool tdi_file_seal(const char *path);

// A hint: starts sending to the disk what has been written so far, so that sealing has less to wait for.
void tdi_file_hasten(FILE *file);

// Makes the file if need be, and waits until no other caller has it locked; `waiting` is called first if one
// has. The lock ends with the process.
bool tdi_file_lock(const char *path, tdi_SystemObject *lock, void (*waiting)(void *user), void *user);
void tdi_file_unlock(tdi_SystemObject lock);

// For the system's folder. Times are in nanoseconds, from any one start.
tdi_FileStamp tdi_stamp_from(uint64_t size, uint64_t identity, int64_t written, int64_t changed, int64_t now);
