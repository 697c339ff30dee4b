// A picture. Loaded, it is rows from the top, four bytes a pixel: red, green, blue, alpha; not premultiplied.
#pragma once

#include "base/assets/asset.h"

#define TDI_MAX_IMAGE_SIDE 16384
#define TDI_MAX_IMAGE_PIXELS (1 << 26)

typedef struct tdi_ImageNote {
    uint16_t width, height;               // as it was drawn, in every profile: what rectangles in it refer to
    uint16_t stored_width, stored_height; // of the loaded pixels
    float pixels_per_metre;
    uint8_t is_smooth;
    uint8_t spare[35];
} tdi_ImageNote;

_Static_assert(sizeof(tdi_ImageNote) == TDI_ASSET_NOTE_SIZE, "");

static inline const tdi_ImageNote *tdi_image_note(const tdi_AssetEntry *entry) {
    return (const tdi_ImageNote *)entry->note;
}

extern const tdi_AssetLoader tdi_image_loader;
