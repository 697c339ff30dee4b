#include "memory.h"

#include "base/platform/virtual_memory.h"
#include "tandem_driver.h"
#include "work.h"

#include <stdio.h>

#define MOST_BYTES 24

// Several lie just above a size at which the storage grows, where it is emptiest.
static const int COUNTS[] = {10000, 33000, 70000, 132000, 260000, 522000, 1000000, 1050000, 2100000};

typedef enum Stage {
    STAGE_SPAWNED,
    STAGE_TRIMMED, // the arrays that were outgrown have gone back to the system
    STAGE_STEPPED, // the tick has taken the undo copy
} Stage;

typedef struct Case {
    int count;
    Stage stage;
    double worst;
} Case;

static double resident_trial(void *user) {
    Case *chosen = user;
    Rig *rig = rig_open();
    // What a world needs for any tick at all is not the entities'.
    bench_require(td_world_step(rig->world), "%s", td_error());
    size_t before = tdi_resident_bytes();
    for (int i = 0; i < chosen->count; i++)
        td_spawn(rig->world, rig->mover);
    bench_require(td_entity_count(rig->world) == chosen->count, "%s", td_error());
    if (chosen->stage == STAGE_TRIMMED)
        td_memory_trim(td_world_memory(rig->world));
    if (chosen->stage == STAGE_STEPPED)
        bench_require(td_world_step(rig->world), "%s", td_error());
    double bytes =
        ((double)tdi_resident_bytes() - (double)before) / chosen->count - sizeof(Position) - sizeof(Speed);
    rig_close(rig);
    chosen->worst = bytes > chosen->worst ? bytes : chosen->worst;
    return bytes;
}

static void measure(Bench *bench, const char *name, Stage stage) {
    if (!bench_workload(bench, name, "bytes an entity"))
        return;
    Case cases[TD_COUNT(COUNTS)];
    for (int i = 0; i < TD_COUNT(COUNTS); i++) {
        char label[32];
        snprintf(label, sizeof label, "%d thousand", COUNTS[i] / 1000);
        cases[i] = (Case){COUNTS[i], stage};
        bench_ours(bench, label, resident_trial, &cases[i]);
    }
    bench_rounds(bench, 5);
    bench_measure(bench);
    double worst = 0;
    for (int i = 0; i < TD_COUNT(COUNTS); i++)
        worst = cases[i].worst > worst ? cases[i].worst : worst;
    bench_limit(bench, name, "bytes an entity at worst", worst, MOST_BYTES);
}

void memory_benchmarks(Bench *bench) {
    bench_chart(bench, "entities_memory", "Resident memory beyond two 8-byte components");
    measure(bench, "Memory of the live world", STAGE_SPAWNED);
    measure(bench, "Memory of the live world, after td_memory_trim", STAGE_TRIMMED);
    measure(bench, "Memory with the undo copy", STAGE_STEPPED);
}
