// PNG files. Pixels are 8-bit sRGB, RGBA, not premultiplied, with the top row first.
#pragma once

#include "tandem/core.h"

typedef struct tdi_Image {
    int width, height;
    uint8_t *pixels;
} tdi_Image;

// Refuses an image of over `max_side` pixels either way. free() the pixels.
bool tdi_png_read(const char *path, int max_side, tdi_Image *image);

bool tdi_png_write(const char *path, const tdi_Image *image);
