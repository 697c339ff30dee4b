// The pipeline: from the files that a game reaches to a pack.
#pragma once

#include "base/platform/file.h"
#include "host/cook/rule.h"
#include "tandem/jobs.h"

// Why a file is included although no asset refers to it.
typedef struct tdi_Root {
    tdi_Mention mention;
    const char *reason; // such as `the pattern "assets/ui/*"`; null for a literal path
    bool may_be_absent; // with `forgives_missing`, whatever its type
} tdi_Root;

typedef struct tdi_CookResult tdi_CookResult;

typedef struct tdi_CookOptions {
    const char *folder;       // the game's
    const char *cache;        // a folder that holds nothing that cannot be made again
    const char *profile;      // null for the default
    const tdi_Node *settings; // "assets" of game.json, or null
    const tdi_Root *roots;
    int root_count;
    bool leaves_no_trace;  // nothing is written to `folder`, and references may leave it
    bool is_in_game;       // with that: they may not, and the game's list of ids is read
    bool forgives_missing; // an absent picture or sound is only a warning
    td_Jobs *jobs;         // may be null
    // On any thread, one at a time; may be null. With `known` 0 it is waiting for another process.
    void (*progress)(int done, int known, const char *path, void *user);
    void *user;
    const tdi_Rule *const *rules; // tried before the engine's; null, or ends with null
    // If there are no errors, and `approve` is null or agrees, all is written as one pack at `out`; or with
    // `base` what differs from that pack. `approve` is given `user`, and may be asked twice.
    const char *out, *base;
    bool (*approve)(const tdi_CookResult *result, void *user);
} tdi_CookOptions;

typedef struct tdi_CookProblem {
    const char *message; // with the file, the line and who referred to it
    const char *path;    // of the asset that failed, or null
    bool is_warning;
} tdi_CookProblem;

// A file that is part of the game, and the first way in which it was reached.
typedef struct tdi_CookLink {
    const char *path;
    int from;           // the link of the file that leads here, or -1 for a root
    tdi_Origin origin;  // of the mention
    const char *reason; // a root's
    bool is_only_read;  // it goes into other assets, and is none itself
} tdi_CookLink;

struct tdi_CookResult {
    // To mount, in order. They hold all that did cook, and the last good version of what now fails.
    const char *const *packs;
    int pack_count;
    const tdi_CookProblem *problems; // in the same order every time
    int problem_count, error_count;
    const char *const *inputs; // every file that was read or looked for, from the game's folder
    int input_count;
    int asset_count, compiled_count; // of files; the rest came from the cache
    uint64_t stored_size;            // bytes, of all the assets as a pack holds them
    const tdi_CookLink *links;
    int link_count;
    bool has_scenes;
    bool is_written;   // `out` is up to date
    int written_count; // of its entries
};

// Null with a message only where nothing could be done. One thread at a time for each cache; processes wait
// for each other.
tdi_CookResult *tdi_cook(const tdi_CookOptions *options);
void tdi_cook_result_free(tdi_CookResult *result);
