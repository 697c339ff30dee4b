// One cook of a game's assets, from its plan to the packs to mount.
#pragma once

#include "base/core/text.h"
#include "host/assets/plan.h"
#include "host/run/run.h"

typedef struct tdi_Batch {
    tdi_CookPlan *plan;
    tdi_CookResult *result; // null where there was nothing to cook
    td_Array packs;         // of text: the cooked ones, those of game.json, and those of the options
    int cooked_count;
    td_Array inputs; // of text: the files that went into it, as they are opened, if a window is to watch them
} tdi_Batch;

// Takes over the plan, also after a failure; a null one fails. Bad assets are no failure here. Any thread.
tdi_Batch *tdi_batch_cook(tdi_CookPlan *plan, const tdi_RunOptions *options);
// This thread's message stays.
void tdi_batch_free(tdi_Batch *batch);

// Those of the plan, then those of the cook. Null after the last.
const tdi_CookProblem *tdi_batch_problem(const tdi_Batch *batch, int index);

// False if there are errors, with the first as the message.
bool tdi_batch_is_good(const tdi_Batch *batch);

// For a headless run: logs all problems, and fails with their number if any is an error.
bool tdi_batch_report(const tdi_Batch *batch);

// Adds a copy of each line of `lines`, which may be null, to an array of text.
bool tdi_lines_split(const char *lines, tdi_Arena *arena, td_Array *texts);
