// What `tandem cook` tells of a game's files.
#pragma once

#include "host/assets/plan.h"

// The files that look like assets, but that nothing reaches. `paths` is of text, which is in the plan's
// arena.
bool list_unused(tdi_CookPlan *plan, const tdi_CookResult *result, td_Array *paths);

// Prints the chain from a root. False, with a message that says what to do, if there is none.
bool explain_inclusion(const tdi_CookPlan *plan, const tdi_CookResult *result, const char *path);
