// Runs Lua so that a chunk takes effect whole or not at all, and a change is told to the run's tools.
#include "host/console/verbs.h"

#include "tandem/snapshot.h"

#include <stdio.h>

#define MAX_CHUNK (1 << 16)

static bool open_lua(tdi_Console *console) {
    if (console->lua || !tdi_console_check_game(console))
        return console->lua;
    const tdi_Game *game = console->run->game;
    tdi_LuaOptions options = tdi_game_lua_options(game, &console->run->options);
    tdi_TextBuilder lost = {.allocator = td_system_allocator()};
    console->lua =
        tdi_lua_console_open(game->lua, &options, tdi_console_world(console), &console->variables, &lost);
    if (console->lua && lost.length)
        console->output(TDI_TONE_NOTE, lost.data, console->user);
    tdi_text_free(&lost);
    return console->lua;
}

static bool undo(td_World *world, const td_Snapshot *before) {
    char error[TD_MAX_ERROR];
    snprintf(error, sizeof error, "%s", td_error());
    if (td_world_restore(world, before))
        return td_error_set("%s", error);
    return td_error_set("%s (and its changes could not be undone: %s)", error, td_error());
}

static bool run_chunk(tdi_Console *console, const char *code) {
    td_World *world = tdi_console_world(console);
    td_Snapshot *before = td_snapshot_create(world);
    if (!before)
        return td_error_set("no copy of the world can be made for undoing Lua: %s", td_error());
    uint64_t hash = td_world_hash(world);
    bool ok = tdi_lua_console_run(console->lua, &console->answer);
    if (td_world_hash(world) != hash)
        ok = ok && tdi_console_check_live(console) ? tdi_console_changed(console, TDI_JUMP_SCRIPT, code)
                                                   : undo(world, before);
    td_snapshot_destroy(before);
    return ok;
}

bool tdi_console_run_lua(tdi_Console *console, const char *code) {
    tdi_TextBuilder *chunk = &console->unfinished;
    if (!chunk->length && tdi_at_end(&code))
        return tdi_expected(code, "Lua, as in: lua td.tick()");
    tdi_text_printf(chunk, "%s%s", chunk->length ? "\n" : "", code);
    bool is_whole = true;
    bool ok = !chunk->failed &&
              (chunk->length <= MAX_CHUNK ||
               td_error_set("the Lua is too long; expected at most %d bytes", MAX_CHUNK)) &&
              open_lua(console) && tdi_lua_console_load(console->lua, chunk->data, &is_whole) &&
              (!is_whole || run_chunk(console, chunk->data));
    if (!ok || is_whole)
        tdi_text_clear(chunk);
    return ok;
}

static void offer(const char *name, void *user) {
    tdi_completion_offer(user, name, "");
}

void tdi_console_complete_lua(tdi_Console *console, const char *at, tdi_Completion *completion) {
    if (open_lua(console))
        tdi_lua_console_names(console->lua, at, offer, completion);
}

const tdi_Verb tdi_lua_verbs[] = {
    {"lua", "CODE", "Run Lua, and show its results; = is short for it", tdi_console_run_lua,
     tdi_console_complete_lua,
     .example = "  = Game.score * 2\n  = td.get(entity \"Ball\", Transform)\n"
                "  lua for e, health in td.query(td.write(Health)) do health.hp = 9 end"},
    {0},
};
