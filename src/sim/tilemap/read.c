// Reading cells through the edits.
#include "sim/tilemap/edits.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

tdi_Tilemap tdi_tilemap(const tdi_Asset *asset, const tdi_TileEdits *edits) {
    static const tdi_TileEdits none;
    return (tdi_Tilemap){asset->bytes, edits && edits->map == asset->entry->id ? edits : &none,
                         asset->entry->hash};
}

tdi_CellBox tdi_tilemap_reach(const tdi_Tilemap *tilemap) {
    const tdi_CellBox own = tdi_map_cells(tilemap->map);
    const int most = TDI_MAX_MAP_REACH;
    if (!tilemap->map->is_infinite)
        return own;
    return tdi_cell_box_meet(tdi_cell_box_join(own, tilemap->edits->reach),
                             (tdi_CellBox){-most, -most, most, most});
}

// Both layers and tilesets begin with their name.
static uint32_t key_of(const tdi_Map *map, tdi_Slice list, size_t stride, int index) {
    const char *first = TDI_SLICE_AT(char, map, list);
    const tdi_Slice *name = (const tdi_Slice *)(first + (size_t)index * stride);
    const char *text = TDI_SLICE_AT(char, map, *name);
    uint64_t namesakes = 0;
    for (int i = 0; i < index; i++) {
        const tdi_Slice *other = (const tdi_Slice *)(first + (size_t)i * stride);
        namesakes +=
            other->count == name->count && !memcmp(TDI_SLICE_AT(char, map, *other), text, name->count);
    }
    const uint32_t key = (uint32_t)XXH3_64bits_withSeed(text, name->count, namesakes);
    return key ? key : 1;
}

uint32_t tdi_layer_key(const tdi_Map *map, int layer) {
    _Static_assert(offsetof(tdi_MapLayer, name) == 0 && offsetof(tdi_Tileset, name) == 0, "for key_of()");
    return key_of(map, map->layers, sizeof(tdi_MapLayer), layer);
}

uint32_t tdi_tileset_key(const tdi_Map *map, int tileset) {
    return key_of(map, map->tilesets, sizeof(tdi_Tileset), tileset);
}

bool tdi_tilemap_shows(const tdi_Tilemap *tilemap, int layer) {
    const td_List *list = &tilemap->edits->showings;
    const tdi_LayerShowing *showings = list->items;
    const uint32_t key = list->count ? tdi_layer_key(tilemap->map, layer) : 0;
    for (int i = 0; i < list->count; i++)
        if (showings[i].layer == key)
            return showings[i].is_visible;
    return tdi_map_layer(tilemap->map, layer)->is_visible;
}

int tdi_runs_find(const td_List *runs, int chunk_x, int chunk_y, uint32_t layer) {
    int low = 0, high = runs->count;
    while (low < high) {
        const int middle = low + (high - low) / 2;
        const tdi_TileRun *run = (const tdi_TileRun *)runs->items + middle;
        const bool is_before = run->chunk_y != chunk_y   ? run->chunk_y < chunk_y
                               : run->chunk_x != chunk_x ? run->chunk_x < chunk_x
                                                         : run->layer < layer;
        if (is_before)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

// Empty if the map has lost that tile.
static uint32_t cell_of(const tdi_Map *map, const tdi_TileRun *run) {
    for (uint32_t i = 0; run->tileset && i < map->tilesets.count; i++) {
        if (tdi_tileset_key(map, (int)i) != run->tileset)
            continue;
        const uint32_t first = TDI_SLICE_AT(tdi_Tileset, map, map->tilesets)[i].first_number;
        const tdi_MapTile *tile = tdi_map_tile(map, first + (run->tile & TDI_CELL_NUMBER));
        return tile && tile->tileset == i ? tile->number | (run->tile & ~TDI_CELL_NUMBER) : 0;
    }
    return 0;
}

static bool holds(tdi_CellBox box, int x, int y) {
    return x >= box.left && x < box.right && y >= box.top && y < box.bottom;
}

uint32_t tdi_tilemap_cell(const tdi_Tilemap *tilemap, int layer, int x, int y) {
    const tdi_Map *map = tilemap->map;
    if (!map->is_infinite && !holds(tdi_map_cells(map), x, y))
        return 0;
    const int chunk_x = tdi_chunk_of(x), chunk_y = tdi_chunk_of(y), place = tdi_place_in_chunk(x, y);
    const td_List *list = &tilemap->edits->runs;
    if (holds(tilemap->edits->reach, x, y)) {
        const tdi_TileRun *runs = list->items;
        const uint32_t key = tdi_layer_key(map, layer);
        for (int i = tdi_runs_find(list, chunk_x, chunk_y, key);
             i < list->count && tdi_run_is_in(&runs[i], chunk_x, chunk_y, key) && runs[i].first <= place; i++)
            if (place < runs[i].first + runs[i].count)
                return cell_of(map, &runs[i]);
    }
    const uint32_t *cells = tdi_map_chunk(map, tdi_map_layer(map, layer), chunk_x, chunk_y);
    return cells ? cells[place] : 0;
}

const uint32_t *tdi_tilemap_chunk(const tdi_Tilemap *tilemap, int layer, int chunk_x, int chunk_y,
                                  uint32_t room[TDI_CHUNK_CELLS]) {
    const tdi_Map *map = tilemap->map;
    const uint32_t *own = tdi_map_chunk(map, tdi_map_layer(map, layer), chunk_x, chunk_y);
    const td_List *list = &tilemap->edits->runs;
    const tdi_TileRun *runs = list->items;
    const uint32_t key = list->count ? tdi_layer_key(map, layer) : 0;
    int at = tdi_runs_find(list, chunk_x, chunk_y, key);
    if (at == list->count || !tdi_run_is_in(&runs[at], chunk_x, chunk_y, key))
        return own;
    for (int i = 0; i < TDI_CHUNK_CELLS; i++)
        room[i] = own ? own[i] : 0;
    for (; at < list->count && tdi_run_is_in(&runs[at], chunk_x, chunk_y, key); at++) {
        const uint32_t cell = cell_of(map, &runs[at]);
        for (int i = runs[at].first; i < runs[at].first + runs[at].count && i < TDI_CHUNK_CELLS; i++)
            room[i] = cell;
    }
    return room;
}

tdi_ChunkWalk tdi_tilemap_walk(const tdi_Tilemap *tilemap, int layer, tdi_CellBox cells) {
    tdi_CellBox chunks = {0};
    if (!tdi_cell_box_is_empty(cells) && tdi_map_layer(tilemap->map, layer)->kind == TDI_LAYER_TILES)
        chunks = (tdi_CellBox){tdi_chunk_of(cells.left), tdi_chunk_of(cells.top),
                               tdi_chunk_of(cells.right - 1) + 1, tdi_chunk_of(cells.bottom - 1) + 1};
    return (tdi_ChunkWalk){chunks.left - 1, chunks.top, tilemap, layer, chunks};
}

static bool precedes(int x, int y, int other_x, int other_y) {
    return y < other_y || (y == other_y && x < other_x);
}

// Moves on to the first chunk from here that is in the layer or among the edits.
static void skip_empty(tdi_ChunkWalk *walk) {
    const tdi_Slice slice = tdi_map_layer(walk->tilemap->map, walk->layer)->chunks;
    const tdi_MapChunk *chunks = TDI_SLICE_AT(tdi_MapChunk, walk->tilemap->map, slice);
    uint32_t low = 0;
    for (uint32_t high = slice.count; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        if (precedes(chunks[middle].x, chunks[middle].y, walk->x, walk->y))
            low = middle + 1;
        else
            high = middle;
    }
    int x = low < slice.count ? chunks[low].x : 0, y = low < slice.count ? chunks[low].y : INT32_MAX;
    const td_List *list = &walk->tilemap->edits->runs;
    const int at = tdi_runs_find(list, walk->x, walk->y, 0);
    const tdi_TileRun *run = at < list->count ? (const tdi_TileRun *)list->items + at : NULL;
    if (run && precedes(run->chunk_x, run->chunk_y, x, y))
        x = run->chunk_x, y = run->chunk_y;
    walk->x = x, walk->y = y;
}

bool tdi_chunk_walk_next(tdi_ChunkWalk *walk) {
    const tdi_CellBox box = walk->chunks;
    for (walk->x++; walk->y < box.bottom; walk->x = box.left) {
        skip_empty(walk);
        if (walk->y < box.bottom && walk->x >= box.left && walk->x < box.right)
            return true;
        walk->y += walk->y < box.bottom && walk->x >= box.right;
    }
    return false;
}

uint64_t tdi_run_print(const tdi_TileRun *run) {
    return XXH3_64bits(run, sizeof *run);
}

// Of its part in the box, row by row.
static uint64_t print_within(const tdi_TileRun *run, tdi_CellBox cells) {
    const tdi_CellBox chunk = tdi_chunk_box(run->chunk_x, run->chunk_y),
                      part = tdi_cell_box_meet(cells, chunk);
    if (!memcmp(&part, &chunk, sizeof part))
        return tdi_run_print(run);
    const tdi_CellBox own = {chunk.left, chunk.top + run->first / TDI_CHUNK_SIDE, chunk.right,
                             chunk.top + (run->first + run->count - 1) / TDI_CHUNK_SIDE + 1};
    const tdi_CellBox rows = tdi_cell_box_meet(part, own);
    uint64_t print = 0;
    for (int y = rows.top; y < rows.bottom; y++) {
        const int left = tdi_place_in_chunk(rows.left, y), right = left + rows.right - rows.left;
        const int first = left > run->first ? left : run->first;
        const int end = right < run->first + run->count ? right : run->first + run->count;
        tdi_TileRun piece = *run;
        piece.first = (uint16_t)first;
        piece.count = (uint16_t)(end - first);
        print += first < end ? tdi_run_print(&piece) : 0;
    }
    return print;
}

uint64_t tdi_tilemap_print(const tdi_Tilemap *tilemap, int layer, tdi_CellBox cells) {
    const td_List *list = &tilemap->edits->runs;
    const tdi_TileRun *runs = list->items;
    const tdi_CellBox box =
        tdi_cell_box_meet(cells, tdi_cell_box_meet(tilemap->edits->reach, tdi_tilemap_reach(tilemap)));
    if (!list->count || tdi_cell_box_is_empty(box))
        return 0;
    const uint32_t key = layer < 0 ? 0 : tdi_layer_key(tilemap->map, layer);
    const int last_x = tdi_chunk_of(box.right - 1);
    uint64_t print = 0;
    for (int y = tdi_chunk_of(box.top); y <= tdi_chunk_of(box.bottom - 1); y++)
        for (int i = tdi_runs_find(list, tdi_chunk_of(box.left), y, 0);
             i < list->count && runs[i].chunk_y == y && runs[i].chunk_x <= last_x; i++)
            print += !key || runs[i].layer == key ? print_within(&runs[i], cells) : 0;
    return print;
}
