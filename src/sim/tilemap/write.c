// Making edits. A call that fails leaves them as they were.
#include "sim/tilemap/edits.h"
#include "tandem/containers.h"

#define UNEDITED UINT64_MAX

// One pass over the runs, from the first chunk that it touches to the last.
typedef struct Fill {
    const tdi_Map *map;
    const tdi_MapLayer *layer;
    const td_List *old;
    tdi_CellBox box;
    uint32_t key, cell;
    uint64_t value; // a run's tileset and tile
    int next;       // the first old run that has not been dealt with
    td_Array runs;  // that take the place of those that have
    uint64_t print;
} Fill;

static uint64_t value_of(const tdi_Map *map, uint32_t cell) {
    const tdi_MapTile *tile = tdi_map_tile(map, cell);
    if (!tile)
        return 0;
    const uint32_t first = TDI_SLICE_AT(tdi_Tileset, map, map->tilesets)[tile->tileset].first_number;
    return (uint64_t)tdi_tileset_key(map, (int)tile->tileset) << 32 | (cell & ~TDI_CELL_NUMBER) |
           (tile->number - first);
}

// Passes over the runs of other chunks and layers, and takes out this one's.
static bool take_runs(Fill *fill, int chunk_x, int chunk_y, uint64_t values[TDI_CHUNK_CELLS]) {
    const tdi_TileRun *old = fill->old->items;
    for (const int first = tdi_runs_find(fill->old, chunk_x, chunk_y, fill->key); fill->next < first;)
        if (!td_array_push(&fill->runs, &old[fill->next++]))
            return false;
    memset(values, 0xff, TDI_CHUNK_CELLS * sizeof *values);
    while (fill->next < fill->old->count && tdi_run_is_in(&old[fill->next], chunk_x, chunk_y, fill->key)) {
        const tdi_TileRun *run = &old[fill->next++];
        for (int i = run->first; i < run->first + run->count && i < TDI_CHUNK_CELLS; i++)
            values[i] = (uint64_t)run->tileset << 32 | run->tile;
        fill->print -= tdi_run_print(run);
    }
    return true;
}

static bool restores(const Fill *fill, const uint32_t *own, int first, int end) {
    while (first < end && (own ? own[first] : 0) == fill->cell)
        first++;
    return first == end;
}

// A run that says only what the map does is left out, so undoing an edit gives its room back.
static bool put_runs(Fill *fill, int chunk_x, int chunk_y, const uint64_t values[TDI_CHUNK_CELLS]) {
    const uint32_t *own = tdi_map_chunk(fill->map, fill->layer, chunk_x, chunk_y);
    for (int first = 0, end = 1; first < TDI_CHUNK_CELLS; first = end++) {
        const uint64_t value = values[first];
        while (end < TDI_CHUNK_CELLS && values[end] == value)
            end++;
        if (value == UNEDITED || (value == fill->value && restores(fill, own, first, end)))
            continue;
        const tdi_TileRun run = {(int16_t)chunk_y, (int16_t)chunk_x,        fill->key,
                                 (uint16_t)first,  (uint16_t)(end - first), (uint32_t)(value >> 32),
                                 (uint32_t)value};
        if (!td_array_push(&fill->runs, &run))
            return false;
        fill->print += tdi_run_print(&run);
    }
    return true;
}

static bool fill_chunk(Fill *fill, int chunk_x, int chunk_y) {
    uint64_t values[TDI_CHUNK_CELLS];
    if (!take_runs(fill, chunk_x, chunk_y, values))
        return false;
    const tdi_CellBox part = tdi_cell_box_meet(fill->box, tdi_chunk_box(chunk_x, chunk_y));
    for (int y = part.top; y < part.bottom; y++)
        for (int x = part.left; x < part.right; x++)
            values[tdi_place_in_chunk(x, y)] = fill->value;
    return put_runs(fill, chunk_x, chunk_y, values);
}

static bool splice(td_World *world, td_List *list, int first, int end, const td_Array *runs) {
    const int tail = list->count - end, count = first + runs->count + tail;
    if (count > list->count && !td_list_resize(world, list, count))
        return false;
    tdi_TileRun *items = list->items;
    if (tail && end != first + runs->count)
        memmove(items + first + runs->count, items + end, (size_t)tail * sizeof *items);
    if (runs->count)
        memcpy(items + first, runs->items, (size_t)runs->count * sizeof *items);
    return td_list_resize(world, list, count);
}

bool tdi_tilemap_fill(td_World *world, const tdi_Tilemap *tilemap, tdi_TileEdits *edits, int layer,
                      tdi_CellBox box, uint32_t cell) {
    const tdi_Map *map = tilemap->map;
    const uint32_t key = tdi_layer_key(map, layer);
    const int first = tdi_runs_find(&edits->runs, tdi_chunk_of(box.left), tdi_chunk_of(box.top), key);
    Fill fill = {map,
                 tdi_map_layer(map, layer),
                 &edits->runs,
                 box,
                 key,
                 cell,
                 value_of(map, cell),
                 first,
                 td_array(world->foundation->general, sizeof(tdi_TileRun)),
                 edits->print};
    bool done = true;
    for (int y = tdi_chunk_of(box.top); done && y <= tdi_chunk_of(box.bottom - 1); y++)
        for (int x = tdi_chunk_of(box.left); done && x <= tdi_chunk_of(box.right - 1); x++)
            done = fill_chunk(&fill, x, y);
    done = done && splice(world, &edits->runs, first, fill.next, &fill.runs);
    td_array_free(&fill.runs);
    if (!done || fill.print == edits->print)
        return done;
    edits->print = fill.print;
    edits->reach = edits->runs.count ? tdi_cell_box_join(edits->reach, box) : (tdi_CellBox){0};
    edits->disturbed = tdi_cell_box_join(edits->disturbed, box);
    return true;
}

bool tdi_tilemap_show(td_World *world, const tdi_Tilemap *tilemap, tdi_TileEdits *edits, int layer,
                      bool is_visible) {
    const tdi_LayerShowing showing = {tdi_layer_key(tilemap->map, layer), is_visible};
    tdi_LayerShowing *showings = edits->showings.items;
    for (int i = 0; i < edits->showings.count; i++) {
        if (showings[i].layer == showing.layer) {
            showings[i] = showing;
            return true;
        }
    }
    return td_list_push(world, &edits->showings, &showing);
}
