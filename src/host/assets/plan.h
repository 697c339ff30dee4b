// What to cook for a game: the roots that its code and its game.json name, and where the cache is.
#pragma once

#include "host/cook/arena.h"
#include "host/cook/cook.h"
#include "host/game/manifest.h"
#include "tandem/containers.h"

// It needs nothing of the manifest once it is made.
typedef struct tdi_CookPlan {
    tdi_CookOptions options; // without jobs or progress
    td_Array problems;       // of tdi_CookProblem: literals and patterns that lead nowhere
    int error_count;
    td_Array folders; // of text: all of the game's, as they are opened
    td_Array packs;   // of text: those of game.json, as they are opened
    uint64_t digest;  // of all that decides the result, but for the files
    td_Array roots;
    tdi_Arena arena;
    bool is_cache_temporary;
} tdi_CookPlan;

// `profile` may be null. Any thread.
tdi_CookPlan *tdi_cook_plan(const tdi_Manifest *manifest, const char *profile);
void tdi_cook_plan_free(tdi_CookPlan *plan);

// Logs the problems, and returns how many are errors.
int tdi_cook_plan_log(const tdi_CookPlan *plan);

// Whether the game neither has assets nor seems to want any.
bool tdi_cook_plan_is_empty(const tdi_CookPlan *plan);
