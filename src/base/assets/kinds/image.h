// A picture. Loaded, it is rows from the top, four bytes a pixel: red, green, blue, alpha; not premultiplied.
#pragma once

#include "base/assets/asset.h"

#define TDI_MAX_IMAGE_SIDE 16384
#define TDI_MAX_IMAGE_PIXELS (1 << 26)
#define TDI_ATLAS_SIDE 1024

// Laid out as a loaded picture is.
typedef struct tdi_Pixels {
    int width, height;
    uint8_t *rgba;
} tdi_Pixels;

typedef struct tdi_ImageNote {
    uint16_t width, height;               // as it was drawn, in every profile: what rectangles in it refer to
    uint16_t stored_width, stored_height; // of the loaded pixels
    float pixels_per_metre;
    uint8_t is_smooth;
    uint8_t spare[3];
    uint64_t group; // pictures of one group and filter may share a page; 0 stands alone
    // From the linker.
    uint64_t page; // 0 for none
    uint16_t page_width, page_height, x, y;
    uint64_t spare_word;
} tdi_ImageNote;

_Static_assert(sizeof(tdi_ImageNote) == TDI_ASSET_NOTE_SIZE, "");

static inline const tdi_ImageNote *tdi_image_note(const tdi_AssetEntry *entry) {
    return (const tdi_ImageNote *)entry->note;
}

// A pack may come from anywhere, and a note is read before its picture is loaded.
bool tdi_image_note_is_sound(const tdi_ImageNote *note);

// Of what rules can learn of a picture, which is its size.
uint64_t tdi_image_simulated_hash(const tdi_AssetEntry *entry);

extern const tdi_ImageNote tdi_image_placeholder;

// Its note, or the placeholder's if it is missing. Null with a message for what cannot be a picture.
const tdi_ImageNote *tdi_image_describe(const td_Assets *assets, td_Asset image, const char *call);

extern const tdi_AssetLoader tdi_image_loader;
