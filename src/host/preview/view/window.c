// The preview's window: its keys and its camera, and following the files as they are saved.
#include "host/preview/view/window.h"

#include "base/platform/clock.h"
#include "host/files/view/screenshot.h"
#include "host/preview/view/exhibit.h"
#include "host/preview/view/page.h"
#include "host/reload/watch.h"
#include "host/run/view/panels.h"
#include "tandem/draw.h"
#include "tandem/keys.h"
#include "view/assets/images.h"

#include <stdio.h>

#define BAR_HEIGHT 28.0f
#define ZOOM_STEP 1.25f
#define REST_SECONDS 0.016
#define LONGEST_FRAME_NS 100000000

typedef struct Preview {
    tdi_Subject *subject;
    tdi_Window *window;
    td_Canvas *canvas;
    tdi_Watch watch;
    tdi_Exhibit exhibit; // one of these two is open, unless there is a failure
    tdi_Page page;
    char failure[TD_MAX_ERROR];

    td_Camera camera;
    td_Vec2 scroll, pointer;
    uint64_t played_ns;
    int tag;
    bool is_fitted, is_dragged, is_paused, hides_objects, shows_marks, is_stale, quits;
} Preview;

static void fail(Preview *preview, const char *message) {
    snprintf(preview->failure, sizeof preview->failure, "%s", message ? message : "");
}

static void close_contents(Preview *preview) {
    tdi_exhibit_close(&preview->exhibit);
    tdi_page_close(&preview->page);
}

static void open_contents(Preview *preview) {
    const tdi_Subject *subject = preview->subject;
    close_contents(preview);
    preview->played_ns = subject->options->milliseconds * 1000000;
    preview->is_stale = true;
    fail(preview, tdi_subject_error(subject));
    td_AssetKind kind = subject->kind;
    if (kind == TD_ASSET_NONE ||
        (kind == TD_ASSET_TABLE || kind == TD_ASSET_SOUND || kind == TD_ASSET_BYTES
             ? tdi_page_open(&preview->page, subject, preview->canvas)
             : tdi_exhibit_open(&preview->exhibit, subject, preview->tag, preview->hides_objects)))
        return;
    fail(preview, td_error());
    close_contents(preview);
}

static void fit(Preview *preview) {
    const tdi_Exhibit *exhibit = &preview->exhibit;
    td_Vec2 size = td_vec2_scale(td_vec2_sub(exhibit->high, exhibit->low), 1.15f);
    preview->camera = (td_Camera){td_vec2_lerp(exhibit->low, exhibit->high, 0.5f),
                                  {td_maxf(size.x, 0.01f), td_maxf(size.y, 0.01f)}};
}

// Keeps the point that is under `from` under the pointer.
static void move_camera(Preview *preview, td_Vec2 from, float zoom) {
    td_Camera *camera = &preview->camera;
    td_Vec2 screen = td_canvas_size(preview->canvas), held = td_camera_to_world(*camera, screen, from);
    float width = camera->size.x * zoom;
    if (width > 1e-3f && width < 1e6f)
        camera->size = td_vec2_scale(camera->size, zoom);
    camera->centre =
        td_vec2_add(camera->centre, td_vec2_sub(held, td_camera_to_world(*camera, screen, preview->pointer)));
    preview->is_fitted = false;
}

static void press(Preview *preview, td_Key key) {
    int across = (key == TD_KEY_RIGHT) - (key == TD_KEY_LEFT),
        down = (key == TD_KEY_DOWN) - (key == TD_KEY_UP);
    int pages = (key == TD_KEY_PAGE_DOWN) - (key == TD_KEY_PAGE_UP);
    preview->scroll.x += 4 * TDI_PAGE_LINE * (float)across;
    preview->scroll.y +=
        TDI_PAGE_LINE * (float)down + 0.8f * td_canvas_size(preview->canvas).y * (float)pages;
    preview->quits |= key == TD_KEY_ESCAPE;
    preview->is_fitted |= key == TD_KEY_F;
    preview->is_paused ^= key == TD_KEY_SPACE;
    preview->shows_marks ^= key == TD_KEY_M;
    preview->hides_objects ^= key == TD_KEY_O;
    preview->tag += across;
    if (preview->subject->kind == TD_ASSET_SHEET ? across : key == TD_KEY_O)
        open_contents(preview);
}

static void take_event(Preview *preview, const tdi_WindowEvent *event) {
    td_Vec2 before = preview->pointer;
    preview->is_stale |= event->kind != TDI_WINDOW_MOTION || preview->is_dragged;
    switch (event->kind) {
    case TDI_WINDOW_KEY_DOWN:
    case TDI_WINDOW_KEY_REPEAT:
        press(preview, (td_Key)event->key);
        break;
    case TDI_WINDOW_BUTTON_DOWN:
    case TDI_WINDOW_BUTTON_UP:
    case TDI_WINDOW_FOCUS_LOST:
        preview->is_dragged = event->kind == TDI_WINDOW_BUTTON_DOWN;
        break;
    case TDI_WINDOW_MOTION:
        preview->pointer = event->position;
        if (preview->is_dragged) {
            preview->scroll = td_vec2_add(preview->scroll, td_vec2_sub(before, preview->pointer));
            move_camera(preview, before, 1);
        }
        break;
    case TDI_WINDOW_WHEEL:
        preview->scroll.y -= 3 * TDI_PAGE_LINE * event->wheel.y;
        move_camera(preview, before, td_powf(ZOOM_STEP, -event->wheel.y));
        break;
    default:
        preview->quits |= event->kind == TDI_WINDOW_QUIT;
    }
}

static void draw_bar(const Preview *preview) {
    static const char *const hints[TDI_ASSET_KINDS] = {
        [TD_ASSET_IMAGE] = "wheel: zoom   drag: move   F: fit",
        [TD_ASSET_SHEET] = "left, right: tag   space: pause   M: slices   F: fit",
        [TD_ASSET_MAP] = "O: objects   M: outlines   space: pause   F: fit",
        [TD_ASSET_SCENE] = "M: outlines   space: pause   F: fit"};
    const tdi_Subject *subject = preview->subject;
    td_Vec2 screen = td_canvas_size(preview->canvas);
    float top = screen.y - BAR_HEIGHT + 5;
    char caption[600];
    snprintf(caption, sizeof caption, "%.200s   %s%s", tdi_path_last_part(subject->path),
             preview->exhibit.caption, preview->page.caption);
    td_TextStyle style = {18, {0.9f, 0.92f, 0.95f, 1}}, faint = {18, {0.55f, 0.6f, 0.68f, 1}, TD_ALIGN_RIGHT};
    td_draw_box(preview->canvas, td_vec2(screen.x / 2, screen.y - BAR_HEIGHT / 2),
                td_vec2(screen.x, BAR_HEIGHT), 0, td_colour(0.06f, 0.07f, 0.09f, 1));
    td_draw_text(preview->canvas, caption, td_vec2(10, top), style);
    const char *hint = subject->options->screenshot ? NULL : hints[subject->kind];
    if (hint &&
        td_text_measure(preview->canvas, caption, style).x + td_text_measure(preview->canvas, hint, faint).x <
            screen.x - 40)
        td_draw_text(preview->canvas, hint, td_vec2(screen.x - 10, top), faint);
}

static void draw_failure(const Preview *preview) {
    char wrapped[2 * TD_MAX_ERROR];
    float width = td_canvas_size(preview->canvas).x;
    td_TextStyle style = {20, {1, 0.9f, 0.88f, 1}};
    tdi_wrap_text(preview->canvas, preview->failure, style, width - 32, wrapped, sizeof wrapped);
    float height = td_text_measure(preview->canvas, wrapped, style).y + 24;
    td_draw_box(preview->canvas, td_vec2(width / 2, height / 2), td_vec2(width, height), 0,
                td_colour(0.4f, 0.08f, 0.08f, 0.95f));
    td_draw_text(preview->canvas, wrapped, td_vec2(16, 12), style);
}

static bool draw(Preview *preview) {
    tdi_assets_tidy(preview->subject->assets);
    if (preview->exhibit.world && !tdi_exhibit_advance(&preview->exhibit, preview->played_ns / 1000000)) {
        fail(preview, td_error());
        close_contents(preview);
    }
    if (!tdi_window_begin_frame(preview->window))
        return false;
    td_draw_clear(preview->canvas, td_colour(0.12f, 0.13f, 0.16f, 1));
    if (preview->exhibit.world) {
        if (preview->is_fitted)
            fit(preview);
        td_canvas_set_camera(preview->canvas, preview->camera);
        tdi_exhibit_draw(&preview->exhibit, preview->canvas, preview->shows_marks);
    }
    td_canvas_set_space(preview->canvas, TD_SPACE_SCREEN);
    if (preview->page.cells.allocator)
        tdi_page_draw(&preview->page, preview->subject, preview->canvas, &preview->scroll);
    if (preview->failure[0])
        draw_failure(preview);
    draw_bar(preview);
    tdi_window_present(preview->window);
    preview->is_stale = false;
    return true;
}

static void watch_inputs(Preview *preview) {
    const tdi_Subject *subject = preview->subject;
    char path[TDI_MAX_PATH];
    for (int i = 0; i < subject->result->input_count; i++)
        if (tdi_path_format(path, "%s/%s", subject->folder, subject->result->inputs[i]))
            tdi_watch_add(&preview->watch, path, 1, subject->cooked_ns);
}

static void follow_saves(Preview *preview) {
    if (!tdi_watch_poll(&preview->watch, tdi_clock_ns()).count)
        return;
    if (tdi_subject_cook(preview->subject)) {
        open_contents(preview);
        td_log(TD_LOG_INFO, "reloaded %s", preview->subject->path);
    } else {
        fail(preview, td_error());
        preview->is_stale = true;
    }
    watch_inputs(preview);
}

static bool play(Preview *preview) {
    watch_inputs(preview);
    for (uint64_t last = tdi_clock_ns(); !preview->quits;) {
        bool moves = preview->exhibit.moves && !preview->is_paused;
        if ((moves || preview->is_stale) && !draw(preview))
            return false;
        tdi_WindowEvent event;
        double rest = REST_SECONDS - (double)(tdi_clock_ns() - last) * 1e-9;
        for (bool has = tdi_window_wait(preview->window, rest > 0 ? rest : 0, &event); has;
             has = tdi_window_poll(preview->window, &event))
            take_event(preview, &event);
        follow_saves(preview);
        uint64_t elapsed = tdi_clock_ns() - last;
        last += elapsed;
        preview->played_ns += !moves ? 0 : elapsed < LONGEST_FRAME_NS ? elapsed : LONGEST_FRAME_NS;
    }
    return true;
}

static bool take_screenshot(Preview *preview, const char *path) {
    if (!preview->exhibit.world && !preview->page.cells.allocator)
        return td_error_set("%s", preview->failure);
    // Colliders appear from the second frame on.
    for (int frame = 0; frame < 2; frame++)
        if (!draw(preview))
            return false;
    return tdi_window_screenshot(preview->window, path);
}

bool tdi_preview_show(tdi_Subject *subject) {
    const char *screenshot = subject->options->screenshot;
    if (!screenshot && !tdi_display_exists())
        return td_error_set("there is no display to open a window on; add --screenshot FILE.png");
    tdi_WindowOptions options = tdi_window_defaults();
    options.title = tdi_path_last_part(subject->path);
    options.offscreen = screenshot;
    Preview preview = {subject,
                       tdi_window_open(&options),
                       .watch = tdi_watch(),
                       .camera = td_camera_defaults(),
                       .is_fitted = true,
                       .hides_objects = subject->options->hides_objects,
                       .shows_marks = subject->kind == TD_ASSET_SCENE && !subject->options->hides_objects};
    if (!preview.window)
        return false;
    preview.canvas = tdi_window_canvas(preview.window);
    tdi_canvas_set_assets(preview.canvas, subject->assets);
    open_contents(&preview);
    bool ok = screenshot ? take_screenshot(&preview, screenshot) : play(&preview);
    close_contents(&preview);
    tdi_watch_free(&preview.watch);
    tdi_window_close(preview.window);
    return ok;
}
