#include "scene.h"

#include <stdio.h>

#ifdef BENCH_HAS_FLECS
#define FLECS_TRIAL flecs_trial
#else
#define FLECS_TRIAL NULL
#endif

#define UNIT "µs a tick"

static const td_Schedule SCHEDULES[] = {TD_SCHEDULE_SINGLE, TD_SCHEDULE_FORK_JOIN, TD_SCHEDULE_PINNED,
                                        TD_SCHEDULE_GRAPH};

static void race_empty(Bench *bench, const char *name, int entities) {
    if (!bench_workload(bench, name, UNIT))
        return;
    Scene scenes[TD_COUNT(SCHEDULES)], two = {WORK_EMPTY, entities, 1024, 2}, one = two;
    one.threads = 1;
    for (int i = 0; i < TD_COUNT(SCHEDULES); i++) {
        char label[32];
        snprintf(label, sizeof label, "Tandem, %s", td_schedule_name(SCHEDULES[i]));
        scenes[i] = two;
        scenes[i].schedule = SCHEDULES[i];
        bench_ours(bench, label, tandem_trial, &scenes[i]);
    }
    bench_peer(bench, "flecs", FLECS_TRIAL, &two);
    bench_peer(bench, "flecs, one thread", FLECS_TRIAL, &one);
    bench_measure(bench);
    bench_target(bench, "Tandem, graph", "flecs", 10);
}

static void scale(Bench *bench, const char *name, Work work) {
    if (!bench_workload(bench, name, UNIT))
        return;
    Scene scenes[2 * TD_COUNT(SCHEDULES)];
    for (int i = 0; i < TD_COUNT(scenes); i++) {
        scenes[i] = (Scene){work, 20000, 64, 1 + i % 2, SCHEDULES[i / 2]};
        char label[32];
        snprintf(label, sizeof label, "%s, %s", td_schedule_name(scenes[i].schedule),
                 i % 2 ? "2 threads" : "1 thread");
        bench_ours(bench, label, tandem_trial, &scenes[i]);
    }
    bench_measure(bench);
}

int main(int argc, char **argv) {
    Bench *bench = bench_begin("tick", argc, argv);
    bench_chart(bench, "tick", "A tick of 20 empty for-each systems, on two threads");
    race_empty(bench, "Empty systems over 1,000 entities", 1000);
    race_empty(bench, "Empty systems over 100,000 entities", 100000);
    bench_chart(bench, "tick_scaling", "Systems on one thread and on two, over 20,000 entities");
    scale(bench, "Scaling of 8 for-each systems that write one component", WORK_FOR_EACH);
    scale(bench, "Scaling of 8 independent once-systems", WORK_ONCE);
    return bench_end(bench);
}
