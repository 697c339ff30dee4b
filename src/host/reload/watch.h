// Notices when files have been saved, and waits until they are whole. It goes by path, not by the file behind
// it, so a save that renames another file into place is like any other.
#pragma once

#include "base/platform/file.h"
#include "tandem/containers.h"

// How long a changed file must stay as it is.
#define TDI_WATCH_SETTLE_NS UINT64_C(10000000)
// The same for one that looks unfinished: missing, empty, or much shorter than it was.
#define TDI_WATCH_PATIENCE_NS UINT64_C(500000000)

// A kind for files whose readers can tell when one is cut short, so that being shorter is no cause to wait.
#define TDI_WATCH_MAY_SHRINK (1u << 31)

typedef struct tdi_Watch {
    td_Array files;
    td_HashMap places; // in `files`, by the hash of a path
    int scouted;
    uint64_t next_look_ns;
    bool is_waiting;          // some file has changed, and is not yet whole
    bool is_waiting_for_file; // and it is no folder
    // Unless null, a folder counts as saved only if this gives another number for it, which is never 0.
    uint64_t (*digest_folder)(const char *path);
} tdi_Watch;

typedef struct tdi_Saves {
    unsigned kinds; // of all the files saved; 0 for none
    int count;
    const char *first; // its path, which lasts as long as the watch
} tdi_Saves;

tdi_Watch tdi_watch(void);
void tdi_watch_free(tdi_Watch *watch);

// Adds `kinds`, bits of the caller's own, to a file or folder, which need not exist. `read_ns` is what
// tdi_watch_date() gave before the file was read, so that a save since then is not missed.
void tdi_watch_add(tdi_Watch *watch, const char *path, unsigned kinds, int64_t read_ns);

bool tdi_watch_has(const tdi_Watch *watch, const char *path);

// The time that a file written now would have, or a little later.
int64_t tdi_watch_date(void);

// Reports each save once, when all changed files are whole. A file that is gone or empty is no save.
// `now_ns` is from any steady clock. Most calls return without looking.
tdi_Saves tdi_watch_poll(tdi_Watch *watch, uint64_t now_ns);

// Whether a file has changed since the last look, so that what was read meanwhile may not be whole.
bool tdi_watch_is_stirring(const tdi_Watch *watch);

// Looks at the next few files in turn, and says whether one has changed since the last poll.
bool tdi_watch_scout(tdi_Watch *watch, int count);
