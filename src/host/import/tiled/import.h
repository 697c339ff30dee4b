// The importer's own: the state of one map while its nodes become cooked bytes.
//
// A mistake is reported where it is found and the work goes on with a default, so that one does not hide the
// next. Calls that add to `blob` leave a failure there, which is noticed at the end.
#pragma once

#include "base/assets/kinds/map.h"
#include "host/cook/rule.h"
#include "host/import/tiled/decode.h"
#include "tandem/containers.h"

#define TDI_TILED_MAX_PIXELS 1e8          // of a place or a size, either way
#define TDI_TILED_MAX_THINGS 2000000      // see tdi_tiled_spend()
#define TDI_TILED_TEXT_A_THING 64         // bytes
#define TDI_TILED_NO_TILE TDI_CELL_NUMBER // the cell for a tile that no tileset has

// How the importer came to a file other than the map.
typedef struct tdi_TiledReferral tdi_TiledReferral;
struct tdi_TiledReferral {
    tdi_Origin origin;
    const tdi_TiledReferral *outer;
};

typedef struct tdi_TiledObject {
    tdi_Origin origin;
    tdi_MapShape shape; // without its slices
    const char *name, *kind, *text, *entity_name;
    const td_Vec2 *points;
    int point_count;
    tdi_Node *properties; // as all of them: a record, or null for none. Members are shared
} tdi_TiledObject;

// What a tileset says of a tile beyond its picture.
typedef struct tdi_TiledTileNotes {
    const char *kind;
    tdi_Node *properties;
    tdi_TiledObject *shapes;
    int shape_count;
} tdi_TiledTileNotes;

typedef struct tdi_TiledLayer {
    tdi_Origin origin;
    tdi_MapLayer cooked;
    const char *name, *kind;
    tdi_Node *properties;
    tdi_TiledObject *objects;
    int object_count;
} tdi_TiledLayer;

typedef struct tdi_TiledPicture {
    td_Asset id; // 0 for none
    int width, height;
} tdi_TiledPicture;

// Those that a tileset's tiles have in the map.
typedef struct tdi_TiledNumbers {
    uint32_t first, end;
} tdi_TiledNumbers;

typedef struct tdi_TiledImport {
    tdi_Cooking *cooking;
    td_Allocator *arena;
    const char *path;
    const tdi_TiledReferral *referral; // of the file that is being read
    int error_count;
    int64_t work_left;

    tdi_Map map;
    tdi_TextBuilder blob;
    tdi_Slice empty_text;
    td_Array tilesets;     // tdi_Tileset
    td_Array tiles;        // tdi_MapTile, by rising number
    td_HashMap tile_notes; // tdi_TiledTileNotes by number
    uint32_t own_end;      // the tiles from this number on are only those of templates
    int sheet_columns;     // of the last sheet
    bool has_lost_object;  // one whose tile no tileset has
    td_Array layers;       // tdi_TiledLayer
    td_Array parts;        // td_Asset: the pictures that were made from this file
    td_Array part_pixels;  // tdi_Pixels
    td_Array references;   // tdi_Node *: properties that hold an object's id

    // By a hash of the path.
    td_HashMap tileset_files; // tdi_TiledNumbers
    td_HashMap templates;     // tdi_TiledObject
    td_HashMap pictures;      // tdi_TiledPicture

    tdi_CellDecoder *decoder;
    td_HashMap chunk_places; // offsets in `blob`, by a hash of the cells
    int64_t cell_count, chunk_count;
    int left, top, right, bottom; // of the cells that hold a tile, inclusive
} tdi_TiledImport;

// fields.c

// Reports this thread's message, which has its place, and returns false.
bool tdi_tiled_report(tdi_TiledImport *in);
bool tdi_tiled_fail(tdi_TiledImport *in, tdi_Origin origin, const char *format, ...) TD_PRINTF(3);
// After many mistakes, or one that leaves no sense in going on.
bool tdi_tiled_has_given_up(const tdi_TiledImport *in);
void tdi_tiled_give_up(tdi_TiledImport *in);
// Counts things that a small file can multiply: tiles, points and properties. False once there are too many.
bool tdi_tiled_spend(tdi_TiledImport *in, tdi_Origin origin, int64_t count);
// Passes on whether something could be made, giving up if not.
bool tdi_tiled_made(tdi_TiledImport *in, bool is_made);
// Zeroed.
void *tdi_tiled_allocate(tdi_TiledImport *in, int count, size_t size);

// These give `otherwise`, or null, for a member that is absent or wrong.
double tdi_tiled_number(tdi_TiledImport *in, const tdi_Node *record, const char *key, double otherwise);
float tdi_tiled_fraction(tdi_TiledImport *in, const tdi_Node *record, const char *key, float otherwise);
td_Vec2 tdi_tiled_pair(tdi_TiledImport *in, const tdi_Node *record, const char *x, const char *y,
                       td_Vec2 otherwise);
// An `otherwise` below `least` makes it required.
int64_t tdi_tiled_integer(tdi_TiledImport *in, const tdi_Node *record, const char *key, int64_t least,
                          int64_t most, int64_t otherwise);
bool tdi_tiled_flag(tdi_TiledImport *in, const tdi_Node *record, const char *key, bool otherwise);
// Empty text is absent.
const char *tdi_tiled_text(tdi_TiledImport *in, const tdi_Node *record, const char *key,
                           const char *otherwise);
// An index in `names`, which ends with null; 0 otherwise.
int tdi_tiled_choice(tdi_TiledImport *in, const tdi_Node *record, const char *key, const char *const *names);
td_Colour tdi_tiled_colour(tdi_TiledImport *in, const tdi_Node *record, const char *key, td_Colour otherwise);
const tdi_Node *tdi_tiled_record(tdi_TiledImport *in, const tdi_Node *record, const char *key);
// Of records; never null.
const tdi_Node *tdi_tiled_list(tdi_TiledImport *in, const tdi_Node *record, const char *key);
// "class" in Tiled 1.9, and "type" before and after.
const char *tdi_tiled_kind(tdi_TiledImport *in, const tdi_Node *record, const char *otherwise);

bool tdi_tiled_parse_number(const tdi_Node *node, double *number);
// From "#AARRGGBB" or "#RRGGBB".
bool tdi_tiled_parse_colour(const char *text, uint8_t rgba[4]);

// The file that the member names, or null.
const tdi_Input *tdi_tiled_read(tdi_TiledImport *in, const tdi_Node *record, const char *key);
// Its root, in either syntax, or null.
const tdi_Node *tdi_tiled_parse(tdi_TiledImport *in, const tdi_Input *input);

tdi_Slice tdi_tiled_write_text(tdi_TiledImport *in, const char *text);

// properties.c

// Those of `holder`, over those that it inherits.
tdi_Node *tdi_tiled_properties(tdi_TiledImport *in, const tdi_Node *holder, tdi_Node *inherited);
tdi_Node *tdi_tiled_merge(tdi_TiledImport *in, tdi_Node *under, tdi_Node *over);
bool tdi_tiled_is_set(const tdi_Node *properties, const char *name);
// For all that the node holds, each time that it is to be written.
bool tdi_tiled_spend_on(tdi_TiledImport *in, const tdi_Node *node);
tdi_Slice tdi_tiled_write_properties(tdi_TiledImport *in, const tdi_Node *properties);

// pictures.c

// That of a tileset, a tile or an image layer. As in Tiled, a tile's has no transparent colour.
tdi_TiledPicture tdi_tiled_picture(tdi_TiledImport *in, const tdi_Node *holder, bool is_tile);
// Those of `parts`. They depend on the profile, so they come last.
void tdi_tiled_emit_pictures(tdi_TiledImport *in);

// tilesets.c

void tdi_tiled_read_tilesets(tdi_TiledImport *in, const tdi_Node *map);
// Its tiles get numbers from `first`; those that would reach `end` are left out.
void tdi_tiled_add_tileset(tdi_TiledImport *in, const tdi_Node *node, uint32_t first, uint32_t end);
// One more than that of the last tile.
uint32_t tdi_tiled_next_number(const tdi_TiledImport *in);
// A template's cell in the map's numbers. Its tileset is added if the map lacks it.
uint32_t tdi_tiled_adopt_cell(tdi_TiledImport *in, const tdi_Node *entry, uint32_t cell);
tdi_MapTile *tdi_tiled_tile(const tdi_TiledImport *in, uint32_t cell);
// Never null.
const tdi_TiledTileNotes *tdi_tiled_tile_notes(const tdi_TiledImport *in, uint32_t cell);

// objects.c

// Those of an object layer, or the collision shapes of a tile.
tdi_TiledObject *tdi_tiled_read_objects(tdi_TiledImport *in, const tdi_Node *group, bool is_collision,
                                        int *count);
tdi_Slice tdi_tiled_write_objects(tdi_TiledImport *in, const tdi_TiledObject *objects, int count,
                                  bool is_collision);
// Makes the object a polygon or a polyline with its points through `axes`. A point or a text stays as it is.
void tdi_tiled_skew(tdi_TiledImport *in, tdi_TiledObject *object, td_Affine axes);
// From the measures of objects on an isometric grid to pixels.
td_Affine tdi_tiled_isometric_axes(int tile_width, int tile_height);

// chunks.c

tdi_Slice tdi_tiled_read_cells(tdi_TiledImport *in, const tdi_Node *layer);
// One layer that shows every tile, and the grid for it.
tdi_Slice tdi_tiled_lay_out_tiles(tdi_TiledImport *in, tdi_Origin origin, int columns);

// layers.c

void tdi_tiled_read_layers(tdi_TiledImport *in, const tdi_Node *map);
tdi_TiledLayer tdi_tiled_plain_layer(void);
tdi_Slice tdi_tiled_write_layers(tdi_TiledImport *in);

// ground.c
uint64_t tdi_tiled_ground_hash(const tdi_Map *map);

// names.c

#define TDI_TILED_ROOT_NAME "map"

// It also turns the ids in `references` into those names.
void tdi_tiled_name_objects(tdi_TiledImport *in);

// entities.c

// `map` is the cooked one.
tdi_Node *tdi_tiled_scene(tdi_TiledImport *in, const tdi_Map *map, tdi_Origin origin,
                          const tdi_Node *properties);
