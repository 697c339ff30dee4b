// Worlds that are loaded in chunks around a focus.
#include "scenes/stage.h"

#include "sim/scene/cache.h"

#define LISTED                                                         \
    "{'streaming': {'delay': 5, 'chunks': {"                           \
    " 'west': {'scene': 'assets/field.scene.json', 'size': [10, 10]}," \
    " 'east': {'scene': 'assets/field.scene.json', 'position': [100, 0], 'size': [10, 10]}}}}"
#define FIELD                                                                                                \
    "{'entities': {'coin': {'Transform': {'position': [1, 1]}}, 'key': {'Transform': {}},"                   \
    " 'slime': {'Transform': {'position': [2, 2]}, 'Respawns': {}}, 'dog': {'Transform': {}, 'Health': {}}," \
    " 'chest': {'Transform': {}, 'Remembered': {}, 'Health': {}, 'Enemy': {}, 'Watches': {'target': 'dog'}," \
    "           'children': {'lid': {'Transform': {'position': [0, 1]}}}},"                                  \
    " 'hut': {'scene': 'assets/hut.scene.json'}}}"
#define HUT "{'entities': {'pot': {}, 'pan': {}}}"

static void put(td_World *world, td_Entity entity, float x, float y) {
    assert_ok(td_add(world, entity, TD_TRANSFORM, &(td_Transform){{x, y}, 0, {1, 1}}));
}

static td_Entity add_focus(td_World *world, float x, float y, float radius) {
    td_Entity focus = td_spawn(world, 0);
    put(world, focus, x, y);
    assert_ok(td_add(world, focus, TD_STREAM_FOCUS, &(td_StreamFocus){radius, 5, 1}));
    return focus;
}

static void go(td_World *world, td_Entity focus, float x, int ticks) {
    put(world, focus, x, 5);
    step(world, ticks);
}

static Stage fields(void) {
    return STAGE("world.scene.json", LISTED, "field.scene.json", FIELD, "hut.scene.json", HUT);
}

TEST(chunks_come_after_their_delay_and_go_beyond_the_margin) {
    Stage stage = fields();
    td_World *world = stage.world;
    td_Entity scene = stage_load(&stage, "world.scene.json"), focus = add_focus(world, 5, 5, 20);
    step(world, 1);
    assert_at(world, named(world, scene, "west/coin"), 1, 1);
    go(world, focus, 35, 1);
    assert_true(td_scene_find(world, scene, "west/coin"));
    go(world, focus, 35.1F, 1);
    assert_int_equal(td_entity_count(world), 2);
    go(world, focus, 79.9F, 10);
    assert_false(td_scene_find(world, scene, "east"));
    go(world, focus, 80, 5);
    assert_true(td_scene_find(world, scene, "east") && !td_scene_find(world, scene, "east/coin"));
    step(world, 1);
    assert_at(world, named(world, scene, "east/coin"), 101, 1);

    td_Entity second = add_focus(world, 29, 5, 20);
    step(world, 1);
    assert_false(td_scene_find(world, scene, "west/coin"));
    go(world, second, 10.5F, 1);
    assert_true(td_scene_find(world, scene, "west/coin") && td_scene_find(world, scene, "east/coin"));
    assert_ok(td_despawn(world, scene));
    assert_int_equal(td_entity_count(world), 2);
    stage_close(&stage);
}

TEST(a_chunk_returns_without_its_dead_and_with_what_is_remembered) {
    Stage stage = fields();
    td_World *world = stage.world;
    td_Entity scene = stage_load(&stage, "world.scene.json"), focus = add_focus(world, 5, 5, 20);
    step(world, 1);
    td_Entity west = named(world, scene, "west"), chest = named(world, west, "chest"),
              key = named(world, west, "key");
    assert_ok(td_despawn(world, named(world, west, "coin")) &&
              td_despawn(world, named(world, west, "slime")) &&
              td_despawn(world, named(world, west, "hut/pot")) && td_set_parent(world, key, focus));
    assert_ok(td_add(world, named(world, west, "dog"), HEALTH, &(Health){1, 1}) &&
              td_add(world, chest, HEALTH, &(Health){8, 9}) && td_remove(world, chest, ENEMY) &&
              td_add(world, chest, LABEL, &(Label){{"two\n.lines", 10}}));
    put(world, chest, 0.1F, 7);
    for (int visit = 0; visit < 2; visit++) {
        go(world, focus, 105, 1);
        assert_true(!td_alive(world, chest) && td_alive(world, key) &&
                    td_scene_find(world, scene, "east/coin"));
        size_t size;
        void *save = td_world_save(world, td_system_allocator(), &size);
        assert_ok(td_world_load(world, save, size));
        td_release(td_system_allocator(), save, size, 1);
        go(world, focus, 5, 1);
        west = named(world, scene, "west");
        chest = named(world, west, "chest");
        assert_false(td_scene_find(world, west, "coin") || td_scene_find(world, west, "key") ||
                     td_scene_find(world, west, "hut/pot"));
        assert_true(td_scene_find(world, west, "slime") && td_scene_find(world, west, "hut/pan"));
        assert_int_equal(HP(world, named(world, west, "dog")), 3);
        assert_true(HP(world, chest) == 8 && !td_has(world, chest, ENEMY));
        assert_string_equal(td_text(&GET(Label, world, chest, LABEL)->text), "two\n.lines");
        assert_int_equal(GET(Watches, world, chest, WATCHES)->target, named(world, west, "dog"));
        assert_at(world, named(world, chest, "lid"), 0.1, 8);
    }
    stage_close(&stage);
}

#define CAMP                                                                                             \
    "{'entities': {'slime': {'Respawns': {}, 'prefab': 'assets/slime.prefab.json'},"                     \
    " 'troll': {'Respawns': {}, 'children': {'tooth': {}}},"                                             \
    " 'guard': {'Transform': {'position': [3, 3]}, 'children': {'key': {'Transform': {}, 'Remembered': " \
    "{}}}},"                                                                                             \
    " 'altar': {'Transform': {'position': [8, 8]}}, 'gem': {'Transform': {}, 'Remembered': {}}}}"

TEST(what_respawns_is_whole_and_what_is_remembered_keeps_its_parent) {
    Stage stage = STAGE("world.scene.json", LISTED, "field.scene.json", CAMP, "slime.prefab.json",
                        "{'children': {'eye': {'children': {'pupil': {}}}, 'drip': {'attached': false}}}");
    td_World *world = stage.world;
    td_Entity scene = stage_load(&stage, "world.scene.json"), focus = add_focus(world, 5, 5, 20);
    step(world, 1);
    td_Entity west = named(world, scene, "west"), key = named(world, west, "guard/key"),
              gem = named(world, west, "gem");
    assert_ok(td_set_parent(world, key, 0) && td_set_parent(world, gem, named(world, west, "altar")));
    put(world, key, 4, 6);
    put(world, gem, 0, 1);
    assert_ok(td_despawn(world, named(world, west, "slime")) &&
              td_despawn(world, named(world, west, "guard")) &&
              td_despawn(world, named(world, west, "troll/tooth")));
    go(world, focus, 105, 1);
    go(world, focus, 5, 1);
    west = named(world, scene, "west");
    assert_true(td_scene_find(world, west, "slime/eye/pupil") && td_scene_find(world, west, "slime/drip"));
    assert_false(td_scene_find(world, west, "guard") || td_scene_find(world, west, "troll/tooth"));
    assert_at(world, named(world, west, "guard/key"), 4, 6);
    assert_at(world, named(world, west, "gem"), 8, 9);
    stage_close(&stage);
}

#define CAVE                                                                                          \
    "<map orientation='orthogonal' width='2' height='1' tilewidth='160' tileheight='160'>"            \
    "<properties><property name='Remembered' type='bool' value='true'/></properties>"                 \
    "<tileset firstgid='1' name='t' tilewidth='160' tileheight='160'><tile id='0'/></tileset>"        \
    "<layer name='rock' width='2' height='1'><data encoding='csv'>1,1</data></layer><objectgroup>"    \
    "<object id='1' name='bat' class='Bat' x='32' y='16'><properties><property name='hp' type='int' " \
    "value='7'/>"                                                                                     \
    "<property name='Watches.target' type='object' value='2'/></properties></object>"                 \
    "<object id='2' name='gem' x='0' y='0'/></objectgroup></map>"

TEST(a_map_is_a_chunk_with_its_objects_and_may_keep_its_edits) {
    Stage stage =
        STAGE("cave.tmx", CAVE, "world.scene.json",
              "{'entities': {'home': {'scene': 'assets/cave.tmx', 'Transform': {'position': [-50, 0]}}},"
              " 'streaming': {'chunks': {'cave': {'scene': 'assets/cave.tmx', 'position': [0, 10],"
              "                                   'size': [20, 10]}}}}");
    td_World *world = stage.world;
    td_Entity scene = stage_load(&stage, "world.scene.json"), focus = add_focus(world, 5, 5, 2);
    assert_at(world, named(world, scene, "home/bat"), -48, -1);
    step(world, 1);
    td_Entity bat = named(world, scene, "cave/bat");
    assert_at(world, bat, 2, 9);
    assert_true(HP(world, bat) == 7 &&
                GET(Watches, world, bat, WATCHES)->target == named(world, scene, "cave/gem"));
    assert_ok(td_tilemap_set(world, named(world, scene, "cave/map"), 0, 1, 0, 0) && td_despawn(world, bat));
    go(world, focus, 100, 1);
    assert_false(td_scene_find(world, scene, "cave"));
    go(world, focus, 5, 1);
    td_Entity map = named(world, scene, "cave/map");
    assert_int_not_equal(td_tilemap_get(world, named(world, scene, "home/map"), 0, 1, 0), 0);
    assert_int_not_equal(td_tilemap_get(world, map, 0, 0, 0), 0);
    assert_int_equal(td_tilemap_get(world, map, 0, 1, 0), 0);
    assert_false(td_scene_find(world, scene, "cave/bat"));
    stage_close(&stage);
}

TEST(an_entity_that_follows_the_focus_keeps_its_chunk) {
    Stage stage = fields();
    td_World *world = stage.world;
    td_Entity scene = stage_load(&stage, "world.scene.json"), focus = add_focus(world, 5, 5, 20);
    step(world, 1);
    td_Entity dog = named(world, scene, "west/dog");
    put(world, dog, 50, 5);
    go(world, focus, 55, 40);
    assert_true(td_alive(world, dog));
    go(world, focus, 75, 20);
    assert_false(td_alive(world, dog));
    stage_close(&stage);
}

TEST(a_ring_of_chunks_fails_the_tick) {
    Stage stage =
        STAGE("world.scene.json", LISTED, "field.scene.json",
              "{'streaming': {'chunks': {'back': {'scene': 'assets/world.scene.json', 'size': [9, 9]}}}}");
    stage_load(&stage, "world.scene.json");
    add_focus(stage.world, 5, 5, 20);
    step(stage.world, 1);
    assert_false(td_world_step(stage.world));
    assert_non_null(
        strstr(td_error(), "world.scene.json is a chunk of itself, by way of assets/field.scene.json"));
    stage_close(&stage);
}

#define CUT(extra)                                                                                    \
    "{'streaming': {'chunk_size': 10}, 'entities': {'rules': {'Health': {}},"                         \
    " 'player': {'Transform': {'position': [-5, -5]}, 'StreamFocus': {'radius': 3}},"                 \
    " 'sun': {'Transform': {'position': [900, 0]}, 'resident': true, 'Watches': {'target': 'moon'}}," \
    " 'moon': {'Transform': {'position': [800, 0]}},"                                                 \
    " 'lever': {'Transform': {'position': [-1, -1]}, 'Watches': {'target': 'gate/bar', 'route': "     \
    "['rules']}},"                                                                                    \
    " 'far': {'Transform': {'position': [500, 0]}},"                                                  \
    " 'gate': {'Transform': {'position': [45, -5]}, 'children': {'bar': {}}}" extra "}}"

TEST(the_cook_cuts_a_scene_and_keeps_together_what_refers_to_each_other) {
    Stage stage = STAGE("world.scene.json", CUT(""));
    td_World *world = stage.world;
    td_Entity scene = stage_load(&stage, "world.scene.json");
    assert_int_equal(td_entity_count(world), 5);
    assert_int_equal(GET(Watches, world, named(world, scene, "sun"), WATCHES)->target,
                     named(world, scene, "moon"));
    step(world, 1);
    td_Entity lever = named(world, scene, "lever");
    const Watches *watches = component(world, lever, WATCHES);
    assert_int_equal(watches->target, named(world, scene, "gate/bar"));
    assert_int_equal(*(td_Entity *)watches->route.items, named(world, scene, "rules"));
    assert_false(td_scene_find(world, scene, "far"));

    assert_string_equal(
        stage_change(&stage, "world.scene.json", CUT(", 'new': {'Transform': {'position': [-2, -3]}}")), "");
    assert_at(world, named(world, scene, "new"), -2, -3);
    go(world, named(world, scene, "player"), 505, 1);
    assert_true(td_scene_find(world, scene, "far") && !td_alive(world, lever));

    td_Entity shown = tdi_scene_preview(world, stage_id(&stage, "world.scene.json"));
    assert_true(td_scene_find(world, shown, "far") && td_scene_find(world, shown, "lever"));
    stage_close(&stage);
}

enum {
    CHUNKS = 96,
    PER_CHUNK = 12,
    SIGN_SIZE = 8000,
    WIDTH = 10,
    BUDGET = 900 << 10,
    TICKS = CHUNKS * 5
};

// A row of chunks, each with long signs of its own.
static Stage long_road(void) {
    tdi_TextBuilder text = {td_system_allocator()};
    tdi_text_append(&text, "{'streaming': {'chunk_size': 10, 'delay': 3}, 'entities': {'rules': {}");
    char sign[SIGN_SIZE] = "";
    memset(sign, 'a', sizeof sign - 1);
    for (int i = 0; i < CHUNKS * PER_CHUNK; i++)
        tdi_text_printf(
            &text,
            ",'%d': {'Transform': {'position': [%d, 5]}, 'Health': {'hp': %d}, 'Label': {'text': '%d%s'}}", i,
            i * WIDTH / PER_CHUNK, i, i, sign);
    tdi_text_append(&text, "}}");
    Stage stage = STAGE("road.scene.json", tdi_text_string(&text));
    tdi_text_free(&text);
    return stage;
}

// Picks up what it passes, and adds up what that was worth.
static void walk(td_World *world, const td_Batch *batch) {
    td_Entity walker = *(td_Entity *)batch->user;
    float x = ((td_Transform *)td_get_mut(world, walker, TD_TRANSFORM))->position.x += WIDTH / 5.0F;
    td_Entity passed[4 * PER_CHUNK];
    int count = 0;
    td_Query query = {{td_read(TD_TRANSFORM), td_with(LABEL)}};
    for (td_Batch signs; td_query_next(world, &query, &signs);)
        for (int i = 0; i < signs.count; i++)
            if (((const td_Transform *)td_column(&signs, TD_TRANSFORM))[i].position.x <= x)
                passed[count++] = signs.entities[i];
    while (count--) {
        ((Health *)td_get_mut(world, walker, HEALTH))->hp += HP(world, passed[count]);
        td_despawn(world, passed[count]);
    }
}

static size_t peak_of_scenes(const td_World *world) {
    td_MemoryUse uses[32];
    int count = td_memory_use(td_world_memory(world), uses, TD_COUNT(uses));
    while (strcmp(uses[--count].tag, "scenes") != 0) {
    }
    return uses[count].peak;
}

static uint64_t walk_the_road(const Stage *stage, int threads, uint32_t slow_ms) {
    td_Assets *assets = tdi_assets_create(&(tdi_AssetOptions){.budget = BUDGET, .slow_ms = slow_ms});
    td_WorldOptions options = td_world_defaults();
    options.jobs = threads ? td_jobs_create(threads) : NULL;
    assert_ok(tdi_assets_mount(assets, stage->game->result->packs, stage->game->result->pack_count, NULL));
    tdi_assets_set_jobs(assets, options.jobs);
    td_World *world = stage_world(assets, &options);
    td_Entity walker = add_focus(world, 0, 5, 15);
    assert_ok(td_add(world, walker, HEALTH, &(Health){0}) &&
              td_system(world, &(td_SystemDef){"walk", walk, &walker, .alone = true}) &&
              tdi_scene_start(world, stage_id(stage, "road.scene.json")));
    for (int tick = 0; tick < TICKS; tick++) {
        step(world, 1);
        tdi_assets_tidy(assets);
        assert_in_range(td_entity_count(world), 3, 4 * PER_CHUNK);
    }
    assert_int_equal(HP(world, walker), CHUNKS * PER_CHUNK * (CHUNKS * PER_CHUNK - 1) / 2);
    assert_in_range(tdi_assets_loading(assets).peak, PER_CHUNK * SIGN_SIZE, BUDGET);
    assert_in_range(peak_of_scenes(world), 1, IDLE_SCENES_LIMIT * 3 / 2);
    uint64_t hash = td_world_hash(world);
    td_world_destroy(world);
    tdi_assets_set_jobs(assets, NULL);
    tdi_assets_destroy(assets);
    td_jobs_destroy(options.jobs);
    return hash;
}

TEST(a_walk_across_ten_times_the_budget_stays_within_it_however_slow_the_loads) {
    Stage stage = long_road();
    uint64_t size = 0;
    const tdi_AssetEntry *entry;
    for (int i = 0; (entry = tdi_assets_next(stage.game->assets, &i));)
        size += entry->size;
    assert_true(size >= 10 * BUDGET);
    uint64_t hash = walk_the_road(&stage, 0, 0);
    assert_int_equal(walk_the_road(&stage, 1, 2), hash);
    assert_int_equal(walk_the_road(&stage, 2, 0), hash);
    assert_int_equal(walk_the_road(&stage, 4, 2), hash);
    stage_close(&stage);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(chunks_come_after_their_delay_and_go_beyond_the_margin),
        cmocka_unit_test(a_chunk_returns_without_its_dead_and_with_what_is_remembered),
        cmocka_unit_test(what_respawns_is_whole_and_what_is_remembered_keeps_its_parent),
        cmocka_unit_test(a_map_is_a_chunk_with_its_objects_and_may_keep_its_edits),
        cmocka_unit_test(an_entity_that_follows_the_focus_keeps_its_chunk),
        cmocka_unit_test(a_ring_of_chunks_fails_the_tick),
        cmocka_unit_test(the_cook_cuts_a_scene_and_keeps_together_what_refers_to_each_other),
        cmocka_unit_test(a_walk_across_ten_times_the_budget_stays_within_it_however_slow_the_loads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
