// The files of a game's folder: finding them by what people write, and the ids that follow them as they move.
// Any thread may use it, between opening and closing. It looks at each folder once, so open it for each cook.
#pragma once

#include "base/platform/file.h"
#include "host/cook/rule.h"
#include "tandem/jobs.h"

#define TDI_ID_LIST "assets.ids"

typedef struct tdi_Sources tdi_Sources;

// Reads the game's list of ids, and follows the files that have moved. `cache` is a folder; with null
// the list is only read. With `leaves_no_trace` there is no list, and paths may leave the folder.
tdi_Sources *tdi_sources_open(const char *folder, const char *cache, bool leaves_no_trace);

// The same, with threads to look at the files.
tdi_Sources *tdi_sources_open_on(td_Jobs *jobs, const char *folder, const char *cache, bool leaves_no_trace);

// The same, sooner, where ids do not matter: it does not see that files have exchanged their names.
tdi_Sources *tdi_sources_open_for_paths(const char *folder, const char *cache);

typedef struct tdi_Found {
    // From the game's folder, as it is now; after a failure, where it was sought, or "".
    char path[TD_MAX_ASSET_PATH];
    td_Asset id;    // after a failure, the one that it would have had, if any
    bool has_moved; // the mention leads there only by a former path; the message is then a notice to show
    bool is_absent; // it failed only because nothing is there, in any letter case
} tdi_Found;

// False with a message that starts with the origin. The same on every system: letter case counts. The text is
// a path or "@HEX", without a part.
bool tdi_sources_find(tdi_Sources *sources, tdi_Mention mention, tdi_Found *found);

// Whether a file is at a tidy path, such as that of a file of settings. It leaves no message.
bool tdi_sources_has(tdi_Sources *sources, const char *path);

// Whether a tidy path was a file's or starts with one of the game's folders: it is then hardly a mere piece.
bool tdi_sources_recognise(tdi_Sources *sources, const char *path);

// What to open for a tidy path, since a name's accents may be stored apart. It need not exist.
bool tdi_sources_locate(tdi_Sources *sources, const char *path, char full[TDI_MAX_PATH]);

// Visits, in order, the files that a pattern matches ("**" for all) and the folders that it looks in. Names
// that start with a dot are left out. Paths last until closing. `visit` may use the sources.
typedef void tdi_SourceVisitor(const char *path, bool is_folder, void *user);
bool tdi_sources_match(tdi_Sources *sources, const char *pattern, tdi_SourceVisitor *visit, void *user);

// The paths that a file had before. They last until closing.
const char *const *tdi_sources_former_paths(tdi_Sources *sources, td_Asset id, int *count);

// Tells it what a file holds now, by which a move is recognised later: XXH3's 64 bits of the contents. Only
// files that are noted join the list, so note every one that is cooked or read, from the cache too.
void tdi_sources_note(tdi_Sources *sources, const char *path, uint64_t hash);

// Writes the list of ids if it has changed, and frees all. A folder that cannot be written is no failure.
bool tdi_sources_close(tdi_Sources *sources);
