#include "support/test.h"

#include "base/core/text.h"
#include "scarce_allocator.h"

TEST(a_builder_joins_its_parts) {
    ScarceAllocator scarce = scarce_allocator(0);
    tdi_TextBuilder builder = {.allocator = &scarce.allocator};
    assert_string_equal(tdi_text_string(&builder), "");
    tdi_text_append_char(&builder, '<');
    tdi_text_append_f32(&builder, 0.1f);
    tdi_text_append_n(&builder, ", and", 2);
    tdi_text_append_f64(&builder, -2);
    tdi_text_printf(&builder, "> %d%s", 7, "th");
    assert_string_equal(builder.data, "<0.1, -2> 7th");
    for (int i = 0; i < 8; i++)
        tdi_text_append(&builder, builder.data);
    tdi_text_printf(&builder, "%5000d", 1);
    assert_int_equal(builder.length, 13 * 256 + 5000);
    assert_int_equal(strlen(builder.data), builder.length);
    assert_memory_equal(builder.data + 13 * 255, "<0.1, -2> 7th  ", 15);
    tdi_text_free(&builder);
    assert_int_equal(scarce.blocks, 0);
}

TEST(a_failure_sticks_until_the_builder_is_cleared) {
    ScarceAllocator scarce = scarce_allocator(0);
    tdi_TextBuilder builder = {.allocator = &scarce.allocator};
    tdi_text_append(&builder, "kept");
    scarce.failure_chance = 1;
    tdi_text_printf(&builder, "%500d", 1);
    tdi_text_append(&builder, "fits");
    assert_true(builder.failed);
    assert_string_equal(td_error(), "no memory today");
    assert_string_equal(builder.data, "kept");
    tdi_text_clear(&builder);
    tdi_text_append(&builder, "anew");
    assert_string_equal(builder.data, "anew");
    tdi_text_free(&builder);
}

TEST(every_code_point_makes_the_round_trip) {
    char bytes[4];
    for (uint32_t point = 0; point <= 0x110000; point++) {
        int size = tdi_utf8_encode(point, bytes);
        bool valid = point < 0xd800 || (point > 0xdfff && point < 0x110000);
        uint32_t back = 0;
        if (valid != (size > 0) ||
            (valid && (tdi_utf8_decode(bytes, (size_t)size, &back) != size || back != point ||
                       tdi_utf8_decode(bytes, (size_t)size - 1, &back) != 0)))
            fail_msg("U+%X", point);
    }
    assert_int_equal(tdi_utf8_encode(0x20ac, bytes), 3);
    assert_memory_equal(bytes, "€", 3);
    assert_int_equal(tdi_utf8_encode(0x1f600, bytes), 4);
    assert_memory_equal(bytes, "😀", 4);
}

TEST(ill_formed_sequences_end_the_valid_part) {
    static const char *const cases[] = {
        "é\x80",         "é\xc0\xaf",         "é\xc1\xbf",         "é\xe0\x9f\xbf",
        "é\xed\xa0\x80", "é\xf0\x8f\xbf\xbf", "é\xf4\x90\x80\x80", "é\xf8\x88\x80\x80\x80",
        "é\xff",         "é\xe2\x82",         "é\xe2(\xa1"};
    for (int i = 0; i < TD_COUNT(cases); i++)
        assert_int_equal(tdi_utf8_valid_length(cases[i], strlen(cases[i])), 2);
    assert_int_equal(tdi_utf8_valid_length("aé€😀", 10), 10);
}

static const char *choices(const char *wrong, const char *const *names, int count) {
    td_error_set("unknown");
    assert_false(tdi_error_add_choices(wrong, names, count));
    return td_error();
}

TEST(a_wrong_name_gets_the_nearest_and_the_list) {
    const char *names[] = {"single", NULL, "fork-join", "graph"};
    assert_string_equal(choices("grpah", names, 4),
                        "unknown; did you mean 'graph'? Valid: single, fork-join, graph");
    assert_contains(choices("SINGLE", names, 4), "did you mean 'single'?");
    assert_contains(choices("forkjoins", names, 4), "did you mean 'fork-join'?");
    assert_string_equal(choices("banana", names, 4), "unknown. Valid: single, fork-join, graph");
    assert_string_equal(choices(NULL, names, 0), "unknown. Valid: none");
}

TEST(a_long_list_is_cut_but_still_searched) {
    const char *names[500];
    for (int i = 0; i < 500; i++)
        names[i] = i < 499 ? "12345678" : "Velocity";
    assert_contains(choices("velocty", names, 500), "did you mean 'Velocity'?");
    assert_contains(td_error(), "12345678 and 400 more");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_builder_joins_its_parts),
        cmocka_unit_test(a_failure_sticks_until_the_builder_is_cleared),
        cmocka_unit_test(every_code_point_makes_the_round_trip),
        cmocka_unit_test(ill_formed_sequences_end_the_valid_part),
        cmocka_unit_test(a_wrong_name_gets_the_nearest_and_the_list),
        cmocka_unit_test(a_long_list_is_cut_but_still_searched),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
