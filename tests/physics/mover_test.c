// A mover among things that stay still. Expected values are from geometry and the laws of falling.
#include "walkers.h"

#include <math.h>

#define EACH_SHAPE for (int shape = 0; shape < SHAPE_COUNT; shape++)

static td_World *world;
static td_Entity hero, floor_block;

static int end_world(void **state) {
    (void)state;
    td_world_destroy(world);
    world = NULL;
    return 0;
}

static void begin(int shape, td_Vec2 position) {
    end_world(NULL);
    world = physics_world(NULL);
    hero = spawn_walker(world, shape, position);
}

// It stands at the origin.
static void begin_on_floor(int shape) {
    begin(shape, td_vec2(0, 0));
    floor_block = spawn_block(world, -50, -1, 50, 0);
    run_ticks(world, 1);
    assert_int_equal(footing_of(world, hero).ground, floor_block);
}

static td_Vec2 at(void) {
    return position_of(world, hero);
}

// Its surface goes through `foot`.
static td_Entity spawn_slope(td_Vec2 foot, float angle) {
    const td_Vec2 centre = td_vec2_add(foot, td_vec2_rotate(td_vec2(0, -1), angle));
    return spawn_static(world, td_collider_box(80, 2), centre, angle);
}

TEST(a_jump_is_a_parabola_and_the_landing_is_told_once) {
    EACH_SHAPE {
        begin_on_floor(shape);
        assert_ok(td_add(world, hero, TD_BODY, &(td_Body){.gravity_scale = 2}));
        *steer(world, hero) = td_vec2(3, 8.1f);
        for (int tick = 1; tick <= 48; tick++) {
            run_ticks(world, 1);
            const double time = tick * DT;
            assert_close(at().x, 3 * time, 1e-4);
            assert_close(at().y, SKIN + 8.1 * time - 10 * time * time, 1e-4);
            assert_close(footing_of(world, hero).air_time, time, 1e-5);
        }
        run_ticks(world, 1);
        const td_Footing footing = footing_of(world, hero);
        assert_true(footing.ground == floor_block && footing.air_time == 0);
        assert_close(footing.landing_speed, 8.1, 20 * DT);
        assert_close(at().x, 3 * 49 * DT, 1e-4);
        assert_close(at().y, SKIN, 1e-4);
        run_ticks(world, 1);
        assert_true(footing_of(world, hero).landing_speed == 0 && steer(world, hero)->y == 0);
    }
}

TEST(on_a_walkable_slope_it_stands_still_and_keeps_its_speed) {
    const float angles[] = {0.1f, TD_PIF / 4, -0.6f};
    EACH_SHAPE for (int i = 0; i < TD_COUNT(angles); i++) {
        begin(shape, td_vec2(0, 0.6f));
        spawn_slope(td_vec2(0, 0), angles[i]);
        run_ticks(world, 30);
        const td_Vec2 start = at();
        assert_true(start.x == 0);
        run_ticks(world, 30);
        assert_true(at().x == start.x && at().y == start.y);
        assert_close(footing_of(world, hero).ground_normal.x, -sinf(angles[i]), 1e-5);
        assert_int_equal(walk(world, hero, 6, 30), 0);
        assert_close(at().x, 3 * cosf(angles[i]), 1e-3);
        assert_close(at().y - start.y, 3 * sinf(angles[i]), 1e-3);
        assert_int_equal(walk(world, hero, -6, 60), 0);
        assert_close(at().x, -3 * cosf(angles[i]), 1e-3);
    }
}

TEST(it_cannot_climb_a_steep_slope_and_slides_down_it_as_without_friction) {
    const float angle = 1;
    EACH_SHAPE {
        begin_on_floor(shape);
        const td_Entity slope = spawn_slope(td_vec2(2, 0), angle);
        assert_int_equal(walk(world, hero, 5, 40), 0);
        assert_close(at().y, SKIN, 1e-3);
        assert_int_equal(footing_of(world, hero).wall, slope);
        steer(world, hero)->y = 5;
        float highest = 0;
        for (int tick = 0; tick < 80; tick++) {
            walk(world, hero, 5, 1);
            highest = td_maxf(highest, at().y);
        }
        assert_close(highest, 5 * 5 / 20.0, 0.01);
        assert_int_equal(footing_of(world, hero).ground, floor_block);

        // Put just into the slope, it is at rest against it.
        begin(shape, td_vec2(0, 0));
        spawn_slope(td_vec2(0, 0), angle);
        run_ticks(world, 1);
        *steer(world, hero) = td_vec2(0, 0);
        const td_Vec2 start = at();
        assert_int_equal(walk(world, hero, 0, 60), 60);
        assert_close(td_vec2_distance(start, at()), 10 * sinf(angle) / 2, 0.01);
    }
}

TEST(a_cleft_between_steep_slopes_is_ground) {
    EACH_SHAPE {
        begin(shape, td_vec2(0.4f, 3));
        spawn_slope(td_vec2(0, 0), 1.1f);
        spawn_slope(td_vec2(0, 0), -1.1f);
        run_ticks(world, 90);
        const td_Vec2 rest = at();
        assert_int_equal(walk(world, hero, 0, 20), 0);
        assert_true(at().x == rest.x && at().y == rest.y);
        assert_close(rest.x, 0, SKIN);
    }
}

TEST(it_climbs_steps_up_to_its_limit_at_any_speed) {
    const float speeds[] = {0.2f, 4, 25};
    EACH_SHAPE for (int i = 0; i < TD_COUNT(speeds); i++) for (int high = 0; high < 2; high++) {
        begin_on_floor(shape);
        const td_Entity step = spawn_block(world, 0.4f, 0, 50, high ? 0.26f : 0.25f);
        const int ticks = (int)(60 / speeds[i]) + 2;
        assert_int_equal(walk(world, hero, speeds[i], ticks), 0);
        assert_close(at().y, SKIN + (high ? 0 : 0.25), 1e-3);
        assert_int_equal(footing_of(world, hero).wall, high ? step : 0);
        if (!high)
            assert_close(at().x, speeds[i] * ticks * DT, 0.08);
    }
}

TEST(it_goes_up_and_down_stairs_without_leaving_them) {
    EACH_SHAPE {
        begin_on_floor(shape);
        for (int i = 0; i < 10; i++)
            spawn_block(world, 1 + 0.3f * i, 0.2f * i, 20, 0.2f * (i + 1));
        assert_int_equal(walk(world, hero, 3, 50), 0);
        const td_Vec2 halfway = at();
        assert_int_equal(walk(world, hero, 0, 10), 0);
        assert_close(td_vec2_distance(at(), halfway), 0, SKIN);
        assert_int_equal(walk(world, hero, 3, 60), 0);
        assert_close(at().y, 2 + SKIN, 1e-3);
        assert_int_equal(walk(world, hero, -3, 120), 0);
        assert_close(at().y, SKIN, 1e-3);
    }
}

TEST(a_kerb_with_a_steep_face_is_a_step) {
    const td_Vec2 kerb[] = {{1, 0}, {9, 0}, {9, 0.2f}, {1.1f, 0.2f}};
    EACH_SHAPE {
        begin_on_floor(shape);
        spawn_outline(world, TD_COLLIDER_POLYGON, kerb, TD_COUNT(kerb));
        assert_int_equal(walk(world, hero, 1, 120), 0);
        assert_close(at().y, 0.2 + SKIN, 1e-3);
    }
}

TEST(it_follows_small_drops_and_crests_but_falls_off_cliffs) {
    const td_Vec2 hills[] = {{-5, 0}, {1, 0}, {3, 2}, {5, 0}, {6, 1}, {7, 0}, {40, 0}};
    EACH_SHAPE {
        begin(shape, td_vec2(0, 0));
        spawn_outline(world, TD_COLLIDER_CHAIN, hills, TD_COUNT(hills));
        assert_int_equal(walk(world, hero, 12, 60), 0);
        assert_true(at().x > 9);
        for (int deep = 0; deep < 2; deep++) {
            begin(shape, td_vec2(0, deep ? 1 : 0.24f));
            spawn_block(world, -50, -1, 50, 0);
            spawn_block(world, -5, 0, 1, deep ? 1 : 0.24f);
            assert_int_equal(walk(world, hero, 4, 60) > 0, deep);
            assert_close(at().y, SKIN, 1e-3);
        }
    }
}

TEST(seams_of_floors_and_walls_are_not_felt_even_far_from_the_origin) {
    EACH_SHAPE for (int far = 0; far < 2; far++) {
        const float x = far ? 5000 : 0, blur = far ? 0.04f : 1e-4f;
        begin(shape, td_vec2(x, 0));
        mover_of(world, hero)->step_height = 0;
        for (int i = -1; i < 20; i++) {
            spawn_block(world, x + 0.5f * i, -0.5f, x + 0.5f * (i + 1), 0);
            spawn_block(world, x + 10, 0.5f * i, x + 10.5f, 0.5f * (i + 1));
        }
        for (int tick = 1; tick <= 120; tick++) {
            assert_int_equal(walk(world, hero, 4.3f, 1), 0);
            assert_close(at().x - x, 4.3 * tick * DT, blur);
            assert_close(at().y, SKIN, 1e-5);
        }
        walk(world, hero, 4.3f, 30);
        const float beside = at().x;
        steer(world, hero)->y = 12;
        for (int tick = 1; tick < 140; tick++) {
            walk(world, hero, 4.3f, 1);
            assert_close(at().y, SKIN + 12 * tick * DT - 5 * tick * DT * tick * DT, 1e-3);
            assert_close(at().x, beside, 1e-5);
            assert_true(footing_of(world, hero).wall_normal.x == -1);
        }
    }
}

TEST(a_ceiling_ends_a_jump_but_not_a_run) {
    EACH_SHAPE {
        begin_on_floor(shape);
        const td_Entity roof = spawn_block(world, -50, 2, 50, 3);
        *steer(world, hero) = td_vec2(2, 200);
        run_ticks(world, 1);
        assert_true(footing_of(world, hero).ceiling == roof && !footing_of(world, hero).wall);
        assert_close(at().y, 2 - SKIN - (shape == 2 ? 0.6 : 1.6), 1e-4);
        assert_close(at().x, 2 * DT, 1e-5);
        assert_true(steer(world, hero)->x == 2 && steer(world, hero)->y <= 0);
    }
}

TEST(one_way_platforms_let_it_up_and_down_on_request) {
    const td_Vec2 line[] = {{-5, 2}, {5, 2}};
    EACH_SHAPE for (int thin = 0; thin < 2; thin++) {
        begin_on_floor(shape);
        const td_Entity shelf =
            thin ? spawn_outline(world, TD_COLLIDER_SEGMENTS, line, 2) : spawn_block(world, -5, 1.7f, 5, 2);
        assert_ok(td_add(world, shelf, TD_ONE_WAY, NULL));
        steer(world, hero)->y = 6.2f; // to 1.92 m: only the feet stay under
        run_ticks(world, 90);
        assert_int_equal(footing_of(world, hero).ground, floor_block);
        steer(world, hero)->y = 6.5f;
        run_ticks(world, 90);
        assert_int_equal(footing_of(world, hero).ground, shelf);
        assert_close(at().y, 2 + SKIN, 1e-4);
        mover_of(world, hero)->drop_through = true;
        run_ticks(world, 1);
        mover_of(world, hero)->drop_through = false;
        run_ticks(world, 45);
        assert_int_equal(footing_of(world, hero).ground, floor_block);
        mover_of(world, hero)->drop_through = true;
        assert_int_equal(walk(world, hero, 0, 5), 0);
    }
}

TEST(from_above_it_has_no_gravity_and_slides_along_walls_into_corners) {
    EACH_SHAPE {
        begin(shape, td_vec2(0, 0));
        mover_of(world, hero)->up = td_vec2(0, 0);
        const td_Entity south = spawn_block(world, -9, -2, 9, -1);
        spawn_block(world, 5, -2, 6, 9);
        run_ticks(world, 10);
        assert_true(at().x == 0 && at().y == 0);
        *steer(world, hero) = td_vec2(3, -4);
        run_ticks(world, 60);
        assert_close(at().x, 3, 1e-4);
        assert_close(at().y, -1 + SKIN, 1e-4);
        assert_true(steer(world, hero)->x == 3 && steer(world, hero)->y == 0);
        *steer(world, hero) = td_vec2(3, -4);
        run_ticks(world, 1);
        assert_true(footing_of(world, hero).wall == south && !footing_of(world, hero).ground);
        *steer(world, hero) = td_vec2(9000, -100);
        run_ticks(world, 1);
        assert_close(at().x, 4.7 - SKIN, 1e-4);
        assert_true(steer(world, hero)->x == 0 && steer(world, hero)->y == 0);
    }
}

TEST(up_may_point_anywhere) {
    begin(2, td_vec2(0, 0));
    ((td_PhysicsSettings *)td_singleton_mut(world, TD_PHYSICS_SETTINGS))->gravity = td_vec2(10, 0);
    mover_of(world, hero)->up = td_vec2(-3, 0);
    const td_Entity side = spawn_block(world, 1, -9, 2, 9);
    run_ticks(world, 40);
    steer(world, hero)->y = 2;
    run_ticks(world, 60);
    assert_int_equal(footing_of(world, hero).ground, side);
    assert_close(at().x, 0.7 - SKIN, 1e-4);
    assert_close(at().y, 2, 1e-4);
}

TEST(sensors_and_other_layers_do_not_stop_it) {
    begin_on_floor(0);
    assert_ok(td_add(world, spawn_block(world, 1, 0, 2, 3), TD_SENSOR, NULL));
    ((td_Collider *)td_get_mut(world, spawn_block(world, 3, 0, 4, 3), TD_COLLIDER))->mask = 2;
    walk(world, hero, 6, 60);
    assert_close(at().x, 6, 1e-4);
}

static void assert_fails(const char *message) {
    assert_refused(td_world_step(world), message);
    assert_contains(td_error(), "entity #0.1: ");
}

TEST(mistakes_name_the_entity_and_the_field) {
    const struct {
        td_Mover mover;
        const char *message;
    } cases[] = {
        {{.up = {0, NAN}}, "Mover.up.y is nan"},
        {{.max_slope = 45}, "Mover.max_slope is 45; expected 0 to 1.5"},
        {{.step_height = -1}, "Mover.step_height is -1"},
        {{.snap_distance = INFINITY}, "Mover.snap_distance is inf"},
        {{.push_force = -2}, "Mover.push_force is -2"},
    };
    for (int i = 0; i < TD_COUNT(cases); i++) {
        begin(0, td_vec2(0, 0));
        *mover_of(world, hero) = cases[i].mover;
        assert_fails(cases[i].message);
    }
    begin(0, td_vec2(0, 0));
    steer(world, hero)->x = NAN;
    assert_fails("Velocity.linear.x is nan");
    begin(0, td_vec2(0, 0));
    assert_ok(td_remove(world, hero, TD_VELOCITY));
    assert_fails("it has a Mover but no Velocity");
    begin(0, td_vec2(0, 0));
    assert_ok(td_despawn(world, hero));
    hero = set_going(world, spawn_outline(world, TD_COLLIDER_POLYGON, (td_Vec2[]){{0, 0}, {1, 0}, {0, 1}}, 3),
                     td_vec2(0, 0), 0);
    assert_ok(td_add(world, hero, TD_MOVER, NULL));
    assert_refused(td_world_step(world), "Collider.shape is polygon; expected circle, box or capsule");
}

TEST(footing_comes_and_goes_with_the_mover) {
    begin(0, td_vec2(0, 0));
    assert_int_equal(td_type_size(world, TD_MOVER), sizeof(td_Mover));
    assert_int_equal(td_type_size(world, TD_FOOTING), sizeof(td_Footing));
    const td_Mover defaults = td_mover_defaults();
    assert_true(td_value_equal(world, TD_MOVER, &defaults, mover_of(world, hero)));
    assert_refused(td_remove(world, hero, TD_FOOTING), "kept by the engine; it comes and goes with td.Mover");
    assert_ok(td_remove(world, hero, TD_MOVER));
    assert_false(td_has(world, hero, TD_FOOTING));
}

TEST(at_the_edge_of_the_world_it_is_switched_off) {
    begin(0, td_vec2(0, 5 - TD_MAX_DISTANCE));
    run_ticks(world, 90);
    assert_true(td_has(world, hero, TD_PHYSICS_OFF) && at().y == -TD_MAX_DISTANCE);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_jump_is_a_parabola_and_the_landing_is_told_once),
        cmocka_unit_test(on_a_walkable_slope_it_stands_still_and_keeps_its_speed),
        cmocka_unit_test(it_cannot_climb_a_steep_slope_and_slides_down_it_as_without_friction),
        cmocka_unit_test(a_cleft_between_steep_slopes_is_ground),
        cmocka_unit_test(it_climbs_steps_up_to_its_limit_at_any_speed),
        cmocka_unit_test(it_goes_up_and_down_stairs_without_leaving_them),
        cmocka_unit_test(a_kerb_with_a_steep_face_is_a_step),
        cmocka_unit_test(it_follows_small_drops_and_crests_but_falls_off_cliffs),
        cmocka_unit_test(seams_of_floors_and_walls_are_not_felt_even_far_from_the_origin),
        cmocka_unit_test(a_ceiling_ends_a_jump_but_not_a_run),
        cmocka_unit_test(one_way_platforms_let_it_up_and_down_on_request),
        cmocka_unit_test(from_above_it_has_no_gravity_and_slides_along_walls_into_corners),
        cmocka_unit_test(up_may_point_anywhere),
        cmocka_unit_test(sensors_and_other_layers_do_not_stop_it),
        cmocka_unit_test(mistakes_name_the_entity_and_the_field),
        cmocka_unit_test(footing_comes_and_goes_with_the_mover),
        cmocka_unit_test(at_the_edge_of_the_world_it_is_switched_off),
    };
    return cmocka_run_group_tests(tests, NULL, end_world);
}
