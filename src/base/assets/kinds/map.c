#include "base/assets/kinds/map.h"

#include <math.h>

_Static_assert(sizeof(tdi_MapShape) == 112 && sizeof(tdi_MapTile) == 56 && sizeof(tdi_Tileset) == 32 &&
                   sizeof(tdi_MapLayer) == 120 && sizeof(tdi_Map) == 112,
               "no padding");

const tdi_MapTile *tdi_map_tile_among(const tdi_MapTile *tiles, uint32_t count, uint32_t cell) {
    uint32_t number = cell & TDI_CELL_NUMBER, low = 0, high = count;
    // Most maps number their tiles from 1 without gaps.
    if (number - 1 < high && tiles[number - 1].number == number)
        return &tiles[number - 1];
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (tiles[middle].number == number)
            return &tiles[middle];
        if (tiles[middle].number < number)
            low = middle + 1;
        else
            high = middle;
    }
    return NULL;
}

const tdi_MapTile *tdi_map_tile(const tdi_Map *map, uint32_t cell) {
    return tdi_map_tile_among(TDI_SLICE_AT(tdi_MapTile, map, map->tiles), map->tiles.count, cell);
}

static bool is_before(const tdi_MapChunk *chunk, int x, int y) {
    return chunk->y != y ? chunk->y < y : chunk->x < x;
}

const uint32_t *tdi_map_chunk(const tdi_Map *map, const tdi_MapLayer *layer, int chunk_x, int chunk_y) {
    const tdi_MapChunk *chunks = TDI_SLICE_AT(tdi_MapChunk, map, layer->chunks);
    uint32_t low = 0;
    for (uint32_t high = layer->chunks.count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (is_before(&chunks[middle], chunk_x, chunk_y))
            low = middle + 1;
        else
            high = middle;
    }
    bool is_there = low < layer->chunks.count && chunks[low].x == chunk_x && chunks[low].y == chunk_y;
    return is_there ? TDI_SLICE_AT(uint32_t, map, chunks[low].cells) : NULL;
}

typedef struct Checker {
    const tdi_Map *map;
    size_t size;
    size_t bytes_left; // only cells and text may be shared, so the check takes time in step with the size
} Checker;

static bool claim(Checker *checker, tdi_Slice slice, size_t element_size) {
    if (!tdi_slice_fits(slice, element_size, checker->size) ||
        slice.count * element_size > checker->bytes_left)
        return false;
    checker->bytes_left -= slice.count * element_size;
    return true;
}

static bool is_text(const Checker *checker, tdi_Slice slice) {
    return tdi_slice_is_text(slice, checker->map, checker->size);
}

static bool check_properties(Checker *checker, tdi_Slice slice) {
    return claim(checker, slice, 1) &&
           (!slice.count || tdi_tree_check(TDI_SLICE_AT(char, checker->map, slice), slice.count));
}

static bool is_measure(float value) {
    return fabsf(value) <= TDI_MAX_MAP_MEASURE;
}

static bool is_place(td_Vec2 value) {
    return is_measure(value.x) && is_measure(value.y);
}

static bool is_fraction(float value) {
    return value >= 0 && value <= 1;
}

static bool is_colour(td_Colour colour) {
    return is_fraction(colour.r) && is_fraction(colour.g) && is_fraction(colour.b) && is_fraction(colour.a);
}

static bool is_within(int64_t value, int64_t least, int64_t most) {
    return value >= least && value <= most;
}

static bool check_shapes(Checker *checker, tdi_Slice slice) {
    if (!claim(checker, slice, sizeof(tdi_MapShape)))
        return false;
    for (uint32_t i = 0; i < slice.count; i++) {
        const tdi_MapShape *shape = TDI_SLICE_AT(tdi_MapShape, checker->map, slice) + i;
        if (shape->kind > TDI_MAP_TILE || !is_place(shape->position) || !is_place(shape->size) ||
            !is_measure(shape->degrees) || !is_fraction(shape->opacity) ||
            !check_properties(checker, shape->properties) || !is_text(checker, shape->kind_name) ||
            !is_text(checker, shape->text) || !claim(checker, shape->points, sizeof(td_Vec2)))
            return false;
        for (uint32_t k = 0; k < shape->points.count; k++)
            if (!is_place(TDI_SLICE_AT(td_Vec2, checker->map, shape->points)[k]))
                return false;
    }
    return true;
}

static bool check_tilesets(Checker *checker) {
    const tdi_Map *map = checker->map;
    if (!claim(checker, map->tilesets, sizeof(tdi_Tileset)))
        return false;
    for (uint32_t i = 0; i < map->tilesets.count; i++) {
        const tdi_Tileset *tileset = TDI_SLICE_AT(tdi_Tileset, map, map->tilesets) + i;
        if (!is_text(checker, tileset->name) || !is_place(tileset->offset) ||
            !is_fraction(tileset->anchor.x) || !is_fraction(tileset->anchor.y))
            return false;
    }
    return true;
}

static bool check_tiles(Checker *checker) {
    const tdi_Map *map = checker->map;
    if (!claim(checker, map->tiles, sizeof(tdi_MapTile)))
        return false;
    for (uint32_t i = 0, last = 0; i < map->tiles.count; i++) {
        const tdi_MapTile *tile = TDI_SLICE_AT(tdi_MapTile, map, map->tiles) + i;
        if (!is_within(tile->number, (int64_t)last + 1, TDI_CELL_NUMBER) ||
            tile->tileset >= map->tilesets.count || !tile->width || !tile->height ||
            !claim(checker, tile->frames, sizeof(tdi_TileFrame)) || !check_shapes(checker, tile->shapes) ||
            !is_text(checker, tile->kind_name) || !check_properties(checker, tile->properties))
            return false;
        last = tile->number;
    }
    return true;
}

static bool check_chunks(Checker *checker, tdi_Slice slice) {
    const int reach = TDI_MAX_MAP_REACH / TDI_CHUNK_SIDE;
    if (!claim(checker, slice, sizeof(tdi_MapChunk)))
        return false;
    for (uint32_t i = 0; i < slice.count; i++) {
        const tdi_MapChunk *chunk = TDI_SLICE_AT(tdi_MapChunk, checker->map, slice) + i;
        if (!is_within(chunk->x, -reach, reach) || !is_within(chunk->y, -reach, reach) ||
            (i && !is_before(chunk - 1, chunk->x, chunk->y)) || chunk->cells.count != TDI_CHUNK_CELLS ||
            !tdi_slice_fits(chunk->cells, sizeof(uint32_t), checker->size))
            return false;
    }
    return true;
}

static bool check_layers(Checker *checker) {
    const tdi_Map *map = checker->map;
    if (map->layers.count > TDI_MAX_MAP_LAYERS || !claim(checker, map->layers, sizeof(tdi_MapLayer)))
        return false;
    for (uint32_t i = 0; i < map->layers.count; i++) {
        const tdi_MapLayer *layer = TDI_SLICE_AT(tdi_MapLayer, map, map->layers) + i;
        if (layer->kind > TDI_LAYER_OBJECTS || !is_text(checker, layer->name) ||
            !is_text(checker, layer->kind_name) || !is_fraction(layer->opacity) || !is_place(layer->offset) ||
            !is_place(layer->parallax) || !is_colour(layer->tint) || !is_colour(layer->colour) ||
            !is_place(layer->image_size) || layer->image_size.x < 0 || layer->image_size.y < 0 ||
            !check_chunks(checker, layer->chunks) || !check_shapes(checker, layer->objects) ||
            !check_properties(checker, layer->properties))
            return false;
    }
    return true;
}

static bool check_grid(const tdi_Map *map) {
    return map->orientation <= TDI_HEXAGONAL && is_within(map->tile_width, 1, TDI_MAX_TILE_SIDE) &&
           is_within(map->tile_height, 1, TDI_MAX_TILE_SIDE) &&
           is_within(map->hex_side, 0, TDI_MAX_TILE_SIDE) &&
           is_within(map->left, -TDI_MAX_MAP_REACH, TDI_MAX_MAP_REACH) &&
           is_within(map->top, -TDI_MAX_MAP_REACH, TDI_MAX_MAP_REACH) &&
           is_within(map->width, 0, TDI_MAX_MAP_REACH - map->left) &&
           is_within(map->height, 0, TDI_MAX_MAP_REACH - map->top) &&
           is_within(map->origin_rows, 0, TDI_MAX_MAP_REACH) && map->pixels_per_metre > 0 &&
           is_measure(map->pixels_per_metre) && is_place(map->parallax_origin) && is_colour(map->background);
}

static bool check_map(const tdi_AssetEntry *entry, const void *bytes, size_t size) {
    (void)entry;
    const tdi_Map *map = bytes;
    if (size >= sizeof *map && map->version > TDI_MAP_VERSION)
        return td_error_set("its data is of format %u; this engine reads up to %d", map->version,
                            TDI_MAP_VERSION);
    Checker checker = {map, size, size};
    return (size >= sizeof *map && map->version && check_grid(map) && check_tilesets(&checker) &&
            check_tiles(&checker) && check_layers(&checker) && is_text(&checker, map->kind_name) &&
            check_properties(&checker, map->properties)) ||
           td_error_set("its data is damaged");
}

const tdi_AssetLoader tdi_map_loader = {"map", check_map};
