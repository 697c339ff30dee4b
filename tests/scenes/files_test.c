// What the files say, and what is wrong in them.
#include "scenes/stage.h"

#include "base/assets/kinds/scene.h"
#include "sim/scene/cache.h"
#include "sim/scene/members.h"
#include "support/fuzz.h"

#include <stdio.h>

#define SWORD                                                                                    \
    "{'version': 1, 'Transform': {'position': [1, 2]}, 'Label': {'text': 'iron'},\n"             \
    " 'Watches': {'target': '..'},\n"                                                            \
    " 'children': {'gem': {'Transform': {'position': [0, 1]}, 'Health': {'hp': 1, 'most': 5},\n" \
    "                      'Watches': {'target': '.'}}}}"
#define KNIGHT                                                                                              \
    "{'Transform': {}, 'Health': {'hp': 7, 'most': 8}, 'Enemy': {},\n"                                      \
    " 'Watches': {'target': 'sword/gem', 'route': ['shield', '../door', '/door']},\n"                       \
    " 'children': {'sword': {'prefab': 'assets/sword.prefab.json', 'Transform': {'position': {'x': 3}}},\n" \
    "              'shield': {'Transform': {}}}}"
#define CASTLE                                                                                              \
    "{'version': 1, 'properties': {'music': 'calm'}, 'entities': {\n"                                       \
    " 'door': {'Transform': {'position': [4, 0]}, 'Watches': {'target': 'guard/sword', 'scores': {'twin': " \
    "5, 'bat': 6}}},\n"                                                                                     \
    " 'sword': {'class': 'Health', 'properties': {'hp': 4, 'Label.text': 'x', 'far': [1, 2]}},\n"           \
    " 'guard': {'prefab': 'assets/knight.prefab.json', 'Transform': {'position': [10, 0]},\n"               \
    "   'Health': {'hp': 5}, 'Enemy': null, 'Label': {'text': 'captain'},\n"                                \
    "   'children': {'shield': null, 'hat': {'Watches': {'target': 'sword'}},\n"                            \
    "                'sword': {'children': {'gem': {'Health': {'hp': 9}}}}}},\n"                            \
    " 'twin': {'prefab': 'assets/knight.prefab.json'},\n"                                                   \
    " 'bat': {'prefab': 'Bat', 'Health': {'most': 6}, 'Enemy': null}}}"

static Stage castle(void) {
    return STAGE("sword.prefab.json", SWORD, "knight.prefab.json", KNIGHT, "castle.scene.json", CASTLE);
}

TEST(overrides_reach_into_nested_prefabs) {
    Stage stage = castle();
    td_World *world = stage.world;
    td_Entity scene = stage_load(&stage, "castle.scene.json"), guard = named(world, scene, "guard");
    assert_string_equal(game_problems(stage.game), "");
    assert_int_equal(td_entity_count(world), 12);
    assert_memory_equal(component(world, guard, HEALTH), (&(Health){5, 8}), sizeof(Health));
    assert_false(td_has(world, guard, ENEMY));
    assert_string_equal(td_text(&GET(Label, world, guard, LABEL)->text), "captain");
    assert_memory_equal(component(world, named(world, guard, "sword/gem"), HEALTH), (&(Health){9, 5}),
                        sizeof(Health));
    assert_at(world, named(world, scene, "guard/sword/gem"), 10 + 3, 2 + 1);
    assert_false(td_scene_find(world, scene, "guard/shield"));
    const td_Children *children = component(world, guard, TD_CHILDREN);
    td_Entity expected[] = {named(world, guard, "sword"), named(world, guard, "hat")};
    assert_int_equal(children->entities.count, 2);
    assert_memory_equal(children->entities.items, expected, sizeof expected);

    assert_int_equal(HP(world, named(world, scene, "twin")), 7);
    assert_int_equal(HP(world, named(world, scene, "twin/sword/gem")), 1);
    assert_true(td_has(world, named(world, scene, "twin"), ENEMY));
    assert_memory_equal(component(world, named(world, scene, "bat"), HEALTH), (&(Health){2, 6}),
                        sizeof(Health));
    assert_false(td_has(world, named(world, scene, "bat"), ENEMY));
    stage_close(&stage);
}

static const Watches *watches(const td_World *world, td_Entity scene, const char *name) {
    return component(world, named(world, scene, name), WATCHES);
}

TEST(a_name_is_read_in_the_file_that_has_it) {
    Stage stage = castle();
    td_World *world = stage.world;
    td_Entity scene = stage_load(&stage, "castle.scene.json"), door = named(world, scene, "door");
    assert_int_equal(watches(world, scene, "door")->target, named(world, scene, "guard/sword"));
    assert_int_equal(watches(world, scene, "guard/hat")->target, named(world, scene, "sword"));
    assert_int_equal(watches(world, scene, "twin")->target, named(world, scene, "twin/sword/gem"));
    assert_int_equal(watches(world, scene, "twin/sword")->target, named(world, scene, "twin"));
    assert_int_equal(watches(world, scene, "twin/sword/gem")->target, named(world, scene, "twin/sword"));
    assert_memory_equal(watches(world, scene, "guard")->route.items, ((td_Entity[]){0, door, door}),
                        3 * sizeof door);
    const int32_t *score =
        td_map_get(world, &watches(world, scene, "door")->scores, &(td_Entity){named(world, scene, "bat")});
    assert_true(score && *score == 6);

    td_Entity lone = stage_load(&stage, "knight.prefab.json");
    assert_memory_equal(watches(world, lone, "")->route.items,
                        ((td_Entity[]){named(world, lone, "shield"), 0, 0}), 3 * sizeof door);
    stage_close(&stage);
}

TEST(classes_and_properties_set_what_they_match) {
    Stage stage =
        STAGE("a.scene.json",
              "{'properties': {'music': 'calm'}, 'entities': {"
              " 'a': {'class': 'Bat', 'properties': {'most': 9, 'mood': 'sly', 'Enemy': false, 'angle': 1}},"
              " 'b': {'class': 'Health', 'properties': {'hp': 1, 'Transform.position.y': 2, 'Sensor': true}},"
              " 'c': {'class': 'Tree', 'properties': {'target': 'a', 'Watches': {}, 'Label': 'oak',"
              "                                       'Leaves.count': 3, 'hp': 8}}}}");
    td_World *world = stage.world;
    td_Entity scene = stage_load(&stage, "a.scene.json");
    td_Entity a = named(world, scene, "a"), b = named(world, scene, "b"), c = named(world, scene, "c");
    assert_memory_equal(component(world, a, HEALTH), (&(Health){2, 9}), sizeof(Health));
    assert_true(!td_has(world, a, ENEMY) && GET(td_Transform, world, a, TD_TRANSFORM)->angle == 0);
    assert_true(HP(world, b) == 1 && td_has(world, b, TD_SENSOR));
    assert_at(world, b, 0, 2);
    assert_true(watches(world, c, "")->target == a && !td_has(world, c, HEALTH));
    assert_string_equal(td_text(&GET(Label, world, c, LABEL)->text), "oak");

    td_Description said;
    assert_ok(td_scene_describe(world, c, &said));
    assert_string_equal(said.name, "c");
    assert_string_equal(said.kind, "Tree");
    assert_int_equal(td_data_integer(td_data_member(said.properties, "Leaves.count"), 0), 3);
    assert_ok(td_scene_describe(world, scene, &said));
    assert_string_equal(td_data_text(td_data_member(said.properties, "music"), ""), "calm");
    assert_refused(td_scene_describe(world, td_spawn(world, 0), &said), "is from no scene");
    stage_close(&stage);
}

TEST(every_mistake_against_the_types_has_its_file_and_line) {
    Stage stage = STAGE("p.prefab.json", "{\n'Health': {'hp': -1}}", "level.scene.json",
                        "{'entities': {\n"
                        "'a': {'Body': {'mass': -2,\n"
                        "               'bogus': 1}},\n"
                        "'b': {'Helth': {}, 'Parent': {}},\n"
                        "'c': {'Watches': {'target': 'nobody'}, 'prefab': 'Bta'},\n"
                        "'d': {'properties': {'Health.hpp': 1}},\n"
                        "'e': {'prefab': 'assets/p.prefab.json'}, 'f': {'prefab': 'assets/p.prefab.json'}}}");
    const char *found = stage_check(&stage, "level.scene.json");
    assert_contains(found, "assets/level.scene.json:2: Body.mass is -2; expected 0");
    assert_contains(found, "level.scene.json:3: td.Body has no field 'bogus'");
    assert_contains(found, "level.scene.json:4: there is no component \"Helth\"; did you mean 'Health'?");
    assert_contains(found, "level.scene.json:4: td.Parent is kept by the engine");
    assert_contains(found, "level.scene.json:5: Watches.target: \"nobody\" names no entity");
    assert_contains(found, "level.scene.json:5: the game declares no prefab \"Bta\"");
    assert_contains(found, "level.scene.json:6: Health has no field 'hpp'; did you mean 'hp'?");
    assert_contains(found, "assets/p.prefab.json:2: Health.hp is -1; expected 0 or more");
    td_Asset level = stage_id(&stage, "level.scene.json");
    assert_int_equal(tdi_scene_check(stage.world, level, NULL, NULL), 8);

    uint64_t hash = td_world_hash(stage.world);
    assert_refused(tdi_scene_start(stage.world, level), "Health.hp is -1");
    assert_int_equal(td_world_hash(stage.world), hash);
    td_Entity shown = tdi_scene_preview(stage.world, level);
    assert_int_equal(HP(stage.world, named(stage.world, shown, "e")), 3);
    stage_close(&stage);
}

TEST(every_mistake_in_the_form_has_its_file_and_line) {
    Stage stage = STAGE("new.scene.json", "{'version': 2}", "a.scene.json",
                        "{'entities': {\n"
                        "'a/b': {},\n"
                        "'b': {'Health': 3, 'attached': 1},\n"
                        "'c': {'prefab': 'assets/gone.prefab.json'},\n"
                        "'d': {'prefab': 'assets/new.scene.json', 'children': {'x': null}},\n"
                        "'e': [], 'f': {'scene': 'assets/a.scene.json'}},\n"
                        "'streaming': {'delay': -1, 'chunks': {'n': {'size': [1, 1]}}}, 'entitys': 1}");
    static const char *const expected[] = {
        "new.scene.json:1: the version is 2; expected 1",
        "a.scene.json:2: a name is \"a/b\"",
        "a.scene.json:3: \"Health\" is 3; expected a component's fields",
        "a.scene.json:3: \"attached\" is 1; expected true or false",
        "a.scene.json:4: ",
        "a.scene.json:5: \"prefab\" is \"assets/new.scene.json\"; expected a .prefab.json",
        "a.scene.json:5: there is no entity \"x\" to remove",
        "a.scene.json:6: \"e\" is a list of 0; expected an entity",
        "a.scene.json:6: assets/a.scene.json places itself",
        "a.scene.json:7: \"delay\" is -1; expected 0 to 3600",
        "a.scene.json:7: a chunk needs \"scene\" and \"size\"",
        "a.scene.json:7: the scene has the unknown key \"entitys\"; did you mean 'entities'?",
    };
    for (int i = 0; i < TD_COUNT(expected); i++)
        assert_contains(game_problems(stage.game), expected[i]);
    stage_close(&stage);
}

TEST(cycles_and_explosions_are_refused) {
    TestGame *game = game_create();
    stage_write(game, "a.prefab.json", "{'children': {'b': {'prefab': 'assets/b.prefab.json'}}}");
    stage_write(game, "b.prefab.json", "{\n'prefab': 'assets/a.prefab.json'}");
    assert_cook_fails(
        game, "assets/a.prefab.json",
        "b.prefab.json:2: a prefab holds itself: assets/a.prefab.json -> assets/b.prefab.json -> "
        "assets/a.prefab.json");
    for (int i = 0; i < 30; i++) {
        char name[32], text[200];
        snprintf(name, sizeof name, "%d.prefab.json", i);
        snprintf(text, sizeof text,
                 "{'children': {'l': {'prefab': 'assets/%d.prefab.json'}, 'r': {'prefab': "
                 "'assets/%d.prefab.json'}}}",
                 i - 1, i - 1);
        stage_write(game, name, i ? text : "{}");
    }
    assert_cook_fails(game, "assets/29.prefab.json",
                      "20.prefab.json:1: with its prefabs this holds 2097151 entities");
    game_destroy(game);

    Stage stage = STAGE("a.scene.json", "{'entities': {'b': {'scene': 'assets/b.scene.json'}}}",
                        "b.scene.json", "{'entities': {\n'a': {'scene': 'assets/a.scene.json'}}}");
    assert_contains(stage_check(&stage, "a.scene.json"), "b.scene.json:2: assets/a.scene.json places itself");
    assert_refused(tdi_scene_start(stage.world, stage_id(&stage, "a.scene.json")),
                   "places itself, by way of");
    assert_int_equal(td_entity_count(stage.world), 0);
    stage_close(&stage);
}

TEST(an_asset_of_the_wrong_kind_is_a_mistake) {
    Stage stage = STAGE("t.json", "[1]", "a.scene.json",
                        "{'entities': {'a': {'Sprite': {'image': 'assets/t.json'},\n"
                        "'TileMap': {'map': 'assets/t.json'}}}}");
    const char *found = stage_check(&stage, "a.scene.json");
    assert_contains(found,
                    "a.scene.json:1: Sprite.image is \"assets/t.json\", a table; expected a picture, a");
    assert_contains(found, "a.scene.json:2: TileMap.map is \"assets/t.json\", a table; expected a map");
    td_TileMap map = {stage_id(&stage, "t.json")};
    assert_refused(td_add(stage.world, td_spawn(stage.world, 0), TD_TILE_MAP, &map),
                   "a table; expected a map");
    stage_close(&stage);
}

TEST(assets_are_included_and_a_missing_picture_gets_an_id) {
    Stage stage = STAGE("a.scene.json", "{'entities': {'a': {'Sprite': {'image': 'assets/gone.png'}}}}");
    assert_contains(game_problems(stage.game), "warning: assets/a.scene.json:1:");
    td_Entity a = named(stage.world, stage_load(&stage, "a.scene.json"), "a");
    assert_int_equal(GET(td_Sprite, stage.world, a, TD_SPRITE)->image,
                     tdi_asset_id_for("assets/gone.png", 0));

    stage_write(stage.game, "atlas.tmx",
                "<map orientation='orthogonal' width='1' height='1' tilewidth='8' tileheight='8'/>");
    stage_change(&stage, "a.scene.json", "{'entities': {'a': {'Sprite': {'image': 'assets\\\\atlas.tmx'}}}}");
    assert_int_equal(GET(td_Sprite, stage.world, a, TD_SPRITE)->image, stage_id(&stage, "atlas.tmx"));
    assert_int_equal(tdi_assets_entry(stage.game->assets, stage_id(&stage, "a.scene.json"))->needs[0],
                     stage_id(&stage, "atlas.tmx"));
    stage_close(&stage);
}

#define STREAMED                                                                                        \
    "{'streaming': {'chunk_size': 4, 'delay': 2, 'chunks': {'n': {'scene': 'assets/castle.scene.json'," \
    " 'position': [8, 0], 'size': [4, 4]}}}, 'entities': {'boss': {'Health': {}},"                      \
    " 'a': {'Transform': {'position': '<1, 9>'}, 'Watches': {'target': 'boss', 'route': ['b']}},"       \
    " 'b': {'prefab': 'assets/sword.prefab.json', 'Velocity': {}, 'children': {'c': {'attached': false}}}}}"

TEST(damaged_files_are_refused_or_cook) {
    static const char *const words[] = {"null",
                                        "\"prefab\":\"Bat\",",
                                        "\"children\":",
                                        "../",
                                        "/",
                                        "{}",
                                        "[]",
                                        "\"scene\":\"assets/castle.scene.json\",",
                                        "1e30",
                                        "-",
                                        "\"resident\":true,",
                                        NULL};
    static const char *const cases[][3] = {
        {"assets/castle.scene.json", "assets/castle.scene.json", CASTLE},
        {"assets/castle.scene.json", "assets/knight.prefab.json", KNIGHT},
        {"assets/world.scene.json", "assets/world.scene.json", STREAMED},
    };
    Stage stage = castle();
    td_Random random = td_random_stream(1);
    int cooked = 0, rounds = fuzz_rounds(3000);
    for (int round = 0; round < rounds; round++) {
        const char *const *chosen = cases[round % TD_COUNT(cases)];
        char text[2048];
        size_t size = strlen(chosen[2]);
        for (size_t i = 0; i < size; i++)
            text[i] = (char)(chosen[2][i] == '\'' ? '"' : chosen[2][i]);
        size = fuzz_damage(&random, text, size, sizeof text, words);
        if (game_try(stage.game, chosen[0], chosen[1], text, size))
            cooked++;
        else
            assert_contains(td_error(), "assets/");
    }
    assert_in_range(cooked, rounds / 100, rounds - 1);
    stage_close(&stage);
}

// Whatever the check lets through is bound and landed.
TEST(damaged_cooked_scenes_are_refused_or_load) {
    Stage stage = STAGE("sword.prefab.json", SWORD, "knight.prefab.json", KNIGHT, "castle.scene.json", CASTLE,
                        "world.scene.json", STREAMED);
    static const char *const paths[] = {"assets/castle.scene.json", "assets/knight.prefab.json",
                                        "assets/world.scene.json"};
    td_Random random = td_random_stream(2);
    int accepted = 0, rounds = fuzz_rounds(3000);
    for (int round = 0; round < rounds; round++) {
        const tdi_Asset *whole = game_asset(stage.game, paths[round % TD_COUNT(paths)], TD_ASSET_SCENE);
        char *bytes = memcpy(malloc(whole->size), whole->bytes, whole->size);
        tdi_Asset damaged = {whole->entry, bytes,
                             fuzz_damage(&random, bytes, whole->size, whole->size, NULL)};
        if (tdi_scene_loader.check(whole->entry, bytes, damaged.size)) {
            Bound *bound = tdi_bind(tdi_scenes_vocabulary(stage.world->sim), &damaged);
            assert_ok(bound);
            td_Entity root;
            assert_true(tdi_bound_spawn(stage.world->sim, bound, &(FileSpawn){0}, &root) ||
                        bound->nested.count);
            assert_ok(td_despawn(stage.world, root));
            assert_int_equal(td_entity_count(stage.world), 0);
            tdi_bound_free(bound);
            accepted++;
        }
        free(bytes);
    }
    assert_in_range(accepted, rounds / 100, rounds - 1);
    stage_close(&stage);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(overrides_reach_into_nested_prefabs),
        cmocka_unit_test(a_name_is_read_in_the_file_that_has_it),
        cmocka_unit_test(classes_and_properties_set_what_they_match),
        cmocka_unit_test(every_mistake_against_the_types_has_its_file_and_line),
        cmocka_unit_test(every_mistake_in_the_form_has_its_file_and_line),
        cmocka_unit_test(cycles_and_explosions_are_refused),
        cmocka_unit_test(an_asset_of_the_wrong_kind_is_a_mistake),
        cmocka_unit_test(assets_are_included_and_a_missing_picture_gets_an_id),
        cmocka_unit_test(damaged_files_are_refused_or_cook),
        cmocka_unit_test(damaged_cooked_scenes_are_refused_or_load),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
