// Spawning, loading, unloading and live changes.
#include "scenes/stage.h"

#include "host/console/edit.h"
#include "sim/scene/members.h"

#define CART                                                                                                \
    "{'Transform': {'position': [50, 50]}, 'Collider': {}, 'Velocity': {}, 'Watches': {'target': 'wheel'}," \
    " 'children': {'lamp': {'Transform': {'position': [0, 1]},"                                             \
    "                       'children': {'moth': {'Transform': {'position': [0, 2]}, 'attached': false}}}," \
    "              'wheel': {'Transform': {'position': [2, 0]}, 'Collider': {}, 'Velocity': {}}}}"
#define ROOM \
    "{'entities': {'a': {'Transform': {'position': [1, 0]}, 'Health': {}}, 'b': {'Label': {'text': 'b'}}}}"

TEST(bodies_in_a_prefab_are_placed_by_its_root_and_move_by_themselves) {
    Stage stage = STAGE("cart.prefab.json", CART);
    td_World *world = stage.world;
    assert_ok(td_physics_install(world));
    td_Transform at = {{10, 20}, TD_PIF / 2, {1, 1}};
    td_Entity cart = td_spawn_file(world, stage_id(&stage, "cart.prefab.json"),
                                   (td_Value[]){{TD_TRANSFORM, &at}, {ENEMY}, {0}});
    td_Entity wheel = named(world, cart, "wheel"), moth = named(world, cart, "lamp/moth");
    assert_true(td_has(world, cart, ENEMY) && GET(Watches, world, cart, WATCHES)->target == wheel);
    assert_at(world, wheel, 10, 22);
    assert_at(world, named(world, cart, "lamp"), 9, 20);
    assert_at(world, moth, 7, 20);
    step(world, 30);
    assert_float_equal(GET(td_Velocity, world, wheel, TD_VELOCITY)->linear.y, -10 * 0.5, 1e-3);
    assert_at(world, moth, 7, 20);
    assert_ok(td_despawn(world, cart));
    assert_int_equal(td_entity_count(world), 0);
    stage_close(&stage);
}

TEST(a_prefab_in_a_scene_takes_its_loose_children_along) {
    Stage stage =
        STAGE("cart.prefab.json", CART, "train.prefab.json",
              "{'children': {'cart': {'prefab': 'assets/cart.prefab.json'}}}", "yard.scene.json",
              "{'entities': {'a': {'prefab': 'assets/cart.prefab.json'},"
              " 'b': {'prefab': 'assets/train.prefab.json'}, 'c': {'prefab': 'assets/cart.prefab.json'}}}");
    td_World *world = stage.world;
    td_Entity yard = stage_load(&stage, "yard.scene.json"), moth = named(world, yard, "a/lamp/moth");
    assert_ok(td_remove(world, moth, TD_SCENE_MEMBER));
    assert_ok(td_despawn(world, named(world, yard, "a")) && td_despawn(world, named(world, yard, "b")));
    assert_int_equal(td_entity_count(world), 2 + 4); // the scene, the moth and the last cart
    stage_change(
        &stage, "yard.scene.json",
        "{'entities': {'c': {'prefab': 'assets/cart.prefab.json', 'children': {'ox': {'Velocity': {}}}}}}");
    assert_ok(named(world, yard, "c/ox") && td_despawn(world, named(world, yard, "c")));
    assert_true(td_entity_count(world) == 2 && td_alive(world, moth));
    stage_close(&stage);
}

TEST(the_console_spawns_a_file_and_overrides_its_root) {
    Stage stage = STAGE("cart.prefab.json", CART, "room.scene.json", ROOM, "t.json", "[1]");
    td_World *world = stage.world;
    assert_refused(tdi_edit_apply(world, "spawn \"assets/t.json\""), "t.json");
    assert_ok(tdi_edit_apply(world, "spawn \"assets/room.scene.json\""));
    assert_int_equal(td_entity_count(world), 3);
    assert_ok(
        tdi_edit_apply(world, "spawn \"assets/cart.prefab.json\" Transform.position.x 7 Watches Enemy"));
    td_Array carts = td_array(td_system_allocator(), sizeof(td_Entity));
    assert_ok(tdi_collect(world->store, ENEMY, &carts) && carts.count == 1);
    td_Entity cart = *(td_Entity *)carts.items, wheel = named(world, cart, "wheel");
    assert_at(world, wheel, 9, 50);
    assert_int_equal(GET(Watches, world, cart, WATCHES)->target, wheel);
    td_array_free(&carts);
    stage_close(&stage);
}

typedef struct Files {
    td_Asset cart, coin, room;
} Files;

static void breed(td_World *world, const td_Batch *batch) {
    const Files *files = batch->user;
    Watches *watches = td_column_mut(batch, WATCHES);
    for (int i = 0; i < batch->count; i++) {
        td_Entity coins[3];
        td_spawn_file_many(world, files->coin, TD_COUNT(coins), coins);
        td_Entity room = td_scene_load(world, files->room, td_transform_at((td_Vec2){5, 0}), 2);
        td_scene_unload(world, room, 4);
        watches[i].target =
            td_spawn_file(world, files->cart, (td_Value[]){{WATCHES, &(Watches){coins[2]}}, {0}});
    }
}

static uint64_t breed_on(const Stage *stage, int threads) {
    td_WorldOptions options = td_world_defaults();
    options.jobs = td_jobs_create(threads);
    options.split_seed = 7;
    td_World *world = stage_world(stage->game->assets, &options);
    Files files = {stage_id(stage, "cart.prefab.json"), stage_id(stage, "coin.prefab.json"),
                   stage_id(stage, "room.scene.json")};
    assert_ok(
        td_system(world, &(td_SystemDef){"breed", breed, &files, .each = {td_write(WATCHES), td_with(ENEMY)},
                                         .batch_rows = 4}));
    td_Entity breeders[40];
    assert_ok(td_spawn_many(world, td_prefab(world, "Breeder", (td_Value[]){{WATCHES}, {ENEMY}, {0}}), 40,
                            breeders));
    step(world, 5);
    // Each has made 3 coins and a cart of 4 five times; of its 5 rooms one has gone and two have landed.
    assert_int_equal(td_entity_count(world), 40 * (1 + 5 * 7 + 4 + 2 * 2));
    td_Entity cart = GET(Watches, world, breeders[9], WATCHES)->target,
              coin = GET(Watches, world, cart, WATCHES)->target;
    assert_int_equal(GET(Watches, world, coin, WATCHES)->target, coin);
    assert_at(world, named(world, cart, "wheel"), 52, 50);
    uint64_t hash = td_world_hash(world);
    td_world_destroy(world);
    td_jobs_destroy(options.jobs);
    return hash;
}

TEST(parallel_systems_spawn_and_load_alike_on_any_threads) {
    Stage stage = STAGE("cart.prefab.json", CART, "coin.prefab.json", "{'Watches': {'target': '.'}}",
                        "room.scene.json", ROOM);
    assert_int_equal(breed_on(&stage, 1), breed_on(&stage, 3));
    stage_close(&stage);
}

static void note_landing(td_World *world, const td_Batch *batch) {
    assert_true(td_scene_find(world, batch->target, "a"));
    *(uint64_t *)batch->user = td_tick(world);
}

TEST(a_scene_lands_and_goes_on_its_ticks) {
    Stage stage = STAGE("room.scene.json", ROOM, "cart.prefab.json", CART);
    td_World *world = stage.world;
    uint64_t heard = 0;
    assert_ok(td_system(world, &(td_SystemDef){"hear", note_landing, &heard, .on = TD_SCENE_LOADED}));
    td_Asset room = stage_id(&stage, "room.scene.json");
    td_Entity now = td_scene_load(world, room, td_transform_at((td_Vec2){0, 7}), 0);
    td_Entity later = td_scene_load(world, room, (td_Transform){{100, 0}, 0, {2, 2}}, 5);
    assert_at(world, named(world, now, "a"), 1, 7);
    step(world, 4);
    assert_true(heard == 1 && !td_scene_find(world, later, "a"));
    step(world, 1);
    assert_int_equal(heard, 5);
    assert_at(world, named(world, later, "a"), 102, 0);

    td_Entity kept = named(world, later, "a"), carried = named(world, later, "b"),
              carrier = td_spawn(world, 0);
    assert_ok(td_remove(world, kept, TD_SCENE_MEMBER) && td_set_parent(world, carried, carrier));
    assert_ok(td_scene_unload(world, later, 2) && td_scene_unload(world, now, 0));
    step(world, 1);
    assert_true(td_alive(world, later));
    step(world, 1);
    assert_true(td_entity_count(world) == 3 && td_alive(world, kept) && td_alive(world, carried));

    td_Transform origin = td_transform_at((td_Vec2){0});
    assert_refused(td_scene_load(world, stage_id(&stage, "cart.prefab.json"), origin, 3),
                   "is a prefab; spawn it");
    assert_refused(td_scene_load(world, 0xabc, origin, 3), "no scene @abc");
    assert_refused(td_scene_load(world, room, origin, -1), "the delay is -1");
    assert_refused(td_scene_unload(world, kept, 0), "is no scene");
    assert_refused(td_spawn_file_many(world, room, 1 << 30, NULL), "max_entities");
    assert_int_equal(td_entity_count(world), 3);
    stage_close(&stage);
}

static void fail_on_request(td_World *world, const td_Batch *batch) {
    if (*(bool *)batch->user)
        td_fail(world, "on request");
}

TEST(saves_snapshots_and_undo_work_in_the_middle_of_a_load) {
    Stage stage = STAGE(
        "room.scene.json", ROOM, "house.scene.json",
        "{'entities': {'hall': {'scene': 'assets/room.scene.json', 'Transform': {'position': [0, 3]}}}}");
    td_World *world = stage.world, *other = stage_world(stage.game->assets, NULL);
    td_Jobs *jobs = td_jobs_create(2);
    bool fails = false;
    assert_ok(td_world_set_schedule(world, jobs, TD_SCHEDULE_GRAPH) &&
              td_system(world, &(td_SystemDef){"fail", fail_on_request, &fails}));
    td_Entity house =
        td_scene_load(world, stage_id(&stage, "house.scene.json"), td_transform_at((td_Vec2){4, 0}), 4);
    step(world, 3);
    size_t size;
    void *save = td_world_save(world, td_system_allocator(), &size);
    td_Snapshot *snapshot = td_snapshot_create(world);
    step(world, 2);
    uint64_t hash = td_world_hash(world);
    assert_at(world, named(world, house, "hall/a"), 5, 3);

    assert_ok(td_world_load(other, save, size));
    step(other, 2);
    assert_int_equal(td_world_hash(other), hash);

    assert_ok(td_world_restore(world, snapshot));
    fails = true;
    assert_refused(td_world_step(world), "on request");
    assert_int_equal(td_entity_count(world), 1);
    fails = false;
    step(world, 2);
    assert_int_equal(td_world_hash(world), hash);

    td_release(td_system_allocator(), save, size, 1);
    td_snapshot_destroy(snapshot);
    td_world_destroy(other);
    stage_close(&stage);
    td_jobs_destroy(jobs);
}

TEST(a_loaded_scene_takes_what_changed_and_keeps_the_rest) {
    Stage stage =
        STAGE("a.scene.json", "{'entities': {"
                              " 'hero': {'Transform': {}, 'Health': {'hp': 5, 'most': 5}, 'Enemy': {}},"
                              " 'rock': {'Transform': {'position': [1, 0]}}, 'coin': {'Health': {}},"
                              " 'old': {'children': {'part': {}}}}}");
    td_World *world = stage.world;
    td_Entity scene =
        td_scene_load(world, stage_id(&stage, "a.scene.json"), td_transform_at((td_Vec2){100, 0}), 0);
    td_Entity hero = named(world, scene, "hero"), rock = named(world, scene, "rock"),
              part = named(world, scene, "old/part");
    ((Health *)td_get_mut(world, hero, HEALTH))->hp = 1;
    ((td_Transform *)td_get_mut(world, hero, TD_TRANSFORM))->position.y = 9;
    assert_ok(td_despawn(world, named(world, scene, "coin")));
    assert_string_equal(
        stage_change(
            &stage, "a.scene.json",
            "{'entities': {'new': {'Transform': {'position': [0, 4]}, 'Watches': {'target': 'hero'}},"
            " 'hero': {'Transform': {}, 'Health': {'hp': 5, 'most': 7}, 'Watches': {'target': 'new'},"
            "          'children': {'hat': {'Transform': {'position': [0, 1]}}}},"
            " 'rock': {'Transform': {'position': [2, 0]}}, 'coin': {'Health': {'hp': 1}}}}"),
        "");
    assert_memory_equal(component(world, hero, HEALTH), (&(Health){1, 7}), sizeof(Health));
    assert_at(world, hero, 100, 9);
    assert_at(world, named(world, hero, "hat"), 100, 10);
    assert_at(world, rock, 102, 0);
    assert_at(world, named(world, scene, "new"), 100, 4);
    assert_int_equal(GET(Watches, world, hero, WATCHES)->target, named(world, scene, "new"));
    assert_int_equal(GET(Watches, world, named(world, scene, "new"), WATCHES)->target, hero);
    assert_false(td_has(world, hero, ENEMY) || td_alive(world, part) || td_scene_find(world, scene, "coin"));
    assert_int_equal(td_entity_count(world), 5);
    assert_ok(td_despawn(world, scene));
    assert_int_equal(td_entity_count(world), 0);
    stage_close(&stage);
}

TEST(spawned_prefabs_and_placed_scenes_follow_their_files) {
    Stage stage = STAGE("bat.prefab.json", "{'Transform': {}, 'Health': {'hp': 5}}", "room.scene.json", ROOM,
                        "a.scene.json",
                        "{'entities': {'own': {'prefab': 'assets/bat.prefab.json', 'Health': {'most': 1}},"
                        "              'room': {'scene': 'assets/room.scene.json'}}}");
    td_World *world = stage.world;
    td_Entity scene = stage_load(&stage, "a.scene.json"), own = named(world, scene, "own");
    td_Transform at = td_transform_at((td_Vec2){3, 3});
    td_Entity bat =
        td_spawn_file(world, stage_id(&stage, "bat.prefab.json"), (td_Value[]){{TD_TRANSFORM, &at}, {0}});
    assert_contains(
        stage_change(&stage, "bat.prefab.json", "{'Transform': {}, 'Health': {'hp': -6, 'most': 20}}"),
        "bat.prefab.json:1: Health.hp is -6");
    stage_change(&stage, "bat.prefab.json",
                 "{'Transform': {'position': [8, 8]}, 'Health': {'hp': 6, 'most': 20},"
                 " 'children': {'wing': {'Transform': {'position': [1, 0]}}}}");
    assert_memory_equal(component(world, bat, HEALTH), (&(Health){6, 20}), sizeof(Health));
    assert_memory_equal(component(world, own, HEALTH), (&(Health){6, 1}), sizeof(Health));
    assert_at(world, named(world, bat, "wing"), 4, 3);
    assert_int_equal(HP(world, stage_load(&stage, "bat.prefab.json")), 6);

    stage_change(
        &stage, "a.scene.json",
        "{'entities': {'room': {'scene': 'assets/room.scene.json', 'Transform': {'position': [0, 5]}}}}");
    step(world, 1);
    assert_at(world, named(world, scene, "room/a"), 1, 5);
    assert_int_equal(td_entity_count(world), 2 * 2 + 4);
    stage_close(&stage);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bodies_in_a_prefab_are_placed_by_its_root_and_move_by_themselves),
        cmocka_unit_test(a_prefab_in_a_scene_takes_its_loose_children_along),
        cmocka_unit_test(the_console_spawns_a_file_and_overrides_its_root),
        cmocka_unit_test(parallel_systems_spawn_and_load_alike_on_any_threads),
        cmocka_unit_test(a_scene_lands_and_goes_on_its_ticks),
        cmocka_unit_test(saves_snapshots_and_undo_work_in_the_middle_of_a_load),
        cmocka_unit_test(a_loaded_scene_takes_what_changed_and_keeps_the_rest),
        cmocka_unit_test(spawned_prefabs_and_placed_scenes_follow_their_files),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
