// What is solid in a tile map, as links. The plane is cut into square blocks, and each is traced when it is
// first asked for. This is a cache: a block follows from the map and its edits alone.
//
// Measures are metres in the map's frame. Any thread may use a terrain.
#pragma once

#include "sim/physics/terrain/solids.h"

#define TDI_BLOCK_CELLS 16 // along a side, counted by the shorter side of a cell

// A link's number holds its block's place, which repeats every TDI_BLOCK_PERIOD, and its own in the block.
#define TDI_BLOCK_PERIOD 64
#define TDI_MAX_BLOCK_LINKS 4096

typedef struct tdi_Terrain tdi_Terrain;

typedef struct tdi_TerrainBlock {
    tdi_Form *form;
    uint32_t first_number;
    tdi_Solids solids;
    // The terrain's own.
    atomic_int references;
    uint64_t print, edits_print; // of the edits near it, and of all when those were last looked at
    bool is_used;
} tdi_TerrainBlock;

typedef struct tdi_BlockGrid {
    double side;
    tdi_CellBox blocks; // that may hold something. `top` is the least y here, too
    tdi_SolidReach reach;
} tdi_BlockGrid;

// Those that can fail do so, with a message, for a map beyond the limits and if memory runs out.

tdi_Terrain *tdi_terrain_create(td_Allocator *allocator);
// Null is ignored. Blocks that have been taken last until they are given back.
void tdi_terrain_destroy(tdi_Terrain *terrain);

bool tdi_terrain_grid(tdi_Terrain *terrain, const tdi_Tilemap *tilemap, tdi_BlockGrid *grid);

// Those of the grid's blocks that the bounds touch.
tdi_CellBox tdi_blocks_under(const tdi_BlockGrid *grid, tdi_Bounds bounds);

// Holds whatever is solid in those cells.
tdi_Bounds tdi_terrain_bounds(const tdi_Map *map, const tdi_BlockGrid *grid, tdi_CellBox cells);

// After tdi_terrain_grid() with the same map. It is the same block for as long as that is up to date.
tdi_TerrainBlock *tdi_terrain_take(tdi_Terrain *terrain, const tdi_Tilemap *tilemap, int x, int y);
void tdi_terrain_give_back(tdi_TerrainBlock *block);

bool tdi_block_holds(const tdi_TerrainBlock *block, const tdi_Map *map, td_Vec2 point);

// The bounds of some in the world, from a frame that is at `position`.
static inline tdi_Bounds tdi_bounds_within(tdi_Bounds bounds, td_Vec2 position, td_Vec2 axis) {
    const td_Vec2 half = td_vec2_scale(td_vec2_sub(bounds.max, bounds.min), 0.5f);
    const td_Vec2 middle = td_vec2_add(bounds.min, half);
    const float size = td_absf(position.x) + td_absf(position.y) + td_absf(middle.x) + td_absf(middle.y);
    const tdi_Convex box = {tdi_unturned(axis, td_vec2_sub(middle, position)), axis, half};
    return tdi_convex_bounds(&box, (size + half.x + half.y) * 1e-6f);
}
