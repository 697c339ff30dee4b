#include "tilemap/kit.h"

#include "host/files/png_file.h"

#include <stdio.h>

TestGame *game;
td_World *world;
td_Entity map;

static const char tileset[] =
    "<tileset name='terrain' tilewidth='16' tileheight='16' tilecount='16' columns='8'>"
    "<image source='tiles.png' width='128' height='32'/>"
    "<tile id='0' type='Wall'><properties><property name='solid' type='bool' "
    "value='true'/></properties></tile>"
    "<tile id='1'><objectgroup><object id='1' x='0.2' y='0' width='15.9' height='16'/></objectgroup></tile>"
    "<tile id='2'><objectgroup><object id='1' x='0' y='16'><polygon points='0,0 16,-16 16,0'/></object>"
    "</objectgroup></tile>"
    "<tile id='3'><objectgroup><object id='1' x='0' y='0' width='16' height='16'><ellipse/></object>"
    "</objectgroup></tile>"
    "<tile id='4'><properties><property name='one_way' type='bool' value='true'/></properties></tile>"
    "<tile id='5'><objectgroup><object id='1' x='0' y='8'><polyline points='0,0 16,0'/></object>"
    "</objectgroup></tile>"
    "<tile id='6'><objectgroup><object id='1' x='0' y='8' width='16' height='8'/></objectgroup></tile>"
    "<tile id='7' type='Coin'><properties><property name='worth' type='int' value='5'/></properties></tile>"
    "<tile id='8'><animation><frame tileid='9' duration='100'/><frame tileid='10' duration='50'/></animation>"
    "</tile></tileset>";

uint32_t tile_colour(int tile, int quarter) {
    return 0xff000000u | (uint32_t)(40 + 60 * quarter) << 16 | (uint32_t)(255 - 15 * tile) << 8 |
           (uint32_t)(15 * tile);
}

int open_game(void **state) {
    (void)state;
    static uint32_t pixels[32][128];
    for (int y = 0; y < 32; y++)
        for (int x = 0; x < 128; x++)
            pixels[y][x] = tile_colour(1 + y / 16 * 8 + x / 16, y / 8 % 2 * 2 + x / 8 % 2);
    char path[TDI_MAX_PATH];
    game = game_create();
    game_write(game, "assets/terrain.tsx", tileset);
    assert_ok(tdi_path_format(path, "%s/assets/tiles.png", game->folder) &&
              tdi_png_write(path, &(tdi_Pixels){128, 32, (uint8_t *)pixels}));
    return 0;
}

int close_game(void **state) {
    (void)state;
    td_world_destroy(world);
    world = NULL;
    game_destroy(game);
    return 0;
}

static uint32_t cell_of(char letter, int earlier) {
    static const char letters[] = ".#r/o-_hca";
    if (letter == '\\')
        return (uint32_t)(SLOPE + earlier) | TD_CELL_FLIP_X;
    return letter == '.' ? 0 : (uint32_t)(strchr(letters, letter) - letters + earlier);
}

void cook_drawing(Drawing drawing) {
    const int width = (int)strcspn(drawing.rows, "\n"), height = (int)strlen(drawing.rows) / (width + 1);
    const bool is_infinite = drawing.attributes && strstr(drawing.attributes, "infinite");
    tdi_TextBuilder text = {td_system_allocator()};
    tdi_text_printf(
        &text,
        "<map width='%d' height='%d' %s><properties><property name='music' value='calm'/></properties>",
        width, height,
        drawing.attributes ? drawing.attributes : "orientation='orthogonal' tilewidth='16' tileheight='16'");
    if (drawing.earlier_tiles)
        tdi_text_printf(
            &text,
            "<tileset firstgid='1' name='early' tilewidth='%d' tileheight='32' tilecount='%d' columns='%d'>"
            "<image source='tiles.png' width='128' height='32'/></tileset>",
            128 / drawing.earlier_tiles, drawing.earlier_tiles, drawing.earlier_tiles);
    tdi_text_printf(&text, "<tileset firstgid='%d' source='terrain.tsx'/>%s", 1 + drawing.earlier_tiles,
                    drawing.before ? drawing.before : "");
    tdi_text_printf(&text, "<layer name='ground' width='%d' height='%d'>%s<data encoding='csv'>", width,
                    height, drawing.inside ? drawing.inside : "");
    if (is_infinite)
        tdi_text_printf(&text, "<chunk x='0' y='0' width='%d' height='%d'>", width, height);
    for (const char *at = drawing.rows; *at; at++)
        if (*at != '\n')
            tdi_text_printf(&text, "%s%u", at == drawing.rows ? "" : ",",
                            cell_of(*at, drawing.earlier_tiles));
    tdi_text_printf(&text, "%s</data></layer></map>", is_infinite ? "</chunk>" : "");
    game_write(game, MAP, text.data);
    tdi_text_free(&text);
    assert_cooks(game, MAP);
}

td_World *make_world(const td_WorldOptions *options, td_Entity *entity) {
    td_WorldOptions own = options ? *options : td_world_defaults();
    own.assets = game->assets;
    own.max_entities = 4096;
    td_World *made = td_world_create(&own);
    assert_ok(made && td_physics_install(made));
    const td_TileMap component = td_tilemap(game_id(game, MAP));
    const td_Collider collider = td_collider(TD_COLLIDER_MAP);
    *entity = td_spawn(made, 0);
    assert_ok(td_add(made, *entity, TD_TRANSFORM, NULL) && td_add(made, *entity, TD_TILE_MAP, &component) &&
              td_add(made, *entity, TD_COLLIDER, &collider));
    return made;
}

void start(Drawing drawing) {
    td_world_destroy(world);
    cook_drawing(drawing);
    world = make_world(NULL, &map);
}

void step(td_World *stepped, int ticks) {
    while (ticks--)
        assert_ok(td_world_step(stepped));
}

size_t saved_size(const td_World *saved) {
    size_t size;
    void *bytes = td_world_save(saved, td_system_allocator(), &size);
    assert_ok(bytes);
    td_release(td_system_allocator(), bytes, size, 1);
    return size;
}

void copy_by_save(td_World *to, const td_World *from) {
    size_t size;
    void *bytes = td_world_save(from, td_system_allocator(), &size);
    assert_ok(bytes && td_world_load(to, bytes, size));
    td_release(td_system_allocator(), bytes, size, 1);
}
