// Bodies on tiles, chains and polygons, in a running world.
#include "scenes.h"
#include "shapes_kit.h"

#include <math.h>

static td_Entity give_outline(td_World *world, td_Entity entity, const td_Vec2 *points, int count) {
    assert_ok(td_add(world, entity, TD_OUTLINE, NULL));
    td_Outline *outline = td_get_mut(world, entity, TD_OUTLINE);
    for (int i = 0; i < count; i++)
        assert_ok(td_list_push(world, &outline->points, &points[i]));
    return entity;
}

static td_Entity spawn_outline(td_World *world, td_ColliderShape shape, const td_Vec2 *points, int count) {
    return give_outline(world, spawn_static(world, td_collider(shape), td_vec2(0, 0), 0), points, count);
}

static td_Entity spawn_polygon(td_World *world, td_Vec2 position, const td_Vec2 *points, int count) {
    return give_outline(world,
                        spawn_dynamic(world, td_collider(TD_COLLIDER_POLYGON), position, td_vec2(0, 0)),
                        points, count);
}

static td_Entity spawn_tiles(td_World *world, td_Vec2 position, const char *const *rows) {
    uint8_t cells[256];
    const td_Grid grid = picture_grid(rows, cells);
    const td_Entity entity = spawn_static(world, td_collider(TD_COLLIDER_TILES), position, 0);
    assert_ok(td_add(world, entity, TD_TILES, NULL));
    td_Tiles *tiles = td_get_mut(world, entity, TD_TILES);
    assert_ok(td_grid_resize(world, &tiles->cells, grid.width, grid.height));
    memcpy(tiles->cells.cells, cells, (size_t)grid.count);
    return entity;
}

typedef enum Floor {
    ONE_BOX,
    TILES,
    TILES_AND_PLATFORMS,
    CHAIN,
    MANY_BOXES,
} Floor;

// Its top is at 0, from -2 to 22.
static void lay_floor(td_World *world, Floor floor) {
    td_Vec2 points[49];
    if (floor == ONE_BOX)
        spawn_static(world, td_collider_box(24, 1), td_vec2(10, -0.5f), 0);
    if (floor == TILES)
        spawn_tiles(world, td_vec2(-2, -1), (const char *[]){"########################", NULL});
    if (floor == TILES_AND_PLATFORMS)
        spawn_tiles(world, td_vec2(-2, -1), (const char *[]){"####--#-##---7F--##--###", NULL});
    // It is just rough enough to keep its points.
    for (int i = 0; i < TD_COUNT(points); i++)
        points[i] = td_vec2((float)i / 2 - 2, i % 2 ? -0.00012f : 0);
    if (floor == CHAIN)
        spawn_outline(world, TD_COLLIDER_CHAIN, points, TD_COUNT(points));
    for (int i = 0; floor == MANY_BOXES && i < 24; i++)
        spawn_static(world, td_collider_box(1, 1), td_vec2((float)i - 1.5f, -0.5f), 0);
}

// Gives the distance after two seconds, for a body 1 high.
static double slide(Floor floor, td_Collider collider, float speed) {
    td_World *world = physics_world(NULL);
    lay_floor(world, floor);
    collider.friction = 0.01f;
    const td_Vec2 start = {speed > 0 ? 0 : 20, 0.5f};
    const td_Entity body = spawn_dynamic(world, collider, start, td_vec2(speed, 0));
    assert_ok(
        td_add(world, body, TD_BODY,
               &(td_Body){.gravity_scale = 1, .fixed_rotation = collider.shape == TD_COLLIDER_CAPSULE}));
    for (int tick = 0; tick < 120; tick++) {
        run_ticks(world, 1);
        assert_close(position_of(world, body).y, 0.5, 0.002);
    }
    const double distance = fabsf(position_of(world, body).x - start.x);
    td_world_destroy(world);
    return distance;
}

TEST(bodies_slide_over_seams_as_over_one_long_box) {
    const td_Collider colliders[] = {td_collider_box(1, 1), td_collider_circle(0.5f),
                                     td_collider_capsule(0.3f, 1)};
    const float speeds[] = {2.5f, 9.7f, -6.1f};
    for (int i = 0; i < TD_COUNT(colliders); i++)
        for (int j = 0; j < TD_COUNT(speeds); j++) {
            const double plain = slide(ONE_BOX, colliders[i], speeds[j]);
            assert_close(plain, 2 * fabsf(speeds[j]) - sqrt(0.01 * 0.6) * 10 * 2, i == 1 ? 0.6 : 0.02);
            for (Floor floor = TILES; floor <= (i == 0 ? MANY_BOXES : CHAIN); floor++)
                assert_close(slide(floor, colliders[i], speeds[j]), plain, floor == TILES ? 1e-3 : 0.02);
        }
}

TEST(a_box_slides_down_sloping_tiles_as_the_formula_says) {
    td_World *world = physics_world(NULL);
    spawn_tiles(world, td_vec2(0, 0), (const char *[]){"L    ", "#L   ", "##L  ", "###L ", "####L", NULL});
    const float lift = 0.25f * sqrtf(0.5f);
    const td_Entity box =
        spawn_static(world, td_collider_box(0.5f, 0.5f), td_vec2(1 + lift, 4 + lift), TD_PIF / 4);
    assert_ok(td_add(world, box, TD_VELOCITY, NULL));
    run_ticks(world, 90);
    assert_close(td_vec2_length(velocity_of(world, box).linear), 10 * sqrt(0.5) * (1 - 0.6) * 1.5, 0.02);
    td_world_destroy(world);
}

TEST(nothing_slips_between_tiles_that_meet_at_a_corner) {
    td_World *world = physics_world(NULL);
    const td_Entity tiles = spawn_tiles(world, td_vec2(0, 0), (const char *[]){"# ", " #", NULL});
    ((td_Transform *)td_get_mut(world, tiles, TD_TRANSFORM))->angle = TD_PIF / 4;
    const td_Entity grain = spawn_dynamic(world, td_collider_circle(0.02f), td_vec2(0, 2), td_vec2(0, 0));
    run_ticks(world, 90);
    assert_close(position_of(world, grain).y, 1.02 * sqrt(2), 0.003);
    td_world_destroy(world);
}

TEST(a_body_in_tiles_is_pushed_out_unless_its_centre_is_buried) {
    td_World *world = physics_world(NULL);
    spawn_tiles(world, td_vec2(0, -2), (const char *[]){"########", "########", NULL});
    const td_Entity sunk = spawn_dynamic(world, td_collider_box(1, 1), td_vec2(2, 0.05f), td_vec2(0, 0));
    const td_Entity buried = spawn_dynamic(world, td_collider_box(1, 1), td_vec2(6, -0.05f), td_vec2(0, 0));
    run_ticks(world, 90);
    assert_close(position_of(world, sunk).y, 0.5, 0.002);
    assert_true(position_of(world, buried).y < -3);
    td_world_destroy(world);
}

TEST(a_ball_rests_in_a_cup_that_rests_on_its_feet) {
    static const td_Vec2 cup[] = {{-2, 0}, {-1, 0}, {-1, 1}, {1, 1},  {1, 0}, {2, 0},
                                  {2, 4},  {1, 4},  {0, 2},  {-1, 4}, {-2, 4}};
    td_World *world = physics_world(NULL);
    lay_floor(world, TILES);
    const td_Entity body = spawn_polygon(world, td_vec2(5, 0.2f), cup, TD_COUNT(cup));
    td_Collider smooth = td_collider_circle(0.4f);
    smooth.friction = 0;
    const td_Entity ball = spawn_dynamic(world, smooth, td_vec2(5.1f, 5), td_vec2(0, 0));
    run_ticks(world, 180);
    td_Mass mass;
    assert_ok(td_body_mass(world, body, &mass));
    assert_close(mass.mass, 16 - 2 - 2, 1e-5);
    assert_close(position_of(world, body).y, 0, 0.002);
    assert_close(position_of(world, ball).y, 2 + 0.4 * sqrt(5), 0.005);
    assert_true(td_body_asleep(world, body));
    td_world_destroy(world);
}

TEST(a_pile_of_polygons_settles_in_a_bowl) {
    td_Random random = td_random_stream(1);
    for (int round = 0, rounds = fuzz_rounds(1); round < rounds; round++) {
        td_World *world = physics_world(NULL);
        td_Vec2 points[24];
        for (int i = 0; i < TD_COUNT(points); i++)
            points[i] = td_vec2_scale(td_vec2_from_angle((float)i * TD_PIF / 12), 6);
        spawn_outline(world, TD_COLLIDER_LOOP, points, TD_COUNT(points));
        td_Entity bodies[36];
        for (int i = 0; i < TD_COUNT(bodies); i++) {
            const int count = 3 + i % 8, row = i / 6;
            for (int j = 0; j < count; j++)
                points[j] = td_vec2_scale(td_vec2_from_angle(2 * TD_PIF * (float)j / (float)count),
                                          td_random_range(&random, 0.3f, 0.6f));
            bodies[i] = spawn_polygon(world, td_vec2((float)(i % 6) * 1.25f - 3, (float)row * 1.25f - 3),
                                      points, count);
        }
        run_ticks(world, 600);
        for (int i = 0; i < TD_COUNT(bodies); i++) {
            assert_true(td_vec2_length(position_of(world, bodies[i])) < 5.9f);
            assert_true(td_body_asleep(world, bodies[i]));
        }
        td_world_destroy(world);
    }
}

TEST(a_bad_outline_fails_the_tick_and_names_its_entity) {
    td_World *world = physics_world(NULL);
    spawn_outline(world, TD_COLLIDER_POLYGON, (td_Vec2[]){{0, 0}, {1, 1}, {1, 0}, {0, 1}}, 4);
    assert_refused(td_world_step(world), "Outline.points crosses itself");
    assert_contains(td_error(), "entity #");
    td_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bodies_slide_over_seams_as_over_one_long_box),
        cmocka_unit_test(a_box_slides_down_sloping_tiles_as_the_formula_says),
        cmocka_unit_test(nothing_slips_between_tiles_that_meet_at_a_corner),
        cmocka_unit_test(a_body_in_tiles_is_pushed_out_unless_its_centre_is_buried),
        cmocka_unit_test(a_ball_rests_in_a_cup_that_rests_on_its_feet),
        cmocka_unit_test(a_pile_of_polygons_settles_in_a_bowl),
        cmocka_unit_test(a_bad_outline_fails_the_tick_and_names_its_entity),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
