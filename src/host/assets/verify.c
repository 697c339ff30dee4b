#include "host/assets/verify.h"

#include "base/assets/manager.h"
#include "host/assets/stock.h"
#include "host/run/state.h"
#include "sim/scene/tools.h"

static bool has_scenes(const td_Assets *assets) {
    int index = 0;
    for (const tdi_AssetEntry *entry; (entry = tdi_assets_next(assets, &index));)
        if (entry->kind == TD_ASSET_SCENE)
            return true;
    return false;
}

static void log_mistake(const char *message, void *user) {
    (void)user;
    td_log(TD_LOG_ERROR, "%s", message);
}

static int check_all(tdi_Run *run) {
    td_Assets *assets = run->options.assets;
    if (!has_scenes(assets))
        return 0;
    if (!tdi_compile_game(run->game->manifest, false, 0, &run->compiled) ||
        !tdi_game_declare(run->game, run->compiled.library, &run->options))
        return -1;
    int index = 0, mistakes = 0;
    for (const tdi_AssetEntry *entry; (entry = tdi_assets_next(assets, &index));) {
        if (entry->kind == TD_ASSET_SCENE)
            mistakes += tdi_scene_check(run->game->world, entry->id, log_mistake, NULL);
        tdi_assets_tidy(assets);
    }
    return mistakes;
}

int tdi_game_check_scenes(const char *game, const char *const *packs, int count) {
    tdi_TextBuilder lines = {.allocator = td_system_allocator()};
    for (int i = 0; i < count; i++)
        tdi_text_printf(&lines, "%s\n", packs[i]);
    tdi_Run run = {{game, .headless = true, .simd = td_simd_best(), .packs = tdi_text_string(&lines),
                    .is_cooked = true}};
    int mistakes = !lines.failed && tdi_run_create_game(&run) ? check_all(&run) : -1;
    tdi_game_destroy(run.game);
    tdi_stock_destroy(run.stock);
    tdi_compiled_free(&run.compiled);
    tdi_text_free(&lines);
    return mistakes;
}
