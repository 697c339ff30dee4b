// Wheels on rough ground, and fast bodies that have joints.
#include "hearing.h"
#include "joint_scenes.h"

typedef struct Ride {
    float gap;   // the most that a wheel left its axis
    float climb; // the greatest upward speed of a wheel
    float x;
} Ride;

// Over a floor of blocks, with a bump on every tenth metre.
static Ride drive(int rate, float speed, float bump) {
    td_World *world = wakeful_world(10);
    for (int x = -3; x < 45; x++) {
        spawn_static(world, td_collider_box(1, 1), td_vec2((float)x, -0.5f), 0);
        if (bump > 0 && x % 10 == 5)
            spawn_static(world, td_collider_box(0.3f, 2 * bump), td_vec2((float)x, 0), 0);
    }
    const td_Entity car =
        spawn_dynamic(world, td_collider_box(3, 0.5f), td_vec2(0, 0.95f), td_vec2(speed, 0));
    assert_ok(td_add(world, car, TD_BODY, &(td_Body){.gravity_scale = 1, .mass = 8, .rate = rate}));
    td_Entity wheels[2], joints[2];
    for (int i = 0; i < 2; i++) {
        const float x = i ? 1.2f : -1.2f;
        wheels[i] = spawn_dynamic(world, td_collider_circle(0.35f), td_vec2(x, 0.35f), ORIGIN);
        set_moving(world, wheels[i], speed, 0, -speed / 0.35f);
        joints[i] = join_at(world, with_spring(td_joint(TD_JOINT_WHEEL, car, wheels[i]), 8, 0.7f), x, 0.35f);
    }
    Ride ride = {0};
    for (int tick = 0; tick < 30 / (speed * DT); tick++) {
        run_ticks(world, 1);
        const td_Vec2 along =
            td_vec2_from_angle(((const td_Transform *)td_get(world, car, TD_TRANSFORM))->angle);
        for (int i = 0; i < 2; i++) {
            const td_JointReading reading = reading_of(world, joints[i]);
            ride.gap =
                fmaxf(ride.gap, fabsf(td_vec2_dot(td_vec2_sub(reading.point_b, reading.point_a), along)));
            ride.climb = fmaxf(ride.climb, velocity_of(world, wheels[i]).linear.y);
        }
    }
    ride.x = position_of(world, car).x;
    td_world_destroy(world);
    return ride;
}

TEST(wheels_stay_on_their_car_over_bumps) {
    for (float speed = 20; speed <= 40; speed *= 2) {
        const Ride usual = drive(0, speed, 0.1f), stiff = drive(1000, speed, 0.1f);
        assert_close(usual.gap, 0, 0.08);
        assert_close(stiff.gap, 0, 0.005);
        assert_true(usual.x > 20 && stiff.x > 20);
    }
}

TEST(wheels_and_balls_feel_no_seams_between_level_blocks) {
    for (float speed = 2.5f; speed <= 40; speed *= 2) {
        assert_close(drive(0, speed, 0).climb, 0, 0.05);
        td_World *world = wakeful_world(10);
        for (int x = 0; x < 45; x++)
            spawn_static(world, td_collider_box(1, 1), td_vec2((float)x, -0.5f), 0);
        const td_Entity ball = spawn_dynamic(world, td_collider_circle(0.35f), td_vec2(0, 0.35f), ORIGIN);
        set_moving(world, ball, speed, 0, -speed / 0.35f);
        for (int tick = 0; tick < 60; tick++) {
            run_ticks(world, 1);
            assert_close(position_of(world, ball).y, 0.35, 0.001);
        }
        assert_close(velocity_of(world, ball).linear.x, speed, 0.005 * speed);
        td_world_destroy(world);
    }
}

// The widest that any joint of a chain of capsules opens, as it is thrown at a wall.
static float throw_chain(int rate, float speed, float angle, bool kinematic) {
    td_World *world = wakeful_world(0);
    const td_Entity wall = spawn_static(world, td_collider_box(0.1f, 40), td_vec2(3.05f, 0), 0);
    if (kinematic) {
        set_moving(world, wall, -1, 0, 0);
        tagged(world, wall, TD_KINEMATIC);
    }
    const td_Vec2 along = td_vec2_rotate(td_vec2(0, 0.4f), angle);
    td_Entity links[6], joints[6];
    for (int i = 0; i < 6; i++) {
        const td_Vec2 at = td_vec2_scale(along, (float)i), hinge = td_vec2_scale(along, (float)i - 0.5f);
        links[i] = spawn_dynamic(world, td_collider_capsule(0.06f, 0.5f), at, td_vec2(speed, 0));
        ((td_Transform *)td_get_mut(world, links[i], TD_TRANSFORM))->angle = angle;
        assert_ok(td_add(world, links[i], TD_BODY, &(td_Body){.rate = rate}));
        if (i)
            joints[i] = join_at(world, td_joint(TD_JOINT_REVOLUTE, links[i - 1], links[i]), hinge.x, hinge.y);
    }
    float gap = 0;
    for (int tick = 0; tick < 45; tick++) {
        run_ticks(world, 1);
        for (int i = 1; i < 6; i++) {
            gap = fmaxf(gap, reading_of(world, joints[i]).translation);
            assert_true(position_of(world, links[i]).x < position_of(world, wall).x);
        }
    }
    td_world_destroy(world);
    return gap;
}

TEST(a_chain_that_hits_a_wall_stays_whole) {
    for (int i = 0; i < 8; i++) {
        assert_close(throw_chain(0, 10, 0.1f + 0.2f * (float)i, i % 2), 0, 0.06);
        assert_close(throw_chain(1000, 10, 0.1f + 0.2f * (float)i, i % 2), 0, 0.01);
    }
}

TEST(a_foreseen_blow_is_told_where_it_falls_and_bounces_as_usual) {
    static Heard heard;
    td_World *world = hearing_world(&heard, NULL);
    spawn_static(world, td_collider_box(1, 20), td_vec2(1.5f, 0), 0);
    const td_Entity ball =
        spawn_dynamic(world, bouncy(td_collider_circle(0.1f), 0.5f), ORIGIN, td_vec2(30, 15));
    const td_Entity post = spawn_static(world, td_collider_circle(0.1f), td_vec2(-5, 0), 0);
    ((td_Collider *)td_get_mut(world, ball, TD_COLLIDER))->friction = 0;
    tagged(world, ball, TD_REPORT_HITS);
    spawn_joint(world, with_limit(td_joint(TD_JOINT_DISTANCE, post, ball), 0, 100));
    run_ticks(world, 2);
    const td_Hit hit = first_told(&heard, TD_HIT, ball);
    assert_close(hit.point.x, 1, 0.01);
    assert_close(hit.point.y, 0.45, 0.01);
    assert_close(hit.speed, 30, 0.01);
    assert_close(velocity_of(world, ball).linear.x, -15, 0.1);
    td_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(wheels_stay_on_their_car_over_bumps),
        cmocka_unit_test(wheels_and_balls_feel_no_seams_between_level_blocks),
        cmocka_unit_test(a_chain_that_hits_a_wall_stays_whole),
        cmocka_unit_test(a_foreseen_blow_is_told_where_it_falls_and_bounces_as_usual),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
