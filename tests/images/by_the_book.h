// PNG written and read straight from its specification, with nothing but zlib.
#pragma once

#include "base/assets/kinds/image.h"
#include "base/core/text.h"

typedef struct Png {
    int width, height, depth, colour_type;
    bool is_interlaced;
    uint8_t palette[256][3];
    uint8_t transparency[256]; // the tRNS chunk
    int transparency_size;
    uint16_t *samples; // row by row; free() them
} Png;

int png_channels(const Png *png);

void add_chunk(tdi_TextBuilder *file, const char *type, const void *data, size_t size);

// Appends a whole file, whose rows take the five filters in turn.
void write_png(const Png *png, tdi_TextBuilder *file);

// Of a valid file.
Png read_png(const uint8_t *bytes, size_t size);

// What the samples mean. free() the pixels.
tdi_Pixels png_pixels(const Png *png);
