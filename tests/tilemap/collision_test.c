// Maps as colliders.
#include "tilemap/kit.h"

#include <math.h>
#include <stdio.h>

#define assert_near(value, expected, tolerance)                                             \
    do {                                                                                    \
        if (!(fabs((double)(value) - (expected)) <= (tolerance)))                           \
            fail_msg("%s is %f; expected %f", #value, (double)(value), (double)(expected)); \
    } while (0)

#define WIDE 80
#define HIGH 40

static char rows[HIGH * (WIDE + 1) + 1];

// Each row from `top` down repeats the pattern; with null, cells are drawn from `letters`.
static const char *landscape(int top, const char *pattern, const char *letters, td_Random *random) {
    for (int y = 0; y < HIGH; y++) {
        for (int x = 0; x < WIDE; x++)
            rows[y * (WIDE + 1) + x] = y < top ? '.'
                                       : pattern
                                           ? pattern[x % (int)strlen(pattern)]
                                           : letters[td_random_int(random, 0, (int)strlen(letters) - 1)];
        rows[y * (WIDE + 1) + WIDE] = '\n';
    }
    return rows;
}

static td_Entity add(td_World *to, td_Collider collider, td_Vec2 at, const td_Vec2 *velocity) {
    const td_Entity entity = td_spawn(to, 0);
    const td_Transform pose = td_transform_at(at);
    assert_ok(td_add(to, entity, TD_TRANSFORM, &pose) && td_add(to, entity, TD_COLLIDER, &collider));
    assert_ok(!velocity || td_add(to, entity, TD_VELOCITY, &(td_Velocity){*velocity}));
    return entity;
}

static td_Vec2 position_of(td_Entity entity) {
    return ((const td_Transform *)td_get(world, entity, TD_TRANSFORM))->position;
}

// Of the first thing under a point; 1 if there is nothing.
static float height_under(float x, float y) {
    td_Found found;
    return td_cast_ray(world, td_vec2(x, y), td_vec2(x, -99), NULL, &found, 1) == 1 ? found.point.y : 1;
}

TEST(each_kind_of_tile_has_its_shape) {
    start((Drawing){"#r/\\o-_hca\n"});
    const float heights[] = {0, 0, -0.75f, -0.25f, -0.5f + sqrtf(0.1875f), 0, -0.5f, -0.5f, 1, 1};
    for (int x = 0; x < TD_COUNT(heights); x++)
        assert_near(height_under((float)x + 0.25f, 3), heights[x], x == 4 ? 0.02 : 1e-5);
    td_Found found;
    assert_int_equal(td_cast_ray(world, td_vec2(5.5f, -3), td_vec2(5.5f, 3), NULL, &found, 1), 0);
    assert_int_equal(td_cast_ray(world, td_vec2(6.5f, -3), td_vec2(6.5f, 3), NULL, &found, 1), 1);
    assert_ok(td_tilemap_set(world, map, 0, 9, 0, HALF | TD_CELL_DIAGONAL));
    assert_true(height_under(9.4f, 3) == 1 && height_under(9.6f, 3) == 0);
}

TEST(a_layer_can_be_solid_or_open_and_so_can_any_grid) {
    const char *solid = "<properties><property name='solid' type='bool' value='true'/></properties>";
    start((Drawing){"c/\n", .inside = solid});
    assert_true(height_under(0.5f, 3) == 0 && height_under(1.5f, 3) == -0.5f);
    start((Drawing){"#/\n",
                    .inside = "<properties><property name='solid' type='bool' value='false'/></properties>"});
    assert_true(height_under(0.5f, 3) == 1 && height_under(1.5f, 3) == 1);
    start((Drawing){"cc\ncc\n", "orientation='isometric' tilewidth='32' tileheight='16'", solid});
    assert_true(height_under(2.5f, 3) == -0.25f && height_under(0.5f, 3) == -0.75f);
    start((Drawing){"cc\n",
                    "orientation='hexagonal' tilewidth='16' tileheight='16' hexsidelength='8' "
                    "staggeraxis='x' staggerindex='odd'",
                    solid});
    assert_true(height_under(0.5f, 3) == 0 && height_under(1.25f, 3) == -0.5f);
}

// As a collider of its own.
static void add_likeness(td_World *to, char letter, int x, int y) {
    const td_Vec2 corner = {(float)x, (float)-y - 1};
    td_Vec2 points[] = {{0, 0}, {1, 0}, {letter == '/' ? 1 : 0, 1}};
    const float height = letter == 'h' ? 0.5f : 1;
    if (letter == '/' || letter == '\\')
        assert_ok(td_add(to, add(to, td_collider(TD_COLLIDER_POLYGON), corner, NULL), TD_OUTLINE,
                         &(td_Outline){{points, 3}}));
    else if (letter != '.')
        add(to, td_collider_box(1, height), td_vec2_add(corner, td_vec2(0.5f, height / 2)), NULL);
}

TEST(queries_agree_with_a_collider_for_each_tile) {
    td_Random random = td_random_stream(1);
    start((Drawing){landscape(0, NULL, ".......#r/\\h", &random)});
    td_Entity unused;
    td_World *plain = make_world(NULL, &unused);
    assert_ok(td_despawn(plain, unused));
    for (int i = 0; i < WIDE * HIGH; i++)
        add_likeness(plain, rows[i / WIDE * (WIDE + 1) + i % WIDE], i % WIDE, i / WIDE);
    int buried = 0;
    for (int i = 0; i < (IS_SLOW ? 300 : 3000); i++) {
        const td_Probe probe = {
            {td_random_range(&random, -5, WIDE + 5), td_random_range(&random, -HIGH - 5, 5)}};
        const td_Vec2 to = td_vec2_add(probe.position, td_vec2_scale(td_random_direction(&random), 50));
        td_Found ours, theirs;
        const int inside = td_overlap(plain, &probe, NULL, &theirs, 1);
        assert_int_equal(td_overlap(world, &probe, NULL, &ours, 1), inside);
        buried += inside;
        if (inside)
            continue;
        assert_true(td_closest(world, &probe, 99, NULL, &ours, 1) == 1 &&
                    td_closest(plain, &probe, 99, NULL, &theirs, 1) == 1);
        assert_near(ours.distance, theirs.distance, 1e-3);
        const int hits = td_cast_ray(plain, probe.position, to, NULL, &theirs, 1);
        assert_int_equal(td_cast_ray(world, probe.position, to, NULL, &ours, 1), hits);
        assert_near(hits ? ours.distance : 0, hits ? theirs.distance : 0, 2e-3);
    }
    assert_true(buried > 30);
    td_world_destroy(plain);
}

TEST(what_is_deep_in_rock_overlaps_it) {
    start((Drawing){"#\n", "orientation='orthogonal' tilewidth='16' tileheight='16' infinite='1'"});
    assert_ok(td_tilemap_fill(world, map, 0, (td_CellRect){-100, -100, 200, 200}, WALL));
    td_Found found;
    assert_int_equal(td_overlap(world, &(td_Probe){{-90, 0}}, NULL, &found, 1), 1);
    assert_true(found.distance == -10 && found.normal.x == -1);
    assert_int_equal(td_overlap(world, &(td_Probe){{0, 0}}, NULL, &found, 1), 1);
    assert_true(found.distance == -64 && found.normal.y == 1);
}

static void slide(const char *pattern, float top, td_Collider collider, float way) {
    start((Drawing){landscape(16, pattern, NULL, NULL)});
    collider.friction = 0;
    const td_Entity body =
        add(world, collider, td_vec2(WIDE / 2.0f - way * 38, top + 0.4f), &(td_Vec2){way * 30, 0});
    for (int tick = 0; tick < 150; tick++) {
        step(world, 1);
        assert_near(position_of(body).y, top + 0.4, 0.01);
    }
    assert_near(position_of(body).x, WIDE / 2.0f + way * 37, 0.01);
}

TEST(nothing_snags_at_the_seams_of_tiles_blocks_or_chunks) {
    for (int i = 0; i < 4; i++) {
        const td_Collider collider = i & 1 ? td_collider_circle(0.4f) : td_collider_box(0.8f, 0.8f);
        slide("#rr--r-", -16, collider, i & 2 ? -1 : 1);
        slide("hh__h_", -16.5f, collider, i & 2 ? -1 : 1);
    }
}

TEST(a_mover_walks_over_hills_and_jumps_through_a_platform) {
    start((Drawing){".........................--...\n"
                    "............../rr\\............\n"
                    "##############################\n"});
    const td_Entity hero = add(world, td_collider_capsule(0.3f, 0.8f), td_vec2(1, -1.59f), &(td_Vec2){0, 0});
    assert_ok(td_add(world, hero, TD_MOVER, NULL));
    float highest = -9;
    for (int tick = 0; position_of(hero).x < 26; tick++) {
        ((td_Velocity *)td_get_mut(world, hero, TD_VELOCITY))->linear.x = 10;
        step(world, 1);
        highest = td_maxf(highest, position_of(hero).y);
        assert_true(tick < 5 ||
                    (tick < 165 && ((const td_Footing *)td_get(world, hero, TD_FOOTING))->ground == map));
    }
    assert_near(highest, -0.6, 0.03);
    ((td_Velocity *)td_get_mut(world, hero, TD_VELOCITY))->linear = td_vec2(0, 7);
    step(world, 90);
    assert_near(position_of(hero).y, 0.4, 0.03);
}

TEST(a_mover_comes_out_of_the_rock) {
    start((Drawing){".......\n.......\n#######\n#######\n#######\n"});
    const td_Entity hero =
        add(world, td_collider_capsule(0.3f, 0.8f), td_vec2(3.5f, -2.2f), &(td_Vec2){0, 0});
    assert_ok(td_add(world, hero, TD_MOVER, NULL));
    step(world, 10);
    assert_near(position_of(hero).y, -1.6, 0.01);
    assert_ok(td_tilemap_fill(world, map, 0, (td_CellRect){2, 1, 3, 1}, WALL));
    step(world, 10);
    assert_near(position_of(hero).x, 3.5, 0.01);
    assert_near(position_of(hero).y, -0.6, 0.01);
}

TEST(a_ball_rolls_from_one_map_to_the_next_without_a_bump) {
    start((Drawing){"#####\n"});
    for (int i = 1; i < 5; i++)
        assert_ok(td_scene_load(world, game_id(game, MAP), td_transform_at(td_vec2(5.0f * (float)i, 0)), 0));
    const td_Entity ball = add(world, td_collider_circle(0.5f), td_vec2(1, 0.5f), &(td_Vec2){0, 0});
    for (int tick = 0; tick < 320; tick++) {
        ((td_Velocity *)td_get_mut(world, ball, TD_VELOCITY))->linear.x = tick < 160 ? 8 : -8;
        step(world, 1);
        assert_near(position_of(ball).y, 0.5, 0.006);
    }
}

TEST(freehand_shapes_of_large_tiles_reach_their_edges) {
    game_write(game, MAP,
               "<map orientation='orthogonal' width='1' height='2' tilewidth='128' tileheight='16'>"
               "<tileset firstgid='1' name='t' tilewidth='128' tileheight='16'><image source='tiles.png'/>"
               "<tile id='0'><objectgroup><object x='1.9' width='9' height='16'/></objectgroup></tile>"
               "<tile id='1'><objectgroup><object x='2' width='9' height='16'/></objectgroup></tile>"
               "</tileset><layer width='1' height='2'><data encoding='csv'>1,2</data></layer></map>");
    assert_true(game_cook(game, MAP));
    td_Entity entity;
    td_World *own = make_world(NULL, &entity);
    for (int row = 0; row < 2; row++) {
        td_Found found;
        const float y = -0.5f - (float)row;
        assert_int_equal(td_cast_ray(own, td_vec2(-1, y), td_vec2(1, y), NULL, &found, 1), 1);
        assert_near(found.point.x, row ? 0.125 : 0, 1e-4);
    }
    td_world_destroy(own);
}

TEST(a_bullet_stops_at_a_wall_many_blocks_away) {
    start((Drawing){landscape(0, "......................................................................_#",
                              NULL, NULL)});
    const td_Entity bullet = add(world, td_collider_circle(0.1f), td_vec2(1, -20), &(td_Vec2){6000, 0});
    step(world, 3);
    assert_near(position_of(bullet).x, 70.9, 0.05);
}

static void note_other(td_World *own, const td_Batch *batch) {
    (void)own;
    *(td_Entity *)batch->user = ((const td_ContactBegin *)batch->message)->other;
}

TEST(a_sensor_in_flight_is_told_of_the_map) {
    start((Drawing){landscape(0, "........................................_#", NULL, NULL)});
    const td_Entity shot = add(world, td_collider_circle(0.1f), td_vec2(1, -20), &(td_Vec2){300, 0});
    td_Entity met = 0;
    assert_ok(td_add(world, shot, TD_SENSOR, NULL) && td_add(world, shot, TD_KINEMATIC, NULL));
    assert_ok(td_system(
        world, &(td_SystemDef){"meet", note_other, &met, .stage = TD_POST_UPDATE, .on = TD_CONTACT_BEGIN}));
    step(world, 7);
    assert_int_equal(met, 0);
    step(world, 2);
    assert_int_equal(met, map);
}

TEST(an_edit_wakes_only_what_sleeps_near_it) {
    start((Drawing){landscape(3, "#", NULL, NULL)});
    const td_Entity over = add(world, td_collider_box(0.8f, 0.8f), td_vec2(16.5f, -2.6f), &(td_Vec2){0, 0});
    const td_Entity beside = add(world, td_collider_box(0.8f, 0.8f), td_vec2(20.5f, -2.6f), &(td_Vec2){0, 0});
    step(world, 60);
    assert_true(td_body_asleep(world, over) && td_body_asleep(world, beside));
    assert_ok(td_tilemap_set(world, map, 0, 16, 3, 0));
    assert_true(height_under(16.02f, 0) == -4);
    step(world, 1);
    assert_true(!td_body_asleep(world, over) && td_body_asleep(world, beside));
    step(world, 90);
    assert_near(position_of(over).y, -3.6, 0.01);

    cook_drawing((Drawing){landscape(5, "#", NULL, NULL)});
    td_World *before = world;
    world = make_world(NULL, &map);
    copy_by_save(world, before);
    td_world_destroy(before);
    step(world, 90);
    assert_near(position_of(beside).y, -4.6, 0.01);
}

TEST(a_map_follows_its_transform_and_must_be_static) {
    start((Drawing){"####\n"});
    const td_Entity box = add(world, td_collider_box(1, 1), td_vec2(2, 0.5f), &(td_Vec2){0, 0});
    step(world, 60);
    *(td_Transform *)td_get_mut(world, map, TD_TRANSFORM) =
        (td_Transform){.position = {4, -2}, .angle = TD_PIF, .scale = {1, 1}};
    step(world, 90);
    assert_near(position_of(box).y, -0.5, 0.01);
    assert_near(height_under(0.5f, 3), -1, 1e-4);
    assert_ok(td_add(world, map, TD_VELOCITY, NULL));
    assert_refused(td_world_step(world), "expected a static collider");
    assert_ok(td_remove(world, map, TD_VELOCITY) && td_remove(world, map, TD_TILE_MAP));
    assert_refused(td_world_step(world), "it has no TileMap");
    assert_ok(td_despawn(world, map));
    step(world, 60);
    assert_true(position_of(box).y < -4);
}

static void dig(td_World *own, const td_Batch *batch) {
    (void)batch;
    td_Random random = td_random_for(own, 0);
    td_tilemap_set(own, map, 0, (int)td_random_int(&random, 0, WIDE), (int)td_random_int(&random, 12, 18),
                   (uint32_t)td_random_int(&random, 0, COIN));
}

static void look(td_World *own, const td_Batch *batch) {
    td_Velocity *velocities = td_column_mut(batch, TD_VELOCITY);
    for (int i = 0; i < batch->count; i++) {
        const td_Vec2 at = ((const td_Transform *)td_get(own, batch->entities[i], TD_TRANSFORM))->position;
        td_ProbeFilter filter = td_probe_filter_defaults();
        td_Found found;
        filter.component = TD_TILE_MAP;
        if (td_cast_ray(own, at, td_vec2_add(at, td_vec2(20, -9)), &filter, &found, 1) == 1 &&
            found.distance > 3)
            velocities[i].angular += found.distance / 100;
    }
}

static td_World *make_quarry(const td_WorldOptions *options) {
    td_World *made = make_world(options, &map);
    assert_ok(td_system(made, &(td_SystemDef){"dig", dig, .writes = {TD_TILE_MAP}}));
    assert_ok(td_system(
        made, &(td_SystemDef){"look", look, .each = {td_write(TD_VELOCITY)}, .reads = {TD_COLLIDER}}));
    return made;
}

TEST(no_result_depends_on_caches_or_threads) {
    td_Random random = td_random_stream(2);
    start((Drawing){landscape(14, NULL, ".##r/\\o-_h", &random)});
    td_WorldOptions options = td_world_defaults();
    options.jobs = td_jobs_create(2);
    options.split_seed = 5;
    td_World *steady = make_quarry(NULL), *forgetful = NULL;
    for (int i = 0; i < 60; i++) {
        const td_Vec2 velocity = td_vec2_scale(td_random_direction(&random), i % 6 ? 5 : 300);
        const td_Entity body = add(steady, i % 2 ? td_collider_circle(0.3f) : td_collider_box(0.7f, 0.5f),
                                   td_vec2(10 + (float)i, -12), &velocity);
        assert_ok(i % 7 || td_add(steady, body, TD_MOVER, NULL));
    }
    for (int tick = 0; tick < (IS_SLOW ? 45 : 150); tick++) {
        if (tick % 15 == 0) {
            td_world_destroy(forgetful);
            forgetful = make_quarry(&options);
            copy_by_save(forgetful, steady);
        }
        step(steady, 1);
        tdi_assets_tidy(game->assets);
        step(forgetful, 1);
        assert_int_equal(td_world_hash(forgetful), td_world_hash(steady));
    }
    td_world_destroy(forgetful);
    td_world_destroy(steady);
    td_jobs_destroy(options.jobs);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_kind_of_tile_has_its_shape),
        cmocka_unit_test(a_layer_can_be_solid_or_open_and_so_can_any_grid),
        cmocka_unit_test(queries_agree_with_a_collider_for_each_tile),
        cmocka_unit_test(what_is_deep_in_rock_overlaps_it),
        cmocka_unit_test(nothing_snags_at_the_seams_of_tiles_blocks_or_chunks),
        cmocka_unit_test(a_mover_walks_over_hills_and_jumps_through_a_platform),
        cmocka_unit_test(a_mover_comes_out_of_the_rock),
        cmocka_unit_test(a_ball_rolls_from_one_map_to_the_next_without_a_bump),
        cmocka_unit_test(freehand_shapes_of_large_tiles_reach_their_edges),
        cmocka_unit_test(a_bullet_stops_at_a_wall_many_blocks_away),
        cmocka_unit_test(a_sensor_in_flight_is_told_of_the_map),
        cmocka_unit_test(an_edit_wakes_only_what_sleeps_near_it),
        cmocka_unit_test(a_map_follows_its_transform_and_must_be_static),
        cmocka_unit_test(no_result_depends_on_caches_or_threads),
    };
    return cmocka_run_group_tests(tests, open_game, close_game);
}
