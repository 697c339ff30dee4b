// From saving a file of a running 5,000-line Lua game to the end of the first tick of its new code. The loop
// is the window's at 60 frames a second, with the watcher, but nothing is drawn.
#include "generate.h"
#include "harness.h"

#include "base/platform/clock.h"
#include "host/reload/reload.h"
#include "tandem/clock.h"

#include <stdio.h>

#define SAVES 15
#define FRAMES_BETWEEN 12
#define GIVE_UP_NS 10000000000
#define TARGET_MS 200

typedef struct Session {
    tdi_Run *run;
    td_Engine *engine;
    tdi_Reloader *reloader;
    uint64_t load_ns; // of the last poll that reloaded
} Session;

static bool draw_nothing(const td_Frame *frame, void *user) {
    (void)frame, (void)user;
    return true;
}

static void play_frame(Session *session) {
    uint64_t elapsed_ns = td_engine_pace(session->engine), began = bench_ns();
    if (tdi_reloader_poll(session->reloader, tdi_clock_ns()) == TDI_RELOAD_DONE)
        session->load_ns = bench_ns() - began;
    td_engine_frame(session->engine, elapsed_ns);
    bench_require(!td_engine_failure(session->engine), "%s", td_engine_failure(session->engine));
}

static bool has_ticked(const Session *session, int version) {
    const td_World *world = tdi_run_world(session->run);
    return *(const double *)td_singleton_get(world, td_type_find(world, "Version")) == version;
}

static double save_and_wait(Session *session, const char *folder, int version) {
    for (int i = 0; i < FRAMES_BETWEEN; i++)
        play_frame(session);
    uint64_t tick = td_tick(tdi_run_world(session->run));
    generate_edit(folder, version);
    uint64_t saved = bench_ns();
    while (!has_ticked(session, version)) {
        bench_require(bench_ns() - saved < GIVE_UP_NS, "the save was not noticed");
        play_frame(session);
    }
    double ms = (double)(bench_ns() - saved) / 1e6;
    const td_World *world = tdi_run_world(session->run);
    bench_require(td_tick(world) > tick && td_entity_count(world) == GENERATED_ENTITIES,
                  "the world was not kept");
    return ms;
}

static void insert_sorted(double *values, int count, double value) {
    for (; count > 0 && values[count - 1] > value; count--)
        values[count] = values[count - 1];
    values[count] = value;
}

static void measure(Bench *bench, const char *folder, int threads) {
    tdi_RunOptions options = {folder, .ticks = UINT64_MAX, .threads = threads, .simd = td_simd_best()};
    Session session = {tdi_run_open(&options)};
    session.engine = session.run ? tdi_run_create_engine(session.run, draw_nothing) : NULL;
    session.reloader = session.engine ? tdi_reloader_create(session.run, session.engine, NULL) : NULL;
    bench_require(session.reloader && td_engine_set_frame_cap(session.engine, 60), "%s", td_error());
    double totals[SAVES], loads[SAVES];
    for (int save = 0; save < SAVES; save++) {
        insert_sorted(totals, save, save_and_wait(&session, folder, threads * SAVES + save));
        insert_sorted(loads, save, (double)session.load_ns / 1e6);
    }
    bench_limit(bench, "Median", "ms", totals[SAVES / 2], TARGET_MS);
    bench_limit(bench, "Slowest", "ms", totals[SAVES - 1], TARGET_MS);
    printf("  Loading the code and carrying the world over took a median of %.0f ms\n", loads[SAVES / 2]);
    tdi_reloader_destroy(session.reloader);
    td_engine_destroy(session.engine);
    tdi_run_close(session.run);
}

int main(int argc, char **argv) {
    Bench *bench = bench_begin("reload", argc, argv);
    bench_pin(-1);
    td_log_redirect(TD_LOG_WARNING, NULL, NULL);
    char folder[TDI_MAX_PATH];
    bench_require(tdi_folder_make_temporary("tandem-reload-", folder), "%s", td_error());
    int lines = generate_game(folder);
    for (int threads = 1; threads <= 2; threads++) {
        const char *name = threads == 1 ? "Save to new code, one thread" : "Save to new code, two threads";
        if (!bench_workload(bench, name, "ms"))
            continue;
        printf("\n== %s (%d lines, %d entities)\n", name, lines, GENERATED_ENTITIES);
        measure(bench, folder, threads);
    }
    tdi_folder_remove(folder);
    return bench_end(bench);
}
