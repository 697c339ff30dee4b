#include "studio.h"

static tdi_Identity *identify(void) {
    tdi_RunOptions options = studio_options(NULL);
    tdi_Run *run = open_studio(&options);
    tdi_Identity *identity = tdi_identity_create(run->game, SCRATCH_FILE("far/away/a.tdr", ""));
    assert_ok(identity);
    tdi_run_close(run);
    return identity;
}

static void expect_changes(const tdi_Identity *then, int limit, const char *expected) {
    tdi_Identity *now = identify();
    tdi_TextBuilder lines = {.allocator = td_system_allocator()};
    assert_int_equal(tdi_identity_compare(then, now, limit, &lines) > 0, expected[0] != 0);
    assert_string_equal(tdi_text_string(&lines), expected);
    tdi_text_free(&lines);
    tdi_identity_destroy(now);
}

TEST(it_says_what_changed_in_the_lua_and_the_settings) {
    put_text("game/sim.lua", "require('more')\ntd.component('Hp', { now = 3 })\n");
    put_text("game/more.lua", "td.component('Old', { x = 1 })\n");
    tdi_Identity *then = identify();
    assert_string_equal(then->relative_folder, "../../game");
    put_text("game/sim.lua", "\xef\xbb\xbfrequire('more')\r\ntd.component('Hp', { now = 3 })\r\n");
    put_text("game/view.lua", "-- only the view\n");
    expect_changes(then, 10, "");
    put_text("game/sim.lua",
             "td.component('Hp', { now = 4, most = 5 })\ntd.system('heal', function() end)\n");
    put_text("game/game.json", "{\"tick_rate\": 30}");
    expect_changes(
        then, 10,
        "the setting tick_rate was 60, and is now 30\nmore.lua is no longer used\nsim.lua has changed\n"
        "the type Old is gone\nthe field Hp.most is new\n"
        "the field Hp.now was f64 = 3, and is now f64 = 4\nthe system heal is new\n");
    expect_changes(then, 1, "the setting tick_rate was 60, and is now 30\nand 6 more\n");
    tdi_identity_destroy(then);
}

TEST(it_follows_the_headers_of_the_simulation) {
    put_text("game/sim.lua", "");
    put_text("game/game.json", "{\"c\": {\"sim\": [\"a.c\"]}}");
    put_text("game/a.c", "#include \"parts/a.h\"\nint number = NUMBER;\n");
    put_text("game/parts/a.h", "#define NUMBER 1\n");
    tdi_Identity *then = identify();
    put_text("game/a.c", "#include \"parts/a.h\"\r\nint number = NUMBER;\r\n");
    put_text("game/parts/a.h", "#define NUMBER 2\n");
    expect_changes(then, 10, "parts/a.h has changed\n");
    tdi_identity_destroy(then);
}

TEST(it_tells_a_moved_asset_from_a_new_one) {
    put_text("game/sim.lua", "");
    put_text("game/game.json", "{\"include\": [\"*.txt\"]}");
    put_text("game/b.txt", "moves");
    tdi_Identity *then = identify();
    assert_int_equal(remove(IN_SCRATCH("game/b.txt")), 0);
    put_text("game/a.txt", "moves");
    put_text("game/c.txt", "is another");
    expect_changes(then, 10, "b.txt has moved to a.txt\nc.txt is new\n");
    tdi_identity_destroy(then);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(it_says_what_changed_in_the_lua_and_the_settings),
        SCRATCH_TEST(it_follows_the_headers_of_the_simulation),
        SCRATCH_TEST(it_tells_a_moved_asset_from_a_new_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
