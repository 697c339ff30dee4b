#include "by_the_book.h"

#include "support/test.h"

#include <math.h>
#include <zlib.h>

#define MOST_BYTES (1 << 16)

// The first column and row, and the steps, of Adam7's passes and then of a plain picture.
static const int passes[8][4] = {{0, 0, 8, 8}, {4, 0, 8, 8}, {0, 4, 4, 8}, {2, 0, 4, 4},
                                 {0, 2, 2, 4}, {1, 0, 2, 2}, {0, 1, 1, 2}, {0, 0, 1, 1}};

int png_channels(const Png *png) {
    return (int[]){1, 0, 3, 1, 2, 0, 4}[png->colour_type];
}

static int big_endian(const uint8_t *bytes, int size) {
    return size ? big_endian(bytes, size - 1) << 8 | bytes[size - 1] : 0;
}

static void put_word(uint8_t *out, uint32_t word) {
    for (int i = 0; i < 4; i++)
        out[i] = (uint8_t)(word >> (24 - 8 * i));
}

static int predict(int filter, const uint8_t *row, const uint8_t *above, int at, int step) {
    int a = at >= step ? row[at - step] : 0, b = above[at], c = at >= step ? above[at - step] : 0;
    int from_a = abs(b - c), from_b = abs(a - c), from_c = abs(a + b - 2 * c);
    int paeth = from_a <= from_b && from_a <= from_c ? a : from_b <= from_c ? b : c;
    return (int[]){0, a, b, (a + b) / 2, paeth}[filter];
}

// Moves one row's samples to its bits, or back. Returns the row's size in bytes.
static int move_samples(const Png *png, const int pass[4], int y, uint8_t *row, bool is_writing) {
    int channels = png_channels(png), bit = 0;
    for (int x = pass[0]; x < png->width; x += pass[2])
        for (int channel = 0; channel < channels; channel++)
            for (int place = png->depth - 1; place >= 0; place--, bit++) {
                uint16_t *sample = &png->samples[(y * png->width + x) * channels + channel];
                if (is_writing)
                    row[bit / 8] |= (uint8_t)((*sample >> place & 1) << (7 - bit % 8));
                else
                    *sample |= (uint16_t)((row[bit / 8] >> (7 - bit % 8) & 1) << place);
            }
    return (bit + 7) / 8;
}

// Between the samples and the filtered rows in `stream`. Returns their size.
static size_t move_rows(const Png *png, uint8_t *stream, bool is_writing) {
    int bits = png_channels(png) * png->depth, step = (bits + 7) / 8;
    uint8_t *at = stream;
    for (int index = png->is_interlaced ? 0 : 7; index < (png->is_interlaced ? 7 : 8); index++) {
        const int *pass = passes[index];
        int size = ((png->width - pass[0] + pass[2] - 1) / pass[2] * bits + 7) / 8;
        uint8_t above[512] = {0};
        for (int y = pass[1]; y < png->height && size > 0; y += pass[3], at += size + 1) {
            uint8_t row[sizeof above] = {0};
            if (is_writing) {
                move_samples(png, pass, y, row, true);
                at[0] = (uint8_t)(y % 5);
                for (int i = 0; i < size; i++)
                    at[1 + i] = (uint8_t)(row[i] - predict(at[0], row, above, i, step));
            } else {
                for (int i = 0; i < size; i++)
                    row[i] = (uint8_t)(at[1 + i] + predict(at[0], row, above, i, step));
                move_samples(png, pass, y, row, false);
            }
            memcpy(above, row, sizeof row);
        }
    }
    return (size_t)(at - stream);
}

void add_chunk(tdi_TextBuilder *file, const char *type, const void *data, size_t size) {
    uint8_t length[4], sum[4];
    put_word(length, (uint32_t)size);
    put_word(sum, (uint32_t)crc32(crc32(0, (const Bytef *)type, 4), data, (uInt)size));
    tdi_text_append_n(file, (const char *)length, 4);
    tdi_text_append(file, type);
    tdi_text_append_n(file, data, size);
    tdi_text_append_n(file, (const char *)sum, 4);
}

void write_png(const Png *png, tdi_TextBuilder *file) {
    static uint8_t rows[MOST_BYTES], packed[MOST_BYTES];
    uint8_t header[13] = {[8] = (uint8_t)png->depth, (uint8_t)png->colour_type, [12] = png->is_interlaced};
    put_word(header, (uint32_t)png->width);
    put_word(header + 4, (uint32_t)png->height);
    tdi_text_append(file, "\x89PNG\r\n\x1a\n");
    add_chunk(file, "IHDR", header, sizeof header);
    add_chunk(file, "gAMA", "\0\0\x88\xb8", 4);
    if (png->colour_type == 3)
        add_chunk(file, "PLTE", png->palette, (size_t)3 << png->depth);
    if (png->transparency_size)
        add_chunk(file, "tRNS", png->transparency, (size_t)png->transparency_size);
    add_chunk(file, "bKGD", "\0\0\0\0\0\0", png->colour_type == 3 ? 1 : png->colour_type & 2 ? 6 : 2);
    uLongf size = sizeof packed;
    assert_int_equal(compress2(packed, &size, rows, png->samples ? move_rows(png, rows, true) : 0, 1), Z_OK);
    add_chunk(file, "IDAT", packed, 1);
    add_chunk(file, "IDAT", packed + 1, size - 1);
    add_chunk(file, "IEND", "", 0);
}

Png read_png(const uint8_t *bytes, size_t size) {
    static uint8_t rows[MOST_BYTES], packed[MOST_BYTES];
    Png png = {big_endian(bytes + 16, 4), big_endian(bytes + 20, 4), bytes[24], bytes[25], bytes[28]};
    size_t packed_size = 0;
    for (const uint8_t *chunk = bytes + 8; chunk < bytes + size; chunk += 12 + big_endian(chunk, 4)) {
        size_t length = (size_t)big_endian(chunk, 4);
        if (memcmp(chunk + 4, "PLTE", 4) == 0)
            memcpy(png.palette, chunk + 8, length);
        if (memcmp(chunk + 4, "tRNS", 4) == 0) {
            memcpy(png.transparency, chunk + 8, length);
            png.transparency_size = (int)length;
        }
        if (memcmp(chunk + 4, "IDAT", 4) == 0) {
            memcpy(packed + packed_size, chunk + 8, length);
            packed_size += length;
        }
    }
    assert_int_equal(uncompress(rows, &(uLongf){sizeof rows}, packed, packed_size), Z_OK);
    png.samples = calloc((size_t)png.width * (size_t)png.height, 4 * sizeof *png.samples);
    assert_ok(png.samples);
    move_rows(&png, rows, false);
    return png;
}

tdi_Pixels png_pixels(const Png *png) {
    int channels = png_channels(png), most = (1 << png->depth) - 1;
    tdi_Pixels pixels = {png->width, png->height, calloc((size_t)png->width * (size_t)png->height, 4)};
    assert_ok(pixels.rgba);
    const uint16_t *samples = png->samples;
    uint8_t *out = pixels.rgba;
    for (int i = 0; i < png->width * png->height; i++, samples += channels, out += 4) {
        if (png->colour_type == 3) {
            memcpy(out, png->palette[*samples], 3);
            out[3] = *samples < png->transparency_size ? png->transparency[*samples] : 255;
            continue;
        }
        bool is_key = png->transparency_size > 0;
        for (int channel = 0; is_key && channel < channels; channel++)
            is_key = samples[channel] == big_endian(&png->transparency[2 * (size_t)channel], 2);
        for (int part = 0; part < 3; part++)
            out[part] = (uint8_t)lround(samples[channels > 2 ? part : 0] * 255.0 / most);
        out[3] = is_key ? 0 : channels % 2 ? 255 : (uint8_t)lround(samples[channels - 1] * 255.0 / most);
    }
    return pixels;
}
