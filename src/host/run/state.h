// What the files of a run share.
#pragma once

#include "host/compile/compile.h"
#include "host/run/game.h"

struct tdi_Run {
    tdi_RunOptions options;
    tdi_Game *game;
    tdi_Compiled compiled; // of a headless run
    void *user;            // for the frame callback
};

// `frame` may be null. Its user pointer is the run.
td_Engine *tdi_run_create_engine(tdi_Run *run, td_FrameFunction *frame);

// Gives the engine the game's keys, and the threads and cores of its worker map.
bool tdi_run_fit_engine(const tdi_Run *run, const tdi_Game *game, td_Engine *engine);

// The threads that may compile the game, for tdi_compile_game().
int tdi_run_compile_threads(const tdi_Run *run);

// tdi_run_play() with the game's view. Only builds with TANDEM_VIEW have it.
bool tdi_run_play_with_view(tdi_Run *run);
