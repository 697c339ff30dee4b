#include "frame.h"

#include "base/platform/clock.h"
#include "work.h"

enum {
    TICKS = 40,
    LOOPS_A_TICK = 8,
    ITEMS = 4096,
    GRAIN = 16,
    ITEMS_A_NODE = 64,
    SLEEP_NS = 1000000
};
enum {
    PAUSED_FRAMES = 60,
    FRAME_NS = 16666667,
    SYSTEMS = 20
};

static _Alignas(128) uint64_t items[GRAPH_NODES * ITEMS_A_NODE];

// Later items cost up to twice as much as the first, so an even split is not enough.
static void stir(int begin, int end, void *unused) {
    (void)unused;
    for (int i = begin; i < end; i++) {
        uint64_t item = items[i];
        for (int step = 0; step < 16 + i % ITEMS * 16 / ITEMS; step++)
            item = (item ^ item >> 29) * 6364136223846793005U + 1;
        items[i] = item;
    }
}

static void loops_tick(void *jobs) {
    for (int loop = 0; loop < LOOPS_A_TICK; loop++)
        td_parallel_for(jobs, ITEMS, GRAIN, stir, NULL);
}

// Returns microseconds a tick. The pause before each is not timed.
static double time_ticks(td_Jobs *jobs, td_JobFunction *tick, void *user, uint64_t pause_ns) {
    uint64_t total = 0;
    for (int i = -1; i < TICKS; i++) {
        if (pause_ns > 0)
            tdi_sleep_ns(pause_ns);
        uint64_t start = bench_ns();
        td_JobCounter counter = {0};
        td_jobs_submit(jobs, tick, user, &counter);
        td_jobs_wait(jobs, &counter);
        total += i >= 0 ? bench_ns() - start : 0;
    }
    return (double)total / TICKS / 1000;
}

// Threads that outnumber the cores are never pinned.
static td_Jobs *create_pool(int threads, bool pinned) {
    if (pinned && threads <= td_core_count())
        return bench_jobs_create(threads);
    bench_pin(-1);
    return td_jobs_create(threads);
}

static double time_loops(td_Jobs *jobs, uint64_t pause_ns) {
    double cost = time_ticks(jobs, loops_tick, jobs, pause_ns);
    td_jobs_destroy(jobs);
    return cost;
}

static double loops_trial(void *threads) {
    return time_loops(create_pool(*(int *)threads, true), 0);
}

static double sleepy_loops_trial(void *threads) {
    return time_loops(create_pool(*(int *)threads, false), SLEEP_NS);
}

typedef struct GraphTick {
    td_Jobs *jobs;
    td_Graph *graph;
} GraphTick;

static void stir_node(void *first_item) {
    int begin = (int)((uint64_t *)first_item - items);
    stir(begin, begin + ITEMS_A_NODE, NULL);
}

static void graph_tick(void *user) {
    const GraphTick *tick = user;
    td_graph_run(tick->graph, tick->jobs);
}

static double graph_trial(void *threads) {
    GraphTick tick = {create_pool(*(int *)threads, true),
                      work_graph(stir_node, items, ITEMS_A_NODE * sizeof *items)};
    double cost = time_ticks(tick.jobs, graph_tick, &tick, 0);
    td_graph_destroy(tick.graph);
    td_jobs_destroy(tick.jobs);
    return cost;
}

static void paused_tick(void *jobs) {
    td_JobCounter counter = {0};
    for (int system = 0; system < SYSTEMS; system++)
        td_jobs_submit(jobs, work_nothing, NULL, &counter);
    td_jobs_wait(jobs, &counter);
}

static double paused_percent_of_a_core(int threads) {
    td_Jobs *jobs = td_jobs_create(threads);
    uint64_t start = bench_ns(), start_cpu = tdi_process_cpu_ns();
    for (int frame = 0; frame < PAUSED_FRAMES; frame++) {
        td_JobCounter counter = {0};
        td_jobs_submit(jobs, paused_tick, jobs, &counter);
        tdi_sleep_ns(FRAME_NS);
        td_jobs_wait(jobs, &counter);
    }
    double percent = 100.0 * (double)(tdi_process_cpu_ns() - start_cpu) / (double)(bench_ns() - start);
    td_jobs_destroy(jobs);
    return percent;
}

static void scale(Bench *bench, const char *name, BenchTrial *trial) {
    if (!bench_workload(bench, name, "µs a tick"))
        return;
    int threads[] = {1, 2, 8};
    bench_ours(bench, "1 thread", trial, &threads[0]);
    bench_ours(bench, "2 threads", trial, &threads[1]);
    bench_ours(bench, "8 threads", trial, &threads[2]);
    bench_measure(bench);
    bench_target(bench, "2 threads", "1 thread", 1.8);
}

void frame_benchmarks(Bench *bench) {
    bench_chart(bench, "jobs_scaling", "Jobs on one thread and on several");
    scale(bench, "A tick of 8 uneven loops, back to back", loops_trial);
    scale(bench, "A tick of those loops after a sleep, unpinned", sleepy_loops_trial);
    scale(bench, "A tick of 1,000 working nodes in a graph", graph_trial);
    bench_limit(bench, "20 empty jobs a frame at 60 Hz, 2 threads", "% of a core",
                paused_percent_of_a_core(2), 2);
    bench_limit(bench, "20 empty jobs a frame at 60 Hz, 8 threads", "% of a core",
                paused_percent_of_a_core(8), 2);
}
