// What the files of a run share.
#pragma once

#include "base/platform/library.h"
#include "host/game/script.h"
#include "host/game/worker_map.h"
#include "host/run/run.h"

struct tdi_Run {
    tdi_RunOptions options;
    tdi_Manifest *manifest;
    tdi_Library *library;
    td_World *world;
    tdi_Script *script;
    tdi_WorkerMap worker_map;
    struct tdi_View *view; // while something is drawn
};

// `frame` may be null. Its user pointer is the run.
td_Engine *tdi_run_create_engine(tdi_Run *run, td_FrameFunction *frame);

// Says that one of the game's entry points failed, and why. Clear the message before calling the game.
bool tdi_run_entry_failed(const tdi_Run *run, const char *entry);

// tdi_run_play() with the game's view. Only builds with TANDEM_VIEW have it.
bool tdi_run_play_with_view(tdi_Run *run);
