// Snapshots and restores beside a memcpy() of the same bytes. Every copy follows a tick that wrote them.
#include "scene.h"
#include "swarm.h"

#include "tandem/history.h"
#include "tandem/snapshot.h"

#include <stdio.h>
#include <string.h>

#define TRIAL_BYTES ((size_t)40 << 20)
#define ROLLBACK_TICKS 8

typedef struct Subject {
    Scene scene;
    td_Snapshot *snapshot;
} Subject;

typedef struct Contender {
    Subject *subject;
    void (*step)(Scene *scene);
    bool (*copy)(Subject *subject);
} Contender;

static bool take(Subject *subject) {
    return td_snapshot_update(subject->snapshot, subject->scene.world);
}

static bool restore(Subject *subject) {
    return td_world_restore(subject->scene.world, subject->snapshot);
}

static bool copy_out(Subject *subject) {
    return memcpy(subject->scene.copy, subject->scene.live, subject->scene.bytes);
}

static bool copy_in(Subject *subject) {
    return memcpy(subject->scene.live, subject->scene.copy, subject->scene.bytes);
}

// The first copy is not timed, since another contender had the caches before it.
static double trial(void *user) {
    const Contender *contender = user;
    Scene *scene = &contender->subject->scene;
    int copies = 2 + (int)(TRIAL_BYTES / scene->bytes);
    uint64_t ns = 0;
    for (int i = 0; i <= copies; i++) {
        contender->step(scene);
        uint64_t start = bench_ns();
        bench_require(contender->copy(contender->subject), "%s", td_error());
        ns += i ? bench_ns() - start : 0;
    }
    return (double)ns / 1e3 / copies;
}

static void open_subject(Subject *subject, int writers) {
    scene_open(&subject->scene, writers);
    subject->snapshot = td_snapshot_create(subject->scene.world);
    bench_require(subject->snapshot, "%s", td_error());
}

static void close_subject(Subject *subject) {
    scene_step(&subject->scene);
    uint64_t hash = td_world_hash(subject->scene.world);
    bench_require(take(subject), "%s", td_error());
    scene_step(&subject->scene);
    bench_require(restore(subject) && td_world_hash(subject->scene.world) == hash, "the state is not back");
    td_snapshot_destroy(subject->snapshot);
    scene_close(&subject->scene);
}

static void measure(Bench *bench, const char *name, Scene scene) {
    if (!bench_workload(bench, name, "us"))
        return;
    bool is_plain = scene.contents == CONTENTS_PLAIN;
    Subject all = {scene}, one = {scene};
    open_subject(&all, SYSTEMS);
    if (is_plain)
        open_subject(&one, 1);
    Contender contenders[] = {{&all, scene_step, take},           {&all, scene_step, restore},
                              {&all, scene_step_plain, copy_out}, {&all, scene_step_plain, copy_in},
                              {&one, scene_step, take},           {&one, scene_step, restore}};
    bench_ours(bench, "Snapshot", trial, &contenders[0]);
    bench_ours(bench, "Restore", trial, &contenders[1]);
    bench_peer(bench, "memcpy out", trial, &contenders[2]);
    bench_peer(bench, "memcpy in", trial, &contenders[3]);
    if (is_plain) {
        bench_ours(bench, "Snapshot, one writer", trial, &contenders[4]);
        bench_ours(bench, "Restore, one writer", trial, &contenders[5]);
    }
    bench_measure(bench);
    bench_target(bench, "Snapshot", "memcpy out", 1 / 1.5);
    bench_target(bench, "Restore", "memcpy in", 1 / 1.5);
    if (is_plain) {
        bench_target(bench, "Snapshot, one writer", "Snapshot", 5);
        bench_target(bench, "Restore, one writer", "Restore", 5);
        close_subject(&one);
    }
    close_subject(&all);
}

static double ticks_trial(void *user) {
    uint64_t start = bench_ns();
    for (int i = 0; i < 10 * (ROLLBACK_TICKS + 1); i++)
        scene_step(user);
    return (double)(bench_ns() - start) / 1e3 / 10;
}

static double rollback_trial(void *user) {
    td_World *world = ((Scene *)user)->world;
    td_History *history = td_history_create(&(td_HistoryOptions){(size_t)256 << 20, 1, ROLLBACK_TICKS});
    bool ok = history;
    uint64_t start = 0;
    for (int frame = -3; ok && frame < 10; frame++) {
        start = frame ? start : bench_ns();
        uint64_t now = td_history_span(history).position;
        ok = !now || td_history_seek(history, world, now - ROLLBACK_TICKS);
        for (int i = 0; ok && i <= ROLLBACK_TICKS; i++)
            ok = td_history_step(history, world);
    }
    double microseconds = (double)(bench_ns() - start) / 1e3 / 10;
    bench_require(ok, "%s", td_error());
    td_history_destroy(history);
    return microseconds;
}

static void measure_rollback(Bench *bench, const char *name, Scene scene) {
    if (!bench_workload(bench, name, "us a frame"))
        return;
    scene_open(&scene, SYSTEMS);
    bench_ours(bench, "Back 8 and on 9", rollback_trial, &scene);
    bench_peer(bench, "The 9 ticks alone", ticks_trial, &scene);
    bench_measure(bench);
    scene_close(&scene);
}

int main(int argc, char **argv) {
    Bench *bench = bench_begin("snapshots", argc, argv);
    measure(bench, "Copy 1,000 entities", (Scene){1000});
    measure(bench, "Copy 20,000 entities", (Scene){20000});
    measure(bench, "Copy 500,000 entities", (Scene){500000});
    measure(bench, "Copy 20,000 with spawns and despawns", (Scene){20000, CONTENTS_CHURNING});
    measure(bench, "Copy 20,000 with collections", (Scene){20000, CONTENTS_COLLECTIONS});
    measure_rollback(bench, "Rollback of 5,000 entities", (Scene){5000});
    measure_swarm(bench);
    return bench_end(bench);
}
