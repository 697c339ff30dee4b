// A thousand bodies that are spawned on one spot.
#include "scenes.h"
#include "tandem/probe.h"

enum {
    COUNT = IS_SLOW ? 200 : 1000,
    TICKS = 600
};

static const td_Vec2 pentagon[] = {
    {0.5f, 0}, {0.15f, 0.47f}, {-0.4f, 0.29f}, {-0.4f, -0.29f}, {0.15f, -0.47f}};

// Each of the shapes holds a circle of radius 0.4 about its origin.
static int count_crowded(const td_World *world, const td_Entity *bodies) {
    int crowded = 0;
    for (int i = 0; i < COUNT; i++) {
        td_Found found[2];
        crowded += td_overlap(world, &(td_Probe){position_of(world, bodies[i]), .radius = 0.3f}, NULL, found,
                              2) != 1;
    }
    return crowded;
}

TEST(circles_boxes_and_polygons_separate) {
    static const td_ColliderShape shapes[] = {TD_COLLIDER_CIRCLE, TD_COLLIDER_BOX, TD_COLLIDER_POLYGON};
    td_World *world = physics_world(NULL);
    ((td_PhysicsSettings *)td_singleton_mut(world, TD_PHYSICS_SETTINGS))->gravity = td_vec2(0, 0);
    td_Entity bodies[COUNT];
    for (int i = 0; i < COUNT; i++) {
        bodies[i] = spawn_dynamic(world, td_collider(shapes[i % 3]), td_vec2(0, 0), td_vec2(0, 0));
        if (shapes[i % 3] == TD_COLLIDER_POLYGON)
            assert_ok(
                td_add(world, bodies[i], TD_OUTLINE, &(td_Outline){{(void *)pentagon, TD_COUNT(pentagon)}}));
    }
    run_ticks(world, TICKS);
    assert_int_equal(count_crowded(world, bodies), 0);
    for (int i = 0; i < COUNT; i++)
        assert_true(td_vec2_length(velocity_of(world, bodies[i]).linear) < 100);
    td_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(circles_boxes_and_polygons_separate)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
