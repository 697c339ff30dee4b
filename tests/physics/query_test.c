// What queries find in scenes that can be worked out by hand.
#include "scenes.h"
#include "tandem/probe.h"

#include <math.h>

static td_World *world;
static td_Found found[8];

static int open_world(void **state __attribute__((unused))) {
    world = physics_world(NULL);
    return 0;
}

static int close_world(void **state __attribute__((unused))) {
    td_world_destroy(world);
    return 0;
}

static int ray(float x, float y, float to_x, float to_y, const td_ProbeFilter *filter) {
    return td_cast_ray(world, td_vec2(x, y), td_vec2(to_x, to_y), filter, found, TD_COUNT(found));
}

static int sweep(td_Probe probe, float to_x, float to_y) {
    return td_cast_shape(world, &probe, td_vec2(to_x, to_y), NULL, found, TD_COUNT(found));
}

static int overlap(td_Probe probe) {
    return td_overlap(world, &probe, NULL, found, TD_COUNT(found));
}

#define assert_first(x_, y_, normal_x, normal_y, distance_) \
    do {                                                    \
        assert_close(found[0].point.x, x_, 1e-5);           \
        assert_close(found[0].point.y, y_, 1e-5);           \
        assert_close(found[0].normal.x, normal_x, 1e-5);    \
        assert_close(found[0].normal.y, normal_y, 1e-5);    \
        assert_close(found[0].distance, distance_, 1e-5);   \
    } while (0)

static td_Entity box_at(float x, float y) {
    return spawn_static(world, td_collider_box(1, 1), td_vec2(x, y), 0);
}

static td_Entity outline_of(td_ColliderShape shape, const td_Vec2 *points, int count) {
    td_Entity entity = spawn_static(world, td_collider(shape), td_vec2(0, 0), 0);
    assert_ok(td_add(world, entity, TD_OUTLINE, NULL));
    td_Outline *outline = td_get_mut(world, entity, TD_OUTLINE);
    for (int i = 0; i < count; i++)
        assert_ok(td_list_push(world, &outline->points, &points[i]));
    return entity;
}

// A digit for each cell, from the bottom row up.
static td_Entity tiles_of(int width, const char *digits) {
    td_Entity entity = spawn_static(world, td_collider(TD_COLLIDER_TILES), td_vec2(0, 0), 0);
    assert_ok(td_add(world, entity, TD_TILES, NULL));
    td_Grid *grid = &((td_Tiles *)td_get_mut(world, entity, TD_TILES))->cells;
    assert_ok(td_grid_resize(world, grid, width, (int)strlen(digits) / width));
    for (int i = 0; digits[i]; i++)
        ((uint8_t *)grid->cells)[i] = (uint8_t)(digits[i] - '0');
    return entity;
}

TEST(ties_go_to_the_lower_handle_and_no_ray_slips_through_a_seam) {
    td_Entity lower = box_at(1.5f, -0.5f), higher = box_at(0.5f, -0.5f), below = box_at(1, -3);
    assert_int_equal(ray(1, 2, 1, -5, NULL), 3);
    assert_true(found[0].collider == lower && found[1].collider == higher && found[2].body == below);
    assert_first(1, 0, 0, 1, 2);
    assert_int_equal(td_cast_ray(world, td_vec2(1, 2), td_vec2(1, 0), NULL, found, 1), 1);
    assert_int_equal(found[0].collider, lower);
    assert_int_equal(ray(1, 2, 1, 2, NULL), 0);
}

TEST(starting_inside_or_in_touch) {
    box_at(0, 0);
    box_at(1, 0);
    assert_int_equal(ray(0, 0, 0, 5, NULL), 0);
    assert_int_equal(ray(0, 0.5f, 0, 5, NULL), 0);
    assert_int_equal(ray(0, 0.5f, 0, -5, NULL), 1);
    assert_first(0, 0.5, 0, 1, 0);
    td_Probe resting = {{0, 0.7f}, .size = {0.5f, 0.5f}}, touching = {{0, 0.75f}, .size = {0.5f, 0.5f}};
    assert_int_equal(sweep(resting, 0, 5), 0);
    assert_int_equal(sweep(resting, -5, 0.7f), 0);
    assert_int_equal(sweep(resting, 0, -5), 1);
    assert_first(0, 0.5, 0, 1, 0);
    assert_int_equal(sweep(touching, 5, 0.75f), 0);
    assert_int_equal(overlap(touching), 1);
    assert_int_equal(overlap(resting), 1);
    assert_first(0, 0.5, 0, 1, -0.05);
}

TEST(chains_and_one_way_platforms_let_casts_through_from_behind) {
    outline_of(TD_COLLIDER_CHAIN, (td_Vec2[]){{-3, 0}, {0.1f, 0}, {0.7f, 0}, {3, 0}}, 4);
    assert_ok(td_add(world, box_at(10, 0), TD_ONE_WAY, NULL));
    for (int i = 0; i < 2; i++) {
        float x = i ? 10 : 0.1f;
        assert_int_equal(ray(x, -2, x, 2, NULL) + sweep((td_Probe){{x, -2}, .radius = 0.2f}, x, 2), 0);
        assert_int_equal(ray(x, 2, x, -2, NULL), 1);
        assert_first(x, i * 0.5, 0, 1, 2 - i * 0.5);
        assert_int_equal(sweep((td_Probe){{x, 2}, .radius = 0.2f}, x, -2), 1);
        assert_first(x, i * 0.5, 0, 1, 1.8 - i * 0.5);
        assert_int_equal(overlap((td_Probe){{x, -0.6f}, .radius = 0.7f}), 1);
    }
    assert_int_equal(ray(8, 0.2f, 12, 0, NULL), 0);
    assert_int_equal(sweep((td_Probe){{-2, 0.49f}, .size = {1, 1}}, 2, 0.49f), 0);
}

TEST(tiles_and_concave_polygons_are_solid_and_have_no_seams) {
    td_Entity tiles = tiles_of(5, "11101"
                                  "11101"
                                  "11102");
    assert_int_equal(overlap((td_Probe){{2, 1.5f}}), 1);
    assert_first(3, 1.5, 1, 0, -1);
    assert_int_equal(overlap((td_Probe){{3.5f, 1}}) + overlap((td_Probe){{4.5f, 2.5f}}), 0);
    assert_int_equal(ray(0.5f, 1.5f, 9, 1.5f, NULL), 1);
    assert_first(4, 1.5, -1, 0, 3.5);
    assert_int_equal(ray(4.5f, 2.5f, 4.5f, 9, NULL), 0);
    assert_int_equal(ray(4.5f, 9, 4.5f, 0, NULL), 1);
    assert_first(4.5, 3, 0, 1, 6);
    assert_int_equal(sweep((td_Probe){{2, 1.5f}, .radius = 0.1f}, 1.9f, 1.5f), 1);
    assert_first(3, 1.5, 1, 0, 0);

    ((uint8_t *)((td_Tiles *)td_get_mut(world, tiles, TD_TILES))->cells.cells)[6] = TD_TILE_EMPTY;
    assert_int_equal(overlap((td_Probe){{1.5f, 1.5f}}), 0);
    assert_int_equal(ray(1.5f, 1.5f, 1.5f, 9, NULL), 1);
    assert_first(1.5, 2, 0, -1, 0.5);
    assert_ok(td_despawn(world, tiles));

    outline_of(TD_COLLIDER_POLYGON,
               (td_Vec2[]){{0, 0}, {6, 0}, {6, 6}, {4, 6}, {4, 2}, {2, 2}, {2, 6}, {0, 6}}, 8);
    assert_int_equal(ray(0.5f, 1, 9, 1, NULL), 0);
    assert_int_equal(ray(1, 4, 9, 4, NULL), 1);
    assert_first(4, 4, -1, 0, 3);
}

TEST(filters_know_layers_components_sensors_and_parts) {
    td_Type enemy = td_component(world, &(td_TypeDef){"Enemy"});
    td_Entity body = box_at(1, 0), part = box_at(2, 0), sensor = box_at(5, 0), wall = box_at(7, 0);
    assert_ok(td_add(world, body, TD_VELOCITY, NULL) && td_add(world, body, enemy, NULL) &&
              td_set_parent(world, part, body) && td_add(world, sensor, TD_SENSOR, NULL));
    ((td_Collider *)td_get_mut(world, wall, TD_COLLIDER))->layer = UINT64_C(1) << 63;
    assert_int_equal(ray(0, 0, 9, 0, NULL), 3);
    assert_true(found[1].collider == part && found[1].body == body && found[1].distance == 2.5f);
    assert_int_equal(ray(0, 0, 9, 0, &(td_ProbeFilter){UINT64_MAX, .sensors = true}), 4);
    assert_int_equal(found[2].collider, sensor);
    assert_int_equal(ray(0, 0, 9, 0, &(td_ProbeFilter){UINT64_MAX, enemy}), 2);
    assert_int_equal(ray(0, 0, 9, 0, &(td_ProbeFilter){UINT64_MAX, .except = part}), 2);
    assert_int_equal(ray(0, 0, 9, 0, &(td_ProbeFilter){UINT64_MAX, .except = body}), 1);
    assert_int_equal(ray(0, 0, 9, 0, &(td_ProbeFilter){UINT64_C(1) << 63}), 1);
    assert_int_equal(found[0].collider, wall);
    assert_ok(td_add(world, body, TD_PHYSICS_OFF, NULL) && td_despawn(world, wall));
    assert_int_equal(ray(0, 0, 9, 0, NULL), 0);
}

TEST(a_collider_is_where_the_step_left_it_and_has_its_present_shape) {
    td_Entity box = box_at(0, 0);
    td_Transform *transform = td_get_mut(world, box, TD_TRANSFORM);
    assert_int_equal(overlap((td_Probe){{0, 0}}), 1);
    transform->position.x = 5;
    assert_int_equal(overlap((td_Probe){{5, 0}}), 1);
    run_ticks(world, 1);
    ((td_Transform *)td_get_mut(world, box, TD_TRANSFORM))->position.x = 10;
    td_Collider *collider = td_get_mut(world, box, TD_COLLIDER);
    assert_int_equal(ray(0, 0, 20, 0, NULL), 1);
    assert_first(4.5, 0, -1, 0, 4.5);
    collider->size.x = 4;
    assert_int_equal(ray(0, 0, 20, 0, NULL), 1);
    assert_first(3, 0, -1, 0, 3);
    run_ticks(world, 1);
    assert_int_equal(ray(0, 0, 20, 0, NULL), 1);
    assert_first(8, 0, -1, 0, 8);
}

TEST(far_from_the_origin_distances_stay_exact) {
    spawn_static(world, td_collider_circle(0.123f), td_vec2(99000, 99000), 0);
    assert_int_equal(ray(98999, 99000, 99001, 99000, NULL), 1);
    assert_close(found[0].distance, 0.877, 1e-6);
    assert_int_equal(
        td_closest(world, &(td_Probe){{99003, 99004}, .radius = 0.01f}, INFINITY, NULL, found, 1), 1);
    assert_close(found[0].distance, 4.867, 1e-6);
}

TEST(invalid_colliders_are_left_out) {
    ((td_Collider *)td_get_mut(world, box_at(0, 0), TD_COLLIDER))->size.x = NAN;
    spawn_static(world, td_collider_box(0, 1), td_vec2(0, 0), 0);
    spawn_static(world, td_collider_circle(1), td_vec2(NAN, 0), 0);
    spawn_static(world, td_collider_circle(1), td_vec2(0, 0), INFINITY);
    spawn_static(world, td_collider(TD_COLLIDER_POLYGON), td_vec2(0, 0), 0);
    spawn_static(world, td_collider(TD_COLLIDER_TILES), td_vec2(0, 0), 0);
    tiles_of(2, "19");
    td_Entity crossed = outline_of(TD_COLLIDER_POLYGON, (td_Vec2[]){{0, 0}, {2, 2}, {2, 0}, {0, 3}}, 4);
    assert_int_equal(td_closest(world, &(td_Probe){0}, INFINITY, NULL, found, 8), 0);
    assert_ok(td_list_remove(world, &((td_Outline *)td_get_mut(world, crossed, TD_OUTLINE))->points, 3));
    assert_int_equal(td_closest(world, &(td_Probe){0}, INFINITY, NULL, found, 8), 1);
    assert_ok(td_despawn(world, crossed));
    td_Collider *collider = td_get_mut(world, tiles_of(1, "1"), TD_COLLIDER);
    for (int valid = 0; valid < 2; valid++) {
        collider->friction = valid ? 1 : -1;
        assert_int_equal(td_closest(world, &(td_Probe){0}, INFINITY, NULL, found, 8), valid);
    }
}

TEST(probes_of_repeated_or_aligned_points_are_points_and_lines) {
    box_at(0, 0);
    const td_Vec2 same[] = {{0, 1}, {0, 1}, {0, 1}}, line[] = {{0, 1}, {2, 1}, {-2, 1}, {1, 1}};
    assert_int_equal(sweep((td_Probe){{0, 2}, .points = same, .point_count = 3}, 0, -5), 1);
    assert_first(0, 0.5, 0, 1, 2.5);
    assert_int_equal(sweep((td_Probe){{2, 2}, .points = line, .point_count = 4}, 2, -5), 1);
    assert_first(0.25, 0.5, 0, 1, 2.5);
}

TEST(misuse_is_refused) {
    const td_Vec2 points[9] = {{NAN, 0}};
    assert_refused(ray(NAN, 0, 1, 1, NULL) >= 0, "td_cast_ray: `from` is <nan, 0>; expected numbers from");
    assert_refused(sweep((td_Probe){0}, INFINITY, 0) >= 0, "td_cast_shape: `to` is <inf, 0>");
    assert_refused(overlap((td_Probe){.radius = -1}) >= 0, "td_overlap: the radius is -1; expected 0 to");
    assert_refused(overlap((td_Probe){.size = {1, -1}}) >= 0, "the size is <1, -1>");
    assert_refused(overlap((td_Probe){.angle = NAN}) >= 0, "the angle is nan");
    assert_refused(overlap((td_Probe){.points = points, .point_count = 9}) >= 0, "9 points; expected 0 to 8");
    assert_refused(overlap((td_Probe){.points = points, .point_count = 1}) >= 0, "a point is <nan, 0>");
    assert_refused(overlap((td_Probe){.point_count = 1}) >= 0, "`points` is null");
    assert_refused(overlap((td_Probe){.size = {1, 1}, points + 1, 2}) >= 0, "both a size and points");
    assert_refused(td_closest(world, &(td_Probe){0}, NAN, NULL, found, 1) >= 0, "the reach is nan");
    assert_refused(td_overlap(world, NULL, NULL, found, 1) >= 0, "`probe` is null");
    assert_refused(td_overlap(world, &(td_Probe){0}, NULL, NULL, 1) >= 0, "`found` is null");
    assert_refused(ray(0, 0, 1, 1, &(td_ProbeFilter){1, TD_PHYSICS_SETTINGS}) >= 0, "expected a component");
}

#define IN_A_WORLD(test) cmocka_unit_test_setup_teardown(test, open_world, close_world)

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_A_WORLD(ties_go_to_the_lower_handle_and_no_ray_slips_through_a_seam),
        IN_A_WORLD(starting_inside_or_in_touch),
        IN_A_WORLD(chains_and_one_way_platforms_let_casts_through_from_behind),
        IN_A_WORLD(tiles_and_concave_polygons_are_solid_and_have_no_seams),
        IN_A_WORLD(filters_know_layers_components_sensors_and_parts),
        IN_A_WORLD(a_collider_is_where_the_step_left_it_and_has_its_present_shape),
        IN_A_WORLD(far_from_the_origin_distances_stay_exact),
        IN_A_WORLD(invalid_colliders_are_left_out),
        IN_A_WORLD(probes_of_repeated_or_aligned_points_are_points_and_lines),
        IN_A_WORLD(misuse_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
