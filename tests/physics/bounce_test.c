// Bounces against the formulas of mechanics.
#include "scenes.h"

#include <math.h>

TEST(a_body_without_a_collider_moves_through_everything) {
    td_World *world = physics_world(NULL);
    spawn_static(world, td_collider_box(1, 10), td_vec2(1, 0), 0);
    td_Entity ghost = td_spawn(world, 0);
    assert_ok(td_add(world, ghost, TD_TRANSFORM, NULL));
    assert_ok(td_add(world, ghost, TD_VELOCITY, &(td_Velocity){{3, -1}, 4}));
    run_ticks(world, 60);
    const td_Transform *transform = td_get(world, ghost, TD_TRANSFORM);
    assert_close(transform->position.x, 3, 1e-5);
    assert_close(transform->position.y, -1, 1e-5);
    assert_close(transform->angle, 4 - 2 * TD_PI, 1e-5);
    td_world_destroy(world);
}

TEST(a_head_on_bounce_gives_newtons_speeds_and_places) {
    for (int quarter = 0; quarter <= 4; quarter++) {
        double e = quarter / 4.0, light = 0.25, heavy = 3, u = 7, w = -2;
        td_World *world = physics_world(NULL);
        td_Collider large = td_collider_circle(1);
        large.density = 3;
        td_Entity a =
            spawn_dynamic(world, bouncy(td_collider_circle(0.5f), e), td_vec2(-2, 0), td_vec2(u, 0));
        td_Entity b = spawn_dynamic(world, large, td_vec2(2, 0), td_vec2(w, 0));
        run_ticks(world, 60);

        double together = (light * u + heavy * w) / (light + heavy), met = 2.5 / (u - w);
        double after_a = together - e * (u - together), after_b = together - e * (w - together);
        assert_close(velocity_of(world, a).linear.x, after_a, 1e-5);
        assert_close(velocity_of(world, b).linear.x, after_b, 1e-5);
        assert_close(position_of(world, a).x, -2 + u * met + after_a * (1 - met), 1e-4);
        assert_close(position_of(world, b).x, 2 + w * met + after_b * (1 - met), 1e-4);
        td_world_destroy(world);
    }
}

TEST(equal_circles_part_at_right_angles) {
    td_World *world = physics_world(NULL);
    td_Collider ball = bouncy(td_collider_circle(0.5f), 1);
    td_Entity cue = spawn_dynamic(world, ball, td_vec2(-1, 0.5f), td_vec2(0.3f, 0));
    td_Entity struck = spawn_dynamic(world, ball, td_vec2(0, 0), td_vec2(0, 0));
    run_ticks(world, 60);
    assert_close(td_vec2_dot(velocity_of(world, cue).linear, velocity_of(world, struck).linear), 0, 1e-7);
    assert_close(td_vec2_angle(velocity_of(world, struck).linear), -TD_PI / 6, 5e-3);
    td_world_destroy(world);
}

TEST(a_turned_wall_reflects_like_a_mirror) {
    td_World *world = physics_world(NULL);
    spawn_static(world, td_collider_box(20, 1), td_vec2(0, 0), TD_PIF / 4);
    td_Entity ball = spawn_dynamic(world, bouncy(td_collider_circle(0.5f), 1), td_vec2(0, 4), td_vec2(0, -6));
    run_ticks(world, 60);
    assert_close(velocity_of(world, ball).linear.x, -6, 1e-5);
    assert_close(velocity_of(world, ball).linear.y, 0, 1e-5);
    assert_close(position_of(world, ball).y, sqrt(2), 1e-4);
    td_world_destroy(world);
}

TEST(a_blow_passes_down_newtons_cradle) {
    td_World *world = physics_world(NULL);
    td_Collider ball = bouncy(td_collider_circle(0.5f), 1);
    td_Entity balls[5];
    for (int i = 0; i < 5; i++)
        balls[i] = spawn_dynamic(world, ball, td_vec2(i ? i : -1.01f, 0), td_vec2(i ? 0 : 3, 0));
    run_ticks(world, 30);
    for (int i = 0; i < 5; i++)
        assert_close(velocity_of(world, balls[i]).linear.x, i == 4 ? 3 : 0, 1e-5);
    td_world_destroy(world);
}

TEST(a_box_that_lands_flat_rises_flat) {
    td_World *world = physics_world(NULL);
    spawn_static(world, td_collider_box(20, 1), td_vec2(3, -0.5f), 0);
    td_Entity box =
        spawn_dynamic(world, bouncy(td_collider_box(2, 1), 0.5f), td_vec2(0, 1.55f), td_vec2(0, -4));
    run_ticks(world, 30);
    assert_close(velocity_of(world, box).linear.y, 2, 1e-5);
    assert_close(velocity_of(world, box).angular, 0, 1e-5);
    td_world_destroy(world);
}

TEST(a_blow_off_centre_spins_a_box) {
    td_World *world = physics_world(NULL);
    td_Entity rod = spawn_dynamic(world, td_collider_box(1, 4), td_vec2(0, 0), td_vec2(0, 0));
    td_Entity ball =
        spawn_dynamic(world, bouncy(td_collider_circle(0.5f), 1), td_vec2(-1.02f, 1.5f), td_vec2(3, 0));
    run_ticks(world, 1);
    double ball_mass = TD_PI / 4, inertia = 4 * (1 + 16) / 12.0;
    double impulse = 2 * 3 / (1 / ball_mass + 1 / 4.0 + 1.5 * 1.5 / inertia);
    assert_close(velocity_of(world, ball).linear.x, 3 - impulse / ball_mass, 1e-5);
    assert_close(velocity_of(world, rod).linear.x, impulse / 4, 1e-5);
    assert_close(velocity_of(world, rod).angular, -1.5 * impulse / inertia, 1e-5);
    td_world_destroy(world);
}

TEST(a_kinematic_body_pushes_and_is_not_pushed) {
    td_World *world = physics_world(NULL);
    td_Entity paddle = spawn_dynamic(world, td_collider_box(1, 4), td_vec2(0, 0), td_vec2(2, 0));
    assert_ok(td_add(world, paddle, TD_KINEMATIC, NULL));
    spawn_static(world, td_collider_circle(0.5f), td_vec2(1, -2), 0);
    td_Entity ball = spawn_dynamic(world, bouncy(td_collider_circle(0.5f), 1), td_vec2(2, 1), td_vec2(-3, 0));
    run_ticks(world, 60);
    assert_close(velocity_of(world, ball).linear.x, 2 * 2 + 3, 1e-5);
    assert_close(position_of(world, paddle).x, 2, 1e-5);
    td_world_destroy(world);
}

// 1,600 overlapping bodies of mixed masses that rush at the origin, round one that spans many bands.
static td_World *implosion(float restitution) {
    td_World *world = physics_world(NULL);
    td_Random random = td_random_stream(1);
    spawn_dynamic(world, bouncy(td_collider_circle(12), restitution), td_vec2(0, 0), td_vec2(1, 2));
    for (int i = 0; i < 1600; i++) {
        td_Collider collider = bouncy(random_collider(&random, 0.6f), restitution);
        collider.density = td_random_range(&random, 0.5f, 5);
        td_Vec2 position = random_point(&random, 25);
        spawn_dynamic(world, collider, position, td_vec2_scale(position, -0.3f));
    }
    return world;
}

TEST(a_crush_conserves_momentum_and_at_restitution_1_energy) {
    td_World *world = implosion(1);
    Totals before = totals_of(world);
    run_ticks(world, 30);
    Totals after = totals_of(world);
    assert_close(after.momentum[0] / after.mass, before.momentum[0] / before.mass, 1e-5);
    assert_close(after.momentum[1] / after.mass, before.momentum[1] / before.mass, 1e-5);
    assert_close(after.energy / before.energy, 1, 1e-4);
    td_world_destroy(world);
}

TEST(a_crush_without_bounce_conserves_momentum_and_never_gains_energy) {
    td_World *world = implosion(0);
    Totals first = totals_of(world), last = first;
    for (int tick = 0; tick < 30; tick++) {
        run_ticks(world, 1);
        Totals now = totals_of(world);
        assert_true(now.energy <= last.energy * (1 + 1e-6));
        last = now;
    }
    assert_true(last.energy < first.energy / 2);
    assert_close(last.momentum[0] / last.mass, first.momentum[0] / first.mass, 1e-5);
    assert_close(last.momentum[1] / last.mass, first.momentum[1] / first.mass, 1e-5);
    td_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_body_without_a_collider_moves_through_everything),
        cmocka_unit_test(a_head_on_bounce_gives_newtons_speeds_and_places),
        cmocka_unit_test(equal_circles_part_at_right_angles),
        cmocka_unit_test(a_turned_wall_reflects_like_a_mirror),
        cmocka_unit_test(a_blow_passes_down_newtons_cradle),
        cmocka_unit_test(a_box_that_lands_flat_rises_flat),
        cmocka_unit_test(a_blow_off_centre_spins_a_box),
        cmocka_unit_test(a_kinematic_body_pushes_and_is_not_pushed),
        cmocka_unit_test(a_crush_conserves_momentum_and_at_restitution_1_energy),
        cmocka_unit_test(a_crush_without_bounce_conserves_momentum_and_never_gains_energy),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
