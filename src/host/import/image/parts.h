// What the files of this folder share. The arena is never given anything back.
#pragma once

#include "host/import/image/pixels.h"

// With a null arena they read only the header. Their messages lack the path.
bool tdi_png_decode(td_Allocator *arena, const tdi_Input *input, tdi_Pixels *pixels);
bool tdi_jpeg_decode(td_Allocator *arena, const tdi_Input *input, tdi_Pixels *pixels);

// False and a message unless a picture may be so large.
bool tdi_pixels_check_size(int64_t width, int64_t height);

// Each new pixel is the mean of the area that it covers, weighted by alpha. `to` gives the size, which is no
// larger than `from`'s.
bool tdi_pixels_shrink(td_Allocator *arena, const tdi_Pixels *from, tdi_Pixels *to);

// The default filter's guess.
bool tdi_pixels_look_like_pixel_art(const tdi_Pixels *pixels);

// The cooked bytes, or null with a message.
const uint8_t *tdi_pixels_encode(td_Allocator *arena, const tdi_Pixels *pixels, size_t *size);

// Up to TDI_IMAGE_MAX_COLOURS different pixels, each with a number. Start it zeroed.
#define TDI_COLOUR_SLOTS 8192
typedef struct tdi_ColourSet {
    uint32_t colours[TDI_COLOUR_SLOTS / 2];
    uint16_t slots[TDI_COLOUR_SLOTS]; // a number plus 1
    int count;
} tdi_ColourSet;

// The colour's number, or -1 if it is new and there are `most` already.
static inline int tdi_colour_number(tdi_ColourSet *set, uint32_t colour, int most) {
    uint32_t slot = colour * 2654435761u >> 19;
    for (; set->slots[slot]; slot = (slot + 1) % TDI_COLOUR_SLOTS)
        if (set->colours[set->slots[slot] - 1] == colour)
            return set->slots[slot] - 1;
    if (set->count == most)
        return -1;
    set->colours[set->count++] = colour;
    set->slots[slot] = (uint16_t)set->count;
    return set->count - 1;
}

static inline uint32_t tdi_pixel_at(const uint8_t *rgba, size_t index) {
    uint32_t pixel;
    memcpy(&pixel, rgba + 4 * index, 4);
    return pixel;
}
