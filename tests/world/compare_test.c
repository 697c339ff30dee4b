// Finding where two states differ.
#include "world/kit.h"

#include "sim/store/compare.h"

#define FIELDS(...) ((const td_Field[]){__VA_ARGS__, {0}})

// The differences, a line each.
static void assert_differences(const td_World *world, tdi_State a, tdi_State b, const char *expected) {
    tdi_Difference found[4];
    int count = tdi_world_compare(world, a, b, found, TD_COUNT(found));
    assert_ok(count >= 0);
    tdi_TextBuilder text = {td_system_allocator()};
    for (int i = 0; i < count; i++) {
        tdi_text_append(&text, i ? "\n" : "");
        tdi_difference_append(&text, &found[i]);
    }
    assert_string_equal(tdi_text_string(&text), expected);
    tdi_text_free(&text);
}

// Compares as saved bytes, and as a snapshot of another world. Ends both worlds.
static void assert_worlds_differ(td_World *a, td_World *b, const char *expected) {
    uint64_t hash = td_world_hash(a);
    assert_int_equal(hash == td_world_hash(b), !expected[0]);
    size_t size = 0;
    void *bytes = td_world_save(b, td_system_allocator(), &size);
    td_Snapshot *own = td_snapshot_create(a), *foreign = td_snapshot_create(b);
    assert_differences(a, (tdi_State){0}, (tdi_State){.bytes = bytes, .size = size}, expected);
    assert_differences(a, (tdi_State){own}, (tdi_State){foreign}, expected);
    assert_int_equal(td_world_hash(a), hash);
    td_release(td_system_allocator(), bytes, size, 1);
    td_snapshot_destroy(own);
    td_snapshot_destroy(foreign);
    td_world_destroy(a);
    td_world_destroy(b);
}

static td_World *world_with(const char *text) {
    td_World *world = td_world_create(NULL);
    const td_Field *fields =
        FIELDS({"at", .type = TD_VEC2}, {"name", .type = TD_TEXT},
               {"pair", .type = td_array_of(world, TD_I8, 2)}, {"list", .type = td_list_of(world, TD_VEC2)},
               {"grid", .type = td_grid_of(world, TD_U8)}, {"maybe", .type = td_optional_of(world, TD_VEC2)},
               {"map", .type = td_map_of(world, TD_TEXT, TD_I32)}, {"set", .type = td_set_of(world, TD_I32)});
    td_Type type = td_singleton(world, &(td_TypeDef){"All", 0, fields});
    assert_ok(td_value_parse(world, type, text, td_singleton_mut(world, type)));
    return world;
}

TEST(the_smallest_part_that_differs_is_named) {
    static const char *const cases[][3] = {
        {"{at: <1, nan>}", "{at: <1, nan>}", ""},
        {"{at: <1, 0>}", "{at: <1, -0>}", "All.at.y: 0 against -0"},
        {"{name: \"a\"}", "{name: \"a\\n\"}", "All.name: \"a\" against \"a\\n\""},
        {"{pair: [1, 2]}", "{pair: [1, -2]}", "All.pair[1]: 2 against -2"},
        {"{list: [<1, 2>, <3, 4>]}", "{list: [<1, 2>, <5, 4>]}", "All.list[1].x: 3 against 5"},
        {"{list: [<1, 2>]}", "{list: [<1, 2>, <5, 4>]}", "All.list[1]: absent against <5, 4>"},
        {"{grid: [[1, 2, 3], [4, 5, 6]]}", "{grid: [[1, 2, 3], [4, 5, 7]]}", "All.grid[2, 1]: 6 against 7"},
        {"{grid: [[1, 2]]}", "{grid: [[1], [2]]}", "All.grid: 2 by 1 cells against 1 by 2 cells"},
        {"{maybe: nil}", "{maybe: <1, 2>}", "All.maybe: nil against <1, 2>"},
        {"{maybe: <1, 3>}", "{maybe: <1, 2>}", "All.maybe.y: 3 against 2"},
        {"{map: {\"a\": 1, \"b\": 2}}", "{map: {\"a\": 1, \"b\": 3}}", "All.map[\"b\"]: 2 against 3"},
        {"{map: {\"a\": 1}}", "{map: {}}", "All.map[key 0]: \"a\" against absent"},
        {"{set: [1, 2, 3]}", "{set: [1, 3, 2]}", "All.set[key 1]: 2 against 3"},
    };
    for (int i = 0; i < TD_COUNT(cases); i++)
        assert_worlds_differ(world_with(cases[i][0]), world_with(cases[i][1]), cases[i][2]);
}

static void make_pair(td_World **a, td_World **b, td_Entity monsters[3]) {
    spawn_monsters(*a = kit_world(NULL), 3, monsters);
    spawn_monsters(*b = kit_world(NULL), 3, monsters);
}

TEST(entities_come_by_slot_and_then_singletons) {
    td_World *a, *b;
    td_Entity monsters[3];
    make_pair(&a, &b, monsters);
    ((Score *)td_singleton_mut(b, SCORE))->count = 7;
    assert_ok(td_despawn(b, monsters[2]));
    assert_ok(td_add(b, monsters[1], ENEMY, NULL));
    assert_ok(td_add(a, monsters[0], HEALTH, &(Health){9}));
    assert_worlds_differ(a, b,
                         "#0.1 Health.hp: 9 against 3\n#1.1 Enemy: absent against {}\n"
                         "#2.1: alive against absent\nScore.count: 0 against 7");
}

TEST(order_handles_and_pending_messages_count) {
    td_World *a, *b;
    td_Entity monsters[3];
    make_pair(&a, &b, monsters);
    assert_ok(td_add(b, monsters[0], ENEMY, NULL) && td_remove(b, monsters[0], ENEMY));
    assert_worlds_differ(a, b, "#0.1 (place in the order of iteration): 0 against 2");

    make_pair(&a, &b, monsters);
    assert_ok(td_despawn(b, td_spawn(b, 0)));
    assert_worlds_differ(a, b, "(handle of a coming spawn): #3.1 against #3.2");

    make_pair(&a, &b, monsters);
    assert_ok(td_send(a, 0, DAMAGE, &(Damage){1}) && td_send(b, 0, DAMAGE, &(Damage){2}));
    assert_worlds_differ(a, b, "Damage.mail.letters[0].value.amount: 1 against 2");
}

TEST(an_enum_out_of_range_is_shown_as_its_number) {
    td_World *worlds[2];
    for (int i = 0; i < 2; i++) {
        td_World *world = worlds[i] = td_world_create(NULL);
        td_Type mood = td_enum(world, "Mood", (const char *[]){"glad", "sad", NULL});
        td_Type face = td_singleton(world, &(td_TypeDef){"Face", 0, FIELDS({"mood", .type = mood})});
        *(int32_t *)td_singleton_mut(world, face) = i * 90;
    }
    assert_worlds_differ(worlds[0], worlds[1], "Face.mood: glad against 90");
}

TEST(long_values_are_cut_and_damaged_bytes_refused) {
    char text[400] = "{name: \"";
    for (int i = 0; i < 150; i++)
        memcpy(text + strlen(text), "\xc3\xa9", 3);
    memcpy(text + strlen(text), "\"}", 3);
    td_World *world = world_with("{}");
    td_Snapshot *before = td_snapshot_create(world);
    td_Type all = td_type_find(world, "All");
    assert_ok(td_value_parse(world, all, text, td_singleton_mut(world, all)));
    tdi_Difference found;
    assert_int_equal(tdi_world_compare(world, (tdi_State){0}, (tdi_State){before}, &found, 1), 1);
    assert_string_equal(found.values[0] + strlen(found.values[0]) - 5, "\xc3\xa9...");
    assert_refused(
        tdi_world_compare(world, (tdi_State){0}, (tdi_State){.bytes = "no", .size = 2}, &found, 1) >= 0,
        "not a saved Tandem world");
    td_snapshot_destroy(before);
    td_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_smallest_part_that_differs_is_named),
        cmocka_unit_test(entities_come_by_slot_and_then_singletons),
        cmocka_unit_test(order_handles_and_pending_messages_count),
        cmocka_unit_test(an_enum_out_of_range_is_shown_as_its_number),
        cmocka_unit_test(long_values_are_cut_and_damaged_bytes_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
