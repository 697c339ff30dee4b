#include "support/test.h"

#include "tandem/random.h"
#include "tandem/sort.h"

// An item starts with this, and every further byte is the low byte of `position`.
typedef struct Head {
    int key, position;
} Head;

static Head head_of(const void *item) {
    Head head;
    memcpy(&head, item, sizeof head);
    return head;
}

static int by_key(const void *a, const void *b, void *calls) {
    ++*(int *)calls;
    return head_of(a).key - head_of(b).key;
}

static int by_chance(const void *a, const void *b, void *random) {
    (void)a;
    (void)b;
    return td_random_int(random, -1, 1);
}

// Keys are random below `keys`; with 0 they rise, and with -1 they fall.
static char *make_items(int count, size_t size, int keys, td_Random *random) {
    char *items = malloc((size_t)count * size + 1);
    assert_ok(items);
    for (int i = 0; i < count; i++) {
        Head head = {keys > 0 ? td_random_int(random, 0, keys - 1) : keys == 0 ? i : -i, i};
        memcpy(memset(items + (size_t)i * size, i, size), &head, sizeof head);
    }
    return items;
}

static void assert_same_items(const char *items, int count, size_t size) {
    bool *seen = calloc((size_t)count + 1, 1), whole = seen;
    for (int i = 0; i < count && whole; i++, items += size) {
        int position = head_of(items).position;
        whole = !seen[position] && (size == sizeof(Head) || items[size - 1] == (char)position);
        seen[position] = true;
    }
    free(seen);
    assert_true(whole);
}

static const struct {
    size_t size;
    int count;
} shapes[] = {{8, 0}, {8, 1}, {8, 2}, {8, 3}, {8, 40001}, {13, 9000}, {16, 100}, {1000, 300}, {20000, 37}};

TEST(ties_keep_their_order_at_every_size) {
    static const int key_counts[] = {-1, 0, 1, 5, 1000000};
    td_Random random = td_random_stream(1);
    for (int shape = 0; shape < TD_COUNT(shapes); shape++) {
        for (int kind = 0; kind < TD_COUNT(key_counts); kind++) {
            int count = shapes[shape].count, calls = 0;
            size_t size = shapes[shape].size;
            char *items = make_items(count, size, key_counts[kind], &random);
            assert_true(td_sort(items, count, size, by_key, &calls));
            assert_same_items(items, count, size);
            for (int i = 1; i < count; i++) {
                Head a = head_of(items + (size_t)(i - 1) * size), b = head_of(items + (size_t)i * size);
                assert_true(a.key < b.key || (a.key == b.key && a.position < b.position));
            }
            assert_in_range(calls, 0, key_counts[kind] == 0 ? count : 16 * count);
            free(items);
        }
    }
}

TEST(a_comparison_that_contradicts_itself_loses_nothing) {
    td_Random random = td_random_stream(2);
    for (int shape = 0; shape < TD_COUNT(shapes); shape++) {
        char *items = make_items(shapes[shape].count, shapes[shape].size, 0, &random);
        assert_true(td_sort(items, shapes[shape].count, shapes[shape].size, by_chance, &random));
        assert_same_items(items, shapes[shape].count, shapes[shape].size);
        free(items);
    }
}

TEST(misuse_is_refused) {
    Head items[2] = {{0}};
    assert_true(td_sort(NULL, 0, 8, by_key, NULL));
    assert_refused(td_sort(NULL, 2, 8, by_key, NULL), "td_sort: items is null");
    assert_refused(td_sort(items, -1, 8, by_key, NULL), "the number of items is -1");
    assert_refused(td_sort(items, 2, 0, by_key, NULL), "the item size is 0");
    assert_refused(td_sort(items, 2, 8, NULL, NULL), "compare is null");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ties_keep_their_order_at_every_size),
        cmocka_unit_test(a_comparison_that_contradicts_itself_loses_nothing),
        cmocka_unit_test(misuse_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
