// When to load what. swap.c does the loading.
#include "host/reload/state.h"

#include "base/platform/clock.h"
#include "host/loop/engine.h"
#include "tandem/clock.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// A cook that ends sooner is not worth a notice.
#define BRIEF_COOK_NS 300000000

// The kinds of watched file.
enum {
    RULES = 1 << 0,
    VIEW = 1 << 1,   // Lua that only the view loads
    C_CODE = 1 << 2, // also the manifest, which lists it
    FOLDER = 1 << 3, // for a file that the manifest or the compiler did not find
};

static void watch_in_folder(tdi_Reloader *reloader, const char *name, unsigned kinds) {
    char path[TDI_MAX_PATH];
    if (tdi_path_format(path, "%s/%s", reloader->run->game->manifest->folder, name))
        tdi_watch_add(&reloader->watch, path, kinds, reloader->read_ns);
}

int tdi_reloader_watch_lua(tdi_Reloader *reloader, const tdi_Game *game, int first) {
    int index = first;
    for (tdi_LuaFile file; game->lua && (file = tdi_lua_file(game->lua, index)).name; index++)
        watch_in_folder(reloader, file.name, file.of_simulation ? RULES : VIEW);
    return index;
}

tdi_Reloader *tdi_reloader_create(tdi_Run *run, td_Engine *engine, const tdi_ViewHooks *hooks) {
    tdi_Reloader *reloader = calloc(1, sizeof *reloader);
    if (!reloader) {
        td_error_set("%s: out of memory", run->options.game);
        return NULL;
    }
    *reloader = (tdi_Reloader){.run = run,
                               .engine = engine,
                               .hooks = hooks ? *hooks : (tdi_ViewHooks){0},
                               .watch = tdi_watch(),
                               .read_ns = tdi_watch_date(),
                               .changed = td_array(td_system_allocator(), sizeof(td_Asset)),
                               .stale = RULES,
                               .is_due = true,
                               .needs_compiling = true,
                               .restarts = true};
    tdi_recook_init(&reloader->recook, run->game->manifest->folder, &run->options);
    watch_in_folder(reloader, TDI_MANIFEST_FILE, C_CODE);
    watch_in_folder(reloader, TDI_RULES_FILE, RULES);
    watch_in_folder(reloader, TDI_VIEW_FILE, VIEW);
    td_engine_set_paused(engine, true);
    return reloader;
}

void tdi_reloader_destroy(tdi_Reloader *reloader) {
    if (!reloader)
        return;
    tdi_Compiled unused = {0};
    if (reloader->compile.manifest)
        tdi_background_compile_finish(&reloader->compile, &unused);
    tdi_compiled_free(&unused);
    if (reloader->hooks.close)
        reloader->hooks.close(reloader->run->game, reloader->hooks.user);
    tdi_game_destroy(reloader->replaced);
    tdi_compiled_free(&reloader->compiled);
    tdi_watch_free(&reloader->watch);
    tdi_recook_free(&reloader->recook);
    td_array_free(&reloader->changed);
    free(reloader);
}

static tdi_ReloadResult fail(tdi_Reloader *reloader) {
    tdi_engine_set_failure(reloader->engine);
    td_log(TD_LOG_ERROR, "%s", td_engine_failure(reloader->engine));
    reloader->began_ns = 0;
    reloader->blames_assets = false;
    return TDI_RELOAD_FAILED;
}

// The problems have been logged.
static tdi_ReloadResult fail_to_cook(tdi_Reloader *reloader) {
    reloader->blames_assets |= !td_engine_failure(reloader->engine);
    tdi_engine_set_failure(reloader->engine);
    reloader->began_ns = 0;
    reloader->is_due = false;
    return TDI_RELOAD_FAILED;
}

// The file that is lacking may yet be made, in the game's folder or beside a source.
static tdi_ReloadResult fail_and_watch_folders(tdi_Reloader *reloader, const tdi_TextBuilder *files) {
    tdi_ReloadResult result = fail(reloader);
    reloader->lacks_file = true;
    tdi_watch_add(&reloader->watch, reloader->run->game->manifest->folder, FOLDER, reloader->read_ns);
    for (size_t at = 0; files && at < files->length; at += strlen(files->data + at) + 1) {
        const char *path = files->data + at;
        char folder[TDI_MAX_PATH];
        if (tdi_path_format(folder, "%.*s", (int)(tdi_path_last_part(path) - path) - 1, path))
            tdi_watch_add(&reloader->watch, folder, FOLDER, reloader->read_ns);
    }
    return result;
}

static void name_saves(tdi_Reloader *reloader, tdi_Saves saves) {
    if (saves.count > 0) {
        reloader->saved = saves.first;
        reloader->saved_count = saves.count;
    }
}

static void note_saves(tdi_Reloader *reloader, tdi_Saves saves) {
    if (!reloader->lacks_file)
        saves.kinds &= ~FOLDER;
    reloader->stale |= saves.kinds;
    reloader->is_due |= saves.kinds != 0;
    reloader->needs_compiling |= (saves.kinds & (C_CODE | FOLDER)) != 0;
    name_saves(reloader, saves);
}

static tdi_ReloadResult finish_compiling(tdi_Reloader *reloader) {
    tdi_Compiled compiled;
    bool ok = tdi_background_compile_finish(&reloader->compile, &compiled);
    char error[TD_MAX_ERROR];
    snprintf(error, sizeof error, "%s", td_error());
    const tdi_TextBuilder *files = &compiled.files;
    for (size_t at = 0; at < files->length; at += strlen(files->data + at) + 1)
        tdi_watch_add(&reloader->watch, files->data + at, C_CODE, reloader->read_ns);
    if (ok) {
        tdi_compiled_free(&reloader->compiled);
        reloader->compiled = compiled;
        reloader->is_due = true;
        return TDI_RELOAD_NONE;
    }
    // What is being saved by now may be the rest of the file.
    reloader->needs_compiling = true;
    bool is_outdated = reloader->is_due || reloader->watch.is_waiting;
    td_error_set("%s", error);
    tdi_ReloadResult result = is_outdated ? TDI_RELOAD_NONE : fail_and_watch_folders(reloader, files);
    reloader->is_due = is_outdated;
    tdi_compiled_free(&compiled);
    return result;
}

// Assets are watched by their absolute paths.
static const char *short_name(const tdi_Manifest *manifest, const char *path) {
    const char *folders[] = {manifest->absolute_folder, manifest->folder};
    for (int i = 0; i < TD_COUNT(folders); i++)
        if (strncmp(path, folders[i], strlen(folders[i])) == 0 && path[strlen(folders[i])] == '/')
            return path + strlen(folders[i]) + 1;
    return path;
}

static void announce(tdi_Reloader *reloader) {
    uint64_t ms = (tdi_clock_ns() - reloader->began_ns + 500000) / 1000000;
    const char *name =
        reloader->saved ? short_name(reloader->run->game->manifest, reloader->saved) : "the game";
    char others[32] = "";
    if (reloader->saved_count > 1)
        snprintf(others, sizeof others, " and %d more", reloader->saved_count - 1);
    if (reloader->restarts)
        snprintf(reloader->news, sizeof reloader->news, "restarted in %" PRIu64 " ms", ms);
    else
        snprintf(reloader->news, sizeof reloader->news, "reloaded %.200s%s in %" PRIu64 " ms", name, others,
                 ms);
    td_log(TD_LOG_INFO, "%s", reloader->news);
}

static tdi_ReloadResult conclude(tdi_Reloader *reloader, bool ok) {
    if (!ok) {
        char error[TD_MAX_ERROR];
        snprintf(error, sizeof error, "%s", td_error());
        reloader->is_due = tdi_watch_is_stirring(&reloader->watch);
        td_error_set("%s", error);
        return reloader->is_due ? TDI_RELOAD_NONE : fail(reloader);
    }
    reloader->lua_files = 0;
    tdi_engine_skip_time(reloader->engine);
    if (reloader->has_loaded)
        announce(reloader);
    reloader->has_loaded = true;
    reloader->restarts = false;
    reloader->stale = 0;
    reloader->saved = NULL;
    reloader->saved_count = 0;
    reloader->began_ns = 0;
    return TDI_RELOAD_DONE;
}

// Pictures and sounds change under the running game. One that has failed may have done so for lack of them.
static bool needs_new_game(const tdi_Reloader *reloader) {
    if (td_engine_failure(reloader->engine) && !reloader->blames_assets && reloader->changed.count > 0)
        return true;
    return tdi_reloader_has_changed_rules(reloader) && !tdi_reloader_can_keep_game(reloader);
}

static tdi_ReloadResult conclude_without_code(tdi_Reloader *reloader) {
    if (reloader->blames_assets)
        tdi_engine_recover(reloader->engine);
    if (reloader->blames_assets || reloader->changed.count > 0)
        return conclude(reloader, true);
    reloader->began_ns = 0;
    return TDI_RELOAD_NONE;
}

static bool swap_game(tdi_Reloader *reloader, tdi_Manifest *manifest) {
    // A world that has never ticked holds only what the old start made, which may be the fault.
    reloader->restarts |= td_engine_failure(reloader->engine) && td_tick(reloader->run->game->world) == 0;
    if (manifest && tdi_reloader_swap_game(reloader, manifest))
        return true;
    tdi_reloader_unmount(reloader);
    return false;
}

// The mount and the new game come in one poll, so that no tick runs between them. Takes over the manifest,
// which is null where the game's own still holds.
static tdi_ReloadResult swap(tdi_Reloader *reloader, tdi_Manifest *manifest) {
    const tdi_Manifest *old = reloader->run->game->manifest;
    tdi_RecookNews news = reloader->stale || reloader->restarts
                              ? tdi_recook_prepare(&reloader->recook, manifest ? manifest : old)
                              : TDI_RECOOK_QUIET;
    if (news == TDI_RECOOK_BUSY || news == TDI_RECOOK_FAILED) {
        tdi_manifest_free(manifest);
        return news == TDI_RECOOK_BUSY ? TDI_RELOAD_NONE : fail_to_cook(reloader);
    }
    if (!tdi_reloader_mount(reloader)) {
        tdi_manifest_free(manifest);
        td_log(TD_LOG_ERROR, "%s", td_error());
        return fail_to_cook(reloader);
    }
    if (manifest || needs_new_game(reloader)) {
        reloader->stale |= RULES;
        return conclude(reloader, swap_game(reloader, manifest ? manifest : tdi_manifest_read(old->folder)));
    }
    if (tdi_reloader_has_changed_rules(reloader))
        tdi_reloader_jump_in_place(reloader);
    return reloader->stale ? conclude(reloader, tdi_reloader_swap_view(reloader))
                           : conclude_without_code(reloader);
}

static tdi_ReloadResult load(tdi_Reloader *reloader) {
    tdi_Game *game = reloader->run->game;
    reloader->is_due = reloader->lacks_file = false;
    reloader->read_ns = tdi_watch_date();
    if (!reloader->began_ns)
        reloader->began_ns = tdi_clock_ns();
    if ((!reloader->stale || (reloader->stale == VIEW && game->lua)) && !reloader->restarts)
        return swap(reloader, NULL);

    tdi_Manifest *manifest = tdi_manifest_read(game->manifest->folder);
    if (!manifest)
        return fail_and_watch_folders(reloader, NULL);
    if (reloader->needs_compiling && manifest->source_count > 0) {
        reloader->needs_compiling = !tdi_background_compile_start(&reloader->compile, manifest,
                                                                  tdi_run_compile_threads(reloader->run));
        return reloader->needs_compiling ? fail(reloader) : TDI_RELOAD_NONE;
    }
    return swap(reloader, manifest);
}

static tdi_RecookNews poll_assets(tdi_Reloader *reloader, uint64_t now_ns) {
    tdi_Saves saves;
    tdi_RecookNews news = tdi_recook_poll(&reloader->recook, now_ns, &saves);
    name_saves(reloader, saves);
    reloader->is_due |= news == TDI_RECOOK_READY;
    if (news == TDI_RECOOK_READY && !reloader->began_ns)
        reloader->began_ns = reloader->recook.began_ns;
    return news;
}

tdi_ReloadResult tdi_reloader_poll(tdi_Reloader *reloader, uint64_t now_ns) {
    tdi_game_destroy(reloader->replaced);
    reloader->replaced = NULL;
    reloader->blames_assets &= td_engine_failure(reloader->engine) != NULL;
    // A view may require a file at any time.
    reloader->lua_files = tdi_reloader_watch_lua(reloader, reloader->run->game, reloader->lua_files);
    note_saves(reloader, tdi_watch_poll(&reloader->watch, now_ns));
    tdi_RecookNews news = poll_assets(reloader, now_ns);
    if (news == TDI_RECOOK_FAILED)
        return fail_to_cook(reloader);
    if (reloader->compile.manifest) {
        if (!atomic_load(&reloader->compile.is_done))
            return TDI_RELOAD_NONE;
        if (finish_compiling(reloader) == TDI_RELOAD_FAILED)
            return TDI_RELOAD_FAILED;
    }
    bool is_free = !reloader->watch.is_waiting && news != TDI_RECOOK_BUSY;
    return reloader->is_due && is_free ? load(reloader) : TDI_RELOAD_NONE;
}

void tdi_reloader_restart(tdi_Reloader *reloader) {
    reloader->restarts = reloader->is_due = true;
}

bool tdi_reloader_is_compiling(const tdi_Reloader *reloader) {
    return reloader->compile.manifest || reloader->recook.is_cooking;
}

const char *tdi_reloader_activity(const tdi_Reloader *reloader) {
    const tdi_Recook *recook = &reloader->recook;
    if (reloader->compile.manifest)
        return "compiling...";
    return recook->is_cooking && tdi_clock_ns() - recook->began_ns > BRIEF_COOK_NS ? "cooking..." : NULL;
}

bool tdi_reloader_has_loaded(const tdi_Reloader *reloader) {
    return reloader->has_loaded;
}

const char *tdi_reloader_news(const tdi_Reloader *reloader) {
    return reloader->news;
}
