// The console's Lua: a VM of its own, which has loaded the game's rules and works on the live world between
// ticks, as a test's does.
#pragma once

#include "base/core/text.h"
#include "host/script/script.h"

typedef struct tdi_LuaConsole tdi_LuaConsole;

// `game` is null for a game in C alone, and then `options` count. `variables` is where the console keeps
// those that can outlive it, and finds those of the one before; `note` gains a line if some could not.
tdi_LuaConsole *tdi_lua_console_open(tdi_LuaGame *game, const tdi_LuaOptions *options, td_World *world,
                                     tdi_TextBuilder *variables, tdi_TextBuilder *note);
// Null is ignored.
void tdi_lua_console_close(tdi_LuaConsole *console);

// Compiles an expression or statements. Code that only ends too soon is no failure, but is not whole.
bool tdi_lua_console_load(tdi_LuaConsole *console, const char *code, bool *is_whole);

// Runs what was loaded last, and appends its results.
bool tdi_lua_console_run(tdi_LuaConsole *console, tdi_TextBuilder *results);

// Gives the names that may follow `code`. No script runs, and the world is not touched.
typedef void tdi_LuaNameFunction(const char *name, void *user);
void tdi_lua_console_names(tdi_LuaConsole *console, const char *code, tdi_LuaNameFunction *take, void *user);
