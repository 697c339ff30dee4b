#include "support/test.h"

#include "base/core/id_literals.h"
#include "base/platform/thread.h"
#include "tandem/string_id.h"

#include <stdio.h>

#define SIXTY_FOUR "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ+/"

// The definition, one bit of the base at a time.
static td_StringId defined_id(const char *text) {
    uint64_t value = 0, length = strlen(text);
    for (; *text; text++) {
        uint64_t product = 0;
        for (int bit = 45; bit >= 0; bit--)
            product = (2 * product + (TDI_ID_BASE >> bit & 1) * value) % TDI_ID_PRIME;
        value = (product + (unsigned char)*text) % TDI_ID_PRIME;
    }
    return (length < 127 ? length : 127) << 46 | value;
}

TEST(the_compiler_and_the_program_agree_with_the_definition) {
    static const td_StringId ids[] = {TD_ID(""), TD_ID("a"), TD_ID("tank"), TD_ID("größe/戦車"),
                                      TD_ID(SIXTY_FOUR)};
    const char *texts[] = {"", "a", "tank", "größe/戦車", SIXTY_FOUR};
    for (int i = 0; i < TD_COUNT(ids); i++) {
        assert_int_equal(ids[i], defined_id(texts[i]));
        assert_int_equal(td_id(texts[i]), ids[i]);
        assert_string_equal(td_id_text(ids[i]), texts[i]);
    }
    assert_int_equal(ids[0], 0);
    assert_int_equal(ids[2], 322870858606222); // ids are kept in files, so this must never change
    assert_int_equal(td_id_n("tanker", 4), ids[2]);
}

TEST(texts_of_any_length_combine_at_any_place) {
    char text[301] = "";
    for (size_t length = 0; length < 300; length += 1 + length / 40) {
        for (size_t i = 0; i < length; i++)
            text[i] = (char)(255 - (i * 7 + length) % 200);
        td_StringId whole = defined_id(text);
        assert_true(whole < UINT64_C(1) << 53);
        for (size_t cut = 0; cut <= length; cut++) {
            td_StringId head = td_id_hash(text, cut), tail = td_id_hash(text + cut, length - cut);
            assert_int_equal(td_id_append(head, text + cut), whole);
            if (length - cut < 127)
                assert_int_equal(td_id_join(head, tail), whole);
            else
                assert_refused(td_id_join(head, tail), "127 bytes or more");
        }
    }
}

TEST(a_combined_text_is_known_when_its_parts_are) {
    assert_string_equal(td_id_text(td_id_append(td_id("jeep"), "-01")), "jeep-01");
    assert_string_equal(td_id_text(td_id_join(td_id("jeep"), td_id("-02"))), "jeep-02");
    assert_int_equal(td_id_join(TD_ID("ghost"), TD_ID("-01")), TD_ID("ghost-01"));
    assert_null(td_id_text(TD_ID("ghost-01")));
    assert_null(td_id_text(td_id_hash("ghost", 5)));
}

static void count_line(td_LogLevel level, const char *line, void *user) {
    *(int *)user += level == TD_LOG_ERROR && strstr(line, "same string id");
}

TEST(a_collision_names_both_texts_and_is_logged_once) {
    int lines = 0;
    td_log_redirect(TD_LOG_INFO, count_line, &lines);
    td_StringId first = td_id("alaaafaaaaaa"); // the pair was found by lattice reduction
    for (int i = 0; i < 2; i++) {
        td_error_clear();
        assert_int_equal(td_id("aadadadehcdc"), first);
        assert_contains(td_error(), "'aadadadehcdc' and 'alaaafaaaaaa'");
    }
    td_log_redirect(TD_LOG_INFO, NULL, NULL);
    assert_int_equal(lines, 1);
    assert_string_equal(td_id_text(first), "alaaafaaaaaa");
}

TEST(literals_are_found_in_source) {
    tdi_id_remember_literals(
        "f(TD_ID(\"door\"), TD_ID (\n \"key\" ), TD_ID(\"two\" \"parts\"), TD_ID(name), TD_ID(\"cut");
    assert_string_equal(td_id_text(TD_ID("door")), "door");
    assert_string_equal(td_id_text(TD_ID("key")), "key");
    assert_null(td_id_text(TD_ID("two")));
    assert_null(td_id_text(TD_ID("cut")));
}

static void name_things(void *wrong) {
    for (int i = 0; i < 20000; i++) {
        char text[32];
        snprintf(text, sizeof text, "thing-%d", i);
        const char *known = td_id_text(td_id(text));
        *(int *)wrong += !known || strcmp(known, text) != 0 || *td_error();
    }
}

TEST(threads_may_add_the_same_names_at_once) {
    tdi_Thread threads[4];
    int wrong[4] = {0};
    for (int i = 0; i < 4; i++)
        assert_ok(tdi_thread_start(&threads[i], "names", name_things, &wrong[i]));
    for (int i = 0; i < 4; i++)
        tdi_thread_join(&threads[i]);
    assert_int_equal(wrong[0] + wrong[1] + wrong[2] + wrong[3], 0);
}

TEST(misuse_is_refused) {
    assert_refused(td_id(NULL), "td_id: the text is null");
    assert_refused(td_id_n(NULL, 3), "td_id_n: the text is null");
    assert_refused(td_id_hash(NULL, 3), "td_id_hash: the text is null");
    assert_refused(td_id_append(0, NULL), "td_id_append: the text is null");
    assert_refused(td_id_append(UINT64_MAX, "x"), "is not a string id");
    assert_refused(td_id_join(0, UINT64_C(1) << 53), "is not a string id");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_compiler_and_the_program_agree_with_the_definition),
        cmocka_unit_test(texts_of_any_length_combine_at_any_place),
        cmocka_unit_test(a_combined_text_is_known_when_its_parts_are),
        cmocka_unit_test(a_collision_names_both_texts_and_is_logged_once),
        cmocka_unit_test(literals_are_found_in_source),
        cmocka_unit_test(threads_may_add_the_same_names_at_once),
        cmocka_unit_test(misuse_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
