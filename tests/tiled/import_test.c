// What Tiled's files become, in both syntaxes.
#include "tiled/kit.h"

#define WIDTH 70
#define HEIGHT 35

static uint32_t cells[WIDTH * HEIGHT];

static void assert_has_cells(TestGame *game, const char *path, tdi_TextBuilder *text) {
    const tdi_Map *map = cook_map(game, path, tdi_text_string(text));
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        assert_int_equal(cell_at(map, 0, i % WIDTH, i / WIDTH), cells[i]);
    tdi_text_clear(text);
}

static void append_numbers(tdi_TextBuilder *text) {
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        tdi_text_printf(text, "%s%s%u", i ? "," : "", i % WIDTH ? "" : "\r\n", cells[i]);
}

TEST(every_encoding_gives_the_same_cells) {
    TestGame *game = tiled_game();
    for (uint32_t i = 0; i < WIDTH * HEIGHT; i++)
        cells[i] = i % 5 ? i % 5 | (i * 2654435761u & ~TDI_CELL_NUMBER) : 0;
    tdi_TextBuilder text = {td_system_allocator()};
    static const char *const compressions[] = {"", "zlib", "gzip", "zstd"};
    for (int i = 0; i < 4; i++) {
        tdi_text_printf(&text, MAP(70, 35) TILES "<layer><data encoding='base64' compression='%s'>\n  ",
                        compressions[i]);
        append_cells(&text, cells, WIDTH * HEIGHT, compressions[i]);
        tdi_text_append(&text, "\n </data></layer></map>");
        assert_has_cells(game, "m.tmx", &text);
        tdi_text_printf(
            &text, JSON_MAP(70, 35) JSON_TILES "'layers':[{'encoding':'base64','compression':'%s','data':'",
            compressions[i]);
        append_cells(&text, cells, WIDTH * HEIGHT, compressions[i]);
        tdi_text_append(&text, "'}]}");
        assert_has_cells(game, "m.tmj", &text);
    }
    tdi_text_append(&text, "\xef\xbb\xbf" MAP(70, 35) TILES "<layer><data encoding='csv'>");
    append_numbers(&text);
    tdi_text_append(&text, "\r\n</data></layer></map>");
    assert_has_cells(game, "M2.TMX", &text);
    tdi_text_append(&text, "\xef\xbb\xbf" JSON_MAP(70, 35) JSON_TILES "'layers':[{'data' : [");
    append_numbers(&text);
    tdi_text_append(&text, "]}]}");
    assert_has_cells(game, "m.json", &text);
    tdi_text_append(&text, "<!DOCTYPE map SYSTEM 'map.dtd'>" MAP(70, 35) TILES "<layer><data>");
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        tdi_text_printf(&text, cells[i] ? "<tile gid='%u'/>" : "<tile/>\n", cells[i]);
    tdi_text_append(&text, "</data></layer></map>");
    assert_has_cells(game, "m.tmx", &text);
    tdi_text_free(&text);
    game_destroy(game);
}

TEST(escaped_slashes_are_base64_too) {
    TestGame *game = tiled_game();
    const tdi_Map *map = cook_map(
        game, "m.tmj",
        JSON_MAP(1, 1) "'tilesets':[{'firstgid':252,'tilewidth':4,'tileheight':4,'image':'.\\/t.png'}],"
                       "'properties':[{'name':'c','type':'class','value':{'data':'a\\/b'}}],"
                       "'layers':[{'encoding':'base64','data':'\\/wAAAA=='}]}");
    assert_int_equal(cell_at(map, 0, 0, 0), 255);
    assert_string_equal(
        td_data_text(td_data_member(td_data_at(properties_of(map, map->properties), 0), "data"), ""), "a/b");
    game_destroy(game);
}

TEST(other_json_is_no_map) {
    TestGame *game = tiled_game();
    put(game, "a.json", "{'tilewidth':4,'units':[{'orientation':'north','tilesets':'\\''}]}");
    assert_cooks(game, "a.json");
    game_asset(game, "a.json", TD_ASSET_TABLE);
    game_destroy(game);
}

TEST(equal_chunks_are_stored_once_and_empty_ones_never) {
    TestGame *game = tiled_game();
    static uint32_t wide[128 * 32];
    for (int i = 0; i < 128 * 32; i++)
        wide[i] = (uint32_t[]){1, 0, 2, 1}[i % 128 / 32];
    tdi_TextBuilder text = {td_system_allocator()};
    tdi_text_append(&text, MAP(128, 32) TILES "<layer><data encoding='base64' compression='zstd'>");
    append_cells(&text, wide, 128 * 32, "zstd");
    tdi_text_append(&text, "</data></layer></map>");
    const tdi_Map *map = cook_map(game, "m.tmx", text.data);
    assert_int_equal(layer_at(map, 0)->chunks.count, 3);
    assert_ptr_equal(tdi_map_chunk(map, layer_at(map, 0), 0, 0), tdi_map_chunk(map, layer_at(map, 0), 3, 0));
    assert_int_equal(cell_at(map, 0, 64, 31), 2);
    tdi_text_free(&text);
    game_destroy(game);
}

TEST(paths_are_relative_to_the_file_that_holds_them) {
    TestGame *game = tiled_game();
    write_picture(game, "art/sets/t.png", 12, 4);
    write_picture(game, "art/b é.png", 5, 6);
    put(game, "art/sets/a.tsj",
        "{'tilewidth':4,'tileheight':4,'image':'t.png','imagewidth':4,'imageheight':4}");
    put(game, "art/sets/b.tsx",
        "<tileset tilewidth='5' tileheight='6'><tile id='7' x='1' y='2' width='3' height='9'>"
        "<image source='..\\b é.png'/></tile><tile id='2'><image source='../b é.png'/></tile></tileset>");
    const tdi_Map *map = cook_map(game, "maps/m.tmx",
                                  MAP(1, 1) "<tileset firstgid='10' source='../art/sets/b.tsx'/>"
                                            "<tileset firstgid='1' source='../art/sets/a.tsj'/></map>");
    assert_int_equal(map->tiles.count, 5); // three by the sheet's real size
    assert_int_equal(tdi_map_tile(map, 3)->image, game_id(game, "art/sets/t.png"));
    assert_int_equal(tdi_map_tile(map, 3)->x, 8);
    assert_int_equal(tdi_map_tile(map, 12)->height, 6);
    assert_null(tdi_map_tile(map, 13));
    const tdi_MapTile *part = tdi_map_tile(map, 17);
    assert_int_equal(part->image, game_id(game, "art/b é.png"));
    assert_memory_equal(&part->x, ((uint16_t[]){1, 2, 3, 4}), 8);
    game_destroy(game);
}

TEST(a_file_property_follows_its_holder_and_its_file) {
    TestGame *game = tiled_game();
    put(game, "notes/a.txt", "a");
    cook_map(
        game, "maps/m.tmx",
        MAP(1, 1) "<properties><property name='f' type='file' value='../notes/a.txt'/></properties></map>");
    game_move(game, "maps/m.tmx", "world/north/m.tmx");
    const char *const places[] = {"notes/a.txt", "b.txt", "c.txt"};
    for (int i = 0; i < TD_COUNT(places); i++) {
        if (i > 0)
            game_move(game, places[i - 1], places[i]);
        assert_true(game_cook(game, "world/north/m.tmx"));
        assert_contains(game_problems(game), "\"../notes/a.txt\" is now \"../../");
        const tdi_Map *map = game_asset(game, "world/north/m.tmx", TD_ASSET_MAP)->bytes;
        assert_string_equal(td_data_text(td_data_member(properties_of(map, map->properties), "f"), ""),
                            places[i]);
        game_asset(game, places[i], TD_ASSET_BYTES);
    }
    game_destroy(game);
}

TEST(groups_are_folded_into_their_layers) {
    TestGame *game = tiled_game();
    const tdi_Map *map = cook_map(
        game, "m.tmx",
        MAP(1,
            1) "<group name='far' offsetx='3' opacity='0.5' parallaxx='0.5' tintcolor='#80ff0000' "
               "visible='0'>"
               "<properties><property name='solid' type='bool' value='true'/></properties>"
               "<imagelayer name='hills' class='Sky' offsetx='1' offsety='-2' opacity='0.5' parallaxx='0.5' "
               "parallaxy='2'"
               " tintcolor='#33ffff' repeatx='1'><image source='t.png'/></imagelayer></group><objectgroup/>"
               "<layer><properties><property name='depth' type='int' "
               "value='-7'/></properties></layer></map>");
    const tdi_MapLayer *hills = layer_at(map, 0);
    assert_string_equal(TDI_SLICE_AT(char, map, hills->name), "far/hills");
    assert_string_equal(TDI_SLICE_AT(char, map, hills->kind_name), "Sky");
    assert_pair(hills->offset, 4, -2);
    assert_pair(hills->parallax, 0.25, 2);
    assert_pair(hills->image_size, 8, 8);
    assert_float_equal(hills->opacity, 0.25, 0);
    assert_memory_equal(&hills->tint, (&(td_Colour){0.2f, 0, 0, 128 / 255.0f}), sizeof(td_Colour));
    assert_true(!hills->is_visible && hills->repeats_x && !hills->repeats_y);
    assert_true(td_data_bool(td_data_member(properties_of(map, hills->properties), "solid"), false));
    assert_true(layer_at(map, 1)->is_visible && layer_at(map, 1)->depth == 1 &&
                layer_at(map, 2)->depth == -7);
    game_destroy(game);
}

static void assert_has_every_type(const tdi_Map *map) {
    const td_Data *all = properties_of(map, map->properties), *inner = td_data_member(all, "class");
    assert_string_equal(td_data_text(td_data_member(all, "text"), ""), "one\n<two>");
    assert_int_equal(td_data_integer(td_data_member(all, "int"), 0), -3);
    assert_float_equal(td_data_number(td_data_member(all, "float"), 0), 0.25, 0);
    assert_true(td_data_bool(td_data_member(all, "bool"), false));
    assert_string_equal(td_data_text(td_data_member(all, "object"), ""), "door");
    assert_string_equal(td_data_text(td_data_member(inner, "colour"), ""), "#11223380");
    assert_string_equal(td_data_text(td_data_member(inner, "file"), ""), "art/icon.png");
    const td_Data *list = td_data_member(inner, "list");
    assert_int_equal(td_data_integer(td_data_at(list, 0), 0), 10);
    assert_string_equal(td_data_text(td_data_at(td_data_at(list, 1), 0), ""), "x");
}

TEST(properties_of_every_type) {
    TestGame *game = tiled_game();
    write_picture(game, "art/icon.png", 1, 1);
    assert_has_every_type(
        cook_map(game, "maps/m.tmx",
                 MAP(1, 1) "<properties><property name='text'>one\r\n&lt;two></property><property name='int' "
                           "type='int' value='-3'/>"
                           "<property name='float' type='float' value='0.25'/><property name='bool' "
                           "type='bool' value='true'/>"
                           "<property name='object' type='object' value='4'/><property name='class' "
                           "type='class'><properties>"
                           "<property name='colour' type='color' value='#80112233'/><property name='file' "
                           "type='file' value='../art/icon.png'/>"
                           "<property name='list' type='list'><item type='int' value='10'/><item "
                           "type='list'><item value='x'/></item>"
                           "</property></properties></property></properties><objectgroup><object id='4' "
                           "name='door'/></objectgroup></map>"));
    game_id(game, "art/icon.png");
    assert_has_every_type(cook_map(
        game, "maps/m.tmj",
        JSON_MAP(
            1,
            1) "'properties':[{'name':'text','value':'one\\n<two>'},{'name':'int','type':'int','value':-3},"
               "{'name':'float','type':'float','value':0.25},{'name':'bool','type':'bool','value':true},"
               "{'name':'object','type':'object','value':4},{'name':'class','type':'class','value':{'colour':"
               "'#80112233',"
               "'file':'../art/"
               "icon.png','list':[{'type':'int','value':10},{'type':'list','value':[{'type':'string','value':"
               "'x'}]}]}}],"
               "'layers':[{'type':'objectgroup','objects':[{'id':4,'name':'door'}]}]}"));
    game_destroy(game);
}

TEST(json_from_before_tiled_1_2) {
    TestGame *game = tiled_game();
    const tdi_Map *map = cook_map(
        game, "m.json",
        JSON_MAP(
            1,
            1) "'properties':{'sky':'#ff010203','n':2},'propertytypes':{'sky':'color','n':'int'},'layers':[],"
               "'tilesets':[{'firstgid':1,'tilewidth':4,'tileheight':4,'image':'t.png','tileproperties':{'1':"
               "{'hp':'3'}},"
               "'tiles':{'1':{'type':'Ice','animation':[{'tileid':2,'duration':50}]}}}]}");
    assert_string_equal(td_data_text(td_data_member(properties_of(map, map->properties), "sky"), ""),
                        "#010203ff");
    const tdi_MapTile *tile = tdi_map_tile(map, 2);
    assert_string_equal(TDI_SLICE_AT(char, map, tile->kind_name), "Ice");
    assert_string_equal(td_data_text(td_data_member(properties_of(map, tile->properties), "hp"), ""), "3");
    assert_memory_equal(TDI_SLICE_AT(tdi_TileFrame, map, tile->frames), (&(tdi_TileFrame){3, 50}), 8);
    game_destroy(game);
}

TEST(collision_shapes_on_an_isometric_grid_are_projected) {
    TestGame *game = tiled_game();
    const tdi_Map *map =
        cook_map(game, "m.tmx",
                 MAP(1, 1) "<tileset firstgid='1' tilewidth='8' tileheight='8'><image source='t.png'/>"
                           "<grid orientation='isometric' width='8' height='4'/><tile "
                           "id='0'><objectgroup><object width='4' height='4'>"
                           "<properties><property name='one_way' type='bool' "
                           "value='true'/></properties></object></objectgroup></tile></tileset></map>");
    const tdi_MapShape *shape = TDI_SLICE_AT(tdi_MapShape, map, tdi_map_tile(map, 1)->shapes);
    assert_true(shape->kind == TDI_MAP_POLYGON && shape->is_one_way && shape->points.count == 4);
    const td_Vec2 diamond[] = {{4, 4}, {8, 6}, {4, 8}, {0, 6}};
    for (int i = 0; i < 4; i++)
        assert_pair(td_vec2_add(shape->position, TDI_SLICE_AT(td_Vec2, map, shape->points)[i]), diamond[i].x,
                    diamond[i].y);
    game_destroy(game);
}

TEST(a_tileset_alone_is_a_map_of_its_tiles) {
    TestGame *game = tiled_game();
    const tdi_Map *map =
        cook_map(game, "t.tsx", "<tileset tilewidth='2' tileheight='4'><image source='t.png'/></tileset>");
    assert_true(map->width == 4 && map->height == 2 && map->tile_width == 2 && map->tile_height == 4);
    assert_int_equal(cell_at(map, 0, 1, 1), 6);
    game_destroy(game);
}

TEST(a_missing_picture_does_not_lose_the_map) {
    TestGame *game = game_create();
    game->options.forgives_missing = true;
    put(game, "m.tmx",
        MAP(2, 1) "<tileset firstgid='1' tilewidth='4' tileheight='4'>\n<image source='gone.png' width='8' "
                  "height='4'/>"
                  "</tileset>\n<layer><data encoding='csv'>2,9</data></layer></map>");
    assert_true(game_cook(game, "m.tmx"));
    assert_contains(game_problems(game), "m.tmx:3: cannot find \"gone.png\"");
    assert_contains(game_problems(game), "m.tmx:4: the cell at 1, 0 shows tile 9, which no tileset has");
    const tdi_Map *map = game_asset(game, "m.tmx", TD_ASSET_MAP)->bytes;
    assert_int_equal(tdi_map_tile(map, cell_at(map, 0, 0, 0))->x, 4);
    game_destroy(game);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_encoding_gives_the_same_cells),
        cmocka_unit_test(escaped_slashes_are_base64_too),
        cmocka_unit_test(other_json_is_no_map),
        cmocka_unit_test(equal_chunks_are_stored_once_and_empty_ones_never),
        cmocka_unit_test(paths_are_relative_to_the_file_that_holds_them),
        cmocka_unit_test(a_file_property_follows_its_holder_and_its_file),
        cmocka_unit_test(groups_are_folded_into_their_layers),
        cmocka_unit_test(properties_of_every_type),
        cmocka_unit_test(json_from_before_tiled_1_2),
        cmocka_unit_test(collision_shapes_on_an_isometric_grid_are_projected),
        cmocka_unit_test(a_tileset_alone_is_a_map_of_its_tiles),
        cmocka_unit_test(a_missing_picture_does_not_lose_the_map),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
