// Files that are wrong, hostile or damaged. TANDEM_FUZZ_ROUNDS lengthens the random part.
#include "support/fuzz.h"
#include "tiled/kit.h"

#define CSV(data) "<layer><data encoding='csv'>" data "</data></layer>"
#define PACKED(compression, data) \
    "<layer><data encoding='base64' compression='" compression "'>" data "</data></layer>"

static void assert_is_refused(TestGame *game, const char *path, const char *text, const char *message) {
    text = quoted(text);
    assert_refused(game_try(game, path, path, text, strlen(text)), message);
}

TEST(mistakes_name_the_line_and_what_was_expected) {
    static const char *const cases[][2] = {
        {"", "m.tmx:1: the XML is broken: no element found"},
        {MAP(1, 1) "<layer>\n</map>", "m.tmx:3: the XML is broken: mismatched tag"},
        {"<html/>", "m.tmx:1: the file starts with <html>"},
        {"<template/>", "this is not a map or a tileset"},
        {"<map width='1' height='1' tilewidth='4'/>",
         "tileheight is missing; expected a whole number from 1 to 16384"},
        {"<map orientation='oblique'/>", "orientation is \"oblique\", which is not supported"},
        {MAP(-1, 1) "</map>", "width is \"-1\"; expected a whole number from 0 to"},
        {MAP(2, 2) TILES CSV("\n1,2,\n3,x") "</map>", "m.tmx:5: the data has \"x\"; expected whole numbers"},
        {MAP(2, 1) TILES CSV("1 2") "</map>", "the data has \"1 2\""},
        {MAP(1, 1) TILES CSV("4294967296") "</map>", "the data has \"4294967296\""},
        {MAP(2, 2) TILES CSV("1,2,3") "</map>", "m.tmx:3: the data has 3 cells; expected 4"},
        {MAP(1, 1) TILES CSV("1,2") "</map>", "the data has more than 1 cells"},
        {MAP(2, 1) TILES PACKED("", "AQAAAA==") "</map>", "the data has 1 cells; expected 2"},
        {MAP(1, 1) TILES PACKED("", "AQ!AAA==") "</map>", "expected base64"},
        {MAP(1, 1) TILES PACKED("zlib", "AQAAAA==") "</map>", "the compressed data is damaged"},
        {MAP(1, 1) TILES PACKED("zlib", "eJxjZGBg") "</map>", "it is cut short"},
        {MAP(1, 1) TILES PACKED("zstd", "AQAAAAAAAAAA") "</map>", "the compressed data is damaged"},
        {MAP(1, 1) TILES PACKED("lzma", "AQAAAA==") "</map>", "compression is \"lzma\""},
        {MAP(1, 1) "<objectgroup>\n<object x='1,5'/></objectgroup></map>",
         "m.tmx:3: x is \"1,5\"; expected a number"},
        {MAP(1, 1) "<objectgroup><object><polygon points='0,0 1'/></object></objectgroup></map>",
         "the points of <polygon> have \"1\""},
        {MAP(1, 1) "<tileset firstgid='1' source='../out.tsx'/></map>", "m.tmx:2: "},
        {MAP(1, 1) "<tileset firstgid='1' source='m.tmx'/></map>",
         "m.tmx:1: this is not a tileset (named at m.tmx:2)"},
        {MAP(1, 1) "<objectgroup><object template='m.tmx'/></objectgroup></map>", "this is not a template"},
        {JSON_MAP(2, 1) "'layers':[{'data':[1,\n\n2]},\n{'data':[1,-2]}]}", "m.tmx:5: a cell is -2"},
        {JSON_MAP(2, 1) "'layers':[{'data':[1,\n,2]}]}", "m.tmx:3: the data has \",2\""},
        {JSON_MAP(1, 1) "'layers':[3]}", "m.tmx:2: layers[0] is 3; expected an object"},
    };
    TestGame *game = tiled_game();
    game_write(game, "m.tmx", "");
    for (int i = 0; i < TD_COUNT(cases); i++)
        assert_is_refused(game, "m.tmx", cases[i][0], cases[i][1]);
    game_destroy(game);
}

TEST(a_mistake_says_who_referred_and_hides_no_other) {
    TestGame *game = tiled_game();
    put(game, "sets/a.tsx",
        "\n<tileset tilewidth='wide' tileheight='4'><image source='../t.png'/></tileset>");
    put(game, "a.tx",
        "<template>\n\n<tileset firstgid='1' source='sets/a.tsx'/><object gid='1'/></template>");
    put(game, "m.tmx",
        MAP(1, 1) "<objectgroup><object template='a.tx'/></objectgroup>\n<layer opacity='half'/></map>");
    assert_cook_fails(game, "m.tmx",
                      "sets/a.tsx:2: tilewidth is \"wide\"; expected a whole number from 1 to 16384 (named "
                      "at a.tx:3) (named at m.tmx:2)");
    assert_contains(game_problems(game), "m.tmx:3: opacity is \"half\"");
    game_destroy(game);
}

static void assert_repeat_is_refused(TestGame *game, const char *start, const char *piece, int count,
                                     const char *end, const char *message) {
    tdi_TextBuilder text = {td_system_allocator()};
    tdi_text_append(&text, start);
    while (count--)
        tdi_text_append(&text, piece);
    tdi_text_append(&text, end);
    assert_is_refused(game, "m.tmx", text.data, message);
    tdi_text_free(&text);
}

TEST(bombs_and_absurd_sizes_are_refused) {
    TestGame *game = tiled_game();
    game->options.forgives_missing = true;
    assert_is_refused(game, "m.tmx",
                      "<!DOCTYPE map [<!ENTITY a 'aaaa'><!ENTITY b '&a;&a;'>]><map class='&b;'/>",
                      "the DOCTYPE declares entities");
    assert_is_refused(game, "m.tmx", MAP(100000, 100000) CSV("1") "</map>",
                      "the layer is 100000 by 100000 cells");
    assert_is_refused(game, "m.tmx",
                      MAP(1, 1) "<layer><data encoding='csv'><chunk x='1048575' width='1' "
                                "height='1'>1</chunk></data></layer></map>",
                      "from the origin");
    assert_is_refused(game, "m.tmx",
                      MAP(1, 1) "<tileset tilewidth='1' tileheight='1'><image source='no.png' width='16000' "
                                "height='16000'/></tileset></map>",
                      "more than 2000000 tiles");
    assert_repeat_is_refused(game, MAP(1, 1), "<group>", 100, "", "nested more than 64 deep");
    assert_repeat_is_refused(game, MAP(1, 1), "<x>", 100, "", "nested more than 64 deep");
    assert_repeat_is_refused(game, MAP(1, 1), "<layer/>", 4097, "</map>", "more than 4096 layers");

    enum {
        MANY = 1 << 20
    };
    uint32_t *zeros = calloc(MANY, sizeof *zeros);
    tdi_TextBuilder text = {td_system_allocator()};
    tdi_text_append(&text, MAP(2, 2) "<layer><data encoding='base64' compression='zstd'>");
    append_cells(&text, zeros, MANY, "zstd");
    tdi_text_append(&text, "</data></layer></map>");
    assert_is_refused(game, "m.tmx", text.data, "the data has more than 4 cells");
    free(zeros);

    tdi_text_clear(&text);
    for (int i = 0; i < 3000; i++)
        tdi_text_printf(&text, "%s'%d':0%s", i ? "," : "{", i, i == 2999 ? "}" : "");
    assert_is_refused(game, "m.tmx", text.data, "an object has 3000 members");

    tdi_text_clear(&text);
    tdi_text_append(&text, "<template><object><polygon points='");
    for (int i = 0; i < 2000; i++)
        tdi_text_append(&text, "1,2 ");
    tdi_text_append(&text, "'/></object></template>");
    put(game, "a.tx", text.data);
    assert_repeat_is_refused(game, MAP(1, 1) "<objectgroup>", "<object template='a.tx'/>", 1001,
                             "</objectgroup></map>", "more than 2000000 tiles, points and properties");
    tdi_text_free(&text);
    game_destroy(game);
}

// The first two are maps, which name the others.
static const char *const samples[][2] = {
    {"m.tmx",
     "<map orientation='isometric' infinite='1' width='2' height='2' tilewidth='8' tileheight='4'>" TILES
     "<tileset firstgid='5' source='a.tsx'/><group offsetx='2' tintcolor='#ff8000'><layer><data "
     "encoding='csv'>"
     "<chunk x='-2' y='31' width='2' height='2'>1,2,2147483651,5</chunk></data></layer>" PACKED(
         "zlib",
         "eJxjZGBgYAJiZiBmAWIAAGAACw==") "<layer><data><tile "
                                         "gid='1'/><tile/><tile/><tile/></data></layer></group>"
                                         "<imagelayer repeatx='1'><image source='t.png' "
                                         "trans='0000c8'/></imagelayer><objectgroup>"
                                         "<object id='1' template='a.tx' rotation='30'/><object id='2' "
                                         "name='a' width='3' height='4'><ellipse/><properties>"
                                         "<property name='Collider' type='class'><properties><property "
                                         "name='o' type='object' value='1'/></properties>"
                                         "</property><property name='l' type='list'><item type='file' "
                                         "value='t.png'/></property></properties></object>"
                                         "<object><polyline points='0,0 "
                                         "1,2'/></object><object><text>Hi</text></object></objectgroup></"
                                         "map>"},
    {"m.tmj", "{'orientation':'hexagonal','hexsidelength':3,'staggeraxis':'x','width':2,'height':2,'"
              "tilewidth':8,'tileheight':4,"
              "'tilesets':[{'firstgid':1,'source':'b.tsj'}],'properties':{'a':1},'layers':[{'type':'group','"
              "layers':[{'data':[1,0,536870913,1]},"
              "{'chunks':[{'x':4,'y':0,'width':1,'height':1,'data':'AQAAAA=='}],'encoding':'base64'}]},{'"
              "type':'objectgroup','objects':["
              "{'id':1,'template':'b.tj','gid':536870913},{'id':2,'polygon':[{'x':0,'y':0},{'x':3,'y':1}],'"
              "properties':[{'name':'c',"
              "'type':'class','value':{'f':'t.png','l':[{'type':'color','value':'#ff000000'}]}}]}]}]}"},
    {"a.tsx", "<tileset tilewidth='4' tileheight='4' margin='0' objectalignment='top'><tileoffset "
              "x='1'/><image source='t.png'/>"
              "<grid orientation='isometric' width='4' height='2'/><tile id='0' type='A'><animation><frame "
              "tileid='1' duration='5'/>"
              "</animation><objectgroup><object width='2' height='2'/><object width='1' "
              "height='3'><capsule/></object></objectgroup></tile></tileset>"},
    {"b.tsj", "{'tilewidth':4,'tileheight':4,'fillmode':'preserve-aspect-fit','tiles':[{'id':0,'image':'t."
              "png','x':1,'width':2}]}"},
    {"a.tx", "<template><tileset firstgid='1' source='a.tsx'/><object gid='1'><properties><property "
             "name='solid' type='bool' value='true'/></properties></object></template>"},
    {"b.tj",
     "{'tileset':{'firstgid':1,'source':'a.tsx'},'object':{'gid':2,'name':'b','width':3,'height':2}}"},
};

static TestGame *sample_game(void) {
    TestGame *game = tiled_game();
    for (int i = 0; i < TD_COUNT(samples); i++)
        put(game, samples[i][0], samples[i][1]);
    assert_cooks(game, "m.tmx\nm.tmj");
    return game;
}

// Changes one number, which leaves the syntax whole.
static size_t change_number(td_Random *random, char *text, size_t size) {
    static const char *const numbers[] = {"0",       "-1",        "1",          "0.5", "3",    "16384",
                                          "1048576", "268435455", "4294967295", "1e8", "-1e8", "1e-30"};
    char *at = text + td_random_u32(random) % size;
    at += strcspn(at, "0123456789");
    const char *number = numbers[td_random_int(random, 0, TD_COUNT(numbers) - 1)],
               *rest = at + strspn(at, "0123456789");
    memmove(at + strlen(number), rest, strlen(rest) + 1);
    while (*number)
        *at++ = *number++;
    return strlen(text);
}

TEST(damaged_files_cook_or_are_refused) {
    static const char *const words[] = {
        "<group>", "</data>", "<tile/>", " tiles='x' ", "\"data\":[1],", "null", "[]", "{}", "-", "9", NULL};
    TestGame *game = sample_game();
    td_Random random = td_random_stream(6);
    int rounds = fuzz_rounds(IS_SLOW ? 200 : 2000), refused = 0;
    for (int round = 0; round < rounds; round++) {
        int which = td_random_int(&random, 0, td_random_chance(&random, 0.5f) ? 1 : TD_COUNT(samples) - 1);
        char text[2048] = "";
        size_t size = strlen(quoted(samples[which][1]));
        memcpy(text, quoted(samples[which][1]), size);
        for (int left = round % 4; left > 0; left--)
            size = change_number(&random, text, size);
        if (round % 4 == 0)
            size = fuzz_damage(&random, text, size, sizeof text - 1, words);
        text[size] = '\0';
        if (game_try(game, samples[which % 2][0], samples[which][0], text, size))
            continue;
        refused++;
        assert_contains(td_error(), ".t");
    }
    assert_true(refused > rounds / 8 && refused < rounds - rounds / 8);
    game_destroy(game);
}

static uint64_t read_shapes(const tdi_Map *map, tdi_Slice slice) {
    uint64_t sum = 0;
    for (uint32_t i = 0; i < slice.count; i++) {
        const tdi_MapShape *shape = TDI_SLICE_AT(tdi_MapShape, map, slice) + i;
        sum +=
            strlen(TDI_SLICE_AT(char, map, shape->text)) + strlen(TDI_SLICE_AT(char, map, shape->kind_name));
        sum +=
            shape->points.count && TDI_SLICE_AT(td_Vec2, map, shape->points)[shape->points.count - 1].y > 0;
    }
    return sum;
}

static uint64_t read_everything(const tdi_Map *map) {
    uint64_t sum = tdi_map_overhang(map).high.x > tdi_map_picture_bounds(map).high.x;
    for (uint32_t i = 0; i < map->tiles.count; i++) {
        const tdi_MapTile *tile = TDI_SLICE_AT(tdi_MapTile, map, map->tiles) + i;
        assert_ptr_equal(tdi_map_tile(map, tile->number), tile);
        sum += tdi_map_frame(map, tile, 100)->number + read_shapes(map, tile->shapes);
    }
    for (int i = 0; i < (int)map->layers.count; i++) {
        const tdi_MapLayer *layer = layer_at(map, i);
        sum +=
            read_shapes(map, layer->objects) + (uint64_t)td_data_count(properties_of(map, layer->properties));
        for (uint32_t k = 0; k < layer->chunks.count; k++) {
            const tdi_MapChunk *chunk = TDI_SLICE_AT(tdi_MapChunk, map, layer->chunks) + k;
            sum += tdi_map_chunk(map, layer, chunk->x, chunk->y)[TDI_CHUNK_CELLS - 1];
        }
    }
    return sum;
}

TEST(a_damaged_cooked_map_is_refused_or_safe_to_read) {
    TestGame *game = sample_game();
    const tdi_Asset *asset = game_asset(game, "m.tmx", TD_ASSET_MAP);
    td_Random random = td_random_stream(7);
    int rounds = fuzz_rounds(IS_SLOW ? 1000 : 20000), refused = 0;
    uint64_t sum = 0;
    for (int round = 0; round < rounds; round++) {
        size_t size = round % 16 ? asset->size : td_random_u32(&random) % asset->size + 1;
        uint8_t *bytes = malloc(size);
        assert_ok(bytes);
        memcpy(bytes, asset->bytes, size);
        // The cells, in the middle, may hold anything.
        size_t part = size < 2048 ? size : 2048;
        fuzz_damage(&random, bytes + (round % 2 ? size - part : 0), part, part, NULL);
        if (tdi_map_loader.check(asset->entry, bytes, size))
            sum += read_everything((const tdi_Map *)bytes);
        else
            refused++;
        free(bytes);
    }
    assert_true(sum && refused > rounds / 8 && refused < rounds);
    game_destroy(game);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mistakes_name_the_line_and_what_was_expected),
        cmocka_unit_test(a_mistake_says_who_referred_and_hides_no_other),
        cmocka_unit_test(bombs_and_absurd_sizes_are_refused),
        cmocka_unit_test(damaged_files_cook_or_are_refused),
        cmocka_unit_test(a_damaged_cooked_map_is_refused_or_safe_to_read),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
