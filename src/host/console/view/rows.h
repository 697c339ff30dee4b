// Sets a console's lines in the engine's font, whose letters differ in width. Text that follows two spaces or
// more begins at the column that it would have in a terminal, so tables line up.
#pragma once

#include "host/console/scrollback.h"
#include "tandem/text.h"

#define TDI_MAX_ROWS 256 // of one line

typedef struct tdi_Typesetter {
    td_Canvas *canvas;
    td_TextStyle style;
    float width;
    float advances[128];
} tdi_Typesetter;

tdi_Typesetter tdi_typesetter(td_Canvas *canvas, float size, float width);

// Of the first `length` bytes, with every space as it is.
float tdi_typeset_width(const tdi_Typesetter *setter, const char *text, size_t length);
void tdi_typeset_plain(const tdi_Typesetter *setter, const char *text, size_t length, td_Vec2 at,
                       td_Colour colour);

typedef struct tdi_Rows {
    char text[TDI_SCROLLBACK_LINE_SIZE];
    int count;
    uint16_t starts[TDI_MAX_ROWS + 1]; // and the end of the last
} tdi_Rows;

// Breaks `rows->text` between words, or within one that is too wide.
void tdi_rows_wrap(const tdi_Typesetter *setter, tdi_Rows *rows);
void tdi_rows_draw(const tdi_Typesetter *setter, const tdi_Rows *rows, int row, td_Vec2 at, td_Colour colour);
