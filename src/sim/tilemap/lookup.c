// The public calls that describe a map and find things in it.
#include "base/core/check.h"
#include "sim/tilemap/access.h"

static const tdi_MapTile *tile_at(const tdi_Map *map, int index) {
    return TDI_SLICE_AT(tdi_MapTile, map, map->tiles) + index;
}

static const char *layer_name(const void *user, int index) {
    return tdi_map_text(user, tdi_map_layer(user, index)->name);
}

static const char *tileset_name(const void *user, int index) {
    const tdi_Map *map = user;
    return tdi_map_text(map, TDI_SLICE_AT(tdi_Tileset, map, map->tilesets)[index].name);
}

static const char *tile_kind(const void *user, int index) {
    const tdi_Slice kind = tile_at(user, index)->kind_name;
    return kind.count ? tdi_map_text(user, kind) : NULL;
}

bool td_tilemap_info(const td_World *world, td_Entity map, td_TileMapInfo *info) {
    static const char *const orientations[] = {"orthogonal", "isometric", "staggered", "hexagonal"};
    tdi_Tilemap tilemap;
    if (!TDI_GIVEN(info) || !tdi_tilemap_open(world, __func__, map, &tilemap))
        return false;
    const tdi_Map *cooked = tilemap.map;
    const tdi_CellBox box = tdi_tilemap_reach(&tilemap);
    const tdi_PixelBox pixels = tdi_map_bounds(cooked, box);
    const td_Vec2 size = tdi_map_cell_size(cooked);
    const float scale = cooked->pixels_per_metre;
    *info = (td_TileMapInfo){orientations[cooked->orientation],
                             tdi_map_text(cooked, cooked->kind_name),
                             tdi_map_properties(cooked, cooked->properties),
                             {box.left, box.top, box.right - box.left, box.bottom - box.top},
                             {size.x / scale, size.y / scale},
                             {pixels.low.x / scale, 0 - pixels.high.y / scale},
                             {pixels.high.x / scale, 0 - pixels.low.y / scale},
                             (int32_t)cooked->layers.count,
                             cooked->is_infinite};
    return true;
}

int td_tilemap_layer(const td_World *world, td_Entity map, const char *name) {
    tdi_Tilemap tilemap;
    if (!TDI_GIVEN(name) || !tdi_tilemap_open(world, __func__, map, &tilemap))
        return -1;
    const int count = (int)tilemap.map->layers.count;
    for (int i = 0; i < count; i++)
        if (strcmp(layer_name(tilemap.map, i), name) == 0)
            return i;
    for (int i = 0; i < count; i++) {
        const char *last = strrchr(layer_name(tilemap.map, i), '/');
        if (last && strcmp(last + 1, name) == 0)
            return i;
    }
    td_error_set("the map has no layer '%s'", name);
    tdi_error_add_choices_from(name, layer_name, tilemap.map, count);
    return -1;
}

bool td_tilemap_layer_info(const td_World *world, td_Entity map, int layer, td_MapLayerInfo *info) {
    tdi_Tilemap tilemap;
    if (!TDI_GIVEN(info) || !tdi_tilemap_open(world, __func__, map, &tilemap) ||
        !tdi_tilemap_check_layer(world, __func__, &tilemap, layer, 0))
        return false;
    const tdi_MapLayer *found = tdi_map_layer(tilemap.map, layer);
    *info = (td_MapLayerInfo){layer_name(tilemap.map, layer),
                              tdi_map_text(tilemap.map, found->kind_name),
                              tdi_map_properties(tilemap.map, found->properties),
                              tdi_layer_depth(td_get(world, map, TD_TILE_MAP), found),
                              found->kind == TDI_LAYER_TILES,
                              tdi_tilemap_shows(&tilemap, layer)};
    return true;
}

static int64_t id_of(const tdi_Map *map, const tdi_MapTile *tile) {
    return (int64_t)tile->number - TDI_SLICE_AT(tdi_Tileset, map, map->tilesets)[tile->tileset].first_number;
}

bool td_tilemap_tile_info(const td_World *world, td_Entity map, uint32_t cell, td_MapTileInfo *info) {
    tdi_Tilemap tilemap;
    if (!TDI_GIVEN(info) || !tdi_tilemap_open(world, __func__, map, &tilemap))
        return false;
    const tdi_MapTile *tile = tdi_map_tile(tilemap.map, cell);
    if (!tile)
        return td_error_set("the map has no tile %u", cell & TD_CELL_TILE);
    *info = (td_MapTileInfo){
        tileset_name(tilemap.map, (int)tile->tileset), tdi_map_text(tilemap.map, tile->kind_name),
        tdi_map_properties(tilemap.map, tile->properties), (int32_t)id_of(tilemap.map, tile)};
    return true;
}

uint32_t td_tilemap_tile(const td_World *world, td_Entity map, const char *tileset, int id) {
    tdi_Tilemap tilemap;
    if (!TDI_GIVEN(tileset) || !tdi_tilemap_open(world, __func__, map, &tilemap))
        return 0;
    const tdi_Map *cooked = tilemap.map;
    for (uint32_t i = 0; i < cooked->tilesets.count; i++) {
        if (strcmp(tileset_name(cooked, (int)i), tileset) != 0)
            continue;
        const uint32_t first = TDI_SLICE_AT(tdi_Tileset, cooked, cooked->tilesets)[i].first_number;
        const tdi_MapTile *tile = tdi_map_tile(cooked, first + (uint32_t)id);
        if (tile && tile->tileset == i && id_of(cooked, tile) == id)
            return tile->number;
        return td_error_set("the tileset '%s' has no tile with the id %d", tileset, id);
    }
    td_error_set("the map has no tileset '%s'", tileset);
    return tdi_error_add_choices_from(tileset, tileset_name, cooked, (int)cooked->tilesets.count);
}

uint32_t td_tilemap_tile_of_kind(const td_World *world, td_Entity map, const char *kind) {
    tdi_Tilemap tilemap;
    if (!TDI_GIVEN(kind) || !tdi_tilemap_open(world, __func__, map, &tilemap))
        return 0;
    const int count = (int)tilemap.map->tiles.count;
    for (int i = 0; i < count; i++)
        if (tile_kind(tilemap.map, i) && strcmp(tile_kind(tilemap.map, i), kind) == 0)
            return tile_at(tilemap.map, i)->number;
    td_error_set("the map has no tile of the class '%s'", kind);
    return tdi_error_add_choices_from(kind, tile_kind, tilemap.map, count);
}

// ---- Finding cells

#define VERDICTS 256

typedef struct Finding {
    const tdi_Tilemap *tilemap;
    const td_CellSearch *search;
    tdi_CellBox box;
    td_FoundCell *found;
    int capacity, count;
    uint32_t verdicts[VERDICTS]; // on the tiles met lately: a number, with the top bit if it is wanted
} Finding;

static bool is_such(const tdi_Map *map, const tdi_MapTile *tile, const td_CellSearch *search) {
    if (!tile || (search->kind && strcmp(tdi_map_text(map, tile->kind_name), search->kind) != 0))
        return false;
    const td_Data *value =
        search->property ? td_data_member(tdi_map_properties(map, tile->properties), search->property) : NULL;
    return !search->property || (value && td_data_bool(value, true));
}

static bool is_wanted(Finding *finding, uint32_t number) {
    const tdi_Map *map = finding->tilemap->map;
    uint32_t *verdict = &finding->verdicts[number % VERDICTS];
    if ((*verdict & TD_CELL_TILE) != number)
        *verdict = number | (uint32_t)is_such(map, tdi_map_tile(map, number), finding->search) << 31;
    return *verdict >> 31;
}

static void search_chunk(Finding *finding, int layer, int chunk_x, int chunk_y) {
    const tdi_CellBox part = tdi_cell_box_meet(finding->box, tdi_chunk_box(chunk_x, chunk_y));
    uint32_t room[TDI_CHUNK_CELLS];
    const uint32_t *cells = tdi_tilemap_chunk(finding->tilemap, layer, chunk_x, chunk_y, room);
    for (int y = part.top; cells && y < part.bottom; y++)
        for (int x = part.left; x < part.right; x++) {
            const uint32_t cell = cells[tdi_place_in_chunk(x, y)];
            if (!(cell & TD_CELL_TILE) || !is_wanted(finding, cell & TD_CELL_TILE) ||
                finding->count == INT32_MAX)
                continue;
            if (finding->count < finding->capacity)
                finding->found[finding->count] = (td_FoundCell){layer, x, y, cell};
            finding->count++;
        }
}

int td_tilemap_find(const td_World *world, td_Entity map, const td_CellSearch *search, td_FoundCell *found,
                    int capacity) {
    tdi_Tilemap tilemap;
    Finding finding = {&tilemap, search, .found = found, .capacity = capacity};
    if (!TDI_GIVEN(search) || (capacity > 0 && !TDI_GIVEN(found)) ||
        !tdi_tilemap_open(world, __func__, map, &tilemap) ||
        !tdi_tilemap_check_layer(world, __func__, &tilemap, search->layer, -1) ||
        !tdi_tilemap_check_cells(world, __func__, &tilemap, search->within, &finding.box))
        return -1;
    if (!memcmp(&search->within, &(td_CellRect){0}, sizeof(td_CellRect)))
        finding.box = tdi_tilemap_reach(&tilemap);
    for (int layer = 0; layer < (int)tilemap.map->layers.count; layer++) {
        tdi_ChunkWalk walk = tdi_tilemap_walk(&tilemap, layer, finding.box);
        while ((search->layer < 0 || search->layer == layer) && tdi_chunk_walk_next(&walk))
            search_chunk(&finding, layer, walk.x, walk.y);
    }
    return finding.count;
}
