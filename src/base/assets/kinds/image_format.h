// The cooked bytes of a picture: LZ77 over whole pixels, with each sort of number in a stream of its own for
// the pack's compressor. They are a small part of the pixels' size, so decompressing and checking them costs
// little, and loading is mostly one pass of wide copies.
//
// A step takes some literals, and then repeats earlier pixels. Literals left after the last step end the
// picture. The header is followed by:
//   the palette      four planes of `colours` bytes, as direct literals are
//   the literals     planes of `literals` bytes: one or two of indices, low first, or else four of direct
//   ones the codes        a byte a step: its count of literals times 8, plus its tdi_ImageSource the lengths
//   a byte a step: the pixels repeated the distances    three bytes for each TDI_FROM_DISTANCE the overflow
//   what is to be added to a count or a length that is at its most, seven bits a byte
// A direct literal is its difference from the one before, with green's difference taken from red's and
// blue's.
#pragma once

#include <stdint.h>

#define TDI_IMAGE_VERSION 1
#define TDI_IMAGE_MAX_COLOURS 4096
#define TDI_IMAGE_MAX_COUNT 31
#define TDI_IMAGE_MAX_LENGTH 255
#define TDI_IMAGE_MAX_DISTANCE 0xffffff

typedef struct tdi_ImageHeader {
    uint16_t version;
    uint16_t colours; // 0 where the literals are direct
    uint32_t literals, steps, distances;
} tdi_ImageHeader;

typedef enum tdi_ImageSource {
    TDI_FROM_LEFT,
    TDI_FROM_ABOVE,
    TDI_FROM_ABOVE_LEFT,
    TDI_FROM_ABOVE_RIGHT,
    TDI_FROM_SAME_DISTANCE, // the last that was given, or 1
    TDI_FROM_DISTANCE,
} tdi_ImageSource;

static inline int tdi_image_planes(int colours) {
    return colours == 0 ? 4 : colours <= 256 ? 1 : 2;
}
