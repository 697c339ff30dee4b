// A cooked game and a world with a few types, for tests of scenes.
#pragma once

#include "cook/kit.h"
#include "sim/scene/tools.h"
#include "tandem/tandem.h"

typedef struct Health {
    int32_t hp, most;
} Health;

typedef struct Watches {
    td_Entity target;
    td_List route; // of entities
    td_Map scores; // by entity
} Watches;

typedef struct Label {
    td_Text text;
} Label;

// The same in every world of these tests.
extern td_Type HEALTH, WATCHES, LABEL, ENEMY;

// It declares those, and the prefab Bat: a Transform, Enemy and Health { hp = 2 }. Null options are the
// defaults.
td_World *stage_world(td_Assets *assets, const td_WorldOptions *options);

typedef struct Stage {
    TestGame *game;
    td_World *world;
    tdi_TextBuilder roots, mistakes; // a line each
} Stage;

// Writes and cooks files: a name below assets/, its text, and so on up to null. In the text ' stands for ".
Stage stage_open(const char *name, ...);
#define STAGE(...) stage_open(__VA_ARGS__, (const char *)NULL)
void stage_close(Stage *stage);

void stage_write(TestGame *game, const char *name, const char *text);
td_Asset stage_id(const Stage *stage, const char *name);
td_Entity stage_load(Stage *stage, const char *name);

// Changes a file, and has the world follow. Returns the mistakes.
const char *stage_change(Stage *stage, const char *name, const char *text);
const char *stage_check(Stage *stage, const char *name);

// These fail the test where there is no such entity or component.
td_Entity named(const td_World *world, td_Entity scene, const char *name);
const void *component(const td_World *world, td_Entity entity, td_Type type);
#define GET(Type, world, entity, type) ((const Type *)component(world, entity, type))
#define HP(world, entity) (GET(Health, world, entity, HEALTH)->hp)

void step(td_World *world, int ticks);

#define assert_at(world, entity, at_x, at_y)                          \
    do {                                                              \
        const td_Transform *pose = td_world_transform(world, entity); \
        assert_ok(pose);                                              \
        assert_float_equal(pose->position.x, at_x, 1e-4);             \
        assert_float_equal(pose->position.y, at_y, 1e-4);             \
    } while (0)
