// A run that draws: in a window at the real clock's pace, or offscreen for a screenshot.
#include "host/run/state.h"

#include "base/platform/clock.h"
#include "base/profile/zone.h"
#include "host/files/view/screenshot.h"
#include "host/reload/reload.h"
#include "host/run/view/game_view.h"
#include "host/run/view/overlays.h"
#include "host/run/view/panels.h"
#include "view/assets/images.h"
#include "view/scene/scene.h"
#include "view/window.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define MINIMISED_REST_NS 20000000
#define NOTICE_SECONDS 2
#define NOTICE_FADE_SECONDS 0.4f

typedef struct Screen {
    tdi_Window *window;
    td_Canvas *canvas;
    bool unseen;            // frames are not rendered
    tdi_Reloader *reloader; // null offscreen
    float notice_seconds;
    char failure[TD_MAX_ERROR]; // the one that `excerpt` is for
    tdi_Excerpt excerpt;
} Screen;

// The axes are measured across the whole screen, as one pixel's step would drown in rounding.
static td_Affine screen_to_world(const td_Canvas *canvas) {
    td_Camera camera = td_canvas_camera(canvas);
    td_Vec2 size = td_canvas_size(canvas), origin = td_camera_to_world(camera, size, (td_Vec2){0, 0});
    td_Vec2 x = td_vec2_sub(td_camera_to_world(camera, size, (td_Vec2){size.x, 0}), origin);
    td_Vec2 y = td_vec2_sub(td_camera_to_world(camera, size, (td_Vec2){0, size.y}), origin);
    return (td_Affine){td_vec2_scale(x, 1 / size.x), td_vec2_scale(y, 1 / size.y), origin};
}

static void draw_panels(const tdi_Run *run, const td_Frame *frame) {
    Screen *screen = run->user;
    const char *failure = td_engine_failure(frame->engine);
    if (strcmp(screen->failure, failure ? failure : "") != 0) {
        snprintf(screen->failure, sizeof screen->failure, "%s", failure ? failure : "");
        screen->excerpt = tdi_excerpt_find(screen->failure, run->game->manifest->folder);
    }
    if (failure)
        tdi_draw_failure(screen->canvas, failure, &screen->excerpt);
    screen->notice_seconds = failure ? 0 : fmaxf(0, screen->notice_seconds - frame->dt);
    const tdi_ReplayPanel *timeline = &run->replay_panel;
    float lift = run->player && !timeline->is_hidden ? td_canvas_size(screen->canvas).y - timeline->top : 0;
    const char *activity = tdi_reloader_activity(screen->reloader);
    if (activity)
        tdi_draw_notice(screen->canvas, activity, 1, lift);
    else if (screen->notice_seconds > 0 && tdi_reloader_news(screen->reloader)[0])
        tdi_draw_notice(screen->canvas, tdi_reloader_news(screen->reloader),
                        fminf(1, screen->notice_seconds / NOTICE_FADE_SECONDS), lift);
}

static void obey_keys(td_Engine *engine, tdi_Reloader *reloader) {
    if (td_engine_key_presses(engine, TD_KEY_F5))
        tdi_reloader_restart(reloader);
    if (!td_engine_failure(engine))
        return;
    if (td_engine_key_presses(engine, TD_KEY_ESCAPE)) {
        td_engine_quit(engine);
    } else if (td_engine_key_presses(engine, TD_KEY_F6)) {
        if (tdi_reloader_has_loaded(reloader))
            td_engine_set_paused(engine, false);
        else
            tdi_reloader_restart(reloader);
    }
}

static bool draw_frame(const td_Frame *frame, void *user) {
    tdi_Run *run = user;
    Screen *screen = run->user;
    if (!(screen->unseen ? tdi_window_begin_unseen_frame : tdi_window_begin_frame)(screen->window))
        return false;
    tdi_scene_show_physics(screen->canvas, run->shown_physics);
    bool ok = tdi_game_view_frame(run->game, frame, screen->canvas);
    char error[TD_MAX_ERROR];
    snprintf(error, sizeof error, "%s", td_error());
    td_engine_set_camera(frame->engine, screen_to_world(screen->canvas));
    if (screen->reloader) {
        draw_panels(run, frame);
        tdi_overlays_draw(run, frame, screen->canvas);
        obey_keys(frame->engine, screen->reloader);
    }
    TDI_ZONE("present");
    tdi_window_present(screen->window);
    return ok || td_error_set("%s", error);
}

// The engine refuses a key that it has no name for, which is as good as ignoring it.
static void feed_event(td_Engine *engine, Screen *screen, const tdi_WindowEvent *event) {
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
        screen->unseen = event->kind == TDI_WINDOW_MINIMISED;
        break;
    case TDI_WINDOW_QUIT:
        td_engine_quit(engine);
        break;
    case TDI_WINDOW_RESIZED:
    case TDI_WINDOW_KEY_REPEAT:
    case TDI_WINDOW_TEXT:
        break;
    }
}

static bool open_view(tdi_Game *game, td_Engine *engine, tdi_ViewStart start, void *user) {
    const Screen *screen = user;
    return tdi_game_view_open(game, engine, screen->canvas, start) &&
           td_engine_set_camera(engine, screen_to_world(screen->canvas));
}

static bool reopen_lua(tdi_Game *game, td_Engine *engine, void *user) {
    return tdi_game_view_reopen_lua(game, engine, ((Screen *)user)->canvas);
}

static void close_view(tdi_Game *game, void *user) {
    tdi_game_view_close(game, ((Screen *)user)->canvas);
}

static bool take_screenshot(const tdi_Run *run, td_Engine *engine) {
    Screen *screen = run->user;
    screen->unseen = false;
    screen->notice_seconds = 0;
    return !run->options.screenshot ||
           (td_engine_advance(engine, 0) && tdi_window_screenshot(screen->window, run->options.screenshot));
}

static void reload(Screen *screen) {
    tdi_ReloadResult result = tdi_reloader_poll(screen->reloader, tdi_clock_ns());
    if (result == TDI_RELOAD_DONE)
        screen->notice_seconds = NOTICE_SECONDS;
    if (result != TDI_RELOAD_NONE)
        screen->failure[0] = '\0'; // the same message may now point at other text
}

// A run of no ticks is over from the start, but must still load its game.
static bool goes_on(const tdi_Run *run, const td_Engine *engine) {
    const Screen *screen = run->user;
    return !td_engine_quitting(engine) ||
           (run->options.ticks == 0 && !tdi_reloader_has_loaded(screen->reloader) &&
            !td_engine_failure(engine));
}

// A failure leaves the window open. It is logged when it happens, and fails the run if it still stands.
static bool play_in_window(tdi_Run *run, td_Engine *engine) {
    Screen *screen = run->user;
    screen->reloader =
        tdi_reloader_create(run, engine, &(tdi_ViewHooks){open_view, reopen_lua, close_view, screen});
    if (!screen->reloader)
        return false;
    while (goes_on(run, engine)) {
        if (screen->unseen)
            tdi_sleep_ns(MINIMISED_REST_NS);
        uint64_t elapsed_ns = td_engine_pace(engine);
        reload(screen);
        for (tdi_WindowEvent event; tdi_window_poll(screen->window, &event);)
            if (!tdi_overlays_take_event(run, &event))
                feed_event(engine, screen, &event);
        bool had_failed = td_engine_failure(engine);
        if (!td_engine_frame(engine, elapsed_ns) && !had_failed)
            td_log(TD_LOG_ERROR, "%s", td_error());
    }
    bool ok = !td_engine_failure(engine) && take_screenshot(run, engine);
    char error[TD_MAX_ERROR];
    snprintf(error, sizeof error, "%s", td_error());
    tdi_reloader_destroy(screen->reloader);
    return ok || td_error_set("%s", td_engine_failure(engine) ? "the game ended on that failure" : error);
}

// The view lives through every tick, so that the picture is the one that a player would have seen.
static bool run_unseen_ticks(const tdi_Run *run, td_Engine *engine) {
    Screen *screen = run->user;
    screen->unseen = true;
    while (!td_engine_quitting(engine)) {
        if (!td_engine_advance(engine, 1))
            return false;
        for (tdi_WindowEvent event; tdi_window_poll(screen->window, &event);)
            if (event.kind == TDI_WINDOW_QUIT)
                return td_error_set("interrupted");
    }
    return true;
}

static bool play_offscreen(tdi_Run *run, td_Engine *engine) {
    bool ok = open_view(run->game, engine, TDI_VIEW_FIRST, run->user) && run_unseen_ticks(run, engine) &&
              take_screenshot(run, engine);
    close_view(run->game, run->user);
    return ok;
}

bool tdi_run_play_with_view(tdi_Run *run) {
    const tdi_Manifest *manifest = run->game->manifest;
    if (!run->options.headless && !tdi_display_exists())
        return td_error_set("there is no display to open a window on; run with --headless --ticks N, and add "
                            "--screenshot FILE.png to see the last frame");
    tdi_WindowOptions options = tdi_window_defaults();
    options.title = manifest->name;
    options.width = manifest->width;
    options.height = manifest->height;
    options.vsync = manifest->vsync;
    options.offscreen = run->options.headless;
    Screen screen = {tdi_window_open(&options)};
    if (!screen.window)
        return false;
    screen.canvas = tdi_window_canvas(screen.window);
    tdi_canvas_set_assets(screen.canvas, run->options.assets);
    run->user = &screen;
    bool ok = tdi_run_begin(run, draw_frame) &&
              td_engine_feed_pointer(run->engine, td_vec2_scale(td_canvas_size(screen.canvas), 0.5f)) &&
              (run->options.headless ? play_offscreen : play_in_window)(run, run->engine);
    ok = tdi_run_end(run, ok);
    run->user = NULL;
    tdi_window_close(screen.window);
    return ok;
}
