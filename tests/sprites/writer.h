// Writes Aseprite files, from the specification. Begin each frame, add its chunks, and finish.
#pragma once

#include "base/assets/kinds/sheet.h"
#include "cook/kit.h"

typedef struct Ase {
    tdi_TextBuilder bytes;
    int pixel_size;
    size_t frame, chunk; // where the open ones start; 0 for none
    int frames, chunks;
} Ase;

enum {
    HAS_OPACITY = 1,
    COMPOSES_GROUPS = 2,
    HAS_UUIDS = 4
};
enum {
    VISIBLE = 1,
    BACKGROUND = 8,
    REFERENCE = 64
};
enum {
    IMAGE_LAYER,
    GROUP_LAYER,
    TILE_LAYER
};
enum {
    FORWARD,
    REVERSE,
    PING_PONG,
    PING_PONG_REVERSE
};

#define TILE_FLIP_X 0x80000000u
#define TILE_FLIP_Y 0x40000000u
#define TILE_DIAGONAL 0x20000000u

// A pixel as it lies in memory.
#define RGBA(r, g, b, a) ((uint32_t)(r) | (uint32_t)(g) << 8 | (uint32_t)(b) << 16 | (uint32_t)(a) << 24)
#define RED_DOT RGBA(255, 0, 0, 255)
#define GREEN_DOT RGBA(0, 255, 0, 255)
#define BLUE_DOT RGBA(0, 0, 255, 255)
#define WHITE_DOT RGBA(255, 255, 255, 255)

Ase ase_begin(int width, int height, int bits, int flags, int transparent_index);
void ase_frame(Ase *ase, int milliseconds);

// Opens a chunk, for what the calls below do not write.
void ase_chunk(Ase *ase, int type);
// `sizes` has a digit for each of the ints that follow: its bytes.
void ase_put(Ase *ase, const char *sizes, ...);
void ase_text(Ase *ase, const char *text);

typedef struct AseLayer {
    const char *name;
    int flags, kind, level, blend;
    int fade; // 255 less its opacity
} AseLayer;

void ase_layer(Ase *ase, AseLayer layer);

typedef enum AseCelKind {
    COMPRESSED,
    RAW,
    LINKED,
    TILES
} AseCelKind;

typedef struct AseCel {
    int layer, x, y, width, height;
    const void *pixels;
    AseCelKind kind;
    int fade, z, link;
    size_t size; // of `pixels`, where that is not what the rest calls for
} AseCel;

void ase_cel(Ase *ase, AseCel cel);
void ase_palette(Ase *ase, int first, int count, const uint32_t *colours);
void ase_tileset(Ase *ase, int count, int width, int height, const void *pixels);
void ase_note(Ase *ase, const char *text);

typedef struct AseTag {
    const char *name;
    int first, last, direction, repeats;
} AseTag;

void ase_tags(Ase *ase, const AseTag *tags, int count);

// Fills in the sizes. The bytes are then the file.
void ase_finish(Ase *ase);
// Finishes it, writes it and frees it.
void ase_save(Ase *ase, TestGame *game, const char *path);

// 4 by 2 pixels. Frame N lasts 100 * (N + 1) ms and has one pixel at <N, 0>: red, green, blue, white.
// Tags: "all", "back" (reverse), "swing" (ping-pong), "twice" (frames 1 and 2), "thrice" (a ping-pong over
// frames 1 to 3, reversed), "still" (frame 2). Slices: "hit", from frame 1 to 2, and the nine-patch "panel".
void save_hero(TestGame *game, const char *path);
