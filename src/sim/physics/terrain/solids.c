#include "sim/physics/terrain/solids.h"

#include <math.h>

#define MAX_POINTS (1 << 16) // in one gathering
#define ROUND_POINTS 16      // of an ellipse or a capsule
#define KNOWN_TILES 64
#define GRAIN 8                   // points are rounded to these parts of a pixel, so that near misses meet
#define EDGE_SNAP 0.5f            // pixels: a point this near the edge of its tile was meant to be on it
#define FREEHAND_SNAP (1.0f / 64) // of the tile

// What a layer's or a tile's properties say.
typedef struct Nature {
    bool is_open, is_solid, is_one_way;
} Nature;

static Nature nature_of(const tdi_Map *map, tdi_Slice slice) {
    const td_Data *properties = tdi_map_properties(map, slice);
    const td_Data *solid = td_data_member(properties, "solid");
    const bool is_one_way = td_data_bool(td_data_member(properties, "one_way"), false);
    return (Nature){!td_data_bool(solid, true), td_data_bool(solid, is_one_way), is_one_way};
}

// Scenery that moves with the camera is not where it is drawn.
static Nature layer_nature(const tdi_Map *map, const tdi_MapLayer *layer) {
    Nature nature = nature_of(map, layer->properties);
    const bool is_scenery = layer->parallax.x != 1 || layer->parallax.y != 1;
    nature.is_open |= layer->kind != TDI_LAYER_TILES || (is_scenery && !nature.is_solid);
    return nature;
}

// ---- The points of a collision shape

static uint32_t point_count(const tdi_MapShape *shape) {
    const bool has_size = shape->size.x != 0 || shape->size.y != 0;
    if (shape->kind == TDI_MAP_POLYGON || shape->kind == TDI_MAP_POLYLINE)
        return shape->points.count;
    if (shape->kind == TDI_MAP_ELLIPSE || shape->kind == TDI_MAP_CAPSULE)
        return has_size ? ROUND_POINTS + (shape->kind == TDI_MAP_CAPSULE ? 4 : 0) : 0;
    return shape->kind == TDI_MAP_RECTANGLE && has_size ? 4 : 0;
}

// From the shape's position, unturned. A capsule's quarters each have both their ends.
static td_Vec2 own_point(const tdi_Map *map, const tdi_MapShape *shape, uint32_t i) {
    const td_Vec2 half = td_vec2_scale(shape->size, 0.5f);
    if (shape->kind == TDI_MAP_RECTANGLE)
        return td_vec2(i == 1 || i == 2 ? shape->size.x : 0, i >= 2 ? shape->size.y : 0);
    if (shape->kind == TDI_MAP_ELLIPSE)
        return td_vec2_add(half, td_vec2_mul(half, td_vec2_from_angle((float)i * 2 * TD_PIF / ROUND_POINTS)));
    if (shape->kind != TDI_MAP_CAPSULE)
        return TDI_SLICE_AT(td_Vec2, map, shape->points)[i];
    const uint32_t quarter = i / (ROUND_POINTS / 4 + 1);
    const float radius = td_minf(td_absf(half.x), td_absf(half.y));
    const td_Vec2 hub = {(td_absf(half.x) - radius) * (quarter == 1 || quarter == 2 ? -1.0f : 1.0f),
                         (td_absf(half.y) - radius) * (quarter >= 2 ? -1.0f : 1.0f)};
    const td_Vec2 ray = td_vec2_from_angle((float)(i - quarter) * 2 * TD_PIF / ROUND_POINTS);
    return td_vec2_add(td_vec2_add(half, hub), td_vec2_scale(ray, radius));
}

// A point between pixels was drawn freehand, which on a large tile misses by more.
static float part_of(float at, float side) {
    const float snap = at == floorf(at) ? EDGE_SNAP : td_maxf(EDGE_SNAP, side * FREEHAND_SNAP);
    return td_absf(at) <= snap ? 0 : td_absf(at - side) <= snap ? 1 : at / side;
}

// In the frame of tdi_map_cell_quad().
static td_Vec2 tile_point(const tdi_Map *map, const tdi_MapTile *tile, const tdi_MapShape *shape,
                          uint32_t i) {
    td_Vec2 point = own_point(map, shape, i);
    if (shape->degrees != 0)
        point = td_affine_vector(tdi_map_turn(shape->degrees), point);
    point = td_vec2_add(point, shape->position);
    return td_vec2(part_of(point.x, td_maxf(tile->width, 1)), part_of(point.y, td_maxf(tile->height, 1)));
}

// ---- How far shapes reach

static void include_tile(tdi_PixelBox *box, const tdi_Map *map, const tdi_MapTile *tile) {
    const tdi_MapShape *shapes = TDI_SLICE_AT(tdi_MapShape, map, tile->shapes);
    td_Vec2 reach = {0, 0}; // from the middle, so that it holds for any flip
    for (const tdi_MapShape *shape = shapes; shape < shapes + tile->shapes.count; shape++)
        for (uint32_t i = 0; i < point_count(shape); i++) {
            const td_Vec2 point = tile_point(map, tile, shape, i);
            reach = td_vec2_max(reach, td_vec2(td_absf(point.x - 0.5f), td_absf(point.y - 0.5f)));
        }
    for (uint32_t turn = 0; turn < 3; turn++) {
        const td_Affine quad = tdi_map_cell_quad(map, tile, tile, turn * TDI_CELL_TURN_120);
        const td_Vec2 middle = td_affine_point(quad, td_vec2(0.5f, 0.5f));
        const td_Vec2 rim = {td_absf(quad.x.x) * reach.x + td_absf(quad.y.x) * reach.y,
                             td_absf(quad.x.y) * reach.x + td_absf(quad.y.y) * reach.y};
        box->low = td_vec2_min(box->low, td_vec2_sub(middle, rim));
        box->high = td_vec2_max(box->high, td_vec2_add(middle, rim));
    }
}

bool tdi_solids_reach(const tdi_Map *map, tdi_SolidReach *reach) {
    const td_Vec2 size = tdi_map_cell_size(map), most = td_vec2_scale(size, TDI_MAX_SHAPE_REACH + 1);
    const tdi_MapTile *tiles = TDI_SLICE_AT(tdi_MapTile, map, map->tiles);
    tdi_PixelBox box = {{0, 0}, size}, offsets = {0};
    bool any_tile = false, any_layer = false;
    for (const tdi_MapTile *tile = tiles; tile < tiles + map->tiles.count; tile++) {
        any_tile = any_tile || tile->shapes.count || nature_of(map, tile->properties).is_solid;
        if (tile->shapes.count)
            include_tile(&box, map, tile);
        if (!(box.low.x >= -most.x && box.low.y >= -most.y && box.high.x <= most.x && box.high.y <= most.y))
            return td_error_set("tile %u has a collision shape more than %d cells from its own cell",
                                tile->number, TDI_MAX_SHAPE_REACH);
    }
    for (int i = 0; i < (int)map->layers.count; i++) {
        const tdi_MapLayer *layer = tdi_map_layer(map, i);
        const Nature nature = layer_nature(map, layer);
        if (nature.is_open || !(nature.is_solid || any_tile))
            continue;
        any_layer = true;
        offsets =
            (tdi_PixelBox){td_vec2_min(offsets.low, layer->offset), td_vec2_max(offsets.high, layer->offset)};
    }
    *reach = (tdi_SolidReach){
        !any_layer, box, {td_vec2_add(box.low, offsets.low), td_vec2_add(box.high, offsets.high)}};
    return true;
}

tdi_CellBox tdi_solids_cells(const tdi_Tilemap *tilemap, tdi_Patch patch, tdi_PixelBox overhang) {
    const tdi_PixelBox pixels = {{(float)patch.min.x, (float)-patch.max.y},
                                 {(float)patch.max.x, (float)-patch.min.y}};
    return tdi_cell_box_meet(tdi_map_cells_showing(tilemap->map, pixels, overhang),
                             tdi_tilemap_reach(tilemap));
}

// ---- Gathering

typedef enum Filling {
    FILLED_NOT,
    FILLED_WHOLE,
    FILLED_BY_SHAPES,
} Filling;

typedef struct Content {
    uint32_t number;
    const tdi_MapTile *tile;
    Filling filling;
    bool is_one_way;
} Content;

typedef struct Gathering {
    tdi_Solids *out;
    const tdi_Map *map;
    const tdi_MapLayer *layer;
    Nature nature;
    tdi_Patch patch;
    int first; // of the points of the solid that is being made
    Content known[KNOWN_TILES];
} Gathering;

static bool add_point(Gathering *gathering, td_Vec2 corner, td_Vec2 point) {
    const td_Vec2 offset = gathering->layer->offset;
    const tdi_Spot spot = {round(((double)corner.x + offset.x + point.x) * GRAIN) / GRAIN,
                           0 - round(((double)corner.y + offset.y + point.y) * GRAIN) / GRAIN};
    td_Array *points = &gathering->out->points;
    if (points->count == MAX_POINTS)
        return td_error_set("the collision shapes of neighbouring tiles have more than %d points",
                            MAX_POINTS);
    return td_array_push(points, &spot);
}

// A polygon without an area counts as a line.
static bool end_solid(Gathering *gathering, bool is_line, bool is_one_way) {
    td_Array *list = &gathering->out->points;
    const int count = list->count - gathering->first;
    if (count < 2)
        return td_array_resize(list, gathering->first);
    tdi_Spot *points = (tdi_Spot *)list->items + gathering->first;
    tdi_Patch bounds = {points[0], points[0]};
    for (int i = 1; i < count; i++)
        bounds = (tdi_Patch){{fmin(bounds.min.x, points[i].x), fmin(bounds.min.y, points[i].y)},
                             {fmax(bounds.max.x, points[i].x), fmax(bounds.max.y, points[i].y)}};
    if (!tdi_patches_meet(bounds, gathering->patch))
        return td_array_resize(list, gathering->first);
    const double area = is_line ? 0 : tdi_polygon_moments(points, count).amount;
    for (int i = 0; area < 0 && i < count / 2; i++) {
        const tdi_Spot point = points[i];
        points[i] = points[count - 1 - i];
        points[count - 1 - i] = point;
    }
    const tdi_Solid solid = {bounds, gathering->first, count, area == 0, is_one_way};
    gathering->first = list->count;
    return td_array_push(&gathering->out->solids, &solid);
}

static bool add_shapes(Gathering *gathering, const tdi_MapTile *tile, uint32_t cell, td_Vec2 corner,
                       bool is_one_way) {
    const tdi_Map *map = gathering->map;
    const td_Affine quad = tdi_map_cell_quad(map, tile, tile, cell);
    const tdi_MapShape *shapes = TDI_SLICE_AT(tdi_MapShape, map, tile->shapes);
    for (const tdi_MapShape *shape = shapes; shape < shapes + tile->shapes.count; shape++) {
        for (uint32_t i = 0; i < point_count(shape); i++)
            if (!add_point(gathering, corner, td_affine_point(quad, tile_point(map, tile, shape, i))))
                return false;
        if (!end_solid(gathering, shape->kind == TDI_MAP_POLYLINE, is_one_way || shape->is_one_way))
            return false;
    }
    return true;
}

// More than one only on an orthogonal map.
static bool add_whole_cells(Gathering *gathering, td_Vec2 corner, int length, bool is_one_way) {
    td_Vec2 outline[6];
    const int count = tdi_map_cell_outline(gathering->map, outline);
    for (int i = 0; i < count; i++)
        if (!add_point(gathering, corner, td_vec2(outline[i].x * (float)length, outline[i].y)))
            return false;
    return end_solid(gathering, false, is_one_way);
}

static bool is_whole_square(const tdi_Map *map, const tdi_MapTile *tile) {
    const tdi_MapShape *shape = TDI_SLICE_AT(tdi_MapShape, map, tile->shapes);
    const td_Vec2 offset = TDI_SLICE_AT(tdi_Tileset, map, map->tilesets)[tile->tileset].offset;
    return map->orientation == TDI_ORTHOGONAL && tile->shapes.count == 1 &&
           shape->kind == TDI_MAP_RECTANGLE && !shape->is_one_way && tile->width == map->tile_width &&
           tile->height == map->tile_height && tile->width == tile->height && offset.x == 0 &&
           offset.y == 0 && shape->degrees == 0 && shape->position.x == 0 && shape->position.y == 0 &&
           shape->size.x == tile->width && shape->size.y == tile->height;
}

static Content look_up(const Gathering *gathering, uint32_t number) {
    const tdi_MapTile *tile = tdi_map_tile(gathering->map, number);
    const Nature own = tile ? nature_of(gathering->map, tile->properties) : (Nature){.is_open = true};
    if (!tile || own.is_open || !(tile->shapes.count || own.is_solid || gathering->nature.is_solid))
        return (Content){number};
    const bool is_whole = !tile->shapes.count || is_whole_square(gathering->map, tile);
    return (Content){number, tile, is_whole ? FILLED_WHOLE : FILLED_BY_SHAPES,
                     own.is_one_way || gathering->nature.is_one_way};
}

static Content content_of(Gathering *gathering, uint32_t cell) {
    const uint32_t number = cell & TDI_CELL_NUMBER;
    Content *known = &gathering->known[number % KNOWN_TILES];
    if (known->number != number)
        *known = look_up(gathering, number);
    return *known;
}

static bool add_row(Gathering *gathering, const uint32_t *cells, int left, int right, int y) {
    for (int x = left, end; x < right; x = end) {
        const uint32_t cell = cells[tdi_place_in_chunk(x, y)];
        const Content content = content_of(gathering, cell);
        const bool joins =
            content.filling != FILLED_BY_SHAPES && gathering->map->orientation == TDI_ORTHOGONAL;
        for (end = x + 1; joins && end < right; end++) {
            const Content next = content_of(gathering, cells[tdi_place_in_chunk(end, y)]);
            if (next.filling != content.filling || next.is_one_way != content.is_one_way)
                break;
        }
        const td_Vec2 corner = tdi_map_cell_corner(gathering->map, x, y);
        if (content.filling == FILLED_WHOLE &&
            !add_whole_cells(gathering, corner, end - x, content.is_one_way))
            return false;
        if (content.filling == FILLED_BY_SHAPES &&
            !add_shapes(gathering, content.tile, cell, corner, content.is_one_way))
            return false;
    }
    return true;
}

static bool add_layer(Gathering *gathering, const tdi_Tilemap *tilemap, int layer, tdi_CellBox box) {
    uint32_t room[TDI_CHUNK_CELLS];
    for (int chunk_y = tdi_chunk_of(box.top); chunk_y <= tdi_chunk_of(box.bottom - 1); chunk_y++)
        for (int chunk_x = tdi_chunk_of(box.left); chunk_x <= tdi_chunk_of(box.right - 1); chunk_x++) {
            const uint32_t *cells = tdi_tilemap_chunk(tilemap, layer, chunk_x, chunk_y, room);
            const tdi_CellBox part = tdi_cell_box_meet(box, tdi_chunk_box(chunk_x, chunk_y));
            for (int y = part.top; cells && y < part.bottom; y++)
                if (!add_row(gathering, cells, part.left, part.right, y))
                    return false;
        }
    return true;
}

bool tdi_solids_gather(tdi_Solids *solids, const tdi_Tilemap *tilemap, const tdi_SolidReach *reach,
                       tdi_Patch patch) {
    const tdi_Map *map = tilemap->map;
    for (int i = 0; i < (int)map->layers.count; i++) {
        const tdi_MapLayer *layer = tdi_map_layer(map, i);
        Gathering gathering = {solids, map, layer, layer_nature(map, layer), patch, solids->points.count};
        const tdi_PixelBox overhang = {td_vec2_add(reach->overhang.low, layer->offset),
                                       td_vec2_add(reach->overhang.high, layer->offset)};
        const tdi_CellBox box = tdi_solids_cells(tilemap, patch, overhang);
        if (!gathering.nature.is_open && !tdi_cell_box_is_empty(box) &&
            !add_layer(&gathering, tilemap, i, box))
            return false;
    }
    return true;
}

bool tdi_solid_holds(const tdi_Solids *solids, const tdi_Solid *solid, tdi_Spot point) {
    if (!tdi_patches_meet(solid->bounds, (tdi_Patch){point, point}))
        return false;
    const tdi_Spot *points = (const tdi_Spot *)solids->points.items + solid->first;
    bool inside = false;
    for (int i = 0, last = solid->count - 1; i < solid->count; last = i++) {
        const bool rises = points[i].y > point.y;
        const double turn = tdi_spot_turn(point, points[last], points[i]);
        inside ^= (points[last].y > point.y) != rises && (rises ? turn > 0 : turn < 0);
    }
    return inside;
}
