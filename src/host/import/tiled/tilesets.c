// Tilesets, embedded or in their own files: sheets that are cut up, and collections of pictures.
#include "base/assets/kinds/image.h"
#include "host/import/tiled/import.h"

#define MOST_TILESETS 4096
#define END_OF_NUMBERS TDI_TILED_NO_TILE

typedef struct Tileset {
    const tdi_Node *node;
    uint32_t index, first, end;
    int tile_width, tile_height;
} Tileset;

tdi_MapTile *tdi_tiled_tile(const tdi_TiledImport *in, uint32_t cell) {
    return (tdi_MapTile *)tdi_map_tile_among(in->tiles.items, (uint32_t)in->tiles.count, cell);
}

const tdi_TiledTileNotes *tdi_tiled_tile_notes(const tdi_TiledImport *in, uint32_t cell) {
    static const tdi_TiledTileNotes none = {""};
    const tdi_TiledTileNotes *notes = td_hash_map_get(&in->tile_notes, &(uint32_t){cell & TDI_CELL_NUMBER});
    return notes ? notes : &none;
}

static td_Vec2 read_anchor(tdi_TiledImport *in, const tdi_Node *tileset) {
    static const char *const names[] = {"unspecified", "topleft",     "top",   "topright",
                                        "left",        "center",      "right", "bottomleft",
                                        "bottom",      "bottomright", NULL};
    int place = tdi_tiled_choice(in, tileset, "objectalignment", names) - 1, row = place / 3;
    if (place < 0)
        return td_vec2(in->map.orientation == TDI_ISOMETRIC ? 0.5f : 0, 1);
    return td_vec2((float)(place % 3) / 2, (float)row / 2);
}

static void add_tile(tdi_TiledImport *in, const Tileset *set, int64_t id, tdi_MapTile tile) {
    if (id >= set->end - set->first)
        return;
    tile.number = set->first + (uint32_t)id;
    tile.tileset = set->index;
    tile.kind_name = in->empty_text;
    tdi_tiled_made(in, td_array_push(&in->tiles, &tile));
}

static void cut_sheet(tdi_TiledImport *in, const Tileset *set, tdi_TiledPicture sheet) {
    int width = (int)tdi_tiled_integer(in, set->node, "tilewidth", 1, TDI_MAX_IMAGE_SIDE, 0);
    int height = (int)tdi_tiled_integer(in, set->node, "tileheight", 1, TDI_MAX_IMAGE_SIDE, 0);
    int margin = (int)tdi_tiled_integer(in, set->node, "margin", 0, TDI_MAX_IMAGE_SIDE, 0);
    int spacing = (int)tdi_tiled_integer(in, set->node, "spacing", 0, TDI_MAX_IMAGE_SIDE, 0);
    if (!width || !height)
        return;
    int columns = (sheet.width - margin + spacing) / (width + spacing);
    int rows = (sheet.height - margin + spacing) / (height + spacing);
    int64_t count = columns > 0 && rows > 0 ? (int64_t)columns * rows : 0;
    if (!tdi_tiled_spend(in, set->node->origin, count))
        return;
    in->sheet_columns = columns;
    for (int id = 0; id < count; id++)
        add_tile(in, set, id,
                 (tdi_MapTile){sheet.id, .x = (uint16_t)(margin + id % columns * (width + spacing)),
                               .y = (uint16_t)(margin + id / columns * (height + spacing)),
                               .width = (uint16_t)width, .height = (uint16_t)height});
}

// Before Tiled 1.2, JSON had an object with the ids as its keys.
static int64_t tile_id(tdi_TiledImport *in, const tdi_Node *tile) {
    uint64_t id;
    const char *key = tile->key;
    if (key && tdi_parse_u64(&key, &id) && id < END_OF_NUMBERS)
        return (int64_t)id;
    return tdi_tiled_integer(in, tile, "id", 0, END_OF_NUMBERS, -1);
}

// Cuts a sub-rectangle's extent along one axis to the picture.
static uint16_t read_extent(tdi_TiledImport *in, const tdi_Node *tile, const char *key, int room) {
    int64_t extent = tdi_tiled_integer(in, tile, key, 0, TDI_MAX_IMAGE_SIDE, 0);
    return (uint16_t)(room <= 0 ? 0 : extent && extent < room ? extent : room);
}

static void collect_tile(tdi_TiledImport *in, const Tileset *set, const tdi_Node *node) {
    tdi_TiledPicture picture = tdi_tiled_picture(in, node, true);
    if (!picture.id || !tdi_tiled_spend(in, node->origin, 1))
        return;
    tdi_MapTile tile = {picture.id};
    tile.x = (uint16_t)tdi_tiled_integer(in, node, "x", 0, TDI_MAX_IMAGE_SIDE, 0);
    tile.y = (uint16_t)tdi_tiled_integer(in, node, "y", 0, TDI_MAX_IMAGE_SIDE, 0);
    tile.width = read_extent(in, node, "width", picture.width ? picture.width - tile.x : set->tile_width);
    tile.height =
        read_extent(in, node, "height", picture.height ? picture.height - tile.y : set->tile_height);
    int64_t id = tile_id(in, node);
    if (id >= 0 && tile.width && tile.height)
        add_tile(in, set, id, tile);
}

static int compare_numbers(const void *a, const void *b, void *user) {
    (void)user;
    return (int)((const tdi_MapTile *)a)->number - (int)((const tdi_MapTile *)b)->number;
}

static void collect_tiles(tdi_TiledImport *in, const Tileset *set, const tdi_Node *nodes) {
    int start = in->tiles.count;
    for (int i = 0; i < nodes->count && !tdi_tiled_has_given_up(in); i++)
        collect_tile(in, set, nodes->items[i]);
    if (in->tiles.count == start)
        return;
    tdi_MapTile *tiles = td_array_at(&in->tiles, start);
    td_sort(tiles, in->tiles.count - start, sizeof *tiles, compare_numbers, NULL);
    for (int i = 1; i < in->tiles.count - start; i++)
        if (tiles[i].number == tiles[i - 1].number)
            tdi_tiled_fail(in, nodes->origin, "two tiles have the id %u", tiles[i].number - set->first);
}

static tdi_Slice write_frames(tdi_TiledImport *in, const Tileset *set, const tdi_Node *nodes) {
    tdi_TileFrame *frames = tdi_tiled_allocate(in, nodes->count, sizeof *frames);
    size_t count = 0;
    for (int i = 0; frames && i < nodes->count; i++) {
        int64_t id = tdi_tiled_integer(in, nodes->items[i], "tileid", 0, END_OF_NUMBERS, 0);
        int64_t duration = tdi_tiled_integer(in, nodes->items[i], "duration", 0, INT32_MAX, 0);
        if (id < set->end - set->first && tdi_tiled_tile(in, set->first + (uint32_t)id))
            frames[count++] = (tdi_TileFrame){set->first + (uint32_t)id, (uint32_t)duration};
        else
            tdi_cooking_warn(in->cooking, nodes->items[i]->origin,
                             "the frame shows tile %lld, which the tileset lacks; it is left out",
                             (long long)id);
    }
    return count ? tdi_blob_add(&in->blob, frames, count, sizeof *frames) : (tdi_Slice){0};
}

// With an isometric grid, shapes are drawn on a diamond at the foot of the tile.
static void project_shapes(tdi_TiledImport *in, const Tileset *set, const tdi_MapTile *tile,
                           tdi_TiledTileNotes *notes) {
    const tdi_Node *grid = tdi_tiled_record(in, set->node, "grid");
    if (strcmp(tdi_tiled_text(in, grid, "orientation", ""), "isometric") != 0)
        return;
    int width = (int)tdi_tiled_integer(in, grid, "width", 1, TDI_MAX_TILE_SIDE, set->tile_width);
    int height = (int)tdi_tiled_integer(in, grid, "height", 1, TDI_MAX_TILE_SIDE, set->tile_height);
    td_Affine axes = tdi_tiled_isometric_axes(width, height);
    axes.origin = td_vec2((float)width / 2, (float)(tile->height - height));
    for (int i = 0; i < notes->shape_count; i++) {
        tdi_tiled_skew(in, &notes->shapes[i], axes);
        notes->shapes[i].shape.position = td_affine_point(axes, notes->shapes[i].shape.position);
    }
}

static void describe_tile(tdi_TiledImport *in, const Tileset *set, const tdi_Node *node, tdi_MapTile *tile) {
    tdi_TiledTileNotes notes = {tdi_tiled_kind(in, node, "")};
    notes.properties = tdi_tiled_properties(in, node, tdi_tiled_tile_notes(in, tile->number)->properties);
    notes.shapes =
        tdi_tiled_read_objects(in, tdi_tiled_record(in, node, "objectgroup"), true, &notes.shape_count);
    for (int i = 0; i < notes.shape_count; i++)
        notes.shapes[i].shape.is_one_way = tdi_tiled_is_set(notes.properties, "one_way") ||
                                           tdi_tiled_is_set(notes.shapes[i].properties, "one_way");
    project_shapes(in, set, tile, &notes);
    tile->frames = write_frames(in, set, tdi_tiled_list(in, node, "animation"));
    tile->shapes = tdi_tiled_write_objects(in, notes.shapes, notes.shape_count, true);
    tile->kind_name = tdi_tiled_write_text(in, notes.kind);
    tile->properties = tdi_tiled_write_properties(in, notes.properties);
    tdi_tiled_made(in, td_hash_map_put(&in->tile_notes, &tile->number, &notes));
}

static tdi_MapTile *tile_of(tdi_TiledImport *in, const Tileset *set, const tdi_Node *node) {
    int64_t id = tdi_tiled_has_given_up(in) ? -1 : tile_id(in, node);
    return id >= 0 && id < set->end - set->first ? tdi_tiled_tile(in, set->first + (uint32_t)id) : NULL;
}

// Before Tiled 1.2, JSON had the properties of tiles apart from them.
static void read_old_properties(tdi_TiledImport *in, const Tileset *set) {
    const tdi_Node *all = tdi_tiled_record(in, set->node, "tileproperties");
    for (int i = 0; all && i < all->count; i++) {
        tdi_MapTile *tile = tile_of(in, set, all->items[i]);
        tdi_Node properties = *all->items[i], *members[] = {&properties};
        properties.key = "properties";
        if (tile)
            describe_tile(in, set, &(tdi_Node){TD_DATA_RECORD, all->origin, .items = members, .count = 1},
                          tile);
    }
}

static void read_tiles(tdi_TiledImport *in, Tileset *set) {
    const tdi_Node *nodes = tdi_node_get(set->node, "tiles");
    if (!nodes || nodes->kind != TD_DATA_RECORD)
        nodes = tdi_tiled_list(in, set->node, "tiles");
    tdi_TiledPicture sheet = tdi_tiled_picture(in, set->node, false);
    if (sheet.id)
        cut_sheet(in, set, sheet);
    // A collection's size is that of its largest tile, and may be 0.
    set->tile_width =
        (int)td_clampf((float)tdi_tiled_number(in, set->node, "tilewidth", 1), 1, TDI_MAX_TILE_SIDE);
    set->tile_height =
        (int)td_clampf((float)tdi_tiled_number(in, set->node, "tileheight", 1), 1, TDI_MAX_TILE_SIDE);
    if (!sheet.id)
        collect_tiles(in, set, nodes);
    read_old_properties(in, set);
    for (int i = 0; i < nodes->count; i++) {
        tdi_MapTile *tile = tile_of(in, set, nodes->items[i]);
        if (tile)
            describe_tile(in, set, nodes->items[i], tile);
    }
}

void tdi_tiled_add_tileset(tdi_TiledImport *in, const tdi_Node *node, uint32_t first, uint32_t end) {
    static const char *const sizes[] = {"tile", "grid", NULL};
    static const char *const fills[] = {"stretch", "preserve-aspect-fit", NULL};
    if (in->tilesets.count == MOST_TILESETS) {
        tdi_tiled_fail(in, node->origin, "the map has more than %d tilesets", MOST_TILESETS);
        tdi_tiled_give_up(in);
        return;
    }
    tdi_Tileset cooked = {tdi_tiled_write_text(in, tdi_tiled_text(in, node, "name", "")), first};
    cooked.fits_grid = (uint8_t)tdi_tiled_choice(in, node, "tilerendersize", sizes);
    cooked.keeps_aspect = (uint8_t)tdi_tiled_choice(in, node, "fillmode", fills);
    cooked.offset = tdi_tiled_pair(in, tdi_tiled_record(in, node, "tileoffset"), "x", "y", td_vec2(0, 0));
    cooked.anchor = read_anchor(in, node);
    Tileset set = {node, (uint32_t)in->tilesets.count, first, end};
    // A tile's properties can name only its own collision shapes, which are no entities.
    int reference_count = in->references.count;
    if (tdi_tiled_made(in, td_array_push(&in->tilesets, &cooked)))
        read_tiles(in, &set);
    td_array_resize(&in->references, reference_count);
}

static void add_file(tdi_TiledImport *in, const tdi_Node *entry, const tdi_Input *input,
                     tdi_TiledNumbers numbers) {
    tdi_TiledReferral referral = {entry->origin, in->referral};
    in->referral = &referral;
    const tdi_Node *root = tdi_tiled_parse(in, input);
    if (root && (strcmp(tdi_tiled_text(in, root, "type", "tileset"), "tileset") != 0 ||
                 !tdi_node_get(root, "tilewidth") || tdi_node_get(root, "layers")))
        tdi_tiled_fail(in, root->origin, "this is not a tileset");
    else if (root)
        tdi_tiled_add_tileset(in, root, numbers.first, numbers.end);
    in->referral = referral.outer;
    if (numbers.end == END_OF_NUMBERS)
        numbers.end = tdi_tiled_next_number(in);
    tdi_tiled_made(
        in, td_hash_map_put(&in->tileset_files, &(uint64_t){tdi_asset_part(0, input->path)}, &numbers));
}

uint32_t tdi_tiled_next_number(const tdi_TiledImport *in) {
    return in->tiles.count ? ((const tdi_MapTile *)in->tiles.items)[in->tiles.count - 1].number + 1 : 1;
}

typedef struct Entry {
    const tdi_Node *node;
    uint32_t first;
} Entry;

static int compare_entries(const void *a, const void *b, void *user) {
    (void)user;
    return (int)((const Entry *)a)->first - (int)((const Entry *)b)->first;
}

void tdi_tiled_read_tilesets(tdi_TiledImport *in, const tdi_Node *map) {
    const tdi_Node *nodes = tdi_tiled_list(in, map, "tilesets");
    Entry *entries = tdi_tiled_allocate(in, nodes->count, sizeof *entries);
    if (!entries)
        return;
    for (int i = 0; i < nodes->count; i++)
        entries[i] = (Entry){nodes->items[i], (uint32_t)tdi_tiled_integer(in, nodes->items[i], "firstgid", 1,
                                                                          END_OF_NUMBERS - 1, 1)};
    td_sort(entries, nodes->count, sizeof *entries, compare_entries, NULL);
    for (int i = 0; i < nodes->count && !tdi_tiled_has_given_up(in); i++) {
        const tdi_Node *node = entries[i].node;
        tdi_TiledNumbers numbers = {entries[i].first,
                                    i + 1 < nodes->count ? entries[i + 1].first : END_OF_NUMBERS};
        const tdi_Input *input = tdi_tiled_read(in, node, "source");
        if (input)
            add_file(in, node, input, numbers);
        else if (!tdi_node_get(node, "source"))
            tdi_tiled_add_tileset(in, node, numbers.first, numbers.end);
    }
    in->own_end = tdi_tiled_next_number(in);
}

uint32_t tdi_tiled_adopt_cell(tdi_TiledImport *in, const tdi_Node *entry, uint32_t cell) {
    int64_t id =
        (int64_t)(cell & TDI_CELL_NUMBER) - tdi_tiled_integer(in, entry, "firstgid", 1, END_OF_NUMBERS, 1);
    const tdi_Input *input = tdi_tiled_read(in, entry, "source");
    if (!input)
        return TDI_TILED_NO_TILE;
    uint64_t hash = tdi_asset_part(0, input->path);
    if (!td_hash_map_get(&in->tileset_files, &hash))
        add_file(in, entry, input, (tdi_TiledNumbers){tdi_tiled_next_number(in), END_OF_NUMBERS});
    const tdi_TiledNumbers *numbers = td_hash_map_get(&in->tileset_files, &hash);
    if (!numbers || id < 0 || numbers->first + id >= numbers->end)
        return TDI_TILED_NO_TILE;
    return (cell & ~TDI_CELL_NUMBER) | (numbers->first + (uint32_t)id);
}
