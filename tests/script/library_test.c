// The scripts' standard library against LuaJIT's own, and `require`.
#include "script/kit.h"

#include "support/comma_locale.h"

#include <lauxlib.h>
#include <lualib.h>
#include <unistd.h>

static const char *const PRINT_TO_LIST =
    "lines = {}\n"
    "function print(...)\n"
    "    local parts = {...}\n"
    "    for i = 1, select('#', ...) do parts[i] = tostring(parts[i]) end\n"
    "    lines[#lines + 1] = table.concat(parts, '\\t') .. '\\n'\n"
    "end";

static char *printed_by_luajit(const char *script) {
    lua_State *lua = luaL_newstate();
    luaL_openlibs(lua);
    if (luaL_dostring(lua, PRINT_TO_LIST) || luaL_dostring(lua, "jit.off()") ||
        luaL_loadbuffer(lua, script, strlen(script), "@sim.lua") || lua_pcall(lua, 0, 0, 0) ||
        luaL_dostring(lua, "return table.concat(lines)"))
        fail_msg("%s", lua_tostring(lua, -1));
    char *printed = strdup(lua_tostring(lua, -1));
    lua_close(lua);
    return printed;
}

static void assert_same_lines(const char *actual, const char *expected) {
    int lines = 0, differences = 0;
    for (; *actual && *expected; lines++) {
        int length = (int)strcspn(actual, "\n"), expected_length = (int)strcspn(expected, "\n");
        if ((length != expected_length || memcmp(actual, expected, (size_t)length) != 0) &&
            differences++ < 20)
            print_error("Tandem: %.*s\nLuaJIT: %.*s\n", length, actual, expected_length, expected);
        actual += length + 1;
        expected += expected_length + 1;
    }
    assert_int_equal(differences, 0);
    assert_string_equal(actual, expected);
    assert_true(lines > 10000);
}

static void the_library_agrees_with_luajit(void **state) {
    (void)state;
    char *script = tdi_file_read(TANDEM_SOURCE_DIR "/tests/script/library/agreement.lua", NULL);
    assert_ok(script);
    char *expected = printed_by_luajit(script);
    for (int no_jit = 0; no_jit < 2; no_jit++) {
        Game game;
        assert_ok(game_open(&game, &(GameSetup){script, .no_jit = no_jit}));
        assert_same_lines(game_printed(&game), expected);
        game_close(&game);
    }
    free(expected);
    free(script);
}

static void numbers_ignore_a_decimal_comma(void **state) {
    (void)state;
    enter_comma_locale();
    assert_plays_alike(
        &(GameSetup){"print(0.5, ('%.2f %g'):format(1.25, 2.5), tonumber('1.5') * 2, '0.25' + 1,"
                     "tonumber('1,5'), table.concat({0.75}), 1.5 .. '')"},
        1, "0.5\t1.25 2.5\t3\t1.25\tnil\t0.75\t1.5\n");
    leave_comma_locale();
}

static const char *const MODULES[] = {
    "enemies/bat.lua",
    "print('loading', ...) return {speed = 3}",
    "items/init.lua",
    "return {bat = require 'enemies/bat'}",
    "quiet.lua",
    "local nothing",
    "no.lua",
    "return false",
    "broken.lua",
    "local x = 1\nerror('not today')",
    "unfinished.lua",
    "\nlocal = 1",
    "hen.lua",
    "return require 'egg'",
    "egg.lua",
    "\nrequire 'hen'",
    NULL,
};

static void modules_load_once_by_any_of_their_names(void **state) {
    (void)state;
    const char *sim = "local bat = require 'enemies.bat'\n"
                      "assert(require('items').bat == bat and require 'items.init' == require 'items')\n"
                      "print(require 'quiet', require 'no', pcall(require, 'broken'))\n"
                      "print(pcall(require, 'broken'))\n"
                      "print((pcall(require, 'optional')))\n"
                      "td.system('late', function() print(require('enemies/bat').speed) end)";
    assert_plays_alike(&(GameSetup){sim, MODULES}, 1,
                       "loading\tenemies.bat\n"
                       "true\tfalse\tfalse\tbroken.lua:2: not today\n"
                       "false\tbroken.lua:2: not today\n"
                       "false\n"
                       "3\n");
}

static void assert_message_holds(const char *sim, const char *part) {
    if (!strstr(td_error(), part))
        fail_msg("expected \"%s\" in \"%s\", from:\n%s", part, td_error(), sim);
}

static void a_bad_require_says_why(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"require 'enemies.bta'",
         "sim.lua:1: module 'enemies.bta' not found: the game has no enemies/bta.lua "
         "and no enemies/bta/init.lua; did you mean 'enemies.bat'?"},
        {"require 'Enemies.Bat'", "did you mean 'enemies.bat'?"},
        {"require 'bat'", "did you mean 'enemies.bat'? Modules are named from the game's folder"},
        {"require 'quiet.lua'", "did you mean 'quiet'? Leave out '.lua'"},
        {"require 'hen'", "egg.lua:2: modules require each other in a circle: hen.lua -> egg.lua -> hen.lua"},
        {"require 'sim'", "circle: sim.lua -> sim.lua"},
        {"\n\nrequire 'broken'", "broken.lua:2: not today\n    at broken.lua:2\n    at sim.lua:3"},
        {"pcall(require, 'unfinished')", "unfinished.lua:2:"},
        {"require '../other'", "sim.lua:1: cannot require '../other': scripts cannot reach files outside"},
        {"require '/other'", "outside the game"},
        {"require 'C:other'", "outside the game"},
        {"require 'enemies\\\\bat'", "is not the name of a module"},
        {"require 'quiet\\0'", "sim.lua:1:"},
        {"require ''", "is not the name of a module"},
        {"require 'ffi'", "sim.lua:1: 'ffi' is not available"},
        {"require 'jit.util'", "'jit' is not available"},
        {"require 'vm'", "module 'vm' not found"},
        {"td.system('late', function()\n require 'quiet' end)", "sim.lua:2: module 'quiet' was not loaded"},
        {"local bat = require 'enemies.bat'\nlocal x = bat.sped + 1", "did you mean 'speed'?"},
    };
    for (int i = 0; i < TD_COUNT(cases); i++) {
        Game game;
        assert_false(game_open(&game, &(GameSetup){cases[i][0], MODULES}) && game_step(&game, 1));
        assert_message_holds(cases[i][0], cases[i][1]);
        game_close(&game);
    }
}

static void put(const char *folder, const char *name, const char *text, bool as_link) {
    char path[TDI_MAX_PATH];
    assert_ok(tdi_path_format(path, "%s/%s", folder, name));
    assert_true(as_link ? symlink(text, path) == 0 : tdi_file_write(path, text, strlen(text)));
}

static void links_are_followed_only_inside_the_game(void **state) {
    (void)state;
    char scratch[TDI_MAX_PATH], folder[TDI_MAX_PATH];
    assert_ok(tdi_folder_make_temporary("tandem links", scratch));
    assert_ok(tdi_path_format(folder, "%s/game", scratch) && tdi_folder_make(folder));
    put(scratch, "game2.lua", "print 'outside'", false);
    put(folder, "real.lua", "print 'inside'", false);
    put(folder, "near.lua", "real.lua", true);
    put(folder, "far.lua", "../game2.lua", true);
    put(folder, "up", "..", true);
    const char *const sims[] = {"require 'near'\nrequire 'far'", "require 'near'\nrequire 'up.game2'"};
    for (int i = 0; i < TD_COUNT(sims); i++) {
        Game game;
        put(folder, "sim.lua", sims[i], false);
        assert_false(game_open(&game, &(GameSetup){.folder = folder}));
        assert_message_holds(sims[i], "sim.lua:2: ");
        assert_message_holds(sims[i], "is a link to a file outside the game");
        assert_string_equal(game_printed(&game), "inside\n");
        game_close(&game);
    }
    tdi_folder_remove(scratch);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_library_agrees_with_luajit),
        cmocka_unit_test(numbers_ignore_a_decimal_comma),
        cmocka_unit_test(modules_load_once_by_any_of_their_names),
        cmocka_unit_test(a_bad_require_says_why),
        cmocka_unit_test(links_are_followed_only_inside_the_game),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
