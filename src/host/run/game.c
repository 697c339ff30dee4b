#include "host/run/game.h"

#include "base/assets/manager.h"
#include "base/core/fill.h"
#include "base/platform/thread.h"
#include "sim/scene/tools.h"
#include "sim/world/world.h"
#include "tandem/animation.h"
#include "tandem/debug.h"
#include "tandem/game.h"

#include <stdio.h>
#include <stdlib.h>

#define MAX_RULE_SECONDS 3

static void end_world(tdi_Game *game) {
    tdi_script_free(game->script);
    td_world_destroy(game->world);
    tdi_lua_destroy(game->lua);
    *game = (tdi_Game){game->manifest};
}

bool tdi_game_clear(tdi_Game *game, const tdi_RunOptions *options) {
    end_world(game);
    td_WorldOptions world = game->manifest->world;
    world.seed = options->seed;
    world.simd = options->simd;
    world.assets = options->assets;
    game->world = td_world_create(&world);
    if (!game->world)
        return td_error_set("%s: %s", game->manifest->path, td_error());
    if (options->prepare_world)
        options->prepare_world(game->world, options->prepare_user);
    return tdi_manifest_declare_actions(game->manifest, game->world);
}

tdi_Game *tdi_game_create(tdi_Manifest *manifest, const tdi_RunOptions *options) {
    tdi_Game *game = manifest ? calloc(1, sizeof *game) : NULL;
    if (!game) {
        if (manifest)
            td_error_set("%s: out of memory", manifest->folder);
        tdi_manifest_free(manifest);
        return NULL;
    }
    game->manifest = manifest;
    if (tdi_game_clear(game, options))
        return game;
    tdi_game_destroy(game);
    return NULL;
}

void tdi_game_destroy(tdi_Game *game) {
    if (!game)
        return;
    char error[TD_MAX_ERROR];
    snprintf(error, sizeof error, "%s", td_error());
    end_world(game);
    tdi_manifest_free(game->manifest);
    free(game);
    td_error_set("%s", error);
}

void *tdi_game_entry(const tdi_Game *game, const char *name) {
    return game->library ? tdi_library_symbol(game->library, name) : NULL;
}

bool tdi_game_entry_failed(const tdi_Game *game, const char *entry) {
    return td_error_set("%s: %s() failed: %s", game->manifest->folder, entry,
                        td_error()[0] ? td_error() : "it left no message");
}

static bool call_entry(tdi_Game *game, const char *name, bool required) {
    __typeof__(td_game_declare) *entry = tdi_game_entry(game, name);
    if (!entry)
        return !required || td_error_set("%s: no file under \"sim\" defines bool %s(td_World *world), as "
                                         "<tandem/game.h> declares it",
                                         game->manifest->path, name);
    td_error_clear();
    tdi_FloatMode mode = tdi_float_mode_standard();
    tdi_fill_stack();
    bool ok = entry(game->world);
    tdi_float_mode_restore(mode);
    if (ok && td_error()[0])
        return td_error_set(
            "%s: %s() went on after a call was refused: %s (where that is meant, call td_error_clear())",
            game->manifest->folder, name, td_error());
    return ok || tdi_game_entry_failed(game, name);
}

tdi_LuaOptions tdi_game_lua_options(const tdi_Game *game, const tdi_RunOptions *options) {
    static const uint8_t axes[] = {[TDI_ACTION_BUTTON] = 0, [TDI_ACTION_AXIS] = 1, [TDI_ACTION_VECTOR] = 2};
    const tdi_Manifest *manifest = game->manifest;
    tdi_LuaOptions lua = tdi_lua_defaults();
    lua.folder = manifest->folder;
    lua.jit = !options->no_jit;
    lua.explain = options->explain;
    lua.max_seconds = options->no_jit ? 10 * MAX_RULE_SECONDS : MAX_RULE_SECONDS;
    lua.max_memory = manifest->lua_memory;
    for (int i = 0; i < manifest->action_count; i++)
        lua.action_axes[i] = axes[manifest->actions[i].shape];
    return lua;
}

bool tdi_game_declare_lua(tdi_Game *game, const tdi_RunOptions *options) {
    const tdi_Manifest *manifest = game->manifest;
    tdi_LuaOptions lua = tdi_game_lua_options(game, options);
    game->lua = tdi_lua_create(&lua);
    return game->lua && tdi_lua_declare(game->lua, game->world) &&
           (!manifest->has_lua_view || tdi_lua_check_file(game->lua, TDI_VIEW_FILE));
}

bool tdi_game_declare(tdi_Game *game, tdi_Library *library, const tdi_RunOptions *options) {
    const tdi_Manifest *manifest = game->manifest;
    game->library = library;
    if (!call_entry(game, "td_game_declare", !manifest->has_lua_rules) ||
        ((manifest->has_lua_rules || manifest->has_lua_view) && !tdi_game_declare_lua(game, options)))
        return false;
    if (tdi_assets_next(game->world->foundation->assets, &(int){0}) && !td_animation_install(game->world))
        return false;
    // No edit of the game can mend a wrong filter, so it must not keep a window from loading.
    if (options->log && !td_world_log_bus(game->world, options->log)) {
        if (options->headless)
            return false;
        td_log(TD_LOG_WARNING, "%s", td_error());
    }
    if (options->worker_map && !tdi_worker_map_read(options->worker_map, game->world, &game->worker_map))
        return false;
    if (options->input)
        game->script = tdi_script_read(options->input, manifest, game->world);
    return !options->input || game->script;
}

static bool load_first_scene(const tdi_Game *game) {
    tdi_Listed scene = game->manifest->scene;
    if (!scene.text)
        return true;
    td_Asset file = td_asset_find(game->world->foundation->assets, scene.text);
    if (file && tdi_scene_start(game->world, file))
        return true;
    return td_error_set("%s\n  in the first scene, which %s:%d names", td_error(), TDI_MANIFEST_FILE,
                        scene.line);
}

bool tdi_game_start(tdi_Game *game) {
    return load_first_scene(game) && call_entry(game, "td_game_start", false) &&
           (!game->lua || tdi_lua_start(game->lua));
}
