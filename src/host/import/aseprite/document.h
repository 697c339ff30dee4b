// An Aseprite file as it has been read. Pixels stay in the file's bytes until a frame is composed.
#pragma once

#include "host/import/aseprite/blend.h"
#include "host/import/aseprite/sheet.h"

#define TDI_ASE_MAX_DEPTH 32       // of groups, and of properties
#define TDI_ASE_MAX_WORK (1 << 28) // pixels, in all the cels and groups that are painted

// Bytes that have yet to be read. Past their end they give zeros.
typedef struct tdi_AseBytes {
    const uint8_t *at;
    size_t left;
    bool ran_out;
} tdi_AseBytes;

typedef enum tdi_AseLayerKind {
    TDI_ASE_IMAGE,
    TDI_ASE_GROUP,
    TDI_ASE_TILEMAP,
} tdi_AseLayerKind;

typedef struct tdi_AseLayer {
    const char *name, *path; // the second has the names of its groups too: "body/arm"
    int kind;                // tdi_AseLayerKind
    int level, parent;       // -1 at the top
    int end;                 // the first layer after it that is not inside it
    bool is_visible, is_background, is_reference;
    tdi_AseBlend blend;
    int opacity;
    uint32_t tileset;
    tdi_Node *data;
} tdi_AseLayer;

// What linked cels share.
typedef struct tdi_AseImage {
    int width, height; // in pixels, or in tiles
    bool is_compressed;
    tdi_AseBytes bytes;
    int tile_size; // in bytes; 0 unless it is a tile map
    uint32_t number_mask, flip_x_mask, flip_y_mask, diagonal_mask;
} tdi_AseImage;

typedef struct tdi_AseCel {
    int layer, x, y, opacity, z;
    tdi_AseImage image;
    tdi_Node *data;
} tdi_AseCel;

typedef struct tdi_AseTileset {
    uint32_t id, count;
    int width, height; // of a tile
    bool is_embedded, has_empty_zero;
    tdi_AseBytes bytes;
    uint8_t *pixels; // inflated, once it is used
} tdi_AseTileset;

typedef struct tdi_AsePalette {
    tdi_AsePixel colours[256];
} tdi_AsePalette;

typedef struct tdi_AseFrame {
    int first_cel, cel_count; // by rising layer
    const tdi_AsePalette *palette;
} tdi_AseFrame;

typedef struct tdi_AseDocument {
    tdi_SheetDraft sheet; // all but its pictures
    int pixel_size;       // in bytes: 4 for RGBA, 2 for grey, 1 for an index
    int transparent_index;
    bool composes_groups;
    td_Array layers, cels, tilesets, frames; // of the structs above
    int property_count;
} tdi_AseDocument;

// Messages here do not name the file.

bool tdi_ase_read(td_Allocator *arena, const tdi_Input *input, tdi_AseDocument *document);

// Gives each frame of the sheet its picture, from the layers that are visible.
bool tdi_ase_compose(tdi_AseDocument *document);

// A little-endian number of up to 8 bytes.
uint64_t tdi_ase_number(tdi_AseBytes *bytes, int size);

static inline int tdi_ase_byte(tdi_AseBytes *bytes) {
    return (int)tdi_ase_number(bytes, 1);
}

static inline int tdi_ase_word(tdi_AseBytes *bytes) {
    return (int)tdi_ase_number(bytes, 2);
}

static inline uint32_t tdi_ase_dword(tdi_AseBytes *bytes) {
    return (uint32_t)tdi_ase_number(bytes, 4);
}

tdi_AseBytes tdi_ase_take(tdi_AseBytes *bytes, size_t size);

// What is not UTF-8 becomes '?'. Null only for lack of memory.
const char *tdi_ase_text(tdi_AseBytes *bytes, td_Allocator *arena);

// Reads a chunk of user data as a record, which stays null if there is nothing in it.
bool tdi_ase_user_data(tdi_AseDocument *document, tdi_AseBytes *chunk, tdi_Node **data);

// Chunks that belong to the sheet.
bool tdi_ase_tags(tdi_SheetDraft *sheet, tdi_AseBytes *chunk);
bool tdi_ase_slice(tdi_SheetDraft *sheet, tdi_AseBytes *chunk);
