#include "lua/scene.h"

#include "harness.h"
#include "tandem/system.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// As Lua lays them out.
typedef struct Body {
    td_Vec2 position, velocity;
} Body;

typedef struct Mind {
    float health;
    int32_t seed, state;
    float timer;
} Mind;

typedef void Rule(td_Entity entity, Body *body, Mind *mind, float dt);

static void move(td_Entity entity, Body *body, Mind *mind, float dt) {
    (void)entity, (void)mind;
    body->position = td_vec2_add(body->position, td_vec2_scale(body->velocity, dt));
}

static void branchy(td_Entity entity, Body *body, Mind *mind, float dt) {
    int seed = mind->seed = (mind->seed * 75 + 74) % 65537;
    mind->timer -= dt;
    if (mind->state == 0) {
        if (seed < 20000)
            mind->state = 1, mind->timer = 0.05f;
        if (mind->health < 100)
            mind->health += dt;
    } else if (mind->state == 1) {
        move(entity, body, mind, dt);
        if (seed > 50000)
            mind->state = 2;
        else if (mind->timer < 0)
            mind->state = 0;
    } else if (mind->state == 2) {
        mind->health -= 7;
        if (mind->health < 30)
            mind->state = 3;
        else if (seed < 30000)
            mind->state = 1;
    } else {
        move(entity, body, mind, -2 * dt);
        mind->health += 20;
        if (mind->health > 80)
            mind->state = 0;
    }
}

static td_Type body_type, mind_type;

static void call_each(td_World *world, const td_Batch *batch) {
    (void)world;
    Rule *rule = (Rule *)batch->user;
    Body *bodies = td_column_mut(batch, body_type);
    Mind *minds = td_column_mut(batch, mind_type);
    for (int i = 0; i < batch->count; i++)
        rule(batch->entities[i], &bodies[i], &minds[i], batch->dt);
}

static void put_file(const Scene *scene, const char *name, const char *text) {
    char path[TDI_MAX_PATH];
    bench_require(text && tdi_path_format(path, "%s/%s", scene->folder, name) &&
                      tdi_file_write(path, text, strlen(text)),
                  "%s", td_error());
}

static void load_rules(Scene *scene, const Setup *setup) {
    char *game = tdi_file_read(RULES_FOLDER "/game.lua", NULL), text[128];
    bench_require(tdi_folder_make_temporary("tandem-bench", scene->folder), "%s", td_error());
    snprintf(text, sizeof text, "return { rule = '%s', systems = %d }", setup->rule,
             setup->in_c ? 0 : setup->systems);
    put_file(scene, "setup.lua", text);
    put_file(scene, "sim.lua", game);
    free(game);
    tdi_LuaOptions options = tdi_lua_defaults();
    options.folder = scene->folder;
    scene->lua = tdi_lua_create(&options);
    bench_require(scene->lua && tdi_lua_declare(scene->lua, scene->world), "%s", td_error());
}

static void populate(td_World *world, const Setup *setup) {
    for (int i = 0; i < ENTITIES; i++) {
        char group[32];
        snprintf(group, sizeof group, "Group%d", 1 + i % setup->systems);
        td_Entity entity = td_spawn(world, 0);
        Body body = {{(float)(i % 100), (float)(i % 37)}, {(float)(1 + i % 3), (float)(i % 5 - 2)}};
        bench_require(td_add(world, entity, body_type, &body) &&
                          td_add(world, entity, mind_type, &(Mind){100, i * 7919 % 65537}) &&
                          (setup->in_c || td_add(world, entity, td_type_find(world, group), NULL)),
                      "%s", td_error());
    }
}

void scene_open(Scene *scene, const Setup *setup) {
    td_WorldOptions options = td_world_defaults();
    options.undo_interval = 0; // its copy would add the same time to both sides
    options.jobs = scene->jobs = setup->threads > 1 ? bench_jobs_create(setup->threads) : NULL;
    scene->world = td_world_create(&options);
    bench_require(scene->world, "%s", td_error());
    load_rules(scene, setup);
    body_type = td_type_find(scene->world, "Body");
    mind_type = td_type_find(scene->world, "Mind");
    td_SystemDef def = {"rule", call_each, (void *)(strcmp(setup->rule, "move") == 0 ? move : branchy),
                        .each = {td_write(body_type), td_write(mind_type)}};
    bench_require(!setup->in_c || td_system(scene->world, &def), "%s", td_error());
    populate(scene->world, setup);
}

void scene_step(Scene *scene, int ticks) {
    for (int i = 0; i < ticks; i++)
        bench_require(td_world_step(scene->world), "%s", td_error());
}

void scene_close(Scene *scene) {
    td_world_destroy(scene->world);
    tdi_lua_destroy(scene->lua);
    td_jobs_destroy(scene->jobs);
    tdi_folder_remove(scene->folder);
}

double scene_total(const Scene *scene) {
    double total = 0;
    td_Query query = {{td_read(body_type)}};
    for (td_Batch batch; td_query_next(scene->world, &query, &batch);)
        for (int i = 0; i < batch.count; i++)
            total += ((const Body *)td_column(&batch, body_type))[i].position.x;
    return total;
}
