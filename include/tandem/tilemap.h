// Tile maps. See docs/tilemaps.md.
#pragma once

#include "tandem/collections.h"
#include "tandem/data.h"
#include "tandem/maths.h"
#include "tandem/string_id.h"

/// The component TD_TILE_MAP. Tiled's origin, the top left corner of a finite map, lies on the entity. It is
/// solid with a TD_COLLIDER of the shape TD_COLLIDER_MAP.
typedef struct td_TileMap {
    td_Asset map;
    int32_t layer;  ///< added to the depth of each of the map's layers
    float parallax; ///< how much of its layers' parallax is shown; default 1
    td_Colour tint; ///< default white
} td_TileMap;

/// With the defaults otherwise.
static inline td_TileMap td_tilemap(td_Asset map) {
    return (td_TileMap){map, 0, 1, {1, 1, 1, 1}};
}

/// The component TD_MAP_OBJECT: what an entity was in its map. Its sprite or shape is drawn accordingly.
typedef struct td_MapObject {
    td_Text name;
    td_StringId kind; ///< its class, or type
    td_Vec2 size;     ///< in metres
    uint32_t id;      ///< as Tiled shows it
    uint32_t order;   ///< in its layer, from 0: of two at one depth, the later covers the earlier
    td_Entity map;    ///< the one with the TD_TILE_MAP
    td_Vec2 parallax; ///< of its layer; default <1, 1>, for none
} td_MapObject;

// The calls below take an entity with a TD_TILE_MAP. A system needs that in `reads`; to edit, it must run
// alone or have it in `writes`. Cells and tiles are numbered as Tiled shows them: x runs right and y down.
// Layers count from 0, the lowest. Text and data that they give last until the tick or the frame ends.

/// A cell holds 0, or a tile's number in its map with any of these flags.
#define TD_CELL_FLIP_X 0x80000000u
#define TD_CELL_FLIP_Y 0x40000000u
#define TD_CELL_DIAGONAL 0x20000000u ///< swaps x and y first; on a hexagonal map, turns by 60 degrees
#define TD_CELL_TURN 0x10000000u     ///< on a hexagonal map, turns by 120 degrees
#define TD_CELL_TILE 0x0fffffffu     ///< the bits of the number

#define TD_MAX_FILL (1 << 26) ///< cells in one td_tilemap_fill()

typedef struct td_CellRect {
    int32_t x, y, width, height;
} td_CellRect;

typedef struct td_TileMapInfo {
    const char *orientation; ///< "orthogonal", "isometric", "staggered" or "hexagonal"
    const char *kind;        ///< its class, or ""
    const td_Data *properties;
    td_CellRect cells; ///< an infinite map's grow with its edits
    td_Vec2 cell_size; ///< in metres
    td_Vec2 low, high; ///< the corners of those cells' bounds, in metres from the entity
    int32_t layer_count;
    bool is_infinite;
} td_TileMapInfo;

TD_API bool td_tilemap_info(const td_World *world, td_Entity map, td_TileMapInfo *info);

typedef struct td_MapLayerInfo {
    const char *name; ///< after those of its groups, as in "far/hills"
    const char *kind; ///< its class, or ""
    const td_Data *properties;
    int32_t depth;  ///< among the layers of sprites and shapes
    bool has_cells; ///< false for a layer of objects or an image
    bool is_visible;
} td_MapLayerInfo;

/// The first layer of that name, with or without its groups; or -1 and a message that lists them.
TD_API int td_tilemap_layer(const td_World *world, td_Entity map, const char *name);
TD_API bool td_tilemap_layer_info(const td_World *world, td_Entity map, int layer, td_MapLayerInfo *info);

/// Shows or hides a layer of tiles or an image. It stays as solid as it was.
TD_API bool td_tilemap_show(td_World *world, td_Entity map, int layer, bool is_visible);

typedef struct td_MapTileInfo {
    const char *tileset;
    const char *kind; ///< its class, or ""
    const td_Data *properties;
    int32_t id; ///< in its tileset
} td_MapTileInfo;

/// False for an empty cell, and for a tile that the map lacks.
TD_API bool td_tilemap_tile_info(const td_World *world, td_Entity map, uint32_t cell, td_MapTileInfo *info);

/// The number of a tile, which changes when an earlier tileset grows: ask for it, and do not keep it. 0 and a
/// message if the map has none such.
TD_API uint32_t td_tilemap_tile(const td_World *world, td_Entity map, const char *tileset, int id);
/// The same for the first tile of a class.
TD_API uint32_t td_tilemap_tile_of_kind(const td_World *world, td_Entity map, const char *kind);

/// 0 for an empty cell, and outside the map.
TD_API uint32_t td_tilemap_get(const td_World *world, td_Entity map, int layer, int x, int y);

/// Cells outside the map are left out. An infinite one reaches 2^20 cells each way.
TD_API bool td_tilemap_set(td_World *world, td_Entity map, int layer, int x, int y, uint32_t cell);
TD_API bool td_tilemap_fill(td_World *world, td_Entity map, int layer, td_CellRect cells, uint32_t cell);

/// Takes back all edits, and shows and hides layers as the file does.
TD_API bool td_tilemap_reset(td_World *world, td_Entity map);

/// The cell at a point in the world, and a cell's centre there. They count the offset of `layer`, or with -1
/// none, and they read the entity's td_world_transform().
TD_API bool td_tilemap_cell_at(const td_World *world, td_Entity map, int layer, td_Vec2 point, int *x,
                               int *y);
TD_API bool td_tilemap_centre(const td_World *world, td_Entity map, int layer, int x, int y, td_Vec2 *point);

typedef struct td_CellSearch {
    int32_t layer;        ///< or -1 for all
    const char *kind;     ///< the class of the tile; null for any
    const char *property; ///< that the tile has, and that is not false; null for any
    td_CellRect within;   ///< all zero for the whole map
} td_CellSearch;

typedef struct td_FoundCell {
    int32_t layer, x, y;
    uint32_t cell;
} td_FoundCell;

/// Writes up to `capacity` of the cells that hold such a tile, in a fixed order. Returns how many there are,
/// or -1.
TD_API int td_tilemap_find(const td_World *world, td_Entity map, const td_CellSearch *search,
                           td_FoundCell *found, int capacity);
