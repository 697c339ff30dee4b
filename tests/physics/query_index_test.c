// The index is only a cache: whoever asks, and whatever has changed, it answers as a new one would.
#include "scenes.h"
#include "sim/world/sim.h"
#include "tandem/clock.h"
#include "tandem/past.h"
#include "tandem/probe.h"
#include "tandem/snapshot.h"

#include <math.h>

#define MOST 400

// Of where every collider is, what it is part of, and what a few narrow searches find.
static uint64_t view_of(const td_World *world) {
    static _Thread_local td_Found found[MOST + 8];
    const td_ProbeFilter filter = {1};
    int count = td_closest(world, &(td_Probe){{50, 50}}, INFINITY, &filter, found, MOST);
    for (int i = 0; count >= 0 && i < 4; i++)
        count +=
            td_cast_ray(world, td_vec2(-30, 7.0f * (float)i - 10), td_vec2(30, 0), NULL, found + count, 2);
    uint64_t hash = (uint64_t)count;
    for (int i = 0; i < count; i++) {
        uint32_t words[offsetof(td_Found, distance) / 4 + 1];
        memcpy(words, &found[i], sizeof words);
        for (int w = 0; w < TD_COUNT(words); w++)
            hash = (hash ^ words[w]) * UINT64_C(0x100000001b3);
    }
    return hash;
}

static uint64_t fresh_view_of(const td_World *world) {
    ProbeCache *cache = &world->sim->probes;
    struct Survey *warm = cache->survey;
    cache->survey = NULL;
    uint64_t view = view_of(world);
    tdi_probe_cache_free(cache);
    cache->survey = warm;
    return view;
}

typedef struct Editor {
    td_Random random;
    td_Entity entities[150];
    td_Type tag;
    int checks, mismatches;
} Editor;

static void toggle(td_World *world, td_Entity entity, td_Type type) {
    assert_ok(td_has(world, entity, type) ? td_remove(world, entity, type)
                                          : td_add(world, entity, type, NULL));
}

static void edit(td_World *world, Editor *editor) {
    td_Random *random = &editor->random;
    // Half of the edits go to a few entities, so that those leave rows and come back to them.
    int most = td_random_chance(random, 0.5f) ? 3 : TD_COUNT(editor->entities) - 1;
    int place = td_random_int(random, 0, most);
    td_Entity *entity = &editor->entities[place], other = editor->entities[td_random_int(random, 0, most)];
    td_Collider collider = random_collider(random, 0.5f);
    td_Vec2 position = random_point(random, 20);
    if (!td_alive(world, *entity) || !td_has(world, *entity, TD_COLLIDER)) {
        *entity = place % 2 ? spawn_static(world, collider, position, 1)
                            : spawn_dynamic(world, collider, position, td_vec2(3, 5));
        return;
    }
    switch (td_random_int(random, 0, 8)) {
    case 0:
        assert_ok(td_despawn(world, *entity));
        break;
    case 1:
        toggle(world, *entity, td_random_chance(random, 0.5f) ? TD_PHYSICS_OFF : TD_SENSOR);
        break;
    case 2:
        toggle(world, *entity, editor->tag);
        break;
    case 3:
        assert_ok(td_remove(world, *entity, TD_COLLIDER) && td_add(world, *entity, TD_COLLIDER, &collider));
        break;
    case 4:
        if (td_random_chance(random, 0.2f))
            *(td_Collider *)td_get_mut(world, *entity, TD_COLLIDER) = collider;
        break;
    case 5:
        ((td_Transform *)td_get_mut(world, *entity, TD_TRANSFORM))->position = position;
        break;
    default: // a cycle is refused, which is as good
        if (!td_has(world, *entity, TD_VELOCITY) && world->mode == MODE_OWNER)
            td_set_parent(world, *entity,
                          td_alive(world, other) && td_random_chance(random, 0.5f) ? other : 0);
    }
}

static void edit_and_compare(td_World *world, Editor *editor) {
    for (int i = 0; i < 4; i++) {
        int edits = td_random_chance(&editor->random, 0.03f) ? 500 : td_random_int(&editor->random, 1, 5);
        while (edits--)
            edit(world, editor);
        editor->checks++;
        editor->mismatches += view_of(world) != fresh_view_of(world);
    }
}

static void edit_alone(td_World *world, const td_Batch *batch) {
    edit_and_compare(world, batch->user);
}

TEST(edits_ticks_restores_and_loads_leave_it_as_good_as_new) {
    td_World *world = physics_world(NULL);
    Editor editor = {td_random_stream(5), .tag = td_component(world, &(td_TypeDef){"Tag"})};
    assert_ok(td_system(world, &(td_SystemDef){"edit", edit_alone, &editor, .every = 2}));
    td_Snapshot *snapshot = td_snapshot_create(world);
    td_Entity then[TD_COUNT(editor.entities)];
    td_Past *past = td_past_create(world);
    assert_ok(snapshot && past && td_past_watch(past, TD_COLLIDER));
    for (int round = 0, rounds = fuzz_rounds(60); round < rounds; round++) {
        edit_and_compare(world, &editor);
        run_ticks(world, 1);
        if (round % 7 == 0) {
            assert_ok(td_snapshot_update(snapshot, world));
            memcpy(then, editor.entities, sizeof then);
        }
        if (round % 11 == 10) {
            assert_ok(td_world_restore(world, snapshot));
            memcpy(editor.entities, then, sizeof then);
        }
        if (round % 13 == 12) {
            size_t size;
            void *bytes = td_world_save(world, td_system_allocator(), &size);
            assert_ok(bytes && td_world_load(world, bytes, size));
            td_release(td_system_allocator(), bytes, size, 1);
        }
        uint64_t expected = fresh_view_of(world);
        assert_int_equal(editor.mismatches, 0);
        assert_int_equal(view_of(world), expected);
        assert_ok(td_past_publish(past));
        assert_int_equal(view_of(td_past_latest(past)), expected);
    }
    assert_true(editor.checks > 300);
    td_past_destroy(past);
    td_snapshot_destroy(snapshot);
    td_world_destroy(world);
}

// ---- Systems

// A row of boxes 10 apart, which no step meets. Each looks at the next, and notes the gap.
#define ROW 600

typedef struct Gap {
    float metres;
} Gap;

static td_Type gaps[3];

static float gap_ahead(const td_World *world, td_Entity entity, td_Vec2 from) {
    td_Found found;
    const td_ProbeFilter filter = {UINT64_MAX, .except = entity};
    return td_cast_ray(world, from, td_vec2(from.x + 15, 0), &filter, &found, 1) == 1 ? found.distance : -1;
}

static void look(td_World *world, const td_Batch *batch) {
    Gap *gap = td_column_mut(batch, *(td_Type *)batch->user);
    const td_Transform *transforms = td_column(batch, TD_TRANSFORM);
    for (int i = 0; i < batch->count; i++)
        gap[i].metres = gap_ahead(world, batch->entities[i], transforms[i].position);
}

static void look_move_and_grow(td_World *world, const td_Batch *batch) {
    look(world, batch);
    td_Transform *transforms = td_column_mut(batch, TD_TRANSFORM);
    td_Collider *colliders = td_column_mut(batch, TD_COLLIDER);
    for (int i = 0; i < batch->count; i++) {
        transforms[i].position.x += 1;
        colliders[i].size.x += 1;
        td_Mass mass;
        if (!td_body_mass(world, batch->entities[i], &mass) || mass.mass != colliders[i].size.x - 1)
            td_fail(world, "it did not weigh the box as it was");
    }
}

static void check_systems(td_Jobs *jobs, td_Schedule schedule) {
    static const char *const names[] = {"Before", "During", "After"};
    static const td_Field fields[] = {TD_FIELD(Gap, metres, TD_F32), {0}};
    td_WorldOptions options = td_world_defaults();
    options.jobs = jobs;
    options.schedule = schedule;
    options.split_seed = 7;
    td_World *world = td_world_create(&options);
    for (int i = 0; i < 3; i++) {
        gaps[i] = td_component(world, &(td_TypeDef){names[i], sizeof(Gap), fields});
        td_SystemDef def = {names[i],
                            look,
                            &gaps[i],
                            .each = {td_write(gaps[i]), td_read(TD_TRANSFORM)},
                            .reads = {TD_COLLIDER},
                            .batch_rows = 32,
                            .subsystem = names[i]};
        if (i == 1) {
            def.run = look_move_and_grow;
            def.each[1] = td_write(TD_TRANSFORM);
            def.each[2] = td_write(TD_COLLIDER);
        }
        assert_ok(td_system(world, &def));
    }
    td_Entity row[ROW];
    for (int e = 0; e < ROW; e++) {
        row[e] = spawn_static(world, td_collider_box(1, 1), td_vec2(10.0f * (float)e, 0), 0);
        for (int i = 0; i < 3; i++)
            assert_ok(td_add(world, row[e], gaps[i], NULL));
    }
    for (int tick = 1; tick <= 4; tick++) {
        run_ticks(world, 1);
        for (int e = 0; e < ROW - 1; e++)
            for (int i = 0; i < 3; i++)
                assert_close(((const Gap *)td_get(world, row[e], gaps[i]))->metres,
                             10 - (tick + (i == 2)) / 2.0, 1e-5);
    }
    td_world_destroy(world);
}

TEST(parallel_systems_see_what_they_would_read_on_every_schedule) {
    td_Jobs *jobs = td_jobs_create(3);
    assert_ok(jobs);
    for (int schedule = 0; td_schedule_name((td_Schedule)schedule); schedule++)
        check_systems(jobs, (td_Schedule)schedule);
    td_jobs_destroy(jobs);
}

static void cast_and_maybe_fail(td_World *world, const td_Batch *batch) {
    const td_Entity *victim = batch->user;
    if (td_tick(world) < 2)
        return;
    td_despawn(world, *victim);
    view_of(world);
    td_fail(world, "on purpose");
}

TEST(a_tick_that_is_undone_leaves_no_trace) {
    td_World *world = physics_world(NULL);
    td_Entity victim = spawn_static(world, td_collider_box(1, 1), td_vec2(0, 0), 0);
    spawn_static(world, td_collider_box(1, 1), td_vec2(5, 0), 0);
    assert_ok(td_system(world, &(td_SystemDef){"fail", cast_and_maybe_fail, &victim}));
    run_ticks(world, 1);
    uint64_t before = view_of(world);
    assert_refused(td_world_step(world), "on purpose");
    assert_int_equal(view_of(world), before);
    td_world_destroy(world);
}

static void cast_undeclared(td_World *world, const td_Batch *batch) {
    gap_ahead(world, batch->entities[0], td_vec2(0, 0));
}

TEST(it_needs_a_read_of_colliders_and_holds_nothing_until_asked) {
    td_World *world = physics_world(NULL);
    spawn_static(world, td_collider_box(1, 1), td_vec2(0, 0), 0);
    run_ticks(world, 2);
    assert_null(world->sim->probes.survey);
    td_Past *past = td_past_create(world);
    assert_refused(gap_ahead(td_past_latest(past), 0, td_vec2(-2, 0)) > 0,
                   "the past does not hold td.Collider");
    td_past_destroy(past);
    assert_ok(td_system(world, &(td_SystemDef){"look", cast_undeclared, .each = {td_read(TD_COLLIDER)}}));
    assert_refused(td_world_step(world), "`reads`");
    td_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(edits_ticks_restores_and_loads_leave_it_as_good_as_new),
        cmocka_unit_test(parallel_systems_see_what_they_would_read_on_every_schedule),
        cmocka_unit_test(a_tick_that_is_undone_leaves_no_trace),
        cmocka_unit_test(it_needs_a_read_of_colliders_and_holds_nothing_until_asked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
