// Tiled does not place each cell by itself. It steps from cell to cell in whole pixels, starting at the
// corner of what it paints, so on a grid with odd measures its cells drift from their true places by how it
// started.
#include "host/preview/map_raster.h"

#include <math.h>

#define BOUNDS_STEP 16 // cells

typedef struct Extent {
    tdi_CellBox cells;
    double largest;   // side of a tile
    tdi_Point offset; // the most rightwards and downwards
} Extent;

static void include_tileset(const tdi_Map *map, uint32_t index, Extent *extent) {
    td_Vec2 offset = TDI_SLICE_AT(tdi_Tileset, map, map->tilesets)[index].offset;
    extent->offset = (tdi_Point){fmax(extent->offset.x, offset.x), fmax(extent->offset.y, offset.y)};
    const tdi_MapTile *tiles = TDI_SLICE_AT(tdi_MapTile, map, map->tiles);
    for (const tdi_MapTile *tile = tiles; tile < tiles + map->tiles.count; tile++)
        if (tile->tileset == index)
            extent->largest = fmax(extent->largest, fmax(tile->width, tile->height));
}

// The top left corner of what Tiled paints for a layer: its cells, and room for their tiles to overhang.
static tdi_Point starting_corner(const tdi_Map *map, const tdi_MapLayer *layer) {
    Extent extent = {0};
    td_BitSet seen = td_bit_set(td_system_allocator());
    const tdi_MapChunk *chunks = TDI_SLICE_AT(tdi_MapChunk, map, layer->chunks);
    for (const tdi_MapChunk *chunk = chunks; chunk < chunks + layer->chunks.count; chunk++)
        for (int i = 0; i < TDI_CHUNK_CELLS; i++) {
            const tdi_MapTile *tile = tdi_map_tile(map, TDI_SLICE_AT(uint32_t, map, chunk->cells)[i]);
            if (!tile)
                continue;
            int x = (chunk->x * TDI_CHUNK_SIDE + i % TDI_CHUNK_SIDE) & -BOUNDS_STEP;
            int y = (chunk->y * TDI_CHUNK_SIDE + i / TDI_CHUNK_SIDE) & -BOUNDS_STEP;
            extent.cells =
                tdi_cell_box_join(extent.cells, (tdi_CellBox){x, y, x + BOUNDS_STEP, y + BOUNDS_STEP});
            if (!td_bit_set_has(&seen, (int)tile->tileset) && td_bit_set_add(&seen, (int)tile->tileset))
                include_tileset(map, tile->tileset, &extent);
        }
    td_bit_set_free(&seen);
    td_Vec2 low = tdi_map_bounds(map, extent.cells).low;
    return (tdi_Point){low.x - extent.offset.x - extent.largest + map->tile_width, low.y - extent.offset.y};
}

static tdi_Drift isometric_drift(const tdi_Map *map, tdi_Point start) {
    double width = map->tile_width, height = map->tile_height, apex = tdi_map_object_space(map).origin.x;
    double half = floor(width / 2), right = (start.x - apex) / width, down = start.y / height;
    double x = floor(down + right), y = floor(down - right), left = (x - y) * width / 2 + apex - half;
    bool is_high = (x + y) * height / 2 + height - start.y > floor(height / 2),
         is_left = start.x - left < half;
    tdi_Drift drift = {.is_needed = true, .line = (int)(x - y), .step = width};
    if (is_high) {
        drift.line += is_left ? -1 : 1;
        left += is_left ? -half : half;
        drift.down = map->tile_height % 2 ? 0.5 : 0;
    }
    drift.lefts[0] = trunc(left);
    drift.lefts[1] = is_high != is_left ? trunc(left - half) + width : trunc(left + half);
    return drift;
}

// Tiled takes the hexagon whose centre is nearest.
static int nearest_column(const tdi_Map *map, tdi_Point point) {
    td_Vec2 size = tdi_map_cell_size(map);
    int near_x, near_y, column = 0;
    tdi_map_cell_at(map, td_vec2((float)point.x, (float)point.y), &near_x, &near_y);
    double least = INFINITY;
    for (int i = 0; i < 9; i++) {
        td_Vec2 corner = tdi_map_cell_corner(map, near_x + i / 3 - 1, near_y + i % 3 - 1);
        double distance = hypot(corner.x + size.x / 2 - 1 - point.x, corner.y + size.y / 2 - point.y);
        if (distance < least)
            least = distance, column = near_x + i / 3 - 1;
    }
    return column;
}

static tdi_Drift hexagonal_drift(const tdi_Map *map, tdi_Point start) {
    double pitch = tdi_map_cell_corner(map, 1, 0).x;
    int column = nearest_column(map, start);
    column -= start.x - column * pitch < pitch - map->hex_side;
    double step = (double)tdi_map_cell_size(map).x + map->hex_side;
    bool is_shifted = (column & 1) != (map->staggers_even != 0);
    return (tdi_Drift){true,
                       column,
                       {column * pitch, is_shifted ? (column - 1) * pitch + step : (column + 1) * pitch},
                       step};
}

tdi_Drift tdi_drift_of(const tdi_Map *map, const tdi_MapLayer *layer) {
    if (map->orientation == TDI_ISOMETRIC && (map->tile_width | map->tile_height) & 1)
        return isometric_drift(map, starting_corner(map, layer));
    if (map->orientation == TDI_HEXAGONAL && map->staggers_x && map->hex_side & 1)
        return hexagonal_drift(map, starting_corner(map, layer));
    return (tdi_Drift){0};
}

tdi_Point tdi_drifted_corner(const tdi_Map *map, const tdi_Drift *drift, int x, int y) {
    td_Vec2 corner = tdi_map_cell_corner(map, x, y);
    if (!drift->is_needed)
        return (tdi_Point){corner.x, corner.y};
    double lines = (double)(map->orientation == TDI_ISOMETRIC ? x - y : x) - drift->line,
           pairs = floor(lines / 2);
    return (tdi_Point){drift->lefts[lines != 2 * pairs] + pairs * drift->step, corner.y + drift->down};
}
