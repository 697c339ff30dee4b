// Many joints together neither part nor gain energy.
#include "joint_scenes.h"

#include "tandem/clock.h"

// Every second one has springs that are far too stiff for the sub-steps.
TEST(a_net_holds_together_at_any_clock_speed) {
    const double scales[] = {1, 4, 0.25};
    for (int i = 0; i < 2 * TD_COUNT(scales); i++) {
        td_World *world = wakeful_world(10);
        assert_ok(td_clock_set_scale(world, scales[i / 2]));
        td_Entity knots[8][8];
        for (int y = 0; y < 8; y++) {
            for (int x = 0; x < 8; x++) {
                knots[y][x] = spawn_block(world, 0.5f, 0.5f, (float)x, (float)-y);
                td_Joint joint = td_joint(i % 2 ? TD_JOINT_WELD : TD_JOINT_REVOLUTE, 0, knots[y][x]);
                joint = i % 2 ? with_spring(joint, 1e4f, 0) : joint;
                joint.a = y ? knots[y - 1][x] : 0;
                if (y || x < 4)
                    join_at(world, joint, (float)x, 0.5f - y);
                joint.a = x ? knots[y][x - 1] : 0;
                if (x)
                    join_at(world, joint, x - 0.5f, (float)-y);
            }
        }
        run_ticks(world, 100);
        const Totals totals = totals_of(world);
        assert_true(totals.farthest < 9 && totals.energy < totals.mass * 10 * 0.2); // a fall of 20 cm
        td_world_destroy(world);
    }
}

TEST(chains_hold_with_anchors_far_from_their_bodies) {
    const td_Joint kinds[] = {
        td_joint(TD_JOINT_WELD, 0, 0),
        with_limit(td_joint(TD_JOINT_REVOLUTE, 0, 0), -0.5f, 0.5f),
        with_limit(td_joint(TD_JOINT_PRISMATIC, 0, 0), -0.5f, 0.5f),
    };
    td_World *world = wakeful_world(10);
    td_Random random = td_random_stream(1);
    td_Entity bodies[90];
    for (int i = 0; i < TD_COUNT(bodies); i++) {
        const int chain = i / 3;
        const td_Vec2 at = random_point(&random, 1.5f), pivot = random_point(&random, 1.5f);
        bodies[i] = spawn_block(world, 0.3f, 0.3f, 30.0f * chain + at.x, at.y);
        td_Joint joint = kinds[chain % TD_COUNT(kinds)];
        joint.a = i % 3 ? bodies[i - 1] : 0;
        joint.b = bodies[i];
        join_at(world, joint, 30.0f * chain + pivot.x, pivot.y);
    }
    run_ticks(world, 240);
    for (int i = 0; i < TD_COUNT(bodies); i++) // slower than after a fall of 5 m
        assert_true(td_vec2_length(velocity_of(world, bodies[i]).linear) < 10);
    td_world_destroy(world);
}

TEST(a_car_at_1000_hertz_gains_speed_as_its_motors_say) {
    td_World *world = wakeful_world(10);
    spawn_static(world, td_collider_box(200, 1), td_vec2(0, -0.5f), 0);
    const td_Entity car = spawn_block(world, 4, 0.5f, 0, 1);
    assert_ok(td_add(world, car, TD_BODY, &(td_Body){1000, 1, .rate = 1000}));
    td_Entity axles[2];
    for (int i = 0; i < 2; i++) {
        const float x = i ? 1.5f : -1.5f;
        const td_Entity wheel = spawn_dynamic(world, td_collider_circle(0.4f), td_vec2(x, 0.4f), ORIGIN);
        assert_ok(td_add(world, wheel, TD_BODY, &(td_Body){20, 1}));
        const td_Joint joint = with_spring(td_joint(TD_JOINT_WHEEL, car, wheel), 12, 2);
        axles[i] = join_at(world, with_motor(joint, -100, 400), x, 0.4f);
    }
    run_ticks(world, 180);
    const double mass = 1000 + 2 * 20 * 1.5; // a rolling disc counts one and a half times
    assert_close(velocity_of(world, car).linear.x, 3 * (2 * 400 / 0.4) / mass, 0.05);
    assert_close(reading_of(world, axles[0]).force.y + reading_of(world, axles[1]).force.y, -1e4, 200);
    td_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_net_holds_together_at_any_clock_speed),
        cmocka_unit_test(chains_hold_with_anchors_far_from_their_bodies),
        cmocka_unit_test(a_car_at_1000_hertz_gains_speed_as_its_motors_say),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
