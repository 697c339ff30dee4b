// Fits the font to the pixels of one size, and draws its glyphs.
//
// The outer edges of the baseline, the tops of small and capital letters, and each glyph's left and right
// stems fall on pixel boundaries, which is what keeps small text crisp.
#pragma once

#include "view/text/font.h"

// Pixels a line. Larger text is this size, magnified.
#define TDI_PEN_MAX_SIZE 192
// Pixels either way that hold any glyph.
#define TDI_PEN_MAX_SIDE 256

typedef struct tdi_Pen {
    int size;
    bool bold;
    int baseline;         // pixels below the top of the line
    float unit;           // pixels a step of the font's grid
    float width;          // of a stroke
    float capital, small; // heights of those letters
} tdi_Pen;

tdi_Pen tdi_pen_make(int size, bool bold);

// Pixels from this glyph to the next.
int tdi_pen_advance(const tdi_Pen *pen, const tdi_FontGlyph *glyph);

typedef struct tdi_GlyphBox {
    int left, top; // from the glyph's place at the top of the line
    int width, height;
} tdi_GlyphBox;

// Writes the box's coverage, 0 to 255, in rows without gaps. A blank glyph has a width of 0.
tdi_GlyphBox tdi_pen_draw(const tdi_Pen *pen, tdi_FontCharacter character,
                          uint8_t coverage[TDI_PEN_MAX_SIDE * TDI_PEN_MAX_SIDE]);
