#include "host/console/view/rows.h"

#include <math.h>
#include <stdio.h>

#define WRAP_INDENT 2 // columns

tdi_Typesetter tdi_typesetter(td_Canvas *canvas, float size, float width) {
    tdi_Typesetter setter = {canvas, td_text_defaults(), width};
    setter.style.size = size;
    for (int code = ' '; code < TD_COUNT(setter.advances) - 1; code++)
        setter.advances[code] = td_text_measure(canvas, (char[]){(char)code, '\0'}, setter.style).x;
    return setter;
}

static float column_width(const tdi_Typesetter *setter) {
    return setter->advances['0'] * 1.05f;
}

// Moves `at` past one character.
static float advance(const tdi_Typesetter *setter, const char *text, size_t *at) {
    unsigned char first = (unsigned char)text[(*at)++];
    if (first < 0x80)
        return setter->advances[first];
    char character[5] = {(char)first};
    for (int i = 1; i < 4 && (text[*at] & 0xc0) == 0x80; i++)
        character[i] = text[(*at)++];
    return td_text_measure(setter->canvas, character, setter->style).x;
}

float tdi_typeset_width(const tdi_Typesetter *setter, const char *text, size_t length) {
    float width = 0;
    for (size_t at = 0; at < length;)
        width += advance(setter, text, &at);
    return width;
}

void tdi_typeset_plain(const tdi_Typesetter *setter, const char *text, size_t length, td_Vec2 at,
                       td_Colour colour) {
    char part[TDI_SCROLLBACK_LINE_SIZE];
    snprintf(part, sizeof part, "%.*s", (int)length, text);
    td_TextStyle style = setter->style;
    style.colour = colour;
    td_draw_text(setter->canvas, part, at, style);
}

// From the first quotation mark on, spaces may be somebody's text, and stay as they are.
static bool follows_gap(const char *text, size_t at) {
    return at >= 2 && text[at - 1] == ' ' && text[at - 2] == ' ' && !memchr(text, '"', at);
}

static bool begins_column(const char *text, size_t at) {
    return text[at] != ' ' && follows_gap(text, at);
}

// Where the character at `at` stands, if the one before ended at `x`. Only a first row has columns.
static float place(const tdi_Typesetter *setter, const char *text, size_t at, int row, float x) {
    return row == 0 && begins_column(text, at) ? fmaxf(x, (float)at * column_width(setter)) : x;
}

static float indent_of(const tdi_Typesetter *setter, int row) {
    return row ? WRAP_INDENT * column_width(setter) : 0;
}

// Spaces are left out before a column, so that however many there are, they cannot push it along.
static float advance_in_row(const tdi_Typesetter *setter, const char *text, size_t *at) {
    bool is_padding = text[*at] == ' ' && follows_gap(text, *at);
    float width = advance(setter, text, at);
    return is_padding ? 0 : width;
}

static size_t end_of_row(const tdi_Typesetter *setter, const char *text, size_t start, int row) {
    size_t at = start, last_word = start;
    for (float x = indent_of(setter, row); text[at];) {
        size_t begin = at;
        last_word = begin > start && text[begin - 1] == ' ' && text[begin] != ' ' ? begin : last_word;
        x = place(setter, text, begin, row, x) + advance_in_row(setter, text, &at);
        if (x > setter->width && text[begin] != ' ' && begin > start)
            return last_word > start ? last_word : begin;
    }
    return at;
}

void tdi_rows_wrap(const tdi_Typesetter *setter, tdi_Rows *rows) {
    rows->starts[0] = 0;
    rows->count = 0;
    do {
        rows->starts[rows->count + 1] =
            (uint16_t)end_of_row(setter, rows->text, rows->starts[rows->count], rows->count);
        rows->count++;
    } while (rows->text[rows->starts[rows->count]] && rows->count < TDI_MAX_ROWS);
}

void tdi_rows_draw(const tdi_Typesetter *setter, const tdi_Rows *rows, int row, td_Vec2 at,
                   td_Colour colour) {
    float x = indent_of(setter, row);
    for (size_t offset = rows->starts[row], end = rows->starts[row + 1]; offset < end;) {
        size_t start = offset;
        float left = x = place(setter, rows->text, start, row, x);
        do
            x += advance_in_row(setter, rows->text, &offset);
        while (offset < end && !begins_column(rows->text, offset));
        tdi_typeset_plain(setter, rows->text + start, offset - start, (td_Vec2){at.x + left, at.y}, colour);
    }
}
