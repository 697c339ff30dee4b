#include "art.h"

#include "harness.h"

#include "base/core/bits.h"
#include "base/core/text.h"
#include "base/platform/file.h"
#include "host/files/png_file.h"

#include <stdlib.h>
#include <string.h>

enum {
    SIDE = 256, // of the picture, of a frame and of the map
    PHOTOGRAPH_SIDE = 2048,
    FRAMES = 16,
    TILE = 16,
};

#define SCENE                                                                                              \
    "{\"version\": 1, \"entities\": {\n"                                                                   \
    "\"picture\": {\"Transform\": {\"position\": [-5, 0]}, \"Sprite\": {\"image\": \"art/picture.png\", "  \
    "\"size\": [4, 4]}},\n"                                                                                \
    "\"sheet\": {\"Transform\": {}, \"Sprite\": {\"image\": \"art/sheet.aseprite\", \"size\": [4, 4]}},\n" \
    "\"map\": {\"Transform\": {\"position\": [3, 4]}, \"scene\": \"art/map.tmx\"}}}\n"

int art_red(int version) {
    return 20 * (version + 1);
}

td_Vec2 art_place(Art art) {
    return (td_Vec2){0.5f + ((float)(art == ART_PHOTOGRAPH ? ART_PICTURE : art) - 1) * 5 / 16, 0.48f};
}

static void save(const char *folder, const char *name, const void *bytes, size_t size) {
    char path[TDI_MAX_PATH];
    bench_require(tdi_path_format(path, "%s/%s", folder, name) && tdi_file_write(path, bytes, size), "%s",
                  td_error());
}

// Each stretch of `run` columns has the red of the next version.
static tdi_Pixels paint(int width, int height, int version, int run) {
    tdi_Pixels pixels = {width, height, malloc((size_t)width * height * 4)};
    bench_require(pixels.rgba, "out of memory");
    for (int i = 0; i < width * height; i++)
        memcpy(pixels.rgba + (size_t)i * 4,
               (uint8_t[]){art_red(version + i % width / run), (uint8_t)((uint32_t)i * i >> 5),
                           (uint8_t)(version / 7), 255},
               4);
    return pixels;
}

// Its green and blue are noise, which leaves a PNG file of about 7 MB.
static tdi_Pixels paint_photograph(int version) {
    tdi_Pixels pixels = paint(PHOTOGRAPH_SIDE, PHOTOGRAPH_SIDE, version, PHOTOGRAPH_SIDE);
    for (size_t i = 0; i < (size_t)PHOTOGRAPH_SIDE * PHOTOGRAPH_SIDE; i++) {
        uint64_t noise = tdi_mix64((uint64_t)version << 32 | i);
        pixels.rgba[4 * i + 1] = noise & 31;
        pixels.rgba[4 * i + 2] = noise >> 8 & 31;
    }
    return pixels;
}

static void save_picture(const char *folder, const char *name, tdi_Pixels pixels) {
    char path[TDI_MAX_PATH];
    bench_require(tdi_path_format(path, "%s/%s", folder, name) && tdi_png_write(path, &pixels), "%s",
                  td_error());
    free(pixels.rgba);
}

// Each pair is a number of bytes and a little-endian value.
#define PUT(out, ...) put(out, (const uint32_t[]){__VA_ARGS__, 0})
static void put(tdi_TextBuilder *out, const uint32_t *pairs) {
    for (; *pairs; pairs += 2)
        for (uint32_t i = 0; i < pairs[0]; i++)
            tdi_text_append_char(out, (char)(i < 4 ? pairs[1] >> 8 * i : 0));
}

static void append_sheet(tdi_TextBuilder *out, int version) {
    const uint32_t layer = 24, cel = 26 + SIDE * SIDE * 4;
    tdi_Pixels pixels = paint(SIDE, SIDE, version, SIDE);
    PUT(out, 4, 128 + layer + FRAMES * (16 + cel), 2, 0xa5e0, 2, FRAMES, 2, SIDE, 2, SIDE, 2, 32, 4, 1, 110,
        100);
    for (int frame = 0; frame < FRAMES; frame++) {
        PUT(out, 4, 16 + cel + (frame ? 0 : layer), 2, 0xf1fa, 2, frame ? 1 : 2, 8, 100);
        if (frame == 0)
            PUT(out, 4, layer, 2, 0x2004, 12, 1, 4, 255, 2, 0);
        PUT(out, 4, cel, 2, 0x2005, 6, 0, 10, 255, 2, SIDE, 2, SIDE);
        pixels.rgba[2] = (uint8_t)frame;
        tdi_text_append_n(out, (const char *)pixels.rgba, (size_t)SIDE * SIDE * 4);
    }
    free(pixels.rgba);
}

static void append_map(tdi_TextBuilder *out, int version) {
    tdi_text_printf(
        out,
        "<map version=\"1.10\" orientation=\"orthogonal\" width=\"%d\" height=\"%d\" tilewidth=\"%d\" "
        "tileheight=\"%d\">\n<tileset firstgid=\"1\" name=\"reds\" tilewidth=\"%d\" tileheight=\"%d\">"
        "<image source=\"tiles.png\" width=\"%d\" height=\"%d\"/></tileset>\n"
        "<layer id=\"1\" name=\"ground\" width=\"%d\" height=\"%d\"><data encoding=\"csv\">\n",
        SIDE, SIDE, TILE, TILE, TILE, TILE, TILE * ART_VERSIONS, TILE, SIDE, SIDE);
    for (int i = 0; i < SIDE * SIDE; i++)
        tdi_text_printf(out, "%s%d", i ? "," : "", version + 1);
    tdi_text_append(out, "\n</data></layer>\n</map>\n");
}

void generate_art_edit(const char *folder, Art art, int version) {
    if (art == ART_PICTURE || art == ART_PHOTOGRAPH) {
        save_picture(folder, "art/picture.png",
                     art == ART_PICTURE ? paint(SIDE, SIDE, version, SIDE) : paint_photograph(version));
        return;
    }
    tdi_TextBuilder bytes = {.allocator = td_system_allocator()};
    (art == ART_SHEET ? append_sheet : append_map)(&bytes, version);
    bench_require(!bytes.failed, "%s", td_error());
    save(folder, art == ART_SHEET ? "art/sheet.aseprite" : "art/map.tmx", bytes.data, bytes.length);
    tdi_text_free(&bytes);
}

void generate_art(const char *folder, int pictures) {
    static const char manifest[] = "{\"scene\": \"first.scene.json\", \"include\": \"art\"}\n";
    char name[TDI_MAX_PATH];
    bench_require(tdi_path_format(name, "%s/art/more", folder) && tdi_folder_make(name), "%s", td_error());
    for (int i = 0; i < pictures; i++) {
        tdi_path_format(name, "art/more/%d.png", i);
        save_picture(folder, name, paint(32, 32, i, 4));
    }
    save_picture(folder, "art/tiles.png", paint(TILE * ART_VERSIONS, TILE, 0, TILE));
    for (Art art = 0; art < ART_PHOTOGRAPH; art++)
        generate_art_edit(folder, art, 0);
    save(folder, "game.json", manifest, strlen(manifest));
    save(folder, "first.scene.json", SCENE, strlen(SCENE));
}
