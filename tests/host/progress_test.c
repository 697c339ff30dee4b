// A live run's data: where it is, and what becomes of the progress when the code changes.
#include "live.h"

#include "base/platform/process.h"
#include "host/saves/run.h"

#define EARNS(NAME, FIELD)                                                           \
    "local P = td.singleton('" NAME "', { " FIELD " = 0 }, { persistent = true })\n" \
    "td.system('earn', function() P." FIELD " = P." FIELD " + 1 print(P." FIELD ") end)\n"

static void open_in(const char *folder) {
    assert_ok(tdi_environment_set("XDG_DATA_HOME", IN_SCRATCH("home")));
    tdi_RunOptions options = {folder, .ticks = UINT64_MAX, .threads = 1, .simd = td_simd_best(),
                              .is_live = true};
    td_log_redirect(TD_LOG_INFO, keep_log, NULL);
    assert_ok(live.run = tdi_run_open(&options));
    assert_ok(live.engine = tdi_run_create_engine(live.run, draw_nothing));
    assert_ok(tdi_saves_tool.open(live.run));
    assert_ok(live.reloader = tdi_reloader_create(live.run, live.engine,
                                                  &(tdi_ViewHooks){open_view, reopen_view, close_view}));
    expect_one_load();
}

static void close_run(void) {
    tdi_reloader_destroy(live.reloader);
    assert_ok(tdi_saves_tool.close(live.run, NULL));
    td_engine_destroy(live.engine);
    tdi_run_close(live.run);
    memset(&live, 0, sizeof live);
}

static const char *frame_after_edit(const char *sim) {
    save_by_rename("sim.lua", sim);
    expect_one_load();
    return next_frame();
}

TEST(no_edit_or_restart_loses_what_was_earned) {
    put_text("game.json", "{\"id\": \"earner\"}");
    save_by_rename("sim.lua", EARNS("Purse", "gold"));
    open_in(scratch);
    assert_string_equal(next_frame(), "1");
    assert_string_equal(next_frame(), "2");
    tdi_reloader_restart(live.reloader);
    expect_one_load();
    assert_string_equal(next_frame(), "3");
    assert_string_equal(frame_after_edit(EARNS("Prse", "gold")), "1");
    assert_string_equal(frame_after_edit(EARNS("Purse", "gold")), "4");
    assert_contains(live.log,
                    "a rewind to before this edit would lose some of the progress; all of it is kept");
    close_run();
    open_in(scratch);
    assert_string_equal(next_frame(), "5");

    assert_string_equal(frame_after_edit(EARNS("Purse", "glod")), "1");
    assert_contains(live.log, "all of it is kept as ");
    char copy[TDI_MAX_PATH];
    const char *path = strstr(live.log, "kept as ") + strlen("kept as ");
    assert_ok(tdi_path_format(copy, "%.*s", (int)strcspn(path, "\n"), path));
    close_run();
    assert_ok(tdi_file_rename(copy, IN_SCRATCH("home/tandem/earner/progress.tdsave")));
    save_by_rename("sim.lua", EARNS("Purse", "gold"));
    open_in(scratch);
    assert_string_equal(next_frame(), "6");
    close_run();
}

TEST(a_migration_can_be_taken_back_by_a_reload) {
    save_by_rename("sim.lua", EARNS("Purse", "gold") "td.migration(2)");
    open_in(scratch);
    assert_string_equal(next_frame(), "1");
    assert_string_equal(frame_after_edit(EARNS("Purse", "gold")), "2");
    assert_contains(live.log, "all of it is kept as ");
    close_run();
}

TEST(a_moved_game_keeps_its_data_and_a_namesake_is_warned) {
    save_by_rename("one/My Game/sim.lua", EARNS("Purse", "gold"));
    open_in(IN_SCRATCH("one/My Game"));
    next_frame();
    close_run();
    assert_ok(tdi_file_info(IN_SCRATCH("home/tandem/my-game/progress.tdsave"), NULL));
    assert_ok(tdi_file_rename(IN_SCRATCH("one"), IN_SCRATCH("moved")));
    open_in(IN_SCRATCH("moved/My Game"));
    assert_string_equal(next_frame(), "2");
    assert_null(strstr(live.log, "shares"));
    close_run();
    save_by_rename("two/My Game/sim.lua", "");
    open_in(IN_SCRATCH("two/My Game"));
    assert_contains(live.log, "shares its saves");
    assert_contains(live.log, "moved/My Game");
    close_run();
}

static void expect_id(const char *json, const char *start, size_t length) {
    put_text("game.json", json);
    tdi_Manifest *manifest = tdi_manifest_read(scratch);
    assert_ok(manifest);
    assert_int_equal(strlen(tdi_game_id(manifest)), length);
    assert_memory_equal(tdi_game_id(manifest), start, strlen(start));
    tdi_manifest_free(manifest);
}

TEST(an_id_is_a_name_that_every_system_takes) {
    put_text("sim.lua", "");
    expect_id("{\"name\": \"Pong 2\"}", "pong-2", 6);
    expect_id("{\"name\": \"../x\"}", "x-", 10);
    expect_id("{\"name\": \"CON\"}", "con-", 12);
    expect_id("{\"name\": \"Дуэль\"}", "game-", 13);
    put_text("game.json", "{\n\"id\": \"../x\"}");
    assert_refused(tdi_manifest_read(scratch), "game.json:2: id is \"../x\"; expected 1 to 63 of a-z");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        LIVE_TEST(no_edit_or_restart_loses_what_was_earned),
        LIVE_TEST(a_migration_can_be_taken_back_by_a_reload),
        LIVE_TEST(a_moved_game_keeps_its_data_and_a_namesake_is_warned),
        LIVE_TEST(an_id_is_a_name_that_every_system_takes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
