#include "host/run/state.h"

#include "host/assets/stock.h"
#include "host/loop/engine.h"
#include "host/replay/player.h"
#include "host/saves/run.h"

#include <stdlib.h>

#define HEADLESS_FRAME_TICKS 1024

static bool draws(const tdi_RunOptions *options) {
    return !options->headless || options->screenshot;
}

int tdi_run_compile_threads(const tdi_Run *run) {
    return run->options.schedule == TD_SCHEDULE_SINGLE ? 1 : run->options.threads;
}

bool tdi_run_start_game(tdi_Run *run, tdi_Game *game) {
    if (run->options.replay)
        return tdi_replay_start_game(run, game);
    return tdi_run_give_progress(run, game) && tdi_game_start(game);
}

bool tdi_run_create_game(tdi_Run *run) {
    tdi_RunOptions *options = &run->options;
    tdi_Manifest *manifest = tdi_manifest_read(options->game);
    run->stock = manifest ? tdi_stock_create(manifest, options) : NULL;
    if (!run->stock || (options->headless && !tdi_stock_fill(run->stock, manifest, options))) {
        tdi_manifest_free(manifest);
        return false;
    }
    options->assets = tdi_stock_assets(run->stock);
    run->game = tdi_game_create(manifest, options);
    return run->game;
}

static bool load(tdi_Run *run) {
    const tdi_RunOptions *options = &run->options;
    if (!tdi_run_create_game(run) || !options->headless)
        return run->game;
    const tdi_Manifest *manifest = run->game->manifest;
    run->game->compiled = &run->compiled;
    return (options->library ? tdi_compiled_open(manifest, options->library, &run->compiled)
                             : tdi_compile_game(manifest, TANDEM_HAS_VIEW && draws(options),
                                                tdi_run_compile_threads(run), &run->compiled)) &&
           tdi_game_declare(run->game, run->compiled.library, options) && tdi_run_start_game(run, run->game);
}

tdi_Run *tdi_run_open(const tdi_RunOptions *options) {
    tdi_Run *run = calloc(1, sizeof *run);
    if (!run) {
        td_error_set("%s: out of memory", options->game);
        return NULL;
    }
    run->options = *options;
    if (load(run))
        return run;
    tdi_run_close(run);
    return NULL;
}

void tdi_run_close(tdi_Run *run) {
    if (!run)
        return;
    if (run->last_word)
        td_log(TD_LOG_INFO, "%s", run->last_word);
    free(run->last_word);
    tdi_game_destroy(run->game);
    tdi_compiled_free(&run->compiled);
    tdi_run_close_saves(run);
    tdi_stock_destroy(run->stock);
    free(run->progress);
    free(run);
}

td_World *tdi_run_world(const tdi_Run *run) {
    return run->game->world;
}

void tdi_run_explain(const tdi_Run *run) {
    if (run->game->lua)
        tdi_lua_explain(run->game->lua);
    else
        td_log(TD_LOG_WARNING, "--explain is about systems in Lua, and none were loaded");
}

static bool play_input(td_World *world, void *user) {
    const tdi_Run *run = user;
    const tdi_Game *game = run->game;
    uint64_t tick = run->engine->played + 1;
    return game->script ? tdi_script_play(game->script, world, tick)
                        : tdi_random_play(game->manifest, run->options.seed, world, tick);
}

bool tdi_run_fit_engine(const tdi_Run *run, const tdi_Game *game, td_Engine *engine) {
    const tdi_WorkerMap *map = &game->worker_map;
    bool ok = tdi_manifest_bind_keys(game->manifest, engine);
    if (ok && map->worker_count && !run->options.threads)
        ok = td_engine_set_schedule(engine, td_engine_schedule(engine), map->worker_count);
    for (int worker = 0; ok && worker < map->worker_count; worker++)
        ok = td_engine_pin(engine, worker, map->cores[worker]);
    return ok;
}

td_Engine *tdi_run_create_engine(tdi_Run *run, td_FrameFunction *frame) {
    bool has_input = run->options.input || run->options.random_input;
    td_EngineOptions options = run->game->manifest->engine;
    options.schedule = run->options.schedule;
    options.threads = run->options.threads ? run->options.threads : run->game->worker_map.worker_count;
    options.last_tick = run->options.ticks;
    options.frame = frame;
    options.before_tick = has_input ? play_input : NULL;
    options.user = run;
    td_Engine *engine = td_engine_create(run->game->world, &options);
    if (!engine)
        return NULL;
    engine->is_scripted = has_input || run->options.headless;
    run->engine = tdi_run_fit_engine(run, run->game, engine) ? engine : NULL;
    if (!run->engine)
        td_engine_destroy(engine);
    return run->engine;
}

bool tdi_run_begin(tdi_Run *run, td_FrameFunction *frame) {
    return tdi_run_create_engine(run, frame) && tdi_run_open_tools(run) &&
           (!run->options.headless || tdi_engine_jumped(run->engine, (tdi_Jump){TDI_JUMP_START}));
}

bool tdi_run_end(tdi_Run *run, bool ok) {
    ok = tdi_run_close_tools(run, ok);
    td_engine_destroy(run->engine);
    run->engine = NULL;
    return ok;
}

bool tdi_run_play(tdi_Run *run) {
    if (draws(&run->options)) {
#if TANDEM_HAS_VIEW
        return tdi_run_play_with_view(run);
#else
        return td_error_set("this tandem was built without the view, so it runs only with --headless and "
                            "without --screenshot");
#endif
    }
    bool ok = tdi_run_begin(run, NULL);
    while (ok && !td_engine_quitting(run->engine))
        ok = td_engine_advance(run->engine, HEADLESS_FRAME_TICKS);
    return tdi_run_end(run, ok);
}
