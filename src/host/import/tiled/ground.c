// The hash of a map's note. Cooked properties name their files and lines, so the bytes' own hash will not do.
#include "host/cook/hash.h"
#include "host/import/tiled/import.h"

// Of the members from `first` up to, but not with, `end`.
#define HASH_MEMBERS(hash, record, first, end) \
    tdi_cook_hash(hash, &(record)->first,      \
                  (size_t)((const char *)&(record)->end - (const char *)&(record)->first))

static uint64_t hash_array(uint64_t hash, const tdi_Map *map, tdi_Slice slice, size_t item_size) {
    return tdi_cook_hash(hash, TDI_SLICE_AT(char, map, slice), slice.count * item_size);
}

static uint64_t hash_switches(uint64_t hash, const tdi_Map *map, tdi_Slice properties) {
    const td_Data *record = properties.count ? tdi_tree_root(TDI_SLICE_AT(char, map, properties)) : NULL;
    for (int i = 0; i < td_data_count(record); i++) {
        const td_Data *member = td_data_at(record, i);
        if (td_data_kind(member) == TD_DATA_BOOL)
            hash = tdi_cook_hash_text(hash + td_data_bool(member, false), td_data_key(member));
    }
    return hash;
}

static uint64_t hash_tile(uint64_t hash, const tdi_Map *map, const tdi_MapTile *tile) {
    const tdi_MapShape *shapes = TDI_SLICE_AT(tdi_MapShape, map, tile->shapes);
    hash = hash_switches(HASH_MEMBERS(hash, tile, number, frames), map, tile->properties);
    for (const tdi_MapShape *shape = shapes; shape < shapes + tile->shapes.count; shape++)
        hash = hash_array(HASH_MEMBERS(hash, shape, kind, points), map, shape->points, sizeof(td_Vec2));
    return hash;
}

static uint64_t hash_layer(uint64_t hash, const tdi_Map *map, const tdi_MapLayer *layer) {
    const tdi_MapChunk *chunks = TDI_SLICE_AT(tdi_MapChunk, map, layer->chunks);
    hash = hash_array(HASH_MEMBERS(hash, layer, offset, tint), map, layer->name, 1);
    for (const tdi_MapChunk *chunk = chunks; chunk < chunks + layer->chunks.count; chunk++)
        hash = hash_array(HASH_MEMBERS(hash, chunk, x, cells), map, chunk->cells, sizeof(uint32_t));
    return hash_switches(hash, map, layer->properties);
}

uint64_t tdi_tiled_ground_hash(const tdi_Map *map) {
    const tdi_Tileset *tilesets = TDI_SLICE_AT(tdi_Tileset, map, map->tilesets);
    const tdi_MapLayer *layers = TDI_SLICE_AT(tdi_MapLayer, map, map->layers);
    uint64_t hash = HASH_MEMBERS(0, map, orientation, is_from_json);
    hash = HASH_MEMBERS(hash, map, tile_width, parallax_origin);
    for (const tdi_Tileset *tileset = tilesets; tileset < tilesets + map->tilesets.count; tileset++)
        hash = hash_array(HASH_MEMBERS(hash, tileset, first_number, anchor), map, tileset->name, 1);
    for (uint32_t i = 0; i < map->tiles.count; i++)
        hash = hash_tile(hash, map, &TDI_SLICE_AT(tdi_MapTile, map, map->tiles)[i]);
    for (const tdi_MapLayer *layer = layers; layer < layers + map->layers.count; layer++)
        hash = layer->kind == TDI_LAYER_TILES ? hash_layer(hash, map, layer) : hash;
    return hash;
}
