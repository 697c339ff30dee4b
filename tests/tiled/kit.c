#include "tiled/kit.h"

#include "host/files/png_file.h"

#include <zlib.h>
#include <zstd.h>

TestGame *tiled_game(void) {
    TestGame *game = game_create();
    write_picture(game, "t.png", 8, 8);
    return game;
}

void write_picture(TestGame *game, const char *path, int width, int height) {
    uint8_t rgba[25 * 25][4];
    assert_true(width <= 25 && height <= 25);
    for (int i = 0; i < width * height; i++)
        memcpy(rgba[i], source_of(i % width, i / width), 4);
    char whole[TDI_MAX_PATH];
    game_write(game, path, "");
    assert_ok(tdi_path_format(whole, "%s/%s", game->folder, path) &&
              tdi_png_write(whole, &(tdi_Pixels){width, height, rgba[0]}));
}

const char *quoted(const char *text) {
    static char copy[1 << 16];
    assert_true(strlen(text) < sizeof copy);
    size_t length = 0;
    for (; text[length]; length++)
        copy[length] = (char)(text[length] == '\'' ? '"' : text[length]);
    copy[length] = '\0';
    return copy;
}

void put(TestGame *game, const char *path, const char *text) {
    game_write(game, path, quoted(text));
}

const tdi_Map *cook_map(TestGame *game, const char *path, const char *text) {
    put(game, path, text);
    assert_cooks(game, path);
    return game_asset(game, path, TD_ASSET_MAP)->bytes;
}

const tdi_MapLayer *layer_at(const tdi_Map *map, int index) {
    assert_true(index < (int)map->layers.count);
    return TDI_SLICE_AT(tdi_MapLayer, map, map->layers) + index;
}

uint32_t cell_at(const tdi_Map *map, int layer, int x, int y) {
    const uint32_t *cells = tdi_map_chunk(map, layer_at(map, layer), tdi_chunk_of(x), tdi_chunk_of(y));
    return cells ? cells[tdi_place_in_chunk(x, y)] : 0;
}

const td_Data *properties_of(const tdi_Map *map, tdi_Slice tree) {
    return tree.count ? tdi_tree_root(TDI_SLICE_AT(char, map, tree)) : NULL;
}

void append_base64(tdi_TextBuilder *text, const void *bytes, size_t size) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (size_t i = 0; i < size; i += 3) {
        uint8_t group[3] = {0};
        size_t count = size - i < 3 ? size - i : 3;
        memcpy(group, (const char *)bytes + i, count);
        int bits = group[0] << 16 | group[1] << 8 | group[2];
        for (size_t k = 0; k < 4; k++)
            tdi_text_append_char(text, (char)(k <= count ? digits[bits >> (18 - 6 * k) & 63] : '='));
    }
}

void append_cells(tdi_TextBuilder *text, const uint32_t *cells, size_t count, const char *compression) {
    size_t size = count * sizeof *cells, room = size + size / 8 + 256;
    uint8_t *packed = malloc(room);
    assert_ok(packed);
    if (strcmp(compression, "zstd") == 0) {
        size = ZSTD_compress(packed, room, cells, size, 1);
    } else if (*compression) {
        z_stream stream = {(uint8_t *)cells, (uInt)size, .next_out = packed, .avail_out = (uInt)room};
        assert_int_equal(deflateInit2(&stream, 1, Z_DEFLATED, *compression == 'g' ? 31 : 15, 8, 0), Z_OK);
        assert_int_equal(deflate(&stream, Z_FINISH), Z_STREAM_END);
        size = stream.total_out;
        deflateEnd(&stream);
    } else {
        memcpy(packed, cells, size);
    }
    append_base64(text, packed, size);
    free(packed);
}
