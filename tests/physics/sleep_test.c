// What falls asleep, and what wakes it.
#include "scenes.h"
#include "tandem/snapshot.h"

// Two piles of three boxes on one floor, asleep.
typedef struct Piles {
    td_World *world;
    td_Entity floor, near[3], far[3];
} Piles;

static Piles sleeping_piles(void) {
    Piles piles = {physics_world(NULL)};
    piles.floor = spawn_static(piles.world, td_collider_box(100, 1), td_vec2(0, -0.5f), 0);
    for (int i = 0; i < 3; i++) {
        piles.near[i] =
            spawn_dynamic(piles.world, td_collider_box(1, 1), td_vec2(0, 0.5f + (float)i), td_vec2(0, 0));
        piles.far[i] =
            spawn_dynamic(piles.world, td_collider_box(1, 1), td_vec2(20, 0.5f + (float)i), td_vec2(0, 0));
    }
    run_ticks(piles.world, 25);
    assert_false(td_body_asleep(piles.world, piles.near[2]));
    run_ticks(piles.world, 35);
    assert_true(td_body_asleep(piles.world, piles.near[2]) && td_body_asleep(piles.world, piles.far[0]));
    return piles;
}

enum {
    PUSHED,
    MOVED,
    RESHAPED,
    REFILTERED,
    FORCED,
    WOKEN,
    DESPAWNED,
    TURNED_OFF,
    MADE_STATIC,
    GIVEN_A_PART,
    MET_BY_A_WALL,
    MET_BY_A_BALL,
    NEAR_CAUSES,
    FLOOR_MOVED = NEAR_CAUSES,
    FLOOR_DESPAWNED,
    FLOOR_MADE_A_BELT,
    GRAVITY_CHANGED,
    SLEEP_FORBIDDEN,
    ALL_CAUSES
};

static void disturb(const Piles *piles, int cause) {
    td_World *world = piles->world;
    const td_Entity box = piles->near[0], changed = cause < NEAR_CAUSES ? box : piles->floor;
    if (cause == PUSHED)
        ((td_Velocity *)td_get_mut(world, box, TD_VELOCITY))->angular = 1e-3f;
    else if (cause == MOVED || cause == FLOOR_MOVED)
        ((td_Transform *)td_get_mut(world, changed, TD_TRANSFORM))->position.y -= 30;
    else if (cause == RESHAPED)
        ((td_Collider *)td_get_mut(world, box, TD_COLLIDER))->size.y = 0.5f;
    else if (cause == REFILTERED)
        ((td_Collider *)td_get_mut(world, box, TD_COLLIDER))->mask = 0;
    else if (cause == FORCED)
        assert_ok(td_add(world, box, TD_FORCE, &(td_Force){{1, 0}}));
    else if (cause == WOKEN)
        assert_ok(td_body_wake(world, box));
    else if (cause == DESPAWNED || cause == FLOOR_DESPAWNED)
        assert_ok(td_despawn(world, changed));
    else if (cause == TURNED_OFF)
        assert_ok(td_add(world, box, TD_PHYSICS_OFF, NULL));
    else if (cause == MADE_STATIC)
        assert_ok(td_remove(world, box, TD_VELOCITY));
    else if (cause == GIVEN_A_PART)
        assert_ok(
            td_set_parent(world, spawn_static(world, td_collider_circle(0.1f), td_vec2(-3, 0), 0), box));
    else if (cause == MET_BY_A_WALL)
        spawn_static(world, td_collider_box(1, 1), td_vec2(0.9f, 1.5f), 0);
    else if (cause == MET_BY_A_BALL)
        spawn_dynamic(world, td_collider_circle(0.5f), td_vec2(-1, 1.5f), td_vec2(1, 0));
    else if (cause == FLOOR_MADE_A_BELT)
        ((td_Collider *)td_get_mut(world, changed, TD_COLLIDER))->conveyor_speed = 1;
    else if (cause == GRAVITY_CHANGED)
        ((td_PhysicsSettings *)td_singleton_mut(world, TD_PHYSICS_SETTINGS))->gravity.x = 1;
    else
        ((td_PhysicsSettings *)td_singleton_mut(world, TD_PHYSICS_SETTINGS))->sleep_speed = 0;
}

TEST(a_change_wakes_its_whole_pile_and_no_other_also_in_a_world_that_was_just_loaded) {
    for (int cause = 0; cause < ALL_CAUSES; cause++) {
        Piles piles = sleeping_piles();
        disturb(&piles, cause);
        td_World *loaded = physics_world(NULL);
        size_t size;
        void *bytes = td_world_save(piles.world, td_memory_allocator(td_world_memory(loaded), "test"), &size);
        assert_ok(bytes && td_world_load(loaded, bytes, size));
        run_ticks(piles.world, 1);
        run_ticks(loaded, 1);
        if (td_body_asleep(piles.world, piles.near[2]) ||
            td_body_asleep(piles.world, piles.far[2]) != (cause < NEAR_CAUSES))
            fail_msg("cause %d woke the wrong piles", cause);
        assert_int_equal(td_world_hash(loaded), td_world_hash(piles.world));
        td_world_destroy(loaded);
        td_world_destroy(piles.world);
    }
}

TEST(writing_the_same_values_or_adding_other_components_wakes_nothing) {
    Piles piles = sleeping_piles();
    td_World *world = piles.world;
    const td_Vec2 before = position_of(world, piles.near[2]);
    assert_ok(td_get_mut(world, piles.near[0], TD_TRANSFORM) && td_get_mut(world, piles.floor, TD_COLLIDER));
    assert_ok(td_add(world, piles.near[1], TD_SHAPE, NULL) && td_add(world, piles.floor, TD_SHAPE, NULL));
    spawn_static(world, td_collider_box(1, 1), td_vec2(10, 0.5f), 0);
    run_ticks(world, 5);
    assert_true(td_body_asleep(world, piles.near[2]));
    assert_close(position_of(world, piles.near[2]).y, before.y, 0);
    td_world_destroy(world);
}

TEST(a_pile_wakes_with_the_forces_that_held_it) {
    Piles piles = sleeping_piles();
    const float height = position_of(piles.world, piles.near[2]).y;
    assert_ok(td_body_wake(piles.world, piles.near[0]));
    run_ticks(piles.world, 1);
    assert_close(velocity_of(piles.world, piles.near[2]).linear.y, 0, 1e-3);
    assert_close(position_of(piles.world, piles.near[2]).y, height, 1e-5);
    td_world_destroy(piles.world);
}

TEST(a_lift_that_starts_again_takes_its_sleeping_load_down) {
    td_World *world = physics_world(NULL);
    td_Entity lift = spawn_dynamic(world, td_collider_box(4, 1), td_vec2(0, -0.5f), td_vec2(0, 0));
    assert_ok(td_add(world, lift, TD_KINEMATIC, NULL));
    td_Entity load = spawn_dynamic(world, td_collider_box(1, 1), td_vec2(0, 0.5f), td_vec2(0, 0));
    run_ticks(world, 70);
    assert_true(td_body_asleep(world, load));
    ((td_Velocity *)td_get_mut(world, lift, TD_VELOCITY))->linear.y = -0.02f;
    run_ticks(world, 300);
    assert_close(position_of(world, load).y, 0.5 - 0.02 * 5, 0.002);
    td_world_destroy(world);
}

TEST(a_body_may_start_asleep_or_keep_its_pile_awake) {
    Piles piles = sleeping_piles();
    td_World *world = piles.world;
    td_Entity hanging = spawn_dynamic(world, td_collider_box(1, 1), td_vec2(-20, 5), td_vec2(0, 0));
    assert_ok(td_add(world, hanging, TD_BODY, &(td_Body){.gravity_scale = 1, .start_asleep = true}));
    assert_ok(td_add(world, piles.near[2], TD_BODY, &(td_Body){.gravity_scale = 1, .never_sleep = true}));
    run_ticks(world, 90);
    assert_close(position_of(world, hanging).y, 5, 0);
    assert_false(td_body_asleep(world, piles.near[0]));
    spawn_dynamic(world, td_collider_circle(0.2f), td_vec2(-20, 6), td_vec2(0, 0));
    run_ticks(world, 120);
    assert_close(position_of(world, hanging).y, 0.5, 0.01);
    td_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_change_wakes_its_whole_pile_and_no_other_also_in_a_world_that_was_just_loaded),
        cmocka_unit_test(writing_the_same_values_or_adding_other_components_wakes_nothing),
        cmocka_unit_test(a_pile_wakes_with_the_forces_that_held_it),
        cmocka_unit_test(a_lift_that_starts_again_takes_its_sleeping_load_down),
        cmocka_unit_test(a_body_may_start_asleep_or_keep_its_pile_awake),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
