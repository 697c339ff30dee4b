#include "run.h"

#include "base/platform/clock.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    ROUNDS = 5,
    STEPS_BETWEEN_SNAPSHOTS = 5
};

#ifndef BENCH_HAS_BOX2D
const Driver box2d_driver = {"Box2D"};
#endif
#ifndef BENCH_HAS_CHIPMUNK
const Driver chipmunk_driver = {"Chipmunk"};
#endif

static void run_ticks(const Run *run, void *world, int ticks) {
    for (int i = 0; i < ticks; i++)
        run->driver->tick(world);
}

// Gives the nanoseconds that count.
static uint64_t run_step(const Run *run, void *world) {
    const Driver *driver = run->driver;
    const Timing timing = run->scene->timing;
    if (timing != TIME_TICK)
        driver->keep(world);
    uint64_t start = bench_ns();
    run_ticks(run, world, timing == TIME_TICK ? 1 : ROLLBACK_TICKS);
    uint64_t first_run = bench_ns() - start;
    if (timing == TIME_TICK)
        return first_run;
    start = bench_ns();
    driver->restore(world);
    run_ticks(run, world, ROLLBACK_TICKS);
    return timing == TIME_ROLLBACK ? bench_ns() - start : first_run;
}

static Quality judge(const Run *run, void *world) {
    if (!run->scene->judge)
        return (Quality){0};
    BodyEnd *ends = calloc(run->layout->body_count, sizeof *ends);
    if (!ends)
        abort();
    for (int i = 0; i < run->layout->body_count; i++)
        ends[i] = run->driver->read(world, i);
    Quality quality = run->scene->judge(run->layout, ends);
    free(ends);
    return quality;
}

Outcome run_scene(const Run *run) {
    const Driver *driver = run->driver;
    const Scene *scene = run->scene;
    void *world = driver->open(run);
    run_ticks(run, world, 1 + scene->warm_up);
    if (run->profile && driver->profile)
        driver->profile(world);

    Outcome outcome = {0};
    uint64_t cpu_start = tdi_process_cpu_ns();
    for (int step = 0; step < scene->steps; step++) {
        double ms = (double)run_step(run, world) / 1e6;
        outcome.ms += ms / scene->steps;
        outcome.slowest_ms = fmax(outcome.slowest_ms, ms);
        size_t bytes =
            run->find_peak && step % STEPS_BETWEEN_SNAPSHOTS == 0 ? driver->snapshot_bytes(world) : 0;
        outcome.peak_bytes = bytes > outcome.peak_bytes ? bytes : outcome.peak_bytes;
    }
    outcome.cpu_ms = (double)(tdi_process_cpu_ns() - cpu_start) / 1e6 / scene->steps;
    outcome.bytes = driver->snapshot_bytes ? driver->snapshot_bytes(world) : 0;
    outcome.peak_bytes = outcome.bytes > outcome.peak_bytes ? outcome.bytes : outcome.peak_bytes;

    run_ticks(run, world, scene->judged_at - (1 + scene->warm_up + scene->steps));
    outcome.quality = judge(run, world);
    outcome.hash = driver->hash ? driver->hash(world) : 0;
    driver->close(world);
    return outcome;
}

double contender_trial(void *user) {
    Contender *contender = user;
    contender->outcome = run_scene(&contender->run);
    if (contender->run.driver->hash) {
        bench_require(!*contender->hash || *contender->hash == contender->outcome.hash,
                      "two runs of %s ended differently", contender->run.scene->name);
        *contender->hash = contender->outcome.hash;
    }
    return contender->outcome.ms;
}

void contender_enter(Bench *bench, Contender *contender, const char *name) {
    if (contender->run.driver == &tandem_driver)
        bench_ours(bench, name, contender_trial, contender);
    else
        bench_peer(bench, name, contender->run.driver->open ? contender_trial : NULL, contender);
}

void measure_contenders(Bench *bench) {
    bench_rounds(bench, ROUNDS);
    bench_measure(bench);
}

void print_quality(const Quality *quality) {
    for (int i = 0; quality->figures[i].name; i++)
        printf("; %s %.4g %s", quality->figures[i].name, quality->figures[i].value, quality->figures[i].unit);
    printf("\n");
}
