// The picture of a whole map.
#include "host/preview/map_paint.h"
#include "scenes/stage.h"
#include "support/reference.h"
#include "tiled/kit.h"

#define CORPUS TANDEM_SOURCE_DIR "/../shared/corpus/tiled"

// It lasts as long as the game.
static tdi_Pixels paint(TestGame *game, const char *text, tdi_MapPainting painting) {
    cook_map(game, "m.tmx", text);
    tdi_Pixels pixels;
    assert_ok(tdi_map_paint(game->assets, game_id(game, "m.tmx"), painting, &game->arena.allocator, &pixels));
    return pixels;
}

static const uint8_t *pixel(tdi_Pixels pixels, int x, int y) {
    assert_true(x < pixels.width && y < pixels.height);
    return pixels.rgba + (size_t)(y * pixels.width + x) * 4;
}

#define assert_shows(pixels, x, y, source_x, source_y) \
    assert_memory_equal(pixel(pixels, x, y), source_of(source_x, source_y), 4)
#define assert_clear(pixels, x, y) assert_int_equal(pixel(pixels, x, y)[3], 0)

// Tiled's manual: the diagonal flip, which swaps the axes, comes first; then the horizontal and the vertical.
TEST(the_eight_flips) {
    TestGame *game = tiled_game();
    tdi_Pixels pixels =
        paint(game,
              MAP(8, 1) TILES "<layer><data encoding='csv'>4,536870916,1073741828,1610612740,"
                              "2147483652,2684354564,3221225476,3758096388</data></layer></map>",
              (tdi_MapPainting){0});
    for (int flips = 0; flips < 8; flips++)
        for (int i = 0; i < 16; i++) {
            int x = flips & 4 ? 3 - i % 4 : i % 4, y = flips & 2 ? 3 - i / 4 : i / 4;
            assert_shows(pixels, 4 * flips + i % 4, i / 4, 4 + (flips & 1 ? y : x), 4 + (flips & 1 ? x : y));
        }
    game_destroy(game);
}

// As tmxrasterizer 1.8.2 paints them.
TEST(quarter_turns_at_half_a_pixel) {
    TestGame *game = tiled_game();
    tdi_Pixels pixels =
        paint(game,
              MAP(3, 1) TILES
              "<layer offsetx='0.5'><data encoding='csv'>1610612737,0,2684354561</data></layer></map>",
              (tdi_MapPainting){0});
    assert_shows(pixels, 1, 0, 3, 1);
    assert_clear(pixels, 4, 0);
    assert_shows(pixels, 9, 0, 0, 3);
    assert_shows(pixels, 12, 0, 0, 0);
    game_destroy(game);
}

TEST(chunks_at_negative_coordinates) {
    TestGame *game = tiled_game();
    tdi_Pixels pixels =
        paint(game,
              "<map infinite='1' tilewidth='4' tileheight='4'>" TILES "<layer><data encoding='csv'>"
              "<chunk x='-33' y='-1' width='2' height='2'>1,2,3,4</chunk><chunk x='64' width='1' "
              "height='1'>0</chunk></data></layer></map>",
              (tdi_MapPainting){0});
    // From cell -48, -16 to -16, 16.
    assert_true(pixels.width == 128 && pixels.height == 128);
    for (int i = 0; i < 64; i++)
        assert_shows(pixels, 60 + i % 8, 60 + i / 8, i % 8, i / 8);
    assert_clear(pixels, 59, 60);
    game_destroy(game);
}

TEST(margin_and_spacing) {
    TestGame *game = tiled_game();
    write_picture(game, "s.png", 17, 12); // a column short of a third tile
    tdi_Pixels pixels = paint(
        game,
        MAP(4, 1) "<tileset firstgid='1' tilewidth='4' tileheight='4' margin='2' spacing='2'>"
                  "<image source='s.png'/></tileset><layer><data encoding='csv'>1,2,3,4</data></layer></map>",
        (tdi_MapPainting){0});
    for (int tile = 0; tile < 4; tile++)
        for (int i = 0; i < 16; i++)
            assert_shows(pixels, 4 * tile + i % 4, i / 4, 2 + tile % 2 * 6 + i % 4, 2 + tile / 2 * 6 + i / 4);
    game_destroy(game);
}

TEST(a_transparent_colour_and_an_embedded_picture) {
    TestGame *game = tiled_game();
    char path[TDI_MAX_PATH];
    size_t size;
    char *png = tdi_path_format(path, "%s/t.png", game->folder) ? tdi_file_read(path, &size) : NULL;
    assert_ok(png);
    tdi_TextBuilder text = {&game->arena.allocator};
    tdi_text_append(&text, MAP(2, 1) "<tileset firstgid='1' tilewidth='4' tileheight='4'><image "
                                     "source='t.png' trans='0a14c8'/></tileset>"
                                     "<tileset firstgid='5' tilewidth='4' tileheight='4'><image "
                                     "format='png'><data encoding='base64'>");
    append_base64(&text, png, size);
    tdi_text_append(&text, "</data></image></tileset><layer><data encoding='csv'>1,5</data></layer></map>");
    tdi_Pixels pixels = paint(game, text.data, (tdi_MapPainting){0});
    assert_clear(pixels, 1, 2);
    assert_shows(pixels, 2, 2, 2, 2);
    assert_shows(pixels, 5, 2, 1, 2);
    free(png);
    game_destroy(game);
}

TEST(tint_opacity_offset_and_time) {
    TestGame *game = tiled_game();
    const char *text = MAP(
        1,
        1) "<tileset firstgid='1' tilewidth='4' tileheight='4'><image source='t.png'/><tile "
           "id='0'><animation>"
           "<frame tileid='1' duration='100'/><frame tileid='2' duration='100'/></animation></tile></tileset>"
           "<layer offsetx='-2' opacity='0.5' tintcolor='#ffff80'><data "
           "encoding='csv'>1</data></layer></map>";
    tdi_Pixels pixels = paint(game, text, (tdi_MapPainting){0});
    assert_int_equal(pixels.width, 6);
    assert_true(pixel_difference(pixel(pixels, 0, 0), (uint8_t[]){40, 0, 100, 128}) <= 1);
    assert_clear(pixels, 4, 0);
    pixels = paint(game, text, (tdi_MapPainting){.milliseconds = 150});
    assert_true(pixel_difference(pixel(pixels, 0, 0), (uint8_t[]){0, 40, 100, 128}) <= 1);
    game_destroy(game);
}

TEST(objects_and_their_templates) {
    TestGame *game = tiled_game();
    put(game, "t.tsx", "<tileset tilewidth='4' tileheight='4'><image source='t.png'/></tileset>");
    put(game, "a.tx", "<template><tileset firstgid='1' source='t.tsx'/><object gid='2'/></template>");
    const char *text = MAP(
        10, 10) "<objectgroup color='#ff0000'><object template='a.tx' x='20' y='20'/></objectgroup></map>";
    assert_shows(paint(game, text, (tdi_MapPainting){.is_complete = true}), 20, 16, 4, 0);
    tdi_Pixels pixels = paint(game, text, (tdi_MapPainting){0});
    assert_memory_equal(pixel(pixels, 20, 10), ((uint8_t[]){255, 0, 0, 255}), 4);
    assert_memory_equal(pixel(pixels, 20, 16), ((uint8_t[]){255, 0, 0, 50}), 4);
    assert_memory_equal(pixel(pixels, 20, 31), ((uint8_t[]){0, 0, 0, 255}), 4);
    assert_clear(paint(game, text, (tdi_MapPainting){.hides_objects = true}), 20, 10);
    game_destroy(game);
}

TEST(a_picture_that_is_too_large_is_refused) {
    TestGame *game = tiled_game();
    cook_map(game, "m.tmx", MAP(1000000, 1000000) "</map>");
    tdi_Pixels pixels;
    assert_refused(tdi_map_paint(game->assets, game_id(game, "m.tmx"), (tdi_MapPainting){0},
                                 td_system_allocator(), &pixels),
                   "m.tmx: its picture would be 4000000 by 4000000 pixels");
    game_destroy(game);
}

// The corner of one turned outline, in this map, is off by 4.
#define INEXACT "finite_diamond.expected.png"
#define INEXACT_PIXELS 2

// Whatever its classes and properties are.
static void assert_loads(TestGame *game, const char *map) {
    td_World *world = stage_world(game->assets, NULL);
    assert_ok(tdi_scene_start(world, game_id(game, map)) && td_world_step(world));
    td_world_destroy(world);
}

static void compare_with_reference(TestGame *game, const char *folder, const char *name) {
    char map[TDI_MAX_PATH], path[TDI_MAX_PATH];
    int stem = (int)strcspn(name, ".");
    assert_ok(tdi_path_format(path, CORPUS "/%s%.*s.tmx", folder, stem, name));
    assert_ok(
        tdi_path_format(map, "%s%.*s.%s", folder, stem, name, tdi_file_info(path, NULL) ? "tmx" : "json"));
    if (!game_cook(game, map))
        fail_msg("%s", game_problems(game));
    assert_loads(game, map);
    tdi_MapPainting painting = {name[stem + 1] == 't' ? strtoul(name + stem + 2, NULL, 10) : 0,
                                strstr(name, ".noobjects.")};
    tdi_Pixels found;
    assert_ok(tdi_map_paint(game->assets, game_id(game, map), painting, td_system_allocator(), &found));
    assert_ok(tdi_path_format(path, CORPUS "/%s%s", folder, name));
    tdi_Pixels expected = read_picture(path);
    int allowed = strcmp(name, INEXACT) == 0 ? INEXACT_PIXELS : 0, wrong = 0;
    assert_true(found.width == expected.width && found.height == expected.height);
    size_t size = (size_t)found.width * (size_t)found.height * 4;
    for (size_t i = 0; i < size; i += 4)
        wrong += memcmp(found.rgba + i, expected.rgba + i, 4) != 0 &&
                 pixel_difference(found.rgba + i, expected.rgba + i) > 2;
    if (wrong > allowed)
        fail_msg("%s: %d pixels differ", path, wrong);
    td_release(td_system_allocator(), found.rgba, size, 16);
    free(expected.rgba);
}

static size_t pixels_in(const char *folder, const char *name) {
    char path[TDI_MAX_PATH];
    tdi_Input input = {path};
    char *bytes =
        tdi_path_format(path, CORPUS "/%s%s", folder, name) ? tdi_file_read(path, &input.size) : NULL;
    input.bytes = (const uint8_t *)bytes;
    tdi_Pixels size;
    assert_ok(bytes && tdi_pixels_measure(&input, &size));
    free(bytes);
    return (size_t)size.width * (size_t)size.height;
}

static int compare_folder(TestGame *game, const char *folder, size_t largest) {
    char path[TDI_MAX_PATH];
    tdi_FolderList list;
    assert_ok(tdi_path_format(path, CORPUS "/%s", folder) && tdi_folder_list(path, &list));
    int count = 0;
    for (int i = 0; i < list.count; i++) {
        const char *name = list.entries[i].name;
        if (list.entries[i].is_folder) {
            assert_ok(tdi_path_format(path, "%s%s/", folder, name));
            count += compare_folder(game, path, largest);
        } else if (strstr(name, ".expected.png") && pixels_in(folder, name) <= largest) {
            compare_with_reference(game, folder, name);
            count++;
        }
    }
    tdi_folder_list_free(&list);
    return count;
}

// The largest take seconds, so they are left to a run with TANDEM_WHOLE_CORPUS set.
TEST(the_corpus_matches_tmxrasterizer) {
    if (!tdi_file_info(CORPUS, NULL)) {
        print_message("There is no corpus at %s\n", CORPUS);
        skip();
    }
    TestGame *game = game_open(CORPUS);
    size_t largest = getenv("TANDEM_WHOLE_CORPUS") ? SIZE_MAX : IS_SLOW ? 130000 : 4200000;
    int count = compare_folder(game, "", largest);
    print_message("%d pictures match\n", count);
    assert_true(count >= 20);
    game_destroy(game);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_eight_flips),
        cmocka_unit_test(quarter_turns_at_half_a_pixel),
        cmocka_unit_test(chunks_at_negative_coordinates),
        cmocka_unit_test(margin_and_spacing),
        cmocka_unit_test(a_transparent_colour_and_an_embedded_picture),
        cmocka_unit_test(tint_opacity_offset_and_time),
        cmocka_unit_test(objects_and_their_templates),
        cmocka_unit_test(a_picture_that_is_too_large_is_refused),
        cmocka_unit_test(the_corpus_matches_tmxrasterizer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
