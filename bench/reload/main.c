// From saving a file of a running 5,000-line Lua game to the end of the first tick of its new code. The loop
// is the window's at 60 frames a second, with the watcher and the view's scripts, but no pixels are rendered.
#include "generate.h"
#include "harness.h"

#include "base/platform/clock.h"
#include "host/reload/reload.h"
#include "host/run/view/game_view.h"
#include "tandem/clock.h"
#include "view/window.h"

#include <stdio.h>

#define SAVES 11
#define FRAMES_BETWEEN 15
#define GIVE_UP_NS 10000000000
#define TARGET_MS 200

typedef struct Trial {
    tdi_Run *run;
    td_Engine *engine;
    tdi_Reloader *reloader;
    int entities;
    uint64_t load_ns; // of the last poll that reloaded
} Trial;

static bool draw(const td_Frame *frame, void *user) {
    const tdi_Run *run = user;
    tdi_Window *window = run->user;
    bool ok = tdi_window_begin_unseen_frame(window) &&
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

static double save_and_wait(Trial *trial, const char *folder, int version) {
    for (int i = 0; i < FRAMES_BETWEEN; i++)
        play_frame(trial);
    uint64_t tick = td_tick(tdi_run_world(trial->run));
    generate_edit(folder, version);
    uint64_t saved = bench_ns();
    while (!has_ticked(trial, version)) {
        bench_require(bench_ns() - saved < GIVE_UP_NS, "the save was not noticed");
        play_frame(trial);
    }
    double ms = (double)(bench_ns() - saved) / 1e6;
    const td_World *world = tdi_run_world(trial->run);
    bench_require(td_tick(world) > tick && td_entity_count(world) == trial->entities,
                  "the world was not kept");
    return ms;
}

static void insert_sorted(double *values, int count, double value) {
    for (; count > 0 && values[count - 1] > value; count--)
        values[count] = values[count - 1];
    values[count] = value;
}

static void measure(Bench *bench, tdi_Window *window, const char *folder, int entities, int threads) {
    tdi_RunOptions options = {folder, .ticks = UINT64_MAX, .threads = threads, .simd = td_simd_best()};
    Trial trial = {tdi_run_open(&options), .entities = entities};
    bench_require(trial.run, "%s", td_error());
    trial.run->user = window;
    trial.engine = tdi_run_create_engine(trial.run, draw);
    bench_require(trial.engine && td_engine_set_frame_cap(trial.engine, 60), "%s", td_error());
    trial.reloader =
        tdi_reloader_create(trial.run, trial.engine, &(tdi_ViewHooks){open_view, NULL, close_view, window});
    bench_require(trial.reloader, "%s", td_error());
    double totals[SAVES], loads[SAVES];
    for (int save = 0; save < SAVES; save++) {
        insert_sorted(totals, save, save_and_wait(&trial, folder, save + 1));
        insert_sorted(loads, save, (double)trial.load_ns / 1e6);
    }
    bench_limit(bench, "Median", "ms", totals[SAVES / 2], TARGET_MS);
    bench_limit(bench, "Slowest", "ms", totals[SAVES - 1], TARGET_MS);
    printf("  Loading the code and carrying the world over took a median of %.0f ms\n", loads[SAVES / 2]);
    tdi_reloader_destroy(trial.reloader);
    td_engine_destroy(trial.engine);
    tdi_run_close(trial.run);
}

int main(int argc, char **argv) {
    Bench *bench = bench_begin("reload", argc, argv);
    bench_pin(-1);
    td_log_redirect(TD_LOG_WARNING, NULL, NULL);
    char folder[TDI_MAX_PATH];
    bench_require(tdi_folder_make_temporary("tandem-reload-", folder), "%s", td_error());
    tdi_WindowOptions options = tdi_window_defaults();
    options.offscreen = true;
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
            measure(bench, window, folder, entities, threads);
        }
    tdi_window_close(window);
    tdi_folder_remove(folder);
    return bench_end(bench);
}
