#include "base/platform/atomic.h"
#include "base/platform/clock.h"
#include "base/platform/thread.h"
#include "world/kit.h"

static char trace[64];

SYSTEM(note) {
    trace[strlen(trace)] = *(const char *)batch->user;
}

static const char *trace_of_a_tick(td_World *world) {
    memset(trace, 0, sizeof trace);
    step(world, 1);
    return trace;
}

#define add_note(world, name, ...) add_system(world, name, note, name, __VA_ARGS__)

TEST(the_order_is_stage_then_constraint_then_declaration) {
    td_World *world = kit_world(NULL);
    add_note(world, "z", .stage = TD_POST_UPDATE);
    add_note(world, "y", .stage = TD_PHYSICS, .after = {"a"});
    add_note(world, "a", .after = {"c"});
    add_note(world, "b", .stage = TD_UPDATE);
    add_note(world, "c", .stage = TD_UPDATE);
    add_note(world, "d", .before = {"b"});
    add_note(world, "p", .stage = TD_PRE_UPDATE);
    assert_string_equal(trace_of_a_tick(world), "pdbcayz");
    td_world_destroy(world);
}

TEST(a_group_takes_its_substeps_together) {
    td_World *world = kit_world(NULL);
    add_note(world, "a", .group = "g", .substeps = 3);
    add_note(world, "x", .substeps = 2);
    add_note(world, "b", .group = "g", .substeps = 3, .before = {"a"});
    assert_refused(td_system(world, &(td_SystemDef){"c", note, .group = "g"}), "also in the group 'g'");
    assert_refused(td_system(world, &(td_SystemDef){"m", note, .after = {"b"}, .before = {"a"}}),
                   "with all of its group g");
    assert_string_equal(trace_of_a_tick(world), "bababaxx");
    td_world_destroy(world);
}

TEST(a_cycle_is_named_and_changes_nothing) {
    td_World *world = kit_world(NULL);
    add_note(world, "a", .stage = TD_UPDATE);
    add_note(world, "b", .after = {"a"});
    assert_refused(td_system(world, &(td_SystemDef){"c", note, .after = {"b"}, .before = {"a"}}),
                   "system 'c': the order has a cycle");
    assert_contains(td_error(), "'a' runs after 'c'");
    assert_contains(td_error(), "'b' runs after 'a'");
    assert_contains(td_error(), "'c' runs after 'b'");
    assert_refused(td_system(world, &(td_SystemDef){"d", note, .after = {"d"}}), "'d' runs after 'd'");
    assert_refused(td_system(world, &(td_SystemDef){"e", note, .stage = TD_PHYSICS, .before = {"a"}}),
                   "physics, comes after update");
    assert_string_equal(trace_of_a_tick(world), "ab");
    add_note(world, "f", .after = {"transforms_before_physic"});
    assert_tick_fails(world, "did you mean 'transforms_before_physics'");
    td_world_destroy(world);
}

#define assert_def_refused(part, ...) \
    assert_refused(td_system(world, &(td_SystemDef){"s", note, __VA_ARGS__}), part)

TEST(a_wrong_declaration_is_refused_with_its_cause) {
    td_World *world = kit_world(NULL);
    assert_def_refused("both `each` and `writes`", .each = {td_read(HEALTH)}, .writes = {SCORE});
    assert_def_refused("Score is a singleton; expected a component", .each = {td_read(SCORE)});
    assert_def_refused("`reads`: this world has no type 0", .reads = {0, SCORE});
    assert_def_refused("Died is an event; expected a message", .sends = {DIED});
    assert_def_refused("did you mean 'count'", .folds = {{TD_SUM, SCORE, "cont"}});
    assert_def_refused("expected a number", .folds = {{TD_SUM, SCORE, "last"}});
    assert_def_refused("kept by the engine", .each = {td_write(TD_PARENT)});
    assert_def_refused("takes no `every`", .on = PING, .every = 2);
    assert_def_refused("sent to no entity", .on = ORDER, .each = {td_read(HEALTH)});
    assert_def_refused("`substeps` is 1001", .substeps = 1001);
    assert_refused(td_system(world, &(td_SystemDef){"s"}), "`run` is null");
    add_note(world, "s", .every = 1);
    assert_def_refused("already a system named 's'", .every = 1);
    assert_refused(td_world_assign(world, "gam", 1), "did you mean 'game'");
    td_world_destroy(world);
}

SYSTEM(take_neighbours_hp) {
    Health *health = td_column_mut(batch, HEALTH);
    const Link *links = td_column(batch, LINK);
    for (int i = 0; i < batch->count; i++)
        health[i] = *(const Health *)td_get(world, links[i].to, HEALTH);
}

static void check_reads_from_before(td_World *world) {
    enum {
        COUNT = 2000
    };
    td_Entity ring[COUNT];
    spawn_monsters(world, COUNT, ring);
    for (int i = 0; i < COUNT; i++)
        assert_ok(td_add(world, ring[i], HEALTH, &(Health){i}) &&
                  td_add(world, ring[i], LINK, &ring[(i + COUNT - 1) % COUNT]));
    add_system(world, "shift", take_neighbours_hp, .each = {td_write(HEALTH), td_read(LINK)},
               .reads = {HEALTH}, .batch_rows = 16);
    step(world, 5);
    for (int i = 0; i < COUNT; i++)
        assert_int_equal(hp_of(world, ring[i]), (i + COUNT - 5) % COUNT);
}

TEST(others_are_read_as_they_were_before_the_system) {
    on_every_schedule(check_reads_from_before);
}

SYSTEM(fold_reciprocals) {
    for (int i = 0; i < batch->count; i++) {
        td_fold(world, 0, 1.0 / ((uint32_t)batch->entities[i] + 1));
        td_fold(world, 1, (uint32_t)batch->entities[i] % 777);
    }
}

static void check_folds(td_World *world) {
    spawn_monsters(world, 5000, NULL);
    add_system(world, "fold", fold_reciprocals, .each = {td_with(HEALTH)}, .batch_rows = 100,
               .folds = {{TD_SUM, SCORE, "total"}, {TD_MAX, SCORE, "count"}});
    step(world, 1);
    double total = 0;
    for (int block = 0; block < 50; block++) {
        double part = 0;
        for (int row = 0; row < 100; row++)
            part += 1.0 / (block * 100 + row + 1);
        total += part;
    }
    assert_true(score_of(world)->total == total);
    assert_int_equal(score_of(world)->count, 776);
}

TEST(folds_go_over_fixed_blocks) {
    on_every_schedule(check_folds);
}

SYSTEM(note_batch) {
    td_fold(world, 0, batch->count);
    td_fold(world, 1, 1);
}

static void check_default_batches(td_World *world) {
    add_system(world, "note", note_batch, .each = {td_with(HEALTH)},
               .folds = {{TD_MAX, SCORE, "count"}, {TD_SUM, SCORE, "total"}});
    spawn_monsters(world, 128 * 256, NULL);
    step(world, 1);
    assert_true(score_of(world)->count == 256 && score_of(world)->total == 128);
    spawn_monsters(world, 1, NULL);
    step(world, 1);
    assert_true(score_of(world)->count == 512 && score_of(world)->total == 128 + 65);
}

TEST(default_batches_grow_with_their_table) {
    on_every_schedule(check_default_batches);
}

SYSTEM(spawn_a_pet) {
    Link *links = td_column_mut(batch, LINK);
    for (int i = 0; i < batch->count; i++) {
        td_Entity pet = links[i].to = td_spawn(world, MONSTER);
        td_add(world, pet, HEALTH, &(Health){-1});
        td_add(world, pet, HEALTH,
               &(Health){td_alive(world, pet) ? -2 : (int32_t)(uint32_t)batch->entities[i]});
        td_add(world, pet, LINK, &(Link){pet});
        td_send(world, pet, DAMAGE, &(Damage){1000});
    }
}

SYSTEM(heal) {
    ((Health *)td_column_mut(batch, HEALTH))->hp += ((const Damage *)batch->message)->amount;
}

static bool in_first_tick(const td_World *world, void *user) {
    (void)user;
    return td_tick(world) == 1;
}

static void check_provisional(td_World *world) {
    enum {
        COUNT = 500
    };
    td_Entity owners[COUNT];
    assert_ok(td_spawn_many(world, td_prefab(world, "Owner", (td_Value[]){{LINK}, {0}}), COUNT, owners));
    add_system(world, "adopt", spawn_a_pet, .each = {td_write(LINK)}, .sends = {DAMAGE}, .batch_rows = 7,
               .when = in_first_tick);
    add_system(world, "heal", heal, .on = DAMAGE, .each = {td_write(HEALTH)});
    step(world, 2);
    for (int i = 0; i < COUNT; i++) {
        td_Entity pet = ((const Link *)td_get(world, owners[i], LINK))->to;
        assert_int_equal(pet, owners[0] + COUNT + i);
        assert_int_equal(hp_of(world, pet), 1000 + i);
        assert_int_equal(((const Link *)td_get(world, pet, LINK))->to, pet);
    }
}

TEST(provisional_handles_become_real_in_merge_order) {
    on_every_schedule(check_provisional);
}

SYSTEM(leak_provisional_bits) {
    Health *health = td_column_mut(batch, HEALTH);
    for (int i = 0; i < batch->count; i++) {
        td_Entity twins[2];
        td_spawn_many(world, 0, 2, twins);
        health[i].hp = (int32_t)(twins[1] % 1000003);
    }
}

static void check_provisional_bits(td_World *world) {
    static uint64_t first_hash;
    td_Entity entities[3000];
    spawn_monsters(world, 3000, entities);
    for (int i = 0; i < 3000; i += 3)
        assert_ok(td_add(world, entities[i], ENEMY, NULL));
    add_system(world, "leak", leak_provisional_bits, .each = {td_write(HEALTH)}, .batch_rows = 11);
    step(world, 3);
    first_hash = first_hash ? first_hash : td_world_hash(world);
    assert_int_equal(td_world_hash(world), first_hash);
}

TEST(even_a_provisional_handle_is_the_same_on_any_threads) {
    on_every_schedule(check_provisional_bits);
}

SYSTEM(spawn_one) {
    td_spawn(world, MONSTER);
}

SYSTEM(append_count) {
    Score *score = td_singleton_mut(world, SCORE);
    score->count = score->count * 10 + td_entity_count(world);
}

static void check_landings(td_World *world) {
    add_system(world, "spawn", spawn_one, .sends = {PING});
    add_system(world, "same_stage", append_count, .writes = {SCORE}, .after = {"spawn"});
    add_system(world, "alone", append_count);
    add_system(world, "spawn_again", spawn_one, .sends = {PING});
    add_system(world, "next_stage", append_count, .stage = TD_PHYSICS, .writes = {SCORE});
    step(world, 1);
    assert_int_equal(score_of(world)->count, 12);
}

TEST(spawns_land_at_the_end_of_a_stage_and_before_an_alone_system) {
    on_every_schedule(check_landings);
}

SYSTEM(draw) {
    Health *health = td_column_mut(batch, HEALTH);
    for (int i = 0; i < batch->count; i++) {
        td_Random random = td_random_for(world, batch->entities[i]);
        health[i].hp = (int32_t)td_random_u32(&random);
    }
}

static int draw_with(uint64_t seed, const char *name, int ticks, int substeps, int entity, int crowd) {
    td_WorldOptions options = td_world_defaults();
    options.seed = seed;
    td_World *world = kit_world(&options);
    td_Entity entities[9];
    spawn_monsters(world, crowd, entities);
    add_system(world, name, draw, .each = {td_write(HEALTH)}, .substeps = substeps);
    step(world, ticks);
    int drawn = hp_of(world, entities[entity]);
    td_world_destroy(world);
    return drawn;
}

TEST(a_draw_depends_on_seed_system_tick_substep_and_entity_alone) {
    int drawn = draw_with(0, "a", 1, 1, 0, 2);
    assert_int_equal(drawn, draw_with(0, "a", 1, 1, 0, 9));
    assert_int_not_equal(drawn, draw_with(1, "a", 1, 1, 0, 2));
    assert_int_not_equal(drawn, draw_with(0, "b", 1, 1, 0, 2));
    assert_int_not_equal(drawn, draw_with(0, "a", 2, 1, 0, 2));
    assert_int_not_equal(drawn, draw_with(0, "a", 1, 2, 0, 2));
    assert_int_not_equal(drawn, draw_with(0, "a", 1, 1, 1, 2));
}

static atomic_int arrived;

// Fails unless the other system is running at the same time.
SYSTEM(meet) {
    atomic_fetch_add(&arrived, 1);
    for (int waited = 0; atomic_load(&arrived) < 2; waited++) {
        if (waited == 60000) {
            td_fail(world, "nobody came");
            return;
        }
        tdi_sleep_ns(1000000);
    }
}

TEST(systems_that_do_not_conflict_run_together) {
    td_WorldOptions options = td_world_defaults();
    options.jobs = td_jobs_create(2);
    options.split_seed = 1;
    td_World *world = kit_world(&options);
    add_system(world, "a", meet, .reads = {SCORE}, .writes = {HEALTH});
    add_system(world, "b", meet, .reads = {SCORE}, .writes = {LINK});
    step(world, 1);
    td_world_destroy(world);
    td_jobs_destroy(options.jobs);
}

static td_Jobs *pool;

SYSTEM(note_worker) {
    *(int *)batch->user = td_jobs_worker(pool);
}

TEST(pinned_subsystems_stay_on_their_workers) {
    td_World *world = kit_world(NULL);
    pool = td_jobs_create(3);
    int workers[2];
    add_system(world, "think", note_worker, &workers[0], .reads = {SCORE}, .subsystem = "ai");
    add_system(world, "play", note_worker, &workers[1]);
    assert_ok(td_world_set_schedule(world, pool, TD_SCHEDULE_PINNED));
    for (int i = 0; i < 30; i++) {
        assert_ok(td_world_assign(world, "ai", i) && td_world_assign(world, "game", i / 3));
        step(world, 1);
        assert_true(workers[0] == i % 3 && workers[1] == i / 3 % 3);
    }
    assert_ok(td_world_set_schedule(world, pool, TD_SCHEDULE_SINGLE));
    step(world, 1);
    assert_true(workers[0] == 0 && workers[1] == 0);
    td_world_destroy(world);
    td_jobs_destroy(pool);
}

static void count_free(void *count) {
    ++*(int *)count;
}

TEST(a_world_frees_its_systems_users) {
    int freed = 0;
    td_World *world = kit_world(NULL);
    add_system(world, "s", note, &freed, count_free);
    td_world_destroy(world);
    assert_int_equal(freed, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_order_is_stage_then_constraint_then_declaration),
        cmocka_unit_test(a_group_takes_its_substeps_together),
        cmocka_unit_test(a_cycle_is_named_and_changes_nothing),
        cmocka_unit_test(a_wrong_declaration_is_refused_with_its_cause),
        cmocka_unit_test(others_are_read_as_they_were_before_the_system),
        cmocka_unit_test(folds_go_over_fixed_blocks),
        cmocka_unit_test(default_batches_grow_with_their_table),
        cmocka_unit_test(provisional_handles_become_real_in_merge_order),
        cmocka_unit_test(even_a_provisional_handle_is_the_same_on_any_threads),
        cmocka_unit_test(spawns_land_at_the_end_of_a_stage_and_before_an_alone_system),
        cmocka_unit_test(a_draw_depends_on_seed_system_tick_substep_and_entity_alone),
        cmocka_unit_test(systems_that_do_not_conflict_run_together),
        cmocka_unit_test(pinned_subsystems_stay_on_their_workers),
        cmocka_unit_test(a_world_frees_its_systems_users),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
