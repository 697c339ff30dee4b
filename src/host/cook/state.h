// The inside of one cook, which the files of this folder share.
#pragma once

#include "base/assets/pack.h"
#include "base/platform/thread.h"
#include "host/cook/config.h"
#include "host/cook/database.h"
#include "host/cook/outcome.h"
#include "host/cook/sources.h"

#define TDI_SETTINGS_ENDING ".settings"
#define TDI_WORK_FOLDER "work" // in the cache, for exporters
#define TDI_MAX_SOURCE_SIZE TDI_MAX_ASSET_SIZE

// A mention, with where it leads today.
typedef struct tdi_Edge {
    tdi_Origin origin;
    const char *path;    // null if it leads nowhere
    const char *part;    // or null
    td_Asset id;         // of the file
    const char *problem; // or null
    bool is_warning, is_read;
    const char *absent; // the path, if nothing is there
} tdi_Edge;

// A file to cook.
typedef struct tdi_Unit {
    const char *path;
    td_Asset id;
    int link;                     // -1 where only the last good version of another leads here
    const tdi_Outcome *outcome;   // null for want of memory
    const tdi_Outcome *good;      // the same, or after a failure the last good one, or null
    td_Array edges, former_edges; // of tdi_Edge: those of `outcome`, and of `good` if that is another
    bool was_compiled;
} tdi_Unit;

// What one thread has to itself.
typedef struct tdi_Lane {
    _Alignas(TDI_FALSE_SHARING_RANGE) tdi_Arena arena; // lasts as long as the result
    tdi_Packer *packer;
} tdi_Lane;

typedef struct tdi_Cook {
    tdi_CookResult result;
    tdi_CookOptions options;
    tdi_CookConfig config;
    uint64_t engine; // differs for each build of the program
    tdi_Sources *sources;
    tdi_Database *database; // null in a trial
    tdi_Arena arena;        // for the calling thread, between parallel steps
    tdi_Lane lanes[TD_MAX_THREADS];
    atomic_bool is_out_of_memory, has_stored;
    atomic_uint megabytes_at_work;

    tdi_Mutex files_lock;
    tdi_Arena files_arena;
    td_HashMap files;          // files.c
    const tdi_Input *stand_in; // read in place of the file with its path

    td_Array kept; // memory.c
    td_HashMap kept_by_path;

    td_Array root_edges;                   // of tdi_Edge, one for each root
    td_Array units, links;                 // of tdi_Unit and tdi_CookLink, in the order of their discovery
    td_HashMap unit_by_path, link_by_path; // from the hash of a path to an index
    td_Array problems;                     // of tdi_CookProblem
    td_HashMap said;                       // the hashes of their messages
    td_Array entries;                      // of tdi_Made *, by path: all that the pack holds

} tdi_Cook;

// Passes a pointer on, and notes if it is null. The cook then goes on as far as it can, and fails.
static inline void *tdi_cook_got(tdi_Cook *cook, void *pointer) {
    if (!pointer)
        atomic_store(&cook->is_out_of_memory, true);
    return pointer;
}

bool tdi_cook_has_memory(tdi_Cook *cook);

// cook.c. Without the cache.
tdi_Cook *tdi_cook_begin(const tdi_CookOptions *options);

// files.c: the contents of source files. Any thread. Paths are from the game's folder, and failures leave a
// message that does not name the file.

void tdi_cook_files_load(tdi_Cook *cook);
// Adds it to the inputs of the result.
void tdi_cook_file_look_for(tdi_Cook *cook, const char *path);
bool tdi_cook_file_exists(tdi_Cook *cook, const char *path);
uint64_t tdi_cook_file_size(const tdi_Cook *cook, const char *path);
// It is read only if it may have changed.
bool tdi_cook_file_hash(tdi_Cook *cook, const char *path, uint64_t *hash);
const tdi_Input *tdi_cook_file_read(tdi_Cook *cook, const char *path, tdi_Arena *arena, uint64_t *hash);
void tdi_cook_files_finish(tdi_Cook *cook);

// ask.c: today's answers to what compilers ask. Any thread.

typedef struct tdi_Target {
    tdi_Found found;
    const char *part; // in the mention's text, or null
    td_Asset id;      // of the asset, whether or not it was found
} tdi_Target;

bool tdi_cook_resolve(tdi_Cook *cook, tdi_Mention mention, tdi_Target *target);
bool tdi_cook_may_be_path(const char *text);
// The hashes of the file, and of its settings or 0.
uint64_t tdi_cook_source_answer(const tdi_Cook *cook, const tdi_Unit *unit, uint64_t hash, uint64_t settings);
// Adds to `edges`, unless that is null.
uint64_t tdi_cook_answer(tdi_Cook *cook, const tdi_Unit *unit, const tdi_Question *question, td_Array *edges);
tdi_Edge tdi_cook_edge(tdi_Cook *cook, tdi_Mention mention, td_Allocator *arena, td_Asset *id);

// memory.c: the outcomes of earlier cooks.

void tdi_cook_memory_load(tdi_Cook *cook);
// The newest one for this profile, or null. Any thread.
const tdi_Outcome *tdi_cook_recall(const tdi_Cook *cook, const char *path);
// Stores it unless it failed, and gives a copy in `arena`. Any thread.
const tdi_Outcome *tdi_cook_remember(tdi_Cook *cook, const char *path, const tdi_Outcome *outcome,
                                     tdi_Arena *arena);
void tdi_cook_memory_sweep(tdi_Cook *cook);

// compile.c. The outcome is in the lane's arena.
const tdi_Outcome *tdi_cook_compile(tdi_Cook *cook, const tdi_Unit *unit, tdi_Lane *lane);

// reach.c: cooks all that the roots lead to.
void tdi_cook_reach(tdi_Cook *cook);
// An index, or -1.
int tdi_cook_index(const td_HashMap *by_path, const char *path);

// problems.c
void tdi_cook_gather_problems(tdi_Cook *cook);
void tdi_cook_add_problem(tdi_Cook *cook, tdi_CookProblem problem, int link);

// link.c
void tdi_cook_link(tdi_Cook *cook);
uint64_t tdi_cook_entry_digest(const tdi_AssetEntry *entry);
// Also of how it is compressed.
uint64_t tdi_cook_made_digest(const tdi_Made *made);

typedef struct tdi_Earlier {
    td_Asset id;
    uint64_t digest;
    const char *path;
} tdi_Earlier;

// The entries, of tdi_Made *, that turn an earlier state into today's. `as_stored` says which digests it has.
td_Array tdi_cook_changes(tdi_Cook *cook, const td_Array *earlier, bool as_stored);

// Writes these, of tdi_Made *, as a pack.
bool tdi_cook_write_pack(tdi_Cook *cook, const char *path, const td_Array *entries);

// packs.c: makes the packs in the cache that the result names.
bool tdi_cook_make_packs(tdi_Cook *cook);

// output.c
bool tdi_cook_write_output(tdi_Cook *cook);
