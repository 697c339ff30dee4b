// A tile layer's cells as chunks. They are filled in place at the end of the blob, and then sealed: those
// that the map already has are dropped.
#include "base/assets/kinds/map_layout.h"
#include "host/import/tiled/import.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#define MOST_CELLS (INT64_C(1) << 28)       // of all the layers
#define MOST_LAYER_CELLS (INT64_C(1) << 26) // of one rectangle of data
#define MOST_CHUNKS (1 << 18)
#define MOST_OPEN_CHUNKS (1 << 16)
#define CHUNK_BYTES (TDI_CHUNK_CELLS * sizeof(uint32_t))

typedef struct Filler {
    tdi_TiledImport *in;
    tdi_Origin origin;
    td_Array chunks; // tdi_MapChunk
    int sealed_count;
    td_HashMap open;      // offsets in the blob, by x and y
    uint32_t gapless_end; // every number below it is a tile
    uint32_t last_found;
    int64_t lost_count; // of cells whose tile no tileset has
    uint32_t first_lost;
    int lost_x, lost_y;
} Filler;

typedef struct Area {
    int x, y, width, height;
} Area;

static Filler start_filling(tdi_TiledImport *in, tdi_Origin origin) {
    td_Allocator *heap = td_system_allocator();
    Filler filler = {in, origin, td_array(heap, sizeof(tdi_MapChunk)),
                     .open = td_hash_map(heap, sizeof(int32_t[2]), sizeof(uint32_t)), .gapless_end = 1};
    const tdi_MapTile *tiles = in->tiles.items;
    for (uint32_t step = 1u << 28; step; step /= 2) {
        uint32_t number = filler.gapless_end - 1 + step;
        if (number < in->own_end && number <= (uint32_t)in->tiles.count && tiles[number - 1].number == number)
            filler.gapless_end = number + 1;
    }
    return filler;
}

static uint32_t *open_chunk(Filler *filler, int x, int y) {
    static const uint32_t empty[TDI_CHUNK_CELLS];
    tdi_TiledImport *in = filler->in;
    const int32_t key[2] = {x, y};
    const uint32_t *known = td_hash_map_get(&filler->open, key);
    if (known)
        return (uint32_t *)(in->blob.data + *known);
    if (++in->chunk_count > MOST_CHUNKS || filler->open.keys.count == MOST_OPEN_CHUNKS) {
        tdi_tiled_fail(in, filler->origin,
                       "the tiles lie in too many squares of %d by %d cells; expected at most %d in a layer "
                       "and %d in all",
                       TDI_CHUNK_SIDE, TDI_CHUNK_SIDE, MOST_OPEN_CHUNKS, MOST_CHUNKS);
        tdi_tiled_give_up(in);
        return NULL;
    }
    tdi_MapChunk chunk = {x, y, tdi_blob_add(&in->blob, empty, TDI_CHUNK_CELLS, sizeof *empty)};
    bool is_made = !in->blob.failed && td_array_push(&filler->chunks, &chunk) &&
                   td_hash_map_put(&filler->open, key, &chunk.cells.offset);
    return tdi_tiled_made(in, is_made) ? (uint32_t *)(in->blob.data + chunk.cells.offset) : NULL;
}

static void seal(Filler *filler) {
    tdi_TiledImport *in = filler->in;
    tdi_MapChunk *chunks = filler->chunks.items;
    if (filler->sealed_count == filler->chunks.count)
        return;
    uint32_t end = chunks[filler->sealed_count].cells.offset;
    for (; filler->sealed_count < filler->chunks.count; filler->sealed_count++) {
        tdi_Slice *cells = &chunks[filler->sealed_count].cells;
        const char *bytes = in->blob.data + cells->offset;
        uint64_t hash = XXH3_64bits(bytes, CHUNK_BYTES);
        const uint32_t *same = td_hash_map_get(&in->chunk_places, &hash);
        if (same && memcmp(in->blob.data + *same, bytes, CHUNK_BYTES) == 0) {
            cells->offset = *same;
            continue;
        }
        if (cells->offset != end)
            memcpy(in->blob.data + end, bytes, CHUNK_BYTES);
        cells->offset = end;
        tdi_tiled_made(in, td_hash_map_put(&in->chunk_places, &hash, &end));
        end += CHUNK_BYTES;
    }
    in->blob.length = end;
    td_hash_map_clear(&filler->open);
}

static uint32_t checked_cell(Filler *filler, uint32_t cell, int x, int y) {
    uint32_t number = cell & TDI_CELL_NUMBER;
    if (number == filler->last_found ||
        (number < filler->in->own_end && tdi_tiled_tile(filler->in, number))) {
        filler->last_found = number;
        return cell;
    }
    if (!filler->lost_count++)
        filler->first_lost = number, filler->lost_x = x, filler->lost_y = y;
    return TDI_TILED_NO_TILE;
}

// Places cells that lie in one row of one chunk.
static bool place_run(Filler *filler, const uint32_t *cells, int count, int x, int y) {
    int first = 0, last = count - 1;
    while (first < count && !(cells[first] & TDI_CELL_NUMBER))
        first++;
    if (first == count)
        return true;
    while (!(cells[last] & TDI_CELL_NUMBER))
        last--;
    uint32_t *out = open_chunk(filler, tdi_chunk_of(x), tdi_chunk_of(y));
    if (!out)
        return false;
    out += tdi_place_in_chunk(x, y);
    for (int i = first; i <= last; i++) {
        uint32_t number = cells[i] & TDI_CELL_NUMBER;
        out[i] = number >= filler->gapless_end ? checked_cell(filler, cells[i], x + i, y)
                 : number                      ? cells[i]
                                               : 0;
    }
    tdi_TiledImport *in = filler->in;
    in->left = x + first < in->left ? x + first : in->left;
    in->right = x + last > in->right ? x + last : in->right;
    in->top = y < in->top ? y : in->top;
    in->bottom = y > in->bottom ? y : in->bottom;
    return true;
}

static bool read_row(Filler *filler, int x, int y, int width) {
    for (int end = x + width; x < end;) {
        uint32_t cells[TDI_CHUNK_CELLS];
        int count = end - x < TDI_CHUNK_CELLS ? end - x : TDI_CHUNK_CELLS;
        if (!tdi_cell_decoder_read(filler->in->decoder, cells, count))
            return tdi_tiled_report(filler->in);
        for (int done = 0, run; done < count; done += run, x += run) {
            run = TDI_CHUNK_SIDE - (x & (TDI_CHUNK_SIDE - 1));
            run = run < count - done ? run : count - done;
            if (!place_run(filler, cells + done, run, x, y))
                return false;
        }
    }
    return true;
}

static bool is_allowed(tdi_TiledImport *in, tdi_Origin origin, Area area) {
    const int reach = TDI_MAX_MAP_REACH - TDI_CHUNK_SIDE;
    int64_t count = (int64_t)area.width * area.height;
    if (count > MOST_LAYER_CELLS)
        return tdi_tiled_fail(in, origin,
                              "the layer is %d by %d cells; expected at most %lld, as in 8192 by 8192",
                              area.width, area.height, (long long)MOST_LAYER_CELLS);
    if (area.x < -reach || area.y < -reach || area.x + area.width > reach || area.y + area.height > reach)
        return tdi_tiled_fail(in, origin, "the cells lie more than %d from the origin", reach);
    if ((in->cell_count += count) <= MOST_CELLS)
        return true;
    tdi_tiled_fail(in, origin, "the layers have more than %lld cells in all", (long long)MOST_CELLS);
    tdi_tiled_give_up(in);
    return false;
}

// A list of whole numbers has become text, so one that is left holds something else.
static bool refuse_data(tdi_TiledImport *in, const tdi_Node *data) {
    const tdi_Node *wrong = data;
    for (int i = data->count - 1; i >= 0; i--)
        if (data->items[i]->kind != TD_DATA_INTEGER || data->items[i]->integer < 0)
            wrong = data->items[i];
    tdi_node_expected(wrong, wrong == data ? "data" : "a cell", "whole numbers from 0 to 4294967295");
    return tdi_tiled_report(in);
}

// An area that is the whole layer never returns to a row of chunks, so each can be sealed at once.
static bool read_area(Filler *filler, const tdi_Node *holder, Area area, tdi_CellFormat format,
                      bool is_whole) {
    tdi_TiledImport *in = filler->in;
    const tdi_Node *data = tdi_node_get(holder, "data");
    if (data && data->kind != TD_DATA_TEXT)
        return refuse_data(in, data);
    if (!data || !data->text[strspn(data->text, " \t\r\n")])
        return true;
    if (!is_allowed(in, holder->origin, area))
        return false;
    if (!tdi_cell_decoder_start(in->decoder, data, format, (int64_t)area.width * area.height))
        return tdi_tiled_report(in);
    for (int y = area.y; area.width && y < area.y + area.height; y++) {
        if (is_whole && y % TDI_CHUNK_SIDE == 0)
            seal(filler);
        if (!read_row(filler, area.x, y, area.width))
            return false;
    }
    return tdi_cell_decoder_finish(in->decoder) || tdi_tiled_report(in);
}

static int compare_chunks(const void *a, const void *b, void *user) {
    (void)user;
    const tdi_MapChunk *first = a, *second = b;
    return first->y != second->y ? first->y - second->y : first->x - second->x;
}

static tdi_Slice finish_filling(Filler *filler) {
    tdi_TiledImport *in = filler->in;
    seal(filler);
    td_sort(filler->chunks.items, filler->chunks.count, sizeof(tdi_MapChunk), compare_chunks, NULL);
    tdi_Slice slice =
        tdi_blob_add(&in->blob, filler->chunks.items, (size_t)filler->chunks.count, sizeof(tdi_MapChunk));
    if (filler->lost_count && !in->error_count)
        tdi_cooking_warn(in->cooking, filler->origin,
                         "the cell at %d, %d shows tile %u, which no tileset has (%lld such in this layer)",
                         filler->lost_x, filler->lost_y, filler->first_lost, (long long)filler->lost_count);
    td_array_free(&filler->chunks);
    td_hash_map_free(&filler->open);
    return slice;
}

static tdi_CellFormat read_format(tdi_TiledImport *in, const tdi_Node *layer) {
    static const char *const encodings[] = {"csv", "base64", NULL};
    static const char *const compressions[] = {"none", "zlib", "gzip", "zstd", NULL};
    static const tdi_CellFormat formats[] = {TDI_CELLS_BASE64, TDI_CELLS_ZLIB, TDI_CELLS_ZLIB,
                                             TDI_CELLS_ZSTD};
    if (!tdi_tiled_choice(in, layer, "encoding", encodings))
        return TDI_CELLS_CSV;
    return formats[tdi_tiled_choice(in, layer, "compression", compressions)];
}

static int read_coordinate(tdi_TiledImport *in, const tdi_Node *holder, const char *key) {
    return (int)tdi_tiled_integer(in, holder, key, -TDI_MAX_MAP_REACH, TDI_MAX_MAP_REACH, 0);
}

static Area read_bounds(tdi_TiledImport *in, const tdi_Node *holder, Area outer) {
    outer.x += read_coordinate(in, holder, "x");
    outer.y += read_coordinate(in, holder, "y");
    outer.width = (int)tdi_tiled_integer(in, holder, "width", 0, TDI_MAX_MAP_REACH, outer.width);
    outer.height = (int)tdi_tiled_integer(in, holder, "height", 0, TDI_MAX_MAP_REACH, outer.height);
    return outer;
}

tdi_Slice tdi_tiled_read_cells(tdi_TiledImport *in, const tdi_Node *layer) {
    int errors_before = in->error_count;
    tdi_CellFormat format = read_format(in, layer);
    Area whole = read_bounds(in, layer, (Area){0, 0, in->map.width, in->map.height});
    const tdi_Node *chunks = tdi_tiled_list(in, layer, "chunks");
    Filler filler = start_filling(in, layer->origin);
    for (int i = 0; i < chunks->count && in->error_count == errors_before; i++) {
        Area area = read_bounds(in, chunks->items[i], (Area){whole.x, whole.y, -1, -1});
        if (in->error_count == errors_before)
            read_area(&filler, chunks->items[i], area, format, false);
    }
    whole.x += read_coordinate(in, layer, "startx");
    whole.y += read_coordinate(in, layer, "starty");
    if (!chunks->count && in->error_count == errors_before)
        read_area(&filler, layer, whole, format, true);
    return finish_filling(&filler);
}

tdi_Slice tdi_tiled_lay_out_tiles(tdi_TiledImport *in, tdi_Origin origin, int columns) {
    const tdi_MapTile *tiles = in->tiles.items;
    tdi_Map *map = &in->map;
    map->width = columns;
    map->height = (in->tiles.count + columns - 1) / columns;
    Filler filler = start_filling(in, origin);
    for (int i = 0; i < in->tiles.count && place_run(&filler, &tiles[i].number, 1, i % columns, i / columns);
         i++) {
        map->tile_width = tiles[i].width > map->tile_width ? tiles[i].width : map->tile_width;
        map->tile_height = tiles[i].height > map->tile_height ? tiles[i].height : map->tile_height;
    }
    return finish_filling(&filler);
}
