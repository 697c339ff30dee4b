// The overlay's keys and mouse, and the frame round its parts.
#include "host/profile/view/overlay.h"

#include "host/loop/engine.h"
#include "tandem/clock.h"
#include "view/render/canvas.h"

#include <math.h>
#include <stdio.h>

#define ROWS_A_NOTCH 3
#define ZOOM_A_NOTCH 0.7
#define LEAST_ZOOM 1e-5

static bool take_key(tdi_Picture *picture, const td_World *world, int key) {
    tdi_OverlayLayout layout = tdi_overlay_lay_out(picture);
    if (key == TD_KEY_F4 && picture->is_frozen)
        tdi_picture_thaw(picture);
    else if (key == TD_KEY_F4)
        tdi_picture_pick(picture, world, tdi_picture_slowest(picture, tdi_graph_first(picture, &layout)));
    else if (key == TD_KEY_LEFT && picture->is_frozen)
        tdi_picture_pick(picture, world,
                         picture->picked - (picture->picked > tdi_graph_first(picture, &layout)));
    else if (key == TD_KEY_RIGHT && picture->is_frozen)
        tdi_picture_pick(picture, world, picture->picked + 1);
    else
        return false;
    return true;
}

static void show_part(tdi_PictureView *view, double from, double length) {
    view->from = fmax(0, fmin(from, 1 - length));
    view->to = view->from + length;
}

static void pick_pointed(tdi_Picture *picture, const td_World *world, const tdi_OverlayLayout *layout) {
    if (picture->frame_count > 0)
        tdi_picture_pick(picture, world, tdi_graph_frame_at(picture, layout, picture->view.pointer.x));
}

static void press(tdi_Picture *picture, const td_World *world, const tdi_OverlayLayout *layout) {
    tdi_PictureView *view = &picture->view;
    view->drags_graph = tdi_area_has(layout->graph, view->pointer);
    view->drags_lanes = tdi_area_has(layout->tracks, view->pointer);
    if (view->drags_graph)
        pick_pointed(picture, world, layout);
    if (view->drags_lanes && !picture->is_frozen)
        tdi_picture_pick(picture, world, picture->picked);
    if (tdi_area_has(layout->scope, view->pointer)) {
        view->whole_frame = view->pointer.x >= layout->scope.x + layout->scope.width / 2;
        show_part(view, 0, 1);
    }
    for (int tab = 0; tab < TDI_PANES; tab++)
        if (tdi_area_has(layout->tabs[tab], view->pointer))
            view->tab = tab;
}

static void move(tdi_Picture *picture, const td_World *world, const tdi_OverlayLayout *layout, td_Vec2 to) {
    tdi_PictureView *view = &picture->view;
    double length = view->to - view->from;
    if (view->drags_lanes && layout->tracks.width > 0)
        show_part(view, view->from - length * (to.x - view->pointer.x) / layout->tracks.width, length);
    view->pointer = to;
    if (view->drags_graph)
        pick_pointed(picture, world, layout);
}

static void turn_wheel(tdi_PictureView *view, const tdi_OverlayLayout *layout, float notches) {
    int steps = notches > 0 ? -1 : notches < 0;
    if (tdi_area_has(layout->tracks, view->pointer)) {
        double at = (view->pointer.x - layout->tracks.x) / layout->tracks.width,
               before = view->to - view->from;
        double length = fmax(LEAST_ZOOM, fmin(1, before * pow(ZOOM_A_NOTCH, notches)));
        show_part(view, view->from + at * (before - length), length);
    } else if (tdi_area_has(layout->panes[TDI_PANE_SYSTEMS], view->pointer)) {
        view->first_row += ROWS_A_NOTCH * steps;
    } else if (tdi_area_has(layout->panes[TDI_PANE_WAITS], view->pointer)) {
        view->first_wait += steps;
    } else if (tdi_area_has(layout->panes[TDI_PANE_MEMORY], view->pointer)) {
        view->first_tag += ROWS_A_NOTCH * steps;
    }
}

// The game gets every release and motion, so that nothing stays held in it.
static bool take_event(tdi_Run *run, const tdi_WindowEvent *event) {
    tdi_Picture *picture = run->profiler->picture;
    if (event->kind == TDI_WINDOW_KEY_DOWN && event->key == TD_KEY_F3) {
        if (!tdi_profiler_show(run, !picture))
            td_log(TD_LOG_ERROR, "%s", td_error());
        return true;
    }
    if (!picture)
        return false;
    const td_World *world = run->engine->world;
    tdi_PictureView *view = &picture->view;
    tdi_OverlayLayout layout = tdi_overlay_lay_out(picture);
    switch (event->kind) {
    case TDI_WINDOW_KEY_DOWN:
        return take_key(picture, world, event->key);
    case TDI_WINDOW_MOTION:
        move(picture, world, &layout, event->position);
        return false;
    case TDI_WINDOW_BUTTON_DOWN:
        view->pointer = event->position;
        if (event->button == 1)
            press(picture, world, &layout);
        return tdi_area_has(layout.panel, view->pointer);
    case TDI_WINDOW_WHEEL:
        turn_wheel(view, &layout, event->wheel.y);
        return tdi_area_has(layout.panel, view->pointer);
    case TDI_WINDOW_BUTTON_UP:
    case TDI_WINDOW_FOCUS_LOST:
        view->drags_graph = view->drags_lanes = false;
        return false;
    default:
        return false;
    }
}

static void paint_header(const tdi_Painter *painter) {
    const tdi_Picture *picture = painter->picture;
    const tdi_Report *report = &picture->report;
    const tdi_OverlayColours *colours = &tdi_overlay_colours;
    char figures[160], dropped[64] = "";
    if (picture->dropped)
        snprintf(dropped, sizeof dropped, " · %llu events missing", (unsigned long long)picture->dropped);
    snprintf(figures, sizeof figures, "frame %s · tick %s · %d entities%s",
             TDI_DURATION_TEXT(report->frame_time),
             report->ticks ? TDI_DURATION_TEXT(report->tick_time) : "–", picture->memory.entities, dropped);
    tdi_Area line = painter->layout.header;
    const char *const texts[] = {picture->is_frozen ? "Frozen" : "Profiler", figures,
                                 picture->is_frozen ? "← → other frames · F4 goes on · F3 closes"
                                                    : "F4 freezes on the slowest frame · F3 closes"};
    const td_TextStyle styles[] = {
        {TDI_ROW, picture->is_frozen ? colours->critical : colours->text, .bold = true},
        tdi_paint_style(colours->text, TD_ALIGN_LEFT),
        tdi_paint_style(colours->faint, TD_ALIGN_RIGHT)};
    for (int i = 0; i < TD_COUNT(texts) && line.width > 4 * TDI_ROW; i++) {
        float used = tdi_paint_text(painter, line, texts[i], styles[i]) + 1.5f * TDI_GAP;
        line.x += used;
        line.width -= used;
    }
}

static void paint_tabs(const tdi_Painter *painter) {
    static const char *const names[] = {"Systems", "Waits", "Memory", "Threads"};
    const tdi_OverlayColours *colours = &tdi_overlay_colours;
    for (int tab = 0; tab < TDI_PANES; tab++) {
        bool is_open = painter->layout.panes[tab].width > 0;
        tdi_paint_box(painter, painter->layout.tabs[tab], is_open ? colours->rest : colours->well);
        tdi_paint_text(painter, painter->layout.tabs[tab], names[tab],
                       tdi_paint_style(is_open ? colours->text : colours->faint, TD_ALIGN_CENTRE));
    }
}

// The lanes come last, to know which row the pointer is on.
static void draw(tdi_Run *run, const td_Frame *frame, td_Canvas *canvas) {
    static void (*const panes[TDI_PANES])(tdi_Painter *) = {tdi_paint_systems, tdi_paint_waits,
                                                            tdi_paint_memory, tdi_paint_lanes};
    td_MemoryUse use;
    if (tdi_profiler_is_recording(run) && td_memory_use(canvas->memory, &use, 1))
        run->profiler->canvas_bytes = use.used;
    tdi_Picture *picture = run->profiler->picture;
    if (!picture)
        return;
    picture->view.screen = td_canvas_size(canvas);
    td_canvas_set_space(canvas, TD_SPACE_SCREEN);
    td_canvas_set_blend(canvas, TD_BLEND_OVER);
    tdi_Painter painter = {canvas, picture, tdi_overlay_lay_out(picture), 1e9 / td_tick_rate(frame->world)};
    tdi_paint_box(&painter, painter.layout.panel, tdi_overlay_colours.panel);
    paint_header(&painter);
    tdi_paint_graph(&painter);
    paint_tabs(&painter);
    for (int pane = 0; pane < TDI_PANES; pane++)
        if (painter.layout.panes[pane].width > 0)
            panes[pane](&painter);
    tdi_paint_show_tip(&painter);
}

const tdi_Overlay tdi_profiler_overlay = {take_event, draw};
