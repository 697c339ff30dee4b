// What a game sees: layers, hits, children, options and errors.
#include "scenes.h"

#include <math.h>

TEST(the_helpers_give_the_described_defaults) {
    td_World *world = physics_world(NULL);
    td_Collider described, circle = td_collider_circle(0.5f), box = td_collider_box(1, 1);
    assert_ok(td_value_init(world, TD_COLLIDER, &described));
    assert_memory_equal(&described, &circle, sizeof circle);
    assert_ok(td_value_parse(world, TD_COLLIDER_SHAPE, "box", &described.shape));
    assert_memory_equal(&described, &box, sizeof box);
    td_world_destroy(world);
}

TEST(bodies_meet_only_if_each_mask_holds_the_others_layer) {
    const uint64_t high = UINT64_C(1) << 63;
    for (int blind = 0; blind < 3; blind++) {
        td_World *world = physics_world(NULL);
        td_Collider wall = td_collider_box(1, 4), ball = td_collider_circle(0.5f);
        wall.layer = high;
        wall.mask = blind == 1 ? ~UINT64_C(1) : 1;
        ball.mask = blind == 2 ? ~high : high;
        spawn_static(world, wall, td_vec2(0, 0), 0);
        td_Entity entity = spawn_dynamic(world, ball, td_vec2(-2, 0), td_vec2(4, 0));
        run_ticks(world, 60);
        assert_close(position_of(world, entity).x, blind ? 2 : -1, 1e-4);
        td_world_destroy(world);
    }
}

typedef struct Heard {
    int count;
    td_Entity targets[4];
    td_Hit hits[4];
} Heard;

static void hear(td_World *world __attribute__((unused)), const td_Batch *batch) {
    Heard *heard = batch->user;
    int i = heard->count++ % 4;
    heard->targets[i] = batch->target;
    heard->hits[i] = *(const td_Hit *)batch->message;
}

static td_World *listening_world(Heard *heard) {
    td_World *world = physics_world(NULL);
    assert_ok(td_system(
        world,
        &(td_SystemDef){.name = "hear", .run = hear, .user = heard, .stage = TD_POST_UPDATE, .on = TD_HIT}));
    return world;
}

TEST(both_sides_of_a_hit_are_told_in_the_same_tick) {
    Heard heard = {0};
    td_World *world = listening_world(&heard);
    td_Entity floor = spawn_static(world, td_collider_box(10, 2), td_vec2(0, -1), 0);
    td_Entity ball =
        spawn_dynamic(world, bouncy(td_collider_circle(1), 0.5f), td_vec2(3, 1.08f), td_vec2(0, -6));
    assert_ok(td_add(world, floor, TD_REPORT_HITS, NULL) && td_add(world, ball, TD_REPORT_HITS, NULL));
    run_ticks(world, 1);
    assert_int_equal(heard.count, 2);
    assert_int_not_equal(heard.targets[0], heard.targets[1]);
    for (int i = 0; i < 2; i++) {
        const td_Hit *hit = &heard.hits[i];
        assert_int_equal(hit->other, heard.targets[i] == ball ? floor : ball);
        assert_close(hit->normal.y, heard.targets[i] == ball ? 1 : -1, 0);
        assert_close(hit->point.x, 3, 0);
        assert_close(hit->point.y, -0.01, 1e-6);
        assert_close(hit->speed, 6, 0);
        assert_close(hit->impulse, TD_PI * 9, 1e-4);
    }
    run_ticks(world, 20);
    assert_int_equal(heard.count, 2);
    td_world_destroy(world);
}

TEST(only_those_who_ask_are_told_and_only_of_hits_fast_enough) {
    Heard heard = {0};
    td_World *world = listening_world(&heard);
    spawn_static(world, td_collider_box(20, 2), td_vec2(0, -1), 0);
    td_Entity balls[3];
    for (int i = 0; i < 3; i++)
        balls[i] = spawn_dynamic(world, td_collider_circle(1), td_vec2(3 * i, 2), td_vec2(0, -2 - i));
    for (int i = 0; i < 2; i++)
        assert_ok(td_add(world, balls[i], TD_REPORT_HITS, &(td_ReportHits){2.5f}));
    run_ticks(world, 60);
    assert_int_equal(heard.count, 1);
    assert_int_equal(heard.targets[0], balls[1]);
    td_world_destroy(world);
}

TEST(a_child_collides_where_its_parent_puts_it) {
    td_World *world = physics_world(NULL);
    td_Entity parent = td_spawn(world, 0);
    assert_ok(td_add(world, parent, TD_TRANSFORM, &(td_Transform){{5, 0}, TD_PIF / 2, {1, 1}}));
    td_Entity wall = spawn_static(world, td_collider_box(4, 1), td_vec2(0, 2), 0);
    assert_ok(td_set_parent(world, wall, parent));
    td_Entity ball = spawn_dynamic(world, td_collider_circle(0.5f), td_vec2(0, 0), td_vec2(4, 0));
    run_ticks(world, 60);
    assert_close(position_of(world, ball).x, 2, 1e-4);

    assert_ok(td_add(world, wall, TD_VELOCITY, NULL));
    assert_refused(td_world_step(world), "a child cannot have both a Collider and a Velocity");
    td_world_destroy(world);
}

TEST(substeps_catch_fast_bodies_that_would_pass_each_other) {
    for (int substeps = 1; substeps <= 4; substeps += 3) {
        td_World *world = td_world_create(NULL);
        td_PhysicsOptions options = td_physics_defaults();
        options.substeps = substeps;
        assert_ok(td_physics_install(world, &options));
        td_Entity bullet = spawn_dynamic(world, td_collider_circle(0.5f), td_vec2(-1.5f, 0), td_vec2(180, 0));
        spawn_dynamic(world, td_collider_circle(0.5f), td_vec2(0, 0), td_vec2(0, 0));
        run_ticks(world, 2);
        assert_close(velocity_of(world, bullet).linear.x, substeps == 1 ? 180 : 90, 1e-3);
        td_world_destroy(world);
    }
}

TEST(bad_options_and_a_second_install_are_refused) {
    td_World *world = td_world_create(NULL);
    assert_refused(td_physics_install(NULL, NULL), "world is null");
    assert_refused(td_physics_install(world, &(td_PhysicsOptions){0, 4}), "substeps is 0; expected 1 to 64");
    assert_refused(td_physics_install(world, &(td_PhysicsOptions){1, 65}),
                   "iterations is 65; expected 1 to 64");
    assert_ok(td_physics_install(world, NULL));
    assert_refused(td_physics_install(world, NULL), "physics_move");
    td_world_destroy(world);
}

typedef struct Fault {
    td_Type component;
    size_t offset;
    float value;
    bool box;
    const char *message;
} Fault;

static void check_fault(const Fault *fault, td_Simd simd, int row) {
    td_WorldOptions options = td_world_defaults();
    options.simd = simd;
    td_World *world = physics_world(&options);
    td_Entity culprit = 0;
    for (int i = 0; i < 20; i++) {
        td_Collider collider = fault->box ? td_collider_box(1, 1) : td_collider_circle(1);
        td_Entity entity = spawn_dynamic(world, collider, td_vec2(3 * i, 0), td_vec2(1, 0));
        culprit = i == row ? entity : culprit;
    }
    memcpy((char *)td_get_mut(world, culprit, fault->component) + fault->offset, &fault->value,
           sizeof(float));
    uint64_t before = td_world_hash(world);
    char name[64];
    td_value_format(world, TD_ENTITY, &culprit, name, sizeof name);
    assert_refused(td_world_step(world), fault->message);
    assert_contains(td_error(), name);
    assert_int_equal(td_world_hash(world), before);

    assert_ok(td_despawn(world, culprit));
    run_ticks(world, 1);
    td_world_destroy(world);
}

TEST(a_bad_value_fails_the_tick_and_names_the_entity_and_the_field) {
    const Fault faults[] = {
        {TD_COLLIDER, offsetof(td_Collider, radius), 0, false, "Collider.radius is 0; expected 0.0001 to"},
        {TD_COLLIDER, offsetof(td_Collider, radius), INFINITY, false, "Collider.radius is inf"},
        {TD_COLLIDER, offsetof(td_Collider, size.x), 0, true, "Collider.size.x is 0"},
        {TD_COLLIDER, offsetof(td_Collider, size.y), -2, true, "Collider.size.y is -2"},
        {TD_COLLIDER, offsetof(td_Collider, density), 0, false, "Collider.density is 0"},
        {TD_COLLIDER, offsetof(td_Collider, restitution), 1.5f, false, "restitution is 1.5; expected 0 to 1"},
        {TD_COLLIDER, offsetof(td_Collider, shape), 1, false, "expected circle or box"},
        {TD_VELOCITY, offsetof(td_Velocity, linear.x), NAN, false, "Velocity.linear.x is nan"},
        {TD_VELOCITY, offsetof(td_Velocity, linear.y), -2e6f, false, "Velocity.linear.y is -2"},
        {TD_VELOCITY, offsetof(td_Velocity, angular), INFINITY, true, "Velocity.angular is inf"},
        {TD_TRANSFORM, offsetof(td_Transform, position.x), 2e9f, false, "Transform.position.x is 2"},
        {TD_TRANSFORM, offsetof(td_Transform, position.y), NAN, false, "Transform.position.y is nan"},
        {TD_TRANSFORM, offsetof(td_Transform, angle), NAN, true, "Transform.angle is nan; expected a finite"},
    };
    for (int i = 0; i < TD_COUNT(faults); i++) {
        check_fault(&faults[i], td_simd_best(), 3);
        check_fault(&faults[i], td_simd_best(), 19);
        check_fault(&faults[i], TD_SIMD_SCALAR, 3);
    }
}

TEST(a_bad_velocity_is_caught_without_a_collider_too) {
    td_World *world = physics_world(NULL);
    td_Entity ghost = td_spawn(world, 0);
    assert_ok(td_add(world, ghost, TD_TRANSFORM, NULL) && td_add(world, ghost, TD_VELOCITY, NULL));
    ((td_Velocity *)td_get_mut(world, ghost, TD_VELOCITY))->linear.y = NAN;
    assert_refused(td_world_step(world), "Velocity.linear.y is nan");
    td_world_destroy(world);
}

TEST(the_extremes_of_size_density_and_speed_stay_finite) {
    td_World *world = physics_world(NULL);
    td_Random random = td_random_stream(3);
    for (int i = 0; i < 64; i++) {
        float width = i & 1 ? TD_MAX_COLLIDER_SIZE : TD_MIN_COLLIDER_SIZE;
        float height = i & 2 ? TD_MAX_COLLIDER_SIZE : TD_MIN_COLLIDER_SIZE;
        td_Collider collider = bouncy(i & 4 ? td_collider_box(width, height) : td_collider_circle(width), 1);
        collider.density = i & 8 ? TD_MAX_DENSITY : TD_MIN_DENSITY;
        td_Vec2 velocity = random_point(&random, i & 16 ? TD_MAX_SPEED : 1e-30f);
        spawn_dynamic(world, collider, random_point(&random, i & 32 ? 1e-4f : 1e5f), velocity);
    }
    run_ticks(world, 30);
    assert_true(isfinite(totals_of(world).energy));
    td_world_destroy(world);
}

TEST(too_many_contacts_for_the_memory_fail_the_tick) {
    td_WorldOptions options = td_world_defaults();
    options.max_memory = 32 << 20;
    td_World *world = physics_world(&options);
    td_Entity entities[3000];
    for (int i = 0; i < TD_COUNT(entities); i++)
        entities[i] = spawn_dynamic(world, td_collider_circle(1), td_vec2(0, 0), td_vec2(0, 0));
    assert_refused(td_world_step(world), "out of memory for the contacts of 3000 colliders");
    for (int i = 2; i < TD_COUNT(entities); i++)
        assert_ok(td_despawn(world, entities[i]));
    run_ticks(world, 10);
    assert_close(td_vec2_distance(position_of(world, entities[0]), position_of(world, entities[1])), 2, 0.02);
    td_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_helpers_give_the_described_defaults),
        cmocka_unit_test(bodies_meet_only_if_each_mask_holds_the_others_layer),
        cmocka_unit_test(both_sides_of_a_hit_are_told_in_the_same_tick),
        cmocka_unit_test(only_those_who_ask_are_told_and_only_of_hits_fast_enough),
        cmocka_unit_test(a_child_collides_where_its_parent_puts_it),
        cmocka_unit_test(substeps_catch_fast_bodies_that_would_pass_each_other),
        cmocka_unit_test(bad_options_and_a_second_install_are_refused),
        cmocka_unit_test(a_bad_value_fails_the_tick_and_names_the_entity_and_the_field),
        cmocka_unit_test(a_bad_velocity_is_caught_without_a_collider_too),
        cmocka_unit_test(the_extremes_of_size_density_and_speed_stay_finite),
        cmocka_unit_test(too_many_contacts_for_the_memory_fail_the_tick),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
