// Each container follows a naive model through seeded changes, while its allocator keeps failing.
#include "support/test.h"

#include "scarce_allocator.h"
#include "tandem/containers.h"

#include <limits.h>

enum {
    ROUNDS = 40,
    STEPS = 400,
    KEYS = 200
};

static ScarceAllocator scarce;
static td_Random dice;

static void begin(void) {
    scarce = scarce_allocator(0.3f);
    dice = td_random_stream(1);
}

static void end(void) {
    assert_int_equal(scarce.blocks, 0);
    assert_true(scarce.failures > 0);
}

static int below(int count) {
    return td_random_int(&dice, 0, count - 1);
}

static int int_at(const void *place) {
    assert_ok(place);
    return *(const int *)place;
}

static int compare_ints(const void *a, const void *b, void *calls) {
    if (calls)
        ++*(int *)calls;
    return (int_at(a) > int_at(b)) - (int_at(a) < int_at(b));
}

typedef struct Sequence {
    int items[STEPS + 8], count;
} Sequence;

static void sequence_insert(Sequence *model, int index, int item) {
    for (int i = model->count++; i > index; i--)
        model->items[i] = model->items[i - 1];
    model->items[index] = item;
}

static int sequence_remove(Sequence *model, int index) {
    int item = model->items[index];
    for (model->count--; index < model->count; index++)
        model->items[index] = model->items[index + 1];
    return item;
}

static int sequence_find(const Sequence *model, int item) {
    for (int i = 0; i < model->count; i++)
        if (model->items[i] == item)
            return i;
    return -1;
}

static void sequence_swap_remove(Sequence *model, int index) {
    model->items[index] = model->items[--model->count];
}

static void change_array(td_Array *array, Sequence *model, int fresh) {
    int action = model->count > 0 ? below(8) : 0, index = model->count > 0 ? below(model->count) : 0,
        item = 0;
    if (action < 2 && td_array_push(array, &fresh)) {
        sequence_insert(model, model->count, fresh);
    } else if (action == 2 && td_array_push(array, td_array_at(array, index))) {
        sequence_insert(model, model->count, model->items[index]);
    } else if (action == 3) {
        int to = below(model->count + 1);
        if (td_array_insert(array, to, td_array_at(array, index)))
            sequence_insert(model, to, model->items[index]);
    } else if (action == 4 && td_array_resize(array, model->count + 1)) {
        sequence_insert(model, model->count, 0);
    } else if (action == 5) {
        assert_ok(td_array_remove(array, index));
        sequence_remove(model, index);
    } else if (action == 6) {
        assert_ok(td_array_swap_remove(array, index));
        sequence_swap_remove(model, index);
    } else if (action == 7) {
        assert_ok(td_array_pop(array, &item));
        assert_int_equal(item, sequence_remove(model, model->count - 1));
    }
}

TEST(an_array_follows_its_model) {
    begin();
    td_Array array = td_array(&scarce.allocator, sizeof(int));
    for (int round = 0; round < ROUNDS; round++, td_array_free(&array)) {
        Sequence model = {0};
        assert_false(td_array_pop(&array, NULL));
        for (int step = 1; step < STEPS; step++) {
            change_array(&array, &model, step);
            assert_int_equal(array.count, model.count);
            assert_memory_equal(array.items, model.items, (size_t)model.count * sizeof(int));
        }
    }
    end();
}

TEST(a_ring_follows_its_model) {
    begin();
    td_Ring ring = td_ring(&scarce.allocator, sizeof(int));
    for (int round = 0; round < ROUNDS; round++, td_ring_free(&ring)) {
        Sequence model = {0};
        for (int step = 1; step < STEPS; step++) {
            int action = below(50), item = 0;
            if (action < 20) {
                assert_int_equal(td_ring_pop(&ring, &item), model.count > 0);
                assert_int_equal(item, model.count > 0 ? sequence_remove(&model, 0) : 0);
            } else if (action == 20) {
                td_ring_reserve(&ring, model.count + 3);
            } else {
                const int *source =
                    action < 35 && model.count > 0 ? td_ring_at(&ring, below(model.count)) : &step;
                item = int_at(source);
                if (td_ring_push(&ring, source))
                    sequence_insert(&model, model.count, item);
            }
            assert_int_equal(ring.count, model.count);
            for (int i = 0; i < model.count; i++)
                assert_int_equal(int_at(td_ring_at(&ring, i)), model.items[i]);
        }
    }
    end();
}

typedef struct Linked {
    int number;
    td_Link link;
} Linked;

TEST(a_list_follows_its_model) {
    begin();
    Linked things[6] = {{0}, {1}, {2}, {3}, {4}, {5}};
    td_Link head = {0};
    Sequence model = {0};
    for (int step = 0; step < ROUNDS * STEPS; step++) {
        int thing = below(6), index = sequence_find(&model, thing), to = below(model.count + 1);
        td_Link *link = &things[thing].link;
        assert_int_equal(td_link_remove(link), index >= 0);
        if (index >= 0) {
            sequence_remove(&model, index);
        } else {
            if (below(2))
                assert_ok(td_link_insert_after(to > 0 ? &things[model.items[to - 1]].link : &head, link));
            else
                assert_ok(
                    td_link_insert_before(to < model.count ? &things[model.items[to]].link : &head, link));
            sequence_insert(&model, to, thing);
            assert_refused(td_link_insert_after(&head, link), "already in a list");
        }
        td_Link *forward = NULL, *backward = NULL;
        for (int i = 0; i < model.count; i++) {
            forward = td_link_next(&head, forward);
            backward = td_link_previous(&head, backward);
            assert_int_equal(TD_LINK_OWNER(forward, Linked, link)->number, model.items[i]);
            assert_ptr_equal(backward, &things[model.items[model.count - 1 - i]].link);
        }
        assert_true(!td_link_next(&head, forward) && !td_link_previous(&head, backward));
    }
}

TEST(a_hash_map_follows_its_model) {
    begin();
    for (int round = 0; round < ROUNDS; round++) {
        td_HashMap map = td_hash_map(&scarce.allocator, (size_t)(1 + round % 5) * sizeof(int), sizeof(int));
        Sequence keys = {0}, values = {0};
        for (int step = 1; step < 3 * STEPS; step++) {
            int key[5] = {0}, number = below(5 * round + 1), index = sequence_find(&keys, number),
                action = below(300);
            key[round % 5] = number;
            int *found = td_hash_map_get(&map, key);
            assert_ptr_equal(found, index < 0 ? NULL : td_array_at(&map.values, index));
            if (action == 0) {
                td_hash_map_clear(&map);
                keys.count = values.count = 0;
            } else if (action < 5) {
                td_hash_map_reserve(&map, keys.count + 20);
            } else if (action < 100) {
                assert_int_equal(td_hash_map_remove(&map, key), index >= 0);
                if (index >= 0) {
                    sequence_swap_remove(&keys, index);
                    sequence_swap_remove(&values, index);
                }
            } else if (index >= 0) {
                assert_ptr_equal(td_hash_map_put(&map, key, step % 2 ? &step : NULL), found);
                values.items[index] = step % 2 ? step : values.items[index];
            } else if (td_hash_map_put(&map, key, values.count > 0 ? map.values.items : NULL)) {
                sequence_insert(&keys, keys.count, number);
                sequence_insert(&values, values.count, values.count > 0 ? values.items[0] : 0);
            }
            assert_int_equal(map.keys.count, keys.count);
            assert_memory_equal(map.values.items, values.items, (size_t)values.count * sizeof(int));
        }
        td_hash_map_free(&map);
    }
    end();
}

// The value of the first key that the model has, going from `key` in `direction`; or 0.
static int nearest_value(const int *values, int key, int direction) {
    for (; key >= 0 && key < KEYS; key += direction)
        if (values[key])
            return values[key];
    return 0;
}

static int value_in(td_KeyValue entry) {
    return entry.key ? int_at(entry.value) : 0;
}

TEST(an_ordered_map_follows_its_model) {
    begin();
    td_OrderedMap map = td_ordered_map(&scarce.allocator, sizeof(int), sizeof(int), compare_ints, NULL);
    int values[KEYS] = {0}, count = 0;
    for (int step = 1; step < ROUNDS * STEPS; step++) {
        int key = below(KEYS);
        count -= values[key] != 0;
        if (below(2)) {
            assert_int_equal(td_ordered_map_remove(&map, &key), values[key] != 0);
            values[key] = 0;
        } else if (td_ordered_map_put(&map, &key, &step)) {
            values[key] = step;
        }
        count += values[key] != 0;
        assert_int_equal(map.count, count);
        key = below(KEYS);
        const int *found = td_ordered_map_get(&map, &key);
        assert_int_equal(found ? *found : 0, values[key]);
        assert_int_equal(value_in(td_ordered_map_from(&map, &key)), nearest_value(values, key, 1));
        assert_int_equal(value_in(td_ordered_map_after(&map, &key)), nearest_value(values, key + 1, 1));
        assert_int_equal(value_in(td_ordered_map_before(&map, &key)), nearest_value(values, key - 1, -1));
        assert_int_equal(value_in(td_ordered_map_after(&map, NULL)), nearest_value(values, 0, 1));
        assert_int_equal(value_in(td_ordered_map_before(&map, NULL)), nearest_value(values, KEYS - 1, -1));
    }
    td_ordered_map_free(&map);
    end();
}

TEST(an_ordered_map_stays_balanced) {
    int calls = 0;
    td_OrderedMap set = td_ordered_map(td_system_allocator(), sizeof(int), 0, compare_ints, &calls);
    for (int i = 0; i < 4096; i++)
        assert_ok(td_ordered_map_put(&set, &(int){i % 2 ? i : 8192 - i}, NULL));
    for (int key = 0; key < 6000; key++)
        td_ordered_map_remove(&set, &key);
    for (td_KeyValue entry = {0}; (entry = td_ordered_map_after(&set, entry.key)).key;) {
        calls = 0;
        assert_ptr_equal(td_ordered_map_get(&set, entry.key), entry.key);
        assert_in_range(calls, 1, 14); // an AVL tree of height 15 has at least 1596 nodes
    }
    assert_int_equal(set.count, 1097);
    td_ordered_map_free(&set);
}

TEST(a_heap_follows_its_model) {
    begin();
    td_Heap heap = td_heap(&scarce.allocator, sizeof(int), compare_ints, NULL);
    for (int round = 0; round < ROUNDS; round++, td_heap_free(&heap)) {
        int counts[KEYS] = {0};
        for (int step = 0; step < STEPS; step++) {
            int item = below(KEYS), least = 0;
            while (least < KEYS && counts[least] == 0)
                least++;
            if (below(3)) {
                counts[item] += td_heap_push(&heap, &item);
            } else if (least == KEYS) {
                assert_true(!td_heap_top(&heap) && !td_heap_pop(&heap, &item));
            } else {
                assert_int_equal(int_at(td_heap_top(&heap)), least);
                assert_true(td_heap_pop(&heap, &item) && item == least);
                counts[least]--;
            }
        }
    }
    end();
}

TEST(bit_sets_follow_their_models) {
    begin();
    td_BitSet sets[] = {td_bit_set(&scarce.allocator), td_bit_set(&scarce.allocator)};
    bool models[2][KEYS] = {{false}};
    for (int step = 0; step < ROUNDS * STEPS; step++) {
        int which = below(2), bit = below(1 + below(KEYS)), action = below(40);
        td_BitSet *set = &sets[which], *other = &sets[!which];
        bool *model = models[which];
        if (action > 12) {
            model[bit] |= td_bit_set_add(set, bit);
        } else if (action > 3) {
            assert_int_equal(td_bit_set_remove(set, bit), model[bit]);
            model[bit] = false;
        } else if (action == 3) {
            (bit % 2 ? td_bit_set_clear : td_bit_set_free)(set);
            memset(model, 0, sizeof models[0]);
        } else if ((action == 0   ? td_bit_set_unite
                    : action == 1 ? td_bit_set_intersect
                                  : td_bit_set_subtract)(set, other)) {
            for (int i = 0; i < KEYS; i++)
                model[i] = action == 0 ? model[i] || models[!which][i]
                                       : model[i] && models[!which][i] == (action == 1);
        }
        int count = 0, last = -1;
        for (int i = 0; i < KEYS; i++) {
            if (model[i]) {
                assert_int_equal(td_bit_set_after(set, last), i);
                last = i;
                count++;
            }
        }
        assert_true(td_bit_set_after(set, last) == -1 && td_bit_set_count(set) == count);
        assert_int_equal(td_bit_set_has(set, bit), model[bit]);
    }
    assert_true(td_bit_set_after(&sets[0], INT_MAX) == -1 && !td_bit_set_has(&sets[0], INT_MAX));
    td_bit_set_free(&sets[0]);
    td_bit_set_free(&sets[1]);
    end();
}

TEST(items_are_aligned_for_their_size_and_a_set_needs_no_values) {
    td_Array array = td_array(td_system_allocator(), 256);
    td_OrderedMap map = td_ordered_map(td_system_allocator(), sizeof(int), 128, compare_ints, NULL);
    td_HashMap set = td_hash_map(td_system_allocator(), 3, 0);
    assert_true(td_array_push(&array, NULL) && (uintptr_t)array.items % 256 == 0);
    void *value = td_ordered_map_put(&map, &(int){1}, NULL);
    assert_true(int_at(value) == 0 && (uintptr_t)value % 128 == 0);
    assert_true(td_hash_map_put(&set, "ab", NULL) && td_hash_map_put(&set, "cd", NULL));
    assert_true(td_hash_map_remove(&set, "ab") && !td_hash_map_get(&set, "ab"));
    assert_string_equal(td_hash_map_get(&set, "cd"), "cd");
    td_array_free(&array);
    td_ordered_map_free(&map);
    td_hash_map_free(&set);
}

TEST(misuse_is_refused) {
    td_Allocator *heap = td_system_allocator();
    td_Array array = td_array(heap, 4), sizeless = td_array(heap, 0), homeless = td_array(NULL, 4);
    assert_refused(td_array_at(&array, 0), "td_array_at: index is 0, but there are no items");
    assert_ok(td_array_resize(&array, 3));
    assert_refused(td_array_remove(&array, 3), "index is 3; expected 0 to 2");
    assert_refused(td_array_swap_remove(&array, -1), "index is -1");
    assert_refused(td_array_insert(&array, 4, NULL), "index is 4; expected 0 to 3");
    assert_refused(td_array_resize(&array, -1), "the number of items is -1");
    assert_refused(td_array_reserve(&array, INT_MAX), "expected 0 to 1073741824");
    assert_refused(td_array_push(NULL, NULL), "td_array_push: array is null");
    assert_refused(td_array_push(&sizeless, NULL), "the item size is 0");
    assert_refused(td_array_push(&homeless, NULL), "allocator is null");
    td_array_free(&array);

    td_Ring ring = td_ring(heap, 4);
    td_HashMap map = td_hash_map(heap, 0, 4);
    td_OrderedMap tree = td_ordered_map(heap, 4, 4, NULL, NULL);
    td_Heap queue = td_heap(heap, 4, NULL, NULL);
    td_BitSet set = td_bit_set(heap);
    assert_refused(td_ring_at(&ring, 0), "td_ring_at: index is 0");
    assert_refused(td_hash_map_put(&map, "key", NULL), "td_hash_map_put: the item size is 0");
    assert_refused(td_hash_map_get(&map, NULL), "key is null");
    assert_refused(td_hash_map_reserve(&map, TD_MAX_ITEMS), "the number of keys is 1073741824");
    assert_refused(td_ordered_map_put(&tree, "key", NULL), "compare is null");
    assert_refused(td_heap_push(&queue, "key"), "compare is null");
    assert_refused(td_bit_set_add(&set, -1), "bit is -1; expected 0 or more");
    assert_refused(td_link_remove(NULL), "link is null");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_array_follows_its_model),
        cmocka_unit_test(a_ring_follows_its_model),
        cmocka_unit_test(a_list_follows_its_model),
        cmocka_unit_test(a_hash_map_follows_its_model),
        cmocka_unit_test(an_ordered_map_follows_its_model),
        cmocka_unit_test(an_ordered_map_stays_balanced),
        cmocka_unit_test(a_heap_follows_its_model),
        cmocka_unit_test(bit_sets_follow_their_models),
        cmocka_unit_test(items_are_aligned_for_their_size_and_a_set_needs_no_values),
        cmocka_unit_test(misuse_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
