// The pictures that a canvas has on the GPU, and the atlas pages that hold them.
#pragma once

#include "base/assets/manager.h"
#include "view/assets/images.h"

#include <string.h>

#define TDI_STRIP_PIXELS (1 << 15) // that are uploaded at a time

typedef struct tdi_Page {
    uint64_t name;
    tdi_GpuTexture texture;
    int width, height;
    td_Array members; // tdi_Copy *
} tdi_Page;

// One version of a picture.
typedef struct tdi_Copy {
    td_Asset id;
    uint64_t hash;
    tdi_ImageNote note;
    tdi_Picture picture; // its texture is null until it has room
    tdi_Page *page;      // null if the texture is its own
    int rows;            // that have been uploaded
    bool is_attached;    // the manager has it, and will drop it
} tdi_Copy;

struct tdi_Gallery {
    td_Assets *assets;
    tdi_Gpu *gpu;
    td_Allocator *allocator;
    tdi_GpuTexture placeholder;

    td_HashMap pages; // tdi_Page * by name
    int64_t page_bytes;

    td_HashMap versions; // of each picture, by id
    td_Array unfinished; // the ids of those that are not simply attached
    uint64_t frame;      // counts the canvas's
    uint64_t spent_ns;   // on uploads, in this frame
    size_t spent_pixels;
    uint8_t strip[4 * TDI_STRIP_PIXELS];
};

static inline bool tdi_notes_match(const void *a, const void *b) {
    return memcmp(a, b, TDI_ASSET_NOTE_SIZE) == 0;
}

// Gives it its place in a page, or else a texture. It may take the very place of `former`, which may be null.
bool tdi_copy_house(tdi_Gallery *gallery, tdi_Copy *copy, const tdi_Copy *former);

// Frees its texture, or its page if that is then empty.
void tdi_copy_evict(tdi_Gallery *gallery, tdi_Copy *copy);

// What it is to be charged.
size_t tdi_copy_cost(const tdi_Gallery *gallery, const tdi_Copy *copy);
