// The part of map_layout.h that places the pictures of tiles.
#include "base/assets/kinds/map_layout.h"

#include <math.h>

static const tdi_Tileset *tileset_of(const tdi_Map *map, const tdi_MapTile *tile) {
    return TDI_SLICE_AT(tdi_Tileset, map, map->tilesets) + tile->tileset;
}

static td_Vec2 size_of(const tdi_MapTile *tile) {
    return td_vec2(tile->width ? tile->width : 1, tile->height ? tile->height : 1);
}

// As in Tiled, a frame includes its last instant, and one without a duration ends the animation.
const tdi_MapTile *tdi_map_frame(const tdi_Map *map, const tdi_MapTile *tile, uint64_t milliseconds) {
    const tdi_TileFrame *frames = TDI_SLICE_AT(tdi_TileFrame, map, tile->frames);
    uint32_t count = tile->frames.count, at = 0;
    if (!count)
        return tile;
    uint64_t period = 0;
    while (at < count && frames[at].milliseconds)
        period += frames[at++].milliseconds;
    if (at == count && milliseconds)
        milliseconds = (milliseconds - 1) % period + 1;
    for (at = 0; frames[at].milliseconds && milliseconds > frames[at].milliseconds; at++)
        milliseconds -= frames[at].milliseconds;
    const tdi_MapTile *shown = tdi_map_tile(map, frames[at].number);
    return shown ? shown : tile;
}

td_Affine tdi_map_turn(float degrees) {
    double part = fmod(degrees, 360), radians = part * (3.14159265358979323846 / 180);
    double cosine = td_cos(radians), sine = td_sin(radians);
    if (fmod(part, 90) == 0)
        cosine = round(cosine) + 0.0, sine = round(sine) + 0.0;
    return (td_Affine){{(float)cosine, (float)sine}, {(float)(0 - sine), (float)cosine}, {0, 0}};
}

td_Affine tdi_map_tile_quad(const tdi_Map *map, const tdi_MapTile *shown, uint32_t cell, td_Vec2 size) {
    const tdi_Tileset *tileset = tileset_of(map, shown);
    td_Vec2 own = size_of(shown), scale = {size.x / own.x, size.y / own.y}, drawn = size;
    if (tileset->keeps_aspect) {
        scale.x = scale.y = td_minf(scale.x, scale.y);
        drawn = td_vec2_mul(own, scale);
    }
    td_Vec2 centre = td_vec2_add(td_vec2_scale(size, 0.5f), td_vec2_mul(tileset->offset, scale));
    td_Vec2 flip = {cell & TDI_CELL_FLIP_X ? -1 : 1, cell & TDI_CELL_FLIP_Y ? -1 : 1};
    td_Affine quad = {{drawn.x * flip.x, 0}, {0, drawn.y * flip.y}, {0, 0}};
    if (map->orientation == TDI_HEXAGONAL) {
        int degrees = (cell & TDI_CELL_DIAGONAL ? 60 : 0) + (cell & TDI_CELL_TURN_120 ? 120 : 0);
        if (degrees)
            quad = td_affine_mul(tdi_map_turn((float)degrees), quad);
    } else if (cell & TDI_CELL_DIAGONAL) { // it still stands on its bottom left corner
        quad = (td_Affine){{0, drawn.x * flip.y}, {drawn.y * flip.x, 0}, {0, 0}};
        centre = td_vec2_add(centre, td_vec2((size.y - size.x) / 2, (size.y - size.x) / 2));
    }
    quad.origin = td_vec2_sub(centre, td_vec2_scale(td_vec2_add(quad.x, quad.y), 0.5f));
    return quad;
}

td_Affine tdi_map_cell_quad(const tdi_Map *map, const tdi_MapTile *tile, const tdi_MapTile *shown,
                            uint32_t cell) {
    td_Vec2 grid = {(float)map->tile_width, (float)map->tile_height};
    td_Vec2 size = tileset_of(map, tile)->fits_grid ? grid : size_of(tile);
    td_Affine quad = tdi_map_tile_quad(map, shown, cell, size);
    quad.origin.y += tdi_map_cell_size(map).y - size.y;
    return quad;
}

td_Affine tdi_map_object_quad(const tdi_Map *map, const tdi_MapShape *object, const tdi_MapTile *shown) {
    td_Vec2 size = {object->size.x != 0 ? object->size.x : size_of(shown).x,
                    object->size.y != 0 ? object->size.y : size_of(shown).y};
    td_Affine quad = tdi_map_tile_quad(map, shown, object->cell, size), pose = tdi_map_turn(object->degrees);
    quad.origin = td_vec2_sub(quad.origin, td_vec2_mul(tileset_of(map, shown)->anchor, size));
    pose.origin = td_affine_point(tdi_map_object_space(map), object->position);
    return td_affine_mul(pose, quad);
}

static void include_quad(tdi_PixelBox *box, td_Affine quad) {
    for (int corner = 0; corner < 4; corner++) {
        td_Vec2 point = td_affine_point(quad, td_vec2(corner & 1 ? 1 : 0, corner & 2 ? 1 : 0));
        *box = (tdi_PixelBox){td_vec2_min(box->low, point), td_vec2_max(box->high, point)};
    }
}

tdi_PixelBox tdi_map_overhang(const tdi_Map *map) {
    tdi_PixelBox box = {{0, 0}, tdi_map_cell_size(map)};
    const tdi_MapTile *tiles = TDI_SLICE_AT(tdi_MapTile, map, map->tiles);
    for (const tdi_MapTile *tile = tiles; tile < tiles + map->tiles.count; tile++) {
        if (tile > tiles && !tile->frames.count && tile->tileset == tile[-1].tileset &&
            tile->width == tile[-1].width && tile->height == tile[-1].height)
            continue;
        const tdi_TileFrame *frames = TDI_SLICE_AT(tdi_TileFrame, map, tile->frames);
        for (uint32_t i = 0; i <= tile->frames.count; i++) {
            const tdi_MapTile *shown = i ? tdi_map_tile(map, frames[i - 1].number) : tile;
            for (uint32_t turn = 0; shown && turn < 3; turn++)
                include_quad(&box, tdi_map_cell_quad(map, tile, shown, turn * TDI_CELL_TURN_120));
        }
    }
    return box;
}
