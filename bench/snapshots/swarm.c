#include "swarm.h"

#include "host/run/state.h"
#include "sim/history/history.h"
#include "tandem/messages.h"

#include <stdio.h>

#define WARM_TICKS 100
#define TICKS 1500
#define TICKS_BACK 120
#define TICKS_PREPARED 2 // as the rewind tool does for ticks this long
#define TICKS_TO_GAIN 16 // before that is ahead; the first step of all may run a whole interval

typedef struct Cost {
    uint64_t total, worst;
} Cost;

static void add(Cost *cost, uint64_t ns) {
    cost->total += ns;
    cost->worst = ns > cost->worst ? ns : cost->worst;
}

static void play(const tdi_Run *run, td_History *history, Cost *ticking, Cost *keeping) {
    td_World *world = tdi_run_world(run);
    bool ok = td_world_command(world, 0, TD_PLAYER_JOINED, NULL);
    for (int tick = 1; ok && tick <= WARM_TICKS + TICKS; tick++) {
        ok = tdi_random_play(run->game->manifest, 1, world, tick);
        uint64_t start = bench_ns();
        ok = ok && tdi_history_before_step(history, world);
        uint64_t before = bench_ns();
        ok = ok && td_world_step(world);
        uint64_t after = bench_ns();
        ok = ok && tdi_history_after_step(history, world, true);
        if (tick > WARM_TICKS) {
            add(keeping, before - start + bench_ns() - after);
            add(ticking, after - before);
        }
    }
    bench_require(ok, "%s", td_error());
}

static Cost go_back(td_History *history, td_World *world) {
    Cost cost = {0};
    uint64_t hash = td_world_hash(world), end = td_history_span(history).position;
    for (int back = 1; back <= TICKS_TO_GAIN + TICKS_BACK; back++) {
        uint64_t start = bench_ns();
        bench_require(td_history_seek(history, world, end - back) &&
                          tdi_history_prepare(history, world, TICKS_PREPARED),
                      "%s", td_error());
        if (back > TICKS_TO_GAIN)
            add(&cost, bench_ns() - start);
    }
    bench_require(td_history_seek(history, world, end) && td_world_hash(world) == hash, "the end differs");
    return cost;
}

void measure_swarm(Bench *bench) {
    if (!bench_workload(bench, "Swarm with a history", ""))
        return;
    printf("\n== Swarm with a history, on two threads\n");
    tdi_Run *run = tdi_run_open(&(tdi_RunOptions){TANDEM_SOURCE_DIR "/examples/swarm", .headless = true,
                                                  .ticks = UINT64_MAX, .simd = td_simd_best()});
    bench_require(run, "%s", td_error());
    td_History *history = td_history_create(NULL);
    td_Jobs *jobs = bench_jobs_create(2);
    bench_require(history && td_world_set_schedule(tdi_run_world(run), jobs, TD_SCHEDULE_GRAPH), "%s",
                  td_error());
    Cost ticking = {0}, keeping = {0};
    play(run, history, &ticking, &keeping);
    td_HistorySpan span = td_history_span(history);
    printf("  %d entities; %d snapshots in %zu MiB reach %llu ticks back\n",
           td_entity_count(tdi_run_world(run)), span.snapshots, span.used >> 20,
           (unsigned long long)(span.newest - span.oldest));
    printf("  A tick takes %.2f ms, and keeping it %.3f ms (%.1f%%; at worst %.2f ms)\n",
           (double)ticking.total / 1e6 / TICKS, (double)keeping.total / 1e6 / TICKS,
           100.0 * (double)keeping.total / (double)ticking.total, (double)keeping.worst / 1e6);
    Cost back = go_back(history, tdi_run_world(run));
    printf("  Going back by one tick takes %.2f ms (at worst %.1f ms)\n",
           (double)back.total / 1e6 / TICKS_BACK, (double)back.worst / 1e6);
    td_history_destroy(history);
    tdi_run_close(run);
    td_jobs_destroy(jobs);
}
