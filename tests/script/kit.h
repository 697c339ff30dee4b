// Runs Lua games in a test, without the loop.
#pragma once

#include "support/test.h"

#include "base/core/text.h"
#include "base/platform/file.h"
#include "host/script/script.h"

// Under qemu each trace that LuaJIT compiles is some fifty times dearer, so tests take smaller samples there.
static const bool IS_EMULATED = TANDEM_EMULATED;

// Zero is the default of every member.
typedef struct GameSetup {
    const char *sim;          // the text of sim.lua
    const char *const *files; // more files: name, text, name, text, ..., null
    const char *folder;       // or else a folder that holds the game
    int threads;              // more than 1 also splits the smallest work
    bool no_jit, explain, no_start;
    uint64_t seed;
    size_t max_memory;
    bool (*declare)(td_World *world); // the game's C
    td_Assets *assets;
} GameSetup;

// Its actions are "move" (a vector), "turn" (an axis) and "confirm".
typedef struct Game {
    char folder[TDI_MAX_PATH];
    bool owns_folder;
    td_Jobs *jobs;
    td_World *world;
    tdi_LuaGame *lua;
    tdi_TextBuilder printed;
} Game;

// Declares and starts it. Close it also after a failure, which leaves td_error().
bool game_open(Game *game, const GameSetup *setup);
bool game_step(Game *game, int ticks);
void game_close(Game *game);

// All that it has printed, a line each.
const char *game_printed(const Game *game);

// Plays it with the JIT on and off, on 1 and 3 threads. None may fail, and all must give the same hash, which
// is returned, and print the same. If `printed` is not null, they must print that. An emulator plays only
// two of the four ways.
uint64_t assert_plays_alike(const GameSetup *setup, int ticks, const char *printed);

// The game must fail within 100 ticks, with a message that holds "sim.lua:LINE:" and `part`.
void assert_game_fails(const char *sim, int line, const char *part);
