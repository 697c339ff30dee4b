// Small maps for the tests of the Tiled importer. In their text ' stands for ".
#pragma once

#include "base/assets/kinds/map_layout.h"
#include "cook/kit.h"

// The start of an orthogonal map with cells of 4 by 4 pixels.
#define MAP(width, height) \
    "<map orientation='orthogonal' width='" #width "' height='" #height "' tilewidth='4' tileheight='4'>\n"
#define JSON_MAP(width, height) \
    "{'orientation':'orthogonal','width':" #width ",'height':" #height ",'tilewidth':4,'tileheight':4,\n"
// Four tiles, in two rows.
#define TILES \
    "<tileset firstgid='1' name='t' tilewidth='4' tileheight='4'><image source='t.png'/></tileset>\n"
#define JSON_TILES "'tilesets':[{'firstgid':1,'name':'t','tilewidth':4,'tileheight':4,'image':'t.png'}],\n"

// It has t.png, of 8 by 8 pixels.
TestGame *tiled_game(void);

// Every pixel is opaque, and tells its place: see source_of().
void write_picture(TestGame *game, const char *path, int width, int height);
#define source_of(x, y) ((uint8_t[4]){(uint8_t)(10 * (x)), (uint8_t)(10 * (y)), 200, 255})

// Lasts until the next call.
const char *quoted(const char *text);
void put(TestGame *game, const char *path, const char *text);

// Writes it, and cooks it without a problem.
const tdi_Map *cook_map(TestGame *game, const char *path, const char *text);

const tdi_MapLayer *layer_at(const tdi_Map *map, int index);
uint32_t cell_at(const tdi_Map *map, int layer, int x, int y);
const td_Data *properties_of(const tdi_Map *map, tdi_Slice tree);

void append_base64(tdi_TextBuilder *text, const void *bytes, size_t size);
// `compression` is "", "zlib", "gzip" or "zstd".
void append_cells(tdi_TextBuilder *text, const uint32_t *cells, size_t count, const char *compression);

#define assert_pair(pair, at_x, at_y)             \
    do {                                          \
        assert_float_equal((pair).x, at_x, 1e-4); \
        assert_float_equal((pair).y, at_y, 1e-4); \
    } while (0)
