#include "world/kit.h"

static size_t collection_bytes(const td_World *world) {
    td_MemoryUse uses[32];
    int count = td_memory_use(td_world_memory(world), uses, TD_COUNT(uses));
    for (int i = 0; i < count; i++)
        if (strcmp(uses[i].tag, "collections") == 0)
            return uses[i].used;
    return SIZE_MAX;
}

TEST(a_list_follows_a_plain_array) {
    td_World *world = kit_world(NULL);
    td_List list;
    assert_ok(td_value_init(world, td_list_of(world, TD_I32), &list));
    int32_t model[1000] = {0};
    int count = 0;
    td_Random random = td_random_stream(1);
    for (int32_t round = 0; round < 900; round++) {
        int index = td_random_int(&random, 0, count);
        if (index < count && td_random_chance(&random, 0.3F)) {
            assert_ok(td_list_remove(world, &list, index));
            memmove(model + index, model + index + 1, (--count - index) * sizeof *model);
        } else {
            // Half the values are the list's own, which growing and shifting move.
            bool own = count && round % 2;
            int source = own ? td_random_int(&random, 0, count - 1) : 0;
            int32_t value = own ? model[source] : round;
            assert_ok(td_list_insert(world, &list, index, own ? (int32_t *)list.items + source : &value));
            memmove(model + index + 1, model + index, (count++ - index) * sizeof *model);
            model[index] = value;
        }
        assert_int_equal(list.count, count);
        assert_memory_equal(list.items, model, count * sizeof *model);
    }
    td_world_destroy(world);
}

TEST(a_map_keeps_insertion_order_through_removals) {
    td_World *world = kit_world(NULL);
    td_Map map;
    assert_ok(td_value_init(world, td_map_of(world, TD_I16, TD_F64), &map));
    struct {
        int16_t key;
        double value;
    } model[200] = {0};
    int count = 0;
    td_Random random = td_random_stream(2);
    for (int round = 0; round < 5000; round++) {
        int16_t key = (int16_t)td_random_int(&random, -100, 99);
        int at = 0;
        while (at < count && model[at].key != key)
            at++;
        assert_int_equal(td_map_get(world, &map, &key) != NULL, at < count);
        if (td_random_chance(&random, round % 1000 < 500 ? 0.2F : 0.8F)) {
            assert_int_equal(td_map_remove(world, &map, &key), at < count);
            if (at < count)
                memmove(model + at, model + at + 1, (--count - at) * sizeof *model);
        } else {
            assert_ok(td_map_put(world, &map, &key, &(double){round}));
            model[at].key = key;
            model[at].value = round;
            count += at == count;
        }
        int seen = 0;
        for (td_MapCursor entry = {0}; td_map_next(world, &map, &entry); seen++)
            assert_true(*(const int16_t *)entry.key == model[seen].key &&
                        *(double *)entry.value == model[seen].value);
        assert_true(seen == count && map.count == count);
    }
    td_world_destroy(world);
}

TEST(a_set_of_text_takes_borrowed_keys_and_removal_in_a_loop) {
    td_World *world = kit_world(NULL);
    td_Type type = td_set_of(world, TD_TEXT);
    td_Set set;
    assert_ok(td_value_init(world, type, &set));
    assert_ok(td_value_parse(world, type, "[\"key\", \"a rather long rope\", \"\", \"map\"]", &set));
    assert_ok(td_map_put(world, &set, &(td_Text){"keyring", 3}, NULL));
    assert_non_null(td_map_get(world, &set, &(td_Text){0}));
    for (td_MapCursor entry = {0}; td_map_next(world, &set, &entry);)
        if (((const td_Text *)entry.key)->length != 3)
            assert_true(td_map_remove(world, &set, entry.key));
    assert_string_equal(text_of(world, type, &set), "[\"key\", \"map\"]");
    assert_ok(td_map_clear(world, &set));
    assert_string_equal(text_of(world, type, &set), "[]");
    td_world_destroy(world);
}

TEST(a_resized_grid_keeps_its_cells_in_place) {
    td_World *world = kit_world(NULL);
    td_Type type = td_grid_of(world, TD_TEXT);
    td_Grid grid;
    assert_ok(td_value_init(world, type, &grid));
    assert_ok(td_value_parse(world, type, "[[\"a\", \"b\"], [\"c\", \"d\"]]", &grid));
    assert_ok(td_grid_resize(world, &grid, 1, 3));
    assert_string_equal(text_of(world, type, &grid), "[[\"a\"], [\"c\"], [\"\"]]");
    assert_ok(td_grid_resize(world, &grid, 2, 1));
    assert_string_equal(text_of(world, type, &grid), "[[\"a\", \"\"]]");
    assert_ok(td_grid_resize(world, &grid, 5, 0));
    assert_true(grid.width == 0 && grid.count == 0);
    td_world_destroy(world);
}

TEST(text_can_be_appended_to_itself) {
    td_World *world = kit_world(NULL);
    td_Text text;
    assert_ok(td_value_init(world, TD_TEXT, &text));
    assert_string_equal(td_text(&text), "");
    assert_ok(td_text_set(world, &text, "ab"));
    for (int i = 0; i < 3; i++)
        assert_ok(td_text_append(world, &text, td_text(&text)));
    assert_string_equal(td_text(&text), "abababababababab");
    assert_ok(td_text_set(world, &text, td_text(&text) + 13));
    assert_string_equal(td_text(&text), "bab");
    td_world_destroy(world);
}

TEST(components_own_their_collections_and_give_them_back) {
    td_World *world = kit_world(NULL);
    size_t empty = collection_bytes(world);
    int32_t items[] = {4, 5};
    td_Entity first = td_spawn(world, 0), others[100];
    assert_ok(td_add(world, first, BAG, &(Bag){{items, 2}}));
    items[0] = 0;
    spawn_monsters(world, TD_COUNT(others), others);
    for (int i = 0; i < TD_COUNT(others); i++) {
        assert_ok(td_add(world, others[i], BAG, td_get(world, i ? others[i - 1] : first, BAG)));
        assert_ok(td_list_push(world, &((Bag *)td_get_mut(world, others[i], BAG))->items, &i));
    }
    assert_ok(td_add(world, first, BAG, td_get(world, first, BAG)));
    assert_string_equal(text_of(world, BAG, td_get(world, first, BAG)), "{items: [4, 5]}");
    assert_string_equal(text_of(world, BAG, td_get(world, others[2], BAG)), "{items: [4, 5, 0, 1, 2]}");
    assert_true(collection_bytes(world) > empty);
    for (int i = 0; i < TD_COUNT(others); i++)
        assert_ok(i % 2 ? td_despawn(world, others[i]) : td_remove(world, others[i], BAG));
    assert_ok(td_despawn(world, first));
    assert_int_equal(collection_bytes(world), empty);
    td_world_destroy(world);
}

TEST(a_copy_is_equal_and_apart) {
    td_World *world = kit_world(NULL);
    td_Type type = td_map_of(world, TD_U8, BAG);
    size_t empty = collection_bytes(world);
    td_Map a, b;
    assert_ok(td_value_init(world, type, &a) && td_value_init(world, type, &b));
    assert_ok(td_value_parse(world, type, "{2: {items: [1]}, 1: {}}", &a) &&
              td_value_copy(world, type, &b, &a));
    assert_true(td_value_equal(world, type, &a, &b));
    assert_ok(td_list_resize(world, &((Bag *)td_map_get(world, &b, &(uint8_t){2}))->items, 2));
    assert_false(td_value_equal(world, type, &a, &b));
    assert_string_equal(text_of(world, type, &b), "{2: {items: [1, 0]}, 1: {items: []}}");
    td_value_free(world, type, &a);
    td_value_free(world, type, &b);
    assert_int_equal(collection_bytes(world), empty);
    td_world_destroy(world);
}

TEST(misused_collections_are_refused) {
    td_World *world = kit_world(NULL);
    td_List list, by_hand = {0};
    td_Grid grid;
    assert_ok(td_value_init(world, td_list_of(world, DAMAGE), &list) &&
              td_value_init(world, td_grid_of(world, TD_U8), &grid));
    assert_refused(td_list_push(world, &by_hand, NULL), "not made by the engine");
    assert_refused(td_list_remove(world, &list, 0), "list<Damage> is empty");
    assert_refused(td_list_insert(world, &list, 1, NULL), "is 1; expected 0 to 0");
    assert_refused(td_list_push(world, &list, &(Damage){-1}), "Damage.amount is -1");
    assert_refused(td_list_resize(world, &list, TD_MAX_ELEMENTS + 1), "expected at most 67108864");
    assert_refused(td_grid_resize(world, &grid, 100000, 100000), "10000000000 elements");
    assert_refused(td_grid_resize(world, &grid, -1, 1), "-1 by 1");
    td_Entity entity = td_spawn(world, 0);
    assert_refused(td_add(world, entity, BAG, &(Bag){{NULL, 3}}), "3 elements at a null address");
    assert_ok(td_list_push(world, &list, NULL));
    assert_refused(td_add(world, entity, BAG, &(Bag){list}), "another type");
    assert_false(td_has(world, entity, BAG));
    td_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_list_follows_a_plain_array),
        cmocka_unit_test(a_map_keeps_insertion_order_through_removals),
        cmocka_unit_test(a_set_of_text_takes_borrowed_keys_and_removal_in_a_loop),
        cmocka_unit_test(a_resized_grid_keeps_its_cells_in_place),
        cmocka_unit_test(text_can_be_appended_to_itself),
        cmocka_unit_test(components_own_their_collections_and_give_them_back),
        cmocka_unit_test(a_copy_is_equal_and_apart),
        cmocka_unit_test(misused_collections_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
