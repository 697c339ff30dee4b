// Runs a game's own tests, each case in a new world. docs/testing.md describes them.
#pragma once

#include "host/run/run.h"

typedef struct tdi_CaseResult {
    const char *file;    // relative to the game's folder
    const char *name;    // null where the file itself failed
    const char *failure; // null for a pass
    const char *printed; // by the game, a line each
} tdi_CaseResult;

typedef void tdi_CaseFunction(const tdi_CaseResult *result, void *user);

// Reports each case whose "FILE: NAME" holds `filter`. False if the game does not load or there is no such
// case; a case that fails is only reported.
bool tdi_suite_run(const tdi_RunOptions *options, const char *filter, tdi_CaseFunction *report, void *user);
