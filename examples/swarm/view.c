// The view's entry points, and the keys that talk to the engine instead of the rules.
#include "view.h"

#include <stdlib.h>

bool td_game_open(td_Engine *engine, td_Canvas *canvas, void **state) {
    const td_Type watched[] = {TD_TRANSFORM, TD_VELOCITY, TD_COLLIDER, types.rider, types.shard,
                               types.well,   types.wave,  types.round, types.lure};
    for (int i = 0; i < TD_COUNT(watched); i++)
        if (!td_engine_watch(engine, watched[i]))
            return false;
    View *view = calloc(1, sizeof *view);
    if (!view)
        return td_error_set("no memory for the view");
    view->haze.texture =
        td_texture_create(canvas, HAZE_WIDTH, HAZE_HEIGHT, &view->haze.pixels[0][0][0], TD_FILTER_SMOOTH);
    if (!view->haze.texture) {
        free(view);
        return false;
    }
    *state = view;
    return true;
}

void td_game_close(td_Canvas *canvas, void *state) {
    View *view = state;
    td_texture_destroy(canvas, view->haze.texture);
    free(view);
}

static void read_keys(View *view, td_Engine *engine) {
    td_Schedule schedule = td_engine_schedule(engine);
    const td_Schedule by_key[] = {TD_SCHEDULE_SINGLE, TD_SCHEDULE_FORK_JOIN, TD_SCHEDULE_PINNED,
                                  TD_SCHEDULE_GRAPH};
    for (int i = 0; i < TD_COUNT(by_key); i++)
        if (td_engine_key_presses(engine, (td_Key)(TD_KEY_1 + i)))
            schedule = by_key[i];
    int threads = td_engine_threads(engine) + td_engine_key_presses(engine, TD_KEY_UP) -
                  td_engine_key_presses(engine, TD_KEY_DOWN);
    threads = threads < 1 ? 1 : threads > TD_MAX_THREADS ? TD_MAX_THREADS : threads;
    if (schedule != td_engine_schedule(engine) || threads != td_engine_threads(engine))
        td_engine_set_schedule(engine, schedule, threads);

    if (td_engine_key_presses(engine, TD_KEY_P))
        td_engine_set_paused(engine, !td_engine_paused(engine));
    if (td_engine_key_presses(engine, TD_KEY_N))
        td_engine_single_step(engine);
    if (td_engine_key_presses(engine, TD_KEY_S))
        td_engine_set_speed(engine, td_engine_speed(engine) < 1 ? 1 : 0.15);
    if (td_engine_key_presses(engine, TD_KEY_H))
        view->hide_panels = !view->hide_panels;
    if (td_engine_key_presses(engine, TD_KEY_ESCAPE))
        td_engine_quit(engine);
}

bool td_game_frame(const td_Frame *frame, td_Canvas *canvas, void *state) {
    View *view = state;
    read_keys(view, frame->engine);

    // Effects follow the simulation's time, so that they pause and slow down with it.
    float time = (float)td_clock_time(frame->world) + (frame->alpha - 1) / (float)td_tick_rate(frame->world);
    float dt = td_clampf(time - view->time, 0, 0.1f);
    view->time = time;

    td_Vec2 shake = {td_noise1(1, 23 * time), td_noise1(2, 23 * time)};
    td_canvas_set_camera(canvas,
                         (td_Camera){td_vec2_scale(shake, view->effects.shake), {ARENA_WIDTH, ARENA_HEIGHT}});
    scene_draw(view, frame, canvas, dt);
    scoreboard_draw(view, frame, canvas);
    if (!view->hide_panels)
        panel_draw(view, frame, canvas);
    return true;
}
