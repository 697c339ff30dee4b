// Plays a game from its folder, in a window or headless.
#pragma once

#include "tandem/world.h"

typedef enum tdi_ConsoleMode {
    TDI_CONSOLE_NONE,
    TDI_CONSOLE_OFFERED, // in a window, or if standard input has lines for it
    TDI_CONSOLE_ASKED,   // headless: the run starts paused, and waits for lines
} tdi_ConsoleMode;

typedef struct tdi_RunOptions {
    const char *game;
    bool headless;
    uint64_t ticks; // UINT64_MAX for no end
    uint64_t seed;
    int threads; // 0 for one a core, or as many as the worker map has
    td_Schedule schedule;
    td_Simd simd;
    bool random_input, no_jit, explain;
    const char *input, *worker_map, *screenshot; // files, or null

    struct tdi_Replay *replay; // what is played in place of any input, or null

    const char *record;  // a file, or null
    bool keeps_failures; // without `record`, a failure leaves a recording all the same

    const char *profile; // the file for a trace, or null

    const char *log; // a filter for td_world_log_bus(), or null

    const char *data;     // the folder for saves, progress and settings, or null for the usual one
    bool is_live;         // a person plays, so the user's own data is used; otherwise it is kept in memory
    bool mentions_memory; // and the first save says so

    tdi_ConsoleMode console;

    const char *asset_profile; // null for the default
    const char *packs;         // to mount last, one a line; or null
    bool is_cooked;            // `packs` has all that there are
    uint32_t slow_loads_ms;    // added to every load
    size_t asset_budget;       // bytes; 0 for that of game.json
    td_Assets *assets;         // for every world; the run sets it

    const char *library; // the game's C as tdi_compile_game() has just left it, or null to compile it
    // Unless null, called on each new world before the game sees it.
    void (*prepare_world)(td_World *world, void *user);
    void *prepare_user;
} tdi_RunOptions;

typedef struct tdi_Run tdi_Run;

// Reads, compiles and starts the game. For a window it reads only the manifest, so that the window can show
// what is wrong with the code. The options' text must outlive the run.
tdi_Run *tdi_run_open(const tdi_RunOptions *options);
void tdi_run_close(tdi_Run *run);

// Once for each run: plays until the last tick, or until the player quits.
bool tdi_run_play(tdi_Run *run);

td_World *tdi_run_world(const tdi_Run *run);

// Prints what `explain` has observed.
void tdi_run_explain(const tdi_Run *run);
