// Loads a run's game into its engine, and again whenever one of its files is saved. It needs no window.
// docs/reload.md describes what the user sees.
#pragma once

#include "host/run/state.h"
#include "host/script/view/view.h"

// How the reloader opens and closes whatever draws a game.
typedef struct tdi_ViewHooks {
    // The engine is on the game's world, and the view of the game before is still open.
    bool (*open)(tdi_Game *game, td_Engine *engine, tdi_ViewStart start, void *user);
    // Replaces the Lua of an open view. After a failure the old one stays.
    bool (*reopen_lua)(tdi_Game *game, td_Engine *engine, void *user);
    void (*close)(tdi_Game *game, void *user);
    void *user;
} tdi_ViewHooks;

typedef struct tdi_Reloader tdi_Reloader;

// For a run whose game has no code yet. The engine stays paused until a poll has loaded it. `hooks` may be
// null, where nothing is drawn.
tdi_Reloader *tdi_reloader_create(tdi_Run *run, td_Engine *engine, const tdi_ViewHooks *hooks);
// Closes the view too.
void tdi_reloader_destroy(tdi_Reloader *reloader);

typedef enum tdi_ReloadResult {
    TDI_RELOAD_NONE,
    TDI_RELOAD_DONE,
    TDI_RELOAD_FAILED, // it is logged, and is the engine's failure; the last good code and state stay
} tdi_ReloadResult;

// Call it between frames, with the time by a steady clock.
tdi_ReloadResult tdi_reloader_poll(tdi_Reloader *reloader, uint64_t now_ns);

// Makes the next load, which is due at once, start the game from its beginning.
void tdi_reloader_restart(tdi_Reloader *reloader);

// Or cooking: whether another thread is at work for it.
bool tdi_reloader_is_compiling(const tdi_Reloader *reloader);
// What the user is waiting for, such as "compiling...", or null.
const char *tdi_reloader_activity(const tdi_Reloader *reloader);
bool tdi_reloader_has_loaded(const tdi_Reloader *reloader);

// What the last load did, such as "reloaded sim.lua in 12 ms"; "" for the first.
const char *tdi_reloader_news(const tdi_Reloader *reloader);
