// Where things lie on a map, as Tiled has it: in pixels, y-down, without layers' offsets unless it says so.
#pragma once

#include "base/assets/kinds/map.h"

typedef struct tdi_PixelBox {
    td_Vec2 low, high;
} tdi_PixelBox;

// `right` and `bottom` lie outside it.
typedef struct tdi_CellBox {
    int left, top, right, bottom;
} tdi_CellBox;

static inline bool tdi_cell_box_is_empty(tdi_CellBox box) {
    return box.left >= box.right || box.top >= box.bottom;
}

tdi_CellBox tdi_cell_box_meet(tdi_CellBox a, tdi_CellBox b);
tdi_CellBox tdi_cell_box_join(tdi_CellBox a, tdi_CellBox b);

// The chunk of a column or row, and the cells of a chunk.
static inline int tdi_chunk_of(int cell) {
    return (cell - (cell & (TDI_CHUNK_SIDE - 1))) / TDI_CHUNK_SIDE;
}

static inline tdi_CellBox tdi_chunk_box(int chunk_x, int chunk_y) {
    int x = chunk_x * TDI_CHUNK_SIDE, y = chunk_y * TDI_CHUNK_SIDE;
    return (tdi_CellBox){x, y, x + TDI_CHUNK_SIDE, y + TDI_CHUNK_SIDE};
}

static inline int tdi_place_in_chunk(int x, int y) {
    return (y & (TDI_CHUNK_SIDE - 1)) * TDI_CHUNK_SIDE + (x & (TDI_CHUNK_SIDE - 1));
}

static inline tdi_CellBox tdi_map_cells(const tdi_Map *map) {
    return (tdi_CellBox){map->left, map->top, map->left + map->width, map->top + map->height};
}

// What those cells of the grid cover. With tdi_map_cells() it is the map's bounds.
tdi_PixelBox tdi_map_bounds(const tdi_Map *map, tdi_CellBox cells);

// What tmxrasterizer 1.8 paints: the size of the map's bounds, grown for the offsets of all its layers.
tdi_PixelBox tdi_map_picture_bounds(const tdi_Map *map);

// The size and the top left corner of the box round a cell.
td_Vec2 tdi_map_cell_size(const tdi_Map *map);
td_Vec2 tdi_map_cell_corner(const tdi_Map *map, int x, int y);

// A cell's square, diamond or hexagon, clockwise on the screen and from its corner. Returns 4 or 6.
int tdi_map_cell_outline(const tdi_Map *map, td_Vec2 points[6]);

// The cell that holds a pixel, whether or not the map reaches that far.
void tdi_map_cell_at(const tdi_Map *map, td_Vec2 pixel, int *x, int *y);

// From objects' coordinates to pixels. Only an isometric map changes them.
td_Affine tdi_map_object_space(const tdi_Map *map);

// Holds the picture of any tile however it is flipped, from its cell's corner. It reads every tile.
tdi_PixelBox tdi_map_overhang(const tdi_Map *map);

// Holds every cell whose `overhang` meets `pixels`, and some more. It is not limited to the map.
tdi_CellBox tdi_map_cells_showing(const tdi_Map *map, tdi_PixelBox pixels, tdi_PixelBox overhang);

// Visits the cells of a box in the order in which they are drawn:
//     for (tdi_CellWalk walk = tdi_map_walk(map, box); tdi_map_walk_next(&walk);) ... walk.x, walk.y
typedef struct tdi_CellWalk {
    int x, y;
    const tdi_Map *map;
    tdi_CellBox box;
    int row, rows, cells_left, step_x, step_y;
} tdi_CellWalk;

tdi_CellWalk tdi_map_walk(const tdi_Map *map, tdi_CellBox box);
bool tdi_map_walk_next(tdi_CellWalk *walk);

// What an animated tile shows after that long; any other tile shows itself.
const tdi_MapTile *tdi_map_frame(const tdi_Map *map, const tdi_MapTile *tile, uint64_t milliseconds);

// These take the picture of `shown`, from <0, 0> at its top left to <1, 1>, to pixels. `shown` is the tile or
// its frame, and only the flags of `cell` count.

// From the cell's corner.
td_Affine tdi_map_cell_quad(const tdi_Map *map, const tdi_MapTile *tile, const tdi_MapTile *shown,
                            uint32_t cell);

// Drawn in a box of that size, from the box's top left corner.
td_Affine tdi_map_tile_quad(const tdi_Map *map, const tdi_MapTile *shown, uint32_t cell, td_Vec2 size);

// A tile object, on the map. A size of zero is that of its tile.
td_Affine tdi_map_object_quad(const tdi_Map *map, const tdi_MapShape *object, const tdi_MapTile *shown);

// A turn that is clockwise on the screen, and exact for quarter turns.
td_Affine tdi_map_turn(float degrees);
