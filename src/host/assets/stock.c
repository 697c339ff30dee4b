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
    tdi_Batch *batch, *previous; // that is mounted, and that was; or null
    char folder[TDI_MAX_PATH];
    tdi_Mutex lock;
    tdi_Sources *sources; // from the first path that no pack has, until the next mount
    td_HashMap missed;    // the ids that were given for missing files
    bool is_quiet;        // about those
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

static bool find(tdi_Stock *stock, const char *path, tdi_Found *found) {
    *found = (tdi_Found){0};
    tdi_mutex_lock(&stock->lock);
    if (!stock->sources)
        stock->sources = tdi_sources_open(stock->folder, NULL, false);
    bool is_found = stock->sources && tdi_sources_find(stock->sources, (tdi_Mention){.text = path}, found);
    tdi_mutex_unlock(&stock->lock);
    return is_found;
}

static bool explain(void *stock, const char *path) {
    tdi_Found found;
    if (find(stock, path, &found))
        return !refuse_excluded(found.path);
    const char *part = strrchr(path, '#');
    char file[TD_MAX_ASSET_PATH];
    snprintf(file, sizeof file, "%.*s", (int)(part ? part - path : 0), path);
    if (!part || !find(stock, file, &found))
        return !found.is_absent;
    return tdi_assets_entry(tdi_stock_assets(stock), found.id)
               ? !td_error_set("\"%s\" has no part \"%s\"", found.path, part + 1)
               : !refuse_excluded(found.path);
}

// The plan has warned of those that the code spells out.
static bool was_warned_of(const tdi_Stock *stock, const char *path) {
    const tdi_CookProblem *problem;
    for (int i = 0; stock->batch && (problem = tdi_batch_problem(stock->batch, i)); i++)
        if (strstr(problem->message, path))
            return true;
    return false;
}

// A picture or a sound that is merely missing gets the id that it will have, which shows a placeholder.
static td_Asset stand_in(void *user, const char *path) {
    tdi_Stock *stock = user;
    char error[TD_MAX_ERROR];
    snprintf(error, sizeof error, "%s", td_error());
    tdi_Found found;
    if (!tdi_name_has_placeholder(path) || find(stock, path, &found) || !found.is_absent)
        return 0;
    tdi_mutex_lock(&stock->lock);
    bool is_new =
        !td_hash_map_get(&stock->missed, &found.id) && td_hash_map_put(&stock->missed, &found.id, NULL);
    if (is_new && !stock->is_quiet && !was_warned_of(stock, path))
        td_log(TD_LOG_WARNING, "%s", td_error());
    tdi_mutex_unlock(&stock->lock);
    td_error_set("%s", error);
    return found.id;
}

tdi_Stock *tdi_stock_create(const tdi_Manifest *manifest, const tdi_RunOptions *options) {
    tdi_Stock *stock = calloc(1, sizeof *stock);
    if (!stock) {
        td_error_set("%s: out of memory", manifest->folder);
        return NULL;
    }
    memcpy(stock->folder, manifest->folder, sizeof stock->folder);
    stock->missed = td_hash_map(td_system_allocator(), sizeof(td_Asset), 0);
    stock->is_quiet = options->is_cooked;
    stock->assets = tdi_assets_create(&(tdi_AssetOptions){
        .budget = options->asset_budget ? options->asset_budget : manifest->asset_memory,
        .slow_ms = options->slow_loads_ms,
        .is_synchronous = options->headless,
        .stand_in = stand_in,
        .user = stock,
    });
    if (!stock->assets) {
        free(stock);
        return NULL;
    }
    tdi_assets_set_explainer(stock->assets, explain, stock);
    return stock;
}

void tdi_stock_destroy(tdi_Stock *stock) {
    if (!stock)
        return;
    char error[TD_MAX_ERROR];
    snprintf(error, sizeof error, "%s", td_error());
    tdi_assets_destroy(stock->assets);
    tdi_sources_close(stock->sources);
    tdi_batch_free(stock->batch);
    tdi_batch_free(stock->previous);
    td_hash_map_free(&stock->missed);
    free(stock);
    td_error_set("%s", error);
}

td_Assets *tdi_stock_assets(const tdi_Stock *stock) {
    return stock->assets;
}

bool tdi_stock_mount(tdi_Stock *stock, tdi_Batch *batch, td_Array *changed) {
    bool stays_empty = batch->packs.count == 0 && tdi_assets_generation(stock->assets) == 0;
    bool ok = stays_empty || tdi_assets_mount(stock->assets, batch->packs.items, batch->packs.count, changed);
    if (!ok) {
        tdi_batch_free(batch);
        return false;
    }
    tdi_mutex_lock(&stock->lock);
    tdi_batch_free(stock->previous);
    stock->previous = stock->batch;
    stock->batch = batch;
    tdi_sources_close(stock->sources);
    stock->sources = NULL;
    tdi_mutex_unlock(&stock->lock);
    return true;
}

tdi_Batch *tdi_stock_take_back(tdi_Stock *stock) {
    tdi_Batch *earlier = stock->previous;
    stock->previous = NULL;
    if (!earlier || !tdi_stock_mount(stock, earlier, NULL))
        return NULL;
    tdi_Batch *latest = stock->previous;
    stock->previous = NULL;
    return latest;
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
