// The files of a game's folder: finding them by what people write, and the ids that follow them as they move.
// Any thread may use it, between opening and closing.
#pragma once

#include "host/cook/rule.h"

typedef struct tdi_Sources tdi_Sources;

// Reads the game's list of ids. With `leaves_no_trace` there is none, and paths may leave the folder.
tdi_Sources *tdi_sources_open(const char *folder, bool leaves_no_trace);

typedef struct tdi_Found {
    char
        path[TD_MAX_ASSET_PATH]; // from the game's folder, as it is now; after a failure, where it was sought
    td_Asset id;                 // after a failure, the one that it would have had, if any
    bool has_moved;              // the mention names a former path
} tdi_Found;

// False with a message that starts with the origin. The same on every system: letter case counts.
bool tdi_sources_find(tdi_Sources *sources, tdi_Mention mention, tdi_Found *found);

// The paths that a file had before. They last until closing.
const char *const *tdi_sources_former_paths(tdi_Sources *sources, td_Asset id, int *count);

// Tells it what a file holds now, by which a move is recognised later: XXH3's 64 bits of the contents.
void tdi_sources_note(tdi_Sources *sources, const char *path, uint64_t hash);

// Writes the list of ids if it has changed, and frees all. A folder that cannot be written is no failure.
bool tdi_sources_close(tdi_Sources *sources);
