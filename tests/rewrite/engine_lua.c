#include "rewrite/engine_lua.h"

#include "host/script/rewrite/rewrite.h"
#include "host/script/vm/game.h"
#include "script/kit.h"

#include <lauxlib.h>
#include <stdio.h>

// The source is copied to a block of its exact size, so that a sanitizer sees any read past its end.
static int rewrite(lua_State *lua) {
    size_t size;
    const char *source = luaL_checklstring(lua, 1, &size);
    char *copy = malloc(size ? size : 1);
    assert_ok(copy);
    memcpy(copy, source, size);
    tdi_TextBuilder text = {.allocator = td_system_allocator()};
    bool ok = tdi_rewrite("t.lua", copy, size, &text);
    free(copy);
    if (ok)
        lua_pushlstring(lua, text.data, text.length);
    else
        lua_pushnil(lua);
    lua_pushstring(lua, ok ? NULL : td_error());
    tdi_text_free(&text);
    return 2;
}

// Scripts run on a coroutine. The files are named as the engine's are, so that they do not count as scripts.
static const char runner[] = //
    "local folder, rewrite, name, argument = ...\n"
    "local function load_file(module)\n"
    "    local file = assert(io.open(folder .. module .. '.lua'))\n"
    "    local text = file:read('*a')\n"
    "    file:close()\n"
    "    return assert(loadstring(text, '=' .. module .. '.lua'))\n"
    "end\n"
    "package.loaded.rewrite = rewrite\n"
    "table.insert(package.loaders, 2, load_file)\n"
    "local thread = coroutine.create(load_file(name))\n"
    "local ok, message = coroutine.resume(thread, argument)\n"
    "if not ok then error(debug.traceback(thread, tostring(message)), 0) end\n";

void run_engine_lua(const char *name, const char *argument) {
    Game game;
    assert_ok(game_open(&game, &(GameSetup){.sim = "", .no_start = true}));
    lua_State *lua = game.lua->workers[0]->lua;
    assert_int_equal(luaL_loadbuffer(lua, runner, strlen(runner), "=runner"), 0);
    lua_pushliteral(lua, TANDEM_SOURCE_DIR "/tests/rewrite/");
    lua_pushcfunction(lua, rewrite);
    lua_pushstring(lua, name);
    lua_pushstring(lua, argument);
    bool ok = lua_pcall(lua, 4, 0, 0) == 0;
    if (!ok)
        fprintf(stderr, "%s\n", lua_tostring(lua, -1));
    game_close(&game);
    assert_true(ok);
}
