// Fast bodies and one-way platforms.
#include "hearing.h"

#include "tandem/joints.h"

#include <math.h>

static Heard heard;

static td_Collider icy(td_Collider collider) {
    collider.friction = 0;
    return collider;
}

static td_Entity spawn_bullet(td_World *world, td_Vec2 position, td_Vec2 velocity) {
    td_Entity bullet = spawn_dynamic(world, td_collider_circle(0.05f), position, velocity);
    assert_ok(td_add(world, bullet, TD_BODY, &(td_Body){.mass = 0.1f, .bullet = true}));
    return bullet;
}

static td_Entity spawn_tiles(td_World *world, td_Vec2 corner, td_Tile tile, int width) {
    uint8_t cells[400];
    memset(cells, tile, sizeof cells);
    td_Entity entity = spawn_static(world, icy(td_collider(TD_COLLIDER_TILES)), corner, 0);
    assert_ok(td_add(world, entity, TD_TILES, &(td_Tiles){{cells, width, 0, width, 1}}));
    return entity;
}

TEST(a_thin_wall_stops_a_body_at_its_surface_at_any_speed) {
    const td_Collider shapes[] = {td_collider_circle(0.1f), td_collider_box(0.2f, 0.2f),
                                  td_collider_capsule(0.1f, 0.6f)};
    for (int i = 0; i < 12; i++) {
        td_World *world = hearing_world(&heard, NULL);
        const float speed = (float[]){20, 300, 2000, TD_MAX_SPEED}[i / 3];
        spawn_static(world, td_collider_box(0.01f, 4), td_vec2(3.005f, 0), 0);
        td_Entity body = spawn_dynamic(world, shapes[i % 3], td_vec2(0, 0), td_vec2(speed, 0));
        for (int tick = 0; tick < 12; tick++) {
            run_ticks(world, 1);
            assert_true(position_of(world, body).x < 2.95f);
        }
        assert_true(velocity_of(world, body).linear.x < 0.01f * speed);
        td_world_destroy(world);
    }
}

TEST(a_shot_at_a_slant_strikes_where_it_was_aimed) {
    td_World *world = hearing_world(&heard, NULL);
    spawn_static(world, td_collider_box(0.1f, 2), td_vec2(5.05f, 10), 0);
    td_Entity shot =
        tagged(world, spawn_bullet(world, td_vec2(-0.05f, 0), td_vec2(400, 800)), TD_REPORT_HITS);
    run_ticks(world, 3);
    assert_close(first_told(&heard, TD_HIT, shot).point.y, 10, 0.01);
    assert_close(first_told(&heard, TD_HIT, shot).speed, 400, 1e-3);
    td_world_destroy(world);
}

TEST(what_a_body_does_not_collide_with_does_not_stop_it) {
    enum {
        LAYER,
        SENSOR,
        OFF,
        BACK_OF_CHAIN,
        JOINTED,
        VARIANTS
    };
    for (int variant = 0; variant < VARIANTS; variant++) {
        td_World *world = hearing_world(&heard, NULL);
        td_Collider collider =
            variant == BACK_OF_CHAIN ? td_collider(TD_COLLIDER_CHAIN) : td_collider_box(1, 4);
        collider.mask = variant == LAYER ? 2 : 1;
        td_Entity wall = spawn_static(world, collider, td_vec2(3, 0), 0);
        td_Entity shot = spawn_bullet(world, td_vec2(0, 0), td_vec2(600, 0));
        if (variant == SENSOR || variant == OFF)
            tagged(world, wall, variant == OFF ? TD_PHYSICS_OFF : TD_SENSOR);
        if (variant == BACK_OF_CHAIN)
            outlined(world, wall, (td_Vec2[]){{0, 2}, {0, -2}}, 2);
        if (variant == JOINTED) {
            td_Entity rail = tagged(world, td_spawn(world, 0), TD_JOINT);
            td_Joint *joint = td_get_mut(world, rail, TD_JOINT);
            *joint = (td_Joint){wall, shot, .kind = TD_JOINT_PRISMATIC, .axis = {1, 0}};
        }
        run_ticks(world, 1);
        assert_close(position_of(world, shot).x, 10, 1e-3);
        td_world_destroy(world);
    }
}

TEST(only_a_bullet_is_sure_to_hit_a_dynamic_body_and_it_hands_on_its_momentum) {
    enum {
        AWAKE,
        ASLEEP,
        ONCOMING,
        NO_BULLET,
        VARIANTS
    };
    for (int variant = 0; variant < VARIANTS; variant++) {
        td_World *world = hearing_world(&heard, NULL);
        const float drift = variant == ONCOMING ? -100 : 0;
        td_Entity plate =
            spawn_dynamic(world, td_collider_box(0.1f, 4), td_vec2(14.5f, 0), td_vec2(drift, 0));
        run_ticks(world, variant == ASLEEP ? 40 : 0);
        assert_int_equal(td_body_asleep(world, plate), variant == ASLEEP);
        td_Entity shot = spawn_bullet(world, td_vec2(0, 0), td_vec2(500, 0));
        ((td_Body *)td_get_mut(world, shot, TD_BODY))->bullet = variant != NO_BULLET;
        run_ticks(world, 5);
        const double together = (0.1 * 500 + 0.4 * drift) / 0.5;
        assert_close(velocity_of(world, plate).linear.x, variant == NO_BULLET ? 0 : together, 1);
        assert_int_equal(position_of(world, shot).x > position_of(world, plate).x, variant == NO_BULLET);
        td_world_destroy(world);
    }
}

TEST(a_crowd_of_bullets_finds_a_crowd_of_targets) {
    td_World *world = hearing_world(&heard, NULL);
    td_Entity shots[50], plates[50];
    for (int i = 0; i < 50; i++) {
        plates[i] =
            spawn_dynamic(world, td_collider_box(0.1f, 1), td_vec2(3 + 0.1f * i, 2 * i), td_vec2(0, 0));
        shots[i] = spawn_bullet(world, td_vec2(0, 2 * i), td_vec2(900, 0));
    }
    run_ticks(world, 1);
    for (int i = 0; i < 50; i++)
        assert_close(position_of(world, shots[i]).x, position_of(world, plates[i]).x - 0.1, 0.005);
    td_world_destroy(world);
}

TEST(a_fast_bat_and_a_fast_ball_never_miss_each_other) {
    for (int i = 0; i < 20; i++) {
        td_World *world = hearing_world(&heard, NULL);
        td_Entity bat =
            spawn_dynamic(world, td_collider_box(0.05f, 2), td_vec2(10 + 0.2f * i, 0), td_vec2(-60, 0));
        tagged(world, bat, TD_KINEMATIC);
        td_Entity ball =
            spawn_dynamic(world, bouncy(td_collider_circle(0.05f), 1), td_vec2(0, 0), td_vec2(200, 0));
        run_ticks(world, 8);
        assert_close(velocity_of(world, ball).linear.x, -200 - 2 * 60, 1);
        td_world_destroy(world);
    }
}

TEST(a_spinning_plank_strikes_a_pin_that_its_middle_never_nears) {
    for (int i = 0; i < 12; i++) {
        td_World *world = hearing_world(&heard, NULL);
        td_Entity pin =
            spawn_static(world, td_collider_circle(0.02f), td_vec2_rotate(td_vec2(1.8f, 0), 1 + 0.1f * i), 0);
        td_Entity plank = spawn_dynamic(world, td_collider_box(4, 0.1f), td_vec2(0, 0), td_vec2(0, 0));
        ((td_Velocity *)td_get_mut(world, tagged(world, plank, TD_REPORT_HITS), TD_VELOCITY))->angular = 40;
        run_ticks(world, 6);
        assert_true(times_told(&heard, TD_HIT, plank, pin) > 0);
        assert_close(first_told(&heard, TD_HIT, plank).speed, 40 * 1.8, 1);
        td_world_destroy(world);
    }
}

static void spawn_floor(td_World *world, int kind) {
    td_Vec2 points[400];
    for (int i = 0; i < 400; i++)
        points[i] = td_vec2((float)i - 5, 0);
    if (kind == 0)
        spawn_static(world, icy(td_collider_box(800, 1)), td_vec2(0, -0.5f), 0);
    else if (kind == 1)
        outlined(world, spawn_static(world, icy(td_collider(TD_COLLIDER_CHAIN)), td_vec2(0, 0), 0), points,
                 400);
    else
        spawn_tiles(world, td_vec2(-5, -1), kind == 2 ? TD_TILE_SOLID : TD_TILE_ONE_WAY, 400);
}

TEST(sliding_and_rolling_lose_no_travel) {
    const td_Collider shapes[] = {td_collider_circle(0.25f), td_collider_box(0.5f, 0.5f),
                                  td_collider_capsule(0.1f, 0.5f)};
    for (int i = 0; i < 24; i++) {
        td_World *world = hearing_world(&heard, NULL);
        const float speed = i < 12 ? 37 : 610;
        fall_by(world, 10);
        spawn_floor(world, i % 4);
        td_Entity body = spawn_dynamic(world, shapes[i / 4 % 3], td_vec2(0, 0.25f), td_vec2(speed, 0));
        if (i / 4 % 3 == 0)
            ((td_Velocity *)td_get_mut(world, body, TD_VELOCITY))->angular = -40;
        run_ticks(world, 30);
        assert_close(position_of(world, body).x, speed / 2, 0.01);
        assert_close(position_of(world, body).y, 0.25, 0.01);
        td_world_destroy(world);
    }
}

TEST(a_ball_follows_the_inside_of_a_loop_without_waiting) {
    enum {
        SIDES = 128
    };
    td_Vec2 points[SIDES];
    for (int i = 0; i < SIDES; i++)
        points[i] = td_vec2_rotate(td_vec2(0, -10), 2 * TD_PIF * (float)i / SIDES);
    td_World *world = hearing_world(&heard, NULL);
    outlined(world, spawn_static(world, icy(td_collider(TD_COLLIDER_LOOP)), td_vec2(0, 0), 0), points, SIDES);
    td_Entity ball = spawn_dynamic(world, td_collider_circle(0.25f), td_vec2(0, -9.748f), td_vec2(120, 0));
    double angle = 0, travel = 0;
    for (int tick = 0; tick < 30; tick++) {
        const td_Vec2 from = position_of(world, ball);
        run_ticks(world, 1);
        const td_Vec2 to = position_of(world, ball);
        angle += atan2f(td_vec2_cross(from, to), td_vec2_dot(from, to));
        travel += td_vec2_length(velocity_of(world, ball).linear) * DT;
        assert_close(td_vec2_length(to), 9.75, 0.07);
    }
    assert_close(angle * 9.75 / travel, 1, 0.02);
    // Each corner leaves the cosine of its angle.
    const double corner = 2 * TD_PI / SIDES;
    assert_close(td_vec2_length(velocity_of(world, ball).linear) / (120 * pow(cos(corner), angle / corner)),
                 1, 0.15);
    td_world_destroy(world);
}

TEST(a_tumbling_box_keeps_its_pace) {
    for (int kind = 0; kind < 3; kind++) {
        td_World *world = hearing_world(&heard, NULL);
        fall_by(world, 30);
        spawn_floor(world, kind);
        td_Entity box = spawn_dynamic(world, td_collider_box(0.5f, 0.5f), td_vec2(0, 0.25f), td_vec2(60, 0));
        ((td_Velocity *)td_get_mut(world, box, TD_VELOCITY))->angular = -8;
        run_ticks(world, 120);
        assert_close(position_of(world, box).x, 120, 1);
        td_world_destroy(world);
    }
}

TEST(a_body_that_lands_at_speed_keeps_its_pace_and_is_hit_even_at_a_ledge) {
    for (int i = 0; i < 16; i++) {
        td_World *world = hearing_world(&heard, NULL);
        const float start = i < 8 ? 0 : 391.4f; // the floors end at 394 to 400
        spawn_floor(world, i % 4);
        const td_Collider shape = i & 4 ? td_collider_circle(0.25f) : td_collider_box(0.5f, 0.5f);
        td_Entity body = spawn_dynamic(world, shape, td_vec2(start, 0.45f), td_vec2(300, -30));
        tagged(world, body, TD_REPORT_HITS);
        run_ticks(world, 10);
        assert_close(first_told(&heard, TD_HIT, body).speed, 30, 1e-3);
        if (i < 8)
            assert_close(position_of(world, body).x, 50, 0.01);
        td_world_destroy(world);
    }
}

// Its top is at a height of 3.
static td_Entity spawn_platform(td_World *world, int kind) {
    if (kind == 0)
        return spawn_tiles(world, td_vec2(-4, 2), TD_TILE_ONE_WAY, 8);
    const float thickness = kind == 1 ? 0.05f : 0.6f;
    td_Entity platform = spawn_static(world, td_collider_box(8, thickness), td_vec2(0, 3 - thickness / 2), 0);
    return tagged(world,
                  kind == 3 ? tagged(world, tagged(world, platform, TD_VELOCITY), TD_KINEMATIC) : platform,
                  TD_ONE_WAY);
}

TEST(a_jump_lands_on_a_one_way_platform_only_if_the_feet_clear_it) {
    const td_Collider shapes[] = {td_collider_circle(0.5f), td_collider_box(0.6f, 1),
                                  td_collider_capsule(0.3f, 1)};
    const float peaks[] = {2.1f, 2.4f, 2.6f, 2.85f, 3.1f, 9}; // of the feet
    for (int i = 0; i < 4 * 3 * 6; i++) {
        td_World *world = hearing_world(&heard, NULL);
        const float peak = peaks[i / 12];
        fall_by(world, 30);
        spawn_static(world, td_collider_box(20, 1), td_vec2(0, -0.5f), 0);
        td_Entity platform = tagged(world, spawn_platform(world, i % 4), TD_REPORT_CONTACTS);
        td_Entity hero =
            spawn_dynamic(world, shapes[i / 4 % 3], td_vec2(0.1f, 0.5f), td_vec2(0, sqrtf(60 * peak)));
        run_ticks(world, 100);
        assert_close(position_of(world, hero).y, peak > 3 ? 3.5 : 0.5, 0.01);
        assert_close(position_of(world, hero).x, 0.1, 0.01);
        assert_int_equal(times_told(&heard, TD_CONTACT_BEGIN, hero, platform), peak > 3);
        td_world_destroy(world);
    }
}

TEST(a_one_way_platform_stops_a_fall_at_any_speed_and_nothing_else) {
    for (int i = 0; i < 4 * 40; i++) {
        td_World *world = hearing_world(&heard, NULL);
        const int step = i / 4;
        const float speed = 3 * powf(1.2f, (float)step);
        spawn_platform(world, i % 4);
        const td_Collider shape = step % 2 ? td_collider_circle(0.3f) : td_collider_box(0.6f, 0.6f);
        td_Entity falling = spawn_dynamic(world, shape, td_vec2(2, 3.6f), td_vec2(0, -speed));
        td_Entity rising = spawn_dynamic(world, shape, td_vec2(0.5f, 1.9f), td_vec2(0, speed));
        td_Entity passing = spawn_dynamic(world, shape, td_vec2(-4.5f, 2.9f), td_vec2(speed, 0));
        ((td_Collider *)td_get_mut(world, passing, TD_COLLIDER))->layer = 2;
        for (int k = 0; k < 2; k++)
            ((td_Collider *)td_get_mut(world, k ? falling : rising, TD_COLLIDER))->mask = 1;
        run_ticks(world, 12);
        assert_true(position_of(world, falling).y > 3.1f);
        assert_close(position_of(world, rising).y, 1.9 + speed / 5, 1e-3);
        assert_close(position_of(world, passing).x, -4.5 + speed / 5, 1e-3);
        td_world_destroy(world);
    }
}

TEST(a_one_way_platform_bears_any_load_and_drops_what_masks_it_for_a_moment) {
    for (int kind = 0; kind < 4; kind++) {
        td_World *world = hearing_world(&heard, NULL);
        fall_by(world, 30);
        spawn_platform(world, kind);
        td_Collider weight = td_collider_box(1, 0.5f);
        weight.density = 300;
        td_Entity bearer = spawn_dynamic(world, td_collider_box(1, 1), td_vec2(2, 3.5f), td_vec2(0, 0));
        spawn_dynamic(world, weight, td_vec2(2, 6), td_vec2(0, 0));
        td_Entity hero = spawn_dynamic(world, td_collider_capsule(0.3f, 1), td_vec2(-2, 3.5f), td_vec2(0, 0));
        for (int masked = 0; masked < 3; masked++) {
            ((td_Collider *)td_get_mut(world, hero, TD_COLLIDER))->mask = masked != 1;
            run_ticks(world, masked == 1 ? 6 : 60);
            assert_true(masked || position_of(world, hero).y > 3.49f);
        }
        assert_true(position_of(world, hero).y < 0);
        assert_true(position_of(world, bearer).y > 3.2f);
        td_world_destroy(world);
    }
}

TEST(a_turned_one_way_platform_is_a_one_way_door) {
    for (int side = -1; side <= 1; side += 2) {
        td_World *world = hearing_world(&heard, NULL);
        tagged(world, spawn_static(world, td_collider_box(4, 0.1f), td_vec2(0, 0), TD_PIF / 2), TD_ONE_WAY);
        td_Entity ball =
            spawn_dynamic(world, td_collider_circle(0.2f), td_vec2(side, 0), td_vec2(-50 * side, 0));
        run_ticks(world, 6);
        assert_close(position_of(world, ball).x, side > 0 ? -4 : -0.25, 0.02);
        td_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_thin_wall_stops_a_body_at_its_surface_at_any_speed),
        cmocka_unit_test(a_shot_at_a_slant_strikes_where_it_was_aimed),
        cmocka_unit_test(what_a_body_does_not_collide_with_does_not_stop_it),
        cmocka_unit_test(only_a_bullet_is_sure_to_hit_a_dynamic_body_and_it_hands_on_its_momentum),
        cmocka_unit_test(a_crowd_of_bullets_finds_a_crowd_of_targets),
        cmocka_unit_test(a_fast_bat_and_a_fast_ball_never_miss_each_other),
        cmocka_unit_test(a_spinning_plank_strikes_a_pin_that_its_middle_never_nears),
        cmocka_unit_test(sliding_and_rolling_lose_no_travel),
        cmocka_unit_test(a_ball_follows_the_inside_of_a_loop_without_waiting),
        cmocka_unit_test(a_tumbling_box_keeps_its_pace),
        cmocka_unit_test(a_body_that_lands_at_speed_keeps_its_pace_and_is_hit_even_at_a_ledge),
        cmocka_unit_test(a_jump_lands_on_a_one_way_platform_only_if_the_feet_clear_it),
        cmocka_unit_test(a_one_way_platform_stops_a_fall_at_any_speed_and_nothing_else),
        cmocka_unit_test(a_one_way_platform_bears_any_load_and_drops_what_masks_it_for_a_moment),
        cmocka_unit_test(a_turned_one_way_platform_is_a_one_way_door),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
