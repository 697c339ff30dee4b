// Natives for tile maps.
#include "host/script/vm/natives.h"

#include "sim/tilemap/access.h"

#include <inttypes.h>
#include <stdio.h>

// -1 with a message in the name of `call`, for what is no map.
static int tdi_lua_tilemap_layer_count(const td_World *world, const char *call, td_Entity map) {
    tdi_Tilemap tilemap;
    return tdi_tilemap_open(world, call, map, &tilemap) ? (int)tilemap.map->layers.count : -1;
}

static bool tdi_lua_tilemap_fill(td_World *world, td_Entity map, int layer, const td_CellRect *cells,
                                 uint32_t cell) {
    return td_tilemap_fill(world, map, layer, *cells, cell);
}

static bool tdi_lua_tilemap_cell_at(const td_World *world, td_Entity map, int layer, float x, float y,
                                    int *cell) {
    return td_tilemap_cell_at(world, map, layer, td_vec2(x, y), &cell[0], &cell[1]);
}

// Names some of a map's properties by their contents, in 40 bytes.
static void tdi_lua_tilemap_key(const td_World *world, td_Entity map, const td_Data *data, char *key) {
    tdi_Tilemap tilemap;
    if (tdi_tilemap_open(world, __func__, map, &tilemap))
        snprintf(key, 40, "%" PRIx64 ":%x", tilemap.hash,
                 (unsigned)((const char *)data - (const char *)tilemap.map));
}

TDI_NATIVES(tilemaps) = {
    TDI_NATIVE(bool, td_tilemap_info, const td_World *, td_Entity, td_TileMapInfo *),
    TDI_NATIVE(int, tdi_lua_tilemap_layer_count, const td_World *, const char *, td_Entity),
    TDI_NATIVE(int, td_tilemap_layer, const td_World *, td_Entity, const char *),
    TDI_NATIVE(bool, td_tilemap_layer_info, const td_World *, td_Entity, int, td_MapLayerInfo *),
    TDI_NATIVE(bool, td_tilemap_show, td_World *, td_Entity, int, bool),
    TDI_NATIVE(bool, td_tilemap_tile_info, const td_World *, td_Entity, uint32_t, td_MapTileInfo *),
    TDI_NATIVE(uint32_t, td_tilemap_tile, const td_World *, td_Entity, const char *, int),
    TDI_NATIVE(uint32_t, td_tilemap_tile_of_kind, const td_World *, td_Entity, const char *),
    TDI_NATIVE(uint32_t, td_tilemap_get, const td_World *, td_Entity, int, int, int),
    TDI_NATIVE(bool, td_tilemap_set, td_World *, td_Entity, int, int, int, uint32_t),
    TDI_NATIVE(bool, tdi_lua_tilemap_fill, td_World *, td_Entity, int, const td_CellRect *, uint32_t),
    TDI_NATIVE(bool, td_tilemap_reset, td_World *, td_Entity),
    TDI_NATIVE(bool, tdi_lua_tilemap_cell_at, const td_World *, td_Entity, int, float, float, int *),
    TDI_NATIVE(bool, td_tilemap_centre, const td_World *, td_Entity, int, int, int, td_Vec2 *),
    TDI_NATIVE(int, td_tilemap_find, const td_World *, td_Entity, const td_CellSearch *, td_FoundCell *, int),
    TDI_NATIVE(void, tdi_lua_tilemap_key, const td_World *, td_Entity, const td_Data *, char *),
    {0},
};
