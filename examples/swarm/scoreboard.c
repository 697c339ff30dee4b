// The title, the score and the clock. They are drawn in world space, so they grow with the window.
#include "view.h"

#include <stdio.h>

#define SIDE (ARENA_WIDTH / 2)
#define TOP (ARENA_HEIGHT / 2)

static void say(td_Canvas *canvas, const char *text, float x, float y, float size, td_Colour colour) {
    td_draw_text(canvas, text, td_vec2(x, y), (td_TextStyle){size, colour, TD_ALIGN_CENTRE, size > 3});
}

static void draw_meter(td_Canvas *canvas, float x, const char *text, const char *label, float part,
                       td_Colour colour) {
    td_Vec2 at = {x, TOP - 5.5f};
    td_draw_ring(canvas, at, 3.2f, 0.4f, faded(DIM_INK, 0.25f));
    if (part > 0)
        td_draw_arc(canvas, at, 3.2f, 0.4f, TD_PIF / 2, -2 * TD_PIF * part, colour);
    say(canvas, text, x, at.y + 1.8f, 3.6f, INK);
    say(canvas, label, x, at.y - 3.8f, 2.2f, faded(INK, 0.8f));
}

static void draw_title(const Round *round, td_Canvas *canvas, td_Colour blink) {
    char text[32];
    snprintf(text, sizeof text, "best %d", round->best);
    td_draw_text(canvas, "S W A R M", td_vec2(4 - SIDE, TOP - 2), (td_TextStyle){7, INK, .bold = true});
    td_draw_text(canvas, round->best > 0 ? text : "Carry each colour to its well.",
                 td_vec2(4.2f - SIDE, TOP - 9), (td_TextStyle){2.6f, faded(INK, 0.8f)});
    if (round->phase == PHASE_DEMO)
        td_draw_text(canvas, "Click to play", td_vec2(SIDE - 4, TOP - 3.4f),
                     (td_TextStyle){4, blink, TD_ALIGN_RIGHT, true});
}

static void draw_play(const View *view, const Round *round, td_Canvas *canvas) {
    char text[32];
    snprintf(text, sizeof text, "%.0f", view->shown_score);
    td_draw_text(canvas, text, td_vec2(SIDE - 22, TOP - 2), (td_TextStyle){7, INK, TD_ALIGN_RIGHT, true});
    snprintf(text, sizeof text, "×%d", round_combo(round));
    draw_meter(canvas, SIDE - 16, text, "combo",
               round->streak / STREAK_A_COMBO - (float)(round_combo(round) - 1), flock_colour(1));
    snprintf(text, sizeof text, "%d", (int)(round->time_left + 0.999f));
    draw_meter(canvas, SIDE - 7, text, "time", round->time_left / ROUND_TIME,
               flock_colour(round->time_left < 10 ? 0 : 2));
}

static void draw_card(td_Canvas *canvas, td_Vec2 size) {
    td_DrawBox layers[] = {
        {{0, 0}, size, faded(NIGHT, 0.92f), .corner = 2},
        {{0, 0}, size, faded(DIM_INK, 0.5f), .corner = 2, .outline = 0.15f},
    };
    td_draw_boxes(canvas, layers, TD_COUNT(layers));
}

static void draw_result(const Round *round, td_Canvas *canvas, td_Colour blink) {
    char text[32];
    draw_card(canvas, td_vec2(52, 27));
    snprintf(text, sizeof text, round->score >= round->best ? "A NEW BEST" : "BEST %d", round->best);
    say(canvas, round->score > 0 ? text : "TIME IS UP", 0, 10.5f, 3.4f, flock_colour(1));
    snprintf(text, sizeof text, "%d", round->score);
    say(canvas, text, 0, 6.5f, 12, INK);
    if (round->time_left == 0)
        say(canvas, "click to play again", 0, -7, 2.8f, blink);
}

void scoreboard_draw(View *view, const td_Frame *frame, td_Canvas *canvas) {
    const Round *round = td_singleton_get(frame->world, types.round);
    view->shown_score = td_lerpf(view->shown_score, (float)round->score, td_minf(12 * frame->dt, 1));
    td_Colour blink = faded(INK, 0.8f + 0.2f * td_sinf(4 * view->time));
    draw_title(round, canvas, blink);
    if (round->phase == PHASE_PLAY)
        draw_play(view, round, canvas);
    else if (round->phase == PHASE_OVER)
        draw_result(round, canvas, blink);
}
