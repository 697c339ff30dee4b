// Lays text out in lines, to measure or to draw it.
#include "tandem/text.h"

#include "base/core/text.h"
#include "view/render/check.h"
#include "view/render/sprites.h"
#include "view/text/glyph_cache.h"

#include <math.h>
#include <string.h>

// The pen for a style, and how many pixels of the screen each of its pixels covers.
typedef struct Layout {
    tdi_Pen pen;
    float zoom;
} Layout;

td_TextStyle td_text_defaults(void) {
    return (td_TextStyle){.size = 20, .colour = {1, 1, 1, 1}};
}

static bool check_text(const tdi_Place *place, const char *text, td_TextStyle style) {
    if (!text)
        return td_error_set("%s: text is null", place->call);
    if (style.align != TD_ALIGN_LEFT && style.align != TD_ALIGN_CENTRE && style.align != TD_ALIGN_RIGHT)
        return td_error_set(
            "%s: style.align is %d; expected TD_ALIGN_LEFT, TD_ALIGN_CENTRE or TD_ALIGN_RIGHT", place->call,
            (int)style.align);
    return tdi_check_length(place, "style.size", style.size) &&
           tdi_check_colour(place, "style.colour", style.colour);
}

static Layout make_layout(const td_Canvas *canvas, td_TextStyle style) {
    float wanted = roundf(style.size * canvas->scale), size = td_clampf(wanted, 1, TDI_PEN_MAX_SIZE);
    return (Layout){tdi_pen_make((int)size, style.bold), wanted / size};
}

// Takes one character from a line. A byte that starts no valid one counts as U+FFFD.
static uint32_t next_code(const char **text, const char *end) {
    uint32_t code;
    int size = tdi_utf8_decode(*text, (size_t)(end - *text), &code);
    *text += size ? size : 1;
    return !size ? 0xfffd : code == '\t' ? ' ' : code;
}

static float advance(const Layout *layout, uint32_t code) {
    return (float)tdi_pen_advance(&layout->pen, tdi_font_find(code).glyph) * layout->zoom;
}

// Gives the end of the line that starts at *text, and moves that to the next line, or to null after the last.
static const char *take_line(const char **text) {
    const char *start = *text, *end = start + strcspn(start, "\n");
    *text = *end ? end + 1 : NULL;
    return end > start && end[-1] == '\r' ? end - 1 : end;
}

static float line_width(const Layout *layout, const char *line, const char *end) {
    float width = 0;
    while (line < end)
        width += advance(layout, next_code(&line, end));
    return width;
}

td_Vec2 td_text_measure(const td_Canvas *canvas, const char *text, td_TextStyle style) {
    td_Vec2 size = {0, 0};
    if (!tdi_canvas_check(canvas, __func__) || !check_text(&(tdi_Place){__func__}, text, style))
        return size;
    Layout layout = make_layout(canvas, style);
    while (text) {
        const char *line = text, *end = take_line(&text);
        size.x = td_maxf(size.x, line_width(&layout, line, end));
        size.y += (float)layout.pen.size * layout.zoom;
    }
    return td_vec2(size.x / canvas->scale, size.y / canvas->scale);
}

static void draw_line(td_Canvas *canvas, const Layout *layout, const char *line, const char *end, td_Vec2 at,
                      tdi_Paint paint) {
    while (line < end) {
        uint32_t code = next_code(&line, end);
        const tdi_CachedGlyph *glyph = tdi_glyph_find(canvas->glyphs, &layout->pen, code);
        td_Vec2 size = {(float)glyph->box.width, (float)glyph->box.height};
        td_Vec2 middle = {(float)glyph->box.left + size.x / 2, (float)glyph->box.top + size.y / 2};
        tdi_SpriteQuad quad = {
            .centre = td_vec2_add(at, td_vec2_scale(middle, layout->zoom)),
            .axis = {1, 0},
            .half = td_vec2_scale(size, layout->zoom / 2),
            .source = {(float)glyph->x, (float)glyph->y},
            .source_size = size,
            .paint = paint,
        };
        if (size.x > 0)
            tdi_sprite_add(canvas, tdi_glyph_atlas(canvas->glyphs), td_vec2(TDI_ATLAS_SIDE, TDI_ATLAS_SIDE),
                           &quad);
        at.x += advance(layout, code);
    }
}

bool td_draw_text(td_Canvas *canvas, const char *text, td_Vec2 position, td_TextStyle style) {
    tdi_Place place = {__func__};
    if (!tdi_canvas_prepare(canvas, __func__) || !check_text(&place, text, style) ||
        !tdi_check_point(&place, "position", position))
        return false;
    Layout layout = make_layout(canvas, style);
    tdi_Paint paint = tdi_canvas_paint(canvas, style.colour, 1);
    td_Vec2 top = tdi_canvas_point(canvas, position);
    while (text) {
        const char *line = text, *end = take_line(&text);
        float shift = style.align == TD_ALIGN_LEFT ? 0 : line_width(&layout, line, end);
        td_Vec2 at = {roundf(top.x - (style.align == TD_ALIGN_CENTRE ? shift / 2 : shift)), roundf(top.y)};
        draw_line(canvas, &layout, line, end, at, paint);
        top.y += (float)layout.pen.size * layout.zoom;
    }
    return true;
}
