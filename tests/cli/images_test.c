// A game in Lua that shows a picture of its own.
#include "command.h"

#include "host/files/png_file.h"
#include "support/reference.h"

static char folder[TDI_MAX_PATH];

static const char *path_of(const char *name) {
    static char path[TDI_MAX_PATH];
    assert_ok(tdi_path_format(path, "%s/%s", folder, name));
    return path;
}

static void put(const char *name, const char *text) {
    assert_ok(tdi_file_write(path_of(name), text, strlen(text)));
}

// Its picture is red and green above blue and white.
static int make_game(void **state) {
    (void)state;
    uint8_t rgba[] = {255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255, 255, 255, 255, 255};
    assert_ok(tdi_folder_make_temporary("tandem", folder) &&
              tdi_png_write(path_of("é 100%s.PNG"), &(tdi_Pixels){2, 2, rgba}));
    put("é 100%s.PNG.settings", "{\"pixels_per_metre\": 4}");
    put("game.json", "{\"window\": {\"width\": 64, \"height\": 48}}");
    put("sim.lua", "print(td.image_size('é 100%s.PNG'), td.image_world_size('é 100%s.PNG'))");
    return 0;
}

static int remove_game(void **state) {
    (void)state;
    return !tdi_folder_remove(folder);
}

TEST(rules_know_the_size_of_a_picture_and_of_nothing_else) {
    assert_contains(tandem(0, "run", folder, "--headless", "--ticks", "1"), "<2, 2>\t<0.5, 0.5>");
    put("t.csv", "name,hp\nbat,3\n");
    put("sim.lua", "td.image_size('t.csv')");
    assert_contains(tandem(1, "run", folder, "--headless", "--ticks", "1"), "; expected a picture");
}

TEST(the_view_draws_pictures_parts_and_placeholders) {
    if (!TANDEM_HAS_VIEW)
        skip();
    put("view.lua", "local art, v = 'é 100%s.PNG', td.vec2\n"
                    "td.draw(function()\n"
                    "    td.clear('black')\n"
                    "    td.set_space('screen')\n"
                    "    td.sprite(art, v(1, 1))\n"
                    "    td.sprite(art, v(12, 2), v(-4, 4))\n"
                    "    td.sprite(art, v(20.5, 0.5), nil, { source = v(1, 1), tint = 'gold' })\n"
                    "    td.sprite(art, v(25, 1), v(0, 0))\n"
                    "    td.sprite('gone.png', v(40, 8))\n"
                    "end)");
    const char *output =
        tandem(0, "run", folder, "--headless", "--ticks", "3", "--screenshot", path_of("shot.png"));
    assert_contains(output, "view.lua:9: cannot find \"gone.png\"");
    assert_null(strstr(output, "no pack has"));
    static const uint8_t expected[][5] = {{0, 0, 255, 0, 0}, {1, 0, 0, 255, 0},    {0, 1, 0, 0, 255},
                                          {2, 0, 0, 0, 0},   {13, 1, 255, 0, 0},   {20, 0, 255, 215, 0},
                                          {25, 1, 0, 0, 0},  {32, 0, 255, 0, 255}, {47, 15, 255, 0, 255}};
    tdi_Pixels shot = read_picture(path_of("shot.png"));
    for (int i = 0; i < TD_COUNT(expected); i++)
        assert_memory_equal(shot.rgba + 4 * (size_t)(expected[i][1] * shot.width + expected[i][0]),
                            &expected[i][2], 3);
    free(shot.rgba);
}

#define GAME_TEST(name) cmocka_unit_test_setup_teardown(name, make_game, remove_game)

int main(void) {
    const struct CMUnitTest tests[] = {
        GAME_TEST(rules_know_the_size_of_a_picture_and_of_nothing_else),
        GAME_TEST(the_view_draws_pictures_parts_and_placeholders),
    };
    return cmocka_run_group_tests(tests, isolate, end_isolation);
}
