// What examples/swarm costs when it should cost nothing: memory in steady play, and the processor when
// paused.
#include "harness.h"
#include "steady.h"

#include "base/platform/clock.h"

#include <stdio.h>

#define FRAMES 600
#define PAUSE_NS 1000000000

static double paused_percent(td_Engine *engine) {
    td_engine_set_paused(engine, true);
    uint64_t began = bench_ns(), used = tdi_process_cpu_ns();
    while (bench_ns() - began < PAUSE_NS)
        bench_require(td_engine_frame(engine, td_engine_pace(engine)), "%s", td_error());
    return 100.0 * (double)(tdi_process_cpu_ns() - used) / (double)(bench_ns() - began);
}

int main(int argc, char **argv) {
    Bench *bench = bench_begin("idle", argc, argv);
    bench_pin(-1);
    for (int schedule = 0; td_schedule_name((td_Schedule)schedule); schedule++) {
        char name[64];
        snprintf(name, sizeof name, "Swarm, %s", td_schedule_name((td_Schedule)schedule));
        if (!bench_workload(bench, name, ""))
            continue;
        printf("\n== %s\n", name);
        Steady steady;
        HeapCalls calls = {0};
        bench_require(steady_open(&steady, (td_Schedule)schedule, 200) &&
                          steady_play(&steady, FRAMES, &calls),
                      "%s", td_error());
        bench_limit(bench, "malloc and kin", "calls in 600 frames", (double)calls.allocations, 0);
        bench_limit(bench, "mmap", "calls in 600 frames", (double)calls.mappings, 0);
        printf("  New peaks took reserved pages %ld times\n", calls.commits);
        bench_limit(bench, "Paused", "% of a core", paused_percent(steady.engine), 2);
        steady_close(&steady);
    }
    return bench_end(bench);
}
