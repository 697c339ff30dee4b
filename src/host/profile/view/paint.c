// Boxes and text that keep within their areas.
#include "host/profile/view/overlay.h"

#include "host/run/view/panels.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define TIP_WIDTH 420
#define KEPT_TAIL 8

const tdi_OverlayColours tdi_overlay_colours = {
    .panel = {0.07f, 0.08f, 0.11f, 0.98f},
    .well = {0.12f, 0.135f, 0.175f, 1},
    .hover = {0.2f, 0.225f, 0.29f, 1},
    .text = {0.92f, 0.93f, 0.96f, 1},
    .faint = {0.62f, 0.66f, 0.73f, 1},
    .critical = {1, 0.78f, 0.25f, 1},
    .tick = {0.36f, 0.78f, 0.6f, 1},
    .view = {0.42f, 0.62f, 0.96f, 1},
    .rest = {0.33f, 0.36f, 0.44f, 1},
};

// Light enough for dark text. Names are numbered as they are first met, so neighbours differ.
td_Colour tdi_colour_of_name(uint16_t name) {
    static const td_Colour palette[] = {
        {0.42f, 0.8f, 0.66f, 1},  {0.93f, 0.56f, 0.52f, 1}, {0.52f, 0.7f, 0.97f, 1},
        {0.72f, 0.82f, 0.46f, 1}, {0.78f, 0.62f, 0.94f, 1}, {0.42f, 0.8f, 0.87f, 1},
        {0.94f, 0.62f, 0.78f, 1}, {0.55f, 0.82f, 0.5f, 1},  {0.66f, 0.66f, 0.97f, 1},
        {0.9f, 0.68f, 0.52f, 1},  {0.62f, 0.8f, 0.8f, 1},
    };
    return name == TDI_NAME_ENGINE ? (td_Colour){0.58f, 0.61f, 0.68f, 1} : palette[name % TD_COUNT(palette)];
}

void tdi_paint_box(const tdi_Painter *painter, tdi_Area area, td_Colour colour) {
    if (area.width > 0 && area.height > 0)
        td_draw_box(painter->canvas, (td_Vec2){area.x + area.width / 2, area.y + area.height / 2},
                    (td_Vec2){area.width, area.height}, 0, colour);
}

td_TextStyle tdi_paint_style(td_Colour colour, td_Align align) {
    return (td_TextStyle){TDI_ROW, colour, align};
}

// Returns the width of what is left, or 0 if not even a letter fits.
static float shorten(const td_Canvas *canvas, char *line, td_TextStyle style, float room) {
    size_t length = strlen(line);
    float width = td_text_measure(canvas, line, style).x;
    while (width > room && length > 0) {
        length = tdi_utf8_valid_length(line, (size_t)((float)(length - 1) * fmaxf(room, 0) / width + 0.5f));
        memcpy(line + length, "…", sizeof "…");
        width = td_text_measure(canvas, line, style).x;
    }
    return length > 0 ? width : 0;
}

float tdi_paint_text(const tdi_Painter *painter, tdi_Area area, const char *text, td_TextStyle style) {
    char line[512];
    snprintf(line, sizeof line, "%.*s", (int)(sizeof line - sizeof "…"), text);
    float width = shorten(painter->canvas, line, style, area.width);
    float x = area.x + (style.align == TD_ALIGN_RIGHT ? area.width : style.align ? area.width / 2 : 0);
    if (width > 0)
        td_draw_text(painter->canvas, line, (td_Vec2){x, area.y + (area.height - style.size) / 2}, style);
    return width;
}

void tdi_abridge(const char *text, size_t most, char *out) {
    while (*text) {
        size_t length = strcspn(text + 1, " ") + 1, head = length, tail = length;
        if (length > most + sizeof "…") {
            head = tdi_utf8_valid_length(text, most - KEPT_TAIL);
            for (tail = length - KEPT_TAIL; (text[tail] & 0xc0) == 0x80;)
                tail++;
        }
        out += sprintf(out, "%.*s%s%.*s", (int)head, text, head < length ? "…" : "", (int)(length - tail),
                       text + tail);
        text += length;
    }
    *out = '\0';
}

void tdi_paint_paragraph(const tdi_Painter *painter, tdi_Area *area, const char *text, td_Colour colour) {
    td_TextStyle style = tdi_paint_style(colour, TD_ALIGN_LEFT);
    char lines[2 * sizeof painter->tip];
    tdi_wrap_text(painter->canvas, text, style, fmaxf(area->width - 1, 4 * TDI_ROW), lines, sizeof lines);
    for (char *line = lines, *end; line && area->height >= TDI_ROW; line = end ? end + 1 : NULL) {
        end = strchr(line, '\n');
        // The last line that has room takes in the next, and so ends in dots.
        if (end && area->height < 2 * TDI_ROW) {
            *end = ' ';
            end = strchr(end, '\n');
        }
        if (end)
            *end = '\0';
        tdi_paint_text(painter, tdi_area_take(area, TDI_ROW), line, style);
    }
}

void tdi_paint_title(const tdi_Painter *painter, tdi_Area *area, const char *title, const char *note) {
    tdi_Area line = tdi_area_take(area, TDI_ROW);
    td_TextStyle style = tdi_paint_style(tdi_overlay_colours.text, TD_ALIGN_LEFT);
    style.bold = true;
    float used = tdi_paint_text(painter, line, title, style) + TDI_GAP;
    tdi_paint_text(painter, (tdi_Area){line.x + used, line.y, line.width - used, line.height}, note,
                   tdi_paint_style(tdi_overlay_colours.faint, TD_ALIGN_RIGHT));
    tdi_paint_box(painter, tdi_area_take(area, 1), tdi_overlay_colours.hover);
    tdi_area_take(area, 2);
}

void tdi_paint_tip(tdi_Painter *painter, const char *format, ...) {
    size_t used = strlen(painter->tip);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(painter->tip + used, sizeof painter->tip - used, format, arguments);
    va_end(arguments);
}

void tdi_paint_show_tip(const tdi_Painter *painter) {
    if (!painter->tip[0])
        return;
    const tdi_PictureView *view = &painter->picture->view;
    td_TextStyle style = tdi_paint_style(tdi_overlay_colours.text, TD_ALIGN_LEFT);
    char lines[2 * sizeof painter->tip];
    float room = td_clampf(view->screen.x - 2 * TDI_GAP, 4 * TDI_ROW, TIP_WIDTH);
    tdi_wrap_text(painter->canvas, painter->tip, style, room, lines, sizeof lines);
    td_Vec2 size = td_vec2_add(td_text_measure(painter->canvas, lines, style), (td_Vec2){16, 10});
    float above = view->pointer.y - size.y - TDI_GAP, below = view->pointer.y + 2 * TDI_GAP;
    td_Vec2 corner = {fmaxf(0, fminf(view->pointer.x + TDI_GAP, view->screen.x - size.x)),
                      above >= 0 ? above : fmaxf(0, fminf(below, view->screen.y - size.y))};
    td_Vec2 centre = td_vec2_add(corner, td_vec2_scale(size, 0.5f));
    const td_DrawBox boxes[] = {{centre, size, {0.02f, 0.02f, 0.04f, 1}, .corner = 5},
                                {centre, size, tdi_overlay_colours.rest, .corner = 5, .outline = 1}};
    td_draw_boxes(painter->canvas, boxes, TD_COUNT(boxes));
    td_draw_text(painter->canvas, lines, td_vec2_add(corner, (td_Vec2){8, 5}), style);
}
