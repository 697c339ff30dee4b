#include "sprites/writer.h"

#include <zlib.h>

static void pad(Ase *ase, int count) {
    tdi_text_append_n(&ase->bytes, (const char[128]){0}, (size_t)count);
}

void ase_put(Ase *ase, const char *sizes, ...) {
    va_list values;
    va_start(values, sizes);
    for (; *sizes; sizes++) {
        int64_t value = va_arg(values, int);
        tdi_text_append_n(&ase->bytes, (const char *)&value, (size_t)(*sizes - '0'));
    }
    va_end(values);
}

void ase_text(Ase *ase, const char *text) {
    ase_put(ase, "2", (int)strlen(text));
    tdi_text_append(&ase->bytes, text);
}

static void patch(Ase *ase, size_t offset, size_t size, uint64_t value) {
    memcpy(ase->bytes.data + offset, &value, size);
}

static void close_block(Ase *ase, size_t *start) {
    if (*start)
        patch(ase, *start, 4, ase->bytes.length - *start);
    *start = 0;
}

Ase ase_begin(int width, int height, int bits, int flags, int transparent_index) {
    Ase ase = {{td_system_allocator()}, bits / 8};
    ase_put(&ase, "422222428", 0, 0xa5e0, 0, width, height, bits, flags, 70, 0);
    ase_put(&ase, "1", transparent_index);
    pad(&ase, 99);
    return ase;
}

void ase_frame(Ase *ase, int milliseconds) {
    close_block(ase, &ase->chunk);
    close_block(ase, &ase->frame);
    ase->frame = ase->bytes.length;
    ase->chunks = 0;
    ase_put(ase, "422224", 0, 0xf1fa, 0, milliseconds, 0, 0);
    patch(ase, 6, 2, (uint64_t)++ase->frames);
}

void ase_chunk(Ase *ase, int type) {
    close_block(ase, &ase->chunk);
    ase->chunk = ase->bytes.length;
    ase_put(ase, "42", 0, type);
    patch(ase, ase->frame + 6, 2, (uint64_t)++ase->chunks);
}

void ase_layer(Ase *ase, AseLayer layer) {
    ase_chunk(ase, 0x2004);
    ase_put(ase, "2224213", layer.flags, layer.kind, layer.level, 0, layer.blend, 255 - layer.fade, 0);
    ase_text(ase, layer.name);
    pad(ase, (layer.kind == TILE_LAYER ? 4 : 0) + (ase->bytes.data[14] & HAS_UUIDS ? 16 : 0));
}

static void put_compressed(Ase *ase, const void *bytes, size_t size) {
    uLongf length = compressBound(size);
    Bytef *packed = malloc(length);
    assert_ok(packed && compress(packed, &length, bytes, size) == Z_OK);
    tdi_text_append_n(&ase->bytes, (const char *)packed, length);
    free(packed);
}

void ase_cel(Ase *ase, AseCel cel) {
    static const int types[] = {[RAW] = 0, [LINKED] = 1, [COMPRESSED] = 2, [TILES] = 3};
    ase_chunk(ase, 0x2005);
    ase_put(ase, "2221225", cel.layer, cel.x, cel.y, 255 - cel.fade, types[cel.kind], cel.z, 0);
    if (cel.kind == LINKED) {
        ase_put(ase, "2", cel.link);
        return;
    }
    ase_put(ase, "22", cel.width, cel.height);
    if (cel.kind == TILES)
        ase_put(ase, "2444482", 32, 0x1fffffff, (int)TILE_FLIP_X, (int)TILE_FLIP_Y, (int)TILE_DIAGONAL, 0, 0);
    size_t size =
        cel.size ? cel.size : (size_t)cel.width * cel.height * (cel.kind == TILES ? 4 : ase->pixel_size);
    if (cel.kind == RAW)
        tdi_text_append_n(&ase->bytes, cel.pixels, size);
    else
        put_compressed(ase, cel.pixels, size);
}

void ase_palette(Ase *ase, int first, int count, const uint32_t *colours) {
    ase_chunk(ase, 0x2019);
    ase_put(ase, "4448", 256, first, first + count - 1, 0);
    for (int i = 0; i < count; i++) {
        ase_put(ase, "24", i % 2, (int)colours[i]);
        if (i % 2)
            ase_text(ase, "a named colour");
    }
}

void ase_tileset(Ase *ase, int count, int width, int height, const void *pixels) {
    ase_chunk(ase, 0x2023);
    ase_put(ase, "44422286", 0, 2 | 4, count, width, height, 1, 0, 0);
    ase_text(ase, "tiles");
    size_t start = ase->bytes.length;
    pad(ase, 4);
    put_compressed(ase, pixels, (size_t)count * width * height * ase->pixel_size);
    patch(ase, start, 4, ase->bytes.length - start - 4);
}

void ase_note(Ase *ase, const char *text) {
    ase_chunk(ase, 0x2020);
    ase_put(ase, "4", text != NULL);
    if (text)
        ase_text(ase, text);
}

void ase_tags(Ase *ase, const AseTag *tags, int count) {
    ase_chunk(ase, 0x2018);
    ase_put(ase, "28", count, 0);
    for (const AseTag *tag = tags; tag < tags + count; tag++) {
        ase_put(ase, "221264", tag->first, tag->last, tag->direction, tag->repeats, 0, 0);
        ase_text(ase, tag->name);
    }
}

void ase_finish(Ase *ase) {
    close_block(ase, &ase->chunk);
    close_block(ase, &ase->frame);
    patch(ase, 0, 4, ase->bytes.length);
}

void ase_save(Ase *ase, TestGame *game, const char *path) {
    ase_finish(ase);
    game_write_bytes(game, path, ase->bytes.data, ase->bytes.length);
    tdi_text_free(&ase->bytes);
}

static void add_hero_slices(Ase *ase) {
    ase_chunk(ase, 0x2022);
    ase_put(ase, "444", 3, 2, 0);
    ase_text(ase, "hit");
    ase_put(ase, "4444444", 1, 3, 0, 1, 1, 0, 1);
    ase_put(ase, "4444444", 2, 2, 0, 2, 2, 0, 0);
    ase_put(ase, "4444444", 3, 0, 0, 0, 0, 0, 0);
    ase_note(ase, "sharp");
    ase_chunk(ase, 0x2022);
    ase_put(ase, "444", 1, 1, 0);
    ase_text(ase, "panel");
    ase_put(ase, "444444444", 0, 0, 0, 4, 2, 1, 0, 1, 1);
}

void save_hero(TestGame *game, const char *path) {
    static const uint32_t colours[] = {RED_DOT, GREEN_DOT, BLUE_DOT, WHITE_DOT};
    static const AseTag tags[] = {
        {"all", 0, 3},
        {"back", 0, 3, REVERSE},
        {"swing", 0, 3, PING_PONG},
        {"twice", 1, 2, FORWARD, 2},
        {"thrice", 1, 3, PING_PONG_REVERSE, 3},
        {"still", 2, 2, PING_PONG},
    };
    Ase ase = ase_begin(4, 2, 32, HAS_OPACITY, 0);
    for (int i = 0; i < TD_COUNT(colours); i++) {
        ase_frame(&ase, 100 * (i + 1));
        if (i == 0) {
            ase_layer(&ase, (AseLayer){"body", VISIBLE});
            ase_tags(&ase, tags, TD_COUNT(tags));
            add_hero_slices(&ase);
        }
        ase_cel(&ase, (AseCel){0, i, 0, 1, 1, &colours[i]});
    }
    ase_save(&ase, game, path);
}
