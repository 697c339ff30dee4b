// A game's own tests in Lua, which run in a VM of their own, between the ticks of the live world.
#pragma once

#include "base/core/text.h"
#include "host/script/script.h"
#include "tandem/containers.h"
#include "tandem/saves.h"

typedef struct tdi_LuaCase {
    char name[200];
    bool starts; // after the game's start functions
    bool has_seed;
    uint64_t seed;
} tdi_LuaCase;

// What a world has printed. Start it as {.lines = {.allocator = ...}}.
typedef struct tdi_TestOutput {
    tdi_TextBuilder lines; // each with its newline
    bool passes_through;   // to standard output instead, while the test itself prints
} tdi_TestOutput;

// Before the game declares anything, so that nothing is missed.
bool tdi_test_capture(td_World *world, tdi_TestOutput *output);

// Runs `file`, which is relative to the game's folder, and appends a tdi_LuaCase for each td.test() in it.
bool tdi_lua_list_cases(tdi_LuaGame *game, const char *file, td_Array *cases);

// Runs one of them. `actions` are the names of the world's actions, by number, and end with null.
bool tdi_lua_run_case(tdi_LuaGame *game, const char *file, const char *name, const char *const *actions,
                      td_Saves *saves, tdi_TestOutput *output);
