#include "world/kit.h"

TEST(an_old_handle_never_reaches_a_new_entity) {
    td_World *world = kit_world(NULL);
    td_Entity first = td_spawn(world, MONSTER), last = first;
    // More despawns than one slot has generations.
    for (int i = 0; i < (1 << 20) + 10; i++) {
        assert_ok(td_despawn(world, last));
        last = td_spawn(world, MONSTER);
        assert_ok(last != first && last < UINT64_C(1) << 53 && !td_alive(world, first));
    }
    assert_null(td_get(world, first, HEALTH));
    uint64_t hash = td_world_hash(world);
    assert_refused(td_despawn(world, first), "td_despawn: entity #0.1 is dead");
    assert_refused(td_add(world, first, HEALTH, NULL), "td_add: entity #0.1 is dead");
    assert_refused(td_remove(world, first, HEALTH), "is dead");
    assert_refused(td_get_mut(world, first, HEALTH), "is dead");
    assert_refused(td_set_parent(world, last, first), "is dead");
    assert_refused(td_despawn(world, 0), "is null");
    assert_refused(td_despawn(world, last + 7), "never spawned");
    assert_int_equal(td_world_hash(world), hash);
    td_world_destroy(world);
}

TEST(values_stay_with_their_entities_as_rows_move) {
    td_World *world = kit_world(NULL);
    td_Entity entities[50];
    spawn_monsters(world, 50, entities);
    for (int i = 0; i < 50; i++)
        assert_ok(td_add(world, entities[i], HEALTH, &(Health){i}));
    for (int i = 0; i < 50; i += 2)
        assert_ok(td_add(world, entities[i], ENEMY, NULL));
    for (int i = 0; i < 50; i += 3)
        assert_ok(td_remove(world, entities[i], ENEMY));
    for (int i = 0; i < 50; i += 5)
        assert_ok(td_despawn(world, entities[i]));
    for (int i = 0; i < 50; i++) {
        assert_int_equal(td_has(world, entities[i], ENEMY), i % 2 == 0 && i % 3 && i % 5);
        assert_true(i % 5 == 0 || hp_of(world, entities[i]) == i);
    }
    assert_int_equal(td_entity_count(world), 40);
    td_world_destroy(world);
}

TEST(wrong_types_and_prefabs_are_named) {
    td_World *world = kit_world(NULL);
    td_Entity entity = td_spawn(world, MONSTER);
    assert_refused(td_add(world, entity, SCORE, NULL), "td_add: Score is a singleton; expected a component");
    assert_contains(td_error(), "Health");
    assert_refused(td_get(world, entity, 70000), "no type 70000");
    assert_refused(td_singleton_get(world, HEALTH), "expected a singleton");
    assert_refused(td_get_mut(world, entity, BAG), "has no Bag");
    assert_refused(td_add(world, entity, TD_PARENT, NULL), "td_set_parent");
    assert_refused(td_spawn(world, 99), "no prefab 99");
    assert_refused(td_spawn(NULL, 0), "world is null");
    assert_refused(td_spawn_many(world, 0, -1, NULL), "the count is -1");
    assert_refused(td_prefab(world, "Monster", NULL), "already a prefab");
    assert_refused(td_prefab(world, "Twin", (td_Value[]){{BAG}, {BAG}, {0}}),
                   "prefab Twin: it has Bag twice");
    td_world_destroy(world);
}

TEST(the_entity_limit_changes_nothing) {
    td_WorldOptions options = td_world_defaults();
    options.max_entities = 10;
    td_World *world = kit_world(&options);
    spawn_monsters(world, 8, NULL);
    uint64_t hash = td_world_hash(world);
    assert_refused(td_spawn_many(world, MONSTER, 3, NULL),
                   "limit of 10 entities (max_entities); 8 are alive");
    assert_int_equal(td_world_hash(world), hash);
    spawn_monsters(world, 2, NULL);
    assert_refused(td_spawn(world, MONSTER), "max_entities");
    assert_refused(td_add(world, td_spawn(world, 0), HEALTH, NULL), "max_entities");
    td_world_destroy(world);
    options.tick_rate = 0;
    assert_refused(td_world_create(&options), "tick_rate is 0; expected 1 to 1000");
}

TEST(the_memory_limit_changes_nothing) {
    td_WorldOptions options = td_world_defaults();
    options.max_memory = 16 << 20;
    td_World *world = kit_world(&options);
    spawn_monsters(world, 100, NULL);
    uint64_t hash = td_world_hash(world);
    assert_refused(td_spawn_many(world, MONSTER, 1000000, NULL), "limit");
    assert_int_equal(td_world_hash(world), hash);
    spawn_monsters(world, 100, NULL);
    td_world_destroy(world);
    options.max_memory = 1000;
    assert_refused(td_world_create(&options), "limit");
}

// Two components and two tables, declared and first used in either order.
static uint64_t hash_with_order(bool reversed, td_Entity *first_visited) {
    td_World *world = td_world_create(NULL);
    const char *names[] = {"Apple", "Zebra"};
    td_Type types[2];
    for (int i = 0; i < 2; i++) {
        types[i ^ reversed] = td_component(world, &(td_TypeDef){names[i ^ reversed]});
        assert_ok(td_prefab(world, names[i ^ reversed], (td_Value[]){{types[i ^ reversed]}, {0}}));
    }
    if (reversed)
        assert_ok(td_message(world, &(td_TypeDef){"Unused"}));
    assert_ok(td_add(world, td_spawn(world, 0), types[1], NULL) &&
              td_add(world, td_spawn(world, 0), types[0], NULL));
    td_Batch batch;
    assert_ok(td_query_next(world, &(td_Query){0}, &batch));
    *first_visited = batch.entities[0];
    assert_true(td_has(world, *first_visited, types[0]));
    uint64_t hash = td_world_hash(world);
    td_world_destroy(world);
    return hash;
}

TEST(order_and_hash_follow_names_not_type_numbers) {
    td_Entity a, b;
    assert_int_equal(hash_with_order(false, &a), hash_with_order(true, &b));
    assert_int_equal(a, b);
}

static uint64_t hash_after_despawning(int first, int second) {
    td_World *world = kit_world(NULL);
    td_Entity entities[2];
    spawn_monsters(world, 2, entities);
    assert_ok(td_despawn(world, entities[first]) && td_despawn(world, entities[second]));
    uint64_t hash = td_world_hash(world);
    td_world_destroy(world);
    return hash;
}

TEST(the_hash_covers_the_handles_still_to_be_dealt) {
    assert_int_not_equal(hash_after_despawning(0, 1), hash_after_despawning(1, 0));
}

TEST(queries_take_with_without_and_optional) {
    td_World *world = kit_world(NULL);
    td_Entity entities[12];
    spawn_monsters(world, 12, entities);
    for (int i = 0; i < 12; i++)
        assert_ok((i % 2 || td_add(world, entities[i], ENEMY, NULL)) &&
                  (i % 3 || td_add(world, entities[i], LINK, NULL)));
    assert_int_equal(td_query_count(world, &(td_Query){{td_with(ENEMY), td_with(LINK)}}), 2);
    td_Query query = {{td_write(HEALTH), td_without(ENEMY), td_optional(td_read(LINK))}};
    for (int round = 0; round < 2; round++) {
        for (td_Batch batch; td_query_next(world, &query, &batch);) {
            Health *health = td_column_mut(&batch, HEALTH);
            for (int i = 0; i < batch.count; i++)
                health[i].hp += td_column(&batch, LINK) ? 100 : 10;
        }
    }
    for (int i = 0; i < 12; i++)
        assert_int_equal(hp_of(world, entities[i]), i % 2 == 0 ? 3 : i % 3 ? 23 : 203);
    assert_int_equal(td_query_count(world, &(td_Query){{td_changed(HEALTH)}}), -1);
    assert_contains(td_error(), "track_changes");
    assert_int_equal(td_query_count(world, &(td_Query){{td_read(0), td_read(HEALTH)}}), -1);
    td_world_destroy(world);
}

SYSTEM(count_despawn_and_spawn) {
    ++*(int *)batch->user;
    td_despawn(world, batch->entities[0]);
    td_spawn(world, MONSTER);
}

TEST(a_loop_that_despawns_visits_each_entity_once) {
    td_World *world = kit_world(NULL);
    spawn_monsters(world, 100, NULL);
    int visits = 0;
    td_Query query = {{td_read(HEALTH)}};
    assert_ok(td_query_each(world, &query, count_despawn_and_spawn, &visits));
    assert_int_equal(visits, 100);
    add_system(world, "churn", count_despawn_and_spawn, &visits, .each = {td_read(HEALTH)}, .alone = true);
    step(world, 1);
    assert_int_equal(visits, 200);

    td_Batch batch;
    assert_ok(td_query_next(world, &query, &batch) && td_despawn(world, batch.entities[0]));
    assert_refused(td_query_next(world, &query, &batch), "use td_query_each()");
    td_world_destroy(world);
}

SYSTEM(heat_every_tenth) {
    Health *heat = td_column_mut(batch, HEAT);
    for (int i = 0; i < batch->count; i++)
        heat[i].hp += (uint32_t)batch->entities[i] % 10 == 0 && td_tick(world) == 3;
}

SYSTEM(count_rows) {
    td_fold(world, 0, batch->count);
}

static void check_changed(td_World *world) {
    td_Entity entities[1000];
    assert_ok(td_spawn_many(world, td_prefab(world, "Hot", (td_Value[]){{HEAT}, {0}}), 1000, entities));
    add_system(world, "watch", count_rows, .each = {td_changed(HEAT)}, .folds = {{TD_SUM, SCORE, "count"}});
    add_system(world, "heat", heat_every_tenth, .each = {td_write(HEAT)});
    td_Query recent = {{td_changed(HEAT)}};
    step(world, 2);
    assert_int_equal(score_of(world)->count, 1000);
    assert_int_equal(td_query_count(world, &recent), 0);
    step(world, 1);
    assert_int_equal(td_query_count(world, &recent), 100);

    // What the watcher has yet to see is state, and moves with its entity.
    td_Snapshot *snapshot = td_snapshot_create(world);
    step(world, 2);
    assert_int_equal(score_of(world)->count, 1100);
    assert_ok(td_world_restore(world, snapshot));
    assert_ok(td_add(world, entities[10], ENEMY, NULL) && td_add(world, entities[11], ENEMY, NULL));
    assert_ok(td_get_mut(world, entities[12], HEAT));
    step(world, 1);
    assert_int_equal(score_of(world)->count, 1101);
    assert_int_equal(td_query_count(world, &recent), 1);
    td_snapshot_destroy(snapshot);
}

TEST(changed_is_exact_by_entity_and_is_state) {
    on_every_schedule(check_changed);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_old_handle_never_reaches_a_new_entity),
        cmocka_unit_test(values_stay_with_their_entities_as_rows_move),
        cmocka_unit_test(wrong_types_and_prefabs_are_named),
        cmocka_unit_test(the_entity_limit_changes_nothing),
        cmocka_unit_test(the_memory_limit_changes_nothing),
        cmocka_unit_test(order_and_hash_follow_names_not_type_numbers),
        cmocka_unit_test(the_hash_covers_the_handles_still_to_be_dealt),
        cmocka_unit_test(queries_take_with_without_and_optional),
        cmocka_unit_test(a_loop_that_despawns_visits_each_entity_once),
        cmocka_unit_test(changed_is_exact_by_entity_and_is_state),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
