// The engine's own font: strokes of a round pen, so that one design serves every size and weight.
#pragma once

#include "tandem/core.h"

// The pen's centre moves on a grid with y up. These are its heights.
#define TDI_FONT_CAPITAL 14
#define TDI_FONT_SMALL 10

// A path is a series of commands, each followed by whole or decimal numbers:
//   M x y          lift the pen and move
//   L x y          a straight line
//   H x y, V x y   a quarter turn that sets out horizontally or vertically
//   Q cx cy x y    a parabola that leans towards cx, cy
//   D x y          a dot
typedef struct tdi_FontGlyph {
    uint32_t code;
    // The shape of the left and right side, which sets the space there: '|' a stem, '(' round, '<' open.
    char sides[3];
    float width;
    const char *path;
} tdi_FontGlyph;

typedef struct tdi_FontCharacter {
    const tdi_FontGlyph *glyph;
    // Or null: a path centred on x = 0, at the height for a small letter. It replaces the glyph's dots.
    const char *accent;
    bool missing; // the glyph is a box
} tdi_FontCharacter;

tdi_FontCharacter tdi_font_find(uint32_t code);
