// Profiled runs of small games in Lua.
#pragma once

#include "support/test.h"

#include "base/platform/file.h"
#include "host/loop/engine.h"
#include "host/profile/profiler.h"

typedef struct Play {
    char folder[TDI_MAX_PATH], trace[TDI_MAX_PATH];
    tdi_Run *run;
} Play;

// Opens a headless run of that sim.lua. With `traces`, as --profile does to `trace`.
void play_open(Play *play, const char *sim, tdi_RunOptions options, bool traces);
void play_close(Play *play);

typedef struct Found {
    int spans, calls; // a tally is one span of many calls
    int deepest;
    const tdi_Span *last;
} Found;

// Collects, and looks through the whole log.
Found find_spans(tdi_Profile *profile, const char *name);
