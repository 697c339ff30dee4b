// What the past tells of removed components, and of jumps.
#include "world/kit.h"

#include "tandem/past.h"

// Each tick takes a hit point from every monster. At 0 it goes.
SYSTEM(decay) {
    Health *health = td_column_mut(batch, HEALTH);
    for (int i = 0; i < batch->count; i++)
        if (--health[i].hp == 0)
            td_despawn(world, batch->entities[i]);
}

SYSTEM(fail_third) {
    if (td_tick(world) == 3)
        td_fail(world, "third");
}

static void check_despawns(td_World *world) {
    td_Entity monsters[3];
    spawn_monsters(world, 3, monsters);
    for (int i = 0; i < 3; i++)
        assert_ok(td_add(world, monsters[i], HEALTH, &(Health){i + 1}));
    add_system(world, "decay", decay, .each = {td_write(HEALTH)});
    add_system(world, "fail", fail_third);
    td_Past *past = td_past_create(world);
    assert_ok(td_past_watch_removals(past, HEALTH));
    step(world, 2);
    assert_tick_fails(world, "third");
    assert_int_equal(td_past_removals(past, HEALTH).count, 0);
    assert_ok(td_past_publish(past));
    td_Removals removals = td_past_removals(past, HEALTH);
    assert_int_equal(removals.count, 2);
    assert_memory_equal(removals.entities, monsters, 2 * sizeof *monsters);
    assert_memory_equal(removals.values, ((Health[]){{0}, {0}}), 2 * sizeof(Health));
    assert_ok(td_past_publish(past));
    assert_int_equal(td_past_removals(past, HEALTH).count, 0);
    td_past_destroy(past);
}

TEST(despawns_of_all_ticks_come_once_with_their_last_values) {
    on_every_schedule(check_despawns);
}

TEST(removes_children_tags_and_collections_are_reported) {
    td_World *world = kit_world(NULL);
    td_Entity e[5];
    spawn_monsters(world, 5, e);
    assert_ok(td_remove(world, e[0], HEALTH));
    td_Past *past = td_past_create(world), *other = td_past_create(world);
    assert_ok(td_past_watch_removals(past, HEALTH) && td_past_watch_removals(past, BAG) &&
              td_past_watch_removals(past, ENEMY) && td_past_watch_removals(other, HEALTH));
    assert_ok(td_remove(world, e[1], HEALTH) && td_remove(world, e[2], HEALTH));
    assert_ok(td_add(world, e[4], BAG, &(Bag){{(int32_t[]){7, 8}, 2}}) && td_add(world, e[4], ENEMY, NULL));
    assert_ok(td_set_parent(world, e[4], e[3]) && td_despawn(world, e[3]) && td_past_publish(other));
    assert_int_equal(td_past_removals(other, HEALTH).count, 4);
    td_past_destroy(other);

    assert_ok(td_past_publish(past));
    assert_int_equal(td_past_removals(past, HEALTH).count, 4);
    assert_memory_equal(td_past_removals(past, HEALTH).entities, e + 1, 4 * sizeof *e);
    assert_int_equal(td_past_removals(past, ENEMY).count, 1);
    const Bag *bag = td_past_removals(past, BAG).values;
    assert_int_equal(((int32_t *)bag->items.items)[1], 8);
    assert_refused(td_past_removals(past, LINK).count, "does not keep removals of Link");
    assert_refused(td_past_watch_removals(past, SCORE), "expected a component");
    td_past_destroy(past);
    td_world_destroy(world);
}

TEST(a_load_is_a_jump_and_removes_nothing) {
    td_World *world = kit_world(NULL);
    td_Entity monster = td_spawn(world, MONSTER);
    td_Past *past = td_past_create(world);
    size_t size = 0;
    void *save = td_world_save(world, td_system_allocator(), &size);
    assert_ok(td_past_watch_removals(past, HEALTH) && td_despawn(world, monster));
    assert_ok(td_world_load(world, save, size));
    assert_int_equal(td_past_restores(past), 0);
    assert_ok(td_past_publish(past));
    assert_int_equal(td_past_restores(past), 1);
    assert_int_equal(td_past_removals(past, HEALTH).count, 0);
    assert_ok(td_despawn(world, monster) && td_past_publish(past));
    assert_int_equal(td_past_removals(past, HEALTH).count, 1);
    td_release(td_system_allocator(), save, size, 1);
    td_past_destroy(past);
    td_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(despawns_of_all_ticks_come_once_with_their_last_values),
        cmocka_unit_test(removes_children_tags_and_collections_are_reported),
        cmocka_unit_test(a_load_is_a_jump_and_removes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
