// A tile map. Measures are in pixels, y-down, as Tiled has them. Every slice counts from the tdi_Map.
#pragma once

#include "base/assets/kinds/tree.h"
#include "tandem/maths.h"

#define TDI_MAP_VERSION 1
#define TDI_CHUNK_SIDE 32
#define TDI_CHUNK_CELLS (TDI_CHUNK_SIDE * TDI_CHUNK_SIDE)

// What a loaded map keeps within.
#define TDI_MAX_MAP_REACH (1 << 20) // cells from the origin, either way
#define TDI_MAX_TILE_SIDE 16384     // pixels, of the grid
#define TDI_MAX_MAP_MEASURE 1e9f    // of any float in it, either way
#define TDI_MAX_MAP_LAYERS 4096

// A cell is 0, or a tile's number in the map with these flags, all as in Tiled. The map may lack that tile.
#define TDI_CELL_FLIP_X 0x80000000u
#define TDI_CELL_FLIP_Y 0x40000000u
#define TDI_CELL_DIAGONAL 0x20000000u // on a hexagonal map: turned by 60 degrees
#define TDI_CELL_TURN_120 0x10000000u // on a hexagonal map
#define TDI_CELL_NUMBER 0x0fffffffu

typedef enum tdi_Orientation {
    TDI_ORTHOGONAL,
    TDI_ISOMETRIC,
    TDI_STAGGERED,
    TDI_HEXAGONAL
} tdi_Orientation;

typedef enum tdi_MapShapeKind {
    TDI_MAP_RECTANGLE,
    TDI_MAP_ELLIPSE,
    TDI_MAP_CAPSULE,
    TDI_MAP_POINT,
    TDI_MAP_POLYGON,
    TDI_MAP_POLYLINE,
    TDI_MAP_TEXT,
    TDI_MAP_TILE,
} tdi_MapShapeKind;

// What an object has from a template in XML. Only a picture that is to match tmxrasterizer's needs to know.
enum {
    TDI_BORROWED_KIND = 1,
    TDI_BORROWED_SIZE = 2,
    TDI_BORROWED_ANGLE = 4,
    TDI_BORROWED_VISIBILITY = 8
};

// An object of a layer, or a collision shape of a tile, where it counts from the tile's top left corner.
typedef struct tdi_MapShape {
    uint32_t kind; // tdi_MapShapeKind
    uint32_t id, cell, is_visible;
    td_Vec2 position, size;
    float degrees; // clockwise, round `position`
    uint32_t is_one_way;
    float opacity;
    uint32_t borrowed;   // TDI_BORROWED_ flags
    tdi_Slice points;    // td_Vec2, from `position`
    tdi_Slice kind_name; // text: its class
    tdi_Slice text;
    tdi_Slice properties; // of a collision shape: a tree, or empty. An object's are in the scene
    // The file's own digits, which may be anything. They matter only to that same picture.
    double exact_position[2], exact_size[2];
} tdi_MapShape;

typedef struct tdi_TileFrame {
    uint32_t number, milliseconds;
} tdi_TileFrame;

typedef struct tdi_MapTile {
    td_Asset image;
    uint32_t number, tileset;
    uint16_t x, y, width, height; // in the image
    tdi_Slice frames;             // tdi_TileFrame
    tdi_Slice shapes;             // tdi_MapShape
    tdi_Slice kind_name;          // text: its class
    tdi_Slice properties;         // a tree, or empty
} tdi_MapTile;

typedef struct tdi_Tileset {
    tdi_Slice name;
    uint32_t first_number;
    uint8_t fits_grid, keeps_aspect; // Tiled's render size and fill mode
    uint8_t spare[2];
    td_Vec2 offset;
    td_Vec2 anchor; // of its tile objects, from their top left corner, 0 to 1
} tdi_Tileset;

typedef struct tdi_MapChunk {
    int32_t x, y;    // in chunks
    tdi_Slice cells; // TDI_CHUNK_CELLS of uint32_t, row by row; equal chunks share them
} tdi_MapChunk;

typedef enum tdi_MapLayerKind {
    TDI_LAYER_TILES,
    TDI_LAYER_IMAGE,
    TDI_LAYER_OBJECTS
} tdi_MapLayerKind;

// Groups are gone: each layer has their offset, parallax, tint, opacity and visibility folded in.
typedef struct tdi_MapLayer {
    tdi_Slice name; // with those of its groups, as in "far/hills"
    uint32_t kind;  // tdi_MapLayerKind
    int32_t depth;  // as a sprite's layer: its index, unless a property says otherwise
    uint8_t is_visible, repeats_x, repeats_y, is_sorted_by_y;
    float opacity;
    td_Vec2 offset, parallax;
    td_Colour tint;
    td_Colour colour; // of an object layer's outlines
    td_Asset image;
    td_Vec2 image_size;
    tdi_Slice chunks;     // tdi_MapChunk: those that hold a tile, by y and then x
    tdi_Slice objects;    // tdi_MapShape, in the order of drawing. A game has entities in their place
    tdi_Slice kind_name;  // text: its class
    tdi_Slice properties; // a tree, or empty; with those of its groups
} tdi_MapLayer;

typedef struct tdi_Map {
    uint32_t version;
    uint8_t orientation; // tdi_Orientation
    uint8_t is_infinite, draws_leftwards, draws_upwards, staggers_x, staggers_even;
    uint8_t is_from_json; // only a picture that is to match tmxrasterizer's needs to know
    uint8_t spare;
    int32_t tile_width, tile_height, hex_side;
    int32_t left, top, width, height; // in cells; for an infinite map, the bounds that Tiled gives it
    float pixels_per_metre;
    int32_t origin_rows; // an isometric map's cell 0, 0 has its top corner this many half tiles to the right
    td_Vec2 parallax_origin;
    td_Colour background;
    tdi_Slice tilesets;   // tdi_Tileset
    tdi_Slice tiles;      // tdi_MapTile, by rising number
    tdi_Slice layers;     // tdi_MapLayer, from the lowest
    tdi_Slice kind_name;  // text: its class
    tdi_Slice properties; // a tree, or empty
} tdi_Map;

// The note of a map's entry.
typedef struct tdi_MapNote {
    // Of all that bodies can meet. The world holds it, so it stays the same when files move.
    uint64_t ground_hash;
    uint8_t spare[TDI_ASSET_NOTE_SIZE - sizeof(uint64_t)];
} tdi_MapNote;

static inline const tdi_MapNote *tdi_map_note(const tdi_AssetEntry *entry) {
    return (const tdi_MapNote *)entry->note;
}

// Null if the map has no such tile. Flags are ignored.
const tdi_MapTile *tdi_map_tile(const tdi_Map *map, uint32_t cell);
const tdi_MapTile *tdi_map_tile_among(const tdi_MapTile *tiles, uint32_t count, uint32_t cell);

// Null for a chunk without tiles.
const uint32_t *tdi_map_chunk(const tdi_Map *map, const tdi_MapLayer *layer, int chunk_x, int chunk_y);

extern const tdi_AssetLoader tdi_map_loader;
