#include "host/assets/stock.h"

#include "base/assets/manager.h"
#include "base/assets/path.h"
#include "base/platform/thread.h"
#include "host/assets/names.h"
#include "host/cook/sources.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct tdi_Stock {
    td_Assets *assets;
    tdi_Batch *batch; // that is mounted, or null
    char folder[TDI_MAX_PATH];
    tdi_Mutex lock;
    tdi_Sources *sources; // from the first path that no pack has, until the next mount
};

static bool refuse_excluded(const char *path) {
    const char *name = strrchr(path, '/'), *ending = strrchr(name ? name : path, '.');
    int folder = name ? (int)(name + 1 - path) : 0;
    if (tdi_name_is_no_asset(path))
        return td_error_set("\"%s\" is not an asset", path);
    return td_error_set("\"%s\" is not included in the game, so an export would lack it; add \"include\": "
                        "[\"%.*s*%s\"] to " TDI_MANIFEST_FILE ", or write its whole path in the code",
                        path, folder, path, ending ? ending : "");
}

static td_Asset judge_missing(const tdi_Stock *stock, const char *path) {
    char file[TD_MAX_ASSET_PATH];
    const char *part = tdi_name_is_of_asset(path) ? NULL : strrchr(path, '#');
    snprintf(file, sizeof file, "%.*s", (int)(part ? (size_t)(part - path) : strlen(path)), path);
    tdi_Found found;
    if (!tdi_sources_find(stock->sources, (tdi_Mention){.text = file}, &found))
        return found.is_absent && !part && tdi_name_has_placeholder(file) ? found.id : 0;
    if (part && tdi_assets_entry(stock->assets, found.id))
        return td_error_set("\"%s\" has no part \"%s\"", found.path, part + 1);
    return refuse_excluded(found.path);
}

static td_Asset find_missing(const char *path, void *user) {
    tdi_Stock *stock = user;
    char error[TD_MAX_ERROR];
    snprintf(error, sizeof error, "%s", td_error());
    tdi_mutex_lock(&stock->lock);
    if (!stock->sources)
        stock->sources = tdi_sources_open(stock->folder, NULL, false);
    td_Asset id = stock->sources ? judge_missing(stock, path) : 0;
    tdi_mutex_unlock(&stock->lock);
    if (id)
        td_error_set("%s", error);
    return id;
}

tdi_Stock *tdi_stock_create(const tdi_Manifest *manifest, const tdi_RunOptions *options) {
    tdi_Stock *stock = calloc(1, sizeof *stock);
    if (!stock) {
        td_error_set("%s: out of memory", manifest->folder);
        return NULL;
    }
    memcpy(stock->folder, manifest->folder, sizeof stock->folder);
    stock->assets = tdi_assets_create(&(tdi_AssetOptions){
        .budget = options->asset_budget ? options->asset_budget : manifest->asset_memory,
        .slow_ms = options->slow_loads_ms,
        .is_synchronous = options->headless,
        .find_missing = find_missing,
        .user = stock,
    });
    if (stock->assets)
        return stock;
    free(stock);
    return NULL;
}

void tdi_stock_destroy(tdi_Stock *stock) {
    if (!stock)
        return;
    char error[TD_MAX_ERROR];
    snprintf(error, sizeof error, "%s", td_error());
    tdi_assets_destroy(stock->assets);
    tdi_sources_close(stock->sources);
    tdi_batch_free(stock->batch);
    free(stock);
    td_error_set("%s", error);
}

td_Assets *tdi_stock_assets(const tdi_Stock *stock) {
    return stock->assets;
}

bool tdi_stock_mount(tdi_Stock *stock, tdi_Batch *batch, td_Array *changed) {
    bool ok = tdi_assets_mount(stock->assets, batch->packs.items, batch->packs.count, changed);
    tdi_batch_free(ok ? stock->batch : batch);
    if (!ok)
        return false;
    stock->batch = batch;
    tdi_mutex_lock(&stock->lock);
    tdi_sources_close(stock->sources);
    stock->sources = NULL;
    tdi_mutex_unlock(&stock->lock);
    return true;
}

static bool mount_lines(tdi_Stock *stock, const char *lines) {
    tdi_Arena arena = tdi_arena(TDI_MAX_COOKING_MEMORY);
    td_Array packs = td_array(&arena.allocator, sizeof(char *));
    bool ok = tdi_lines_split(lines, &arena, &packs) &&
              tdi_assets_mount(stock->assets, packs.items, packs.count, NULL);
    tdi_arena_free(&arena);
    return ok;
}

bool tdi_stock_fill(tdi_Stock *stock, const tdi_Manifest *manifest, const tdi_RunOptions *options) {
    if (options->is_cooked)
        return mount_lines(stock, options->packs);
    tdi_Batch *batch = tdi_batch_cook(tdi_cook_plan(manifest, options->asset_profile), options);
    if (batch && tdi_batch_report(batch))
        return tdi_stock_mount(stock, batch, NULL);
    tdi_batch_free(batch);
    return false;
}
