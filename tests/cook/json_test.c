// The cook's reader of JSON against Jansson.
#include "cook/kit.h"
#include "host/files/json.h"
#include "support/fuzz.h"

static const char sample[] = "{\"a\": [0, -0, 12, -9223372036854775808, 1.5, -0.0, 2E+3, 1e-400, "
                             "17976931348623157e292, true, false, null],\n"
                             " \"\\u00e9\\n\": \"\\ud83d\\ude00 \\\"\\\\\\/\", \"\": {}, \"é\": [[], \"\"],\n"
                             " \"many\": {\"a\": 1, \"b\": 2, \"c\": 3, \"d\": 4, \"e\": 5, \"f\": 6, \"g\": "
                             "7, \"h\": 8, \"i\": 9, \"j\": 0,\n"
                             "          \"k\": 1, \"l\": 2, \"m\": 3, \"n\": 4}}";

static void assert_same(const tdi_Node *node, json_t *value) {
    static const td_DataKind kinds[] = {
        [JSON_OBJECT] = TD_DATA_RECORD,   [JSON_ARRAY] = TD_DATA_LIST,  [JSON_STRING] = TD_DATA_TEXT,
        [JSON_INTEGER] = TD_DATA_INTEGER, [JSON_REAL] = TD_DATA_NUMBER, [JSON_TRUE] = TD_DATA_BOOL,
        [JSON_FALSE] = TD_DATA_BOOL,      [JSON_NULL] = TD_DATA_NULL};
    assert_ok(value);
    assert_int_equal(node->kind, kinds[json_typeof(value)]);
    assert_int_equal(node->count, json_array_size(value) + json_object_size(value));
    if (node->kind == TD_DATA_TEXT)
        assert_string_equal(node->text, json_string_value(value));
    if (node->kind == TD_DATA_NUMBER)
        assert_memory_equal(&node->number, &(double){json_real_value(value)}, sizeof(double));
    assert_true(node->kind != TD_DATA_INTEGER || node->integer == json_integer_value(value));
    assert_true(node->kind != TD_DATA_BOOL || node->flag == json_is_true(value));
    for (int i = 0; i < node->count; i++)
        assert_same(node->items[i], node->kind == TD_DATA_LIST ? json_array_get(value, (size_t)i)
                                                               : json_object_get(value, node->items[i]->key));
}

TEST(it_accepts_what_jansson_does_with_the_same_values) {
    static const char *const words[] = {"0",  "9",       "e", ".",  "-", "+",        ",", "\"",
                                        "\\", "\\u0000", " ", "\r", "[", "\"a\":0,", NULL};
    td_Random random = td_random_stream(3);
    int accepted = 0, rounds = fuzz_rounds(5000);
    for (int round = 0; round < rounds; round++) {
        char text[2 * sizeof sample];
        memcpy(text, sample, sizeof sample);
        size_t size =
            round ? fuzz_damage(&random, text, sizeof sample - 1, sizeof text, words) : sizeof sample - 1;
        tdi_Arena arena = tdi_arena(UINT64_MAX);
        tdi_JsonFile json;
        bool is_valid = tdi_json_open_bytes(&json, "a.json", text, size);
        td_error_clear();
        const tdi_Node *node = tdi_node_parse(&arena.allocator, "a.json", text, size);
        assert_int_equal(node != NULL, is_valid);
        if (node)
            assert_same(node, json.root);
        else
            assert_contains(td_error(), "a.json");
        accepted += is_valid;
        tdi_json_close(&json);
        tdi_arena_free(&arena);
    }
    assert_in_range(accepted, rounds / 50, rounds - 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(it_accepts_what_jansson_does_with_the_same_values)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
