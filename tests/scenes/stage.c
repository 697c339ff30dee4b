#include "scenes/stage.h"

#include <stdarg.h>
#include <stdio.h>

td_Type HEALTH, WATCHES, LABEL, ENEMY;

td_World *stage_world(td_Assets *assets, const td_WorldOptions *options) {
    td_WorldOptions chosen = options ? *options : td_world_defaults();
    chosen.assets = assets;
    chosen.max_memory = 256 << 20;
    td_World *world = td_world_create(&chosen);
    assert_ok(world);
    td_Type route = td_list_of(world, TD_ENTITY), scores = td_map_of(world, TD_ENTITY, TD_I32);
    HEALTH = td_component(world, &(td_TypeDef){TD_STRUCT(Health, TD_FIELD(Health, hp, TD_I32, "3", "0.."),
                                                         TD_FIELD(Health, most, TD_I32, "10"))});
    WATCHES = td_component(
        world, &(td_TypeDef){TD_STRUCT(Watches, TD_FIELD(Watches, target, TD_ENTITY),
                                       TD_FIELD(Watches, route, route), TD_FIELD(Watches, scores, scores))});
    LABEL = td_component(world, &(td_TypeDef){TD_STRUCT(Label, TD_FIELD(Label, text, TD_TEXT))});
    ENEMY = td_component(world, &(td_TypeDef){"Enemy"});
    assert_ok(td_prefab(world, "Bat", (td_Value[]){{TD_TRANSFORM}, {ENEMY}, {HEALTH, &(Health){2, 4}}, {0}}));
    return world;
}

static const char *path_of(const char *name, char path[TD_MAX_ASSET_PATH]) {
    snprintf(path, TD_MAX_ASSET_PATH, "assets/%s", name);
    return path;
}

void stage_write(TestGame *game, const char *name, const char *text) {
    tdi_TextBuilder json = {td_system_allocator()};
    for (; *text; text++)
        tdi_text_append_char(&json, (char)(*text == '\'' ? '"' : *text));
    game_write(game, path_of(name, (char[TD_MAX_ASSET_PATH]){0}), tdi_text_string(&json));
    tdi_text_free(&json);
}

Stage stage_open(const char *name, ...) {
    Stage stage = {game_create(), .roots = {td_system_allocator()}, .mistakes = {td_system_allocator()}};
    stage.game->options.forgives_missing = true; // as in a run
    va_list rest;
    va_start(rest, name);
    for (; name; name = va_arg(rest, const char *)) {
        stage_write(stage.game, name, va_arg(rest, const char *));
        tdi_text_printf(&stage.roots, "%sassets/%s", stage.roots.length ? "\n" : "", name);
    }
    va_end(rest);
    game_cook(stage.game, tdi_text_string(&stage.roots));
    stage.world = stage_world(stage.game->assets, NULL);
    return stage;
}

void stage_close(Stage *stage) {
    td_world_destroy(stage->world);
    game_destroy(stage->game);
    tdi_text_free(&stage->roots);
    tdi_text_free(&stage->mistakes);
}

td_Asset stage_id(const Stage *stage, const char *name) {
    if (stage->game->result->error_count)
        fail_msg("%s", game_problems(stage->game));
    return game_id(stage->game, path_of(name, (char[TD_MAX_ASSET_PATH]){0}));
}

td_Entity stage_load(Stage *stage, const char *name) {
    td_Entity scene = tdi_scene_start(stage->world, stage_id(stage, name));
    assert_ok(scene);
    return scene;
}

static void note(const char *message, void *user) {
    tdi_text_printf(user, "%s\n", message);
}

const char *stage_change(Stage *stage, const char *name, const char *text) {
    stage_write(stage->game, name, text);
    tdi_CookResult *result = tdi_cook(&stage->game->options);
    td_Array changed = td_array(td_system_allocator(), sizeof(td_Asset));
    assert_ok(result && !result->problem_count &&
              tdi_assets_mount(stage->game->assets, result->packs, result->pack_count, &changed));
    tdi_cook_result_free(result);
    tdi_text_clear(&stage->mistakes);
    tdi_scenes_follow(stage->world, changed.items, changed.count, note, &stage->mistakes);
    td_array_free(&changed);
    tdi_assets_tidy(stage->game->assets);
    return tdi_text_string(&stage->mistakes);
}

const char *stage_check(Stage *stage, const char *name) {
    tdi_text_clear(&stage->mistakes);
    tdi_scene_check(stage->world, stage_id(stage, name), note, &stage->mistakes);
    return tdi_text_string(&stage->mistakes);
}

td_Entity named(const td_World *world, td_Entity scene, const char *name) {
    td_Entity entity = td_scene_find(world, scene, name);
    if (!entity)
        fail_msg("there is no entity \"%s\"", name);
    return entity;
}

const void *component(const td_World *world, td_Entity entity, td_Type type) {
    const void *value = td_get(world, entity, type);
    assert_ok(value);
    return value;
}

void step(td_World *world, int ticks) {
    while (ticks--)
        assert_ok(td_world_step(world));
}
