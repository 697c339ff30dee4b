#include "host/replay/view/timeline.h"

#include "tandem/draw.h"
#include "tandem/text.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#define SNAP_DISTANCE 4

static const td_Colour panel_colour = {0.05f, 0.06f, 0.09f, 0.88f}, tip_colour = {0.13f, 0.15f, 0.21f, 0.97f},
                       track_colour = {0.23f, 0.26f, 0.33f, 1}, played_colour = {0.3f, 0.66f, 1, 1},
                       bright_colour = {0.95f, 0.96f, 0.98f, 1}, faint_colour = {0.6f, 0.64f, 0.72f, 1},
                       jump_colour = {0.55f, 0.9f, 0.62f, 1}, doubt_colour = {1, 0.72f, 0.25f, 1},
                       alarm_colour = {1, 0.33f, 0.36f, 1};

// What the parts of one drawing share. `unit` is the height of a line of text.
typedef struct Painter {
    td_Canvas *canvas;
    const tdi_Run *run;
    const tdi_Replay *replay;
    const tdi_PlayerStatus *status;
    const tdi_ReplayPanel *panel;
    float unit;
} Painter;

static float x_of(const tdi_Run *run, uint64_t position) {
    const tdi_RecordingInfo *info = run->options.replay->info;
    const tdi_ReplayPanel *panel = &run->replay_panel;
    double share =
        info->last > info->first ? (double)(position - info->first) / (double)(info->last - info->first) : 0;
    return panel->track_left + (float)share * (panel->track_right - panel->track_left);
}

uint64_t tdi_timeline_position_at(const tdi_Run *run, float x, const char **label) {
    const tdi_Replay *replay = run->options.replay;
    const tdi_ReplayPanel *panel = &run->replay_panel;
    double share =
        fmin(1, fmax(0, (x - panel->track_left) / fmaxf(1, panel->track_right - panel->track_left)));
    uint64_t position =
        replay->info->first + (uint64_t)llround(share * (double)(replay->info->last - replay->info->first));
    float nearest = SNAP_DISTANCE;
    *label = NULL;
    for (int i = 0; i < replay->marks.count; i++) {
        const tdi_Mark *mark = td_array_at(&replay->marks, i);
        float distance = fabsf(x_of(run, mark->position) - x);
        if (distance <= nearest) {
            nearest = distance;
            position = mark->position;
            *label = mark->label;
        }
    }
    const tdi_Divergence *divergence = &tdi_player_status(run->player)->divergence;
    if (divergence->found && fabsf(x_of(run, divergence->position) - x) <= nearest) {
        position = divergence->position;
        *label = "divergence";
    }
    return position;
}

static td_TextStyle style_of(float size, td_Colour colour, td_Align align) {
    td_TextStyle style = td_text_defaults();
    style.size = size;
    style.colour = colour;
    style.align = align;
    return style;
}

static void draw_span(const Painter *painter, float left, float right, float y, td_Colour colour) {
    td_draw_line(painter->canvas, (td_Vec2){left, y}, (td_Vec2){right, y}, painter->unit * 0.3f, colour);
}

static void draw_mark(const Painter *painter, float x, float y, float height, td_Colour colour) {
    td_draw_rounded_box(painter->canvas, (td_Vec2){roundf(x), y},
                        (td_Vec2){2 * roundf(painter->unit / 14), height}, 0, 1, colour);
}

// Of marks that crowd on one spot, only the first is drawn.
static void draw_marks(const Painter *painter, float y, bool of_jumps) {
    float last = -1;
    for (int i = 0; i < painter->replay->marks.count; i++) {
        const tdi_Mark *mark = td_array_at(&painter->replay->marks, i);
        float x = x_of(painter->run, mark->position);
        if ((mark->kind == TDI_MARK_JUMP) != of_jumps || x < last + 1)
            continue;
        draw_mark(painter, x, y, painter->unit * (of_jumps ? 0.75f : 1.1f),
                  of_jumps ? jump_colour : alarm_colour);
        last = x;
    }
}

static void draw_track(const Painter *painter, float y) {
    const tdi_PlayerStatus *status = painter->status;
    const tdi_ReplayPanel *panel = painter->panel;
    draw_span(painter, panel->track_left, panel->track_right, y, track_colour);
    draw_span(painter, panel->track_left, x_of(painter->run, status->position), y, played_colour);
    draw_marks(painter, y, true);
    if (status->divergence.found)
        draw_mark(painter, x_of(painter->run, status->divergence.position), y, painter->unit * 1.1f,
                  doubt_colour);
    draw_marks(painter, y, false);
    td_draw_circle(painter->canvas, (td_Vec2){x_of(painter->run, status->target), y},
                   painter->unit * (panel->is_dragging ? 0.42f : 0.34f), bright_colour);
}

// It shows what a click would do.
static void draw_button(const Painter *painter, td_Vec2 centre, bool is_paused) {
    float size = painter->unit * 0.32f;
    if (!is_paused) {
        for (int side = -1; side <= 1; side += 2)
            td_draw_rounded_box(painter->canvas, (td_Vec2){centre.x + (float)side * size * 0.55f, centre.y},
                                (td_Vec2){size * 0.65f, size * 2.2f}, 0, 1, bright_colour);
        return;
    }
    // The canvas has no triangles, but thick edges fill so small a one.
    td_Vec2 corners[] = {{centre.x - size * 0.55f, centre.y - size * 0.8f},
                         {centre.x + size * 0.8f, centre.y},
                         {centre.x - size * 0.55f, centre.y + size * 0.8f}};
    for (int i = 0; i < TD_COUNT(corners); i++)
        td_draw_line(painter->canvas, corners[i], corners[(i + 1) % TD_COUNT(corners)], size * 0.6f,
                     bright_colour);
    td_draw_circle(painter->canvas, (td_Vec2){centre.x - size * 0.1f, centre.y}, size * 0.45f, bright_colour);
}

// Each takes its room from one end of the free part of a row, or is left out.
typedef struct Row {
    float left, right, top;
} Row;

static void put(const Painter *painter, Row *row, td_Align align, td_Colour colour, const char *text) {
    td_TextStyle style = style_of(painter->unit, colour, align);
    float width = td_text_measure(painter->canvas, text, style).x, gap = painter->unit * 0.8f;
    if (width > row->right - row->left)
        return;
    td_draw_text(painter->canvas, text, (td_Vec2){align == TD_ALIGN_LEFT ? row->left : row->right, row->top},
                 style);
    if (align == TD_ALIGN_LEFT)
        row->left += width + gap;
    else
        row->right -= width + gap;
}

static const char *name_ending(const tdi_Replay *replay) {
    return replay->info->ending == TDI_ENDING_CUT       ? "cut short here"
           : replay->info->ending == TDI_ENDING_CORRUPT ? "corrupt from here"
           : replay->ends_badly                         ? "got past the failure"
           : replay->info->ending == TDI_ENDING_CRASHED ? "crashed here"
                                                        : "end";
}

static void put_state(const Painter *painter, Row *row) {
    const tdi_PlayerStatus *status = painter->status;
    const tdi_Replay *replay = painter->replay;
    if (status->is_approximate)
        put(painter, row, TD_ALIGN_RIGHT, doubt_colour, "approximate");
    if (status->is_seeking)
        put(painter, row, TD_ALIGN_RIGHT, played_colour, "seeking");
    else if (status->position == replay->info->last)
        put(painter, row, TD_ALIGN_RIGHT, faint_colour, name_ending(replay));
    else if (replay->ends_badly && status->position + 1 == replay->info->last)
        put(painter, row, TD_ALIGN_RIGHT, alarm_colour,
            replay->ends_in_crash ? "the next tick crashed" : "the next tick failed");
}

static void draw_figures(const Painter *painter, const td_Engine *engine, Row row) {
    const tdi_PlayerStatus *status = painter->status;
    const tdi_Replay *replay = painter->replay;
    char text[100], now[TDI_NUMBER_SIZE], length[TDI_NUMBER_SIZE];
    snprintf(text, sizeof text, "%s / %s", tdi_replay_format_time(replay, status->target, now),
             tdi_replay_format_time(replay, replay->info->last, length));
    put(painter, &row, TD_ALIGN_LEFT, bright_colour, text);
    snprintf(text, sizeof text, "%sx", TDI_F64_TEXT(td_engine_speed(engine)));
    put(painter, &row, TD_ALIGN_RIGHT, td_engine_speed(engine) == 1 ? faint_colour : bright_colour, text);
    put_state(painter, &row);
    snprintf(text, sizeof text, "position %" PRIu64 " of %" PRIu64, status->target, replay->info->last);
    float left = row.left;
    put(painter, &row, TD_ALIGN_LEFT, faint_colour, text);
    snprintf(text, sizeof text, "%" PRIu64, status->target);
    if (row.left == left)
        put(painter, &row, TD_ALIGN_LEFT, faint_colour, text);
    snprintf(text, sizeof text, "tick %" PRIu64, status->tick);
    if (status->tick != status->position && !status->is_seeking)
        put(painter, &row, TD_ALIGN_LEFT, faint_colour, text);
}

// As many as fit, the most needed first.
static void draw_help(Painter painter, Row row) {
    static const char *const keys[][2] = {
        {"Space", "pause"},     {", .", "step"},      {"Left Right", "seek"},
        {"Up Down", "speed"},   {"Tab", "hide"},      {"F7", "backwards"},
        {"PgUp PgDn", "marks"}, {"Home End", "ends"}, {"Esc", "quit"}};
    painter.unit = fmaxf(12, roundf(painter.unit * 0.8f));
    td_TextStyle key = style_of(painter.unit, bright_colour, TD_ALIGN_LEFT);
    td_TextStyle meaning = style_of(painter.unit, faint_colour, TD_ALIGN_LEFT);
    key.colour.a = 0.85f;
    for (int i = 0; i < TD_COUNT(keys); i++) {
        float middle = row.left + td_text_measure(painter.canvas, keys[i][0], key).x + painter.unit * 0.35f;
        float right = middle + td_text_measure(painter.canvas, keys[i][1], meaning).x;
        if (right > row.right)
            return;
        td_draw_text(painter.canvas, keys[i][0], (td_Vec2){row.left, row.top}, key);
        td_draw_text(painter.canvas, keys[i][1], (td_Vec2){middle, row.top}, meaning);
        row.left = right + painter.unit * 1.1f;
    }
}

static void draw_tip(const Painter *painter) {
    const tdi_ReplayPanel *panel = painter->panel;
    const char *label;
    uint64_t position = tdi_timeline_position_at(painter->run, panel->pointer.x, &label);
    char text[200], time[TDI_NUMBER_SIZE];
    snprintf(text, sizeof text, "%s%s%s", tdi_replay_format_time(painter->replay, position, time),
             label ? "  " : "", label ? label : "");
    td_TextStyle style = style_of(painter->unit, bright_colour, TD_ALIGN_CENTRE);
    td_Vec2 size = {td_text_measure(painter->canvas, text, style).x + painter->unit, painter->unit * 1.4f};
    float most = td_canvas_size(painter->canvas).x - size.x / 2 - 2;
    td_Vec2 centre = {fmaxf(size.x / 2 + 2, fminf(most, x_of(painter->run, position))),
                      panel->top - painter->unit};
    td_draw_rounded_box(painter->canvas, centre, size, 0, painter->unit * 0.3f, tip_colour);
    td_draw_text(painter->canvas, text, (td_Vec2){centre.x, centre.y - painter->unit / 2}, style);
}

void tdi_timeline_draw(tdi_Run *run, const td_Frame *frame, td_Canvas *canvas) {
    tdi_ReplayPanel *panel = &run->replay_panel;
    // The frame after the end is the screenshot's.
    if (!run->player || panel->is_hidden || td_engine_quitting(frame->engine))
        return;
    td_Vec2 screen = td_canvas_size(canvas);
    float unit = roundf(fminf(28, fmaxf(14, fminf(screen.x / 56, screen.y / 32))));
    panel->top = screen.y - roundf(unit * 4.1f);
    panel->track_left = unit;
    panel->track_right = screen.x - unit;
    panel->track_bottom = panel->top + unit * 1.6f;
    panel->button_right = unit * 2.1f;
    Painter painter = {canvas, run, run->options.replay, tdi_player_status(run->player), panel, unit};

    td_canvas_set_space(canvas, TD_SPACE_SCREEN);
    td_canvas_set_blend(canvas, TD_BLEND_OVER);
    td_draw_box(canvas, (td_Vec2){screen.x / 2, (panel->top + screen.y) / 2},
                (td_Vec2){screen.x, screen.y - panel->top}, 0, panel_colour);
    draw_track(&painter, roundf(panel->top + unit * 0.9f));
    draw_button(&painter, (td_Vec2){unit * 1.25f, panel->track_bottom + unit / 2},
                td_engine_paused(frame->engine));
    draw_figures(&painter, frame->engine,
                 (Row){panel->button_right, panel->track_right, panel->track_bottom});
    draw_help(painter, (Row){panel->track_left, panel->track_right, panel->track_bottom + unit * 1.3f});
    if (panel->is_dragging || (panel->pointer.y >= panel->top && panel->pointer.y < panel->track_bottom))
        draw_tip(&painter);
}
