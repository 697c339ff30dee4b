// A lane for each thread: what it worked for, and below that in which zone.
#include "host/profile/view/overlay.h"

#include <math.h>
#include <stdio.h>

#define LEAST_LABEL_WIDTH 26
#define LABEL_CELLS 64

typedef struct Lanes {
    tdi_Painter *painter;
    double begin, length; // of the time that is shown
    float pitch;
    bool has_zones; // a lane has room for two rows
    int lane_of[TDI_TRACKS];
    uint64_t labelled[TDI_TRACKS][2]; // a bit for each of LABEL_CELLS across a row
} Lanes;

static bool is_zone(const tdi_Span *span) {
    return span->kind == TDI_SPAN_ZONE || (span->owner && span->kind == TDI_SPAN_ENGINE);
}

// The row, 0 or 1, must be one that the span is drawn in. It has no width where it is out of sight.
static tdi_Area area_of(const Lanes *lanes, const tdi_Span *span, int row) {
    tdi_Area tracks = lanes->painter->layout.tracks;
    double from = ((double)span->begin - lanes->begin) / lanes->length * tracks.width;
    double to = ((double)span->end - lanes->begin) / lanes->length * tracks.width;
    if (to < 0 || from >= tracks.width)
        return (tdi_Area){0};
    from = fmax(from, 0);
    float height = fmaxf(1, lanes->pitch - (lanes->pitch > 8 ? 2 : 1)) / (lanes->has_zones ? 2 : 1);
    return (tdi_Area){tracks.x + (float)from,
                      tracks.y + (float)lanes->lane_of[span->track] * lanes->pitch + (float)row * height,
                      (float)fmax(fmin(to, tracks.width) - from, 1), height};
}

static bool is_in_row(const Lanes *lanes, const tdi_Span *span, int row) {
    if (span->kind == TDI_SPAN_FRAME || span->kind == TDI_SPAN_LOOP || span->kind >= TDI_SPAN_TALLY)
        return false;
    if (row == 0)
        return !is_zone(span);
    return lanes->has_zones && (is_zone(span) || span->kind == TDI_SPAN_WAIT ||
                                (span->kind == TDI_SPAN_PIECE && span->owner && span->name != span->owner));
}

static uint16_t name_in_row(const tdi_Span *span, int row) {
    return row == 0 && span->kind == TDI_SPAN_PIECE && span->owner ? span->owner : span->name;
}

static td_Colour colour_of(const Lanes *lanes, const tdi_Span *span, int row) {
    const tdi_ReportRow *pointed = lanes->painter->pointed_row;
    td_Colour well = tdi_overlay_colours.well;
    if (span->kind == TDI_SPAN_WAIT)
        return well;
    td_Colour colour = tdi_colour_of_name(row == 0 && span->owner ? span->owner : span->name);
    bool is_dim =
        pointed && (span->owner != pointed->owner || (pointed->is_zone && span->name != pointed->name));
    float strength = is_dim ? 0.3f : row ? 0.85f : 1;
    return (td_Colour){td_lerpf(well.r, colour.r, strength), td_lerpf(well.g, colour.g, strength),
                       td_lerpf(well.b, colour.b, strength), 1};
}

static void paint_span(const Lanes *lanes, const tdi_Span *span, int row) {
    tdi_Area area = area_of(lanes, span, row);
    tdi_paint_box(lanes->painter, area, colour_of(lanes, span, row));
    if (area.width > 4)
        tdi_paint_box(lanes->painter, (tdi_Area){area.x, area.y, 0.5f, area.height},
                      tdi_overlay_colours.well);
    const tdi_ReportRow *system =
        span->kind == TDI_SPAN_SYSTEM ? tdi_report_row(&lanes->painter->picture->report, span->name) : NULL;
    if (system && system->is_critical)
        tdi_paint_box(lanes->painter, (tdi_Area){area.x, area.y, area.width, fminf(2, area.height / 2)},
                      tdi_overlay_colours.critical);
}

// Inner spans come first, and take the room.
static void paint_label(Lanes *lanes, const tdi_Span *span, int row) {
    tdi_Area area = area_of(lanes, span, row), tracks = lanes->painter->layout.tracks;
    if (area.width < LEAST_LABEL_WIDTH || area.height < 10 || span->kind == TDI_SPAN_TICK)
        return;
    float cell = tracks.width / LABEL_CELLS;
    uint64_t *taken = &lanes->labelled[span->track][row];
    int first = (int)((area.x - tracks.x) / cell + 0.5f),
        end = (int)((area.x + area.width - tracks.x) / cell + 0.5f);
    for (int i = end < LABEL_CELLS ? end : LABEL_CELLS; i-- > first;) {
        if (*taken >> i & 1)
            area.width = fminf(area.width, tracks.x + (float)i * cell - area.x);
        *taken |= UINT64_C(1) << i;
    }
    td_TextStyle style = {fminf(TDI_ROW - 2, floorf(area.height) + 2), {0.04f, 0.05f, 0.08f, 1}};
    if (span->kind != TDI_SPAN_WAIT && area.width >= LEAST_LABEL_WIDTH)
        tdi_paint_text(lanes->painter, (tdi_Area){area.x + 3, area.y + 1, area.width - 5, area.height},
                       tdi_painter_name(lanes->painter, name_in_row(span, row)), style);
}

static void describe(tdi_Painter *painter, const tdi_Span *span) {
    const char *name = tdi_painter_name(painter, span->name), *owner = tdi_painter_name(painter, span->owner);
    tdi_paint_tip(painter, "%s%s", span->kind == TDI_SPAN_PIECE ? "a piece of " : "", name);
    if (span->kind == TDI_SPAN_TICK)
        tdi_paint_tip(painter, " %u", (unsigned)span->count);
    else if (span->owner > TDI_NAME_ENGINE && span->owner != span->name)
        tdi_paint_tip(painter, ", in %s", owner);
    tdi_paint_tip(
        painter, "\n%s, from %s into the frame", TDI_DURATION_TEXT((double)(span->end - span->begin)),
        TDI_DURATION_TEXT(fmax(0, (double)span->begin - (double)painter->picture->shown.begin_time)));
}

// A span is logged after those inside it, so going backwards leaves the innermost on top.
static void paint_row(Lanes *lanes, int row) {
    tdi_Spans spans = lanes->painter->picture->spans;
    const tdi_Span *pointed = NULL;
    for (uint64_t i = spans.end; i-- > spans.first;) {
        const tdi_Span *span = tdi_spans_at(spans, i);
        if (!is_in_row(lanes, span, row))
            continue;
        paint_span(lanes, span, row);
        if (tdi_painter_points_at(lanes->painter, area_of(lanes, span, row)))
            pointed = row == 1 && span->kind == TDI_SPAN_WAIT ? NULL : span;
    }
    for (uint64_t i = spans.first; i < spans.end; i++)
        if (is_in_row(lanes, tdi_spans_at(spans, i), row))
            paint_label(lanes, tdi_spans_at(spans, i), row);
    if (pointed)
        describe(lanes->painter, pointed);
}

static void paint_backs(Lanes *lanes) {
    const tdi_Painter *painter = lanes->painter;
    const tdi_Picture *picture = painter->picture;
    tdi_Area tracks = painter->layout.tracks, pane = painter->layout.panes[TDI_PANE_LANES];
    td_TextStyle style = {td_clampf(floorf(lanes->pitch) + 2, 12, TDI_ROW), tdi_overlay_colours.faint};
    int every = (int)ceilf((style.size - 2) / lanes->pitch);
    for (int lane = 0; lane < picture->lane_count; lane++) {
        int track = picture->lanes[lane];
        lanes->lane_of[track] = lane;
        tdi_Area back = {tracks.x, tracks.y + (float)lane * lanes->pitch, tracks.width,
                         lanes->pitch - (lanes->pitch > 8 ? 2 : 1)};
        tdi_paint_box(painter, back, tdi_overlay_colours.well);
        char name[32];
        snprintf(name, sizeof name, "worker %d", track);
        if (lane % every == 0)
            tdi_paint_text(painter, (tdi_Area){pane.x, back.y, tracks.x - pane.x - 2, back.height},
                           track == 0               ? "main"
                           : track < TD_MAX_THREADS ? name
                                                    : "background",
                           style);
    }
}

static void paint_heading(const Lanes *lanes, bool whole_frame) {
    const tdi_Painter *painter = lanes->painter;
    const tdi_OverlayColours *colours = &tdi_overlay_colours;
    tdi_Area scope = painter->layout.scope, tracks = painter->layout.tracks;
    tdi_paint_text(painter,
                   (tdi_Area){painter->layout.panes[TDI_PANE_LANES].x, scope.y, tracks.width, scope.height},
                   "Threads", (td_TextStyle){TDI_ROW, colours->text, .bold = true});
    for (int side = 0; side < 2; side++) {
        tdi_Area half = {scope.x + (float)side * scope.width / 2, scope.y, scope.width / 2, scope.height};
        tdi_paint_box(painter, half, side == whole_frame ? colours->rest : colours->well);
        tdi_paint_text(
            painter, half, side ? "frame" : "ticks",
            tdi_paint_style(side == whole_frame ? colours->text : colours->faint, TD_ALIGN_CENTRE));
    }
    char note[96];
    snprintf(note, sizeof note, "%s across%s", TDI_DURATION_TEXT(lanes->length),
             tracks.width > 400 ? " · the wheel zooms, dragging moves" : "");
    float used = scope.width + TDI_GAP;
    tdi_paint_text(painter, (tdi_Area){tracks.x + used, scope.y, tracks.width - used, scope.height}, note,
                   tdi_paint_style(colours->faint, TD_ALIGN_RIGHT));
}

void tdi_paint_lanes(tdi_Painter *painter) {
    const tdi_Picture *picture = painter->picture;
    const tdi_FrameTimes *frame = &picture->shown;
    if (painter->layout.tracks.width <= 0 || picture->lane_count == 0)
        return;
    bool whole_frame = picture->view.whole_frame || !frame->ticks;
    double begin = (double)(whole_frame ? frame->begin_time : frame->ticks_begin);
    double length = fmax(1, (double)(whole_frame ? frame->end_time : frame->ticks_end) - begin);
    Lanes lanes = {painter, begin + length * picture->view.from,
                   length * (picture->view.to - picture->view.from),
                   fminf(painter->layout.tracks.height / (float)picture->lane_count, 2 * TDI_ROW)};
    lanes.pitch = lanes.pitch > 4 ? floorf(lanes.pitch) : lanes.pitch;
    lanes.has_zones = lanes.pitch >= 22;
    paint_heading(&lanes, whole_frame);
    paint_backs(&lanes);
    paint_row(&lanes, 0);
    paint_row(&lanes, 1);
}
