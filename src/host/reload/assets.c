// Putting newly cooked assets under a running game.
#include "host/reload/state.h"

#include "base/assets/manager.h"
#include "host/assets/stock.h"
#include "host/loop/engine.h"
#include "sim/scene/tools.h"
#include "sim/world/sim.h"

#include <stdio.h>
#include <string.h>

bool tdi_reloader_mount(tdi_Reloader *reloader) {
    td_Assets *assets = reloader->run->options.assets;
    tdi_Batch *batch = reloader->recook.ready;
    td_array_resize(&reloader->changed, 0);
    reloader->recook.ready = NULL;
    reloader->simulated_hash = tdi_assets_simulated_hash(assets);
    if (batch && !tdi_stock_mount(reloader->run->stock, batch, &reloader->changed))
        return reloader->recook.is_current = false;
    return true;
}

bool tdi_reloader_has_changed_rules(const tdi_Reloader *reloader) {
    return tdi_assets_simulated_hash(reloader->run->options.assets) != reloader->simulated_hash;
}

static void keep_mistake(const char *message, void *all) {
    tdi_text_printf(all, "%s%s", ((tdi_TextBuilder *)all)->length ? "\n" : "", message);
}

bool tdi_reloader_follow_assets(const tdi_Reloader *reloader, td_World *world) {
    tdi_TextBuilder all = {.allocator = td_system_allocator()};
    bool ok =
        tdi_scenes_follow(world, reloader->changed.items, reloader->changed.count, keep_mistake, &all) == 0 ||
        td_error_set("%s", tdi_text_string(&all));
    tdi_text_free(&all);
    return ok;
}

static void ignore_mistake(const char *message, void *user) {
    (void)message, (void)user;
}

// Of what a map or a scene holds: it has not come, gone or moved.
static bool is_good_edit(td_World *world, td_Asset id) {
    td_Assets *assets = world->foundation->assets;
    const tdi_AssetEntry *now = tdi_assets_entry(assets, id);
    bool is_level = now && (now->kind == TD_ASSET_MAP || now->kind == TD_ASSET_SCENE);
    const tdi_Asset *former = is_level ? tdi_assets_former(assets, id, now->kind) : NULL;
    return former && former->entry->hash != now->hash && strcmp(former->entry->path, now->path) == 0 &&
           (now->kind == TD_ASSET_MAP || tdi_scene_check(world, id, ignore_mistake, NULL) == 0);
}

// Lua reaches maps and scenes only by way of entities, so it has read none as it loaded. C may keep anything.
// A mistake is left to a new game, which can be given up.
bool tdi_reloader_can_keep_game(const tdi_Reloader *reloader) {
    const tdi_Run *run = reloader->run;
    const td_Asset *changed = reloader->changed.items;
    bool can = reloader->has_loaded && !run->options.replay && run->game->manifest->source_count == 0;
    for (int i = 0; can && i < reloader->changed.count; i++)
        can = is_good_edit(run->game->world, changed[i]);
    return can;
}

// Neither undo nor the history may play earlier ticks again as if nothing had happened.
void tdi_reloader_jump_in_place(tdi_Reloader *reloader) {
    td_World *world = reloader->run->game->world;
    if (!tdi_reloader_follow_assets(reloader, world))
        td_log(TD_LOG_ERROR, "%s", td_error());
    world->sim->journal.edited = true;
    world->sim->restores++;
    if (!tdi_engine_jumped(reloader->engine, (tdi_Jump){TDI_JUMP_RELOAD, reloader->saved}))
        td_log(TD_LOG_ERROR, "%s", td_error());
}

void tdi_reloader_unmount(tdi_Reloader *reloader) {
    if (!reloader->has_loaded || !tdi_reloader_has_changed_rules(reloader))
        return;
    char error[TD_MAX_ERROR];
    snprintf(error, sizeof error, "%s", td_error());
    reloader->recook.ready = tdi_stock_take_back(reloader->run->stock);
    // The old packs may have left the cache, or have been written over.
    if (tdi_reloader_has_changed_rules(reloader))
        tdi_reloader_jump_in_place(reloader);
    td_error_set("%s", error);
}
