// Rigid bodies beside Box2D: time, snapshots and quality.
#include "gas.h"
#include "run.h"
#include "tune.h"

#include <stdio.h>
#include <string.h>

enum {
    NAME_SIZE = 128
};

// Snapshots on the way would disturb the timed runs, so the largest is found in one more.
static void report_outcome(Contender *contender) {
    const Outcome timed = contender->outcome;
    printf("  %s: snapshot %.2f MB", contender->run.driver->name, (double)timed.bytes / 1e6);
    if (contender->run.scene->target > 0) {
        contender->run.find_peak = true;
        contender_trial(contender);
        printf(", at most %.2f", (double)contender->outcome.peak_bytes / 1e6);
    }
    print_quality(&timed.quality);
}

static void compare(Bench *bench, const Scene *scene, const Outcome *ours, const Outcome *theirs) {
    char name[NAME_SIZE];
    snprintf(name, sizeof name, "%s, snapshot at the end, against a third of Box2D's", scene->name);
    bench_limit(bench, name, "MB", (double)ours->bytes / 1e6, (double)theirs->bytes / 3e6);
    snprintf(name, sizeof name, "%s, largest snapshot, against a third of Box2D's", scene->name);
    bench_limit(bench, name, "MB", (double)ours->peak_bytes / 1e6, (double)theirs->peak_bytes / 3e6);
    for (int i = 0; ours->quality.figures[i].name; i++) {
        snprintf(name, sizeof name, "%s, %s, against Box2D", scene->name, ours->quality.figures[i].name);
        bench_limit(bench, name, ours->quality.figures[i].unit, ours->quality.figures[i].value,
                    theirs->quality.figures[i].value);
    }
}

static void measure(Bench *bench, const Scene *scene) {
    const bool is_standard = scene->target > 0;
    const int most_threads = is_standard ? 2 : 1;
    Layout *layout = scene->make(1);
    uint64_t hash = 0;
    static const char *const our_names[] = {"Tandem, 1 thread", "Tandem, 2 threads"};
    static const char *const their_names[] = {"Box2D, 1 thread", "Box2D, 2 threads"};
    Contender ours[2], theirs[2];
    for (int i = 0; i < most_threads; i++) {
        ours[i] = (Contender){{&tandem_driver, scene, layout, i + 1}, &hash};
        theirs[i] = (Contender){{&box2d_driver, scene, layout, i + 1}};
        contender_enter(bench, &ours[i], our_names[i]);
        contender_enter(bench, &theirs[i], their_names[i]);
    }
    measure_contenders(bench);
    for (int i = 0; i < most_threads && is_standard; i++)
        bench_target(bench, our_names[i], their_names[i], scene->target);

    report_outcome(&ours[0]);
    if (box2d_driver.open)
        report_outcome(&theirs[0]);
    if (is_standard) {
        ours[1].run.profile = true;
        contender_trial(&ours[1]);
        bench_pin(-1);
    }
    printf("  Every run of Tandem ended on the hash %016llx\n", (unsigned long long)hash);
    if (is_standard && box2d_driver.open)
        compare(bench, scene, &ours[0].outcome, &theirs[0].outcome);
    layout_destroy(layout);
}

int main(int argc, char **argv) {
    if (argc > 1 && strcmp(argv[1], "tune") == 0)
        return tune(argc - 2, argv + 2);
    Bench *bench = bench_begin("physics", argc, argv);
    for (const Scene *scene = scenes; scene->name; scene++) {
        if (scene->target > 0)
            bench_chart(bench, "physics", "Rigid bodies beside Box2D");
        else
            bench_chart(bench, "physics_awkward", "Awkward scenes beside Box2D");
        if (bench_workload(bench, scene->name, scene->timing == TIME_TICK ? "ms a tick" : "ms"))
            measure(bench, scene);
    }
    measure_gas_variants(bench);
    return bench_end(bench);
}
