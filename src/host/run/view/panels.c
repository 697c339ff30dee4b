#include "host/run/view/panels.h"

#include "tandem/draw.h"
#include "tandem/text.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define ADVICE \
    "Paused. Save a fix, and the game goes on.   F5 restarts, F6 tries again, F7 rewinds, Escape quits."
#define SMALLEST_TEXT 10

static const td_Colour panel_colour = {0.13f, 0.07f, 0.09f, 0.96f}, alarm_colour = {0.9f, 0.25f, 0.28f, 1},
                       code_colour = {0.05f, 0.04f, 0.05f, 1}, culprit_colour = {0.42f, 0.1f, 0.13f, 1},
                       faint_colour = {0.7f, 0.66f, 0.68f, 1};

static float width_of(const td_Canvas *canvas, const char *text, size_t length, td_TextStyle style) {
    char part[TD_MAX_ERROR];
    snprintf(part, sizeof part, "%.*s", (int)length, text);
    return td_text_measure(canvas, part, style).x;
}

// How much of a line fits: whole words, or where even the first is too wide, whole characters.
static size_t fit(const td_Canvas *canvas, const char *line, td_TextStyle style, float width) {
    size_t length = 0;
    for (size_t end = 0; line[end] && line[end] != '\n'; length = end) {
        end += 1 + strcspn(line + end + 1, " \n");
        if (width_of(canvas, line, end, style) <= width)
            continue;
        if (length > 0)
            return length;
        size_t most = (size_t)((float)end * width / width_of(canvas, line, end, style));
        for (length = most + 1; length < end && (line[length] & 0xc0) == 0x80;)
            length++;
        return length;
    }
    return length;
}

void tdi_wrap_text(const td_Canvas *canvas, const char *text, td_TextStyle style, float width, char *out,
                   size_t capacity) {
    out[0] = '\0';
    for (size_t used = 0; *text && used < capacity;) {
        size_t length = fit(canvas, text, style, width);
        used += (size_t)snprintf(out + used, capacity - used, "%s%.*s", used ? "\n" : "", (int)length, text);
        text += length + (text[length] == ' ' || text[length] == '\n');
    }
}

typedef struct Layout {
    td_TextStyle style;
    float width, margin, excerpt_top, advice_top, height;
    char message[2 * TD_MAX_ERROR], advice[2 * sizeof ADVICE];
} Layout;

static void lay_out(const td_Canvas *canvas, const char *message, int lines, Layout *layout) {
    td_TextStyle style = layout->style;
    float margin = layout->margin = style.size, width = layout->width - 2 * margin;
    tdi_wrap_text(canvas, message, style, width, layout->message, sizeof layout->message);
    tdi_wrap_text(canvas, ADVICE, style, width, layout->advice, sizeof layout->advice);
    layout->excerpt_top = 2 * margin + td_text_measure(canvas, layout->message, style).y;
    layout->advice_top = layout->excerpt_top + (lines ? (float)lines * style.size + margin : 0);
    layout->height = layout->advice_top + td_text_measure(canvas, layout->advice, style).y + margin;
}

static void draw_band(td_Canvas *canvas, float top, float height, td_Colour colour) {
    float width = td_canvas_size(canvas).x;
    td_draw_box(canvas, (td_Vec2){width / 2, top + height / 2}, (td_Vec2){width, height}, 0, colour);
}

static void draw_excerpt(td_Canvas *canvas, const tdi_Excerpt *excerpt, const Layout *layout) {
    td_TextStyle style = layout->style;
    float pad = style.size / 4, gutter = layout->margin + td_text_measure(canvas, "0000", style).x;
    draw_band(canvas, layout->excerpt_top - pad, (float)excerpt->count * style.size + 2 * pad, code_colour);
    for (int i = 0; i < excerpt->count; i++) {
        float top = layout->excerpt_top + (float)i * style.size;
        bool is_culprit = excerpt->first + i == excerpt->culprit;
        if (is_culprit)
            draw_band(canvas, top, style.size, culprit_colour);
        char number[16];
        snprintf(number, sizeof number, "%d", excerpt->first + i);
        style.colour = is_culprit ? layout->style.colour : faint_colour;
        style.align = TD_ALIGN_RIGHT;
        td_draw_text(canvas, number, (td_Vec2){gutter, top}, style);
        style.align = TD_ALIGN_LEFT;
        td_draw_text(canvas, excerpt->lines[i], (td_Vec2){gutter + style.size, top}, style);
    }
}

static void use_screen(td_Canvas *canvas) {
    td_canvas_set_space(canvas, TD_SPACE_SCREEN);
    td_canvas_set_blend(canvas, TD_BLEND_OVER);
}

void tdi_draw_failure(td_Canvas *canvas, const char *message, const tdi_Excerpt *excerpt) {
    use_screen(canvas);
    td_Vec2 screen = td_canvas_size(canvas);
    Layout layout = {td_text_defaults(), screen.x};
    layout.style.size = 24;
    lay_out(canvas, message, excerpt->count, &layout);
    while (layout.height > screen.y && layout.style.size > SMALLEST_TEXT) {
        layout.style.size = fmaxf(SMALLEST_TEXT, layout.style.size - 4);
        lay_out(canvas, message, excerpt->count, &layout);
    }
    draw_band(canvas, 0, layout.height, panel_colour);
    draw_band(canvas, layout.height, 3, alarm_colour);
    td_draw_text(canvas, layout.message, (td_Vec2){layout.margin, layout.margin}, layout.style);
    if (excerpt->count > 0)
        draw_excerpt(canvas, excerpt, &layout);
    layout.style.colour = faint_colour;
    td_draw_text(canvas, layout.advice, (td_Vec2){layout.margin, layout.advice_top}, layout.style);
}

void tdi_draw_notice(td_Canvas *canvas, const char *text, float opacity, float lift) {
    use_screen(canvas);
    td_TextStyle style = td_text_defaults();
    style.colour.a = opacity;
    td_Vec2 size = td_text_measure(canvas, text, style);
    td_Vec2 corner = td_vec2_sub(td_canvas_size(canvas), td_vec2_add(size, (td_Vec2){24, 18 + lift}));
    td_draw_rounded_box(canvas, td_vec2_add(corner, td_vec2_scale(size, 0.5f)),
                        td_vec2_add(size, (td_Vec2){24, 12}), 0, 8,
                        (td_Colour){0.1f, 0.24f, 0.18f, 0.9f * opacity});
    td_draw_text(canvas, text, corner, style);
}
