#include "host/rewind/view/overlay.h"

#include "host/loop/engine.h"
#include "host/rewind/rewind.h"
#include "tandem/draw.h"
#include "tandem/text.h"

#include <math.h>
#include <stdio.h>

#define DOUBLING_SECONDS 1.0f
#define TOP_SPEED 256
#define TAP_SECONDS 0.25f // while paused, a shorter press moves by one tick
#define SHOW_SECONDS 0.9f
#define FADE_SECONDS 0.3f

// What a frame may spend on ticks that must run again.
#define FIRST_PATIENCE_SECONDS 0.5
#define PATIENCE_SECONDS 0.04

#define PANEL_WIDTH 520
#define PANEL_HEIGHT 62
#define MARGIN 16

static const td_Colour panel_colour = {0.06f, 0.07f, 0.1f, 0.88f}, rail_colour = {1, 1, 1, 0.18f},
                       past_colour = {0.36f, 0.72f, 1, 1}, text_colour = {1, 1, 1, 1},
                       faint_colour = {0.66f, 0.7f, 0.78f, 1}, code_colour = {0.45f, 0.9f, 0.6f, 1},
                       jump_colour = {1, 0.78f, 0.35f, 1};

// Starts a move with one tick, so that even the shortest tap does something.
static void steer(tdi_Rewind *rewind) {
    tdi_RewindKeys *keys = &rewind->keys;
    const bool *down = rewind->run->engine->controls.down;
    bool is_shifted = down[TD_KEY_LEFT_SHIFT] || down[TD_KEY_RIGHT_SHIFT];
    int direction = keys->forward || (keys->back && is_shifted) ? -1 : keys->back;
    if (direction && direction != keys->direction) {
        keys->held = 0;
        keys->speed = 1;
        keys->seconds_to_show = SHOW_SECONDS;
        tdi_rewind_ask(rewind, direction, FIRST_PATIENCE_SECONDS);
    }
    keys->direction = direction;
}

// F8 stays the game's unless there is something to go forward to.
static bool take_event(tdi_Run *run, const tdi_WindowEvent *event) {
    tdi_Rewind *rewind = run->engine->rewind;
    tdi_RewindKeys *keys = &rewind->keys;
    bool down = event->kind == TDI_WINDOW_KEY_DOWN, is_key = down || event->kind == TDI_WINDOW_KEY_UP;
    if (event->kind == TDI_WINDOW_FOCUS_LOST)
        keys->back = keys->forward = false;
    else if (is_key && event->key == TD_KEY_F7)
        keys->back = down && rewind->history;
    else if (is_key && event->key == TD_KEY_F8)
        keys->forward = down && (keys->back || rewind->shown.position < rewind->shown.newest);
    else
        return false;
    steer(rewind);
    return down && (event->key == TD_KEY_F7 ? keys->back : keys->forward);
}

static void follow_keys(tdi_Rewind *rewind, const td_Frame *frame) {
    tdi_RewindKeys *keys = &rewind->keys;
    steer(rewind);
    if (!keys->direction) {
        keys->seconds_to_show = fmaxf(0, keys->seconds_to_show - frame->dt);
        return;
    }
    keys->held += frame->dt;
    keys->speed = fminf(TOP_SPEED, exp2f(fmaxf(0, keys->held - TAP_SECONDS) / DOUBLING_SECONDS));
    bool waits = td_engine_paused(frame->engine) && keys->held < TAP_SECONDS;
    double seconds = waits ? 0 : keys->speed * frame->dt;
    tdi_rewind_ask(rewind, keys->direction * seconds * rewind->tick_rate, PATIENCE_SECONDS);
}

typedef struct Panel {
    td_Canvas *canvas;
    float left, right, top, opacity;
} Panel;

static td_Colour faded(const Panel *panel, td_Colour colour) {
    colour.a *= panel->opacity;
    return colour;
}

// Returns the text's width.
static float write_text(const Panel *panel, const char *text, float x, td_TextStyle style) {
    style.colour = faded(panel, style.colour);
    td_draw_text(panel->canvas, text, (td_Vec2){x, panel->top + 21 - style.size / 2}, style);
    return td_text_measure(panel->canvas, text, style).x;
}

static void format_time(char text[32], double seconds) {
    long long whole = (long long)seconds;
    if (seconds < 60)
        snprintf(text, 32, seconds < 10 ? "%.2f s" : "%.1f s", seconds);
    else
        snprintf(text, 32, "%lld:%02lld", whole / 60, whole % 60);
}

static void draw_arrows(const Panel *panel, int direction) {
    float y = panel->top + 21, point = direction < 0 ? 3 : -3;
    td_Colour colour = faded(panel, direction ? past_colour : faint_colour);
    for (int i = 0; i < 2; i++) {
        float x = panel->left + 4 + 8 * (float)i;
        td_draw_line(panel->canvas, (td_Vec2){x - point, y - 5}, (td_Vec2){x + point, y}, 2, colour);
        td_draw_line(panel->canvas, (td_Vec2){x - point, y + 5}, (td_Vec2){x + point, y}, 2, colour);
    }
}

static void draw_captions(const Panel *panel, const tdi_Rewind *rewind) {
    td_RewindRange range = td_engine_rewind_range(rewind->run->engine);
    const tdi_RewindKeys *keys = &rewind->keys;
    char time[32], text[64];
    format_time(time, range.forward);
    snprintf(text, sizeof text, "%s back", time);
    const char *state = !rewind->shown.snapshots                                   ? "No history"
                        : range.ticks_forward                                      ? text
                        : keys->direction || td_engine_paused(rewind->run->engine) ? "Now"
                                                                                   : "Playing on";
    draw_arrows(panel, keys->direction);
    float x = panel->left + 26;
    x += write_text(panel, state, x, (td_TextStyle){20, text_colour, .bold = true}) + 10;
    if (keys->direction && keys->speed >= 2 &&
        (keys->direction > 0 ? range.ticks_back : range.ticks_forward)) {
        snprintf(text, sizeof text, "x%d", (int)keys->speed);
        write_text(panel, text, x, (td_TextStyle){17, past_colour});
    }
    format_time(time, range.back);
    snprintf(text, sizeof text, "%s left", time);
    if (panel->right - panel->left > PANEL_WIDTH / 2.0f)
        write_text(panel, rewind->shown.snapshots ? text : "see limits.rewind_mib", panel->right,
                   (td_TextStyle){17, faint_colour, TD_ALIGN_RIGHT});
    if (panel->right - panel->left > PANEL_WIDTH * 0.9f && range.ticks_forward && keys->direction >= 0)
        write_text(panel, "F8 forward", (panel->left + panel->right) / 2 + 30,
                   (td_TextStyle){17, faint_colour, TD_ALIGN_CENTRE});
}

static float place_of(const Panel *panel, td_HistorySpan span, uint64_t position) {
    float part =
        span.newest > span.oldest ? (float)(position - span.oldest) / (float)(span.newest - span.oldest) : 1;
    return td_lerpf(panel->left + 4, panel->right - 4, part);
}

static void draw_timeline(const Panel *panel, const tdi_Rewind *rewind) {
    td_HistorySpan span = rewind->shown;
    float y = panel->top + 45;
    td_Vec2 start = {panel->left + 4, y}, now = {place_of(panel, span, span.position), y};
    td_draw_line(panel->canvas, start, (td_Vec2){panel->right - 4, y}, 4, faded(panel, rail_colour));
    if (!span.snapshots)
        return;
    td_draw_line(panel->canvas, start, now, 4, faded(panel, past_colour));
    const tdi_RewindMark *marks = rewind->marks.items;
    for (int i = 0; i < rewind->marks.count; i++)
        if (marks[i].position > span.oldest)
            td_draw_box(panel->canvas, (td_Vec2){place_of(panel, span, marks[i].position), y},
                        (td_Vec2){2, 12}, 0,
                        faded(panel, marks[i].kind == TDI_JUMP_RELOAD ? code_colour : jump_colour));
    td_draw_circle(panel->canvas, now, 6, faded(panel, text_colour));
}

// It also stays for as long as the world is paused in its past.
static void draw(tdi_Run *run, const td_Frame *frame, td_Canvas *canvas) {
    tdi_Rewind *rewind = run->engine->rewind;
    follow_keys(rewind, frame);
    tdi_RewindKeys *keys = &rewind->keys;
    if (keys->seconds_to_show > 0 && rewind->shown.position < rewind->shown.newest)
        keys->seconds_to_show = SHOW_SECONDS;
    if (keys->seconds_to_show <= 0)
        return;
    td_canvas_set_space(canvas, TD_SPACE_SCREEN);
    td_canvas_set_blend(canvas, TD_BLEND_OVER);
    td_Vec2 screen = td_canvas_size(canvas);
    float width = fmaxf(4 * MARGIN, fminf(PANEL_WIDTH, screen.x - 2 * MARGIN)), left = (screen.x - width) / 2;
    Panel panel = {canvas, left + MARGIN, left + width - MARGIN, screen.y - PANEL_HEIGHT - 1.5f * MARGIN,
                   fminf(1, keys->seconds_to_show / FADE_SECONDS)};
    td_Vec2 centre = {screen.x / 2, panel.top + PANEL_HEIGHT / 2.0f}, size = {width, PANEL_HEIGHT};
    td_DrawBox boxes[] = {{centre, size, faded(&panel, panel_colour), .corner = 12},
                          {centre, size, faded(&panel, rail_colour), .corner = 12, .outline = 1}};
    td_draw_boxes(canvas, boxes, TD_COUNT(boxes));
    draw_captions(&panel, rewind);
    draw_timeline(&panel, rewind);
}

const tdi_Overlay tdi_rewind_overlay = {take_event, draw};
