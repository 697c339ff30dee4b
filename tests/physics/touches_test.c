// Sensors, and the messages about contacts and hits.
#include "hearing.h"

#include "tandem/clock.h"
#include "tandem/mover.h"

#include <math.h>

static Heard heard;

static void assert_told(td_Entity a, td_Entity b, int begins, int ends) {
    assert_int_equal(times_told(&heard, TD_CONTACT_BEGIN, a, b), begins);
    assert_int_equal(times_told(&heard, TD_CONTACT_BEGIN, b, a), begins);
    assert_int_equal(times_told(&heard, TD_CONTACT_END, a, b), ends);
    assert_int_equal(times_told(&heard, TD_CONTACT_END, b, a), ends);
}

static td_Entity spawn_sensor(td_World *world, td_Collider collider, td_Vec2 position) {
    return tagged(world, spawn_static(world, collider, position, 0), TD_SENSOR);
}

static void move_to(td_World *world, td_Entity entity, td_Vec2 position) {
    ((td_Transform *)td_get_mut(world, entity, TD_TRANSFORM))->position = position;
}

TEST(a_sensor_tells_of_entry_and_exit_and_stops_nothing) {
    for (int kinematic = 0; kinematic < 2; kinematic++) {
        td_World *world = hearing_world(&heard, NULL);
        td_Entity zone = spawn_sensor(world, td_collider_box(2, 2), td_vec2(0, 0));
        td_Entity ball = spawn_dynamic(world, td_collider_circle(0.5f), td_vec2(-2.05f, 0), td_vec2(6, 0));
        if (kinematic)
            tagged(world, ball, TD_KINEMATIC);
        // They overlap after 6 moves of 0.1, and no longer after 36. A step sees where the last one ended.
        run_ticks(world, 6);
        assert_told(zone, ball, 0, 0);
        run_ticks(world, 1);
        assert_told(zone, ball, 1, 0);
        assert_close(first_told(&heard, TD_CONTACT_BEGIN, ball).normal.x, -1, 1e-6);
        assert_close(first_told(&heard, TD_CONTACT_BEGIN, zone).normal.x, 1, 1e-6);
        assert_close(first_told(&heard, TD_CONTACT_BEGIN, zone).point.x, -0.975, 1e-4);
        run_ticks(world, 29);
        assert_told(zone, ball, 1, 0);
        run_ticks(world, 1);
        assert_told(zone, ball, 1, 1);
        assert_close(velocity_of(world, ball).linear.x, 6, 0);
        td_world_destroy(world);
    }
}

TEST(a_thin_sensor_is_not_crossed_unseen) {
    enum {
        PLAIN,
        KINEMATIC,
        MOVING_SENSOR,
        FAST_SENSOR,
        BEHIND_WALL,
        VARIANTS
    };
    for (int variant = 0; variant < VARIANTS; variant++) {
        td_World *world = hearing_world(&heard, NULL);
        td_Entity line = spawn_static(world, td_collider_box(0.02f, 4), td_vec2(7, 0), 0);
        td_Entity shot = spawn_dynamic(world, td_collider_circle(0.05f), td_vec2(0, 0), td_vec2(300, 0));
        tagged(world, variant == FAST_SENSOR ? shot : line, TD_SENSOR);
        if (variant == KINEMATIC)
            tagged(world, shot, TD_KINEMATIC);
        if (variant == MOVING_SENSOR)
            assert_ok(td_add(world, line, TD_VELOCITY, &(td_Velocity){{0, 1}}));
        if (variant == BEHIND_WALL)
            spawn_static(world, td_collider_box(0.02f, 4), td_vec2(6, 0), 0);
        const int met = variant != BEHIND_WALL;
        run_ticks(world, 2);
        assert_told(line, shot, met, 0);
        if (met)
            assert_close(first_told(&heard, TD_CONTACT_BEGIN, shot).point.x, 6.99, 1e-4);
        run_ticks(world, 3);
        assert_told(line, shot, met, met);
        td_world_destroy(world);
    }
}

TEST(a_sensor_that_the_game_moves_meets_sleepers_and_sensors_but_no_walls) {
    td_World *world = hearing_world(&heard, NULL);
    const td_Collider box = td_collider_box(1, 1);
    td_Entity zone = spawn_sensor(world, td_collider_box(20, 2), td_vec2(0, 10));
    td_Entity wall = spawn_static(world, box, td_vec2(-4, 0), 0);
    td_Entity others[] = {
        spawn_sensor(world, box, td_vec2(-2, 0)), spawn_dynamic(world, box, td_vec2(0, 0), td_vec2(0, 0)),
        tagged(world, spawn_dynamic(world, box, td_vec2(2, 0), td_vec2(0, 0)), TD_KINEMATIC)};
    run_ticks(world, 40);
    assert_true(td_body_asleep(world, others[1]));
    for (int visit = 0; visit < 2; visit++) {
        move_to(world, zone, td_vec2(0, visit ? 10 : 0));
        run_ticks(world, 40);
        for (int i = 0; i < 3; i++)
            assert_told(zone, others[i], 1, visit);
    }
    assert_told(zone, wall, 0, 0);
    td_world_destroy(world);
}

TEST(tiles_that_are_a_sensor_have_an_inside) {
    uint8_t cells[] = {
        1, 1, 1, 0, 1, // the bottom row
        1, 1, 1, 0, 1, //
        6, 1, 1, 1, 3, //
        4, 1, 5, 0, 0, //
    };
    // For each cell, whether its bottom, right, top and left are filled.
    static const char *const filled[] = {"0000", "1111", "0000", "1001", "1100", "0011", "0110"};
    static const td_Vec2 spots[] = {{0.5f, 0.15f}, {0.85f, 0.5f}, {0.5f, 0.85f}, {0.15f, 0.5f}};
    td_World *world = hearing_world(&heard, NULL);
    td_Entity water = spawn_static(world, td_collider(TD_COLLIDER_TILES), td_vec2(0, 0), 0), drops[20][4];
    assert_ok(td_add(world, water, TD_TILES, &(td_Tiles){{cells, sizeof cells, .width = 5, .height = 4}}));
    run_ticks(world, 1);
    tagged(world, water, TD_SENSOR);
    for (int i = 0; i < 80; i++) {
        const int cell = i / 4, column = cell % 5, row = cell / 5;
        drops[cell][i % 4] = spawn_dynamic(world, td_collider_circle(0.02f),
                                           td_vec2_add(td_vec2(column, row), spots[i % 4]), td_vec2(0, 0));
    }
    td_Entity fish = spawn_dynamic(world, td_collider_circle(0.01f), td_vec2(1.3f, -0.5f), td_vec2(0, 5));
    run_ticks(world, 50);
    for (int i = 0; i < 80; i++)
        assert_told(water, drops[i / 4][i % 4], filled[cells[i / 4]][i % 4] == '1', 0);
    assert_told(water, fish, 1, 0);
    run_ticks(world, 10);
    assert_told(water, fish, 1, 1);
    td_world_destroy(world);
}

TEST(a_jump_through_a_one_way_platform_touches_nothing_in_slow_motion) {
    td_World *world = hearing_world(&heard, NULL);
    assert_ok(td_clock_set_scale(world, 0.05));
    tagged(world, spawn_static(world, td_collider_box(4, 0.2f), td_vec2(0, 0), 0), TD_ONE_WAY);
    td_Entity jumper = spawn_dynamic(world, td_collider_box(1, 1), td_vec2(0, 0.5f), td_vec2(0, 2));
    tagged(world, jumper, TD_REPORT_CONTACTS);
    run_ticks(world, 120);
    assert_close(position_of(world, jumper).y, 0.7, 1e-3);
    assert_int_equal(heard.count, 0);
    td_world_destroy(world);
}

TEST(a_sensor_on_a_body_feels_the_ground_but_not_its_own_body) {
    td_World *world = hearing_world(&heard, NULL);
    fall_by(world, 10);
    td_Entity ground = spawn_static(world, td_collider_box(10, 1), td_vec2(0, -0.5f), 0);
    td_Entity body = spawn_dynamic(world, td_collider_box(1, 1), td_vec2(0, 1), td_vec2(0, 0));
    td_Entity foot = spawn_sensor(world, td_collider_circle(0.1f), td_vec2(0, 0));
    assert_ok(td_set_parent(world, foot, body));
    move_to(world, foot, td_vec2(0, -0.5f));
    run_ticks(world, 90);
    assert_true(td_body_asleep(world, body));
    assert_told(foot, ground, 1, 0);
    assert_int_equal(heard.count, 2);
    td_world_destroy(world);
}

TEST(a_mover_sets_off_sensors_and_keeps_its_contact_with_a_crate) {
    td_World *world = hearing_world(&heard, NULL);
    fall_by(world, 10);
    spawn_static(world, td_collider_box(40, 1), td_vec2(0, -0.5f), 0);
    td_Entity zone = spawn_sensor(world, td_collider_box(0.1f, 4), td_vec2(2, 0));
    td_Entity crate = spawn_dynamic(world, td_collider_box(2, 1), td_vec2(0, 0.5f), td_vec2(0, 0));
    td_Entity hero = spawn_dynamic(world, td_collider_capsule(0.3f, 1), td_vec2(0, 1.6f), td_vec2(0, 0));
    tagged(world, tagged(world, hero, TD_MOVER), TD_REPORT_CONTACTS);
    run_ticks(world, 120);
    assert_told(hero, crate, 1, 0);
    for (int tick = 0; tick < 60; tick++) {
        ((td_Velocity *)td_get_mut(world, hero, TD_VELOCITY))->linear.x = 4;
        run_ticks(world, 1);
    }
    assert_told(hero, crate, 1, 1);
    assert_told(hero, zone, 1, 1);
    td_world_destroy(world);
}

TEST(many_pieces_make_one_contact) {
    td_World *world = hearing_world(&heard, NULL);
    fall_by(world, 10);
    td_Vec2 points[40];
    for (int i = 0; i < 40; i++)
        points[i] = td_vec2(0.3f * (float)(i - 5), 0);
    td_Collider ice = td_collider(TD_COLLIDER_CHAIN);
    ice.friction = 0;
    td_Entity ground = outlined(world, spawn_static(world, ice, td_vec2(0, 0), 0), points, 40);
    td_Entity box = spawn_dynamic(world, td_collider_box(1, 1), td_vec2(0, 0.5f), td_vec2(5, 0));
    tagged(world, box, TD_REPORT_CONTACTS);
    run_ticks(world, 100);
    assert_told(ground, box, 1, 0);
    assert_close(first_told(&heard, TD_CONTACT_BEGIN, box).normal.y, 1, 1e-6);
    run_ticks(world, 80);
    assert_told(ground, box, 1, 1);
    td_world_destroy(world);
}

TEST(whatever_parts_two_bodies_ends_their_contact_once) {
    enum {
        DESTROY,
        DISABLE,
        MOVE,
        REFILTER,
        STRIP,
        WAYS
    };
    for (int variant = 0; variant < WAYS * 8; variant++) {
        const bool asleep = variant & 1, sensor = variant & 2;
        td_World *world = hearing_world(&heard, NULL);
        fall_by(world, sensor ? 0 : 10);
        td_Entity ground = spawn_static(world, td_collider_box(10, 1), td_vec2(0, -0.5f), 0);
        td_Entity box = spawn_dynamic(world, td_collider_box(1, 1), td_vec2(0, 0.499f), td_vec2(0, 0));
        tagged(world, ground, sensor ? TD_SENSOR : TD_REPORT_CONTACTS);
        run_ticks(world, asleep ? 50 : 5);
        assert_int_equal(td_body_asleep(world, box), asleep);
        assert_told(ground, box, 1, 0);
        const td_Entity changed = variant & 4 ? ground : box, other = variant & 4 ? box : ground;
        const int way = variant / 8;
        if (way == DESTROY)
            assert_ok(td_despawn(world, changed));
        else if (way == DISABLE)
            tagged(world, changed, TD_PHYSICS_OFF);
        else if (way == MOVE)
            move_to(world, changed, td_vec2(50, 0));
        else if (way == REFILTER)
            ((td_Collider *)td_get_mut(world, changed, TD_COLLIDER))->mask = 2;
        else
            assert_ok(td_remove(world, changed, TD_COLLIDER));
        run_ticks(world, 1);
        assert_int_equal(times_told(&heard, TD_CONTACT_END, other, changed), 1);
        run_ticks(world, 3);
        assert_int_equal(heard.count, way == DESTROY ? 3 : 4);
        td_world_destroy(world);
    }
}

TEST(a_hit_has_the_speed_and_impulse_of_the_formula) {
    // At every phase of the step, and also where the sweep has to stop the ball first.
    for (int i = 0; i < 48; i++) {
        const float speed = i % 3 == 0 ? 2.5f : i % 3 == 1 ? 6 : 400, restitution = i % 2 ? 0.5f : 0;
        td_World *world = hearing_world(&heard, NULL);
        td_Entity floor = spawn_static(world, td_collider_box(10, 2), td_vec2(0, -1), 0);
        td_Entity ball = spawn_dynamic(world, bouncy(td_collider_circle(1), restitution),
                                       td_vec2(3, 1.1f + 0.0021f * (float)i), td_vec2(0, -speed));
        tagged(world, floor, TD_REPORT_HITS);
        tagged(world, ball, TD_REPORT_HITS);
        run_ticks(world, 20);
        assert_int_equal(heard.count, 2);
        for (int side = 0; side < 2; side++) {
            const td_Hit hit = first_told(&heard, TD_HIT, side ? ball : floor);
            assert_int_equal(hit.other, side ? floor : ball);
            assert_close(hit.normal.y, side ? 1 : -1, 1e-6);
            assert_close(hit.point.x, 3, 1e-5);
            assert_close(hit.point.y, 0, 0.05);
            assert_close(hit.speed, speed, 1e-4);
            assert_close(hit.impulse / (TD_PI * speed * (1 + restitution)), 1, 0.05);
        }
        td_world_destroy(world);
    }
}

TEST(two_moving_bodies_hit_with_their_reduced_mass) {
    td_World *world = hearing_world(&heard, NULL);
    td_Entity light =
        spawn_dynamic(world, bouncy(td_collider_box(1, 1), 1), td_vec2(-1.3f, 0), td_vec2(3, 0));
    td_Entity heavy = spawn_dynamic(world, td_collider_box(1, 3), td_vec2(0, 0), td_vec2(-1, 0));
    tagged(world, light, TD_REPORT_HITS);
    run_ticks(world, 20);
    assert_int_equal(heard.count, 1);
    const td_Hit hit = first_told(&heard, TD_HIT, light);
    assert_int_equal(hit.other, heavy);
    assert_close(hit.speed, 4, 1e-5);
    assert_close(hit.impulse, 2 * 4 * (1.0 * 3 / (1 + 3)), 0.2);
    td_world_destroy(world);
}

TEST(slow_hits_and_rest_go_unreported) {
    td_World *world = hearing_world(&heard, NULL);
    fall_by(world, 10);
    spawn_static(world, td_collider_box(20, 2), td_vec2(0, -1), 0);
    td_Entity balls[2];
    for (int i = 0; i < 2; i++) {
        balls[i] = spawn_dynamic(world, td_collider_circle(1), td_vec2(3 * i, i ? 2 : 1.2f), td_vec2(0, 0));
        assert_ok(td_add(world, balls[i], TD_REPORT_HITS, &(td_ReportHits){3}));
    }
    run_ticks(world, 60);
    assert_int_equal(heard.count, 1);
    assert_close(first_told(&heard, TD_HIT, balls[1]).speed, sqrt(2 * 10 * 1), 10 * DT);
    td_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sensor_tells_of_entry_and_exit_and_stops_nothing),
        cmocka_unit_test(a_thin_sensor_is_not_crossed_unseen),
        cmocka_unit_test(a_sensor_that_the_game_moves_meets_sleepers_and_sensors_but_no_walls),
        cmocka_unit_test(tiles_that_are_a_sensor_have_an_inside),
        cmocka_unit_test(a_jump_through_a_one_way_platform_touches_nothing_in_slow_motion),
        cmocka_unit_test(a_sensor_on_a_body_feels_the_ground_but_not_its_own_body),
        cmocka_unit_test(a_mover_sets_off_sensors_and_keeps_its_contact_with_a_crate),
        cmocka_unit_test(many_pieces_make_one_contact),
        cmocka_unit_test(whatever_parts_two_bodies_ends_their_contact_once),
        cmocka_unit_test(a_hit_has_the_speed_and_impulse_of_the_formula),
        cmocka_unit_test(two_moving_bodies_hit_with_their_reduced_mass),
        cmocka_unit_test(slow_hits_and_rest_go_unreported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
