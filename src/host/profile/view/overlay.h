// The profiler's overlay: where its parts lie, and what they draw with.
#pragma once

#include "host/profile/profiler.h"
#include "host/run/view/overlays.h"
#include "tandem/draw.h"
#include "tandem/text.h"

extern const tdi_Overlay tdi_profiler_overlay;

#define TDI_ROW 17.0f // the height of a line of text
#define TDI_GAP 10.0f

typedef struct tdi_Area {
    float x, y, width, height;
} tdi_Area;

// Where the window is too small for all of these, they become tabs.
typedef enum tdi_Pane {
    TDI_PANE_SYSTEMS,
    TDI_PANE_WAITS,
    TDI_PANE_MEMORY,
    TDI_PANE_LANES,
    TDI_PANES,
} tdi_Pane;

// What is not shown has no width.
typedef struct tdi_OverlayLayout {
    tdi_Area panel, header, graph, panes[TDI_PANES], tabs[TDI_PANES];
    tdi_Area tracks, scope; // within the lanes: the spans, and the switch between ticks and frame
    float bar_width;        // of a frame in the graph
} tdi_OverlayLayout;

tdi_OverlayLayout tdi_overlay_lay_out(const tdi_Picture *picture);

// The first of the frames that the graph has room for. The newest is at its right end.
uint64_t tdi_graph_first(const tdi_Picture *picture, const tdi_OverlayLayout *layout);
// The nearest to `x` of those, of which there must be one.
uint64_t tdi_graph_frame_at(const tdi_Picture *picture, const tdi_OverlayLayout *layout, float x);

static inline bool tdi_area_has(tdi_Area area, td_Vec2 point) {
    return point.x >= area.x && point.x < area.x + area.width && point.y >= area.y &&
           point.y < area.y + area.height;
}

// Takes a strip off the top.
static inline tdi_Area tdi_area_take(tdi_Area *area, float height) {
    tdi_Area top = {area->x, area->y, area->width, height};
    area->y += height;
    area->height -= height;
    return top;
}

typedef struct tdi_Painter {
    td_Canvas *canvas;
    tdi_Picture *picture;
    tdi_OverlayLayout layout;
    double tick_budget;               // nanoseconds
    const tdi_ReportRow *pointed_row; // the lanes dim all else
    char tip[2048];                   // shown at the pointer
} tdi_Painter;

typedef struct tdi_OverlayColours {
    td_Colour panel, well, hover, text, faint, critical, tick, view, rest;
} tdi_OverlayColours;

extern const tdi_OverlayColours tdi_overlay_colours;

td_Colour tdi_colour_of_name(uint16_t name);
void tdi_paint_box(const tdi_Painter *painter, tdi_Area area, td_Colour colour);
td_TextStyle tdi_paint_style(td_Colour colour, td_Align align);
// One line, centred in the area's height, and cut short where it is too wide. Returns its width.
float tdi_paint_text(const tdi_Painter *painter, tdi_Area area, const char *text, td_TextStyle style);
// Cuts the middle out of words of over `most` bytes, at least 16, since long names tend to differ at their
// ends. `out` needs as much room as the text.
void tdi_abridge(const char *text, size_t most, char *out);
// Takes the lines that it needs off the area, as far as there is room.
void tdi_paint_paragraph(const tdi_Painter *painter, tdi_Area *area, const char *text, td_Colour colour);
// Takes a line off the area, with a title on the left and a note on the right.
void tdi_paint_title(const tdi_Painter *painter, tdi_Area *area, const char *title, const char *note);
// Adds to the tip.
void tdi_paint_tip(tdi_Painter *painter, const char *format, ...) TD_PRINTF(2);
void tdi_paint_show_tip(const tdi_Painter *painter);

void tdi_paint_graph(tdi_Painter *painter);
void tdi_paint_lanes(tdi_Painter *painter);
void tdi_paint_systems(tdi_Painter *painter);
void tdi_paint_waits(tdi_Painter *painter);
void tdi_paint_memory(tdi_Painter *painter);

static inline const char *tdi_painter_name(const tdi_Painter *painter, uint16_t name) {
    return painter->picture->profile->names[name];
}

static inline bool tdi_painter_points_at(const tdi_Painter *painter, tdi_Area area) {
    return tdi_area_has(area, painter->picture->view.pointer);
}
