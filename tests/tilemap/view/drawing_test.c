// Maps on the screen.
#include "support/reference.h"
#include "view/tilemap/layer.h"
#include "view/window.h"

#include "tilemap/kit.h"

#include <math.h>
#include <stdio.h>

#define CORPUS TANDEM_SOURCE_DIR "/../shared/corpus/tiled"
#define WIDTH 192
#define HEIGHT 128
#define BLACK 0xff000000u
#define INFINITE "orientation='orthogonal' tilewidth='16' tileheight='16' infinite='1'"

static tdi_Window *window;
static td_Canvas *canvas;
static td_Past *past;
static tdi_Pixels shot;

static int set_up(void **state) {
    tdi_WindowOptions options = tdi_window_defaults();
    options.width = WIDTH;
    options.height = HEIGHT;
    options.offscreen = true;
    assert_ok(window = tdi_window_open(&options));
    canvas = tdi_window_canvas(window);
    return open_game(state);
}

static int tear_down(void **state) {
    tdi_window_close(window);
    free(shot.rgba);
    return close_game(state);
}

static int end_past(void **state) {
    (void)state;
    tdi_canvas_set_assets(canvas, NULL);
    td_past_destroy(past);
    past = NULL;
    return 0;
}

static td_Past *watch(td_World *watched) {
    static const td_Type types[] = {TD_TILE_MAP, TD_SHAPE, TD_SPRITE, TD_MAP_OBJECT, TD_TRANSFORM};
    td_Past *made = td_past_create(watched);
    for (int i = 0; i < TD_COUNT(types); i++)
        assert_ok(td_past_watch(made, types[i]));
    return made;
}

static void begin(Drawing drawing) {
    end_past(NULL);
    start(drawing);
    tdi_canvas_set_assets(canvas, game->assets);
    past = watch(world);
}

static void read_shot(void) {
    free(shot.rgba);
    assert_ok(tdi_canvas_read(canvas, &shot));
}

// `zoom` is in pixels a metre.
static void draw(td_Vec2 centre, float zoom, float angle) {
    assert_ok(td_past_publish(past) && tdi_window_begin_frame(window));
    assert_ok(td_canvas_set_camera(canvas, (td_Camera){centre, {WIDTH / zoom, HEIGHT / zoom}, angle}));
    tdi_scene_begin(canvas, past, 1);
    tdi_scene_end(canvas);
    tdi_window_present(window);
    read_shot();
}

// With the map's pixels on the screen's.
static void draw_plainly(void) {
    draw(td_vec2(WIDTH / 32.0f, -HEIGHT / 32.0f), 16, 0);
}

static uint32_t pixel_at(int x, int y) {
    uint32_t pixel;
    memcpy(&pixel, shot.rgba + 4 * ((size_t)y * (size_t)shot.width + (size_t)x), sizeof pixel);
    return pixel;
}

TEST(draws_flips_edits_and_frames_and_remakes_only_what_changed) {
    begin((Drawing){"#\\a\n", INFINITE});
    assert_ok(td_tilemap_set(world, map, 0, 3, 0, COIN | TD_CELL_DIAGONAL | TD_CELL_FLIP_X));
    draw_plainly();
    assert_int_equal(pixel_at(15, 0), tile_colour(WALL, 1));
    assert_int_equal(pixel_at(16, 0), tile_colour(SLOPE, 1));
    assert_int_equal(pixel_at(32, 15), tile_colour(10, 2));
    assert_int_equal(pixel_at(48, 0), tile_colour(COIN, 2)); // a quarter turn clockwise
    assert_int_equal(pixel_at(0, 16), BLACK);

    const uint64_t made = canvas->maps->meshes_made;
    assert_ok(td_tilemap_set(world, map, 0, 200, 0, COIN));
    step(world, 6);
    draw(td_vec2(6.5f, -4.5f), 16, 0);
    assert_int_equal(canvas->maps->meshes_made, made);
    step(world, 1);
    draw_plainly();
    assert_int_equal(pixel_at(32, 15), tile_colour(11, 2));
    assert_ok(td_tilemap_set(world, map, 0, 0, 0, HALF));
    draw_plainly();
    assert_int_equal(pixel_at(0, 0), tile_colour(HALF, 0));
    assert_ok(td_tilemap_show(world, map, 0, false));
    draw_plainly();
    assert_int_equal(pixel_at(0, 0), BLACK);
}

TEST(meshes_count_towards_the_budget_until_they_are_out_of_sight) {
    begin((Drawing){"###\n", INFINITE});
    draw_plainly();
    const size_t with_meshes = tdi_assets_loading(canvas->assets).on_gpu;
    for (int frame = 0; frame < 64; frame++)
        draw(td_vec2(1000, 0), 16, 0);
    assert_int_equal(with_meshes - tdi_assets_loading(canvas->assets).on_gpu, 3 * sizeof(tdi_TileVertex[4]));
}

TEST(layers_lie_among_shapes_and_follow_the_entity) {
    begin((Drawing){".#\n", .before =
                                "<layer name='under' width='2' height='1' opacity='0.5' tintcolor='#00ffff'>"
                                "<data encoding='csv'>8,8</data></layer>"});
    const td_Entity shape = td_spawn(world, 0);
    const td_Transform pose = td_transform_at(td_vec2(3, -1));
    assert_ok(td_add(world, shape, TD_TRANSFORM, &pose) && td_add(world, shape, TD_SHAPE, NULL));
    ((td_Shape *)td_get_mut(world, shape, TD_SHAPE))->layer = 5;
    ((td_TileMap *)td_get_mut(world, map, TD_TILE_MAP))->layer = 5;
    *(td_Transform *)td_get_mut(world, map, TD_TRANSFORM) =
        (td_Transform){.position = {1, 0}, .scale = {2, 2}};
    draw_plainly();
    assert_int_equal(pixel_at(46, 16), 0xffffffffu);
    assert_int_equal(pixel_at(49, 16), tile_colour(WALL, 2));
    const uint8_t faded[] = {0, (255 - 15 * COIN) / 2, 20, 255};
    assert_in_range(pixel_difference(shot.rgba + (size_t)4 * 16, faded), 0, 1);
    assert_int_equal(pixel_at(15, 0), BLACK);
}

TEST(an_image_repeats_and_lags_behind_the_camera) {
    begin((Drawing){".\n", "orientation='orthogonal' tilewidth='16' tileheight='16' parallaxoriginx='32'",
                    .before = "<imagelayer name='sky' repeatx='1' offsety='8' parallaxx='0.25'>"
                              "<image source='tiles.png' width='128' height='32'/></imagelayer>"});
    for (int camera = -4000; camera < 9000; camera += 1236) {
        draw(td_vec2((float)camera / 16, -HEIGHT / 32.0f), 16, 0);
        for (int x = 0; x < WIDTH; x++) {
            const int source = (camera - WIDTH / 2 + x - (camera - 32) * 3 / 4) & 127;
            assert_int_equal(pixel_at(x, 8), tile_colour(1 + source / 16, source / 8 % 2));
            assert_true(pixel_at(x, 7) == BLACK && pixel_at(x, 39) != BLACK && pixel_at(x, 40) == BLACK);
        }
    }
}

static td_Entity load_map(float x) {
    const td_Entity scene = td_scene_load(world, game_id(game, MAP), td_transform_at(td_vec2(x, 0)), 0);
    assert_ok(scene);
    return scene;
}

// The collider puts the middle one in another table, and each load gets other slots.
TEST(objects_keep_their_order_in_every_load) {
    begin((Drawing){".\n", .before = "<objectgroup draworder='index'><object id='9' gid='1' y='16'/>"
                                     "<object id='5' gid='2' x='4' y='16' type='Collider'/>"
                                     "<object id='7' gid='8' x='8' y='16'/></objectgroup>"});
    for (int i = 0; i < 3; i++) {
        const td_Entity scene = load_map(0);
        draw_plainly();
        assert_int_equal(pixel_at(5, 0), tile_colour(RECTANGLE, 0));
        assert_int_equal(pixel_at(9, 0), tile_colour(COIN, 0));
        assert_ok(td_despawn(world, scene));
    }
}

TEST(objects_lag_behind_the_camera_with_their_layer) {
    begin((Drawing){".\n", "orientation='orthogonal' tilewidth='16' tileheight='16' parallaxoriginx='32'",
                    .before = "<objectgroup parallaxx='0.25'><object id='1' gid='8' y='16'/></objectgroup>"});
    load_map(2);
    for (int camera = 0; camera < 200; camera += 44) {
        draw(td_vec2((float)camera / 16, -HEIGHT / 32.0f), 16, 0);
        const int left = 32 + (camera - 32 - 32) * 3 / 4 - (camera - WIDTH / 2);
        assert_int_equal(pixel_at(left - 1, 0), BLACK);
        assert_int_equal(pixel_at(left, 0), tile_colour(COIN, 0));
    }
}

// A crack shows black, an overlap is brighter, and other tiles have another red.
TEST(there_are_no_seams_at_any_zoom_and_far_out_the_work_is_bounded) {
    game_write(game, "assets/tiles.png.settings", "{\"filter\": \"smooth\"}");
    begin((Drawing){"#\n", INFINITE});
    assert_ok(td_tilemap_fill(world, map, 0, (td_CellRect){-1024, -1024, 2048, 2048}, HALF));
    ((td_TileMap *)td_get_mut(world, map, TD_TILE_MAP))->tint.a = 0.6f;
    td_Random random = td_random_stream(4);
    for (int i = IS_SLOW ? 6 : 0; i < 24; i += IS_SLOW ? 6 : 1) {
        const td_Vec2 centre = td_vec2_add(td_vec2(320, 64), td_random_direction(&random));
        draw(centre, i < 23 ? 3 * powf(1.2f, (float)i) : 0.19f, i % 2 ? 0 : td_random_range(&random, 0, 6));
        for (int at = 0; at < WIDTH * HEIGHT; at++)
            assert_in_range(shot.rgba[4 * (size_t)at], 15 * HALF * 6 / 10 - 1, 15 * HALF * 6 / 10 + 1);
        assert_in_range(td_canvas_counts(canvas).drawn, 1, 256 * 1024);
    }
    game_remove(game, "assets/tiles.png.settings");
}

static void draw_whole(TestGame *corpus, const char *path, int ticks, bool has_objects) {
    assert_true(game_cook(corpus, path));
    const tdi_Map *cooked = game_asset(corpus, path, TD_ASSET_MAP)->bytes;
    const tdi_PixelBox box = tdi_map_picture_bounds(cooked);
    const td_Vec2 size = td_vec2_sub(box.high, box.low), middle = td_vec2_lerp(box.low, box.high, 0.5f);
    const float scale = 1 / cooked->pixels_per_metre;
    td_WorldOptions options = td_world_defaults();
    options.assets = corpus->assets;
    options.max_memory = 1 << 26;
    td_World *own = td_world_create(&options);
    td_TileMap tiles = {.map = game_id(corpus, path), .tint = {1, 1, 1, 1}};
    td_Entity entity = has_objects ? td_spawn_file(own, tiles.map, NULL) : td_spawn(own, 0);
    assert_ok(entity);
    assert_ok(has_objects ||
              (td_add(own, entity, TD_TRANSFORM, NULL) && td_add(own, entity, TD_TILE_MAP, &tiles)));
    for (int i = 0; i < ticks; i++)
        assert_ok(td_world_step(own));
    td_Past *seen = watch(own);
    assert_ok(td_past_publish(seen));
    tdi_canvas_set_assets(canvas, corpus->assets);
    assert_ok(tdi_canvas_begin(canvas, (int)size.x, (int)size.y, 1));
    assert_ok(td_canvas_set_camera(
        canvas, (td_Camera){{middle.x * scale, -middle.y * scale}, td_vec2_scale(size, scale)}));
    tdi_scene_begin(canvas, seen, 1);
    tdi_scene_end(canvas);
    tdi_canvas_end(canvas);
    read_shot();
    tdi_canvas_set_assets(canvas, NULL);
    td_past_destroy(seen);
    td_world_destroy(own);
}

TEST(a_map_shows_its_tile_objects_only_as_a_scene) {
    cook_drawing((Drawing){
        "....\n....\n",
        .before = "<objectgroup name='things'>"
                  "<object id='1' gid='8' x='16' y='32' width='32' height='32'/>"
                  "<object id='2' gid='1' x='8' y='0' width='16' height='16' rotation='90'/></objectgroup>"});
    draw_whole(game, MAP, 0, true);
    assert_int_equal(pixel_at(8, 0), tile_colour(WALL, 2));
    assert_int_equal(pixel_at(20, 0), tile_colour(COIN, 0));
    assert_int_equal(pixel_at(47, 31), tile_colour(COIN, 3));
    draw_whole(game, MAP, 0, false);
    assert_int_equal(pixel_at(20, 0), BLACK);
}

TEST(the_corpus_looks_as_it_does_in_tiled) {
    static const char *const maps[][2] = {
        {"flame/oversized_tiles_orthogonal", ""},
        {"flame/dungeon_animation_isometric", ".t250"},
        {"bevy_ecs_tiled/maps/hexagonal/infinite_flat_top_odd", ".noobjects"},
        {"tiled-examples/hexagonal-mini", ""},
        {"tiled-examples/isometric_grass_and_water", ""},
        {"tiled-examples/isometric_staggered_grass_and_water", ""},
        {"tiled-examples/orthogonal-outside", ".noobjects"},
        {"rs-tiled/tiled_flipped", ""},
    };
    if (!tdi_file_info(CORPUS, NULL)) {
        print_message("the corpus is absent\n");
        skip();
    }
    TestGame *corpus = game_open(CORPUS);
    for (int i = 0; i < (IS_SLOW ? 2 : TD_COUNT(maps)); i++) {
        char path[TDI_MAX_PATH];
        snprintf(path, sizeof path, "%s.tmx", maps[i][0]);
        draw_whole(corpus, path, strcmp(maps[i][1], ".t250") ? 0 : 15, false);
        snprintf(path, sizeof path, CORPUS "/%s%s.expected.png", maps[i][0], maps[i][1]);
        tdi_Pixels expected = read_picture(path);
        for (size_t at = 0; at < 4 * (size_t)expected.width * (size_t)expected.height; at++)
            expected.rgba[at] =
                at % 4 == 3 ? 255 : (uint8_t)((expected.rgba[at] * expected.rgba[at | 3] + 127) / 255);
        assert_like_pixels(&shot, &expected, path, 2);
        free(expected.rgba);
    }
    game_destroy(corpus);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(draws_flips_edits_and_frames_and_remakes_only_what_changed, end_past),
        cmocka_unit_test_teardown(meshes_count_towards_the_budget_until_they_are_out_of_sight, end_past),
        cmocka_unit_test_teardown(layers_lie_among_shapes_and_follow_the_entity, end_past),
        cmocka_unit_test_teardown(an_image_repeats_and_lags_behind_the_camera, end_past),
        cmocka_unit_test_teardown(objects_keep_their_order_in_every_load, end_past),
        cmocka_unit_test_teardown(objects_lag_behind_the_camera_with_their_layer, end_past),
        cmocka_unit_test_teardown(there_are_no_seams_at_any_zoom_and_far_out_the_work_is_bounded, end_past),
        cmocka_unit_test(a_map_shows_its_tile_objects_only_as_a_scene),
        cmocka_unit_test_teardown(the_corpus_looks_as_it_does_in_tiled, end_past),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
