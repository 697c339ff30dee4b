// Where a game's files are kept: a folder, or memory. Names are plain file names.
#pragma once

#include "base/platform/file.h"
#include "tandem/containers.h"

// What a shelf in memory holds before it is full.
#define TDI_SHELF_MAX_FILES 4096
#define TDI_SHELF_MAX_BYTES ((size_t)1 << 30)

// Any thread may use a folder, and only one a shelf in memory.
typedef struct tdi_Shelf {
    char folder[TDI_MAX_PATH]; // empty for memory; it is made by the first write
    td_Array files;            // in memory
    size_t bytes;
} tdi_Shelf;

// Null stands for memory.
bool tdi_shelf_open(tdi_Shelf *shelf, const char *folder);
void tdi_shelf_close(tdi_Shelf *shelf);

static inline bool tdi_shelf_is_in_memory(const tdi_Shelf *shelf) {
    return !shelf->folder[0];
}

// The path, or in memory just the name.
bool tdi_shelf_path(const tdi_Shelf *shelf, const char *name, char path[TDI_MAX_PATH]);

// False only if it is known not to be there, so that a file which cannot be reached is not taken for none.
bool tdi_shelf_has(const tdi_Shelf *shelf, const char *name);

// Fills `start` with the first `capacity` bytes, or all of a shorter file, and gives the whole size.
bool tdi_shelf_peek(const tdi_Shelf *shelf, const char *name, void *start, size_t capacity, uint64_t *size);

// As tdi_file_read().
char *tdi_shelf_read(const tdi_Shelf *shelf, const char *name, size_t *size);

// A shelf whose folder is not yet made is empty.
bool tdi_shelf_list(const tdi_Shelf *shelf, tdi_FolderList *list);

bool tdi_shelf_write(tdi_Shelf *shelf, const char *name, const void *data, size_t size);
bool tdi_shelf_rename(tdi_Shelf *shelf, const char *from, const char *to);

// A file that is not there is no failure.
bool tdi_shelf_remove(tdi_Shelf *shelf, const char *name);
