#include "host/import/tiled/tiled.h"

#include "base/assets/kinds/scene.h"
#include "host/import/image/pixels.h"
#include "host/import/scene/scene.h"
#include "host/import/tiled/import.h"
#include "host/import/tiled/syntax.h"

#include <limits.h>

#define VERSION 1
#define BOUNDS_STEP 16 // cells: Tiled measures an infinite map in chunks of its own

static void read_grid(tdi_TiledImport *in, const tdi_Node *root) {
    static const char *const orientations[] = {"orthogonal", "isometric", "staggered", "hexagonal", NULL};
    static const char *const orders[] = {"right-down", "left-down", "right-up", "left-up", NULL};
    static const char *const axes[] = {"y", "x", NULL}, *const indices[] = {"odd", "even", NULL};
    tdi_Map *map = &in->map;
    map->orientation = (uint8_t)tdi_tiled_choice(in, root, "orientation", orientations);
    int order = tdi_tiled_choice(in, root, "renderorder", orders);
    map->draws_leftwards = map->orientation == TDI_ORTHOGONAL && order & 1;
    map->draws_upwards = map->orientation == TDI_ORTHOGONAL && order & 2;
    map->staggers_x = (uint8_t)tdi_tiled_choice(in, root, "staggeraxis", axes);
    map->staggers_even = (uint8_t)tdi_tiled_choice(in, root, "staggerindex", indices);
    map->is_infinite = tdi_tiled_flag(in, root, "infinite", false);
    int otherwise = map->is_infinite ? 0 : -1;
    map->width = (int32_t)tdi_tiled_integer(in, root, "width", 0, TDI_MAX_MAP_REACH, otherwise);
    map->height = (int32_t)tdi_tiled_integer(in, root, "height", 0, TDI_MAX_MAP_REACH, otherwise);
    map->origin_rows = map->height;
    map->tile_width = (int32_t)tdi_tiled_integer(in, root, "tilewidth", 1, TDI_MAX_TILE_SIDE, 0);
    map->tile_height = (int32_t)tdi_tiled_integer(in, root, "tileheight", 1, TDI_MAX_TILE_SIDE, 0);
    if (map->orientation == TDI_HEXAGONAL)
        map->hex_side = (int32_t)tdi_tiled_integer(in, root, "hexsidelength", 0, TDI_MAX_TILE_SIDE, 0);
    map->parallax_origin = tdi_tiled_pair(in, root, "parallaxoriginx", "parallaxoriginy", td_vec2(0, 0));
    map->background = tdi_tiled_colour(in, root, "backgroundcolor", td_colour(0, 0, 0, 0));
}

static void bound_infinite_map(tdi_TiledImport *in) {
    tdi_Map *map = &in->map;
    if (in->left > in->right) {
        map->width = map->height = 1;
        return;
    }
    map->left = in->left & -BOUNDS_STEP;
    map->top = in->top & -BOUNDS_STEP;
    map->width = (in->right & -BOUNDS_STEP) + BOUNDS_STEP - map->left;
    map->height = (in->bottom & -BOUNDS_STEP) + BOUNDS_STEP - map->top;
}

static void read_map(tdi_TiledImport *in, const tdi_Node *root) {
    read_grid(in, root);
    if (in->error_count)
        return;
    tdi_tiled_read_tilesets(in, root);
    tdi_tiled_read_layers(in, root);
    if (in->map.is_infinite)
        bound_infinite_map(in);
}

// Its tiles lie as in its sheet, or else in a square.
static void read_lone_tileset(tdi_TiledImport *in, const tdi_Node *root) {
    tdi_tiled_add_tileset(in, root, 1, TDI_TILED_NO_TILE);
    if (in->error_count)
        return;
    in->own_end = tdi_tiled_next_number(in);
    tdi_Tileset *tileset = in->tilesets.items;
    *tileset = (tdi_Tileset){tileset->name, 1, .anchor = tileset->anchor};
    int columns = in->sheet_columns > 0 ? in->sheet_columns : 1;
    while (in->sheet_columns <= 0 && columns * columns < in->tiles.count)
        columns++;
    in->map.tile_width = in->map.tile_height = 1;
    tdi_TiledLayer layer = tdi_tiled_plain_layer();
    layer.name = "tiles";
    layer.cooked.chunks = tdi_tiled_lay_out_tiles(in, root->origin, columns);
    tdi_tiled_made(in, td_array_push(&in->layers, &layer));
}

static tdi_Slice write_array(tdi_TiledImport *in, const td_Array *array) {
    return tdi_blob_add(&in->blob, array->items, (size_t)array->count, array->item_size);
}

static void emit_map(tdi_TiledImport *in, const tdi_Node *properties) {
    tdi_Map *map = &in->map;
    map->tilesets = write_array(in, &in->tilesets);
    map->tiles = write_array(in, &in->tiles);
    map->layers = tdi_tiled_write_layers(in);
    map->properties = tdi_tiled_write_properties(in, properties);
    if (!tdi_tiled_made(in, !in->blob.failed) || in->error_count)
        return;
    memcpy(in->blob.data, map, sizeof *map);
    tdi_MapNote note = {tdi_tiled_ground_hash((const tdi_Map *)in->blob.data)};
    tdi_Product product = {NULL,
                           TD_ASSET_MAP,
                           in->blob.data,
                           in->blob.length,
                           &note,
                           .needs = in->parts.items,
                           .need_count = in->parts.count};
    if (!tdi_map_loader.check(NULL, product.bytes, product.size))
        tdi_tiled_fail(in, (tdi_Origin){in->path}, "a shape lies more than %d pixels away",
                       (int)TDI_MAX_MAP_MEASURE);
    else if (!tdi_cooking_emit(in->cooking, &product))
        tdi_tiled_report(in);
}

static void import(tdi_TiledImport *in, const tdi_Node *root) {
    bool is_map = tdi_node_get(root, "layers") || tdi_node_get(root, "orientation");
    const char *type = tdi_tiled_text(in, root, "type", is_map ? "map" : "tileset");
    if (strcmp(type, "map") == 0)
        read_map(in, root);
    else if (strcmp(type, "tileset") == 0 && tdi_node_get(root, "tilewidth"))
        read_lone_tileset(in, root);
    else
        tdi_tiled_fail(in, root->origin, "this is not a map or a tileset");
    tdi_Node *properties = tdi_tiled_properties(in, root, NULL);
    in->map.kind_name = tdi_tiled_write_text(in, tdi_tiled_text(in, root, "class", ""));
    if (in->error_count)
        return;
    tdi_tiled_name_objects(in);
    emit_map(in, properties);
    if (in->error_count)
        return;
    const tdi_Node *scene = tdi_tiled_scene(in, (const tdi_Map *)in->blob.data, root->origin, properties);
    if (!in->error_count && !tdi_scene_emit(in->cooking, TDI_MAP_SCENE_PART, scene))
        tdi_tiled_report(in);
    if (!in->error_count)
        tdi_tiled_emit_pictures(in);
}

static bool compile(tdi_Cooking *cooking, const tdi_Input *input) {
    td_Allocator *arena = tdi_cooking_arena(cooking);
    tdi_TiledImport in = {
        cooking,
        arena,
        input->path,
        .work_left = TDI_TILED_MAX_THINGS,
        .map = {TDI_MAP_VERSION, .is_from_json = tdi_tiled_is_json(input),
                .pixels_per_metre = tdi_cooking_pixels_per_metre(cooking)},
        .blob = {td_system_allocator()},
        .tilesets = td_array(arena, sizeof(tdi_Tileset)),
        .tiles = td_array(arena, sizeof(tdi_MapTile)),
        .tile_notes = td_hash_map(arena, sizeof(uint32_t), sizeof(tdi_TiledTileNotes)),
        .layers = td_array(arena, sizeof(tdi_TiledLayer)),
        .parts = td_array(arena, sizeof(td_Asset)),
        .part_pixels = td_array(arena, sizeof(tdi_Pixels)),
        .references = td_array(arena, sizeof(tdi_Node *)),
        .tileset_files = td_hash_map(arena, sizeof(uint64_t), sizeof(tdi_TiledNumbers)),
        .templates = td_hash_map(arena, sizeof(uint64_t), sizeof(tdi_TiledObject)),
        .pictures = td_hash_map(arena, sizeof(uint64_t), sizeof(tdi_TiledPicture)),
        .decoder = tdi_cell_decoder_create(),
        .chunk_places = td_hash_map(arena, sizeof(uint64_t), sizeof(uint32_t)),
        .left = INT_MAX,
        .top = INT_MAX,
        .right = INT_MIN,
        .bottom = INT_MIN,
    };
    tdi_blob_add(&in.blob, &in.map, 1, sizeof in.map);
    in.empty_text = tdi_blob_add_text(&in.blob, "");
    const tdi_Node *root = tdi_tiled_made(&in, in.decoder) ? tdi_tiled_parse(&in, input) : NULL;
    if (root)
        import(&in, root);
    tdi_cell_decoder_destroy(in.decoder);
    tdi_text_free(&in.blob);
    td_error_clear();
    return !in.error_count;
}

static const char *const settings[] = {TDI_IMAGE_SETTINGS, NULL};

const tdi_Rule tdi_tiled_rule = {
    "tiled", VERSION, (const char *const[]){".tmx", ".tmj", ".tsx", ".tsj", NULL}, NULL, settings, compile};

const tdi_Rule tdi_tiled_json_rule = {
    "tiled-json", VERSION, (const char *const[]){".json", NULL}, tdi_tiled_json_is_map_or_tileset,
    settings,     compile};

const tdi_Rule tdi_tiled_xml_rule = {
    "tiled-xml", VERSION, (const char *const[]){".xml", NULL}, tdi_tiled_xml_is_map_or_tileset,
    settings,    compile};
