// Misuse in a system fails the tick, and a failed tick is undone.
#include "tandem/input.h"
#include "world/kit.h"

static td_World *outer;

SYSTEM(get_link) {
    td_fold(world, 0, (double)((const Link *)td_get(world, batch->entities[0], LINK))->to);
}

SYSTEM(get_own_kind) {
    td_get(world, batch->entities[0], HEALTH);
}

SYSTEM(get_mut_health) {
    ((Health *)td_get_mut(world, batch->entities[0], HEALTH))->hp = 0;
}

SYSTEM(write_read_column) {
    memset(td_column_mut(batch, HEALTH), 0, batch->count * sizeof(Health));
}

SYSTEM(read_other_column) {
    td_column(batch, BAG);
}

SYSTEM(cast_const_away) {
    ((Health *)td_column(batch, HEALTH))->hp++;
}

SYSTEM(write_score) {
    ((Score *)td_singleton_mut(world, SCORE))->count++;
}

SYSTEM(query_links) {
    td_query_count(world, &(td_Query){{td_read(LINK)}});
}

SYSTEM(send_ping) {
    for (int i = 0; i < batch->count; i++)
        td_send(world, 0, PING, NULL);
}

SYSTEM(use_outer) {
    td_spawn(outer, 0);
}

SYSTEM(step_inside) {
    td_world_step(world);
}

SYSTEM(fold_a_fraction) {
    td_fold(world, 0, 0.5);
}

SYSTEM(draw_for_provisional) {
    td_random_for(world, td_spawn(world, 0));
}

SYSTEM(key_by_provisional) {
    td_Set set;
    td_value_init(world, td_type_find(world, "set<entity>"), &set);
    td_map_put(world, &set, &(td_Entity){td_spawn(world, 0)}, NULL);
}

SYSTEM(read_unknown_action) {
    td_input_down(world, 0, td_id("jmup"));
}

SYSTEM(read_events) {
    td_events(world, DIED);
}

SYSTEM(spawn_for_each) {
    td_spawn_many(world, MONSTER, batch->count, NULL);
}

static struct {
    td_BatchFunction *run;
    const char *message;
} misuse;

static void check_misuse(td_World *world) {
    outer = world;
    spawn_monsters(world, 600, NULL);
    assert_ok(td_action(world, "jump") == 0 && td_set_of(world, TD_ENTITY));
    add_system(world, "culprit", misuse.run, .each = {td_read(HEALTH)}, .batch_rows = 50,
               .folds = {{TD_SUM, SCORE, "count"}});
    assert_tick_fails(world, misuse.message);
    assert_contains(td_error(), "tick 1");
}

static void expect(td_BatchFunction *run, const char *message) {
    misuse.run = run;
    misuse.message = message;
    td_WorldOptions options = td_world_defaults();
    options.max_entities = 1000;
    on_every_schedule_with(options, check_misuse);
}

TEST(undeclared_access_is_caught) {
    expect(get_link, "tick 1, system 'culprit': it reads Link, which it has not declared; add it to `reads`");
    expect(get_own_kind, "it reads Health");
    expect(get_mut_health, "it writes Health outside its own rows");
    expect(write_read_column, "add td_write(Health)");
    expect(read_other_column, "add td_read(Bag)");
    expect(write_score, "only through `folds`");
    expect(query_links, "it reads Link");
    expect(send_ping, "it sends Ping, which it has not declared");
    if (TD_DEVELOPMENT)
        expect(cast_const_away, "system 'culprit': it changed Health, which it has declared only to read");
}

SYSTEM(exhaust_scratch) {
    td_allocate(td_scratch(world), (size_t)2 << 30, 8);
}

TEST(other_misuse_is_caught) {
    expect(exhaust_scratch, "scratch");
    expect(use_outer, "use the td_World that the system was given");
    expect(step_inside, "td_world_step cannot be called in a system");
    expect(fold_a_fraction, "Score.count is 0.5; expected a whole number");
    expect(draw_for_provisional, "provisional handle is no key");
    expect(key_by_provisional, "provisional handle, which is no key");
    expect(read_unknown_action, "unknown action 'jmup'; did you mean 'jump'");
    expect(read_events, "rules cannot read Died");
    expect(spawn_for_each, "system 'culprit': td_spawn: 50 more would pass the limit of 1000 entities");
}

static void check_message_limit(td_World *world) {
    spawn_monsters(world, 1000, NULL);
    add_system(world, "chatter", send_ping, .each = {td_with(HEALTH)}, .sends = {PING}, .batch_rows = 10);
    step(world, 3);
    spawn_monsters(world, 1, NULL);
    assert_tick_fails(world,
                      "tick 4, system 'chatter': one more Ping would pass the limit of 1000 messages a tick");
}

TEST(the_message_limit_is_the_same_on_any_threads) {
    td_WorldOptions options = td_world_defaults();
    options.max_messages = 1000;
    on_every_schedule_with(options, check_message_limit);
}

SYSTEM(hoard) {
    Bag *bags = td_column_mut(batch, BAG);
    for (int i = 0; i < batch->count; i++)
        td_list_resize(world, &bags[i].items, td_tick(world) < 3 ? 10 : 1 << 20);
}

static void check_memory_limit(td_World *world) {
    assert_ok(td_spawn_many(world, td_prefab(world, "Hoarder", (td_Value[]){{BAG}, {0}}), 100, NULL));
    add_system(world, "hoard", hoard, .each = {td_write(BAG)}, .batch_rows = 5);
    step(world, 2);
    assert_tick_fails(world, "tick 3, system 'hoard'");
    assert_contains(td_error(), "limit");
    assert_null(strstr(td_error(), "could not be undone"));
}

TEST(a_tick_that_runs_out_of_memory_is_undone) {
    td_WorldOptions options = td_world_defaults();
    options.max_memory = 32 << 20;
    on_every_schedule_with(options, check_memory_limit);
}

SYSTEM(obey) {
    ((Score *)td_singleton_mut(world, SCORE))->count += ((const Damage *)batch->message)->amount;
    td_spawn(world, MONSTER);
    td_emit(world, DIED, NULL);
}

SYSTEM(age_and_fail) {
    Health *health = td_column_mut(batch, HEALTH);
    for (int i = 0; i < batch->count; i++) {
        health[i].hp += 1 + td_input_presses(world, 0, TD_ID("jump"));
        if (score_of(world)->count > 1000 && (uint32_t)batch->entities[i] % 100 == 99)
            td_fail(world, "too old: %u", (uint32_t)batch->entities[i]);
    }
}

SYSTEM(fail_at_once) {
    if (score_of(world)->count > 1000)
        td_fail(world, "later in serial order");
}

static void check_undo(td_World *world) {
    td_Entity entities[2000];
    spawn_monsters(world, 2000, entities);
    td_action(world, "jump");
    add_system(world, "obey", obey, .on = ORDER);
    add_system(world, "age", age_and_fail, .each = {td_write(HEALTH)}, .reads = {SCORE}, .batch_rows = 30);
    add_system(world, "rival", fail_at_once, .reads = {SCORE});
    for (int tick = 1; tick <= 75; tick++) {
        assert_ok(td_world_command(world, 0, ORDER, NULL));
        assert_ok(td_world_input(world, 0, &(td_PlayerInput){{{.presses = tick % 2}}}));
        if (tick == 70)
            ((Health *)td_get_mut(world, entities[1], HEALTH))->hp = 0;
        step(world, 1);
        if (tick % 12)
            continue;
        assert_ok(td_world_command(world, 0, ORDER, &(Damage){5000}));
        assert_tick_fails(world, "system 'age': too old: 99");
        assert_int_equal(td_events(world, DIED).count, 0);
    }
    assert_int_equal(score_of(world)->count, 75);
    assert_int_equal(hp_of(world, entities[0]), 3 + 75 + 38);
    assert_int_equal(hp_of(world, entities[1]), 6 + 3);
}

TEST(a_failed_tick_is_undone_and_reports_its_first_error) {
    on_every_schedule(check_undo);
}

TEST(an_undo_does_not_reach_back_past_a_restore) {
    td_World *world = kit_world(NULL);
    add_system(world, "count", write_score);
    add_system(world, "obey", obey, .on = ORDER);
    add_system(world, "rival", fail_at_once);
    step(world, 2);
    td_Snapshot *snapshot = td_snapshot_create(world);
    step(world, 5);
    assert_ok(td_world_restore(world, snapshot) && td_world_command(world, 0, ORDER, &(Damage){5000}));
    assert_tick_fails(world, "tick 3");
    td_snapshot_destroy(snapshot);
    td_world_destroy(world);
}

TEST(without_undo_a_failure_needs_a_restore) {
    td_WorldOptions options = td_world_defaults();
    options.undo_interval = 0;
    td_World *world = kit_world(&options);
    add_system(world, "obey", obey, .on = ORDER);
    add_system(world, "rival", fail_at_once);
    td_Snapshot *snapshot = td_snapshot_create(world);
    assert_ok(td_world_command(world, 0, ORDER, &(Damage){5000}));
    assert_refused(td_world_step(world), "later in serial order");
    assert_refused(td_world_step(world), "restore or load it first");
    assert_ok(td_world_restore(world, snapshot));
    step(world, 2);
    td_snapshot_destroy(snapshot);
    td_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(undeclared_access_is_caught),
        cmocka_unit_test(other_misuse_is_caught),
        cmocka_unit_test(the_message_limit_is_the_same_on_any_threads),
        cmocka_unit_test(a_tick_that_runs_out_of_memory_is_undone),
        cmocka_unit_test(a_failed_tick_is_undone_and_reports_its_first_error),
        cmocka_unit_test(an_undo_does_not_reach_back_past_a_restore),
        cmocka_unit_test(without_undo_a_failure_needs_a_restore),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
