// What the files of the reloader share.
#pragma once

#include "host/reload/background.h"
#include "host/reload/recook.h"
#include "host/reload/reload.h"
#include "host/reload/watch.h"

struct tdi_Reloader {
    tdi_Run *run;
    td_Engine *engine;
    tdi_ViewHooks hooks;

    tdi_Watch watch;
    int64_t read_ns; // tdi_watch_date() as the latest load began
    int lua_files;   // how many of the running game's are watched

    unsigned stale; // the kinds of file that were saved since the running code was loaded
    bool is_due;    // something has happened since the last attempt
    bool needs_compiling, lacks_file, restarts, has_loaded;
    tdi_BackgroundCompile compile;
    tdi_Compiled compiled; // the latest C that compiled
    tdi_Game *replaced;    // until the next poll, so that its end does not delay the new code

    tdi_Recook recook;
    td_Array changed;        // of td_Asset: by the latest mount
    uint64_t simulated_hash; // from before it
    bool blames_assets;      // for the engine's failure

    uint64_t began_ns; // of the load under way, or 0
    const char *saved;
    int saved_count;
    char news[300];
};

// Watches a game's Lua files from the `first`, and returns how many it has.
int tdi_reloader_watch_lua(tdi_Reloader *reloader, const tdi_Game *game, int first);

// Mounts what has been cooked, if anything has.
bool tdi_reloader_mount(tdi_Reloader *reloader);
// Whether that changed anything that rules can read.
bool tdi_reloader_has_changed_rules(const tdi_Reloader *reloader);
// Has a world's loaded scenes follow the files that that changed.
bool tdi_reloader_follow_assets(const tdi_Reloader *reloader, td_World *world);
// Whether the running code can go on after those changes, with a jump in place.
bool tdi_reloader_can_keep_game(const tdi_Reloader *reloader);
// Has the running world follow them, which counts as a reload.
void tdi_reloader_jump_in_place(tdi_Reloader *reloader);
// For when no new game has loaded after a mount: gives the old one its assets back. The message stays.
void tdi_reloader_unmount(tdi_Reloader *reloader);

// After a failure of either the run is as it was.

// Replaces the run's game by a new one, which takes over the manifest.
bool tdi_reloader_swap_game(tdi_Reloader *reloader, tdi_Manifest *manifest);
// Replaces the view's Lua, and leaves the world alone.
bool tdi_reloader_swap_view(tdi_Reloader *reloader);
