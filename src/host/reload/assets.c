// Putting newly cooked assets under a running game.
#include "host/reload/state.h"

#include "base/assets/manager.h"
#include "host/assets/stock.h"
#include "host/loop/engine.h"
#include "sim/world/sim.h"

#include <stdio.h>

bool tdi_reloader_mount(tdi_Reloader *reloader) {
    td_Assets *assets = reloader->run->options.assets;
    tdi_Batch *batch = reloader->recook.ready;
    td_array_resize(&reloader->changed, 0);
    reloader->recook.ready = NULL;
    reloader->rules_see_change = false;
    if (!batch)
        return true;
    uint64_t before = tdi_assets_simulated_hash(assets);
    reloader->recook.is_current = tdi_stock_mount(reloader->run->stock, batch, &reloader->changed);
    reloader->rules_see_change = tdi_assets_simulated_hash(assets) != before;
    return reloader->recook.is_current;
}

bool tdi_reloader_follow_assets(const tdi_Reloader *reloader, td_World *world) {
    (void)reloader, (void)world;
    return true;
}

void tdi_reloader_keep_assets(tdi_Reloader *reloader) {
    td_World *world = reloader->run->game->world;
    if (!reloader->rules_see_change || !reloader->has_loaded)
        return;
    char error[TD_MAX_ERROR];
    snprintf(error, sizeof error, "%s", td_error());
    tdi_reloader_follow_assets(reloader, world);
    // Neither undo nor the history may play earlier ticks again as if nothing had happened.
    world->sim->journal.edited = true;
    world->sim->restores++;
    if (!tdi_engine_jumped(reloader->engine, (tdi_Jump){TDI_JUMP_RELOAD, reloader->saved}))
        td_log(TD_LOG_ERROR, "%s", td_error());
    td_error_set("%s", error);
}
