// A game's Lua, for one world. docs/lua-internals.md explains how it runs.
#pragma once

#include "tandem/input.h"
#include "tandem/world.h"

typedef struct tdi_LuaOptions {
    const char *folder; // as messages should name it; copied
    bool jit;           // default true
    bool explain;       // watch what the systems that run alone touch, for tdi_lua_explain()
    size_t max_memory;  // bytes, of each VM; default 256 MiB
    int max_seconds;    // of one call of a rule that has not raised its limit on loops; default 0, for any
    // By action number, the parts of its value: 0 for a button (the default), 1 for an axis, 2 for a vector.
    uint8_t action_axes[TD_MAX_ACTIONS];
} tdi_LuaOptions;

tdi_LuaOptions tdi_lua_defaults(void);

typedef struct tdi_LuaGame tdi_LuaGame;

tdi_LuaGame *tdi_lua_create(const tdi_LuaOptions *options);

// After its world has been destroyed, and any view or test VM. Null is ignored.
void tdi_lua_destroy(tdi_LuaGame *game);

// Runs sim.lua, if there is one, which declares to `world`. Once for each game. After a failure
// the world holds some of the declarations, and must not be stepped.
bool tdi_lua_declare(tdi_LuaGame *game, td_World *world);

// Runs the functions that were given to td.start().
bool tdi_lua_start(tdi_LuaGame *game);

// Whether a worker has needed a VM. Not in a tick.
bool tdi_lua_has_worker(const tdi_LuaGame *game, int worker);

// Makes a worker's VM ahead of its first use. Any thread, but not in a tick. A failure is left for that use.
void tdi_lua_prepare_worker(tdi_LuaGame *game, int worker);

// Reads a file of the game, such as "view.lua", and checks its syntax, without running it.
bool tdi_lua_check_file(tdi_LuaGame *game, const char *name);

// Forgets the files that the simulation did not load, so that a new view reads them afresh.
void tdi_lua_forget_view_files(tdi_LuaGame *game);

typedef struct tdi_LuaFile {
    const char *name;   // relative to the folder; null past the last file. Lasts as long as the game.
    bool of_simulation; // sim.lua asked for it while loading
    const char *text;   // as it was read, or null; that of a simulation's file lasts as long as the game
} tdi_LuaFile;

// The files that have been read or looked for, also by a load that failed.
tdi_LuaFile tdi_lua_file(tdi_LuaGame *game, int index);

typedef struct tdi_LuaMemory {
    size_t rules, view; // bytes; a VM that is running a task is left out
} tdi_LuaMemory;

// Any thread, but not in a tick.
tdi_LuaMemory tdi_lua_memory(tdi_LuaGame *game);

// Prints, for each system that runs alone, the declaration that it was seen to need.
void tdi_lua_explain(const tdi_LuaGame *game);
