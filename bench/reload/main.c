// From saving a file of a running 5,000-line Lua game to the end of the first tick of its new code. The loop
// is the window's at 60 frames a second, with the watcher and the view's scripts, but no pixels are rendered.
// Then from saving an asset to the first frame that shows it, which is rendered and read back.
#include "art.h"
#include "generate.h"
#include "harness.h"

#include "base/platform/clock.h"
#include "base/platform/process.h"
#include "host/reload/reload.h"
#include "host/run/view/game_view.h"
#include "tandem/clock.h"
#include "view/assets/images.h"
#include "view/window.h"

#include <stdio.h>
#include <stdlib.h>

#define SAVES 11
#define FRAMES_BETWEEN 15
#define GIVE_UP_NS 10000000000
#define TARGET_MS 200
#define ART_TARGET_MS 300

typedef struct Trial {
    tdi_Run *run;
    td_Engine *engine;
    tdi_Reloader *reloader;
    int entities;
    uint64_t load_ns; // of the last poll that reloaded
    tdi_Window *window;
    bool has_art;
    Art art; // that is being saved
} Trial;

static bool draw(const td_Frame *frame, void *user) {
    const tdi_Run *run = user;
    const Trial *trial = run->user;
    tdi_Window *window = trial->window;
    bool ok = (trial->has_art ? tdi_window_begin_frame : tdi_window_begin_unseen_frame)(window) &&
              tdi_game_view_frame(run->game, frame, tdi_window_canvas(window));
    tdi_window_present(window);
    return ok;
}

static bool open_view(tdi_Game *game, td_Engine *engine, tdi_ViewStart start, void *user) {
    return tdi_game_view_open(game, engine, tdi_window_canvas(user), start);
}

static void close_view(tdi_Game *game, void *user) {
    tdi_game_view_close(game, tdi_window_canvas(user));
}

static void play_frame(Trial *trial) {
    uint64_t elapsed_ns = td_engine_pace(trial->engine), began = bench_ns();
    if (tdi_reloader_poll(trial->reloader, tdi_clock_ns()) == TDI_RELOAD_DONE)
        trial->load_ns = bench_ns() - began;
    td_engine_frame(trial->engine, elapsed_ns);
    bench_require(!td_engine_failure(trial->engine), "%s", td_engine_failure(trial->engine));
}

static bool has_ticked(const Trial *trial, int version) {
    const td_World *world = tdi_run_world(trial->run);
    return *(const double *)td_singleton_get(world, td_type_find(world, "Version")) == version;
}

static bool shows(const Trial *trial, int version) {
    tdi_Pixels screen;
    bench_require(tdi_canvas_read(tdi_window_canvas(trial->window), &screen), "%s", td_error());
    td_Vec2 place = art_place(trial->art);
    size_t x = (size_t)(place.x * (float)screen.width), y = (size_t)(place.y * (float)screen.height);
    int red = screen.rgba[(y * screen.width + x) * 4];
    free(screen.rgba);
    return abs(red - art_red(version)) <= 2;
}

static double save_and_wait(Trial *trial, const char *folder, int version) {
    for (int i = 0; i < FRAMES_BETWEEN || !tdi_reloader_has_loaded(trial->reloader); i++)
        play_frame(trial);
    uint64_t tick = td_tick(tdi_run_world(trial->run));
    int entities = trial->has_art ? td_entity_count(tdi_run_world(trial->run)) : trial->entities;
    if (trial->has_art)
        generate_art_edit(folder, trial->art, version);
    else
        generate_edit(folder, version);
    uint64_t saved = bench_ns();
    while (!(trial->has_art ? shows : has_ticked)(trial, version)) {
        bench_require(bench_ns() - saved < GIVE_UP_NS, "the save was not noticed");
        play_frame(trial);
    }
    double ms = (double)(bench_ns() - saved) / 1e6;
    const td_World *world = tdi_run_world(trial->run);
    bench_require(td_tick(world) > tick && td_entity_count(world) == entities, "the world was not kept");
    return ms;
}

static void insert_sorted(double *values, int count, double value) {
    for (; count > 0 && values[count - 1] > value; count--)
        values[count] = values[count - 1];
    values[count] = value;
}

static void measure_saves(Bench *bench, Trial *trial, const char *folder) {
    static const char *const names[] = {"A picture", "A sheet", "A map", "A photograph"};
    double totals[SAVES], loads[SAVES], target = trial->has_art ? ART_TARGET_MS : TARGET_MS;
    for (int save = 0; save < SAVES; save++) {
        insert_sorted(totals, save, save_and_wait(trial, folder, save + 1));
        insert_sorted(loads, save, (double)trial->load_ns / 1e6);
    }
    if (trial->has_art)
        printf("  %s\n", names[trial->art]);
    bench_limit(bench, "Median", "ms", totals[SAVES / 2], target);
    bench_limit(bench, "Slowest", "ms", totals[SAVES - 1], target);
    printf("  %s took a median of %.0f ms\n",
           trial->has_art ? "The main thread's part" : "Loading the code and carrying the world over",
           loads[SAVES / 2]);
}

static void measure(Bench *bench, Trial trial, const char *folder, int threads) {
    tdi_RunOptions options = {folder, .ticks = UINT64_MAX, .threads = threads, .simd = td_simd_best()};
    trial.run = tdi_run_open(&options);
    bench_require(trial.run, "%s", td_error());
    trial.run->user = &trial;
    tdi_canvas_set_assets(tdi_window_canvas(trial.window), trial.run->options.assets);
    trial.engine = tdi_run_create_engine(trial.run, draw);
    bench_require(trial.engine && td_engine_set_frame_cap(trial.engine, 60), "%s", td_error());
    trial.reloader = tdi_reloader_create(trial.run, trial.engine,
                                         &(tdi_ViewHooks){open_view, NULL, close_view, trial.window});
    bench_require(trial.reloader, "%s", td_error());
    do
        measure_saves(bench, &trial, folder);
    while (trial.has_art && ++trial.art < ART_KINDS);
    tdi_reloader_destroy(trial.reloader);
    td_engine_destroy(trial.engine);
    tdi_canvas_set_assets(tdi_window_canvas(trial.window), NULL);
    tdi_run_close(trial.run);
}

static void measure_art(Bench *bench, tdi_Window *window, const char *folder, int pictures, int entities) {
    char name[64], cache[TDI_MAX_PATH];
    snprintf(name, sizeof name, "Assets, %d pictures and %d entities", pictures, entities);
    if (!bench_workload(bench, name, "ms"))
        return;
    bench_require(tdi_path_format(cache, "%s/.cache", folder) && tdi_environment_set("XDG_CACHE_HOME", cache),
                  "%s", td_error());
    printf("\n== %s, %d lines\n", name, generate_game(folder, entities));
    generate_art(folder, pictures);
    measure(bench, (Trial){.window = window, .has_art = true}, folder, 2);
}

int main(int argc, char **argv) {
    Bench *bench = bench_begin("reload", argc, argv);
    bench_pin(-1);
    td_log_redirect(TD_LOG_WARNING, NULL, NULL);
    char folder[TDI_MAX_PATH];
    bench_require(tdi_folder_make_temporary("tandem-reload-", folder), "%s", td_error());
    tdi_WindowOptions options = tdi_window_defaults();
    options.offscreen = true;
    options.width = 320;
    options.height = 180;
    tdi_Window *window = tdi_window_open(&options);
    bench_require(window, "%s", td_error());
    for (int entities = 1000; entities <= 10000; entities *= 10)
        for (int threads = 1; threads <= 2; threads++) {
            char name[64];
            snprintf(name, sizeof name, "%d entities, %s", entities,
                     threads == 1 ? "one thread" : "two threads");
            if (!bench_workload(bench, name, "ms"))
                continue;
            printf("\n== %s, %d lines\n", name, generate_game(folder, entities));
            measure(bench, (Trial){.entities = entities, .window = window}, folder, threads);
        }
    measure_art(bench, window, folder, 10, 1000);
    measure_art(bench, window, folder, 2000, 10000);
    tdi_window_close(window);
    tdi_folder_remove(folder);
    return bench_end(bench);
}
