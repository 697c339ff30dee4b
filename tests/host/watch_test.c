#include "host/reload/excerpt.h"
#include "host/reload/watch.h"
#include "saving.h"

#define MS UINT64_C(1000000)
#define TEXT "local one = 1\nlocal two = 2\n"

static tdi_Watch watch;
static uint64_t now_ns;
static tdi_Saves last;

// Polls for so long by a clock of its own, and counts the reports.
static int reports_in(int ms) {
    int reports = 0;
    for (int i = 0; i < ms; i += 5) {
        tdi_Saves saves = tdi_watch_poll(&watch, now_ns += 5 * MS);
        if (saves.kinds) {
            last = saves;
            reports++;
        }
    }
    return reports;
}

static int begin(void **state) {
    if (make_scratch(state))
        return 1;
    watch = tdi_watch();
    save_by_rename("a.lua", TEXT);
    save_by_rename("b.lua", TEXT);
    tdi_watch_add(&watch, IN_SCRATCH("a.lua"), 1, tdi_watch_date());
    tdi_watch_add(&watch, IN_SCRATCH("b.lua"), 2, tdi_watch_date());
    return reports_in(1000);
}

static int end(void **state) {
    tdi_watch_free(&watch);
    return remove_scratch(state);
}

TEST(each_save_is_reported_once_however_it_is_made) {
    for (int i = 0; i < 6; i++) {
        (i % 3 ? save_by_rename : save_in_place)("a.lua", TEXT);
        assert_int_equal(reports_in(80), 1);
        assert_int_equal(last.kinds, 1);
        assert_string_equal(last.first, IN_SCRATCH("a.lua"));
        assert_int_equal(reports_in(1000), 0);
    }
}

TEST(files_saved_together_are_reported_together) {
    save_by_rename("a.lua", TEXT);
    while (!watch.is_waiting && now_ns < 1000000 * MS)
        assert_int_equal(reports_in(5), 0);
    save_by_rename("b.lua", TEXT);
    assert_int_equal(reports_in(1000), 1);
    assert_true(last.kinds == 3 && last.count == 2);
}

TEST(a_file_that_is_open_for_writing_holds_back_every_save) {
    FILE *file = begin_saving("a.lua", TEXT TEXT);
    if (!tdi_file_is_being_written(IN_SCRATCH("a.lua"))) {
        fclose(file);
        skip(); // this file system has no leases
    }
    save_by_rename("b.lua", TEXT);
    assert_int_equal(reports_in(3000), 0);
    end_saving(file, "a.lua", TEXT);
    assert_false(tdi_file_is_being_written(IN_SCRATCH("a.lua")));
    assert_int_equal(reports_in(80), 1);
    assert_int_equal(last.kinds, 3);
}

TEST(a_writer_that_never_closes_is_not_waited_for_for_ever) {
    FILE *file = begin_saving("a.lua", TEXT);
    int reports = reports_in(11000);
    fclose(file);
    assert_int_equal(reports, 1);
}

TEST(a_file_that_has_shrunk_is_given_time_to_grow) {
    save_in_place("a.lua", "local one = 1\n");
    assert_int_equal(reports_in(400), 0);
    save_in_place("a.lua", TEXT);
    assert_int_equal(reports_in(1000), 1);
    save_in_place("a.lua", "local one = 1\n");
    assert_int_equal(reports_in(600), 1);
}

TEST(a_file_that_is_empty_or_gone_is_no_save) {
    save_in_place("a.lua", "");
    assert_int_equal(reports_in(5000), 0);
    assert_ok(tdi_file_remove(IN_SCRATCH("a.lua")));
    assert_int_equal(reports_in(5000), 0);
    save_by_rename("b.lua", TEXT);
    assert_int_equal(reports_in(80), 1);
    assert_int_equal(last.kinds, 2);
    save_by_rename("a.lua", TEXT);
    assert_int_equal(reports_in(80), 1);
    assert_int_equal(last.kinds, 1);
}

TEST(a_file_may_be_watched_before_it_exists) {
    tdi_watch_add(&watch, IN_SCRATCH("new/c.lua"), 4, tdi_watch_date());
    assert_int_equal(reports_in(1000), 0);
    save_by_rename("new/c.lua", TEXT);
    assert_true(tdi_watch_is_stirring(&watch));
    assert_int_equal(reports_in(80), 1);
    assert_int_equal(last.kinds, 4);
    assert_false(tdi_watch_is_stirring(&watch));
}

TEST(a_save_between_reading_and_watching_is_not_missed) {
    tdi_FileInfo read;
    save_by_rename("c.lua", TEXT);
    assert_ok(tdi_file_info(IN_SCRATCH("c.lua"), &read));
    save_by_rename("c.lua", TEXT);
    tdi_watch_add(&watch, IN_SCRATCH("c.lua"), 4, read.modified_ns);
    assert_int_equal(reports_in(1000), 1);
}

static tdi_Excerpt excerpt_for(const char *before, const char *place) {
    char message[TDI_MAX_PATH];
    assert_ok(tdi_path_format(message, "%s%s/%s", before, scratch, place));
    return tdi_excerpt_find(message, scratch);
}

TEST(an_excerpt_shows_the_lines_around_the_place) {
    put_text("sub/c.lua", "\xef\xbb\xbfone\r\ntwo\r\n\tthree\tcolumns\r\nfour\r\nfive\r\nsix\r\n");
    tdi_Excerpt excerpt = excerpt_for("tick 3: ", "sub/c.lua:3: it broke");
    assert_true(excerpt.first == 1 && excerpt.count == 5 && excerpt.culprit == 3);
    assert_string_equal(excerpt.lines[0], "one");
    assert_string_equal(excerpt.lines[2], "    three   columns");
    excerpt = excerpt_for("", "sub/c.lua:6:12: error");
    assert_true(excerpt.first == 4 && excerpt.count == 3);
    assert_int_equal(excerpt_for("", "sub/c.lua:7: 'end' expected near <eof>").count, 3);
    static const char *const nowhere[] = {"sub/c.lua:8: x", "sub/c.lua:0: x",          "sub/c.lua: x",
                                          "sub/c.lua",      "sub/c.lua:2147483647: x", "absent.lua:1: x",
                                          "sub:1: x"};
    for (int i = 0; i < TD_COUNT(nowhere); i++)
        assert_int_equal(excerpt_for("", nowhere[i]).count, 0);
}

TEST(a_long_line_is_cut_between_characters) {
    char text[1000] = "x";
    for (int i = 0; i < 300; i++)
        memcpy(text + 1 + (ptrdiff_t)i * 3, "試", sizeof "試");
    put_text("c.lua", text);
    tdi_Excerpt excerpt = excerpt_for("", "c.lua:1: x");
    assert_in_range(strlen(excerpt.lines[0]), TDI_EXCERPT_WIDTH - 10, TDI_EXCERPT_WIDTH - 1);
    assert_int_equal(strlen(excerpt.lines[0]) % 3, 1);
}

#define WATCH_TEST(name) cmocka_unit_test_setup_teardown(name, begin, end)

int main(void) {
    const struct CMUnitTest tests[] = {
        WATCH_TEST(each_save_is_reported_once_however_it_is_made),
        WATCH_TEST(files_saved_together_are_reported_together),
        WATCH_TEST(a_file_that_is_open_for_writing_holds_back_every_save),
        WATCH_TEST(a_writer_that_never_closes_is_not_waited_for_for_ever),
        WATCH_TEST(a_file_that_has_shrunk_is_given_time_to_grow),
        WATCH_TEST(a_file_that_is_empty_or_gone_is_no_save),
        WATCH_TEST(a_file_may_be_watched_before_it_exists),
        WATCH_TEST(a_save_between_reading_and_watching_is_not_missed),
        SCRATCH_TEST(an_excerpt_shows_the_lines_around_the_place),
        SCRATCH_TEST(a_long_line_is_cut_between_characters),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
