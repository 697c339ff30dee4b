// Compiles a game on a thread of its own, so that the window stays alive.
#pragma once

#include "base/platform/thread.h"
#include "host/compile/compile.h"

// Start it zeroed. It must stay in place while it runs.
typedef struct tdi_BackgroundCompile {
    tdi_Manifest *manifest; // while it runs
    int threads;
    tdi_Thread thread;
    atomic_bool is_done;
    bool ok;
    tdi_Compiled result;
    char error[TD_MAX_ERROR];
} tdi_BackgroundCompile;

// Takes over the manifest, also after a failure.
bool tdi_background_compile_start(tdi_BackgroundCompile *compile, tdi_Manifest *manifest, int threads);

// Waits for the end, and then is as tdi_compile_game().
bool tdi_background_compile_finish(tdi_BackgroundCompile *compile, tdi_Compiled *compiled);
