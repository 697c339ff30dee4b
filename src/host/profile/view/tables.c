// The panes of figures: systems, what keeps them apart, and memory.
#include "host/profile/view/overlay.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define FIGURE_WIDTH 62
#define LETTER_WIDTH 7.5f // about
#define LONGEST_WORD 26

static const tdi_OverlayColours *const colours = &tdi_overlay_colours;

// Takes a column off the right.
static void paint_figure(const tdi_Painter *painter, tdi_Area *line, const char *text, td_Colour colour) {
    line->width -= FIGURE_WIDTH;
    tdi_paint_text(painter, (tdi_Area){line->x + line->width, line->y, FIGURE_WIDTH, line->height}, text,
                   tdi_paint_style(colour, TD_ALIGN_RIGHT));
}

static void paint_share(const tdi_Painter *painter, tdi_Area line, double share, td_Colour colour) {
    colour.a = 0.28f;
    tdi_paint_box(
        painter, (tdi_Area){line.x, line.y + 1, line.width * (float)fmin(share, 1), line.height - 2}, colour);
}

static void paint_scroll_bar(const tdi_Painter *painter, tdi_Area area, int first, int shown, int count) {
    float step = area.height / (float)count;
    if (shown < count)
        tdi_paint_box(
            painter,
            (tdi_Area){area.x + area.width + 2, area.y + step * (float)first, 2, step * (float)shown},
            colours->rest);
}

static void describe_row(tdi_Painter *painter, const tdi_ReportRow *row) {
    const char *unit = row->owner ? "tick" : "frame";
    tdi_paint_tip(painter, "%s\n%s a %s", tdi_painter_name(painter, row->name), TDI_DURATION_TEXT(row->time),
                  unit);
    if (row->name == TDI_NAME_ENGINE)
        tdi_paint_tip(painter, ", between the systems");
    else
        tdi_paint_tip(painter, ", in %s call%s",
                      row->calls < 0.05 ? "under 0.1" : TDI_TENTHS_TEXT(row->calls),
                      fabs(row->calls - 1) < 0.05 ? "" : "s");
    if (row->is_tallied)
        tdi_paint_tip(painter, "\nOf many short calls only a sample is timed");
    else if (row->longest > 0)
        tdi_paint_tip(painter, "\nThe longest took %s", TDI_DURATION_TEXT(row->longest));
    if (!row->is_zone)
        tdi_paint_tip(painter, "\n%s of work, of which about %s cannot be shared%s",
                      TDI_DURATION_TEXT(row->work), TDI_DURATION_TEXT(row->least),
                      row->is_critical ? "\nOn the critical path" : "");
}

static void paint_row(tdi_Painter *painter, tdi_Area line, const tdi_ReportRow *row) {
    const tdi_Report *report = &painter->picture->report;
    if (tdi_painter_points_at(painter, line)) {
        tdi_paint_box(painter, line, colours->hover);
        painter->pointed_row = row;
        describe_row(painter, row);
    }
    bool is_inner = row->is_zone && row->owner;
    td_Colour ink = is_inner ? colours->faint : colours->text, colour = tdi_colour_of_name(row->name);
    paint_figure(painter, &line, row->is_zone ? "" : TDI_DURATION_TEXT(row->work), colours->faint);
    paint_figure(painter, &line, TDI_DURATION_TEXT(row->time), row->is_critical ? colours->critical : ink);
    float indent = is_inner ? TDI_ROW : 0;
    tdi_paint_box(painter, (tdi_Area){line.x + indent, line.y + 1, 3, line.height - 2}, colour);
    double whole = row->owner ? report->tick_time : report->frame_time;
    line = (tdi_Area){line.x + indent + 3, line.y, line.width - indent - 3, line.height};
    paint_share(painter, line, whole > 0 ? row->time / whole : 0, colour);
    char name[TDI_MAX_NAME];
    tdi_abridge(tdi_painter_name(painter, row->name), (size_t)fmaxf(16, line.width / LETTER_WIDTH - 2), name);
    tdi_paint_text(painter, (tdi_Area){line.x + 4, line.y, line.width - 4, line.height}, name,
                   tdi_paint_style(ink, TD_ALIGN_LEFT));
}

// A caption stands between the rows of ticks and the rest.
void tdi_paint_systems(tdi_Painter *painter) {
    const tdi_Report *report = &painter->picture->report;
    tdi_Area area = painter->layout.panes[TDI_PANE_SYSTEMS], heading = {area.x, area.y, area.width, TDI_ROW};
    paint_figure(painter, &heading, "work", colours->faint);
    paint_figure(painter, &heading, "time", colours->faint);
    tdi_paint_title(painter, &area, report->ticks ? "In a tick" : "No tick", "");
    int room = (int)fmaxf(0, area.height / TDI_ROW), count = report->row_count + 1;
    int *first = &painter->picture->view.first_row;
    *first = (int)fmax(0, fmin(*first, count - room));
    paint_scroll_bar(painter, area, *first, room, count);
    for (int i = *first; i < count && i < *first + room; i++) {
        tdi_Area line = tdi_area_take(&area, TDI_ROW);
        if (i == report->tick_rows)
            tdi_paint_text(painter, line, "Outside ticks, in a frame",
                           (td_TextStyle){TDI_ROW, colours->text, .bold = true});
        else
            paint_row(painter, line, &report->rows[i - (i > report->tick_rows)]);
    }
}

static void paint_path(tdi_Painter *painter, tdi_Area strip) {
    const tdi_Report *report = &painter->picture->report;
    tdi_paint_box(painter, strip, tdi_colour_of_name(TDI_NAME_ENGINE));
    float x = strip.x;
    for (int i = 0; i <= report->path_count; i++) {
        const tdi_ReportRow *row =
            tdi_report_row(report, i < report->path_count ? report->path[i] : TDI_NAME_ENGINE);
        if (!row)
            continue;
        tdi_Area part = {x, strip.y, strip.width * (float)(row->time / report->path_time), strip.height};
        x += part.width;
        tdi_paint_box(painter, part, tdi_colour_of_name(row->name));
        if (part.width > 26)
            tdi_paint_text(painter, (tdi_Area){part.x + 3, part.y, part.width - 5, part.height},
                           tdi_painter_name(painter, row->name),
                           (td_TextStyle){TDI_ROW - 2, {0.04f, 0.05f, 0.08f, 1}});
        if (tdi_painter_points_at(painter, part)) {
            painter->pointed_row = row;
            describe_row(painter, row);
        }
    }
}

static void paint_estimate(tdi_Painter *painter, tdi_Area line) {
    const tdi_Report *report = &painter->picture->report;
    char text[128];
    snprintf(text, sizeof text, "Estimate: many cores could give up to %s × the speed of one",
             TDI_TENTHS_TEXT(tdi_report_speed_up(report)));
    tdi_paint_text(painter, line, text, tdi_paint_style(colours->faint, TD_ALIGN_LEFT));
    if (tdi_painter_points_at(painter, line))
        tdi_paint_tip(
            painter,
            "%s: the work of a tick, %s, over its critical path with every loop spread, %s. It leaves "
            "out what it costs to share work and memory.",
            text, TDI_DURATION_TEXT(report->work), TDI_DURATION_TEXT(report->least_path_time));
}

// Each takes two lines at most; the tip has the rest.
static void paint_wait(tdi_Painter *painter, tdi_Area *area, const tdi_Wait *wait) {
    char text[sizeof wait->reason + 3 * (size_t)TDI_MAX_NAME];
    snprintf(text, sizeof text, "%s waits for %s: %s", tdi_painter_name(painter, wait->later),
             tdi_painter_name(painter, wait->earlier), wait->reason);
    tdi_Area words = {area->x + FIGURE_WIDTH, area->y, area->width - FIGURE_WIDTH,
                      fminf(area->height, 2 * TDI_ROW)};
    tdi_paint_text(painter, (tdi_Area){area->x, area->y, FIGURE_WIDTH - 8, TDI_ROW},
                   TDI_DURATION_TEXT(wait->cost), tdi_paint_style(colours->faint, TD_ALIGN_RIGHT));
    char abridged[sizeof text];
    tdi_abridge(text, LONGEST_WORD, abridged);
    tdi_paint_paragraph(painter, &words, abridged, colours->text);
    if (tdi_painter_points_at(painter, tdi_area_take(area, words.y - area->y + 2)))
        tdi_paint_tip(painter, "%s\nRunning together could save up to %s a tick", text,
                      TDI_DURATION_TEXT(wait->cost));
}

void tdi_paint_waits(tdi_Painter *painter) {
    const tdi_Report *report = &painter->picture->report;
    tdi_Area area = painter->layout.panes[TDI_PANE_WAITS];
    tdi_paint_title(painter, &area, "Critical path",
                    report->ticks ? TDI_DURATION_TEXT(report->path_time) : "no tick");
    if (!report->ticks || report->path_time <= 0)
        return;
    paint_path(painter, tdi_area_take(&area, TDI_ROW));
    paint_estimate(painter, tdi_area_take(&area, TDI_ROW + 6));
    tdi_paint_title(painter, &area, "Kept apart", report->wait_count ? "most costly first" : "nothing");
    int *first = &painter->picture->view.first_wait, next;
    *first = (int)fmax(0, fmin(*first, report->wait_count - 1));
    tdi_Area list = area;
    for (next = *first; next < report->wait_count && area.height >= TDI_ROW; next++)
        paint_wait(painter, &area, &report->waits[next]);
    if (report->wait_count)
        paint_scroll_bar(painter, list, *first, next - *first, report->wait_count);
}

void tdi_paint_memory(tdi_Painter *painter) {
    const tdi_MemoryRows *memory = &painter->picture->memory;
    tdi_Area area = painter->layout.panes[TDI_PANE_MEMORY];
    char note[64];
    snprintf(note, sizeof note, "process %s", TDI_BYTES_TEXT(memory->resident));
    tdi_paint_title(painter, &area, "Memory", memory->resident ? note : "");
    int room = (int)fmaxf(0, area.height / TDI_ROW), *first = &painter->picture->view.first_tag;
    *first = (int)fmax(0, fmin(*first, memory->count - room));
    if (memory->count)
        paint_scroll_bar(painter, area, *first, room, memory->count);
    for (int i = *first; i < memory->count && i < *first + room; i++) {
        const tdi_MemoryRow *row = &memory->rows[i];
        tdi_Area line = tdi_area_take(&area, TDI_ROW);
        if (tdi_painter_points_at(painter, line)) {
            tdi_paint_box(painter, line, colours->hover);
            tdi_paint_tip(painter, "%s\n%s now, %s at most", row->tag, TDI_BYTES_TEXT(row->used),
                          TDI_BYTES_TEXT(row->peak));
        }
        paint_figure(painter, &line, TDI_BYTES_TEXT(row->used), colours->text);
        paint_share(painter, line, (double)row->used / (double)memory->rows[0].used, colours->view);
        tdi_paint_text(painter, (tdi_Area){line.x + 4, line.y, line.width - 4, line.height}, row->tag,
                       tdi_paint_style(colours->text, TD_ALIGN_LEFT));
    }
}
