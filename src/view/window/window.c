// Opens the window and its OpenGL context, and shows frames in it.
#include "view/window.h"

#include "view/render/canvas.h"

#include <SDL.h>
#include <stdlib.h>

#define DRIVER_HINT "SDL_VIDEODRIVER"
#define X11_RETRIES 5
#define X11_RETRY_MS 100

#ifdef TD_LEAK_CHECK
// Mesa keeps some memory for the life of the process, which looks leaked once SDL has unloaded it. So under
// AddressSanitizer libraries stay loaded, and only blocks of the EGL loader and of D-Bus are excused.
// NOLINTBEGIN(bugprone-reserved-identifier)
TD_API int dlclose(void *library);
TD_API const char *__lsan_default_suppressions(void);

int dlclose(void *library) {
    (void)library;
    return 0;
}

const char *__lsan_default_suppressions(void) {
    return "leak:libEGL_mesa.so\nleak:libdbus-1.so\n";
}
// NOLINTEND(bugprone-reserved-identifier)
#endif

struct tdi_Window {
    SDL_Window *sdl;
    SDL_GLContext context;
    td_Canvas *canvas;
    tdi_WindowOptions options;
};

tdi_WindowOptions tdi_window_defaults(void) {
    return (tdi_WindowOptions){
        .title = "Tandem", .width = 1280, .height = 720, .vsync = true, .resizable = true, .high_dpi = true};
}

// Only a real window turns Ctrl-C into an event; without one, nobody would read it.
static bool start_video(const char *driver, bool catch_signals) {
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, catch_signals ? "0" : "1");
    if (driver)
        SDL_SetHintWithPriority(DRIVER_HINT, driver, SDL_HINT_OVERRIDE);
    if (SDL_InitSubSystem(SDL_INIT_VIDEO) == 0)
        return true;
    td_error_set("%s", SDL_GetError());
    SDL_Quit();
    return false;
}

static bool has_driver(const char *name) {
    for (int i = 0; i < SDL_GetNumVideoDrivers(); i++)
        if (SDL_strcmp(SDL_GetVideoDriver(i), name) == 0)
            return true;
    return false;
}

static bool is_set(const char *variable) {
    const char *value = SDL_getenv(variable);
    return value && *value;
}

// An X server with no other client, as under xvfb-run, resets whenever we let go of it, and meanwhile
// refuses.
static bool retry_x11(bool catch_signals) {
    for (int i = 0; i < X11_RETRIES && has_driver("x11") && is_set("DISPLAY") && !is_set(DRIVER_HINT); i++) {
        SDL_Delay(X11_RETRY_MS);
        if (start_video("x11", catch_signals))
            return true;
    }
    return false;
}

// With no display, SDL falls back on a driver that shows nothing, and calls that a success.
static bool start_visible_video(bool catch_signals) {
    // Where nothing names a display, looking for one only makes Wayland's library complain on the terminal.
    if (has_driver("x11") && !is_set("DISPLAY") && !is_set("WAYLAND_DISPLAY") && !is_set(DRIVER_HINT))
        return false;
    if (!start_video(NULL, catch_signals))
        return false;
    const char *driver = SDL_GetCurrentVideoDriver();
    if (SDL_strcmp(driver, "offscreen") != 0 && SDL_strcmp(driver, "dummy") != 0 &&
        SDL_strcmp(driver, "evdev") != 0)
        return true;
    SDL_Quit();
    return retry_x11(catch_signals);
}

bool tdi_display_exists(void) {
    if (SDL_WasInit(SDL_INIT_VIDEO) || !start_visible_video(false))
        return false;
    SDL_Quit();
    return true;
}

static bool try_context(tdi_Window *window, int profile, int major, int minor) {
    const tdi_WindowOptions *options = &window->options;
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, profile);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, major);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, minor);
    SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 0);
    SDL_GL_SetAttribute(SDL_GL_RED_SIZE, 8);
    SDL_GL_SetAttribute(SDL_GL_GREEN_SIZE, 8);
    SDL_GL_SetAttribute(SDL_GL_BLUE_SIZE, 8);
    Uint32 flags = SDL_WINDOW_OPENGL | SDL_WINDOW_HIDDEN | (options->resizable ? SDL_WINDOW_RESIZABLE : 0) |
                   (options->high_dpi ? SDL_WINDOW_ALLOW_HIGHDPI : 0);
    // Frames go to the canvas's own target, so an offscreen window needs no pixels to speak of.
    window->sdl = SDL_CreateWindow(options->title, SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                                   options->offscreen ? 1 : options->width,
                                   options->offscreen ? 1 : options->height, flags);
    window->context = window->sdl ? SDL_GL_CreateContext(window->sdl) : NULL;
    if (window->context)
        return true;
    td_error_set("%s", SDL_GetError());
    if (window->sdl)
        SDL_DestroyWindow(window->sdl);
    window->sdl = NULL;
    return false;
}

// The last try takes any version, so that the device can tell the player which one the driver has.
static bool open_context(tdi_Window *window) {
    return try_context(window, SDL_GL_CONTEXT_PROFILE_CORE, 3, 3) ||
           try_context(window, SDL_GL_CONTEXT_PROFILE_ES, 3, 0) || try_context(window, 0, 1, 1) ||
           td_error_set("no graphics driver with OpenGL 3.3 was found (%s). Please install one, such as Mesa",
                        td_error());
}

typedef struct Size {
    int width, height;
    float density;
} Size;

static Size size_in_pixels(const tdi_Window *window) {
    if (window->options.offscreen)
        return (Size){window->options.width, window->options.height, 1};
    int width, height, units;
    SDL_GL_GetDrawableSize(window->sdl, &width, &height);
    SDL_GetWindowSize(window->sdl, &units, NULL);
    if (width < 1 || height < 1 || units < 1)
        return (Size){1, 1, 1};
    return (Size){width, height, (float)width / (float)units};
}

static bool start(const tdi_WindowOptions *options) {
    if (options->width < 1 || options->height < 1)
        return td_error_set("the window's size is %d by %d; expected 1 or more each way", options->width,
                            options->height);
    if (SDL_WasInit(SDL_INIT_VIDEO))
        return td_error_set("a window is already open; expected one at a time");
    if (!options->offscreen)
        return start_visible_video(true) || td_error_set("there is no display to open a window on");
    // SDL's offscreen driver needs EGL, which goes with X11. Elsewhere a hidden window serves.
    return start_video(has_driver("x11") && has_driver("offscreen") ? "offscreen" : NULL, false) ||
           td_error_set("cannot draw offscreen: %s", td_error());
}

tdi_Window *tdi_window_open(const tdi_WindowOptions *options) {
    if (!start(options))
        return NULL;
    tdi_Window *window = calloc(1, sizeof *window);
    if (!window) {
        SDL_Quit();
        td_error_set("no memory for a window");
        return NULL;
    }
    window->options = *options;
    if (open_context(window)) {
        Size size = size_in_pixels(window);
        window->canvas = tdi_canvas_create(size.width, size.height, size.density);
    }
    if (!window->canvas) {
        tdi_window_close(window);
        return NULL;
    }
    if (!options->offscreen) {
        SDL_GL_SetSwapInterval(options->vsync);
        // Otherwise an input method may swallow keys.
        SDL_StopTextInput();
        SDL_ShowWindow(window->sdl);
    }
    return window;
}

void tdi_window_close(tdi_Window *window) {
    if (!window)
        return;
    tdi_canvas_destroy(window->canvas);
    if (window->context)
        SDL_GL_DeleteContext(window->context);
    if (window->sdl)
        SDL_DestroyWindow(window->sdl);
    SDL_Quit();
    free(window);
}

td_Canvas *tdi_window_canvas(tdi_Window *window) {
    return window->canvas;
}

bool tdi_window_begin_frame(tdi_Window *window) {
    Size size = size_in_pixels(window);
    return tdi_canvas_begin(window->canvas, size.width, size.height, size.density);
}

bool tdi_window_begin_unseen_frame(tdi_Window *window) {
    return tdi_canvas_begin_unseen(window->canvas);
}

void tdi_window_present(tdi_Window *window) {
    tdi_canvas_end(window->canvas);
    if (window->options.offscreen || window->canvas->batch.discard)
        return;
    tdi_gpu_target_show(window->canvas->gpu, window->canvas->target);
    SDL_GL_SwapWindow(window->sdl);
}
