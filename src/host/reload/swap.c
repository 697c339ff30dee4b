// Builds the new version of a game beside the running one, and exchanges them only if all of it loads.
#include "host/reload/state.h"

#include "host/loop/move.h"
#include "host/reload/carry.h"
#include "host/saves/run.h"

#include <stdio.h>

// Whether the engine is paused, and why.
typedef struct Halt {
    bool paused, paused_before_failure;
    char failure[TD_MAX_ERROR];
} Halt;

// It comes before a view opens, since that may pause the game itself.
static Halt end_halt(const tdi_Reloader *reloader) {
    td_Engine *engine = reloader->engine;
    Halt halt = {engine->paused, engine->paused_before_failure};
    snprintf(halt.failure, sizeof halt.failure, "%s", engine->failure);
    tdi_engine_recover(engine);
    if (reloader->restarts)
        td_engine_set_paused(engine, false);
    return halt;
}

static void resume_halt(td_Engine *engine, const Halt *halt) {
    engine->paused = halt->paused;
    engine->paused_before_failure = halt->paused_before_failure;
    snprintf(engine->failure, sizeof engine->failure, "%s", halt->failure);
}

static void watch_keeping_error(tdi_Reloader *reloader, const tdi_Game *game) {
    char error[TD_MAX_ERROR];
    snprintf(error, sizeof error, "%s", td_error());
    tdi_reloader_watch_lua(reloader, game, 0);
    td_error_set("%s", error);
}

// The clock and the timers count ticks.
static void keep_tick_rate(tdi_Manifest *manifest, const tdi_Manifest *old) {
    if (manifest->world.tick_rate != old->world.tick_rate)
        td_log(TD_LOG_WARNING, "%s: the new tick_rate takes effect when the game restarts", manifest->path);
    manifest->world.tick_rate = old->world.tick_rate;
}

// Each version has its own copy of the library, as a game keeps type numbers in variables. None is ever
// unloaded: a thread, a callback or the log's sink may still point into it.
static bool build(const tdi_Reloader *reloader, tdi_Game *game) {
    const tdi_Run *run = reloader->run;
    tdi_Library *library = NULL;
    if (game->manifest->source_count > 0) {
        game->compiled = &reloader->compiled;
        library = tdi_compiled_open_copy(&reloader->compiled);
        if (!library)
            return false;
    }
    if (!tdi_game_declare(game, library, &run->options) ||
        !(reloader->restarts ? tdi_run_start_game(reloader->run, game)
                             : tdi_carry_world(run->game->world, game->world) &&
                                   tdi_run_carry_progress(reloader->run, game) &&
                                   tdi_reloader_follow_assets(reloader, game->world)))
        return false;
    return !tdi_watch_is_stirring(&reloader->watch) || td_error_set("a file changed while it was loaded");
}

static bool open_view(const tdi_Reloader *reloader, tdi_Game *game) {
    tdi_ViewStart start = !reloader->has_loaded ? TDI_VIEW_FIRST
                          : reloader->restarts  ? TDI_VIEW_RESTART
                                                : TDI_VIEW_RELOAD;
    return !reloader->hooks.open || reloader->hooks.open(game, reloader->engine, start, reloader->hooks.user);
}

static bool install(const tdi_Reloader *reloader, tdi_Game *game) {
    td_Engine *engine = reloader->engine;
    const td_EngineOptions *options = &game->manifest->engine;
    tdi_EngineMove move;
    if (!tdi_engine_move(engine, game->world, &move))
        return false;
    Halt halt = end_halt(reloader);
    engine->options.players = options->players;
    if (options->frame_cap != engine->options.frame_cap &&
        td_engine_set_frame_cap(engine, options->frame_cap))
        engine->options.frame_cap = options->frame_cap;
    if ((!reloader->restarts || tdi_engine_join_players(engine)) &&
        tdi_run_fit_engine(reloader->run, game, engine) && open_view(reloader, game)) {
        tdi_engine_keep_move(engine, &move);
        return true;
    }
    tdi_engine_undo_move(engine, &move);
    resume_halt(engine, &halt);
    return false;
}

typedef struct Warming {
    tdi_LuaGame *lua;
    int worker;
    tdi_Thread thread;
} Warming;

static void warm_worker(void *user) {
    const Warming *warming = user;
    tdi_lua_prepare_worker(warming->lua, warming->worker);
}

// The workers that the old code kept busy load the new while the view does. They cannot use the engine's
// pool, which a view may replace as it opens.
static bool install_while_warming(const tdi_Reloader *reloader, tdi_Game *game) {
    const tdi_LuaGame *old = reloader->run->game->lua;
    Warming warmings[TD_MAX_THREADS];
    int count = 0;
    for (int worker = 1; old && game->lua && worker < td_engine_threads(reloader->engine); worker++) {
        Warming *warming = &warmings[count];
        *warming = (Warming){game->lua, worker};
        count += tdi_lua_has_worker(old, worker) &&
                 tdi_thread_start(&warming->thread, "load", warm_worker, warming);
    }
    bool ok = install(reloader, game);
    while (count > 0)
        tdi_thread_join(&warmings[--count].thread);
    return ok;
}

bool tdi_reloader_swap_game(tdi_Reloader *reloader, tdi_Manifest *manifest) {
    tdi_Run *run = reloader->run;
    if (!reloader->restarts)
        keep_tick_rate(manifest, run->game->manifest);
    tdi_Game *game = tdi_game_create(manifest, &run->options);
    if (!game)
        return false;
    bool ok = build(reloader, game) && install_while_warming(reloader, game);
    watch_keeping_error(reloader, game);
    if (!ok) {
        tdi_game_destroy(game);
        return false;
    }
    if (reloader->hooks.close)
        reloader->hooks.close(run->game, reloader->hooks.user);
    reloader->replaced = run->game;
    run->game = game;
    if (reloader->restarts)
        reloader->engine->played = 0;
    tdi_Jump jump = {reloader->restarts ? TDI_JUMP_START : TDI_JUMP_RELOAD, reloader->saved};
    if (!tdi_engine_jumped(reloader->engine, jump))
        td_log(TD_LOG_ERROR, "%s", td_error());
    return true;
}

bool tdi_reloader_swap_view(tdi_Reloader *reloader) {
    tdi_Game *game = reloader->run->game;
    tdi_lua_forget_view_files(game->lua);
    reloader->lua_files = 0;
    Halt halt = end_halt(reloader);
    bool ok = !reloader->hooks.reopen_lua ||
              reloader->hooks.reopen_lua(game, reloader->engine, reloader->hooks.user);
    if (!ok)
        resume_halt(reloader->engine, &halt);
    watch_keeping_error(reloader, game);
    return ok;
}
