// Random scripts must do what real coroutines do (machine/reference.lua), however the world is copied
// meanwhile. TANDEM_SCRIPT_SEEDS sets the number of games, and TANDEM_SCRIPT_SEED the first.
#include "script/kit.h"

#include "host/script/machine/machine.h"
#include "tandem/snapshot.h"

#include <lauxlib.h>
#include <lualib.h>

#define FOLDER TANDEM_SOURCE_DIR "/tests/script/machine"
#define TICKS 70

// Leaves what it printed in `game`.
typedef void Way(Game *game, const GameSetup *setup);

static void play_straight(Game *game, const GameSetup *setup) {
    (void)setup;
    assert_ok(game_step(game, TICKS));
}

static void play_with_rollbacks(Game *game, const GameSetup *setup) {
    (void)setup;
    td_Snapshot *snapshot = td_snapshot_create(game->world);
    for (int tick = 0; tick < TICKS; tick++) {
        tdi_TextBuilder kept = game->printed;
        game->printed = (tdi_TextBuilder){.allocator = kept.allocator};
        assert_ok(td_snapshot_update(snapshot, game->world) && game_step(game, 1 + tick % 2));
        tdi_text_free(&game->printed);
        game->printed = kept;
        assert_ok(td_world_restore(game->world, snapshot) && game_step(game, 1));
    }
    td_snapshot_destroy(snapshot);
}

static void move_state(const Game *from, Game *to) {
    size_t size;
    void *bytes = td_world_save(from->world, td_system_allocator(), &size);
    assert_ok(bytes && td_world_load(to->world, bytes, size));
    td_release(td_system_allocator(), bytes, size, 1);
}

// Every other tick is played by another world with VMs of its own, which starts empty.
static void play_with_saves(Game *game, const GameSetup *setup) {
    GameSetup empty = *setup;
    empty.no_start = true;
    Game other;
    assert_ok(game_open(&other, &empty));
    for (int tick = 0; tick < TICKS; tick += 2) {
        assert_ok(game_step(game, 1));
        move_state(game, &other);
        assert_ok(game_step(&other, 1));
        tdi_text_append(&game->printed, game_printed(&other));
        tdi_text_clear(&other.printed);
        move_state(&other, game);
    }
    game_close(&other);
}

// For Lua: the compiled text, or nil and the message.
static int compile(lua_State *lua) {
    size_t size;
    const char *source = luaL_checklstring(lua, 1, &size);
    tdi_TextBuilder out = {.allocator = td_system_allocator()};
    if (tdi_compile_scripts("sim.lua", source, size, &out))
        lua_pushstring(lua, tdi_text_string(&out));
    else
        lua_pushnil(lua);
    lua_pushstring(lua, td_error());
    tdi_text_free(&out);
    return 2;
}

static void call_lua(lua_State *lua, int argument_count, int seed) {
    if (lua_pcall(lua, argument_count, 1, 0) != 0)
        fail_msg("seed %d: %s", seed, lua_tostring(lua, -1));
}

// Returns the number of lines that each way printed.
static int play_seed(lua_State *lua, int seed) {
    static Way *const ways[] = {play_straight, play_with_rollbacks, play_with_saves};
    lua_getfield(lua, 1, "make");
    lua_pushinteger(lua, seed);
    lua_pushinteger(lua, TICKS);
    call_lua(lua, 2, seed);
    uint64_t hash = 0;
    int lines = 0;
    for (int way = 0; way < TD_COUNT(ways); way++) {
        GameSetup setup = {lua_tostring(lua, 2), .threads = (seed + way) % 3 ? 1 : 3,
                           .no_jit = (seed + way) % 2};
        Game game;
        if (!game_open(&game, &setup))
            fail_msg("seed %d: %s\n%s", seed, td_error(), setup.sim);
        ways[way](&game, &setup);
        lua_getfield(lua, 1, "check");
        lua_pushstring(lua, game_printed(&game));
        call_lua(lua, 1, seed);
        lines = (int)lua_tointeger(lua, -1);
        hash = way ? hash : td_world_hash(game.world);
        assert_int_equal(td_world_hash(game.world), hash);
        game_close(&game);
    }
    lua_settop(lua, 1);
    return lines;
}

static int setting(const char *name, int otherwise) {
    const char *text = getenv(name);
    return text ? (int)strtol(text, NULL, 10) : otherwise;
}

TEST(random_scripts_do_what_coroutines_do) {
    lua_State *lua = luaL_newstate();
    luaL_openlibs(lua);
    assert_int_equal(luaL_loadfile(lua, FOLDER "/trial.lua"), 0);
    lua_pushstring(lua, FOLDER);
    lua_pushcfunction(lua, compile);
    call_lua(lua, 2, 0);
    int first = setting("TANDEM_SCRIPT_SEED", 1), lines = 0;
    int count = setting("TANDEM_SCRIPT_SEEDS", IS_EMULATED ? 1 : 6);
    for (int seed = first; seed < first + count; seed++)
        lines += play_seed(lua, seed);
    lua_getfield(lua, 1, "refused");
    int refused = (int)lua_tointeger(lua, -1);
    print_message("%d games, %d lines of trace, %d careless scripts refused\n", count, lines, refused);
    assert_true(lines > 50 * count && refused > 0);
    lua_close(lua);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(random_scripts_do_what_coroutines_do)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
