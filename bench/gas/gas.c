// 20,000 circles bouncing among 2,000 static boxes, timed as whole ticks.
#include "awkward.h"
#include "bodies.h"
#include "physics/pair_oracle.h"
#include "scene.h"
#include "span.h"
#include "tandem/clock.h"
#include "tandem/system.h"

#include <math.h>
#include <stdio.h>

enum {
    TICKS_BETWEEN_PAIR_CHECKS = 100,
    SHORT_STEPS = 100
};

// A scene, and what the first run of it came to. Every other run must end with the same hash.
typedef struct Course {
    GasScene scene;
    int steps;
    uint64_t hash;
    GasResult result;
} Course;

typedef struct Setting {
    Course *course;
    int threads;
    td_Schedule schedule;
    td_Simd simd;
} Setting;

static void populate(td_World *world, const GasScene *scene) {
    for (const GasWall *wall = scene->walls; wall < scene->walls + 4; wall++)
        gas_spawn(world, td_collider_box(wall->width, wall->height), wall->x, wall->y, NULL);
    for (const GasBody *box = scene->boxes; box < scene->boxes + scene->box_count; box++)
        gas_spawn(world, td_collider_box(1, 1), box->x, box->y, NULL);
    for (const GasBody *ball = scene->circles; ball < scene->circles + scene->circle_count; ball++)
        gas_spawn(world, td_collider_circle(GAS_RADIUS), ball->x, ball->y,
                  &(td_Velocity){{ball->vx, ball->vy}});
}

static void tally(const td_World *world, const GasScene *scene, GasResult *result) {
    td_Query query = {{td_read(TD_TRANSFORM), td_read(TD_VELOCITY)}};
    for (td_Batch batch; td_query_next(world, &query, &batch);) {
        const td_Transform *transforms = td_column(&batch, TD_TRANSFORM);
        const td_Velocity *velocities = td_column(&batch, TD_VELOCITY);
        for (int i = 0; i < batch.count; i++) {
            td_Vec2 at = transforms[i].position, velocity = velocities[i].linear;
            gas_tally(scene, result, (GasBody){at.x, at.y, velocity.x, velocity.y});
        }
    }
}

// Fills, runs and destroys a world that has its systems. Returns milliseconds a tick.
static double run(td_World *world, Course *course) {
    populate(world, &course->scene);
    bool stepped = td_world_step(world);
    span_restart();
    uint64_t start = bench_ns();
    for (int step = 0; step < course->steps && stepped; step++)
        stepped = td_world_step(world);
    GasResult result = {.ms = (double)(bench_ns() - start) / 1e6 / course->steps};
    bench_require(stepped, "%s", td_error());

    tally(world, &course->scene, &result);
    uint64_t hash = td_world_hash(world);
    td_world_destroy(world);
    bench_require(!course->hash || hash == course->hash, "two runs of the scene ended differently");
    bench_require(result.escaped == 0, "%d circles escaped", result.escaped);
    course->hash = hash;
    course->result = result;
    return result.ms;
}

static double tandem_trial(void *user) {
    const Setting *setting = user;
    td_WorldOptions options = td_world_defaults();
    options.jobs = setting->threads > 1 ? bench_jobs_create(setting->threads) : NULL;
    options.schedule = setting->schedule;
    options.simd = setting->simd;
    double ms = run(gas_world(&options), setting->course);
    td_jobs_destroy(options.jobs);
    return ms;
}

static double trial_by_circle(void *setting) {
    return 1e6 * tandem_trial(setting) / ((const Setting *)setting)->course->scene.circle_count;
}

typedef struct Twin {
    Course course;
    double ms;
} Twin;

static void run_twin(void *user) {
    Twin *twin = user;
    twin->ms = run(gas_world(NULL), &twin->course);
}

// What the two cores can do together just now, which on a shared machine may be well short of twice one.
static double twins_trial(void *course) {
    Twin twins[2] = {{*(Course *)course}, {*(Course *)course}};
    td_Jobs *jobs = bench_jobs_create(2);
    td_JobCounter counter = {0};
    td_jobs_submit_to(jobs, 1, run_twin, &twins[1], &counter);
    run_twin(&twins[0]);
    td_jobs_wait(jobs, &counter);
    td_jobs_destroy(jobs);
    return 1 / (1 / twins[0].ms + 1 / twins[1].ms);
}

#ifdef BENCH_HAS_CHIPMUNK
static double chipmunk_trial(void *scene) {
    return gas_run_chipmunk(scene).ms;
}
#else
#define chipmunk_trial NULL
#endif

static void checked_step(td_World *world, const td_Batch *batch) {
    bench_require(tdi_step_find_pairs(batch->user, world, batch->dt), "%s", td_error());
    if (td_tick(world) % TICKS_BETWEEN_PAIR_CHECKS == 0) {
        int pairs = check_pairs(batch->user);
        bench_require(pairs >= 0, "%s", td_error());
        printf("  tick %d: %d pairs, the same as by brute force\n", (int)td_tick(world), pairs);
    }
    bench_require(tdi_step_respond(batch->user, world), "%s", td_error());
}

// The hash shows that this is the run that the others time.
static void check_quality(Bench *bench, Course *course) {
    td_World *world = td_world_create(NULL);
    bench_require(world && install_probe(world, checked_step, NULL), "%s", td_error());
    run(world, course);
    bench_limit(bench, "Circles that escaped", "circles", course->result.escaped, 0);
    double drift = 100 * fabs(course->result.energy - 1);
    printf("  Tandem's energy changed by %.2g%%\n", drift);
#ifdef BENCH_HAS_BOX2D
    GasResult peer = gas_run_box2d(&course->scene);
    printf("  Box2D, in one run: %.3g ms a step, %d circles escaped\n", peer.ms, peer.escaped);
    bench_limit(bench, "Change of energy, against Box2D's", "%", drift, 100 * fabs(peer.energy - 1));
#else
    printf("  Box2D is not installed\n");
#endif
}

static void estimate_parallelism(Course *course) {
    span_record(true);
    double work = tandem_trial(&(Setting){course, 1, TD_SCHEDULE_SINGLE, td_simd_best()});
    double span = work - span_saved_ms() / course->steps;
    span_record(false);
    printf("  %d circles: work %.3g ms / critical path %.3g ms = %.1f (an estimate)\n",
           course->scene.circle_count, work, span, work / span);
}

int main(int argc, char **argv) {
    Bench *bench = bench_begin("gas", argc, argv);
    Course standard = {gas_scene_create(1), GAS_STEPS};
    Course small = {standard.scene, SHORT_STEPS}, large = {gas_scene_create(10), SHORT_STEPS};
    const td_Simd best = td_simd_best();
    Setting one = {&standard, 1, TD_SCHEDULE_SINGLE, best}, two = {&standard, 2, TD_SCHEDULE_GRAPH, best};

    bench_chart(bench, "gas", "The gas scene: 20,000 circles among 2,000 boxes");
    if (bench_workload(bench, "Against Chipmunk, one thread", "ms a tick")) {
        bench_ours(bench, "Tandem", tandem_trial, &one);
        bench_peer(bench, "Chipmunk", chipmunk_trial, &standard.scene);
        bench_rounds(bench, 5);
        bench_measure(bench);
        bench_target(bench, "Tandem", NULL, 4);
    }
    if (bench_workload(bench, "Instruction sets, one thread", "ms a tick")) {
        Setting settings[TD_SIMD_NEON + 1];
        for (td_Simd simd = 0; simd <= TD_SIMD_NEON; simd++) {
            settings[simd] = (Setting){&small, 1, TD_SCHEDULE_SINGLE, simd};
            if (td_simd_supported(simd))
                bench_ours(bench, td_simd_name(simd), tandem_trial, &settings[simd]);
        }
        bench_rounds(bench, 5);
        bench_measure(bench);
    }

    measure_awkward_scenes(bench, &standard.scene);

    bench_chart(bench, "gas_threads", "The gas scene on one thread and on two");
    if (bench_workload(bench, "Schedules", "ms a tick")) {
        bench_ours(bench, "single, 1 thread", tandem_trial, &one);
        bench_ours(bench, "graph, 2 threads", tandem_trial, &two);
        bench_ours(bench, "fork-join, 2 threads", tandem_trial,
                   &(Setting){&standard, 2, TD_SCHEDULE_FORK_JOIN, best});
        bench_ours(bench, "pinned, 2 threads", tandem_trial,
                   &(Setting){&standard, 2, TD_SCHEDULE_PINNED, best});
        bench_ours(bench, "two worlds, a thread each", twins_trial, &standard);
        bench_rounds(bench, 5);
        bench_measure(bench);
        bench_target(bench, "graph, 2 threads", "single, 1 thread", 1.8);
    }
    if (bench_workload(bench, "Ten times the bodies", "ns a circle a tick")) {
        bench_ours(bench, "20,000, 1 thread", trial_by_circle,
                   &(Setting){&small, 1, TD_SCHEDULE_SINGLE, best});
        bench_ours(bench, "200,000, 1 thread", trial_by_circle,
                   &(Setting){&large, 1, TD_SCHEDULE_SINGLE, best});
        bench_ours(bench, "200,000, 2 threads", trial_by_circle,
                   &(Setting){&large, 2, TD_SCHEDULE_GRAPH, best});
        bench_rounds(bench, 5);
        bench_measure(bench);
        bench_target(bench, "200,000, 1 thread", "20,000, 1 thread", 10 / 13.0);
    }
    if (bench_workload(bench, "Work over critical path", "times")) {
        estimate_parallelism(&standard);
        estimate_parallelism(&large);
    }
    if (bench_workload(bench, "Quality", "checks"))
        check_quality(bench, &standard);

    gas_scene_destroy(&standard.scene);
    gas_scene_destroy(&large.scene);
    return bench_end(bench);
}
