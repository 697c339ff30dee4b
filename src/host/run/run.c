#include "host/run/state.h"

#include "base/core/id_literals.h"
#include "base/platform/thread.h"
#include "host/compile/compile.h"
#include "host/loop/engine.h"
#include "tandem/game.h"

#include <stdlib.h>

#define HEADLESS_FRAME_TICKS 1024

static bool draws(const tdi_RunOptions *options) {
    return !options->headless || options->screenshot;
}

// Gives the game's TD_ID("...") literals their text, for messages.
static void remember_ids(const tdi_Manifest *manifest) {
    for (int i = 0; i < manifest->source_count; i++) {
        char path[TDI_MAX_PATH];
        char *source = tdi_manifest_source_path(manifest, i, path) ? tdi_file_read(path, NULL) : NULL;
        if (source)
            tdi_id_remember_literals(source);
        free(source);
    }
}

bool tdi_run_entry_failed(const tdi_Run *run, const char *entry) {
    return td_error_set("%s: %s() failed: %s", run->manifest->folder, entry,
                        td_error()[0] ? td_error() : "it left no message");
}

static bool call_entry(tdi_Run *run, const char *name, bool required) {
    __typeof__(td_game_declare) *entry = tdi_library_symbol(run->library, name);
    if (!entry)
        return !required || td_error_set("%s: no file under \"sim\" defines bool %s(td_World *world), as "
                                         "<tandem/game.h> declares it",
                                         run->manifest->path, name);
    td_error_clear();
    tdi_FloatMode mode = tdi_float_mode_standard();
    bool ok = entry(run->world);
    tdi_float_mode_restore(mode);
    if (ok && td_error()[0])
        return td_error_set(
            "%s: %s() went on after a call was refused: %s (where that is meant, call td_error_clear())",
            run->manifest->folder, name, td_error());
    return ok || tdi_run_entry_failed(run, name);
}

static bool start_world(tdi_Run *run) {
    const tdi_RunOptions *options = &run->options;
    td_WorldOptions world = run->manifest->world;
    world.seed = options->seed;
    world.simd = options->simd;
    run->world = td_world_create(&world);
    if (!run->world)
        return td_error_set("%s: %s", run->manifest->path, td_error());
    if (!tdi_manifest_declare_actions(run->manifest, run->world) || !call_entry(run, "td_game_declare", true))
        return false;
    if (options->worker_map && !tdi_worker_map_read(options->worker_map, run->world, &run->worker_map))
        return false;
    if (options->input) {
        run->script = tdi_script_read(options->input, run->manifest, run->world);
        if (!run->script)
            return false;
    }
    return call_entry(run, "td_game_start", false);
}

static bool load(tdi_Run *run) {
    const tdi_RunOptions *options = &run->options;
    if (draws(options) && !TANDEM_HAS_VIEW)
        return td_error_set("this tandem was built without the view, so it runs only with --headless and "
                            "without --screenshot");
    run->manifest = tdi_manifest_read(options->game);
    if (!run->manifest)
        return false;
    run->library = tdi_compile_game(run->manifest, draws(options),
                                    options->schedule == TD_SCHEDULE_SINGLE ? 1 : options->threads);
    if (!run->library)
        return false;
    remember_ids(run->manifest);
    return start_world(run);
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
    tdi_script_free(run->script);
    td_world_destroy(run->world);
    tdi_library_close(run->library);
    tdi_manifest_free(run->manifest);
    free(run);
}

td_World *tdi_run_world(const tdi_Run *run) {
    return run->world;
}

static bool play_input(td_World *world, void *user) {
    tdi_Run *run = user;
    return run->script ? tdi_script_play(run->script, world)
                       : tdi_random_play(run->manifest, run->options.seed, world);
}

td_Engine *tdi_run_create_engine(tdi_Run *run, td_FrameFunction *frame) {
    bool has_input = run->script || run->options.random_input;
    td_EngineOptions options = run->manifest->engine;
    options.schedule = run->options.schedule;
    options.threads = run->options.threads ? run->options.threads : run->worker_map.worker_count;
    options.last_tick = run->options.ticks;
    options.frame = frame;
    options.before_tick = has_input ? play_input : NULL;
    options.user = run;
    td_Engine *engine = td_engine_create(run->world, &options);
    if (!engine)
        return NULL;
    engine->is_scripted = has_input || run->options.headless;
    bool ok = tdi_manifest_bind_keys(run->manifest, engine);
    for (int worker = 0; ok && worker < run->worker_map.worker_count; worker++)
        ok = td_engine_pin(engine, worker, run->worker_map.cores[worker]);
    if (ok)
        return engine;
    td_engine_destroy(engine);
    return NULL;
}

bool tdi_run_play(tdi_Run *run) {
#if TANDEM_HAS_VIEW
    if (draws(&run->options))
        return tdi_run_play_with_view(run);
#endif
    td_Engine *engine = tdi_run_create_engine(run, NULL);
    bool ok = engine;
    while (ok && !td_engine_quitting(engine))
        ok = td_engine_advance(engine, HEADLESS_FRAME_TICKS);
    td_engine_destroy(engine);
    return ok;
}
