#include "command.h"

#include "base/platform/file.h"

static char game[TDI_MAX_PATH], pack[TDI_MAX_PATH], patch[TDI_MAX_PATH];

static const char *in_game(const char *name) {
    static char path[TDI_MAX_PATH];
    assert_ok(tdi_path_format(path, "%s/%s", game, name));
    return path;
}

static void put(const char *name, const char *text) {
    assert_ok(tdi_file_write(in_game(name), text, strlen(text)));
}

static int make_game(void **state) {
    (void)state;
    assert_ok(tdi_folder_make_temporary("tandem-cook", game) && tdi_folder_make(in_game("assets")) &&
              tdi_path_format(pack, "%s/build/1.pack", game) &&
              tdi_path_format(patch, "%s/build/2.pack", game));
    put("game.json", "{\n\"include\": [\"assets/*.dat\"]}");
    put("sim.lua", "\nlocal _ = 'assets/items.json'");
    put("assets/items.json", "{\n\n\"note\": \"assets/note.txt\"}");
    put("assets/note.txt", "note");
    put("assets/a.dat", "a");
    put("assets/old.txt", "old");
    put("README.md", "");
    return 0;
}

static int remove_game(void **state) {
    (void)state;
    return !tdi_folder_remove(game);
}

TEST(it_writes_a_pack_and_a_patch) {
    const char *said = tandem(0, "cook", game, "--out", pack, "--threads", "2");
    assert_contains(said, ": 3 compiled and 0 up to date");
    assert_contains(said, "1.pack holds 3 assets");
    assert_contains(said, "1 unused file: assets/old.txt\n");
    assert_null(strchr(said, '\x1b'));
    put("assets/note.txt", "new");
    said = tandem(0, "cook", game, "--out", patch, "--patch", pack, "--profile", "draft");
    assert_contains(said, ": 1 compiled and 2 up to date");
    assert_contains(said, "2.pack holds 1 change in");
}

TEST(it_says_what_is_used_and_why) {
    assert_string_equal(tandem(0, "cook", game, "--unused", "--why", "assets\\note.txt"),
                        "assets/old.txt\n"
                        "sim.lua:2 names assets/items.json\n"
                        "assets/items.json:3 names assets/note.txt\n");
    assert_string_equal(tandem(0, "cook", game, "--why", in_game("assets/a.dat")),
                        "game.json:2 includes assets/a.dat, by the pattern \"assets/*.dat\"\n");
    assert_contains(tandem(1, "cook", game, "--why", "assets/old.txt"), "add it to \"include\"");
}

TEST(with_errors_it_writes_nothing) {
    put("assets/items.json", "{\n\"a\": }");
    const char *said = tandem(1, "cook", game, "--out", pack);
    assert_contains(said, "assets/items.json:2");
    assert_contains(said, "(from sim.lua:2)");
    assert_contains(said, "1 error, so no pack was written");
    assert_true(tdi_file_is_absent(pack));
    assert_contains(tandem(2, "cook", game, "--patch", pack), "--patch needs --out");
}

TEST(a_missing_file_fails_a_cook_but_not_a_run) {
    put("sim.lua", "local G = td.state { p = td.asset 'assets/no.png' }\nlocal _ = 'assets/no.txt'\n"
                   "td.start(function() print('wrote a.csv', G.p == 'assets/no' .. '.png') end)");
    assert_contains(tandem(0, "run", game, "--headless", "--ticks", "1"), "wrote a.csv\ttrue");
    const char *said = tandem(1, "cook", game, "--out", pack);
    assert_contains(said, "error: sim.lua:1: cannot find \"assets/no.png\"");
    assert_contains(said, "error: sim.lua:2: cannot find \"assets/no.txt\"");
    assert_contains(said, "2 errors, so no pack was written");
    put("sim.lua", "local _, icon = 'assets/items.json', 'icons/key.png'");
    put("assets/items.json", "[\"icons/key.png\",\n\"assets/no.png\"]");
    said = tandem(1, "cook", game);
    assert_contains(said, "error: assets/items.json:2: cannot find \"assets/no.png\"");
    assert_contains(said, "have 1 error");
}

TEST(it_checks_scenes_against_the_types) {
    put("sim.lua", "td.component('Health', { hp = 1 })\nlocal _ = 'assets/a.scene.json'");
    put("assets/a.scene.json", "{\"version\": 1, \"entities\": {\"bat\": {\n\"Health\": {\"hq\": 2}}}}");
    assert_contains(tandem(1, "cook", game, "--out", pack), "assets/a.scene.json:2");
    assert_true(tdi_file_is_absent(pack));
    put("sim.lua", "td.component('Health', { hq = 1 })\nlocal _ = 'assets/a.scene.json'");
    assert_contains(tandem(0, "cook", game, "--out", pack), ": 0 compiled");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(it_writes_a_pack_and_a_patch, make_game, remove_game),
        cmocka_unit_test_setup_teardown(it_says_what_is_used_and_why, make_game, remove_game),
        cmocka_unit_test_setup_teardown(it_checks_scenes_against_the_types, make_game, remove_game),
        cmocka_unit_test_setup_teardown(a_missing_file_fails_a_cook_but_not_a_run, make_game, remove_game),
        cmocka_unit_test_setup_teardown(with_errors_it_writes_nothing, make_game, remove_game),
    };
    return cmocka_run_group_tests(tests, isolate, end_isolation);
}
