// A run that draws: in a window at the real clock's pace, or offscreen for a screenshot.
#include "host/run/state.h"

#include "base/platform/clock.h"
#include "host/run/view/failure.h"
#include "tandem/clock.h"
#include "tandem/game.h"
#include "view/window.h"

#include <stdio.h>
#include <string.h>

#define MINIMISED_REST_NS 20000000
#define MAX_WARNINGS 8

typedef struct tdi_View {
    tdi_Window *window;
    td_Canvas *canvas;
    __typeof__(td_game_open) *open;
    __typeof__(td_game_frame) *frame;
    __typeof__(td_game_close) *close;
    void *state;
    bool unseen; // frames are not rendered
    int warnings;
    td_StringId warned[MAX_WARNINGS];
} tdi_View;

// The axes are measured across the whole screen, as one pixel's step would drown in rounding.
static td_Affine screen_to_world(const td_Canvas *canvas) {
    td_Camera camera = td_canvas_camera(canvas);
    td_Vec2 size = td_canvas_size(canvas), origin = td_camera_to_world(camera, size, (td_Vec2){0, 0});
    td_Vec2 x = td_vec2_sub(td_camera_to_world(camera, size, (td_Vec2){size.x, 0}), origin);
    td_Vec2 y = td_vec2_sub(td_camera_to_world(camera, size, (td_Vec2){0, size.y}), origin);
    return (td_Affine){td_vec2_scale(x, 1 / size.x), td_vec2_scale(y, 1 / size.y), origin};
}

static void offer_choice(td_Engine *engine, td_Canvas *canvas, const char *failure) {
    tdi_draw_failure(canvas, failure);
    if (td_engine_key_presses(engine, TD_KEY_ESCAPE))
        td_engine_quit(engine);
    else if (td_engine_key_presses(engine, TD_KEY_F5))
        td_engine_set_paused(engine, false);
}

// A view may draw on after a refused call, but its author should hear of it, and not in every frame.
static void warn_of_refusal(tdi_View *view, const char *entry) {
    if (!td_error()[0] || view->warnings == MAX_WARNINGS)
        return;
    td_StringId message = td_id_hash(td_error(), strlen(td_error()));
    for (int i = 0; i < view->warnings; i++)
        if (view->warned[i] == message)
            return;
    view->warned[view->warnings++] = message;
    td_log(TD_LOG_WARNING, "a call in %s() was refused: %s", entry, td_error());
}

static bool draw_frame(const td_Frame *frame, void *user) {
    const tdi_Run *run = user;
    tdi_View *view = run->view;
    if (!(view->unseen ? tdi_window_begin_unseen_frame : tdi_window_begin_frame)(view->window))
        return false;
    td_error_clear();
    bool ok = !view->frame || view->frame(frame, view->canvas, view->state) ||
              tdi_run_entry_failed(run, "td_game_frame");
    if (ok)
        warn_of_refusal(view, "td_game_frame");
    char error[TD_MAX_ERROR];
    snprintf(error, sizeof error, "%s", td_error());
    td_engine_set_camera(frame->engine, screen_to_world(view->canvas));
    const char *failure = td_engine_failure(frame->engine);
    if (failure)
        offer_choice(frame->engine, view->canvas, failure);
    tdi_window_present(view->window);
    return ok || td_error_set("%s", error);
}

// The engine refuses a key that it has no name for, which is as good as ignoring it.
static void feed_event(td_Engine *engine, tdi_View *view, const tdi_WindowEvent *event) {
    switch (event->kind) {
    case TDI_WINDOW_KEY_DOWN:
    case TDI_WINDOW_KEY_UP:
        if (event->key < TD_KEY_MOUSE_LEFT)
            td_engine_feed_key(engine, (td_Key)event->key, event->kind == TDI_WINDOW_KEY_DOWN);
        break;
    case TDI_WINDOW_BUTTON_DOWN:
    case TDI_WINDOW_BUTTON_UP:
        td_engine_feed_pointer(engine, event->position);
        if (event->button >= 1 && event->button <= 5)
            td_engine_feed_key(engine, (td_Key)(TD_KEY_MOUSE_LEFT + event->button - 1),
                               event->kind == TDI_WINDOW_BUTTON_DOWN);
        break;
    case TDI_WINDOW_MOTION:
        td_engine_feed_pointer(engine, event->position);
        break;
    case TDI_WINDOW_WHEEL:
        td_engine_feed_wheel(engine, event->wheel.y);
        break;
    case TDI_WINDOW_FOCUS_LOST:
        td_engine_feed_focus_lost(engine);
        break;
    case TDI_WINDOW_MINIMISED:
    case TDI_WINDOW_RESTORED:
        view->unseen = event->kind == TDI_WINDOW_MINIMISED;
        break;
    case TDI_WINDOW_QUIT:
        td_engine_quit(engine);
        break;
    case TDI_WINDOW_RESIZED:
        break;
    }
}

// A failure leaves the window open. It is logged when it happens, and fails the run if it still stands.
static bool play_in_window(td_Engine *engine, tdi_View *view) {
    while (!td_engine_quitting(engine)) {
        if (view->unseen)
            tdi_sleep_ns(MINIMISED_REST_NS);
        uint64_t elapsed_ns = td_engine_pace(engine);
        for (tdi_WindowEvent event; tdi_window_poll(view->window, &event);)
            feed_event(engine, view, &event);
        bool had_failed = td_engine_failure(engine);
        if (!td_engine_frame(engine, elapsed_ns) && !had_failed)
            td_log(TD_LOG_ERROR, "%s", td_error());
    }
    return !td_engine_failure(engine) || td_error_set("the game ended on that failure");
}

// The view lives through every tick, so that the picture is the one that a player would have seen.
static bool play_offscreen(const tdi_Run *run, td_Engine *engine) {
    run->view->unseen = true;
    for (const tdi_View *view = run->view; td_tick(run->world) < run->options.ticks;) {
        if (!td_engine_advance(engine, 1))
            return false;
        for (tdi_WindowEvent event; tdi_window_poll(view->window, &event);)
            if (event.kind == TDI_WINDOW_QUIT)
                return td_error_set("interrupted");
    }
    return true;
}

static bool play(tdi_Run *run, td_Engine *engine) {
    tdi_View *view = run->view;
    td_error_clear();
    if (view->open && !view->open(engine, view->canvas, &view->state))
        return tdi_run_entry_failed(run, "td_game_open");
    warn_of_refusal(view, "td_game_open");
    td_engine_set_camera(engine, screen_to_world(view->canvas));
    td_engine_feed_pointer(engine, td_vec2_scale(td_canvas_size(view->canvas), 0.5f));
    bool ok = run->options.headless ? play_offscreen(run, engine) : play_in_window(engine, view);
    if (ok && run->options.screenshot) {
        view->unseen = false;
        ok = td_engine_advance(engine, 0) && tdi_window_screenshot(view->window, run->options.screenshot);
    }
    if (view->close)
        view->close(view->canvas, view->state);
    return ok;
}

bool tdi_run_play_with_view(tdi_Run *run) {
    const tdi_Manifest *manifest = run->manifest;
    tdi_View view = {.open = tdi_library_symbol(run->library, "td_game_open"),
                     .frame = tdi_library_symbol(run->library, "td_game_frame"),
                     .close = tdi_library_symbol(run->library, "td_game_close")};
    if (!view.frame && manifest->sources[manifest->source_count - 1].is_view)
        return td_error_set(
            "%s: no file under \"view\" defines td_game_frame(), as <tandem/game.h> declares it",
            manifest->path);
    if (!run->options.headless && !tdi_display_exists())
        return td_error_set("there is no display to open a window on; run with --headless --ticks N, and add "
                            "--screenshot FILE.png to see the last frame");
    tdi_WindowOptions options = tdi_window_defaults();
    options.title = manifest->name;
    options.width = manifest->width;
    options.height = manifest->height;
    options.vsync = manifest->vsync;
    options.offscreen = run->options.headless;
    view.window = tdi_window_open(&options);
    if (!view.window)
        return false;
    view.canvas = tdi_window_canvas(view.window);
    run->view = &view;
    td_Engine *engine = tdi_run_create_engine(run, draw_frame);
    bool ok = engine && play(run, engine);
    td_engine_destroy(engine);
    run->view = NULL;
    tdi_window_close(view.window);
    return ok;
}
