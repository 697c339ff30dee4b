// What files hold, in brief, and a cache of that so that a file is read only when it has changed.
#pragma once

#include "host/cook/sources/ids.h"
#include "tandem/jobs.h"

#define TDI_SKETCH_SIZE 16

typedef struct tdi_Print {
    uint64_t size, modified_ns, serial; // of the file that it was taken from
    uint64_t hash;                      // the same for text with either kind of line end
    // The least hashes of short stretches, most of which a small edit leaves alone. Zeros for compressed
    // files.
    uint32_t sketch[TDI_SKETCH_SIZE];
} tdi_Print;

typedef struct tdi_Prints {
    td_HashMap before, now; // by the hash of a path: from the cache, and of the files that were asked about
    bool has_news;
} tdi_Prints;

// A cache that is absent or damaged is an empty one. `file` may be null.
tdi_Prints tdi_prints_read(const char *file);
void tdi_prints_write(const tdi_Prints *prints, const char *file);
void tdi_prints_free(tdi_Prints *prints);

// False if the file cannot be read. `hash`, unless null, is that of its bytes, which may save reading them.
bool tdi_prints_take(tdi_Prints *prints, const tdi_FileTree *tree, const tdi_Place *file,
                     const uint64_t *hash, tdi_Print *print);

// Takes those of the listed files in parallel, so that they are known when they are asked for.
void tdi_prints_take_ahead(tdi_Prints *prints, tdi_Ids *ids, td_Jobs *jobs);

// What was at a path when the cache was written, or null.
const tdi_Print *tdi_prints_earlier(const tdi_Prints *prints, const char *path);

// 0 to TDI_SKETCH_SIZE.
int tdi_prints_likeness(const tdi_Print *a, const tdi_Print *b);
