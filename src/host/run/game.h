// One version of a game's code, with the world that it has declared.
#pragma once

#include "base/platform/library.h"
#include "host/game/script.h"
#include "host/game/worker_map.h"
#include "host/run/run.h"
#include "host/script/script.h"

typedef struct tdi_Game {
    tdi_Manifest *manifest;
    tdi_Library *library;                // borrowed; null without C
    const struct tdi_Compiled *compiled; // borrowed; what the library was made from, or null
    td_World *world;
    tdi_LuaGame *lua; // null without Lua
    tdi_Script *script;
    tdi_WorkerMap worker_map;
    struct tdi_GameView *view; // while it is drawn
} tdi_Game;

// Takes over the manifest, also after a failure. A null one fails, and leaves its message.
tdi_Game *tdi_game_create(tdi_Manifest *manifest, const tdi_RunOptions *options);
// Close its view first. This thread's message stays.
void tdi_game_destroy(tdi_Game *game);

// Replaces the world with one that has the actions and nothing else, as a new game has.
bool tdi_game_clear(tdi_Game *game, const tdi_RunOptions *options);

// Has the game's C and then its Lua declare types and systems. The library must outlive the game.
bool tdi_game_declare(tdi_Game *game, tdi_Library *library, const tdi_RunOptions *options);

tdi_LuaOptions tdi_game_lua_options(const tdi_Game *game, const tdi_RunOptions *options);

// The part of that for Lua, which is left out for a game that has none.
bool tdi_game_declare_lua(tdi_Game *game, const tdi_RunOptions *options);

// Makes the first state: the first scene, and then in the same order.
bool tdi_game_start(tdi_Game *game);

// One of the functions of <tandem/game.h>, or null.
void *tdi_game_entry(const tdi_Game *game, const char *name);

// Says that an entry point failed, and why. Clear the message before calling the game.
bool tdi_game_entry_failed(const tdi_Game *game, const char *entry);
