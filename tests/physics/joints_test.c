// Joints against the formulas of mechanics.
#include "joint_scenes.h"

// Follows a value that swings about 0.
typedef struct Swing {
    double last, first_crossing, last_crossing, peaks[64];
    int crossings, ticks;
} Swing;

static void note(Swing *swing, double value) {
    if (swing->ticks && swing->last > 0 && value <= 0) {
        swing->last_crossing = (swing->ticks + value / (swing->last - value)) * DT;
        if (swing->crossings++ == 0)
            swing->first_crossing = swing->last_crossing;
    }
    assert_true(swing->crossings < TD_COUNT(swing->peaks));
    swing->peaks[swing->crossings] = fmax(swing->peaks[swing->crossings], value);
    swing->last = value;
    swing->ticks++;
}

static double period_of(const Swing *swing) {
    assert_true(swing->crossings > 2);
    return (swing->last_crossing - swing->first_crossing) / (swing->crossings - 1);
}

TEST(pendulums_keep_their_period_and_their_energy) {
    td_World *world = wakeful_world(10);
    const float start = 1, length = 2;
    td_Entity bobs[2];
    for (int i = 0; i < 2; i++) {
        const td_Vec2 pivot = td_vec2(10.0f * i, 0);
        const td_Vec2 at = td_vec2_add(pivot, td_vec2_rotate(td_vec2(0, -length), start));
        bobs[i] = spawn_block(world, 1, 1, at.x, at.y);
        join_between(world, td_joint(i ? TD_JOINT_DISTANCE : TD_JOINT_REVOLUTE, 0, bobs[i]), pivot,
                     i ? at : pivot);
    }
    Swing swings[2] = {0};
    for (int tick = 0; tick < 900; tick++) {
        run_ticks(world, 1);
        for (int i = 0; i < 2; i++) {
            const td_Vec2 at = position_of(world, bobs[i]);
            note(&swings[i], atan2(at.x - 10.0 * i, -at.y));
        }
    }
    const double wide = 1.06633;                                 // 2 K(sin(start / 2)) / pi
    const double reach[2] = {length + 1.0 / 6 / length, length}; // the hinged box turns too
    for (int i = 0; i < 2; i++) {
        assert_close(period_of(&swings[i]) / (2 * TD_PI * sqrt(reach[i] / 10) * wide), 1, 0.005);
        assert_close((1 - cos(swings[i].peaks[4])) / (1 - cos((double)start)), 1, 0.04);
    }
    td_world_destroy(world);
}

// The hinge is at the block's end, so that the frequency depends on the inertia about the pivot.
static td_Entity spawn_sprung(td_World *world, td_JointKind kind, float hertz, float damping_ratio) {
    const td_Entity block = spawn_block(world, 0.5f, 4, 0, 2);
    td_Joint joint = with_spring(td_joint(kind, 0, block), hertz, damping_ratio);
    joint.rest = kind == TD_JOINT_DISTANCE ? 1.8f : -0.2f;
    return join_between(world, joint, ORIGIN, td_vec2(0, kind == TD_JOINT_DISTANCE ? 2 : 0));
}

static double stretch_of(td_World *world, td_Entity entity) {
    const td_Joint *joint = td_get(world, entity, TD_JOINT);
    const td_JointReading reading = reading_of(world, entity);
    return (joint->kind == TD_JOINT_REVOLUTE ? reading.angle : reading.translation) - joint->rest;
}

TEST(springs_have_their_frequency_and_damping) {
    const td_JointKind kinds[] = {TD_JOINT_REVOLUTE, TD_JOINT_DISTANCE, TD_JOINT_PRISMATIC, TD_JOINT_WHEEL};
    const float ratios[] = {0, 0.1f, 1};
    for (int k = 0; k < TD_COUNT(kinds); k++) {
        for (int r = 0; r < TD_COUNT(ratios); r++) {
            td_World *world = wakeful_world(0);
            const td_Entity joint = spawn_sprung(world, kinds[k], 1, ratios[r]);
            const double omega = 2 * TD_PI, zeta = ratios[r], damped = omega * sqrt(1 - zeta * zeta);
            for (int tick = 1; tick <= 180; tick++) {
                run_ticks(world, 1);
                const double t = tick * DT;
                const double wave =
                    zeta < 1 ? cos(damped * t) + zeta * omega / damped * sin(damped * t) : 1 + omega * t;
                assert_close(stretch_of(world, joint), 0.2 * exp(-zeta * omega * t) * wave, 0.006);
            }
            td_world_destroy(world);
        }
        td_World *world = wakeful_world(0);
        const td_Entity joint = spawn_sprung(world, kinds[k], 1e4f, 0); // far too fast for the sub-steps
        run_ticks(world, 30);
        assert_close(stretch_of(world, joint), 0, 0.001);
        td_world_destroy(world);
    }
}

TEST(springs_sag_by_gravity_over_their_stiffness) {
    td_World *world = wakeful_world(10);
    const td_JointKind kinds[] = {TD_JOINT_WHEEL, TD_JOINT_WELD, TD_JOINT_MOUSE};
    td_Entity blocks[3];
    for (int i = 0; i < 3; i++) {
        blocks[i] = spawn_block(world, 2, 3, 5.0f * i, 0);
        join_at(world, with_spring(td_joint(kinds[i], 0, blocks[i]), 2, 1), 5.0f * i, 0);
    }
    run_ticks(world, 120);
    for (int i = 0; i < 3; i++)
        assert_close(position_of(world, blocks[i]).y, -10 / pow(4 * TD_PI, 2), 1e-4);
    td_world_destroy(world);
}

TEST(motors_give_their_force_until_they_reach_their_speed) {
    td_World *world = wakeful_world(0);
    const td_Entity arm = spawn_block(world, 4, 1, 2, 0), wheel = spawn_block(world, 2, 3, 20, 0);
    const td_Entity slider = spawn_block(world, 2, 1, 40, 0), reeled = spawn_block(world, 2, 1, 60, 1);
    const td_Entity hinge = join_at(world, with_motor(td_joint(TD_JOINT_REVOLUTE, 0, arm), 2, 30), 0, 0);
    const td_Entity axle = join_at(world, with_motor(td_joint(TD_JOINT_WHEEL, 0, wheel), -3, 13), 20, 0);
    join_at(world, with_motor(td_joint(TD_JOINT_PRISMATIC, 0, slider), 5, 6), 39, 0);
    join_between(world, with_motor(td_joint(TD_JOINT_DISTANCE, 0, reeled), 5, 6), td_vec2(60, 0),
                 td_vec2(60, 1));
    run_ticks(world, 60);
    assert_close(velocity_of(world, arm).angular, 30 / (4 * 17 / 12.0 + 4 * 2 * 2), 0.01);
    assert_close(velocity_of(world, wheel).angular, -13 / 6.5, 0.001);
    assert_close(velocity_of(world, slider).linear.y, 6 / 2.0, 0.001);
    assert_close(velocity_of(world, reeled).linear.y, 6 / 2.0, 0.001);
    assert_close(reading_of(world, hinge).torque, 30, 0.001);
    assert_close(reading_of(world, axle).torque, -13, 0.001);
    run_ticks(world, 60);
    assert_close(velocity_of(world, arm).angular, 2, 0.001);
    assert_close(velocity_of(world, wheel).angular, -3, 0.001);
    assert_close(velocity_of(world, slider).linear.y, 5, 0.001);
    assert_close(velocity_of(world, reeled).linear.y, 5, 0.001);
    assert_close(reading_of(world, hinge).force.x, -4 * 2 * 2 * position_of(world, arm).x, 0.5);
    td_world_destroy(world);
}

TEST(a_hinge_holds_through_many_radians_a_tick) {
    td_World *world = wakeful_world(0);
    settings_in(world)->substeps = 64;
    const td_Entity arm = spawn_block(world, 1, 1, 0.1f, 0);
    const td_Entity hinge = join_at(world, with_motor(td_joint(TD_JOINT_REVOLUTE, 0, arm), 500, 1e9f), 0, 0);
    for (int tick = 0; tick < 20; tick++) {
        run_ticks(world, 1);
        assert_close(reading_of(world, hinge).translation, 0, 0.005);
    }
    assert_close(velocity_of(world, arm).angular, 500, 0.1);
    td_world_destroy(world);
}

TEST(limits_stop_the_strongest_motor_on_either_side) {
    const struct {
        td_JointKind kind;
        float lower, upper;
    } cases[] = {
        {TD_JOINT_REVOLUTE, -0.5f, 1}, {TD_JOINT_REVOLUTE, -1, 4.5f}, {TD_JOINT_REVOLUTE, -7, 15},
        {TD_JOINT_PRISMATIC, -1, 2},   {TD_JOINT_DISTANCE, 0.5f, 3},
    };
    for (int i = 0; i < TD_COUNT(cases); i++) {
        td_World *world = wakeful_world(10);
        const td_Entity block = spawn_block(world, 1, 1, 0, -1);
        const td_Joint joint = with_limit(td_joint(cases[i].kind, 0, block), cases[i].lower, cases[i].upper);
        const td_Entity entity = join_between(world, with_motor(joint, 20, 1e9f), ORIGIN,
                                              td_vec2(0, joint.kind == TD_JOINT_DISTANCE ? -1 : 0));
        joint_in(world, entity)->rest = 0;
        run_ticks(world, 90);
        assert_close(stretch_of(world, entity), joint.upper, 0.002);
        joint_in(world, entity)->motor_speed = -20;
        run_ticks(world, 90);
        assert_close(stretch_of(world, entity), joint.lower, 0.002);
        td_world_destroy(world);
    }
}

TEST(a_rope_is_slack_until_it_is_taut) {
    td_World *world = wakeful_world(10);
    const td_Entity block = spawn_block(world, 1, 1, 0, 1); // and so falls through its own anchor
    const td_Entity rope =
        join_between(world, with_limit(td_joint(TD_JOINT_DISTANCE, 0, block), 0, 5), ORIGIN, td_vec2(0, 1));
    run_ticks(world, 60);
    assert_close(velocity_of(world, block).linear.y, -10, 1e-3);
    assert_close(reading_of(world, rope).force.y, 0, 0);
    for (int tick = 0; tick < 30; tick++) {
        run_ticks(world, 1);
        assert_true(position_of(world, block).y > -5.002);
    }
    assert_close(reading_of(world, rope).force.y, 10, 0.01);
    td_world_destroy(world);
}

TEST(a_beam_bears_on_its_joint_with_its_weight_and_moment) {
    const td_Joint joints[] = {
        td_joint(TD_JOINT_WELD, 0, 0),
        with_limit(td_joint(TD_JOINT_REVOLUTE, 0, 0), 0, 1),
        with_limit(td_joint(TD_JOINT_PRISMATIC, 0, 0), 0, 0),
        with_limit(with_motor(td_joint(TD_JOINT_WHEEL, 0, 0), 0, 1e3f), 0, 0),
    };
    for (int i = 0; i < 2 * TD_COUNT(joints); i++) {
        td_World *world = wakeful_world(10);
        const td_Entity beam = spawn_block(world, 4, 1, 2, 0);
        const td_Entity wall = spawn_static(world, td_collider_box(1, 1), ORIGIN, 0.7f);
        td_Joint joint = joints[i / 2];
        const double sign = i % 2 ? -1 : 1;
        joint.a = i % 2 ? beam : wall;
        joint.b = i % 2 ? wall : beam;
        joint.axis = td_vec2(3, 4);
        joint.upper *= (float)(i % 2 == 0);
        const td_Entity entity = join_at(world, joint, 0, 0);
        run_ticks(world, 60);
        const td_JointReading reading = reading_of(world, entity);
        assert_close(reading.force.x, 0, 0.05);
        assert_close(reading.force.y, sign * 40, 0.05);
        assert_close(reading.torque, sign * 80, 0.1);
        assert_close(position_of(world, beam).y, 0, 0.01);
        td_world_destroy(world);
    }
}

static double angular_momentum(const td_World *world, td_Entity body) {
    td_Mass mass;
    assert_ok(td_body_mass(world, body, &mass));
    const td_Velocity velocity = velocity_of(world, body);
    return mass.inertia * velocity.angular +
           mass.mass * td_vec2_cross(position_of(world, body), velocity.linear);
}

TEST(every_kind_keeps_momentum) {
    for (int i = 0; i < 12; i++) {
        td_World *world = wakeful_world(0);
        const td_Entity a = spawn_block(world, 2, 1, -1, 0), b = spawn_block(world, 1, 3, 1.5f, 0.5f);
        set_moving(world, a, 1, -2, 3);
        set_moving(world, b, -0.5f, 1, -1);
        td_Joint joint = td_joint((td_JointKind)(i / 2), a, b);
        if (i % 2)
            joint = with_spring(with_motor(with_limit(joint, 0, 1.5f), 2, 5), 8, 0.5f);
        join_between(world, joint, ORIGIN, td_vec2(joint.kind == TD_JOINT_DISTANCE, 0));
        const double before = angular_momentum(world, a) + angular_momentum(world, b);
        const double energy = totals_of(world).energy;
        run_ticks(world, 120);
        const Totals totals = totals_of(world);
        assert_close(totals.momentum[0], 0.5, 1e-3);
        assert_close(totals.momentum[1], -1, 1e-3);
        // A spring that is stretched sideways pulls along no line through both anchors.
        const bool soft = joint.kind == TD_JOINT_MOUSE || (joint.kind == TD_JOINT_WELD && joint.spring);
        if (!soft)
            assert_close(angular_momentum(world, a) + angular_momentum(world, b), before, 0.01 * before);
        assert_true(joint.motor || totals.energy < energy * 1.001);
        td_world_destroy(world);
    }
}

TEST(a_mouse_joint_pulls_with_at_most_its_force) {
    td_World *world = wakeful_world(0);
    const td_Entity block = spawn_block(world, 2, 1, 0, 0);
    td_Joint joint = td_joint(TD_JOINT_MOUSE, 0, block);
    joint.motor_force = 10;
    const td_Entity mouse = join_between(world, joint, td_vec2(30, 40), ORIGIN);
    set_moving(world, block, 0, 0, 5);
    run_ticks(world, 60);
    assert_close(velocity_of(world, block).linear.x, 3, 0.001);
    assert_close(velocity_of(world, block).linear.y, 4, 0.001);
    assert_close(velocity_of(world, block).angular, 5 * exp(-4), 0.01);
    joint_in(world, mouse)->motor_force = 0;
    run_ticks(world, 60);
    assert_close(reading_of(world, mouse).translation, 0, 0.001);
    td_world_destroy(world);
}

TEST(bodies_without_shape_or_turning_can_be_joined) {
    for (int kind = 0; kind <= TD_JOINT_MOUSE; kind++) {
        td_World *world = wakeful_world(0);
        td_Entity ends[2];
        for (int i = 0; i < 2; i++) {
            ends[i] = td_spawn(world, 0);
            const td_Body body = {.mass = 1.0f + 2 * i, .fixed_rotation = true};
            assert_ok(td_add(world, ends[i], TD_TRANSFORM, &(td_Transform){{2.0f * i, 0}, 0, {1, 1}}));
            assert_ok(td_add(world, ends[i], TD_BODY, &body));
            set_moving(world, ends[i], 4.0f * i, 0, 0);
        }
        td_Joint joint = td_joint((td_JointKind)kind, ends[0], ends[1]);
        if (kind == TD_JOINT_REVOLUTE || kind == TD_JOINT_WHEEL)
            joint = with_motor(joint, 1, 10);
        join_between(world, joint, td_vec2(1, 1), td_vec2(kind == TD_JOINT_DISTANCE ? 2 : 1, 1));
        run_ticks(world, 60);
        for (int i = 0; i < 2; i++) {
            assert_close(velocity_of(world, ends[i]).linear.x, 3, 0.001);
            assert_close(velocity_of(world, ends[i]).angular, 0, 0);
        }
        td_world_destroy(world);
    }
}

TEST(an_end_that_is_a_child_means_its_body) {
    td_World *world = wakeful_world(10);
    const td_Entity body = spawn_block(world, 1, 1, 0, 0);
    const td_Entity part = spawn_static(world, td_collider_box(1, 1), td_vec2(2, 0), 0.5f);
    assert_ok(td_set_parent(world, part, body));
    const td_Entity weld = join_at(world, td_joint(TD_JOINT_WELD, 0, part), 3, 0);
    run_ticks(world, 60);
    assert_close(position_of(world, body).y, 0, 0.01);
    assert_close(reading_of(world, weld).force.y, 20, 0.05);
    assert_close(reading_of(world, weld).torque, -40, 0.1);
    td_world_destroy(world);
}

TEST(a_kinematic_end_carries_the_other) {
    td_World *world = wakeful_world(10);
    const td_Entity hub = spawn_block(world, 1, 1, 0, 0), load = spawn_block(world, 1, 1, 2, 0);
    assert_ok(td_add(world, hub, TD_KINEMATIC, NULL));
    set_moving(world, hub, 1, 0, TD_PIF / 2);
    join_at(world, td_joint(TD_JOINT_WELD, hub, load), 1, 0);
    run_ticks(world, 60);
    assert_close(position_of(world, load).x, 1, 0.005);
    assert_close(position_of(world, load).y, 2, 0.005);
    assert_close(velocity_of(world, load).linear.x, 1 - TD_PI, 0.02);
    td_world_destroy(world);
}

TEST(joined_bodies_collide_only_if_asked) {
    td_World *world = wakeful_world(10);
    const td_Entity floor = spawn_static(world, td_collider_box(4, 1), ORIGIN, 0);
    const td_Entity block = spawn_block(world, 1, 1, 0, 1);
    td_Joint joint = td_joint(TD_JOINT_PRISMATIC, floor, block);
    joint.collide = true;
    const td_Entity slider = join_at(world, joint, 0, 1);
    run_ticks(world, 30);
    assert_close(position_of(world, block).y, 1, 0.01);
    joint_in(world, slider)->collide = false;
    run_ticks(world, 60);
    assert_close(position_of(world, block).y, -4, 0.05);
    td_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pendulums_keep_their_period_and_their_energy),
        cmocka_unit_test(springs_have_their_frequency_and_damping),
        cmocka_unit_test(springs_sag_by_gravity_over_their_stiffness),
        cmocka_unit_test(motors_give_their_force_until_they_reach_their_speed),
        cmocka_unit_test(a_hinge_holds_through_many_radians_a_tick),
        cmocka_unit_test(limits_stop_the_strongest_motor_on_either_side),
        cmocka_unit_test(a_rope_is_slack_until_it_is_taut),
        cmocka_unit_test(a_beam_bears_on_its_joint_with_its_weight_and_moment),
        cmocka_unit_test(every_kind_keeps_momentum),
        cmocka_unit_test(a_mouse_joint_pulls_with_at_most_its_force),
        cmocka_unit_test(bodies_without_shape_or_turning_can_be_joined),
        cmocka_unit_test(an_end_that_is_a_child_means_its_body),
        cmocka_unit_test(a_kinematic_end_carries_the_other),
        cmocka_unit_test(joined_bodies_collide_only_if_asked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
