#include "gas.h"

#include "run.h"

#include <math.h>

static const Scene gas = {"gas", layout_gas, 100};

static void against_chipmunk(Bench *bench, const Layout *layout, uint64_t *hash) {
    Contender ours = {{&tandem_driver, &gas, layout, 1}, hash},
              theirs = {{&chipmunk_driver, &gas, layout, 1}};
    contender_enter(bench, &ours, "Tandem");
    contender_enter(bench, &theirs, "Chipmunk");
    measure_contenders(bench);
    bench_target(bench, "Tandem", NULL, 4);
}

static void by_instruction_set(Bench *bench, const Layout *layout, uint64_t *hash) {
    td_WorldOptions options[TD_SIMD_NEON + 1];
    Contender contenders[TD_SIMD_NEON + 1];
    for (td_Simd simd = 0; simd <= TD_SIMD_NEON; simd++) {
        options[simd] = td_world_defaults();
        options[simd].simd = simd;
        contenders[simd] = (Contender){{&tandem_driver, &gas, layout, 1, .options = &options[simd]}, hash};
        if (td_simd_supported(simd))
            contender_enter(bench, &contenders[simd], td_simd_name(simd));
    }
    measure_contenders(bench);
}

static void by_schedule(Bench *bench, const Layout *layout, uint64_t *hash) {
    td_WorldOptions options[TD_SCHEDULE_PINNED + 1];
    Contender contenders[TD_SCHEDULE_PINNED + 1];
    for (td_Schedule schedule = 0; schedule <= TD_SCHEDULE_PINNED; schedule++) {
        options[schedule] = td_world_defaults();
        options[schedule].schedule = schedule;
        int threads = schedule == TD_SCHEDULE_SINGLE ? 1 : 2;
        contenders[schedule] =
            (Contender){{&tandem_driver, &gas, layout, threads, .options = &options[schedule]}, hash};
        contender_enter(bench, &contenders[schedule], td_schedule_name(schedule));
    }
    measure_contenders(bench);
    bench_target(bench, "graph", "single", 1.8);
}

static double trial_by_body(void *user) {
    const Contender *contender = user;
    return 1e6 * contender_trial(user) / contender->run.layout->body_count;
}

static void ten_times(Bench *bench, const Layout *layout, uint64_t *hash) {
    Layout *large = layout_gas(sqrtf(10));
    uint64_t large_hash = 0;
    Contender contenders[] = {
        {{&tandem_driver, &gas, layout, 1}, hash},
        {{&tandem_driver, &gas, large, 1}, &large_hash},
        {{&tandem_driver, &gas, large, 2}, &large_hash},
    };
    bench_ours(bench, "20,000, 1 thread", trial_by_body, &contenders[0]);
    bench_ours(bench, "200,000, 1 thread", trial_by_body, &contenders[1]);
    bench_ours(bench, "200,000, 2 threads", trial_by_body, &contenders[2]);
    measure_contenders(bench);
    bench_target(bench, "200,000, 1 thread", "20,000, 1 thread", 10 / 13.0);
    layout_destroy(large);
}

void measure_gas_variants(Bench *bench) {
    Layout *layout = layout_gas(1);
    uint64_t hash = 0;
    bench_chart(bench, "physics_gas", "The gas scene: 20,000 circles among 2,000 boxes");
    if (bench_workload(bench, "Against Chipmunk, one thread", "ms a tick"))
        against_chipmunk(bench, layout, &hash);
    if (bench_workload(bench, "Instruction sets, one thread", "ms a tick"))
        by_instruction_set(bench, layout, &hash);
    if (bench_workload(bench, "Schedules, on two threads but for single", "ms a tick"))
        by_schedule(bench, layout, &hash);
    if (bench_workload(bench, "Ten times the bodies", "ns a body a tick"))
        ten_times(bench, layout, &hash);
    layout_destroy(layout);
}
