// Crowds, heaps and bullets.
#include "pair_oracle.h"
#include "scenes.h"

// Pulls every body towards the point `user` at 30 metres a second squared.
static void attract(td_World *world __attribute__((unused)), const td_Batch *batch) {
    const td_Transform *transforms = td_column(batch, TD_TRANSFORM);
    td_Velocity *velocities = td_column_mut(batch, TD_VELOCITY);
    for (int i = 0; i < batch->count; i++) {
        td_Vec2 towards = td_vec2_normalized(td_vec2_sub(*(td_Vec2 *)batch->user, transforms[i].position));
        velocities[i].linear = td_vec2_add(velocities[i].linear, td_vec2_scale(towards, 30 * batch->dt));
    }
}

static td_World *attracting_world(td_Vec2 *centre) {
    td_World *world = physics_world(NULL);
    assert_ok(td_system(world, &(td_SystemDef){.name = "attract",
                                               .run = attract,
                                               .user = centre,
                                               .each = {td_read(TD_TRANSFORM), td_write(TD_VELOCITY)}}));
    return world;
}

// The mean over the bodies of the distance from each centre to the nearest other, and the least.
typedef struct Spacing {
    double mean, least;
} Spacing;

static Spacing spacing_of(const td_World *world, const td_Entity *entities, int count) {
    td_Vec2 *positions = test_malloc(count * sizeof *positions);
    for (int i = 0; i < count; i++)
        positions[i] = position_of(world, entities[i]);
    Spacing spacing = {0, 1e9};
    for (int i = 0; i < count; i++) {
        float nearest = 1e9f;
        for (int j = 0; j < count; j++)
            nearest = i == j ? nearest : td_minf(nearest, td_vec2_distance(positions[i], positions[j]));
        spacing.mean += (double)nearest / count;
        spacing.least = td_minf(spacing.least, nearest);
    }
    test_free(positions);
    return spacing;
}

TEST(a_thousand_bodies_on_one_spot_part_and_gain_no_energy) {
    td_World *world = physics_world(NULL);
    td_Entity entities[1000];
    for (int i = 0; i < TD_COUNT(entities); i++)
        entities[i] = spawn_dynamic(world, td_collider_circle(0.5f), td_vec2(0, 0), td_vec2(0, 0));
    run_ticks(world, 240);
    assert_true(spacing_of(world, entities, TD_COUNT(entities)).least > 0.95);
    assert_true(totals_of(world).farthest < 25);
    assert_close(totals_of(world).energy, 0, 0);
    td_world_destroy(world);
}

TEST(boxes_on_one_spot_part) {
    td_World *world = physics_world(NULL);
    td_Entity entities[100];
    for (int i = 0; i < TD_COUNT(entities); i++)
        entities[i] = spawn_dynamic(world, td_collider_box(1, 1), td_vec2(0, 0), td_vec2(0, 0));
    run_ticks(world, 120);
    assert_true(spacing_of(world, entities, TD_COUNT(entities)).least > 0.95);
    assert_true(totals_of(world).farthest < 10);
    td_world_destroy(world);
}

TEST(a_body_inside_a_wall_leaves_by_the_nearest_side) {
    td_World *world = physics_world(NULL);
    spawn_static(world, td_collider_box(20, 10), td_vec2(0, 0), 0);
    td_Entity ball = spawn_dynamic(world, td_collider_circle(0.5f), td_vec2(2, -1), td_vec2(0, 0));
    run_ticks(world, 30);
    assert_close(position_of(world, ball).x, 2, 0);
    assert_close(position_of(world, ball).y, -5.5, 0.01);
    td_world_destroy(world);
}

TEST(a_stirred_crowd_stays_inside_thin_walls_and_then_settles) {
    td_Vec2 centre;
    td_World *world = attracting_world(&centre);
    spawn_walls(world, 18, 0.02f);
    td_Random random = td_random_stream(5);
    td_Entity entities[800];
    for (int i = 0; i < TD_COUNT(entities); i++) {
        td_Collider collider = i % 8 ? td_collider_circle(0.5f) : td_collider_box(1, 1);
        entities[i] = spawn_dynamic(world, collider, random_point(&random, 17), td_vec2(0, 0));
    }
    for (int tick = 0; tick < 420; tick++) {
        centre = tick < 180 ? td_vec2(tick / 60 % 2 ? 30 : -30, 0) : td_vec2(0, -1000);
        run_ticks(world, 1);
        assert_true(totals_of(world).farthest < 18);
    }
    Totals totals = totals_of(world);
    assert_true(spacing_of(world, entities, TD_COUNT(entities)).mean > 0.85);
    assert_true(2 * totals.energy / totals.mass < 3 * 3);
    td_world_destroy(world);
}

TEST(bullets_never_leave_a_room_with_thin_walls) {
    td_World *world = physics_world(NULL);
    spawn_walls(world, 5, 0.001f);
    td_Random random = td_random_stream(6);
    for (int i = 0; i < 60; i++) {
        td_Collider collider = bouncy(random_collider(&random, i % 2 ? 0.02f : 0.4f), 1);
        td_Vec2 position = random_point(&random, 4);
        spawn_dynamic(world, collider, position, random_point(&random, i % 3 ? 50 : 1000));
    }
    double energy = totals_of(world).energy;
    for (int tick = 0; tick < 600; tick++) {
        run_ticks(world, 1);
        assert_true(totals_of(world).farthest < 5);
    }
    assert_close(totals_of(world).energy / energy, 1, 1e-3);
    td_world_destroy(world);
}

TEST(a_bullet_stops_at_the_first_thing_in_its_way) {
    for (int round = 0; round < 2; round++) {
        td_World *world = physics_world(NULL);
        spawn_static(world, td_collider_box(0.1f, 4), td_vec2(8, 0), 0);
        spawn_static(world, round ? td_collider_circle(0.05f) : td_collider_box(0.1f, 4), td_vec2(5, 0), 0);
        td_Entity sheltered = spawn_dynamic(world, td_collider_circle(1), td_vec2(10, 0), td_vec2(0, 0));
        td_Entity bullet =
            spawn_dynamic(world, bouncy(td_collider_circle(0.1f), 0.5f), td_vec2(0, 0), td_vec2(570, 0));
        run_ticks(world, 1);
        assert_close(position_of(world, bullet).x, 4.85, 0.05);
        assert_close(velocity_of(world, bullet).linear.x, -285, 1e-3);
        assert_close(velocity_of(world, sheltered).linear.x, 0, 0);
        td_world_destroy(world);
    }
}

TEST(a_bullet_that_misses_a_corner_flies_on) {
    td_World *world = physics_world(NULL);
    spawn_static(world, td_collider_box(1, 1), td_vec2(5.8f, 4.2f), 0);
    spawn_static(world, td_collider_circle(0.5f), td_vec2(2.5f, 3.5f), 0);
    td_Entity bullet = spawn_dynamic(world, td_collider_circle(0.1f), td_vec2(0, 0), td_vec2(600, 600));
    run_ticks(world, 1);
    assert_close(position_of(world, bullet).x, 10, 1e-5);
    td_world_destroy(world);
}

TEST(a_kinematic_press_cannot_squeeze_a_body_through_a_wall) {
    td_World *world = physics_world(NULL);
    spawn_static(world, td_collider_box(0.01f, 50), td_vec2(0, 0), 0);
    td_Entity ball = spawn_dynamic(world, td_collider_circle(0.5f), td_vec2(-1, 0), td_vec2(0, 0));
    td_Entity press = spawn_dynamic(world, td_collider_box(10, 50), td_vec2(-7, 0), td_vec2(3, 0));
    assert_ok(td_add(world, press, TD_KINEMATIC, NULL));
    for (int tick = 0; tick < 120; tick++) {
        run_ticks(world, 1);
        assert_true(position_of(world, ball).x < 0);
    }
    td_world_destroy(world);
}

typedef struct Counter {
    td_Allocator allocator, *inner;
    int allocations;
} Counter;

static void *count_allocation(td_Allocator *self, size_t size, size_t alignment) {
    ((Counter *)self)->allocations++;
    return td_allocate(((Counter *)self)->inner, size, alignment);
}

static void pass_release(td_Allocator *self, void *block, size_t size, size_t alignment) {
    td_release(((Counter *)self)->inner, block, size, alignment);
}

static void collide(td_World *world, const td_Batch *batch) {
    if (!tdi_step_find_pairs(batch->user, world, batch->dt) || !tdi_step_respond(batch->user, world))
        td_fail(world, "%s", td_error());
}

TEST(steady_spawning_and_despawning_allocate_nothing) {
    td_World *world = td_world_create(NULL);
    Counter counter = {{count_allocation, pass_release},
                       td_memory_allocator(td_world_memory(world), "counted")};
    assert_ok(install_probe(world, collide, &counter.allocator));
    td_Entity ring[1000] = {0};
    int warming = 0;
    for (int lap = 0; lap < 16; lap++) {
        td_Random random = td_random_stream(8);
        if (lap == 8)
            warming = counter.allocations;
        for (int i = 0; i < TD_COUNT(ring); i++) {
            assert_ok(!ring[i] || td_despawn(world, ring[i]));
            td_Vec2 position = random_point(&random, 40);
            ring[i] = spawn_dynamic(world, td_collider_circle(0.5f), position, random_point(&random, 5));
            run_ticks(world, i % 50 == 0);
        }
    }
    assert_true(warming > 0);
    assert_int_equal(counter.allocations, warming);
    td_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_thousand_bodies_on_one_spot_part_and_gain_no_energy),
        cmocka_unit_test(boxes_on_one_spot_part),
        cmocka_unit_test(a_body_inside_a_wall_leaves_by_the_nearest_side),
        cmocka_unit_test(a_stirred_crowd_stays_inside_thin_walls_and_then_settles),
        cmocka_unit_test(bullets_never_leave_a_room_with_thin_walls),
        cmocka_unit_test(a_bullet_stops_at_the_first_thing_in_its_way),
        cmocka_unit_test(a_bullet_that_misses_a_corner_flies_on),
        cmocka_unit_test(a_kinematic_press_cannot_squeeze_a_body_through_a_wall),
        cmocka_unit_test(steady_spawning_and_despawning_allocate_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
