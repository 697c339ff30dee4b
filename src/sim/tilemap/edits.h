// What a game has changed in a map: a hidden column that comes with TD_TILE_MAP, so access to that covers it.
//
// It names layers and tilesets by keys made from their names, and tiles by their ids in their tilesets. So it
// means the same in any later version of the map, and nothing is converted when one is swapped in. A save may
// be damaged, so readers trust nothing in it.
#pragma once

#include "base/assets/kinds/map_layout.h"
#include "sim/world/world.h"
#include "tandem/tilemap.h"

// Cells that follow each other in a chunk, and hold one tile.
typedef struct tdi_TileRun {
    int16_t chunk_y, chunk_x;
    uint32_t layer;
    uint16_t first, count;
    uint32_t tileset; // 0 for empty cells
    uint32_t tile;    // its id, and the cell's flags
} tdi_TileRun;

typedef struct tdi_LayerShowing {
    uint32_t layer, is_visible;
} tdi_LayerShowing;

typedef struct tdi_TileEdits {
    td_Asset map;      // they count only while the entity shows this one
    uint64_t print;    // of the runs
    td_List runs;      // tdi_TileRun, in the order of its first four members
    td_List showings;  // tdi_LayerShowing
    tdi_CellBox reach; // holds all the runs
    // For physics, which wakes what sleeps there.
    tdi_CellBox disturbed; // since its last step
    uint64_t settled;      // the hash of the ground that its last step met
} tdi_TileEdits;

// A map with its edits. It lasts as long as its asset, and until the entity's table changes.
typedef struct tdi_Tilemap {
    const tdi_Map *map;
    const tdi_TileEdits *edits; // never null
    uint64_t hash;              // of the asset
} tdi_Tilemap;

static inline td_Type tdi_tile_edits_type(const td_World *world) {
    return tdi_type(world, TD_TILE_MAP)->companion->id;
}

// `edits` may be null.
tdi_Tilemap tdi_tilemap(const tdi_Asset *asset, const tdi_TileEdits *edits);

static inline const tdi_MapLayer *tdi_map_layer(const tdi_Map *map, int layer) {
    return TDI_SLICE_AT(tdi_MapLayer, map, map->layers) + layer;
}

static inline const td_Data *tdi_map_properties(const tdi_Map *map, tdi_Slice properties) {
    return properties.count ? tdi_tree_root(TDI_SLICE_AT(char, map, properties)) : NULL;
}

static inline int32_t tdi_layer_depth(const td_TileMap *component, const tdi_MapLayer *layer) {
    const int64_t depth = (int64_t)component->layer + layer->depth;
    return (int32_t)(depth < INT32_MIN ? INT32_MIN : depth > INT32_MAX ? INT32_MAX : depth);
}

// Holds every cell that has a tile.
tdi_CellBox tdi_tilemap_reach(const tdi_Tilemap *tilemap);

bool tdi_tilemap_shows(const tdi_Tilemap *tilemap, int layer);

uint32_t tdi_tilemap_cell(const tdi_Tilemap *tilemap, int layer, int x, int y);

// The cells of a chunk, in the asset or in `room`. Null where it is known to have no tiles.
const uint32_t *tdi_tilemap_chunk(const tdi_Tilemap *tilemap, int layer, int chunk_x, int chunk_y,
                                  uint32_t room[TDI_CHUNK_CELLS]);

// Visits the chunks of a box that may have tiles, row by row, and takes no time over the rest.
typedef struct tdi_ChunkWalk {
    int x, y;
    const tdi_Tilemap *tilemap;
    int layer;
    tdi_CellBox chunks;
} tdi_ChunkWalk;

tdi_ChunkWalk tdi_tilemap_walk(const tdi_Tilemap *tilemap, int layer, tdi_CellBox cells);
bool tdi_chunk_walk_next(tdi_ChunkWalk *walk);

// A hash of the edits of those cells, of one layer or with -1 of all. 0 without any.
uint64_t tdi_tilemap_print(const tdi_Tilemap *tilemap, int layer, tdi_CellBox cells);

// `tilemap` has these `edits`. The box is within the map's limits, and the cell's tile is one of its own.
bool tdi_tilemap_fill(td_World *world, const tdi_Tilemap *tilemap, tdi_TileEdits *edits, int layer,
                      tdi_CellBox box, uint32_t cell);
bool tdi_tilemap_show(td_World *world, const tdi_Tilemap *tilemap, tdi_TileEdits *edits, int layer,
                      bool is_visible);

// ---- For the two files behind those

// Never 0. Namesakes are told apart by their order.
uint32_t tdi_layer_key(const tdi_Map *map, int layer);
uint32_t tdi_tileset_key(const tdi_Map *map, int tileset);

// The place of the first run that is not before those of that chunk and layer.
int tdi_runs_find(const td_List *runs, int chunk_x, int chunk_y, uint32_t layer);

static inline bool tdi_run_is_in(const tdi_TileRun *run, int chunk_x, int chunk_y, uint32_t layer) {
    return run->chunk_x == chunk_x && run->chunk_y == chunk_y && run->layer == layer;
}

uint64_t tdi_run_print(const tdi_TileRun *run);
