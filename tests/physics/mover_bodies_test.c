// A mover among things that move: platforms, dynamic bodies and other movers.
#include "tandem/joints.h"
#include "tandem/probe.h"
#include "walkers.h"

#include <math.h>

#define EACH_SHAPE for (int shape = 0; shape < SHAPE_COUNT; shape++)

static td_World *world;
static td_Entity hero, deck;

static int end_world(void **state) {
    (void)state;
    td_world_destroy(world);
    world = NULL;
    return 0;
}

// It stands at the origin, on a static deck.
static void begin(int shape) {
    end_world(NULL);
    world = physics_world(NULL);
    hero = spawn_walker(world, shape, td_vec2(0, 0));
    deck = spawn_block(world, -20, -1, 20, 0);
    run_ticks(world, 1);
}

static td_Vec2 at(void) {
    return position_of(world, hero);
}

static td_Transform *transform_of(td_Entity entity) {
    return td_get_mut(world, entity, TD_TRANSFORM);
}

static td_Entity spawn_crate(td_Vec2 position, float mass) {
    td_Collider collider = td_collider_box(1, 1);
    collider.density = mass;
    const td_Entity crate = spawn_dynamic(world, collider, position, td_vec2(0, 0));
    assert_ok(td_add(world, crate, TD_BODY, &(td_Body){.gravity_scale = 1, .fixed_rotation = true}));
    return crate;
}

TEST(a_platform_carries_it_in_the_same_tick) {
    const td_Vec2 velocities[] = {{3, 0}, {0, 40}, {-2, -30}};
    EACH_SHAPE for (int i = 0; i < TD_COUNT(velocities); i++) for (int one_way = 0; one_way < 2; one_way++) {
        begin(shape);
        set_going(world, deck, velocities[i], 0);
        if (one_way)
            assert_ok(td_add(world, deck, TD_ONE_WAY, NULL));
        for (int tick = 1; tick <= 30; tick++) {
            assert_int_equal(walk(world, hero, 1, 1), 0);
            assert_close(at().x - position_of(world, deck).x, tick * DT, 1e-4);
            assert_close(at().y - position_of(world, deck).y, 0.5 + SKIN, 1e-4);
        }
        assert_close(footing_of(world, hero).ground_velocity.y, velocities[i].y, 1e-3);
    }
}

TEST(ground_that_the_game_moves_carries_it_unless_it_leaps) {
    begin(0);
    for (int tick = 0; tick < 20; tick++) {
        transform_of(deck)->position.x += 0.1f;
        run_ticks(world, 1);
    }
    assert_close(at().x, 2, 1e-4);
    transform_of(deck)->position.x += 100;
    run_ticks(world, 10);
    assert_close(at().x, 2, 1e-4);
    assert_int_equal(footing_of(world, hero).ground, 0);
}

TEST(a_turning_platform_carries_it_round) {
    begin(2);
    transform_of(hero)->position.x = 5;
    run_ticks(world, 1);
    set_going(world, deck, td_vec2(0, 0), 0.5f);
    assert_int_equal(walk(world, hero, 0, 60), 0);
    // An upright wheel rolls back by its radius times the angle.
    const td_Vec2 foot =
        td_vec2_rotate(td_vec2_sub(footing_of(world, hero).ground_point, td_vec2(0, -0.5f)), -0.5f);
    assert_close(foot.x, 5 + 0.3 * 0.5, 0.01);
    assert_close(foot.y, 0.5, 1e-4);
}

TEST(a_jump_on_a_platform_or_a_belt_keeps_its_speed) {
    EACH_SHAPE for (int belt = 0; belt < 2; belt++) {
        begin(shape);
        if (belt)
            ((td_Collider *)td_get_mut(world, deck, TD_COLLIDER))->conveyor_speed = 4;
        else
            set_going(world, deck, td_vec2(4, 2), 0);
        walk(world, hero, 0, 10);
        steer(world, hero)->y = 5.05f;
        assert_int_equal(walk(world, hero, 0, 110), 60);
        assert_close(at().x, 8, 5e-3);
    }
}

TEST(put_elsewhere_it_loses_the_speed_of_its_ground) {
    begin(0);
    set_going(world, deck, td_vec2(4, 0), 0);
    run_ticks(world, 5);
    transform_of(hero)->position = td_vec2(0, 50);
    run_ticks(world, 5);
    assert_true(at().x == 0);
}

TEST(a_rising_one_way_lift_catches_it_and_lets_it_drop) {
    EACH_SHAPE {
        begin(shape);
        transform_of(hero)->position.y = 3;
        assert_ok(td_add(world, set_going(world, deck, td_vec2(0, 12), 0), TD_ONE_WAY, NULL));
        run_ticks(world, 30);
        assert_close(at().y, 6 + SKIN, 1e-3);
        mover_of(world, hero)->drop_through = true;
        run_ticks(world, 1);
        mover_of(world, hero)->drop_through = false;
        assert_int_equal(walk(world, hero, 0, 20), 20);
    }
}

TEST(a_kinematic_wall_shoves_it_and_crushes_it_but_not_through_another) {
    EACH_SHAPE for (int fast = 0; fast < 2; fast++) {
        begin(shape);
        const float speed = fast ? 30 : 2;
        const td_Entity ram = set_going(world, spawn_block(world, -1.1f, 0, -1, 3), td_vec2(speed, 0), 0);
        spawn_block(world, 3.5f, 0, 3.52f, 3);
        run_ticks(world, (int)(3 * 60 / speed));
        assert_close(at().x, 2.3 + SKIN, 1e-3);
        assert_false(footing_of(world, hero).crushed);
        while (position_of(world, ram).x < 2.94f)
            run_ticks(world, 1);
        assert_true(footing_of(world, hero).crushed);
        assert_close(at().x, 3.2, SKIN + 1e-4);
        assert_close(at().y, SKIN, 1e-3);
    }
}

TEST(it_pushes_with_no_more_than_its_force) {
    // Friction holds a crate with 6 N a kilogram.
    EACH_SHAPE for (int heavy = 0; heavy < 2; heavy++) {
        begin(shape);
        const td_Entity crate = spawn_crate(td_vec2(0.81f, 0.5f), heavy ? 10 : 2);
        run_ticks(world, 40);
        walk(world, hero, 2, 120);
        assert_close(position_of(world, crate).x - 0.81, heavy ? 0 : 3.8, heavy ? 0.002 : 0.2);
        assert_close(position_of(world, crate).x - at().x, 0.8, 0.02);
    }
    begin(1);
    ((td_Collider *)td_get_mut(world, deck, TD_COLLIDER))->friction = 0;
    const td_Entity sledge = spawn_crate(td_vec2(0.804f, 0.5f), 25);
    walk(world, hero, 5, 60);
    assert_close(velocity_of(world, sledge).linear.x, 50 / 25.0, 0.04);
    assert_close(position_of(world, sledge).x - at().x, 0.8 + SKIN, 1e-3);
}

TEST(bodies_bounce_off_it_and_do_not_shift_it) {
    begin(1);
    const td_Entity ball =
        spawn_dynamic(world, bouncy(td_collider_circle(0.2f), 1), td_vec2(-1, 1.2f), td_vec2(9, 0));
    const td_Entity hat = spawn_crate(td_vec2(0, 2.2f), 50);
    run_ticks(world, 15);
    assert_close(velocity_of(world, ball).linear.x, -9, 0.1);
    run_ticks(world, 60);
    assert_true(at().x == 0);
    assert_close(at().y, SKIN, 1e-5);
    assert_close(position_of(world, hat).y, 2.1, 0.02);
    walk(world, hero, 5, 60);
    assert_close(position_of(world, hat).y, 0.5, 0.02);
}

// It stands on a tray of 1 kg that slides up and down.
static td_Entity begin_on_tray(td_Joint joint) {
    begin(0);
    assert_ok(td_despawn(world, deck));
    assert_ok(td_add(world, hero, TD_BODY, &(td_Body){.mass = 3, .gravity_scale = 1}));
    joint.b = spawn_crate(td_vec2(0, -0.5f), 1);
    joint.anchor_a = td_vec2(0, -0.5f);
    assert_ok(td_add(world, td_spawn(world, 0), TD_JOINT, &joint));
    return joint.b;
}

TEST(it_weighs_on_what_it_stands_on) {
    td_Joint spring = td_joint(TD_JOINT_PRISMATIC, 0, 0);
    spring.spring = true;
    spring.hertz = 2;
    const td_Entity tray = begin_on_tray(spring);
    run_ticks(world, 180);
    assert_close(position_of(world, tray).y + 0.5, -(1 + 3) * 10 / pow(2 * TD_PI * 2, 2), 0.02);
    assert_int_equal(footing_of(world, hero).ground, tray);
}

TEST(it_keeps_its_footing_on_a_rope_bridge) {
    EACH_SHAPE {
        begin(shape);
        assert_ok(td_despawn(world, deck));
        spawn_block(world, -5, -1, 1, 0);
        spawn_block(world, 9, -1, 20, 0);
        td_Entity last = 0;
        for (int i = 0; i <= 16; i++) {
            const td_Vec2 hinge = {1 + 0.5f * i, -0.1f}, middle = {hinge.x + 0.25f, hinge.y};
            td_Collider board = td_collider_box(0.48f, 0.2f);
            board.density = 10;
            const td_Entity plank = i < 16 ? spawn_dynamic(world, board, middle, td_vec2(0, 0)) : 0;
            td_Joint joint = td_joint(TD_JOINT_REVOLUTE, plank ? last : 0, plank ? plank : last);
            assert_ok(td_joint_at(world, &joint, hinge, hinge));
            assert_ok(td_add(world, td_spawn(world, 0), TD_JOINT, &joint));
            last = plank;
        }
        assert_ok(td_add(world, hero, TD_BODY, &(td_Body){.mass = 5, .gravity_scale = 1}));
        run_ticks(world, 30);
        assert_int_equal(walk(world, hero, 4, 150), 0);
        assert_close(at().x, 10, 0.3);
    }
}

TEST(a_motor_lifts_it) {
    td_Joint lift = td_joint(TD_JOINT_PRISMATIC, 0, 0);
    lift.motor = true;
    lift.motor_speed = 2;
    lift.motor_force = 1000;
    begin_on_tray(lift);
    run_ticks(world, 60);
    assert_close(at().y, 2, 0.15);
}

TEST(on_a_falling_body_it_falls_no_faster) {
    begin_on_tray(td_joint(TD_JOINT_PRISMATIC, 0, 0));
    run_ticks(world, 30);
    const float speed = steer(world, hero)->y;
    run_ticks(world, 30);
    assert_close(steer(world, hero)->y - speed, -5, 1e-3);
}

TEST(a_heavy_one_stands_steady_on_a_light_crate) {
    begin(0);
    const td_Entity crate = spawn_crate(td_vec2(5, 0.5f), 1);
    assert_ok(td_add(world, hero, TD_BODY, &(td_Body){.mass = 80, .gravity_scale = 1}));
    transform_of(hero)->position = td_vec2(5.2f, 2);
    run_ticks(world, 90);
    const td_Vec2 rest = at();
    for (int tick = 0; tick < 30; tick++) {
        run_ticks(world, 1);
        assert_int_equal(footing_of(world, hero).ground, crate);
        assert_close(td_vec2_distance(at(), rest), 0, 1e-4);
    }
    assert_close(rest.y, 1, 0.02);
}

TEST(movers_that_meet_stop_without_overlap_or_jitter) {
    EACH_SHAPE {
        begin(shape);
        const td_Entity other = spawn_walker(world, shape, td_vec2(3.1f, 0));
        for (int tick = 0; tick < 30; tick++) {
            const float before = at().x;
            steer(world, other)->x = -7;
            walk(world, hero, 7, 1);
            assert_true(position_of(world, other).x - at().x > 0.6f && at().x >= before);
        }
        assert_close(position_of(world, other).x - at().x, 0.6 + SKIN, 1e-4);
        assert_true(footing_of(world, hero).wall == other && footing_of(world, other).wall == hero);
    }
}

TEST(one_mover_rides_on_another) {
    begin(1);
    const td_Entity rider = spawn_walker(world, 0, td_vec2(0, 1.7f));
    run_ticks(world, 20);
    walk(world, hero, 3, 60);
    assert_int_equal(footing_of(world, rider).ground, hero);
    assert_close(position_of(world, rider).x, 3, 3 * DT + 1e-3);
}

TEST(a_crowd_from_one_spot_parts) {
    begin(2);
    td_Entity crowd[30];
    for (int i = 0; i < TD_COUNT(crowd); i++) {
        crowd[i] = spawn_walker(world, 2, td_vec2(0, 20));
        mover_of(world, crowd[i])->up = td_vec2(0, 0);
    }
    run_ticks(world, 60);
    for (int i = 0; i < TD_COUNT(crowd); i++)
        for (int j = 0; j < i; j++)
            assert_true(td_vec2_distance(position_of(world, crowd[i]), position_of(world, crowd[j])) > 0.59f);
}

TEST(queries_see_it_and_its_parts_where_it_ended) {
    begin(1);
    const td_Entity hand = spawn_static(world, td_collider_box(0.2f, 0.2f), td_vec2(1, 3), 0);
    assert_ok(td_set_parent(world, hand, hero));
    walk(world, hero, 6, 10);
    td_Found found[2];
    assert_int_equal(td_cast_ray(world, td_vec2(5, 1), td_vec2(0, 1), NULL, found, 2), 1);
    assert_close(found[0].point.x, 1.3, 1e-4);
    assert_int_equal(td_cast_ray(world, td_vec2(5, 3), td_vec2(0, 3), NULL, found, 2), 1);
    assert_close(found[0].point.x, 2.1, 1e-4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_platform_carries_it_in_the_same_tick),
        cmocka_unit_test(ground_that_the_game_moves_carries_it_unless_it_leaps),
        cmocka_unit_test(a_turning_platform_carries_it_round),
        cmocka_unit_test(a_jump_on_a_platform_or_a_belt_keeps_its_speed),
        cmocka_unit_test(put_elsewhere_it_loses_the_speed_of_its_ground),
        cmocka_unit_test(a_rising_one_way_lift_catches_it_and_lets_it_drop),
        cmocka_unit_test(a_kinematic_wall_shoves_it_and_crushes_it_but_not_through_another),
        cmocka_unit_test(it_pushes_with_no_more_than_its_force),
        cmocka_unit_test(bodies_bounce_off_it_and_do_not_shift_it),
        cmocka_unit_test(it_weighs_on_what_it_stands_on),
        cmocka_unit_test(it_keeps_its_footing_on_a_rope_bridge),
        cmocka_unit_test(a_motor_lifts_it),
        cmocka_unit_test(on_a_falling_body_it_falls_no_faster),
        cmocka_unit_test(a_heavy_one_stands_steady_on_a_light_crate),
        cmocka_unit_test(movers_that_meet_stop_without_overlap_or_jitter),
        cmocka_unit_test(one_mover_rides_on_another),
        cmocka_unit_test(a_crowd_from_one_spot_parts),
        cmocka_unit_test(queries_see_it_and_its_parts_where_it_ended),
    };
    return cmocka_run_group_tests(tests, NULL, end_world);
}
