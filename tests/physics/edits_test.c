// A game edits anything, between ticks and during them. No cache may show in the result: a world that is
// rolled back, one that is rewound, and one that is saved and loaded must keep to the hashes of one that runs
// straight through.
// TANDEM_FUZZ_ROUNDS says how many seeds to try, and TANDEM_FUZZ_SEED which comes first.
#include "meddle.h"
#include "sim/store/compare.h"
#include "tandem/clock.h"
#include "tandem/history.h"
#include "tandem/mover.h"
#include "tandem/probe.h"

#include <math.h>
#include <stdio.h>

enum {
    TICKS = IS_SLOW ? 180 : 300,
    USUAL_ROUNDS = 4,
    CROWD = 320,
    CALM_TICKS = 35, // so that the first edits find things asleep
    MOST_FLOATING = 64,
    TICKS_TO_WAKE = 3,
};

typedef struct Round {
    uint64_t seed;
    float edit_chance;     // at each of the places in a tick
    uint64_t failing_tick; // or 0
    int edits_of_sleepers;
    uint64_t hashes[TICKS + 1];
    struct {
        td_Entity entity;
        uint64_t since, until;
    } floating[MOST_FLOATING];
} Round;

static void maybe_meddle(td_World *world, Round *round, td_Random random) {
    while (td_tick(world) > CALM_TICKS && td_random_chance(&random, round->edit_chance))
        round->edits_of_sleepers += meddle(world, &random);
}

static void meddle_in_tick(td_World *world, const td_Batch *batch) {
    maybe_meddle(world, batch->user, td_random_for(world, 0));
}

// Takes whole columns for writing in some ticks, and changes next to nothing in them.
static void brush(td_World *world, const td_Batch *batch) {
    td_Transform *transforms = td_column_mut(batch, TD_TRANSFORM);
    for (int i = 0; i < batch->count; i++) {
        td_Random random = td_random_for(world, batch->entities[i]);
        if (td_random_chance(&random, 0.002f))
            transforms[i].position.y += 0.2f;
        else if (td_random_chance(&random, 0.002f))
            td_add(world, batch->entities[i], TD_REPORT_CONTACTS, NULL);
    }
}

static bool is_brush_time(const td_World *world, void *user) {
    return td_tick(world) % 23 == ((const Round *)user)->seed % 23;
}

static void sabotage(td_World *world, const td_Batch *batch) {
    if (td_tick(world) == ((const Round *)batch->user)->failing_tick)
        td_fail(world, "sabotage");
}

static td_World *empty_world(Round *round, td_WorldOptions options) {
    options.seed = round->seed;
    td_World *world = medley_world(&options);
    const td_SystemDef systems[] = {
        {"early", meddle_in_tick, round, .alone = true},
        {"brush", brush, round, .when = is_brush_time,
         .each = {td_write(TD_TRANSFORM), td_write(TD_COLLIDER), td_optional(td_write(TD_VELOCITY))}},
        {"just_before", meddle_in_tick, round, .stage = TD_PHYSICS, .alone = true,
         .before = {"physics_step"}},
        {"just_after", meddle_in_tick, round, .stage = TD_PHYSICS, .alone = true, .after = {"physics_step"}},
        {"late", meddle_in_tick, round, .stage = TD_POST_UPDATE, .alone = true},
        {"sabotage", sabotage, round, .stage = TD_POST_UPDATE, .alone = true},
    };
    for (int i = 0; i < TD_COUNT(systems); i++)
        assert_ok(td_system(world, &systems[i]));
    return world;
}

static td_World *first_world(Round *round, td_WorldOptions options) {
    td_World *world = empty_world(round, options);
    td_Random random = td_random_stream(round->seed);
    medley_populate(world, &random);
    // The broad phase and the solver treat many bodies in other ways than few.
    if (round->seed % USUAL_ROUNDS != 0)
        return world;
    spawn_static(world, td_collider_box(50, 0.5f), td_vec2(0, 11.75f), 0);
    for (int i = 0; i < CROWD; i++) {
        const int column = i % 80, row = i / 80;
        spawn_dynamic(world, i % 50 ? td_collider_box(0.4f, 0.4f) : td_collider_circle(0.2f),
                      td_vec2(0.6f * column - 24, 0.4f * row + 12.2f), td_vec2(0, 0));
    }
    return world;
}

static void step(td_World *world, const Round *round) {
    if (!td_world_step(world))
        fail_msg("seed %d, tick %d: %s", (int)round->seed, (int)td_tick(world), td_error());
}

static void meddle_between_ticks(td_World *world, Round *round) {
    maybe_meddle(world, round, td_random_fork(td_random_stream(round->seed), td_tick(world)));
}

static void advance(td_World *world, Round *round) {
    step(world, round);
    meddle_between_ticks(world, round);
}

static void expect_hash(td_World *world, Round *round, const char *way) {
    const int tick = (int)td_tick(world);
    if (td_world_hash(world) == round->hashes[tick])
        return;
    td_World *straight = first_world(round, td_world_defaults());
    while (td_tick(straight) < td_tick(world))
        advance(straight, round);
    tdi_Difference differences[6];
    int count = tdi_world_compare(world, (tdi_State){td_snapshot_create(straight)}, (tdi_State){0},
                                  differences, TD_COUNT(differences));
    tdi_TextBuilder text = {.allocator = td_system_allocator()};
    for (int i = 0; i < count; i++) {
        tdi_text_append(&text, "\n");
        tdi_difference_append(&text, &differences[i]);
    }
    fail_msg("seed %d: the straight run and the one %s differ at tick %d%s", (int)round->seed, way, tick,
             count > 0 ? text.data : "");
}

static bool has_joint(const td_World *world, td_Entity body) {
    td_Query query = {{td_read(TD_JOINT)}};
    for (td_Batch batch; td_query_next(world, &query, &batch);) {
        const td_Joint *joints = td_column(&batch, TD_JOINT);
        for (int i = 0; i < batch.count; i++)
            if (!td_has(world, batch.entities[i], TD_PHYSICS_OFF) &&
                (joints[i].a == body || joints[i].b == body))
                return true;
    }
    return false;
}

// Whether it is one solid collider that gravity would move if nothing touched it.
static bool needs_support(const td_World *world, td_Entity entity) {
    static const td_Type excuses[] = {TD_KINEMATIC, TD_CHILDREN, TD_FORCE, TD_MOVER, TD_PHYSICS_OFF};
    for (int i = 0; i < TD_COUNT(excuses); i++)
        if (td_has(world, entity, excuses[i]))
            return false;
    const td_Body *body = td_get(world, entity, TD_BODY);
    return (!body || (body->gravity_scale != 0 && !body->start_asleep)) && !has_joint(world, entity);
}

// The collider's shape, or for a polygon its hull.
static td_Probe probe_of(const td_World *world, td_Entity entity) {
    const td_Transform *transform = td_get(world, entity, TD_TRANSFORM);
    const td_Collider *collider = td_get(world, entity, TD_COLLIDER);
    td_Probe probe = {td_vec2_add(transform->position, td_vec2_rotate(collider->offset, transform->angle)),
                      transform->angle};
    if (collider->shape == TD_COLLIDER_BOX) {
        probe.size = collider->size;
    } else if (collider->shape == TD_COLLIDER_POLYGON) {
        const td_Outline *outline = td_get(world, entity, TD_OUTLINE);
        probe.points = outline->points.items;
        probe.point_count = outline->points.count;
    } else {
        probe.radius = collider->radius;
        probe.size.y = collider->shape == TD_COLLIDER_CAPSULE ? collider->size.y - 2 * collider->radius : 0;
    }
    return probe;
}

// Whether something that it collides with is near it, anywhere but above.
static bool is_supported(const td_World *world, td_Entity entity) {
    const td_Collider *collider = td_get(world, entity, TD_COLLIDER);
    const td_Probe probe = probe_of(world, entity);
    td_Found found[32];
    int count = td_closest(world, &probe, 0.05f, &(td_ProbeFilter){collider->mask, .except = entity}, found,
                           TD_COUNT(found));
    assert_ok(count >= 0);
    for (int i = 0; i < count; i++) {
        const td_Collider *other = td_get(world, found[i].collider, TD_COLLIDER);
        if ((other->mask & collider->layer) && (found[i].normal.y > -0.9f || found[i].distance < -0.01f))
            return !td_has(world, entity, TD_SENSOR);
    }
    return false;
}

// An edit that comes after the step is noticed only by the next, so a sleeper may float for a moment.
static void note_floating(Round *round, td_Entity entity, uint64_t tick) {
    int slot = 0;
    for (int i = 1; i < MOST_FLOATING && round->floating[slot].entity != entity; i++)
        if (round->floating[i].entity == entity || round->floating[i].until < round->floating[slot].until)
            slot = i;
    if (round->floating[slot].entity != entity || round->floating[slot].until != tick - 1)
        round->floating[slot].since = tick;
    round->floating[slot].entity = entity;
    round->floating[slot].until = tick;
    if (tick - round->floating[slot].since >= TICKS_TO_WAKE)
        fail_msg("seed %d: the entity in slot %u has slept on nothing since tick %d", (int)round->seed,
                 (unsigned)entity, (int)round->floating[slot].since);
}

static void check_bodies(const td_World *world, Round *round) {
    td_Query query = {{td_read(TD_TRANSFORM), td_read(TD_VELOCITY), td_with(TD_COLLIDER)}};
    for (td_Batch batch; td_query_next(world, &query, &batch);) {
        const td_Transform *transforms = td_column(&batch, TD_TRANSFORM);
        const td_Velocity *velocities = td_column(&batch, TD_VELOCITY);
        for (int i = 0; i < batch.count; i++) {
            const td_Entity entity = batch.entities[i];
            assert_true(isfinite(td_vec2_length(transforms[i].position) + transforms[i].angle +
                                 td_vec2_length(velocities[i].linear) + velocities[i].angular));
            if (td_body_asleep(world, entity) && needs_support(world, entity) && !is_supported(world, entity))
                note_floating(round, entity, td_tick(world));
        }
    }
}

static void run_straight(Round *round) {
    td_World *world = first_world(round, td_world_defaults());
    round->hashes[0] = td_world_hash(world);
    for (int tick = 1; tick <= TICKS; tick++) {
        advance(world, round);
        round->hashes[tick] = td_world_hash(world);
        check_bodies(world, round);
    }
    td_world_destroy(world);
}

// Fills the caches with a future that will not happen, which may end in a tick that physics fails.
static void go_astray(td_World *world, Round *round, td_Random *random) {
    for (int ticks = td_random_int(random, 0, 6); ticks > 0; ticks--) {
        for (int edits = td_random_int(random, 0, 4); edits > 0; edits--)
            meddle(world, random);
        step(world, round);
    }
    if (td_random_chance(random, 0.2f)) {
        spawn_static(world, td_collider_box(1, 0), td_vec2(0, 0), 0);
        if (!td_world_step(world)) // an edit may mend it first
            assert_contains(td_error(), "Collider.size.y");
    }
}

static void fail_a_tick(td_World *world, Round *round) {
    round->failing_tick = td_tick(world) + 1;
    assert_refused(td_world_step(world), "sabotage");
    round->failing_tick = 0;
}

static void run_with_rollbacks(Round *round, td_Jobs *jobs) {
    td_Random random = td_random_stream(~round->seed);
    td_WorldOptions options = td_world_defaults();
    options.jobs = round->seed % 2 ? jobs : NULL;
    options.split_seed = (uint32_t)round->seed;
    options.undo_interval = 8;
    td_World *world = first_world(round, options);
    td_Snapshot *snapshot = td_snapshot_create(world);
    while (td_tick(world) < TICKS) {
        if (td_random_chance(&random, 0.2f))
            assert_ok(td_snapshot_update(snapshot, world));
        if (td_random_chance(&random, 0.07f)) {
            go_astray(world, round, &random);
            assert_ok(td_world_restore(world, snapshot));
        } else if (td_random_chance(&random, 0.02f)) {
            fail_a_tick(world, round);
        } else {
            advance(world, round);
        }
        expect_hash(world, round, "that is rolled back");
    }
    td_snapshot_destroy(snapshot);
    td_world_destroy(world);
}

static void run_with_loads(Round *round) {
    td_Random random = td_random_stream(round->seed + 1000);
    td_WorldOptions options = td_world_defaults();
    options.simd = TD_SIMD_SCALAR;
    td_World *world = first_world(round, options);
    while (td_tick(world) < TICKS) {
        if (td_random_chance(&random, 0.06f)) {
            size_t size;
            void *save = td_world_save(world, td_system_allocator(), &size);
            if (td_random_chance(&random, 0.3f)) {
                go_astray(world, round, &random);
            } else {
                td_world_destroy(world);
                world = empty_world(round, options);
            }
            assert_ok(save && td_world_load(world, save, size));
            td_release(td_system_allocator(), save, size, 1);
        }
        advance(world, round);
        expect_hash(world, round, "that is saved and loaded");
    }
    td_world_destroy(world);
}

// A position is the state from which the next tick ran, so only the newest lacks the edits that follow it.
static void run_with_rewinds(Round *round) {
    td_Random random = td_random_stream(round->seed + 2000);
    td_World *world = first_world(round, td_world_defaults());
    td_HistoryOptions options = td_history_defaults();
    options.interval = (int)(round->seed % 4) * 3;
    td_History *history = td_history_create(&options);
    while (td_tick(world) < TICKS) {
        assert_ok(td_history_step(history, world));
        const int newest = (int)td_tick(world);
        if (newest > CALM_TICKS && td_random_chance(&random, 0.04f)) {
            for (int seeks = td_random_int(&random, 1, 3); seeks > 0; seeks--) {
                const int position = newest - td_random_int(&random, 1, seeks > 1 ? CALM_TICKS : 12);
                assert_ok(td_history_seek(history, world, position));
                assert_int_equal(td_tick(world), position);
                expect_hash(world, round, "that is rewound");
            }
        } else {
            meddle_between_ticks(world, round);
            expect_hash(world, round, "that goes on from a rewind");
        }
    }
    td_history_destroy(history);
    td_world_destroy(world);
}

TEST(edits_rollbacks_and_loads_agree) {
    static const float edit_chances[] = {0.04f, 0.15f, 0.02f};
    const char *asked = getenv("TANDEM_FUZZ_SEED");
    const long first = asked ? strtol(asked, NULL, 10) : 1, rounds = fuzz_rounds(IS_SLOW ? 1 : USUAL_ROUNDS);
    td_Jobs *jobs = td_jobs_create(2);
    assert_ok(jobs);
    int edits_of_sleepers = 0;
    for (long seed = first; seed < first + rounds; seed++) {
        Round round = {seed, edit_chances[seed % TD_COUNT(edit_chances)]};
        run_straight(&round);
        edits_of_sleepers += round.edits_of_sleepers;
        run_with_rollbacks(&round, jobs);
        if (seed % 2 || rounds > USUAL_ROUNDS)
            run_with_rewinds(&round);
        run_with_loads(&round);
    }
    assert_true(edits_of_sleepers >= rounds - 1);
    td_jobs_destroy(jobs);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(edits_rollbacks_and_loads_agree)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
