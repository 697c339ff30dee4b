// What is kept between runs without being asked for: progress and settings.
#include "kit.h"

#include "host/saves/settings.h"

#define assert_text(name, text) assert_file_holds(name, text, strlen(text))

TEST(progress_outlasts_runs_and_loads_and_is_written_only_when_it_changes) {
    open_game();
    assert_string_equal(save("a"), "");
    assert_ok(close_game());
    assert_string_equal(files(), "slot-a.tdsave ");
    open_game();
    unlocks()->level = 5;
    assert_string_equal(load("a"), "");
    assert_int_equal(unlocks()->level, 5);
    assert_ok(close_game());
    open_game();
    assert_int_equal(run_state()->unlocked_at_start, 5);
}

TEST(progress_that_cannot_be_read_is_put_aside) {
    for (int round = 1; round <= 2; round++) {
        put_text("progress.tdsave", round == 1 ? "TDSAVE\r\n\1" : "junk");
        open_game();
        assert_contains(game.log, round == 1 ? "progress.tdsave is cut short" : "is not a Tandem save");
        assert_contains(game.log, round == 1 ? "kept as progress-unreadable-1.tdsave" : "unreadable-2");
        assert_int_equal(unlocks()->level++, 0);
        assert_ok(close_game());
    }
    assert_text("progress-unreadable-1.tdsave", "TDSAVE\r\n\1");
    assert_text("progress-unreadable-2.tdsave", "junk");
    open_game();
    assert_int_equal(unlocks()->level, 1);
}

static bool break_off(td_World *world, td_Old *old, void *user) {
    (void)world, (void)old, (void)user;
    unlocks()->level *= 10;
    return td_error_set("there is no hero");
}

static bool add_one(td_World *world, td_Old *old, void *user) {
    (void)world, (void)old, (void)user;
    return ++unlocks()->level;
}

static void open_version_3(void) {
    declare_game();
    td_SavesOptions options = usual_options();
    assert_ok(td_migration(game.world, 2, break_off, NULL) && td_migration(game.world, 3, add_one, NULL));
    assert_ok((game.saves = td_saves_open(&options)) && td_saves_start(game.saves, game.world));
}

static void earn(int level) {
    unlocks()->level = level;
    assert_ok(close_game());
}

TEST(neither_a_failing_migration_nor_an_older_build_costs_the_progress) {
    open_game();
    earn(5);
    open_version_3();
    assert_int_equal(unlocks()->level, 51);
    assert_contains(game.log, "the migration to version 2 failed: there is no hero");
    assert_contains(files(), "progress-earlier-");
    earn(60);
    open_game();
    assert_contains(game.log, "from a newer version of the game");
    earn(1);
    open_version_3();
    assert_int_equal(unlocks()->level, 60);
}

TEST(the_progress_of_a_newer_engine_or_another_game_is_left_alone) {
    open_game();
    earn(5);
    td_SavesOptions options = usual_options();
    options.game = "other";
    open_game_with(options);
    assert_contains(game.log, "is of another game, 'kit'");
    earn(1);
    open_game();
    assert_int_equal(unlocks()->level, 5);
    assert_ok(close_game());

    static const char newer[] = "TDSAVE\r\n\2\0\0\0and more";
    put_bytes("progress.tdsave", newer, sizeof newer);
    open_game();
    assert_contains(game.log, "from a newer Tandem");
    earn(1);
    assert_file_holds("progress.tdsave", newer, sizeof newer);
}

TEST(what_a_second_copy_has_earned_is_kept) {
    open_game();
    __typeof__(game) first = game;
    open_game();
    earn(7);
    game = first;
    unlocks()->level = 2;
    assert_ok(td_saves_close(game.saves, game.world));
    assert_contains(game.log, "another copy of the game");
    game.saves = NULL;
    assert_ok(close_game() &&
              tdi_file_rename(IN_SCRATCH("progress-other-copy.tdsave"), IN_SCRATCH("progress.tdsave")));
    open_game();
    assert_int_equal(unlocks()->level, 7);
    earn(8);
    assert_string_equal(files(), "progress.tdsave ");
}

TEST(a_save_brings_no_progress_to_a_player_who_has_none) {
    open_game();
    unlocks()->level = 5;
    assert_string_equal(save("a"), "");
    assert_ok(close_game() && tdi_file_remove(IN_SCRATCH("progress.tdsave")));
    open_game();
    assert_string_equal(load("a"), "");
    assert_int_equal(unlocks()->level, 0);
}

TEST(settings_have_defaults_and_come_back) {
    open_game();
    assert_true(td_setting_bool(game.saves, "music", true) &&
                td_setting_number(game.saves, "volume", 1) == 1);
    assert_string_equal(td_setting_text(game.saves, "key.jump", "space"), "space");
    assert_ok(td_setting_reset(game.saves, "volume") && close_game());
    assert_string_equal(files(), "");
    open_game();
    assert_ok(
        td_setting_set_bool(game.saves, "music", false) && td_setting_set_number(game.saves, "volume", 0.1) &&
        td_setting_set_text(game.saves, "name", "\"Zoë\",\n") &&
        td_setting_set_number(game.saves, "huge", 1e19) && td_setting_set_number(game.saves, "gone", 1) &&
        td_setting_reset(game.saves, "gone") && close_game());
    assert_text("settings.json", "{\n  \"format\": 1,\n  \"music\": false,\n  \"volume\": 0.1,\n"
                                 "  \"name\": \"\\\"Zoë\\\",\\n\",\n  \"huge\": 1e19\n}\n");
    open_game();
    assert_true(!td_setting_bool(game.saves, "music", true) &&
                td_setting_number(game.saves, "volume", 1) == 0.1);
    assert_string_equal(td_setting_text(game.saves, "name", ""), "\"Zoë\",\n");
}

TEST(edits_by_hand_and_unknown_keys_stay) {
    put_text("settings.json", "\xef\xbb\xbf{\r\n\"volume\": 2,\r\n\"music\": \"yes\"}\r\n");
    open_game();
    assert_true(td_setting_number(game.saves, "volume", 1) == 2);
    assert_true(td_setting_bool(game.saves, "music", true) && td_setting_bool(game.saves, "music", true));
    assert_contains(game.log, "settings.json:3: music is text; expected true or false");
    assert_ptr_equal(strchr(game.log, '\n'), strrchr(game.log, '\n'));
    put_text("settings.json", "{\"volume\": 3, \"a mod's\": {\"x\": [1, null]}, \"width\": 1}");
    assert_ok(td_setting_set_number(game.saves, "width", 800) && close_game());
    assert_text("settings.json", "{\n  \"format\": 1,\n  \"volume\": 3,\n  \"a mod's\": {\"x\": [1, null]},\n"
                                 "  \"width\": 800\n}\n");
}

TEST(a_broken_file_is_reported_with_its_line_and_kept) {
    static const char *const cases[][2] = {
        {"{\n\"volume\": 2,\n}", "settings.json:3:1: "},
        {"\n[1]", "settings.json:2: the file is a list; expected an object"},
        {"{\"format\": 2, \"volume\": 2}", "for a newer Tandem"}};
    for (int i = 0; i < TD_COUNT(cases); i++) {
        put_text("settings.json", cases[i][0]);
        open_game();
        assert_contains(game.log, cases[i][1]);
        assert_true(td_setting_number(game.saves, "volume", 1) == 1);
        assert_ok(td_setting_set_number(game.saves, "volume", 5));
        assert_true(td_setting_number(game.saves, "volume", 1) == 5);
        assert_ok(close_game());
        assert_text("settings.json", cases[i][0]);
    }
}

TEST(bad_settings_are_refused) {
    open_game();
    assert_refused(td_setting_set_bool(game.saves, "a b", true), "the byte 0x20 after 'a'");
    assert_refused(td_setting_set_bool(game.saves, "format", true), "the file's own");
    assert_refused(td_setting_set_number(game.saves, "a", __builtin_inf()), "expected a finite number");
    assert_refused(td_setting_set_text(game.saves, "a", "\xc3"), "expected UTF-8");
    char name[16];
    for (int i = 0; i < TD_MAX_SETTINGS; i++) {
        snprintf(name, sizeof name, "s%d", i);
        assert_ok(td_setting_set_bool(game.saves, name, true));
    }
    assert_refused(td_setting_set_bool(game.saves, "more", true), "the limit of 1024 settings");
}

TEST(the_console_reads_and_writes_settings_as_text) {
    open_game();
    td_setting_number(game.saves, "volume", 0.5);
    td_setting_text(game.saves, "key", "a");
    assert_refused(tdi_setting_parse(game.saves, "volume", "loud"),
                   "volume cannot be loud; expected a number");
    assert_ok(tdi_setting_parse(game.saves, "key", "1") && tdi_setting_parse(game.saves, "new", "true"));
    tdi_TextBuilder text = {.allocator = td_system_allocator()};
    for (int i = 0; i < tdi_setting_count(game.saves); i++)
        assert_ok(tdi_setting_show(game.saves, tdi_setting_name(game.saves, i), &text));
    assert_string_equal(tdi_text_string(&text), "0.5 (default)\"1\"true");
    assert_refused(tdi_setting_show(game.saves, "volum", &text), "did you mean 'volume'?");
    tdi_text_free(&text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        GAME_TEST(progress_outlasts_runs_and_loads_and_is_written_only_when_it_changes),
        GAME_TEST(progress_that_cannot_be_read_is_put_aside),
        GAME_TEST(neither_a_failing_migration_nor_an_older_build_costs_the_progress),
        GAME_TEST(the_progress_of_a_newer_engine_or_another_game_is_left_alone),
        GAME_TEST(what_a_second_copy_has_earned_is_kept),
        GAME_TEST(a_save_brings_no_progress_to_a_player_who_has_none),
        GAME_TEST(settings_have_defaults_and_come_back),
        GAME_TEST(edits_by_hand_and_unknown_keys_stay),
        GAME_TEST(a_broken_file_is_reported_with_its_line_and_kept),
        GAME_TEST(bad_settings_are_refused),
        GAME_TEST(the_console_reads_and_writes_settings_as_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
