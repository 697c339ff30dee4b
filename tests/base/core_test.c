#include "support/test.h"

#include <stdio.h>

TEST(an_error_can_wrap_the_last_one) {
    assert_false(td_error_set("expected %d", 3));
    td_error_set("level.json:%d: %s", 14, td_error());
    assert_string_equal(td_error(), "level.json:14: expected 3");
    td_error_clear();
    assert_string_equal(td_error(), "");
}

static void keep_line(td_LogLevel level, const char *line, void *user) {
    snprintf(user, 64, "%d %s", level, line);
}

TEST(the_log_passes_on_lines_from_its_level_up) {
    char kept[64] = "";
    td_log_redirect(TD_LOG_WARNING, keep_line, kept);
    td_log(TD_LOG_WARNING, "low on %s", "fuel");
    td_log(TD_LOG_INFO, "ignored");
    td_log_redirect(TD_LOG_INFO, NULL, NULL);
    assert_string_equal(kept, "2 low on fuel");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_error_can_wrap_the_last_one),
        cmocka_unit_test(the_log_passes_on_lines_from_its_level_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
