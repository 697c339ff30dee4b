// A bar for each frame. Ticks and the view run side by side, so neither stands on the other.
#include "host/profile/view/overlay.h"

#include <math.h>

static double length_of(const tdi_FrameTimes *frame) {
    return (double)(frame->end_time - frame->begin_time);
}

// The next of 1, 2, 5, 10 and so on.
static double round_up(double time) {
    double top = 1e4;
    for (int step = 0; top < time; step++)
        top *= step % 3 == 1 ? 2.5 : 2;
    return top;
}

static tdi_Area column_of(const tdi_Painter *painter, uint64_t number) {
    tdi_Area area = painter->layout.graph;
    area.x += area.width - (float)(painter->picture->frame_count - number) * painter->layout.bar_width;
    area.width = painter->layout.bar_width - 1;
    return area;
}

static void paint_bar(const tdi_Painter *painter, tdi_Area column, double share, td_Colour colour) {
    float height = share > 0 ? td_clampf((float)share * column.height, 1, column.height) : 0;
    tdi_paint_box(painter, (tdi_Area){column.x, column.y + column.height - height, column.width, height},
                  colour);
}

static void paint_frame(const tdi_Painter *painter, uint64_t number, double top) {
    const tdi_OverlayColours *colours = &tdi_overlay_colours;
    const tdi_FrameTimes *frame = tdi_picture_frame(painter->picture, number);
    tdi_Area column = column_of(painter, number);
    bool ticks_lead = frame->tick_time > frame->view_time;
    paint_bar(painter, column, length_of(frame) / top, colours->rest);
    paint_bar(painter, column, fmaxf(frame->tick_time, frame->view_time) / top,
              ticks_lead ? colours->tick : colours->view);
    paint_bar(painter, column, fminf(frame->tick_time, frame->view_time) / top,
              ticks_lead ? colours->view : colours->tick);
}

static void mark(const tdi_Painter *painter, uint64_t number, td_Colour colour) {
    tdi_Area column = column_of(painter, number);
    tdi_paint_box(painter, (tdi_Area){column.x - 1, column.y, 1, column.height}, colour);
    tdi_paint_box(painter, (tdi_Area){column.x + column.width, column.y, 1, column.height}, colour);
}

static void paint_legend(const tdi_Painter *painter, double top) {
    const tdi_OverlayColours *colours = &tdi_overlay_colours;
    const char *words[] = {TDI_DURATION_TEXT(top), "ticks", "view", "frame"};
    const td_Colour inks[] = {colours->text, colours->tick, colours->view, colours->faint};
    tdi_Area line = painter->layout.graph;
    line.height = TDI_ROW;
    for (int i = 0; i < TD_COUNT(words); i++) {
        td_TextStyle style = tdi_paint_style(inks[i], TD_ALIGN_CENTRE);
        tdi_Area word = {line.x, line.y, td_text_measure(painter->canvas, words[i], style).x + 8,
                         line.height};
        tdi_paint_box(painter, word, (td_Colour){0.12f, 0.135f, 0.175f, 0.8f});
        tdi_paint_text(painter, word, words[i], style);
        line.x += word.width;
    }
}

void tdi_paint_graph(tdi_Painter *painter) {
    const tdi_Picture *picture = painter->picture;
    tdi_Area area = painter->layout.graph;
    tdi_paint_box(painter, area, tdi_overlay_colours.well);
    uint64_t first = tdi_graph_first(picture, &painter->layout);
    if (first == picture->frame_count)
        return;
    double top = round_up(length_of(tdi_picture_frame(picture, tdi_picture_slowest(picture, first))));
    for (uint64_t number = first; number < picture->frame_count; number++)
        paint_frame(painter, number, top);
    if (painter->tick_budget < top)
        tdi_paint_box(painter,
                      (tdi_Area){area.x,
                                 roundf(area.y + area.height * (float)(1 - painter->tick_budget / top)),
                                 area.width, 1},
                      (td_Colour){1, 1, 1, 0.3f});
    paint_legend(painter, top);
    if (picture->is_frozen && picture->picked >= first)
        mark(painter, picture->picked, tdi_overlay_colours.critical);
    if (!tdi_painter_points_at(painter, area))
        return;
    uint64_t number = tdi_graph_frame_at(picture, &painter->layout, picture->view.pointer.x);
    const tdi_FrameTimes *frame = tdi_picture_frame(picture, number);
    mark(painter, number, tdi_overlay_colours.text);
    tdi_paint_tip(painter, "frame %s, view %s\n", TDI_DURATION_TEXT(length_of(frame)),
                  TDI_DURATION_TEXT(frame->view_time));
    if (frame->ticks)
        tdi_paint_tip(painter, "%d tick%s in %s, up to tick %u\n", frame->ticks, frame->ticks == 1 ? "" : "s",
                      TDI_DURATION_TEXT(frame->tick_time), (unsigned)frame->last_tick);
    tdi_paint_tip(painter, "Click to freeze on it");
}
