// The overlay: what the engine is doing, and the controls. It is drawn in screen space.
#include "view.h"

#include <inttypes.h>
#include <stdio.h>

#define MARGIN 12.0f
#define PADDING 12.0f
#define LINE 17.0f
#define GRAPH_TICKS 110
#define GRAPH_HEIGHT 36.0f
#define PANEL_WIDTH (2 * GRAPH_TICKS + 2 * PADDING)

// Returns the top left of its contents.
static td_Vec2 draw_backing(td_Canvas *canvas, float left, float top, float height) {
    td_Vec2 size = {PANEL_WIDTH, height + 2 * PADDING - 6};
    td_DrawBox box = {{left + size.x / 2, top + size.y / 2}, size, faded(NIGHT, 0.86f), .corner = 8};
    td_draw_boxes(canvas, &box, 1);
    box.colour = faded(DIM_INK, 0.25f);
    box.outline = 1;
    td_draw_boxes(canvas, &box, 1);
    return td_vec2(left + PADDING, top + PADDING - 3);
}

static void draw_row(td_Canvas *canvas, td_Vec2 *at, const char *left, const char *right) {
    td_draw_text(canvas, left, *at, (td_TextStyle){16, DIM_INK});
    td_draw_text(canvas, right, td_vec2(at->x + 2 * GRAPH_TICKS, at->y),
                 (td_TextStyle){16, INK, TD_ALIGN_RIGHT});
    at->y += LINE;
}

// Returns the mean of the latest times, in seconds.
static float draw_graph(View *view, const td_Frame *frame, td_Canvas *canvas, td_Vec2 at) {
    float times[GRAPH_TICKS], sum = 0;
    int count = td_engine_tick_times(frame->engine, times, GRAPH_TICKS), recent = count < 30 ? count : 30;
    for (int i = count - recent; i < count; i++)
        sum += times[i];
    float mean = recent > 0 ? sum / (float)recent : 0;
    // The scale moves only when it must, so that a change of schedule shows as a step.
    view->graph_top = td_clampf(view->graph_top, td_maxf(1.6f * mean, 1e-4f), td_maxf(5 * mean, 1e-4f));

    td_DrawBox bars[GRAPH_TICKS];
    for (int i = 0; i < count; i++) {
        float part = td_minf(times[i] / view->graph_top, 1),
              x = at.x + 2 * (float)(GRAPH_TICKS - count + i) + 1;
        bars[i] = (td_DrawBox){
            {x, at.y + GRAPH_HEIGHT * (1 - part / 2)},
            {2, GRAPH_HEIGHT * part},
            faded(td_colour_lerp(flock_colour(2), flock_colour(0), 2 * part * part - 0.8f), 0.8f)};
    }
    td_draw_boxes(canvas, bars, count);
    return mean;
}

// Hashing reads the whole world, so it is asked for only now and then, or while nothing moves.
static void follow_hash(View *view, const td_Frame *frame) {
    if (frame->has_hash) {
        view->hash = frame->hash;
        view->hash_tick = td_tick(frame->world);
    }
    view->until_hash -= frame->dt;
    if (view->until_hash <= 0 ||
        (td_engine_paused(frame->engine) && view->hash_tick != td_tick(frame->world))) {
        td_engine_ask_hash(frame->engine);
        view->until_hash = 0.5f;
    }
}

static void draw_engine(View *view, const td_Frame *frame, td_Canvas *canvas, float bottom) {
    float height = GRAPH_HEIGHT + 6 + 5 * LINE;
    td_Vec2 at = draw_backing(canvas, MARGIN, bottom - height - 2 * PADDING + 6, height);
    float mean = draw_graph(view, frame, canvas, td_vec2(at.x, at.y + 2));
    at.y += GRAPH_HEIGHT + 6;

    char left[64], right[64];
    if (frame->dt > 0)
        view->frame_time = view->frame_time > 0 ? td_lerpf(view->frame_time, frame->dt, 0.05f) : frame->dt;
    snprintf(right, sizeof right, "%.2f ms · %.0f fps", 1000 * mean, 1 / td_maxf(view->frame_time, 1e-3f));
    draw_row(canvas, &at, "tick", right);
    td_Schedule schedule = td_engine_schedule(frame->engine);
    draw_row(canvas, &at, "schedule", td_schedule_name(schedule));
    snprintf(right, sizeof right, "%d · %s",
             schedule == TD_SCHEDULE_SINGLE ? 1 : td_engine_threads(frame->engine),
             td_simd_name(td_world_simd(frame->world)));
    draw_row(canvas, &at, "threads", right);
    snprintf(right, sizeof right, "%d", td_query_count(frame->world, &(td_Query){{td_with(TD_COLLIDER)}}));
    draw_row(canvas, &at, "bodies", right);
    follow_hash(view, frame);
    snprintf(left, sizeof left, "hash %" PRIu64, view->hash_tick);
    snprintf(right, sizeof right, "%016" PRIx64, view->hash);
    draw_row(canvas, &at, left, right);
}

static void draw_controls(td_Canvas *canvas, td_Vec2 corner) {
    static const char *const rows[][2] = {
        {"gather · scatter", "left · right button"},
        {"swirl", "Shift"},
        {"shatter shards", "hold Space"},
        {"schedule · threads", "1 to 4 · ↑ ↓"},
        {"pause · step · slow", "P · N · S"},
        {"hide panels · quit", "H · Esc"},
    };
    float height = TD_COUNT(rows) * LINE;
    td_Vec2 at = draw_backing(canvas, corner.x - PANEL_WIDTH, corner.y - height - 2 * PADDING + 6, height);
    for (int i = 0; i < TD_COUNT(rows); i++)
        draw_row(canvas, &at, rows[i][0], rows[i][1]);
}

void panel_draw(View *view, const td_Frame *frame, td_Canvas *canvas) {
    td_Vec2 size = td_canvas_size(canvas);
    td_canvas_set_space(canvas, TD_SPACE_SCREEN);
    draw_engine(view, frame, canvas, size.y - MARGIN);
    if (size.x > 2 * PANEL_WIDTH + 3 * MARGIN)
        draw_controls(canvas, td_vec2(size.x - MARGIN, size.y - MARGIN));

    const char *failure = td_engine_failure(frame->engine);
    const char *notice = failure                              ? failure
                         : td_engine_paused(frame->engine)    ? "Paused"
                         : td_engine_speed(frame->engine) < 1 ? "Slow motion"
                                                              : "";
    td_draw_text(canvas, notice, td_vec2(size.x / 2, MARGIN), (td_TextStyle){26, INK, TD_ALIGN_CENTRE, true});
}
