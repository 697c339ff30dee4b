// Random programs run on the naive model and on one world for each schedule, and must agree after every
// tick, while snapshots are taken and restored at random.
//
// TANDEM_MODEL_SEEDS says how many programs to run, and TANDEM_MODEL_SEED which to start with.
#include "model/compare.h"
#include "support/test.h"
#include "tandem/snapshot.h"

#include <inttypes.h>
#include <stdio.h>

#define FRAMES 20
#define REPLICA_COUNT 4
#define KEPT_COUNT 3

// One world, and how it is being run.
typedef struct Replica {
    Subject *subject;
    td_WorldOptions options;
    bool past_has_gap; // it was restored after its past's last tick
    td_Snapshot *snapshots[KEPT_COUNT];
    bool updatable[KEPT_COUNT]; // the snapshot is of this very world
} Replica;

typedef struct Kept {
    bool taken;
    uint64_t hash;
    Model model;
} Kept;

typedef struct Trial {
    Program program;
    td_Random dice;
    Model model;
    Model previous, published; // after the last tick but one, and at the last publication
    Replica replicas[REPLICA_COUNT];
    Kept kept[KEPT_COUNT];
} Trial;

static td_Jobs *pools[4];
static uint64_t running_seed;

static void expect(bool holds, const Trial *trial, const Replica *replica, const char *when) {
    if (!holds)
        fail_msg("TANDEM_MODEL_SEED=%" PRIu64 ", tick %d, %s, on %s with %d threads: %s", running_seed,
                 trial->model.tick, when, td_schedule_name(replica->options.schedule),
                 td_jobs_thread_count(replica->options.jobs), td_error());
}

static uint64_t expect_agreement(const Trial *trial, const char *when) {
    uint64_t hash = td_world_hash(trial->replicas[0].subject->world);
    for (const Replica *replica = trial->replicas; replica < trial->replicas + REPLICA_COUNT; replica++) {
        const Subject *subject = replica->subject;
        expect(same_state(subject, subject->world, &trial->model), trial, replica, when);
        expect(td_world_hash(subject->world) == hash || td_error_set("the hashes differ"), trial, replica,
               when);
    }
    return hash;
}

static void create_world(Trial *trial, Replica *replica, td_Schedule schedule) {
    td_WorldOptions *options = &replica->options;
    *options = td_world_defaults();
    options->seed = trial->program.seed;
    options->tick_rate = TICK_RATE;
    options->schedule = schedule;
    options->jobs = pools[roll(&trial->dice, TD_COUNT(pools))];
    options->undo_interval = 1 + roll(&trial->dice, 8);
    options->split_seed = one_in(&trial->dice, 4) ? 0 : td_random_u32(&trial->dice);
    replica->subject = subject_create(&trial->program, options, &trial->dice);
    replica->past_has_gap = true;
    memset(replica->updatable, 0, sizeof replica->updatable);
}

static void take_snapshots(Trial *trial, int place) {
    trial->kept[place].taken = true;
    trial->kept[place].hash = td_world_hash(trial->replicas[0].subject->world);
    trial->kept[place].model = trial->model;
    for (Replica *replica = trial->replicas; replica < trial->replicas + REPLICA_COUNT; replica++) {
        td_Snapshot **snapshot = &replica->snapshots[place];
        if (replica->updatable[place] && !one_in(&trial->dice, 4)) {
            expect(td_snapshot_update(*snapshot, replica->subject->world), trial, replica, "updating");
            continue;
        }
        td_snapshot_destroy(*snapshot);
        *snapshot = td_snapshot_create(replica->subject->world);
        expect(*snapshot, trial, replica, "taking a snapshot");
        replica->updatable[place] = true;
    }
}

// Now and then from another world's snapshot.
static void restore_snapshots(Trial *trial, int place) {
    trial->model = trial->kept[place].model;
    for (Replica *replica = trial->replicas; replica < trial->replicas + REPLICA_COUNT; replica++) {
        const Replica *source =
            one_in(&trial->dice, 6) ? &trial->replicas[roll(&trial->dice, REPLICA_COUNT)] : replica;
        expect(td_world_restore(replica->subject->world, source->snapshots[place]), trial, replica,
               "restoring");
        replica->past_has_gap = true;
    }
    expect(expect_agreement(trial, "after a restore") == trial->kept[place].hash ||
               td_error_set("the hash is not that of the snapshot"),
           trial, trial->replicas, "after a restore");
}

static void move_to_fresh_world(Trial *trial, Replica *replica) {
    size_t size = 0;
    void *bytes = td_world_save(replica->subject->world, td_system_allocator(), &size);
    expect(bytes, trial, replica, "saving");
    subject_destroy(replica->subject);
    create_world(trial, replica, replica->options.schedule);
    expect(td_world_load(replica->subject->world, bytes, size), trial, replica, "loading");
    td_release(td_system_allocator(), bytes, size, 1);
    expect_agreement(trial, "after a load");
}

static void change_threads(Trial *trial, Replica *replica) {
    replica->options.jobs = pools[roll(&trial->dice, TD_COUNT(pools))];
    expect(td_world_set_schedule(replica->subject->world, replica->options.jobs, replica->options.schedule) &&
               td_world_assign(replica->subject->world, "transform", roll(&trial->dice, 9) - 1),
           trial, replica, "changing threads");
}

static void disturb(Trial *trial) {
    td_Random *dice = &trial->dice;
    int place = roll(dice, KEPT_COUNT);
    if (one_in(dice, 3))
        take_snapshots(trial, place);
    else if (trial->kept[place].taken && one_in(dice, 3))
        restore_snapshots(trial, place);
    Replica *replica = &trial->replicas[roll(dice, REPLICA_COUNT)];
    if (one_in(dice, 8))
        move_to_fresh_world(trial, replica);
    if (one_in(dice, 4))
        change_threads(trial, replica);
}

static void edit(Trial *trial) {
    static ModelActor actor;
    td_Random dice = td_random_stream(td_random_u64(&trial->dice));
    // A lone edit shows whether that call by itself renews the copy from which a tick is undone.
    int count = one_in(&dice, 2) ? 1 : 1 + roll(&dice, 12);
    uint64_t digest = script_edit(model_actor_init(&actor, &trial->model), dice, count);
    for (const Replica *replica = trial->replicas; replica < trial->replicas + REPLICA_COUNT; replica++) {
        SubjectActor editor =
            subject_actor(replica->subject, replica->subject->world, replica->subject->world);
        expect(script_edit(&editor.actor, dice, count) == digest ||
                   td_error_set("a call gave another answer"),
               trial, replica, "editing");
    }
    expect_agreement(trial, "after edits");
}

// Returns whether the tick succeeded.
static bool step(Trial *trial, int ticks_to_come) {
    Outcome outcome = model_step(&trial->model);
    for (const Replica *replica = trial->replicas; replica < trial->replicas + REPLICA_COUNT; replica++) {
        Subject *subject = replica->subject;
        expect(same_outcome(subject, &outcome), trial, replica, "stepping");
        expect(outcome.failed || (same_events(subject, subject->world, &trial->model, trial->model.tick) &&
                                  td_past_note_tick(subject->past, ticks_to_come)),
               trial, replica, "after a tick");
    }
    expect_agreement(trial, outcome.failed ? "after a failed tick" : "after a tick");
    trial->program.failures[trial->model.tick + 1] += outcome.failed;
    return !outcome.failed;
}

static void publish(Trial *trial, int ticks) {
    for (Replica *replica = trial->replicas; replica < trial->replicas + REPLICA_COUNT; replica++) {
        const Subject *subject = replica->subject;
        expect(replica->past_has_gap || same_state(subject, td_past_latest(subject->past), &trial->published),
               trial, replica, "in the past that is still being read");
        expect(td_past_publish(subject->past), trial, replica, "publishing");
        const td_World *latest = td_past_latest(subject->past);
        expect(same_state(subject, latest, &trial->model) && same_events(subject, latest, &trial->model, 0),
               trial, replica, "in the latest past");
        expect((replica->past_has_gap && ticks == 1) ||
                   same_state(subject, td_past_previous(subject->past), &trial->previous),
               trial, replica, "in the previous past");
        replica->past_has_gap = false;
    }
    trial->published = trial->model;
}

static void run_frame(Trial *trial) {
    disturb(trial);
    trial->model.events.count = 0;
    int ticks = 1 + roll(&trial->dice, 3);
    for (int to_come = ticks - 1; to_come >= 0; to_come--) {
        trial->previous = trial->model;
        do {
            if (!trial->model.count || one_in(&trial->dice, 3))
                edit(trial);
        } while (!step(trial, to_come));
    }
    publish(trial, ticks);
}

static void run_trial(uint64_t seed) {
    static Trial trial;
    memset(&trial, 0, sizeof trial);
    program_generate(&trial.program, seed);
    trial.dice = td_random_stream(~seed);
    trial.model.program = &trial.program;
    trial.model.scale = 4;
    for (int i = 0; i < REPLICA_COUNT; i++)
        create_world(&trial, &trial.replicas[i], (td_Schedule)i);
    for (int frame = 0; frame < FRAMES; frame++)
        run_frame(&trial);
    for (Replica *replica = trial.replicas; replica < trial.replicas + REPLICA_COUNT; replica++) {
        subject_destroy(replica->subject);
        for (int i = 0; i < KEPT_COUNT; i++)
            td_snapshot_destroy(replica->snapshots[i]);
    }
}

static uint64_t setting(const char *name, uint64_t otherwise) {
    const char *text = getenv(name);
    return text ? strtoull(text, NULL, 10) : otherwise;
}

TEST(random_programs_match_the_model) {
    static const int threads[] = {1, 2, 3, 8};
    for (int i = 0; i < TD_COUNT(pools); i++)
        assert_ok(pools[i] = td_jobs_create(threads[i]));
    uint64_t first = setting("TANDEM_MODEL_SEED", 1), count = setting("TANDEM_MODEL_SEEDS", DEFAULT_SEEDS);
    for (running_seed = first; running_seed - first < count; running_seed++) {
        // Beforehand, so that a crash or a sanitizer's report has its seed too.
        fprintf(stderr, "seed %" PRIu64 "\n", running_seed);
        run_trial(running_seed);
    }
    for (int i = 0; i < TD_COUNT(pools); i++)
        assert_ok(td_jobs_destroy(pools[i]));
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(random_programs_match_the_model)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
