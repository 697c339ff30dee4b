// Plays a game in many ways at once, and compares them system by system. docs/check.md describes it.
#pragma once

#include "host/run/run.h"

// The one argument with which the checker starts its own program again. Answer it with tdi_checker_serve().
#define TDI_CHECKER_ARGUMENT "--checked-run"

#define TDI_CHECKER_TICKS 600
#define TDI_CHECKER_TIMEOUT 30

typedef struct tdi_CheckerOptions {
    const char *game;
    const char *input; // a script, or null for random input
    const char *only;  // names of variants with commas between, or null for all
    uint64_t ticks;    // 0 for TDI_CHECKER_TICKS, fewer for a large world, or more for a long script
    uint64_t seed;
    td_Simd simd;                      // of the reference
    int timeout;                       // seconds that one system may take
    const char *asset_profile, *packs; // as in tdi_RunOptions
} tdi_CheckerOptions;

// Whether `only` names nothing but variants.
bool tdi_checker_knows(const char *only);

// Prints the report. False with a message if there could be none; otherwise `passed` has the verdict.
bool tdi_checker_run(const tdi_CheckerOptions *options, bool *passed);

// Does what the checker that started this process asks.
bool tdi_checker_serve(void);
