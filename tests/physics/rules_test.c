// What a game sees: defaults, layers, children, limits and errors.
#include "scenes.h"

#include <math.h>

TEST(the_helpers_give_the_described_defaults) {
    td_World *world = physics_world(NULL);
    td_Collider described, circle = td_collider_circle(0.5f);
    td_Body body, defaults = td_body_defaults();
    assert_ok(td_value_init(world, TD_COLLIDER, &described) && td_value_init(world, TD_BODY, &body));
    assert_true(td_value_equal(world, TD_COLLIDER, &described, &circle));
    assert_true(td_value_equal(world, TD_BODY, &body, &defaults));
    td_world_destroy(world);
}

TEST(bodies_meet_only_if_each_mask_holds_the_others_layer) {
    const uint64_t high = UINT64_C(1) << 63;
    for (int blind = 0; blind < 3; blind++) {
        td_World *world = physics_world(NULL);
        td_Collider floor = td_collider_box(4, 1), ball = td_collider_circle(0.5f);
        floor.layer = high;
        floor.mask = blind == 1 ? ~UINT64_C(1) : 1;
        ball.mask = blind == 2 ? ~high : high;
        spawn_static(world, floor, td_vec2(0, -0.5f), 0);
        td_Entity entity = spawn_dynamic(world, ball, td_vec2(0, 1), td_vec2(0, 0));
        run_ticks(world, 60);
        assert_close(position_of(world, entity).y, blind ? 1 - 5 : 0.5, 2e-3);
        td_world_destroy(world);
    }
}

TEST(a_table_of_child_colliders_stands_on_a_floor_that_is_a_child) {
    td_World *world = physics_world(NULL);
    td_Entity level = td_spawn(world, 0), table = td_spawn(world, 0);
    assert_ok(td_add(world, level, TD_TRANSFORM, &(td_Transform){{0, -3}, 0, {1, 1}}));
    assert_ok(td_set_parent(world, spawn_static(world, td_collider_box(10, 1), td_vec2(0, 0.5f), 0), level));
    assert_ok(td_add(world, table, TD_TRANSFORM, NULL) && td_add(world, table, TD_VELOCITY, NULL) &&
              td_add(world, table, TD_BODY, NULL));
    td_Entity leg = 0;
    assert_ok(td_set_parent(world, spawn_static(world, td_collider_box(3, 0.2f), td_vec2(0, 0), 0), table));
    for (int side = -1; side <= 1; side += 2) {
        leg = spawn_static(world, td_collider_box(1, 0.2f), td_vec2((float)side, -0.5f), TD_PIF / 2);
        assert_ok(td_set_parent(world, leg, table));
    }
    run_ticks(world, 120);
    assert_close(position_of(world, table).y, -2 + 1, 2e-3);
    assert_true(td_body_asleep(world, table) && td_body_asleep(world, leg));
    assert_ok(td_despawn(world, leg));
    run_ticks(world, 120);
    assert_true(((const td_Transform *)td_get(world, table, TD_TRANSFORM))->angle < -0.3f);
    td_world_destroy(world);
}

static void expect_failure(td_World *world, const char *message) {
    const uint64_t hash = td_world_hash(world);
    assert_refused(td_world_step(world), message);
    assert_int_equal(td_world_hash(world), hash);
}

typedef struct Fault {
    td_Type type;
    size_t offset;
    float value;
    const char *message;
} Fault;

static const Fault faults[] = {
    {TD_COLLIDER, offsetof(td_Collider, size.y), 0,
     "entity #1.1: Collider.size.y is 0; expected 0.005 to 20000"},
    {TD_COLLIDER, offsetof(td_Collider, size.x), 3e4f, "entity #1.1: Collider.size.x is 30000"},
    {TD_COLLIDER, offsetof(td_Collider, offset.x), NAN, "entity #1.1: Collider.offset.x is"},
    {TD_COLLIDER, offsetof(td_Collider, density), -2, "entity #1.1: Collider.density is -2"},
    {TD_COLLIDER, offsetof(td_Collider, friction), INFINITY, "entity #1.1: Collider.friction is"},
    {TD_COLLIDER, offsetof(td_Collider, restitution), 1.5f, "entity #1.1: Collider.restitution is 1.5"},
    {TD_COLLIDER, offsetof(td_Collider, conveyor_speed), NAN, "entity #1.1: Collider.conveyor_speed is"},
    {TD_TRANSFORM, offsetof(td_Transform, position.x), 2e5f, "entity #1.1: Transform.position.x is 200000"},
    {TD_TRANSFORM, offsetof(td_Transform, angle), NAN, "entity #1.1: Transform.angle is"},
    {TD_VELOCITY, offsetof(td_Velocity, linear.y), -2e4f, "entity #1.1: Velocity.linear.y is -20000"},
    {TD_VELOCITY, offsetof(td_Velocity, angular), NAN, "entity #1.1: Velocity.angular is"},
    {TD_BODY, offsetof(td_Body, mass), -1, "entity #1.1: Body.mass is -1"},
    {TD_BODY, offsetof(td_Body, linear_damping), -1, "entity #1.1: Body.linear_damping is -1"},
    {TD_FORCE, offsetof(td_Force, torque), INFINITY, "entity #1.1: Force.torque is"},
};

TEST(a_bad_value_names_its_entity_and_field_whether_it_is_static_awake_or_asleep) {
    for (int trial = 0; trial < 3 * TD_COUNT(faults); trial++) {
        const Fault *fault = &faults[trial / 3];
        const bool dynamic = trial % 3 > 0;
        if (!dynamic && fault->type != TD_COLLIDER && fault->type != TD_TRANSFORM)
            continue;
        td_World *world = physics_world(NULL);
        spawn_static(world, td_collider_box(10, 1), td_vec2(0, -0.5f), 0);
        td_Entity entity = spawn_static(world, td_collider_box(1, 1), td_vec2(0, 0.5f), 0);
        assert_ok(!dynamic ||
                  (td_add(world, entity, TD_VELOCITY, NULL) && td_add(world, entity, TD_BODY, NULL) &&
                   td_add(world, entity, TD_FORCE, NULL)));
        run_ticks(world, trial % 3 == 2 ? 40 : 1);
        float *field = (float *)((char *)td_get_mut(world, entity, fault->type) + fault->offset),
              good = *field;
        *field = fault->value;
        expect_failure(world, fault->message);
        *(float *)((char *)td_get_mut(world, entity, fault->type) + fault->offset) = good;
        run_ticks(world, 1);
        td_world_destroy(world);
    }
}

TEST(components_that_make_no_body_are_errors) {
    td_World *world = physics_world(NULL);
    td_Entity entity = td_spawn(world, 0);
    assert_ok(td_add(world, entity, TD_COLLIDER, NULL));
    expect_failure(world, "entity #0.1: it has a Collider but no Transform");
    assert_ok(td_add(world, entity, TD_TRANSFORM, NULL) && td_add(world, entity, TD_BODY, NULL));
    expect_failure(world, "it has a Body but no Velocity");
    assert_refused(td_add(world, entity, TD_BODY, &(td_Body){-1}),
                   "Body.mass is -1; expected 0 or more (entity #0.1)");
    assert_ok(td_add(world, entity, TD_VELOCITY, NULL));
    ((td_Collider *)td_get_mut(world, entity, TD_COLLIDER))->density = 0;
    expect_failure(world, "it is dynamic, but has no mass");
    ((td_Body *)td_get_mut(world, entity, TD_BODY))->mass = 1;
    run_ticks(world, 1);
    ((td_Collider *)td_get_mut(world, entity, TD_COLLIDER))->shape = TD_COLLIDER_POLYGON;
    expect_failure(world, "Outline");
    assert_ok(td_set_parent(world, entity, td_spawn(world, 0)));
    expect_failure(world, "a child cannot be a body");
    assert_ok(td_despawn(world, entity));
    ((td_PhysicsSettings *)td_singleton_mut(world, TD_PHYSICS_SETTINGS))->gravity.y = NAN;
    expect_failure(world, "PhysicsSettings.gravity.y is");
    td_world_destroy(world);
}

TEST(a_body_that_starts_asleep_is_checked_at_once) {
    td_World *world = physics_world(NULL);
    td_Entity body = spawn_dynamic(world, td_collider_circle(1), td_vec2(0, 0), td_vec2(0, 0));
    ((td_Collider *)td_get_mut(world, body, TD_COLLIDER))->density = 0;
    assert_ok(td_add(world, body, TD_BODY, &(td_Body){.start_asleep = true}));
    expect_failure(world, "entity #0.1: it is dynamic, but has no mass");
    ((td_Body *)td_get_mut(world, body, TD_BODY))->mass = 1e-10f;
    expect_failure(world, "entity #0.1: its mass, from Body.mass or Collider.density, is 1e-10");
    ((td_Body *)td_get_mut(world, body, TD_BODY))->mass = 0;
    td_Entity part = spawn_static(world, td_collider_circle(1), td_vec2(0, 3e4f), 0);
    assert_ok(td_set_parent(world, part, body));
    expect_failure(world, "entity #1.1: Transform.position.y, within its body, is 30000");
    ((td_Transform *)td_get_mut(world, part, TD_TRANSFORM))->position.y = 3;
    run_ticks(world, 1);
    assert_true(td_body_asleep(world, part));
    td_world_destroy(world);
}

TEST(a_body_may_fall_asleep_with_a_part_beyond_the_edge_of_the_world) {
    td_World *world = physics_world(NULL);
    td_Entity body = spawn_dynamic(world, td_collider_circle(1), td_vec2(TD_MAX_DISTANCE, 0), td_vec2(0, 0));
    assert_ok(td_add(world, body, TD_BODY, &(td_Body){.gravity_scale = 0}));
    assert_ok(td_set_parent(world, spawn_static(world, td_collider_circle(1), td_vec2(5, 0), 0), body));
    run_ticks(world, 40);
    assert_true(td_body_asleep(world, body));
    td_world_destroy(world);
}

static void count_message(td_World *world __attribute__((unused)), const td_Batch *batch) {
    ++*(int *)batch->user;
}

TEST(a_body_that_falls_out_of_the_world_keeps_to_the_top_speed_and_is_then_turned_off) {
    td_World *world = physics_world(NULL);
    int told = 0;
    assert_ok(td_system(world, &(td_SystemDef){"told", count_message, &told, .stage = TD_POST_UPDATE,
                                               .on = TD_OUT_OF_BOUNDS}));
    td_Entity stone = spawn_dynamic(world, td_collider_circle(1), td_vec2(0, 1000 - TD_MAX_DISTANCE),
                                    td_vec2(0, -TD_MAX_SPEED));
    run_ticks(world, 3);
    assert_close(velocity_of(world, stone).linear.y, -TD_MAX_SPEED, 0);
    assert_int_equal(told, 0);
    run_ticks(world, 10);
    assert_int_equal(told, 1);
    assert_true(td_has(world, stone, TD_PHYSICS_OFF) && position_of(world, stone).y >= -TD_MAX_DISTANCE);
    td_world_destroy(world);
}

static void push_each(td_World *world, const td_Batch *batch) {
    td_body_push(world, batch->entities[0], td_vec2(1, 0), td_vec2(0, 0));
}

TEST(a_push_needs_the_right_to_write_velocities) {
    td_World *world = physics_world(NULL);
    spawn_dynamic(world, td_collider_circle(1), td_vec2(0, 0), td_vec2(0, 0));
    assert_refused(td_body_wake(world, td_spawn(world, 0)), "is no body");
    assert_ok(td_system(
        world, &(td_SystemDef){"push", push_each, .each = {td_read(TD_VELOCITY)}, .reads = {TD_COLLIDER}}));
    expect_failure(world, "td_body_push needs a system that runs alone");
    td_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_helpers_give_the_described_defaults),
        cmocka_unit_test(bodies_meet_only_if_each_mask_holds_the_others_layer),
        cmocka_unit_test(a_table_of_child_colliders_stands_on_a_floor_that_is_a_child),
        cmocka_unit_test(a_bad_value_names_its_entity_and_field_whether_it_is_static_awake_or_asleep),
        cmocka_unit_test(components_that_make_no_body_are_errors),
        cmocka_unit_test(a_body_that_starts_asleep_is_checked_at_once),
        cmocka_unit_test(a_body_may_fall_asleep_with_a_part_beyond_the_edge_of_the_world),
        cmocka_unit_test(a_body_that_falls_out_of_the_world_keeps_to_the_top_speed_and_is_then_turned_off),
        cmocka_unit_test(a_push_needs_the_right_to_write_velocities),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
