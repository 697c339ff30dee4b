#include "base/assets/kinds/map_layout.h"

#include <math.h>

#define FARTHEST_CELL (1 << 28)

// Staggered and hexagonal grids. Every other row is shifted `along` by half a cell, and rows interlock
// `across`. Where the map staggers in x, the rows are its columns.
typedef struct Honeycomb {
    int along, across; // a cell's size; Tiled makes both even
    int tip, pitch;    // across: of a cell's slanted part, and from row to row
} Honeycomb;

static int least(int a, int b) {
    return a < b ? a : b;
}

static int most(int a, int b) {
    return a > b ? a : b;
}

static int cell_below(double at) {
    return !(at > -FARTHEST_CELL) ? -FARTHEST_CELL : at > FARTHEST_CELL ? FARTHEST_CELL : (int)floor(at);
}

static bool is_honeycomb(const tdi_Map *map) {
    return map->orientation == TDI_STAGGERED || map->orientation == TDI_HEXAGONAL;
}

static Honeycomb honeycomb_of(const tdi_Map *map) {
    int width = most(map->tile_width & ~1, 2), height = most(map->tile_height & ~1, 2);
    int side = map->orientation == TDI_HEXAGONAL ? map->hex_side : 0;
    int across = map->staggers_x ? width : height, tip = (across - side) / 2;
    return (Honeycomb){map->staggers_x ? height : width, across, tip, most(tip + side, 1)};
}

static bool is_shifted(const tdi_Map *map, int row) {
    return (row & 1) != (map->staggers_even != 0);
}

// Between <x, y> and <along, across>, either way.
static td_Vec2 swapped(const tdi_Map *map, td_Vec2 v) {
    return map->staggers_x ? td_vec2(v.y, v.x) : v;
}

// Where the top corner of an isometric map's first cell is.
static double apex_of(const tdi_Map *map) {
    return floor((double)(map->is_infinite ? map->origin_rows : map->height) * map->tile_width / 2);
}

tdi_CellBox tdi_cell_box_meet(tdi_CellBox a, tdi_CellBox b) {
    return (tdi_CellBox){most(a.left, b.left), most(a.top, b.top), least(a.right, b.right),
                         least(a.bottom, b.bottom)};
}

tdi_CellBox tdi_cell_box_join(tdi_CellBox a, tdi_CellBox b) {
    if (tdi_cell_box_is_empty(a) || tdi_cell_box_is_empty(b))
        return tdi_cell_box_is_empty(a) ? b : a;
    return (tdi_CellBox){least(a.left, b.left), least(a.top, b.top), most(a.right, b.right),
                         most(a.bottom, b.bottom)};
}

td_Vec2 tdi_map_cell_size(const tdi_Map *map) {
    if (!is_honeycomb(map))
        return td_vec2((float)map->tile_width, (float)map->tile_height);
    Honeycomb comb = honeycomb_of(map);
    return swapped(map, td_vec2((float)comb.along, (float)comb.across));
}

td_Vec2 tdi_map_cell_corner(const tdi_Map *map, int x, int y) {
    double width = map->tile_width, height = map->tile_height;
    if (map->orientation == TDI_ORTHOGONAL)
        return td_vec2((float)(x * width), (float)(y * height));
    if (map->orientation == TDI_ISOMETRIC)
        return td_vec2((float)(floor(((double)x - y) * width / 2) + apex_of(map) - floor(width / 2)),
                       (float)(((double)x + y) * height / 2));
    Honeycomb comb = honeycomb_of(map);
    int row = map->staggers_x ? x : y, place = map->staggers_x ? y : x;
    double along = (place + (is_shifted(map, row) ? 0.5 : 0)) * comb.along;
    return swapped(map, td_vec2((float)along, (float)((double)row * comb.pitch)));
}

int tdi_map_cell_outline(const tdi_Map *map, td_Vec2 points[6]) {
    td_Vec2 size = tdi_map_cell_size(map);
    float w = size.x, h = size.y, tip = (float)honeycomb_of(map).tip;
    if (map->orientation == TDI_ORTHOGONAL) {
        memcpy(points, (td_Vec2[]){{0, 0}, {w, 0}, {w, h}, {0, h}}, 4 * sizeof *points);
        return 4;
    }
    if (map->orientation != TDI_HEXAGONAL || map->hex_side <= 0) {
        memcpy(points, (td_Vec2[]){{w / 2, 0}, {w, h / 2}, {w / 2, h}, {0, h / 2}}, 4 * sizeof *points);
        return 4;
    }
    float pitch = (float)honeycomb_of(map).pitch, end = pitch + tip;
    td_Vec2 flat[] = {{tip, 0}, {pitch, 0}, {end, h / 2}, {pitch, h}, {tip, h}, {0, h / 2}};
    td_Vec2 pointed[] = {{w / 2, 0}, {w, tip}, {w, pitch}, {w / 2, end}, {0, pitch}, {0, tip}};
    memcpy(points, map->staggers_x ? flat : pointed, sizeof flat);
    return 6;
}

static tdi_PixelBox honeycomb_bounds(const tdi_Map *map, tdi_CellBox cells) {
    Honeycomb comb = honeycomb_of(map);
    td_Vec2 count =
        swapped(map, td_vec2((float)(cells.right - cells.left), (float)(cells.bottom - cells.top)));
    td_Vec2 low = swapped(map, tdi_map_cell_corner(map, cells.left, cells.top));
    td_Vec2 size = {count.x * (float)comb.along, count.y * (float)comb.pitch + (float)comb.tip};
    if (count.y > 1) {
        size.x += (float)comb.along / 2;
        if (is_shifted(map, map->staggers_x ? cells.left : cells.top))
            low.x -= (float)comb.along / 2;
    }
    return (tdi_PixelBox){swapped(map, low), swapped(map, td_vec2_add(low, size))};
}

tdi_PixelBox tdi_map_bounds(const tdi_Map *map, tdi_CellBox cells) {
    if (is_honeycomb(map))
        return honeycomb_bounds(map, cells);
    if (map->orientation == TDI_ORTHOGONAL)
        return (tdi_PixelBox){tdi_map_cell_corner(map, cells.left, cells.top),
                              tdi_map_cell_corner(map, cells.right, cells.bottom)};
    double width = map->tile_width, height = map->tile_height;
    double sides = (double)cells.right - cells.left + cells.bottom - cells.top;
    td_Vec2 low = {(float)(trunc(((double)cells.left - cells.bottom) * width / 2) + apex_of(map)),
                   (float)trunc(((double)cells.left + cells.top) * height / 2)};
    td_Vec2 size = {(float)trunc(sides * width / 2), (float)trunc(sides * height / 2)};
    return (tdi_PixelBox){low, td_vec2_add(low, size)};
}

// Tiled starts an infinite map's picture by a simpler rule than that of its bounds, which may cut some off.
static td_Vec2 picture_corner(const tdi_Map *map) {
    if (map->orientation == TDI_ISOMETRIC) {
        double halves = ((double)map->left + map->top) / 2;
        return td_vec2((float)trunc(halves * map->tile_width), (float)trunc(halves * map->tile_height));
    }
    if (!is_honeycomb(map))
        return tdi_map_cell_corner(map, map->left, map->top);
    Honeycomb comb = honeycomb_of(map);
    return td_vec2_mul(td_vec2((float)map->left, (float)map->top),
                       swapped(map, td_vec2((float)comb.along, (float)comb.pitch)));
}

tdi_PixelBox tdi_map_picture_bounds(const tdi_Map *map) {
    tdi_PixelBox box = tdi_map_bounds(map, tdi_map_cells(map)), margin = {0};
    const tdi_MapLayer *layers = TDI_SLICE_AT(tdi_MapLayer, map, map->layers);
    for (const tdi_MapLayer *layer = layers; layer < layers + map->layers.count; layer++) {
        margin.low = td_vec2_min(margin.low, td_vec2(floorf(layer->offset.x), floorf(layer->offset.y)));
        margin.high = td_vec2_max(margin.high, td_vec2(ceilf(layer->offset.x), ceilf(layer->offset.y)));
    }
    td_Vec2 low = picture_corner(map), high = td_vec2_add(low, td_vec2_sub(box.high, box.low));
    return (tdi_PixelBox){td_vec2_add(low, margin.low), td_vec2_add(high, margin.high)};
}

// A point is in the row that begins above it, unless it is beside that row's slanted tips.
static void honeycomb_cell_at(const tdi_Map *map, td_Vec2 pixel, int *place, int *row) {
    Honeycomb comb = honeycomb_of(map);
    td_Vec2 at = swapped(map, pixel);
    *row = cell_below((double)at.y / comb.pitch);
    double along = (double)at.x / comb.along, shifted = along - (is_shifted(map, *row) ? 0.5 : 0);
    double from_middle = fabs(shifted - floor(shifted) - 0.5) * 2;
    if ((double)at.y - (double)*row * comb.pitch < from_middle * comb.tip)
        --*row;
    *place = cell_below(along - (is_shifted(map, *row) ? 0.5 : 0));
}

void tdi_map_cell_at(const tdi_Map *map, td_Vec2 pixel, int *x, int *y) {
    double down = (double)pixel.y / map->tile_height;
    if (is_honeycomb(map)) {
        honeycomb_cell_at(map, pixel, map->staggers_x ? y : x, map->staggers_x ? x : y);
    } else if (map->orientation == TDI_ISOMETRIC) {
        double right = ((double)pixel.x - apex_of(map)) / map->tile_width;
        *x = cell_below(down + right);
        *y = cell_below(down - right);
    } else {
        *x = cell_below((double)pixel.x / map->tile_width);
        *y = cell_below(down);
    }
}

td_Affine tdi_map_object_space(const tdi_Map *map) {
    if (map->orientation != TDI_ISOMETRIC)
        return td_affine_identity();
    float slant = (float)map->tile_width / (float)map->tile_height / 2;
    return (td_Affine){{slant, 0.5f}, {-slant, 0.5f}, {(float)apex_of(map), 0}};
}

tdi_CellBox tdi_map_cells_showing(const tdi_Map *map, tdi_PixelBox pixels, tdi_PixelBox overhang) {
    td_Vec2 half = td_vec2_scale(tdi_map_cell_size(map), 0.5f); // these bound the cells' centres
    td_Vec2 low = td_vec2_add(td_vec2_sub(pixels.low, overhang.high), half);
    td_Vec2 high = td_vec2_add(td_vec2_sub(pixels.high, overhang.low), half);
    tdi_CellBox box = {INT32_MAX, INT32_MAX, INT32_MIN, INT32_MIN};
    int spare = map->orientation != TDI_ORTHOGONAL;
    for (int corner = 0; corner < 4; corner++) {
        int x, y;
        tdi_map_cell_at(map, td_vec2(corner & 1 ? high.x : low.x, corner & 2 ? high.y : low.y), &x, &y);
        box = (tdi_CellBox){least(box.left, x - spare), least(box.top, y - spare),
                            most(box.right, x + 1 + spare), most(box.bottom, y + 1 + spare)};
    }
    return box;
}

// A walk's rows are those on the screen: diagonals of an isometric map, and half rows where columns stagger.
tdi_CellWalk tdi_map_walk(const tdi_Map *map, tdi_CellBox box) {
    int rows = tdi_cell_box_is_empty(box) ? 0 : box.bottom - box.top;
    if (rows && map->orientation == TDI_ISOMETRIC)
        rows += box.right - box.left - 1;
    else if (is_honeycomb(map) && map->staggers_x)
        rows *= 2;
    return (tdi_CellWalk){.map = map, .box = box, .rows = rows};
}

static void begin_row(tdi_CellWalk *walk, int row) {
    const tdi_Map *map = walk->map;
    tdi_CellBox box = walk->box;
    walk->x = box.left, walk->y = box.top + row;
    walk->step_x = 1, walk->cells_left = box.right - box.left;
    if (map->orientation == TDI_ORTHOGONAL) {
        if (map->draws_upwards)
            walk->y = box.bottom - 1 - row;
        if (map->draws_leftwards)
            walk->x = box.right - 1, walk->step_x = -1;
    } else if (map->orientation == TDI_ISOMETRIC) {
        int below = most(walk->y - (box.bottom - 1), 0);
        walk->x += below, walk->y -= below, walk->step_y = -1;
        walk->cells_left = least(box.right - walk->x, walk->y - box.top + 1);
    } else if (map->staggers_x) {
        walk->x += is_shifted(map, box.left) != (row & 1), walk->y = box.top + row / 2;
        walk->step_x = 2, walk->cells_left = (box.right - walk->x + 1) / 2;
    }
}

bool tdi_map_walk_next(tdi_CellWalk *walk) {
    walk->x += walk->step_x, walk->y += walk->step_y;
    while (!walk->cells_left) {
        if (walk->row == walk->rows)
            return false;
        begin_row(walk, walk->row++);
    }
    walk->cells_left--;
    return true;
}
