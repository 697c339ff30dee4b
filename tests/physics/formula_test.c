// Bodies against the formulas of mechanics.
#include "scenes.h"
#include "tandem/clock.h"

#include <math.h>

#define G 10.0

static td_World *world_with_floor(td_Collider floor, float slope) {
    td_World *world = physics_world(NULL);
    floor.offset.y = -floor.size.y / 2;
    spawn_static(world, floor, td_vec2(0, 0), slope);
    return world;
}

static td_PhysicsSettings *settings_of(td_World *world) {
    return td_singleton_mut(world, TD_PHYSICS_SETTINGS);
}

static td_Body *body_of(td_World *world, td_Entity entity) {
    if (!td_has(world, entity, TD_BODY))
        assert_ok(td_add(world, entity, TD_BODY, NULL));
    return td_get_mut(world, entity, TD_BODY);
}

static float angle_of(const td_World *world, td_Entity entity) {
    return ((const td_Transform *)td_get(world, entity, TD_TRANSFORM))->angle;
}

TEST(a_thrown_body_follows_a_parabola_scaled_by_its_gravity) {
    td_World *world = physics_world(NULL);
    td_Entity stone = spawn_dynamic(world, td_collider_box(1, 1), td_vec2(0, 0), td_vec2(3, 8));
    td_Entity balloon = spawn_dynamic(world, td_collider_circle(1), td_vec2(50, 0), td_vec2(0, 0));
    body_of(world, balloon)->gravity_scale = -0.25f;
    run_ticks(world, 120);
    assert_close(position_of(world, stone).x, 3 * 2, 1e-4);
    assert_close(position_of(world, stone).y, 8 * 2 - G * 2 * 2 / 2, 1e-4);
    assert_close(velocity_of(world, stone).linear.y, 8 - G * 2, 1e-4);
    assert_close(position_of(world, balloon).y, G / 4 * 2 * 2 / 2, 1e-4);
    td_world_destroy(world);
}

TEST(the_game_clock_slows_and_hastens_a_fall) {
    const double scales[] = {0.25, 3};
    for (int i = 0; i < 2; i++) {
        td_World *world = physics_world(NULL);
        td_Entity stone = spawn_dynamic(world, td_collider_box(1, 1), td_vec2(0, 0), td_vec2(0, 0));
        assert_ok(td_clock_set_scale(world, scales[i]));
        run_ticks(world, 60);
        assert_close(position_of(world, stone).y, -G * scales[i] * scales[i] / 2, 1e-3);
        td_world_destroy(world);
    }
}

TEST(damping_takes_speed_away_exponentially) {
    td_World *world = physics_world(NULL);
    settings_of(world)->gravity = td_vec2(0, 0);
    td_Entity puck = spawn_dynamic(world, td_collider_box(1, 1), td_vec2(0, 0), td_vec2(10, 0));
    ((td_Velocity *)td_get_mut(world, puck, TD_VELOCITY))->angular = 6;
    *body_of(world, puck) = (td_Body){.linear_damping = 0.5f, .angular_damping = 2};
    run_ticks(world, 60);
    assert_close(velocity_of(world, puck).linear.x, 10 * exp(-0.5), 0.01);
    assert_close(position_of(world, puck).x, 10 * (1 - exp(-0.5)) / 0.5, 0.02);
    assert_close(velocity_of(world, puck).angular, 6 * exp(-2.0), 0.01);
    td_world_destroy(world);
}

TEST(forces_and_blows_act_by_mass_and_inertia) {
    td_World *world = physics_world(NULL);
    settings_of(world)->gravity = td_vec2(0, 0);
    td_Collider plank = td_collider_box(4, 1);
    plank.density = 3;
    const double mass = 12, inertia = mass * (16 + 1) / 12;
    td_Entity pulled = spawn_dynamic(world, plank, td_vec2(0, 0), td_vec2(0, 0));
    td_Entity struck = spawn_dynamic(world, plank, td_vec2(0, 100), td_vec2(0, 0));
    td_Entity upright = spawn_dynamic(world, plank, td_vec2(0, 200), td_vec2(0, 0));
    *body_of(world, upright) = (td_Body){.mass = 2, .fixed_rotation = true};
    assert_ok(td_add(world, pulled, TD_FORCE, &(td_Force){{6, 0}, 5}));
    assert_ok(td_body_push(world, struck, td_vec2(0, 3), td_vec2(2, 100)));
    assert_ok(td_body_push(world, upright, td_vec2(0, 3), td_vec2(2, 200)));
    run_ticks(world, 60);
    assert_close(velocity_of(world, pulled).linear.x, 6 / mass, 1e-5);
    assert_close(angle_of(world, pulled), 5 / inertia / 2, 1e-5);
    assert_close(velocity_of(world, struck).linear.y, 3 / mass, 1e-6);
    assert_close(velocity_of(world, struck).angular, 2 * 3 / inertia, 1e-6);
    assert_close(velocity_of(world, upright).linear.y, 1.5, 1e-6);
    assert_close(angle_of(world, upright), 0, 0);
    td_world_destroy(world);
}

TEST(a_capsule_weighs_what_its_area_adds_up_to) {
    td_World *world = physics_world(NULL);
    double area = 0, moment = 0;
    const double cell = 0.004;
    for (int i = 0; i < 125; i++) {
        for (int j = 0; j < 375; j++) {
            const double x = (i + 0.5) * cell, y = (j + 0.5) * cell, beyond = y > 1 ? y - 1 : 0;
            const double inside = x * x + beyond * beyond < 0.25 ? 4 * cell * cell : 0;
            area += inside;
            moment += inside * (x * x + y * y);
        }
    }
    td_Mass mass;
    assert_ok(
        td_body_mass(world, spawn_static(world, td_collider_capsule(0.5f, 3), td_vec2(0, 0), 0), &mass));
    assert_close(mass.mass, area, 2e-3);
    assert_close(mass.inertia, moment, 2e-3);
    td_world_destroy(world);
}

TEST(a_body_of_several_colliders_turns_about_their_centre_of_mass) {
    td_World *world = physics_world(NULL);
    settings_of(world)->gravity = td_vec2(0, 0);
    td_Entity handle = spawn_dynamic(world, td_collider_box(1, 1), td_vec2(0, 0), td_vec2(0, 0));
    td_Collider heavy = td_collider_box(1, 1);
    heavy.density = 3;
    td_Entity head = spawn_static(world, heavy, td_vec2(4, 0), 0),
              feeler = spawn_static(world, heavy, td_vec2(0, 9), 0);
    assert_ok(td_add(world, feeler, TD_SENSOR, NULL));
    assert_ok(td_set_parent(world, head, handle) && td_set_parent(world, feeler, head));
    td_Mass mass;
    assert_ok(td_body_mass(world, head, &mass));
    assert_close(mass.mass, 4, 1e-6);
    assert_close(mass.centre.x, 3, 1e-6);
    assert_close(mass.inertia, 4.0 / 6 + 1 * 9 + 3 * 1, 1e-5);
    ((td_Velocity *)td_get_mut(world, handle, TD_VELOCITY))->angular = TD_PIF / 2;
    run_ticks(world, 60);
    assert_close(position_of(world, handle).x, 3, 1e-4);
    assert_close(position_of(world, handle).y, -3, 1e-4);
    td_world_destroy(world);
}

TEST(a_head_on_blow_shares_out_speed_by_mass_and_restitution) {
    for (int tenths = 0; tenths <= 10; tenths += 5) {
        const double e = tenths / 10.0;
        td_World *world = physics_world(NULL);
        settings_of(world)->gravity = td_vec2(0, 0);
        td_Collider light = bouncy(td_collider_circle(0.5f), (float)e), heavy = light;
        heavy.density = 3;
        td_Entity a = spawn_dynamic(world, light, td_vec2(-2, 0), td_vec2(6, 0));
        td_Entity b = spawn_dynamic(world, heavy, td_vec2(0, 0), td_vec2(-2, 0));
        run_ticks(world, 30);
        assert_close(velocity_of(world, a).linear.x, -e * 8 * 3 / 4, 1e-4);
        assert_close(velocity_of(world, b).linear.x, e * 8 / 4, 1e-4);
        td_world_destroy(world);
    }
}

static double angular_momentum(const td_World *world, const td_Entity *bodies, int count) {
    double sum = 0;
    for (int i = 0; i < count; i++) {
        td_Mass mass;
        assert_ok(td_body_mass(world, bodies[i], &mass));
        const td_Velocity velocity = velocity_of(world, bodies[i]);
        sum += mass.inertia * velocity.angular +
               mass.mass * td_vec2_cross(position_of(world, bodies[i]), velocity.linear);
    }
    return sum;
}

TEST(a_crowd_that_collides_keeps_its_momentum_and_gains_no_energy) {
    td_World *world = physics_world(NULL);
    *settings_of(world) = (td_PhysicsSettings){.substeps = 4};
    td_Random random = td_random_stream(3);
    td_Entity bodies[100];
    for (int i = 0; i < TD_COUNT(bodies); i++) {
        const td_Vec2 at = {2.0f * (float)(i % 10) - 9, 2.0f * (float)(i / 10 % 10) - 9};
        const td_Vec2 inwards =
            td_vec2_add(td_vec2_scale(at, -0.5f), td_vec2_scale(td_vec2_perpendicular(at), 0.1f));
        bodies[i] = spawn_dynamic(world, bouncy(random_collider(&random, 0.6f), 0.3f), at,
                                  td_vec2_add(inwards, td_vec2(1, 0)));
    }
    const Totals before = totals_of(world);
    const double spin = angular_momentum(world, bodies, TD_COUNT(bodies));
    run_ticks(world, 180);
    const Totals after = totals_of(world);
    assert_close(after.momentum[0], before.momentum[0], 1e-4 * before.mass);
    assert_close(after.momentum[1], before.momentum[1], 1e-4 * before.mass);
    assert_close(angular_momentum(world, bodies, TD_COUNT(bodies)), spin, 0.02 * fabs(spin));
    assert_true(after.energy < 0.5 * before.energy);
    td_world_destroy(world);
}

TEST(a_bounce_rises_to_the_square_of_the_restitution) {
    const td_Collider shapes[] = {td_collider_circle(0.5f), td_collider_box(1, 1)};
    const float restitutions[] = {0.3f, 0.6f, 0.9f, 1};
    for (int trial = 0; trial < 40; trial++) {
        const float e = restitutions[trial % 4], height = 1 + 0.83f * (float)(trial / 8 % 5);
        td_World *world = world_with_floor(td_collider_box(20, 1), 0);
        td_Entity ball =
            spawn_dynamic(world, bouncy(shapes[trial / 4 % 2], e), td_vec2(0, height + 0.5f), td_vec2(0, 0));
        for (int tick = 0; tick < 200 && velocity_of(world, ball).linear.y <= 0.1f; tick++)
            run_ticks(world, 1);
        while (velocity_of(world, ball).linear.y > 0)
            run_ticks(world, 1);
        assert_close(position_of(world, ball).y - 0.5, e * e * height, 0.01 + 0.02 * e * e * height);
        td_world_destroy(world);
    }
}

static double slide_after_two_seconds(float slope, float floor_friction, float box_friction) {
    td_Collider floor = td_collider_box(200, 1), box = td_collider_box(1, 0.5f);
    floor.friction = floor_friction;
    box.friction = box_friction;
    td_World *world = world_with_floor(floor, slope);
    settings_of(world)->sleep_speed = 0;
    const td_Vec2 start = td_vec2_rotate(td_vec2(0, 0.25f), slope);
    td_Entity entity = spawn_dynamic(world, box, start, td_vec2(0, 0));
    ((td_Transform *)td_get_mut(world, entity, TD_TRANSFORM))->angle = slope;
    run_ticks(world, 120);
    const double distance = td_vec2_distance(position_of(world, entity), start);
    td_world_destroy(world);
    return distance;
}

TEST(a_box_holds_below_the_friction_angle_and_slides_above_it) {
    const double friction = sqrt(0.8 * 0.2), limit = atan(friction), degree = TD_PI / 180;
    assert_close(slide_after_two_seconds((float)(limit - degree / 2), 0.8f, 0.2f), 0, 0.005);
    for (int degrees = 1; degrees < 20; degrees += 9) {
        const double slope = limit + degrees * degree,
                     expected = G * (sin(slope) - friction * cos(slope)) * 2 * 2 / 2;
        assert_close(slide_after_two_seconds((float)slope, 0.8f, 0.2f), expected, 0.02 + 0.01 * expected);
    }
}

TEST(a_sliding_disc_ends_up_rolling_at_two_thirds_of_its_speed) {
    td_World *world = world_with_floor(td_collider_box(400, 1), 0);
    td_Entity disc = spawn_dynamic(world, td_collider_circle(0.5f), td_vec2(0, 0.5f), td_vec2(12, 0));
    run_ticks(world, 120);
    assert_close(velocity_of(world, disc).linear.x, 8, 0.02);
    assert_close(velocity_of(world, disc).angular, -16, 0.04);
    assert_close(position_of(world, disc).y, 0.5, 0.002);
    td_world_destroy(world);
}

TEST(a_conveyor_and_a_kinematic_floor_bring_a_box_to_their_speed_by_friction) {
    for (int moving = 0; moving < 2; moving++) {
        td_World *world = physics_world(NULL);
        td_Collider belt = td_collider_box(100, 1);
        belt.conveyor_speed = moving ? 0 : 3;
        td_Entity floor = spawn_static(world, belt, td_vec2(0, -0.5f), 0);
        if (moving)
            assert_ok(td_add(world, floor, TD_VELOCITY, &(td_Velocity){{3, 0}}) &&
                      td_add(world, floor, TD_KINEMATIC, NULL));
        td_Entity box = spawn_dynamic(world, td_collider_box(1, 1), td_vec2(0, 0.5f), td_vec2(0, 0));
        run_ticks(world, 15);
        assert_close(velocity_of(world, box).linear.x, 0.6 * G / 4, 0.02);
        run_ticks(world, 105);
        assert_close(velocity_of(world, box).linear.x, 3, 1e-3);
        assert_close(position_of(world, floor).x, moving ? 6 : 0, 1e-4);
        td_world_destroy(world);
    }
}

// How far a box has sunk into one of a hundredth of its mass.
static double sinking_at_a_hundred_to_one(int rate) {
    td_World *world = world_with_floor(td_collider_box(20, 1), 0);
    td_Collider heavy = td_collider_box(1, 1);
    heavy.density = 100;
    td_Entity below = spawn_dynamic(world, td_collider_box(1, 1), td_vec2(0, 0.5f), td_vec2(0, 0));
    td_Entity above = spawn_dynamic(world, heavy, td_vec2(0, 1.5f), td_vec2(0, 0));
    body_of(world, below)->rate = rate;
    run_ticks(world, 600);
    assert_true(td_body_asleep(world, above));
    assert_close(position_of(world, above).x, 0, 0.02);
    assert_close(position_of(world, below).x, 0, 0.02);
    assert_close(angle_of(world, above), 0, 0.01);
    const double sunk = 1.5 - position_of(world, above).y;
    td_world_destroy(world);
    return sunk;
}

TEST(a_mass_ratio_of_a_hundred_stands_and_is_stiffer_by_the_square_of_the_rate) {
    const double usual = sinking_at_a_hundred_to_one(0), fast = sinking_at_a_hundred_to_one(960);
    assert_close(usual, 0, 0.04);
    assert_close(fast, usual / 16, usual / 50);
}

TEST(a_tower_of_twenty_stands_also_five_kilometres_out) {
    for (int far = 0; far < 2; far++) {
        td_World *world = physics_world(NULL);
        const float x = far ? 5000 : 0;
        spawn_static(world, td_collider_box(20, 1), td_vec2(x, -0.5f), 0);
        td_Entity top = 0;
        for (int i = 0; i < 20; i++)
            top = spawn_dynamic(world, td_collider_box(2, 1),
                                td_vec2(x + (i % 2 ? 0.05f : 0), 0.5f + (float)i), td_vec2(0, 0));
        run_ticks(world, 600);
        assert_true(td_body_asleep(world, top));
        assert_close(position_of(world, top).x, x + 0.05, 0.05);
        assert_close(position_of(world, top).y, 19.5, 0.01 * 19.5);
        td_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_thrown_body_follows_a_parabola_scaled_by_its_gravity),
        cmocka_unit_test(the_game_clock_slows_and_hastens_a_fall),
        cmocka_unit_test(damping_takes_speed_away_exponentially),
        cmocka_unit_test(forces_and_blows_act_by_mass_and_inertia),
        cmocka_unit_test(a_capsule_weighs_what_its_area_adds_up_to),
        cmocka_unit_test(a_body_of_several_colliders_turns_about_their_centre_of_mass),
        cmocka_unit_test(a_head_on_blow_shares_out_speed_by_mass_and_restitution),
        cmocka_unit_test(a_crowd_that_collides_keeps_its_momentum_and_gains_no_energy),
        cmocka_unit_test(a_bounce_rises_to_the_square_of_the_restitution),
        cmocka_unit_test(a_box_holds_below_the_friction_angle_and_slides_above_it),
        cmocka_unit_test(a_sliding_disc_ends_up_rolling_at_two_thirds_of_its_speed),
        cmocka_unit_test(a_conveyor_and_a_kinematic_floor_bring_a_box_to_their_speed_by_friction),
        cmocka_unit_test(a_mass_ratio_of_a_hundred_stands_and_is_stiffer_by_the_square_of_the_rate),
        cmocka_unit_test(a_tower_of_twenty_stands_also_five_kilometres_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
