// What the files of a run share.
#pragma once

#include "host/compile/compile.h"
#include "host/replay/panel.h"
#include "host/run/game.h"
#include "sim/world/bus.h"

struct tdi_Run {
    tdi_RunOptions options;
    struct tdi_Stock *stock;
    tdi_Game *game;
    tdi_Compiled compiled; // of a headless run
    void *user;            // for the frame callback
    td_Engine *engine;     // while it plays
    int open_tools;

    struct tdi_Player *player; // while a replay plays
    tdi_ReplayPanel replay_panel;

    struct tdi_Recorder *recorder;
    char *last_word; // where the recording of a failure is; it is logged and freed as the run closes

    struct tdi_Profiler *profiler; // while it plays

    uint32_t shown_physics; // the parts of td_draw_physics() that F4 or the console has asked for

    char bus_filter[MAX_BUS_FILTER]; // where `options.log` points once it has been changed

    // The persistent singletons that the latest start was given, or null; the run frees them with free().
    void *progress;
    size_t progress_size;
    struct td_Saves *saves;

    // The console, in one of its two forms or in neither.
    struct tdi_Dropdown *dropdown;
    struct tdi_HeadlessConsole *headless_console;
};

// Something that a run attaches to its engine. In a window it opens before the game's code has loaded, so
// it waits for TDI_JUMP_START.
typedef struct tdi_Tool {
    bool (*open)(tdi_Run *run);
    // `failure` is the message that the run ends on, or null.
    bool (*close)(tdi_Run *run, const char *failure);
} tdi_Tool;

// Reads the manifest, and makes the run's assets and a game with nothing declared. A headless run cooks here.
bool tdi_run_create_game(tdi_Run *run);

// Makes the first state of a game that has been declared.
bool tdi_run_start_game(tdi_Run *run, tdi_Game *game);

// Creates the run's engine with its tools. Call tdi_run_end() afterwards, also after a failure.
bool tdi_run_begin(tdi_Run *run, td_FrameFunction *frame);
// Returns whether the run, of which `ok` tells, and its ending went well. The first message stays.
bool tdi_run_end(tdi_Run *run, bool ok);

bool tdi_run_open_tools(tdi_Run *run);
bool tdi_run_close_tools(tdi_Run *run, bool ok);

// Creates the run's engine without tools. `frame` may be null. Its user pointer is the run.
td_Engine *tdi_run_create_engine(tdi_Run *run, td_FrameFunction *frame);

// Gives the engine the game's keys, and the threads and cores of its worker map.
bool tdi_run_fit_engine(const tdi_Run *run, const tdi_Game *game, td_Engine *engine);

// The threads that may compile the game, for tdi_compile_game().
int tdi_run_compile_threads(const tdi_Run *run);

// tdi_run_play() with the game's view. Only builds with TANDEM_VIEW have it.
bool tdi_run_play_with_view(tdi_Run *run);
