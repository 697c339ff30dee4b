// tandem preview. tests/tiled and tests/sprites compare many more pictures, without the command.
#include "cli/command.h"
#include "host/files/png_file.h"
#include "support/reference.h"

#include <stdio.h>

static char folder[TDI_MAX_PATH];

static const char *path_of(const char *name) {
    static char paths[4][TDI_MAX_PATH];
    static int next;
    char *path = paths[next++ % TD_COUNT(paths)];
    assert_ok(tdi_path_format(path, "%s/%s", folder, name));
    return path;
}

static void write_text(const char *name, const char *text) {
    assert_ok(tdi_file_write(path_of(name), text, strlen(text)));
}

// Two tiles of one pixel, the second all but transparent.
static uint8_t tiles[] = {255, 0, 0, 255, 10, 200, 77, 3};

TEST(a_picture_is_written_exactly_and_never_over_its_source) {
    assert_string_equal(tandem(0, "preview", path_of("é a.PNG"), "--screenshot", path_of("out.png")), "");
    assert_like_picture(&((tdi_Pixels){2, 1, tiles}), path_of("out.png"), 0);
    assert_contains(tandem(1, "preview", path_of("é a.PNG"), "--screenshot", path_of("é a.PNG")),
                    "would overwrite");
}

TEST(a_map_is_painted_at_a_time_and_without_its_objects) {
    write_text("level.tmx",
               "<map orientation='orthogonal' width='2' height='1' tilewidth='1' tileheight='1'>"
               "<tileset firstgid='1' name='t' tilewidth='1' tileheight='1'><image source='é a.PNG'/>"
               "<tile id='1'><animation><frame tileid='0' duration='100'/><frame tileid='1' duration='100'/>"
               "</animation></tile></tileset>"
               "<layer name='l' width='2' height='1'><data encoding='csv'>2,0</data></layer>"
               "<objectgroup><object id='1' gid='1' x='1' y='1'/></objectgroup></map>");
    tandem(0, "preview", path_of("level.tmx"), "--screenshot", path_of("out.png"));
    assert_like_picture(&((tdi_Pixels){2, 1, (uint8_t[]){255, 0, 0, 255, 255, 0, 0, 255}}),
                        path_of("out.png"), 0);
    tandem(0, "preview", path_of("level.tmx"), "--screenshot", path_of("out.png"), "--hide-objects", "--time",
           "150");
    tdi_Pixels later = read_picture(path_of("out.png"));
    assert_true(later.rgba[3] == 3 && later.rgba[7] == 0);
    free(later.rgba);
}

static void write_map(const char *name, const char *picture) {
    char text[300];
    snprintf(text, sizeof text,
             "<map width='2' height='1' tilewidth='1' tileheight='1'>"
             "<imagelayer><image source='%s'/></imagelayer></map>",
             picture);
    write_text(name, text);
}

TEST(a_map_is_known_among_other_xml_and_reaches_out_of_its_folder) {
    assert_ok(tdi_folder_make(path_of("lone")));
    write_map("lone/a.xml", "../é a.PNG");
    tandem(0, "preview", path_of("lone/a.xml"), "--screenshot", path_of("out.png"));
    tdi_Pixels shot = read_picture(path_of("out.png"));
    assert_true(shot.width == 2 && shot.height == 1);
    assert_memory_equal(shot.rgba, tiles, 4);
    free(shot.rgba);
}

TEST(a_file_in_a_game_is_read_as_the_game_reads_it) {
    assert_ok(tdi_folder_make(path_of("game")));
    write_text("game/sim.lua", "return 'a.tmx'");
    write_map("game/a.tmx", "../é a.PNG");
    const char *said = tandem(1, "preview", path_of("game/a.tmx"), "--screenshot", path_of("out.png"));
    assert_contains(said, "leaves the game's folder");
    assert_null(strstr(said, "(from"));

    write_map("game/a.tmx", "old.png");
    assert_ok(tdi_png_write(path_of("game/old.png"), &(tdi_Pixels){2, 1, tiles}));
    tandem(0, "cook", path_of("game"));
    assert_ok(tdi_file_rename(path_of("game/old.png"), path_of("game/new.png")));
    tandem(0, "cook", path_of("game"));
    assert_contains(tandem(0, "preview", path_of("game/a.tmx"), "--screenshot", path_of("out.png")),
                    "\"old.png\" is now \"new.png\"");
}

TEST(mistakes_are_told) {
    write_text("bad.csv", "a,b\n1,\"2\n");
    assert_contains(tandem(1, "preview", path_of("bad.csv"), "--screenshot", path_of("none.png")),
                    "bad.csv:2: ");
    assert_false(tdi_file_info(path_of("none.png"), NULL));
    assert_contains(tandem(1, "preview", folder), "is a folder");
    assert_contains(tandem(2, "preview", path_of("bad.csv"), "--time", "soon"), "--time");
    assert_contains(tandem(1, "preview", path_of("é a.PNG")), "--screenshot");
}

#if TANDEM_HAS_VIEW
TEST(a_scene_is_drawn_without_the_games_own_types) {
    write_text("sim.lua", "error 'no script runs'");
    assert_ok(tdi_folder_make(path_of("rooms")));
    write_text("rooms/a.scene.json", "{\"version\": 1, \"entities\": {\"sign\": {\"Transform\": {},"
                                     "\"Sprite\": {\"image\": \"é a.PNG\"}, \"Health\": {\"hp\": 3}}}}");
    tandem(0, "preview", path_of("rooms/a.scene.json"), "--screenshot", path_of("out.png"));
    tdi_Pixels shot = read_picture(path_of("out.png"));
    assert_memory_equal(shot.rgba + 4 * (size_t)(shot.height / 2 * shot.width + shot.width / 4), tiles, 4);
    free(shot.rgba);
    assert_false(tdi_file_info(path_of("assets.ids"), NULL));
}
#endif

static int begin(void **state) {
    return !tdi_folder_make_temporary("preview-", folder) ||
           !tdi_png_write(path_of("é a.PNG"), &(tdi_Pixels){2, 1, tiles}) || isolate(state);
}

static int end(void **state) {
    return !tdi_folder_remove(folder) || end_isolation(state);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_picture_is_written_exactly_and_never_over_its_source),
        cmocka_unit_test(a_map_is_painted_at_a_time_and_without_its_objects),
        cmocka_unit_test(a_map_is_known_among_other_xml_and_reaches_out_of_its_folder),
        cmocka_unit_test(a_file_in_a_game_is_read_as_the_game_reads_it),
        cmocka_unit_test(mistakes_are_told),
#if TANDEM_HAS_VIEW
        cmocka_unit_test(a_scene_is_drawn_without_the_games_own_types),
#endif
    };
    return cmocka_run_group_tests(tests, begin, end);
}
