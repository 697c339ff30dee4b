// The short paths of the storage: runs of like moves, components of every size, and large arrays.
#include "world/kit.h"

#include <stdio.h>

enum {
    MOST_BYTES = 70,
    FEW = 9,
};

static td_Type bytes_component(td_World *world, char initial, int size) {
    char name[16];
    snprintf(name, sizeof name, "%c%d", initial, size);
    td_Field fields[] = {{.name = "bytes", .type = td_array_of(world, TD_U8, size)}, {0}};
    td_Type type = td_component(world, &(td_TypeDef){.name = name, .fields = fields});
    assert_ok(type);
    return type;
}

static const uint8_t *pattern(int entity, int component) {
    static uint8_t bytes[MOST_BYTES];
    for (int i = 0; i < MOST_BYTES; i++)
        bytes[i] = (uint8_t)(1 + i + 11 * entity + 83 * component);
    return bytes;
}

// The middle one by name is added last, and then each is removed in turn.
TEST(components_of_every_size_survive_runs_of_moves) {
    td_World *world = kit_world(NULL);
    for (int size = 1; size <= MOST_BYTES; size++) {
        td_Type types[] = {bytes_component(world, 'Z', size), bytes_component(world, 'A', size),
                           bytes_component(world, 'M', size)};
        td_Entity entities[FEW];
        assert_ok(td_spawn_many(world, 0, FEW, entities));
        for (int type = 0; type < TD_COUNT(types); type++)
            for (int i = 0; i < FEW; i++)
                assert_ok(td_add(world, entities[i], types[type], pattern(i, type)));
        assert_ok(td_despawn(world, entities[0]));
        for (int removed = 0; removed < TD_COUNT(types); removed++) {
            for (int i = 1; i < FEW; i++)
                for (int type = removed; type < TD_COUNT(types); type++)
                    assert_memory_equal(td_get(world, entities[i], types[type]), pattern(i, type), size);
            for (int i = 1; i < FEW; i++) {
                assert_ok(td_remove(world, entities[i], types[removed]));
                assert_false(td_has(world, entities[i], types[removed]));
            }
        }
    }
    td_world_destroy(world);
}

TEST(a_run_of_moves_still_checks_each_handle) {
    td_World *world = kit_world(NULL);
    td_Entity old = td_spawn(world, MONSTER), entities[2];
    assert_ok(td_despawn(world, old));
    spawn_monsters(world, 2, entities); // the first takes the old one's slot
    assert_ok(td_add(world, entities[1], LINK, NULL));
    assert_refused(td_add(world, old, LINK, NULL), "is dead");
    assert_refused(td_add(world, entities[0] | UINT64_C(1) << 52, LINK, NULL), "provisional");
    assert_refused(td_add(world, entities[0] + 1000, LINK, NULL), "never spawned");
    assert_false(td_has(world, entities[0], LINK));

    assert_ok(td_add(world, entities[0], LINK, NULL));
    assert_ok(td_remove(world, entities[1], LINK));
    assert_refused(td_remove(world, old, LINK), "is dead");
    assert_true(td_has(world, entities[0], LINK));
    td_world_destroy(world);
}

TEST(a_run_of_moves_still_checks_each_value) {
    td_World *world = kit_world(NULL);
    td_Type armour =
        td_component(world, &(td_TypeDef){"Armour", sizeof(Health),
                                          (td_Field[]){TD_FIELD(Health, hp, TD_I32, .range = "0.."), {0}}});
    td_Entity entities[2];
    spawn_monsters(world, 2, entities);
    assert_ok(td_add(world, entities[0], armour, &(Health){1}));
    assert_refused(td_add(world, entities[1], armour, &(Health){-1}), "Armour.hp is -1");
    td_world_destroy(world);
}

// Past the size at which arrays stop doubling, and past the next.
TEST(large_tables_keep_their_rows_as_they_grow) {
    td_World *world = kit_world(NULL);
    td_Entity first = td_spawn(world, MONSTER);
    assert_ok(td_add(world, first, HEALTH, &(Health){77}));
    for (int count = 1; count < 530000; count += 1001) {
        assert_ok(td_spawn_many(world, MONSTER, 1000, NULL));
        assert_int_equal(hp_of(world, td_spawn(world, MONSTER)), 3);
    }
    assert_int_equal(hp_of(world, first), 77);
    td_world_destroy(world);
}

// A retired slot takes room, but is neither alive nor free.
TEST(a_retired_slot_is_counted_in_every_copy) {
    td_World *world = kit_world(NULL);
    td_Snapshot *young = td_snapshot_create(world);
    uint64_t young_hash = td_world_hash(world);
    for (int i = 0; i < 1 << 20; i++)
        assert_ok(td_despawn(world, td_spawn(world, MONSTER)));
    uint64_t hash = td_world_hash(world);
    size_t size = 0;
    void *save = td_world_save(world, td_system_allocator(), &size);

    assert_ok(td_world_restore(world, young));
    assert_int_equal(td_world_hash(world), young_hash);
    assert_ok(td_world_load(world, save, size));
    assert_int_equal(td_world_hash(world), hash);
    td_Entity entities[64];
    spawn_monsters(world, 64, entities);
    assert_int_equal((uint32_t)entities[63], 64);

    td_release(td_system_allocator(), save, size, 1);
    td_snapshot_destroy(young);
    td_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(components_of_every_size_survive_runs_of_moves),
        cmocka_unit_test(a_run_of_moves_still_checks_each_handle),
        cmocka_unit_test(a_run_of_moves_still_checks_each_value),
        cmocka_unit_test(large_tables_keep_their_rows_as_they_grow),
        cmocka_unit_test(a_retired_slot_is_counted_in_every_copy),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
