#include "script/kit.h"

#include "tandem/debug.h"

#include <stdio.h>

static void put_file(const Game *game, const char *name, const char *text) {
    char path[TDI_MAX_PATH];
    assert_ok(tdi_path_format(path, "%s/%s", game->folder, name));
    char *slash = strrchr(path, '/');
    *slash = '\0';
    assert_ok(tdi_folder_make(path));
    *slash = '/';
    assert_ok(tdi_file_write(path, text, strlen(text)));
}

static void lay_out(Game *game, const GameSetup *setup) {
    if (setup->folder) {
        assert_ok(tdi_path_format(game->folder, "%s", setup->folder));
        return;
    }
    assert_ok(tdi_folder_make_temporary("tandem game", game->folder));
    game->owns_folder = true;
    if (setup->sim)
        put_file(game, "sim.lua", setup->sim);
    for (const char *const *file = setup->files; file && *file; file += 2)
        put_file(game, file[0], file[1]);
}

static void keep_line(const char *line, size_t length, uint64_t tick, void *user) {
    (void)tick;
    tdi_text_append_n(user, line, length);
    tdi_text_append_char(user, '\n');
}

bool game_open(Game *game, const GameSetup *setup) {
    *game = (Game){.printed = {.allocator = td_system_allocator()}};
    lay_out(game, setup);
    td_WorldOptions world = td_world_defaults();
    world.seed = setup->seed;
    world.assets = setup->assets;
    if (setup->threads > 1) {
        assert_ok(world.jobs = game->jobs = td_jobs_create(setup->threads));
        world.split_seed = 1;
    }
    assert_ok(game->world = td_world_create(&world));
    assert_ok(td_world_set_output(game->world, keep_line, &game->printed));

    tdi_LuaOptions options = tdi_lua_defaults();
    options.folder = game->folder;
    options.jit = !setup->no_jit;
    options.explain = setup->explain;
    options.max_memory = setup->max_memory ? setup->max_memory : options.max_memory;
    options.action_axes[td_action(game->world, "move")] = 2;
    options.action_axes[td_action(game->world, "turn")] = 1;
    td_action(game->world, "confirm");
    assert_ok(game->lua = tdi_lua_create(&options));
    return (!setup->declare || setup->declare(game->world)) && tdi_lua_declare(game->lua, game->world) &&
           (setup->no_start || tdi_lua_start(game->lua));
}

bool game_step(Game *game, int ticks) {
    for (int i = 0; i < ticks; i++)
        if (!td_world_step(game->world))
            return false;
    return true;
}

void game_close(Game *game) {
    td_world_destroy(game->world);
    tdi_lua_destroy(game->lua);
    td_jobs_destroy(game->jobs);
    tdi_text_free(&game->printed);
    if (game->owns_folder)
        tdi_folder_remove(game->folder);
}

const char *game_printed(const Game *game) {
    return tdi_text_string(&game->printed);
}

uint64_t assert_plays_alike(const GameSetup *setup, int ticks, const char *printed) {
    uint64_t hash = 0;
    char *first_printed = NULL;
    for (int way = 0; way < 4; way += IS_EMULATED ? 3 : 1) {
        GameSetup variant = *setup;
        variant.threads = way & 1 ? 3 : 1;
        variant.no_jit = way & 2;
        Game game;
        if (!game_open(&game, &variant) || !game_step(&game, ticks))
            fail_msg("on %d threads with the JIT %s: %s", variant.threads, way & 2 ? "off" : "on",
                     td_error());
        if (way == 0) {
            hash = td_world_hash(game.world);
            first_printed = strdup(game_printed(&game));
        }
        if (hash != td_world_hash(game.world))
            fail_msg("the hash differs on %d threads with the JIT %s", variant.threads,
                     way & 2 ? "off" : "on");
        assert_string_equal(game_printed(&game), printed ? printed : first_printed);
        game_close(&game);
    }
    free(first_printed);
    return hash;
}

void assert_game_fails(const char *sim, int line, const char *part) {
    Game game;
    bool played = game_open(&game, &(GameSetup){sim}) && game_step(&game, 100);
    char message[TD_MAX_ERROR], place[32];
    snprintf(message, sizeof message, "%s", td_error());
    snprintf(place, sizeof place, "sim.lua:%d:", line);
    game_close(&game);
    if (played)
        fail_msg("this game did not fail:\n%s", sim);
    const char *first_place = strstr(message, "sim.lua:");
    if (!first_place || strncmp(first_place, place, strlen(place)) != 0 || !strstr(message, part))
        fail_msg("expected \"%s\" and \"%s\" in \"%s\", from:\n%s", place, part, message, sim);
}
